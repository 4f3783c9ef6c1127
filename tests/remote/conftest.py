import asyncio
import dataclasses
import json

import pytest

from app.data.workspaces import Workspaces
from app.settings import Settings
from tests.databases import MariaDb, Shop, ask_guests_for_passwords
from tests.servers import Postgres
from workbench.address import place


@pytest.fixture(scope="session")
def cluster():
    server = Postgres()
    ask_guests_for_passwords(server)
    yield server
    server.close()


@pytest.fixture(scope="session")
def mariadb():
    server = MariaDb()
    yield server
    server.close()


@pytest.fixture
def pg(cluster):
    shop = Shop.in_postgres(cluster)
    yield shop
    shop.connection.close()


@pytest.fixture
def my(mariadb):
    shop = mariadb.new_shop()
    yield shop
    shop.connection.close()


@pytest.fixture(params=["pg", "my"])
def shop(request):
    return request.getfixturevalue(request.param)


class Session:
    """One run's workspace, without a model."""

    def __init__(self, workspace):
        self.source, self.runner = workspace.source, workspace.runner

    def execute(self, code, question=""):
        return asyncio.run(self.runner.execute(self.source, code, question))

    def value(self, code):
        execution = self.execute(code)
        assert not execution.error, str(execution.error)
        return json.loads(execution.value)

    def rows(self, statement):
        """Straight from the host, which is quicker than a script."""
        asyncio.run(self.source.lake())
        rows = asyncio.run(self.source.places.databases.sessions[0].query(statement)).rows
        return list(zip(*(column.to_pylist() for column in rows.columns), strict=True))

    def description(self, question=""):
        asyncio.run(self.source.study(question))
        return self.source.read.describe(question, tokens=2500, memory_bytes=10**9).text


@pytest.fixture
def session(tmp_path, warm_workspaces):
    opened = []

    def session(*places, **limits):
        settings = Settings(_env_file=None, dsstar_home=tmp_path / "home")
        settings.limits = dataclasses.replace(settings.limits, **limits)
        workspaces = Workspaces(settings)
        workspaces.readers, workspaces.scripts = warm_workspaces.readers, warm_workspaces.scripts
        opened.append(Session(workspaces.open([place(str(each)) for each in places])))
        return opened[-1]

    yield session
    for each in opened:
        each.source.close()
