import os
import threading

import pytest

from tests.conftest import SALES
from tests.servers import Postgres, Process, Server
from tests.standin import StandIn

UNITS = "result = int(df['units'].sum())"
KEYS = {"alice": "alice-secret-1", "bob": "bob-secret-2"}
BOARD = "https://board.example.com"
PROVIDER_KEY = "provider-secret-3"


class Hold:
    """A reply that the stand-in keeps back until it is released."""

    def __init__(self, reply):
        self.reply, self.reached, self.released = reply, threading.Event(), threading.Event()

    def __call__(self, prompt):
        self.reached.set()
        self.released.wait(120)
        return self.reply

    def wait(self):
        assert self.reached.wait(60)


@pytest.fixture
def hold():
    holds = []
    yield lambda reply: holds.append(Hold(reply)) or holds[-1]
    for each in holds:
        each.released.set()


@pytest.fixture(scope="session")
def team_server(tmp_path_factory, no_settings_of_the_developer):
    """One server with keys, for the tests that leave it running."""
    folder, model = tmp_path_factory.mktemp("team"), StandIn()
    for name in ("shared", "private"):
        (folder / name).mkdir()
        (folder / name / "sales.csv").write_text(SALES)
    settings = {
        "OPENAI_MODEL": "stand-in",
        "OPENAI_BASE_URL": model.url,
        "OPENAI_API_KEY": PROVIDER_KEY,
        "DSSTAR_HOME": str(folder / "home"),
        "DSSTAR_API_KEYS": ",".join(f"{name}:{key}" for name, key in KEYS.items()),
        "DSSTAR_ALLOWED_ORIGINS": BOARD,
        "DSSTAR_DATA_FOLDERS": f"shared={folder}/shared,alice/private={folder}/private",
        "DSSTAR_INPUT_PRICE": "1000",
        "DSSTAR_MAX_UPLOAD_MB": "5",
        "DSSTAR_MAX_QUEUED_RUNS": "8",
        "DSSTAR_MODEL_RETRIES": "1",
    }
    server = Server({**os.environ, **settings}, folder)
    server.model, server.folder = model, folder
    yield server
    server.kill()
    model.close()


@pytest.fixture
def team(team_server):
    team_server.model.script(UNITS)
    return team_server


@pytest.fixture
def alice(team):
    with team.caller(KEYS["alice"]) as caller:
        yield caller


@pytest.fixture
def bob(team):
    with team.caller(KEYS["bob"]) as caller:
        yield caller


@pytest.fixture(scope="session")
def postgres():
    cluster = Postgres()
    yield cluster
    cluster.close()


@pytest.fixture
def start(environment, tmp_path):
    """Start `serve` or `worker` for this test alone, with its `environment`."""
    started = []

    def start(command, *arguments, prefix=()):
        if command == "serve":
            started.append(Server(environment, tmp_path, *arguments, prefix=prefix))
        else:
            started.append(Process([command, *arguments], environment, tmp_path))
            started[-1].wait_for('"Started"')
        return started[-1]

    yield start
    for process in started:
        process.kill()
