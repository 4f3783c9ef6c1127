"""The product as it is shipped: built, installed elsewhere, and on the real embedded engine."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from tests.workflows.test_analysis import END, ROUND, START, TOTAL

SMALLEST = "HuggingFaceTB/SmolLM2-135M-Instruct"
ROOT = Path(__file__).parents[1]


def test_a_wheel_works_outside_the_checkout(environment, model, sales, tmp_path):
    """Its dependencies are hard links to those of this environment, less the editable install."""
    uv, place = shutil.which("uv", path=sysconfig.get_path("scripts")), tmp_path / "elsewhere"
    subprocess.run([uv, "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT], check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", place], check=True)
    [wheel], [packages] = tmp_path.glob("*.whl"), place.glob("lib/*/site-packages")
    subprocess.run([uv, "pip", "install", "--quiet", "--no-deps", "--python", place / "bin/python", wheel], check=True)
    linked = ["--link"] if os.stat(sys.prefix).st_dev == tmp_path.stat().st_dev else []
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "dsstar" not in entry.name and not (packages / entry.name).exists():
            subprocess.run(["cp", "--archive", *linked, entry, packages], check=True)

    model.script(f"import workbench\nprint(workbench.__file__)\n{TOTAL}")
    command = [place / "bin/dsstar", "ask", "How many units?", sales, "--json"]
    run = json.loads(subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, check=True).stdout)
    assert (run["status"], run["value"]) == ("verified", 25) and str(packages) in model.prompts("verifier")[0]


def test_a_whole_run_on_the_embedded_engine(dsstar, model, sales):
    """The smallest model is too weak to be right, so this checks the way there. A stray key sends nothing."""
    settings = {"DSSTAR_EMBEDDED_MODEL": SMALLEST, "OPENAI_MODEL": "", "OPENAI_API_KEY": "stray"}
    run = json.loads(dsstar("ask", "What is the top price?", sales, "--json", "--effort", "fast", **settings).stdout)
    [coder, *_] = [event for event in run["trace"] if event["kind"] == "agent"]
    assert coder["output"]["reply"].startswith("```python\n# Answer type:") and coder["output_tokens"] > 5
    assert [node for node in dict.fromkeys(run["execution_path"]) if node != "debug"] == START + ROUND + END
    assert run["status"] in ("unverified", "failed") and model.requests == []
