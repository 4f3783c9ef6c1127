"""`ask --server`, and the recipes of the docs."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.app.service.conftest import KEYS, UNITS
from tests.conftest import SALES
from tests.servers import Process, free_port, require

QUESTION = "How many units were sold?"
DOCS = Path(__file__).parents[3] / "docs"


def recipe(page, language):
    return re.search(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)[1]


@pytest.fixture
def shell(team, environment, sales):
    environment |= {"DSSTAR_URL": team.url, "DSSTAR_API_KEY": KEYS["alice"], "GITHUB_STEP_SUMMARY": "step.md"}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"

    def shell(script, program=("bash", "-euo", "pipefail", "-c")):
        done = subprocess.run([*program, script], env=environment, cwd=sales.parent, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return shell


def test_a_folder_goes_up_and_the_run_its_files_and_its_analysis_come_down(team, dsstar, tmp_path, model):
    team.model.script(f"df.to_csv('表 #1.csv')\n{UNITS}")
    (folder := tmp_path / "data").mkdir()
    (folder / '売上 "1".csv').write_text(SALES)
    (folder / "empty.txt").write_text("")
    (tmp_path / "rules.md").write_text("Returns do not count.")
    options = ["--json", "--out", "out", "--save", "units.yaml", "--knowledge", "rules.md", "--server", team.url]
    done = dsstar("ask", QUESTION, folder, *options, DSSTAR_API_KEY=KEYS["alice"])
    run = json.loads(done.stdout)
    assert (done.returncode, run["value"], run["files"], model.requests) == (0, 25, ['売上 "1".csv'], [])
    assert "empty.txt could not be read" in run["notes"][0]
    assert ("process_verification" in done.stderr, (tmp_path / "out" / "表 #1.csv").exists()) == (True, True)
    assert "Returns do not count." in team.model.prompts("coder")[0]
    assert yaml.safe_load((tmp_path / "units.yaml").read_text())["script"] == run["code"]


def test_a_wrong_key_address_or_question_is_bad_input(team, dsstar, sales):
    for question, url, key, cause in [
        (QUESTION, team.url, "wrong", "DSSTAR_API_KEY"),
        (QUESTION, f"http://127.0.0.1:{free_port()}", "", "cannot be reached"),
        (" ", team.url, KEYS["alice"], "question is empty"),
    ]:
        done = dsstar("ask", question, sales, "--server", url, DSSTAR_API_KEY=key)
        assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_ctrl_c_cancels_the_run(team, alice, environment, sales, hold):
    team.model.replies["planner"] = hold("Compute it.")
    environment["DSSTAR_API_KEY"] = KEYS["alice"]
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it, and so would its children
    ask = Process(["ask", QUESTION, sales, "--server", team.url], environment, sales.parent)
    ask.wait_for("process_analysis")
    ask.process.send_signal(signal.SIGINT)
    assert ask.process.wait(60) == 130
    assert alice.get("/v1/runs").json()["items"][0]["status"] == "cancelled"


def test_the_client_outlives_a_restart_of_the_server(start, model, environment, sales, hold):
    model.script(UNITS, verifier=hold("Yes"))
    server = start("serve")
    ask = Process(["ask", QUESTION, sales, "--server", server.url], environment, sales.parent)
    model.replies["verifier"].wait()
    server.kill()
    model.replies["verifier"].released.set()
    start("serve", "--port", server.url.rpartition(":")[2])
    assert (ask.process.wait(90), model.calls["planner"]) == (0, 1), ask.log_path.read_text()
    assert len(re.findall("^process_plan", ask.log_path.read_text(), re.MULTILINE)) == 1


def test_the_curl_recipe(shell):
    require(shutil.which("curl") and shutil.which("jq"), "curl and jq")
    printed = shell(recipe("http.md", "sh"))
    assert ('"status": "verified"' in printed, "event: end" in printed, printed.endswith("value\n25\n")) == (True,) * 3


def test_the_python_recipe(shell):
    assert shell(recipe("http.md", "python"), (sys.executable, "-c")) == "25\n"


def test_the_replay_and_github_actions_recipes(shell, model, sales):
    model.script('result = int(df["units"].sum())', planner="Sum the units.")
    sales.with_name("next-month.csv").write_text(SALES)
    shell(recipe("replay.md", "sh"))
    assert sales.with_name("units.yaml").read_text().split("\n", 1)[1] == recipe("replay.md", "yaml")
    for step in yaml.safe_load(recipe("http.md", "yaml"))["jobs"]["check"]["steps"][2:]:  # after checkout and install
        shell(step["run"])
    assert json.loads(sales.with_name("answer").joinpath("run.json").read_text())["value"] == 25
    assert "**Status: verified**" in sales.with_name("step.md").read_text()


def test_the_memory_recipe(shell, model):
    model.script(UNITS)
    printed = shell(recipe("memory.md", "sh"))
    assert ("Memory: used the note" in printed, f"    {UNITS}" in printed) == (True, True)
    assert ["not in orders" in prompt for prompt in model.prompts("coder")] == [True, False]
    assert json.loads(shell("dsstar memory list ./sales.csv --json")) == {"items": []}


def test_the_readmes_commands(shell, model):
    model.script(UNITS)
    blocks = re.findall("```sh\n(dsstar .*?)```", (DOCS.parent / "README.md").read_text(), re.DOTALL)
    assert shell("".join(blocks)).count("25\n\nStatus: verified") == 2
