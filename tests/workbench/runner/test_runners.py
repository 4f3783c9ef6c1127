"""What a runner does, wherever its scripts run."""

import asyncio
import dataclasses
import json
import zipfile
from pathlib import Path

import pytest

from app.data.workspaces import Workspaces
from app.settings import Settings
from tests import fickle
from tests.conftest import SALES
from workbench.errors import InputError
from workbench.sandbox.client import Budget, Sandbox

BUDGET = Budget(60, 512, 8, 10)


@pytest.fixture(scope="module", params=["local", "azure", "uncovered mount"])
def place(request, tmp_path_factory, warm_workspaces):
    """Workspaces, the folder to ask about, and the folder in which to change its files."""
    folder = tmp_path_factory.mktemp("runner")
    (source := folder / "source").mkdir()
    (source / "sales.csv").write_text(SALES)
    (source / "規約.html").write_text("<html><body><p>Days to pay: <b>thirty</b></p></body></html>")
    with zipfile.ZipFile(source / "old.zip", "w") as archive:
        archive.writestr("2020/costs.csv", "item,cost\na,3\nb,4\n")
    if request.param == "azure":
        pool = request.getfixturevalue("pool")
        settings = {name.lower(): value for name, value in pool.settings.items()}
        yield Workspaces(Settings(_env_file=None, dsstar_home=folder / "home", **settings)), source, source
    elif request.param == "local":
        yield warm_workspaces, source, source
    else:
        with fickle.mounted(source, mount := folder / "mount") as is_mounted:
            if not is_mounted:
                pytest.skip("It needs root and FUSE.")
            path, plain = mount / "sales.csv", Sandbox([])
            opening = plain.call(
                "workbench.sandbox.confine:opens", str(path), reads=[path], folder=source, budget=BUDGET
            )
            assert asyncio.run(opening).value is False, "Landlock covers this mount, so nothing is tested"
            plain.close()
            workspaces = Workspaces(Settings(_env_file=None, dsstar_home=folder / "home"))
            yield workspaces, mount, source
            workspaces.close()


@pytest.fixture
def workspace(place):
    return place[0].open([place[1]])


def execute(workspace, code, **limits):
    runner = dataclasses.replace(workspace.runner, limits=dataclasses.replace(workspace.runner.limits, **limits))
    return asyncio.run(runner.execute(workspace.source, code))


def test_a_script_has_its_tables_documents_and_raw_files_and_leaves_artifacts(workspace):
    code = """
import os
os.makedirs('out')
for name in ('out/売上.csv', 'same.csv'):
    load('sales').head(1).to_csv(name, index=False)
open('empty.txt', 'w').close()
print('done')
result = [load('costs').cost.sum(), len(pd.read_csv('data/sales.csv')), document('規約.html').split()[-1]]"""
    execution = execute(workspace, code)
    assert (execution.error, json.loads(execution.value), execution.printed) == (None, [7, 5, "thirty"], "done")
    assert sorted(execution.used) == ["old.zip/2020/costs.csv", "sales.csv", "規約.html"]
    first_row = b"region,product,units,price\nEast,Pen,10,1.5\n"
    assert {made.name: workspace.runner.content(made) for made in execution.artifacts} == {
        "empty.txt": b"",
        "same.csv": first_row,
        "out/売上.csv": first_row,
    }
    assert asyncio.run(workspace.runner.look(workspace.source, "load('sales').units.max()")) == "10"


def test_the_fixed_checks_watch_it(workspace):
    execution = execute(workspace, "sales = load('sales')\nresult = sales[sales.region == 'east'].units.sum()")
    assert [finding.check for finding in execution.findings] == ["filters"]
    assert "KeyError" in str(execute(workspace, "load('sales')['unit']").error)


def test_it_keeps_to_its_limits(workspace):
    for code, limit, words in [
        ("while True: pass", {"script_timeout": 0.2}, "time limit of 0.2 seconds"),
        ("x = bytearray(400 << 20)", {"script_memory_mb": 100}, "memory"),
        ("for n in range(9): open(f'{n}', 'w').close()", {"script_files": 5}, "5 files"),
        ("print('x' * (2 << 20))", {"script_output_mb": 1}, "1 MB printed"),
    ]:
        execution = execute(workspace, code, **limit)
        assert (words in str(execution.error), execution.artifacts) == (True, []), execution.error


def test_it_is_confined_and_cannot_change_an_input(workspace, place, tmp_path):
    (private := tmp_path / "private.txt").write_text("private")
    for code in (f"open({str(private)!r})", "import socket; socket.socket()", "open('data/sales.csv', 'w')"):
        assert "PermissionError" in str(execute(workspace, code).error)
    code = "import os\nos.remove('data')\nos.mkdir('data')\nopen('data/sales.csv', 'w').write('mine')"
    assert [workspace.runner.content(made) for made in execute(workspace, code).artifacts] == [b"mine"]
    assert (place[2] / "sales.csv").read_text() == SALES


def test_it_sees_an_input_as_it_is_now(place):
    workspaces, asked, source = place
    for rows in (1, 2):
        (source / "new.csv").write_text("a,b\n" + "1,2\n" * rows)
        code = "result = [len(load('new')), len(pd.read_csv('data/new.csv'))]"
        assert json.loads(execute(workspaces.open([asked]), code).value) == [rows, rows]


def test_a_job_asks_the_host_and_ends_when_its_call_does(workspace, place, tmp_path):
    async def call(code, answer):
        code = f"from workbench.sandbox.channel import ask\n{code}"
        reads, sandbox = [place[1] / "sales.csv"], workspace.runner.sandbox
        return await sandbox.call("builtins:exec", code, reads=reads, folder=tmp_path, budget=BUDGET, answer=answer)

    async def repeat(question):
        return b"x" * int(question)

    async def refuse(question):
        raise InputError("file-empty")

    code = "for size in (3, 0, 3, 20_000_000): print(len(ask(b'%d' % size)))"
    assert asyncio.run(call(code, repeat)).printed.split() == ["3", "0", "3", "20000000"]
    with pytest.raises(InputError):
        asyncio.run(call("ask(b'')", refuse))

    async def cancel():
        children = asyncio.Queue()

        async def note(pid):
            await children.put(Path("/proc", pid.decode()))
            return b""

        task = asyncio.create_task(call("import os\nask(b'%d' % os.getpid())\nwhile True: pass", note))
        child = await children.get()
        assert child.exists()
        task.cancel()
        while child.exists():
            await asyncio.sleep(0.01)

    asyncio.run(asyncio.wait_for(cancel(), 50))
