"""What users stored with the first release opens whole today. The release's own code, from git, writes it."""

import csv
import io
import json
import os
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.conftest import SALES
from tests.servers import Server
from tests.standin import StandIn, python

RELEASE = "50fab0a"
ROOT = Path(__file__).parents[1]
QUESTION = "How many units were sold?"
UNITS = "result = int(df['units'].sum())"
EAST = "result = int(df.loc[df['region'] == 'East', 'units'].sum())"
NOTE = "A sale is counted in units."
LATER_SALES = f"{SALES}South,Pen,5,1.5\n"
PLANTS = "height,soil,kind\n" + "".join(
    f"{n % 17 + n % 2 * 9},{'sand' if n % 3 else 'clay'}{n % 5},{'tree' if n % 2 else 'herb'}\n" for n in range(150)
)


class Installation:
    """One version's code, on the folder and home that both share."""

    def __init__(self, code, folder, model):
        self.folder = folder
        self.environment = os.environ | {
            "PYTHONPATH": str(code),
            "DSSTAR_HOME": str(folder / "home"),
            "OPENAI_MODEL": "stand-in",
            "OPENAI_BASE_URL": model.url,
        }

    def __call__(self, *arguments):
        command = [sys.executable, "-P", "-m", "app.cli.main", *arguments]
        done = subprocess.run(command, env=self.environment, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr + done.stdout
        return done.stdout

    def serve(self, **settings):
        return Server(self.environment | settings | {"DSSTAR_HOME": str(self.folder / "server")}, self.folder)


def made(response):
    assert response.is_success, response.text
    return response.json()


def fill_home(release):
    release("memory", "add", NOTE, "sales.csv")
    release("ask", QUESTION, "sales.csv", "--save", "units.yaml", "--out", "answer")
    release("eval", "suite.jsonl", "--out", "results.json")


def fill_store(caller, old):
    old.dataset = made(caller.upload(("sales.csv", SALES), name="Sales"))["id"]
    made(caller.post(f"/v1/datasets/{old.dataset}/memory", json={"text": NOTE}))
    old.run = made(caller.ask(QUESTION, dataset=old.dataset))
    old.analysis = made(caller.post("/v1/analyses", json={"run": old.run["id"]}))
    made(caller.upload(("sales.csv", LATER_SALES), to=f"/v1/datasets/{old.dataset}/versions"))
    old.follow_up = made(caller.ask("Only in the East.", parent=old.run["id"], script=EAST))
    training = {"target": "kind", "llm": False, "budget": 5}
    old.model = made(caller.upload(("plants.csv", PLANTS), to="/v1/models", **training))["id"]
    old.predicted = predicted(caller, old.model)
    zipfile.ZipFile(io.BytesIO(caller.get(f"/v1/models/{old.model}/folder").content)).extractall(old.folder / "model")


def predicted(caller, model):
    plants = [("files", ("plants.csv", PLANTS))]
    response = caller.post(f"/v1/models/{model}/predictions", files=plants, params={"format": "csv"})
    assert response.is_success, response.text
    return predictions(response.text)


def predictions(text):
    """Each row's class and probabilities. Today's files have the input's columns too."""
    rows = csv.DictReader(io.StringIO(text))
    return [
        {name: cell for name, cell in row.items() if name.startswith(("prediction", "probability"))} for row in rows
    ]


def leave_unfinished(server, model, old):
    """One run that was killed before its verdict, and one that waited behind it."""
    reached, killed = threading.Event(), threading.Event()
    model.script(UNITS, verifier=lambda prompt: reached.set() or (killed.wait(60) and "Yes"))
    old.interrupted = server.caller().start(QUESTION, dataset=old.dataset)
    assert reached.wait(60)
    old.queued = server.caller().start(QUESTION, ("sales.csv", SALES))
    server.kill()
    killed.set()


@pytest.fixture(scope="module")
def old(tmp_path_factory, no_settings_of_the_developer):
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip(f"It needs the commit {RELEASE} in this checkout's git history.")
    code, folder, model = tmp_path_factory.mktemp("release"), tmp_path_factory.mktemp("user"), StandIn()
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=code, check=True)
    task = {"id": "units", "question": QUESTION, "files": ["sales.csv"], "format": None, "type": "number", "answer": 25}
    given = {"sales.csv": SALES, "later.csv": LATER_SALES, "plants.csv": PLANTS, "suite.jsonl": json.dumps(task)}
    for name, text in given.items():
        (folder / name).write_text(text)

    release = Installation(code, folder, model)
    old = SimpleNamespace(folder=folder, today=Installation(ROOT, folder, model), standin=model)
    model.script(UNITS)
    server = release.serve(DSSTAR_MAX_RUNNING_RUNS="1")
    try:
        with ThreadPoolExecutor() as pool:
            for job in [pool.submit(fill_home, release), pool.submit(fill_store, server.caller(), old)]:
                job.result()
        leave_unfinished(server, model, old)
    finally:
        server.kill()
    model.script(UNITS)
    yield old
    model.close()


