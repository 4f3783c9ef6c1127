"""The product as it is shipped: built, installed elsewhere, and on the real embedded engine."""

import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import psutil
import pytest

from tests.servers import require, until
from tests.workflows.test_analysis import END, ROUND, START, TOTAL

SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"
ROOT = Path(__file__).parents[1]
UV = shutil.which("uv", path=sysconfig.get_path("scripts"))
PROGRAM = """\
import sys, app, dsstar, pandas, workflows
result = dsstar.ask("How many units?", pandas.read_csv("sales.csv"))
ours = [name for name in ("executors", "prompts", "workbench", "agent_framework") if name in sys.modules]
print(result.status, result.value, app.OWN, workflows.OWN, ours, flush=True)
input()
"""


def installed(source, place):
    """A new environment with dsstar from `source`. It borrows this one's dependencies, but not its editable install."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", place], check=True)
    subprocess.run([UV, "pip", "install", "--quiet", "--no-deps", "--python", place / "bin/python", source], check=True)
    [packages] = place.glob("lib/*/site-packages")
    names = {path.name.partition("-")[0] for path in packages.iterdir()}
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return packages, names


@pytest.fixture
def elsewhere(environment, tmp_path):
    """The environment of a user who has an `app.py`, and another package called `workflows` on the path."""
    (tmp_path / "app.py").write_text("OWN = True")
    (tmp_path / "other" / "workflows").mkdir(parents=True)
    (tmp_path / "other" / "workflows" / "__init__.py").write_text("OWN = True")
    return {"env": environment | {"PYTHONPATH": str(tmp_path / "other")}, "cwd": tmp_path, "text": True}


def test_a_wheel_works_beside_the_users_own_modules_and_its_engine_ends_with_them(elsewhere, model, sales, tmp_path):
    subprocess.run([UV, "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    packages, names = installed(*tmp_path.glob("*.whl"), tmp_path / "place")
    assert (names, (packages / "dsstar" / "py.typed").exists()) == ({"dsstar"}, True)

    model.script(f"import workbench\nprint(workbench.__file__)\n{TOTAL}")
    command = [tmp_path / "place/bin/python", "-c", PROGRAM]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **elsewhere) as user:
        assert user.stdout.readline() == "verified 25 True True []\n"
        assert str(packages) in model.prompts("verifier")[0]
        [engine] = psutil.Process(user.pid).children()
        family, frames = [engine, *engine.children(recursive=True)], Path(engine.cmdline()[-1])
        assert list(frames.glob("*/*.parquet"))
        user.kill()
    until(lambda: not any(each.is_running() and each.status() != "zombie" for each in family))
    assert not frames.exists()


def test_a_git_url_installs_the_command(elsewhere, sales, tmp_path):
    require(shutil.which("git"), "git")
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "--git-dir", tmp_path / "source.git"]
    shipped = ["pyproject.toml", "README.md", "dsstar", "app", "workflows", "executors", "prompts", "workbench"]
    subprocess.run([*git, "init", "--quiet", "--bare"], check=True)
    for step in (["add", *shipped], ["commit", "--quiet", "--message", "Ship"]):
        subprocess.run([*git, "--work-tree", ROOT, *step], cwd=ROOT, check=True)
    assert installed(f"dsstar @ git+file://{tmp_path}/source.git", tmp_path / "place")[1] == {"dsstar"}
    done = subprocess.run([tmp_path / "place/bin/dsstar", "describe", sales], capture_output=True, **elsewhere)
    assert "5 rows" in done.stdout, done.stderr


def test_a_whole_run_on_the_embedded_engine(dsstar, model, sales):
    """The smallest model is too weak to be right, so this checks the way there. A stray key sends nothing."""
    settings = {"DSSTAR_EMBEDDED_MODEL": SMALLEST, "OPENAI_MODEL": "", "OPENAI_API_KEY": "stray"}
    run = json.loads(dsstar("ask", "What is the top price?", sales, "--json", "--effort", "fast", **settings).stdout)
    [coder, *_] = [event for event in run["trace"] if event["kind"] == "agent"]
    assert coder["output"]["reply"].startswith("```python\n# Answer type:") and coder["output_tokens"] > 5
    assert [node for node in dict.fromkeys(run["execution_path"]) if node != "debug"] == START + ROUND + END
    assert run["status"] in ("unverified", "failed") and model.requests == []
