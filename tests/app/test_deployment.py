"""The files that an operator starts from."""

import dataclasses
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import yaml

from app.cli.main import parser
from app.settings import Settings, read_settings
from workbench.limits import Limits

ROOT = Path(__file__).parents[2]


def example_lines():
    return re.findall(r"^# ([A-Z_]+=.*)$", (ROOT / ".env.example").read_text(), re.MULTILINE)


def test_the_example_lists_every_setting_and_limit():
    names = [name for name in Settings.model_fields if name != "limits"]
    names += [f"dsstar_{limit.name}" for limit in dataclasses.fields(Limits)]
    assert sorted(line.partition("=")[0] for line in example_lines()) == sorted(map(str.upper, names))


def test_the_examples_values_are_the_defaults(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    defaults = read_settings().model_dump()
    (tmp_path / ".env").write_text("\n".join(example_lines()))
    assert read_settings().model_dump() == defaults


def test_the_dockerfile_passes_its_linter():
    done = subprocess.run(
        [Path(sys.executable).with_name("hadolint"), ROOT / "Dockerfile"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout


def test_the_image_gets_the_packages_and_nothing_else():
    build = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    packages = build["targets"]["wheel"]["only-include"]
    let_in = re.findall(r"^!(.*)$", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    assert sorted(let_in) == sorted([*packages, "README.md", "constraints.txt", "pyproject.toml"])


def test_the_compose_file_runs_our_commands_with_our_settings():
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    assert [parser().parse_args(services[name]["command"]).command for name in ("server", "worker")] == [
        "serve",
        "worker",
    ]
    assert {name.lower() for name in services["server"]["environment"]} <= Settings.model_fields.keys()