@pytest.fixture(scope="module")
def caller(old):
    server = old.today.serve()
    with server.caller() as caller:
        yield caller
    server.kill()


def test_unfinished_runs_are_finished(old, caller):
    runs = [caller.finished(run) for run in (old.interrupted, old.queued)]
    assert [(run["status"], run["value"]) for run in runs] == [("verified", 30), ("verified", 25)], runs


def test_runs_keep_every_field_and_can_be_followed_up(old, caller):
    for run in (old.run, old.follow_up):
        today = made(caller.get(f"/v1/runs/{run['id']}"))
        assert [name for name in run if name not in ("trace", "usage") and today[name] != run[name]] == []
        assert [event["node"] for event in today["trace"]] == [event["node"] for event in run["trace"]]
    run = made(caller.ask("In all regions again.", parent=old.follow_up["id"], script=UNITS))
    assert (run["value"], run["earlier"]) == (30, [QUESTION, "Only in the East."])


def test_a_data_set_keeps_its_versions_and_memory(old, caller):
    values = [made(caller.ask(QUESTION, dataset=old.dataset, version=version))["value"] for version in (1, 2)]
    assert values == [25, 30]
    assert NOTE in caller.get(f"/v1/datasets/{old.dataset}/memory").text


def test_a_stored_analysis_replays_and_a_stored_run_can_still_be_saved(old, caller):
    assert made(caller.get(f"/v1/analyses/{old.analysis['id']}"))["analysis"]["script"] == UNITS
    saved_today = made(caller.post("/v1/analyses", json={"run": old.run["id"]}))
    for analysis in (old.analysis, saved_today):
        run = made(caller.get(f"/v1/analyses/{analysis['id']}/replay"))
        assert (run["status"], run["value"]) == ("verified", 30)


def test_the_board_keeps_its_tiles(old, caller):
    [board] = made(caller.get("/v1/boards"))["items"]
    [tile] = made(caller.get(f"/v1/boards/{board['id']}"))["tiles"]
    assert (board["name"], tile["name"], tile["dataset_name"]) == ("Board", QUESTION, "Sales")
    assert made(caller.get(f"/v1/boards/{board['id']}/tiles/{tile['id']}/replay"))["value"] == 30


def test_models_predict_as_they_did(old, caller):
    assert predicted(caller, old.model) == old.predicted
    old.today("predict", "model", "plants.csv", "--out", "again.csv")
    assert predictions((old.folder / "again.csv").read_text()) == old.predicted
    assert (len(old.predicted), len(old.predicted[0]) > 1) == (150, True)


def test_a_saved_file_replays(old):
    assert "version: 1\n" in (old.folder / "units.yaml").read_text()
    run = json.loads(old.today("replay", "units.yaml", "later.csv", "--json"))
    assert (run["status"], run["value"]) == ("verified", 30)


def test_the_memory_and_a_written_run_are_used(old):
    assert QUESTION in old.today("memory", "list", "sales.csv")
    old.standin.script(EAST, planner=f"Sum the East.\n{python(EAST)}")
    run = json.loads(old.today("ask", "Only in the East.", "sales.csv", "--parent", "answer", "--json"))
    assert (run["value"], run["earlier"]) == (13, [QUESTION])
    assert any(NOTE in prompt for _, prompt in old.standin.requests)
    old.standin.script(UNITS)


def test_an_evaluation_result_is_compared(old):
    assert "100%" in old.today("eval", "--compare", "results.json", "results.json")
