import asyncio
import dataclasses
import os
import subprocess
import sys

import pytest

from app.data.workspaces import Workspaces
from app.runs.analyst import Analyst
from app.settings import Settings
from executors.record import Request
from tests.standin import StandIn

SALES = """\
region,product,units,price
East,Pen,10,1.5
West,Pen,4,1.5
East,Ink,3,8.0
North,Pad,7,3.0
West,Ink,1,8.0
"""


@pytest.fixture(scope="session", autouse=True)
def no_settings_of_the_developer():
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("DSSTAR_", "OPENAI_", "AZURE_", "AWS_", "OTEL_"))]:
            patch.delenv(name)
        yield


@pytest.fixture
def model():
    standin = StandIn()
    yield standin
    standin.close()


@pytest.fixture
def sales(tmp_path):
    path = tmp_path / "sales.csv"
    path.write_text(SALES)
    return path


@pytest.fixture(scope="session")
def warm_workspaces(tmp_path_factory, no_settings_of_the_developer):
    workspaces = Workspaces(Settings(_env_file=None, dsstar_home=tmp_path_factory.mktemp("home")), long_lived=True)
    yield workspaces
    workspaces.close()


@pytest.fixture
def ask(model, tmp_path, warm_workspaces):
    """Ask in this process, with the stand-in as a hosted model. `limits` and `settings` override the defaults."""

    def ask(query, *paths, limits=None, settings=None, **question):
        named = {"openai_model": "stand-in", "openai_base_url": model.url, **(settings or {})}
        chosen = Settings(_env_file=None, dsstar_home=tmp_path / "home", **named)
        chosen.limits = dataclasses.replace(chosen.limits, **(limits or {}))

        async def run():
            workspaces = Workspaces(chosen)
            workspaces.readers, workspaces.scripts = warm_workspaces.readers, warm_workspaces.scripts
            analyst = Analyst(chosen, workspaces)
            try:
                return await analyst.perform(Request(query=query, **question), workspaces.open(paths))
            finally:
                await analyst.close_model()

        return asyncio.run(run())

    return ask


@pytest.fixture
def environment(model, tmp_path):
    """The environment of a `dsstar` process that uses the stand-in."""
    named = {"OPENAI_MODEL": "stand-in", "OPENAI_BASE_URL": model.url, "DSSTAR_HOME": str(tmp_path / "home")}
    return {**os.environ, **named}


@pytest.fixture
def dsstar(environment, tmp_path):
    """Run the real command. Keyword arguments are settings."""

    def dsstar(*arguments, **settings):
        command = [sys.executable, "-P", "-m", "app.cli.main", *map(str, arguments)]
        return subprocess.run(command, env={**environment, **settings}, cwd=tmp_path, capture_output=True, text=True)

    return dsstar
