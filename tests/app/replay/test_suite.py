"""A folder of analyses in CI, by way of the GitHub Action's own step."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from app.replay.baseline import Result, differences
from tests.conftest import SALES

ROOT = Path(__file__).parents[3]
BY_PRODUCT = 'result = df[df["region"] == param("region", "East")].groupby("product")["units"].sum().to_dict()'


def saved(path, script, **more):
    columns = {"region": "text", "product": "text", "units": "number"}
    table = {"use": "table", "table": "sales", "file": "sales.csv", "kind": "csv", "columns": columns}
    document = {"version": 2, "question": path.stem, "status": "verified", "plan": [], "script": script}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(yaml.dump(document | {"inputs": [table | {"read_as": more.pop("read_as", {})}]} | more))


@pytest.fixture
def action(environment, tmp_path):
    """Run the last step of action.yml as a runner would."""
    document = yaml.safe_load((ROOT / "action.yml").read_text())
    step = document["runs"]["steps"][-1]
    command = tmp_path / "dsstar" / "bin" / "dsstar"
    command.parent.mkdir(parents=True)
    command.write_text(f'#!/bin/sh\nexec {sys.executable} -P -m app.cli.main "$@"\n')
    command.chmod(0o755)

    def action(**given):
        inputs = {
            name: given.get(name.replace("-", "_"), of.get("default", "")) for name, of in document["inputs"].items()
        }
        named = {
            name: inputs[re.fullmatch(r"\$\{\{ inputs\.(\S+) }}", value)[1]] for name, value in step["env"].items()
        }
        files = {name: tmp_path / name for name in ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
        for file in files.values():
            file.write_text("")
        runner = {"RUNNER_TEMP": tmp_path, "GITHUB_ACTION_PATH": ROOT, **files}
        env = environment | named | {name: os.fspath(path) for name, path in runner.items()}
        done = subprocess.run(["bash", "-ec", step["run"]], env=env, cwd=tmp_path, capture_output=True, text=True)
        return done, *(file.read_text() for file in files.values())

    return action


def test_a_folder_gives_one_report_with_what_changed(action, dsstar, tmp_path):
    folder, data = tmp_path / "analyses", tmp_path / "the sales.csv"
    data.write_text(SALES)
    saved(folder / "by product.yaml", BY_PRODUCT, read_as={"units": "."})
    saved(
        folder / "more" / "total.yaml",
        "result = int(df['units'].sum())",
        read_as={"units": ".", "other": "dmy"},
        expect=["value < 30"],
    )
    given = {
        "analyses": "analyses",
        "data": "the sales.csv\n",
        "parameters": "region=West",
        "baseline": "analyses/base.json",
    }

    done, output, _ = action(**given, update_baseline="true")
    assert (done.returncode, output) == (0, "status=verified\n"), done.stdout
    assert len(list((tmp_path / "home").glob("owners/local/cache/tables/*.arrow"))) == 1  # it was read once

    data.write_text(SALES.replace("West,Pen,4", "West,Pen,5") + "West,Pad,9,3.0\n")
    (folder / "broken.yaml").write_text("version: [")
    done, output, summary = action(**given, fail_on_change="true")
    assert (done.returncode, output) == (2, "status=unfit\n")
    assert "0 verified, 0 unverified, 3 failed" in summary
    assert "Pen, units: 4 → 5 (+25.0%)" in summary and "The row Pad is new." in summary
    failed = ElementTree.parse(tmp_path / "dsstar-junit.xml").findall(".//failure/..")
    assert [(case.get("classname"), case.get("name")) for case in failed] == [
        ("broken.yaml", "inputs"),
        ("by product.yaml", "baseline"),
        ("more/total.yaml", "expect value < 30"),
    ]

    done = dsstar("replay", folder / "by product.yaml", data, "--param", "region=North", "--json")
    assert (json.loads(done.stdout)["value"], json.loads(done.stdout)["parameters"]) == (
        {"Pad": 7},
        {"region": "North"},
    )
    done = dsstar("replay", folder / "more", data, "--param", "region=North")
    assert done.returncode == 2 and "no parameters" in done.stderr


@pytest.mark.parametrize(
    ("before", "now", "said"),
    [
        (0.1 + 0.2, 0.3, []),
        (2**60, 2**60 + 1, [f"value: {2**60} → {2**60 + 1} (+0.0%)"]),
        ({"a": 1, "b": "x"}, {"a": 1, "b": None}, ["b: x → –"]),
        ([{"y": 2023, "n": 1}, {"y": 2024, "n": 2}], [{"y": 2024, "n": 2}], ["The row 2023 is gone."]),
        (
            [{"k": "a", "n": 1}, {"k": "b", "n": 2}],
            [{"k": "b", "n": 2}, {"k": "a", "n": 1}],
            ["The rows are in another order."],
        ),
        ([{"k": "a", "n": 1}], [], ["It had 1 rows, and has 0."]),
    ],
)
def test_changes_are_named_by_row_and_column(before, now, said):
    changes = differences(Result(status="verified", value=before), Result(status="verified", value=now))
    assert list(map(str, changes)) == said
