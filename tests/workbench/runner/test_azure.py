"""What only a pool of sessions has. The pool is a stand-in; the sessions are real."""

import asyncio
import json
import os

import msgspec
import pytest

from app.data.workspaces import Workspaces
from app.settings import Settings
from tests.servers import free_port
from workbench.errors import SettingsError
from workbench.limits import MB
from workbench.runner.azure import pool as client
from workbench.runner.azure import wire
from workbench.sandbox.client import Sandbox

SUM = "result = df.units.sum()"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("azure")
    (folder / "sales.csv").write_text("units,note\n" + "".join(f"1,{os.urandom(50).hex()}\n" for _ in range(20_000)))
    return folder


@pytest.fixture
def run(pool, folder, monkeypatch):
    """Run scripts at once, as a new process of a host that has no sandbox of its own."""
    monkeypatch.delattr(Sandbox, "start")
    monkeypatch.setattr(client, "RETRY_SECONDS", (0,))

    def run(*scripts, owner="ann", endpoint=pool.url):
        named = {"dsstar_sandbox": "azure", "azure_session_pool_endpoint": endpoint}
        settings = Settings(_env_file=None, dsstar_home=folder / "home", **named)
        paths, options = [folder / "sales.csv"], settings.read_options()
        workspace = Workspaces(settings).over(folder / owner, folder / "artifacts", paths, options, owner)

        async def execute():
            return await asyncio.gather(*(workspace.runner.execute(workspace.source, code) for code in scripts))

        return [str(done.error) if done.error else json.loads(done.value) for done in asyncio.run(execute())]

    return run


def refusal(run, *scripts, **options):
    with pytest.raises(SettingsError) as raised:
        run(*scripts, **options)
    return raised.value.message.code


def test_inputs_are_sent_once_and_a_session_that_ended_is_rebuilt(run, pool, folder, monkeypatch):
    size = (folder / "sales.csv").stat().st_size
    monkeypatch.setattr(wire, "BATCH_BYTES", MB // 2)
    assert run(SUM, SUM) == run(SUM, SUM) == [20_000, 20_000]
    assert size < pool.received < 1.1 * size, "the file went once, and its table, which was made there, never"
    assert len(pool.sessions) == 1

    def expire_once(body):
        if b"Wait" in body[:40]:
            pool.forwarding = lambda body: None
            pool.expire()

    pool.forwarding, before = expire_once, set(pool.sessions)
    assert run(SUM) == [20_000]
    assert pool.received > 2 * size
    assert set(pool.sessions) == before


def test_each_cause_is_named(run, pool, monkeypatch):
    assert run(SUM) == [20_000]
    assert refusal(run, SUM, endpoint=None) == refusal(run, SUM, endpoint="pool.example") == "pool-endpoint"
    assert refusal(run, SUM, endpoint=f"http://127.0.0.1:{free_port()}") == "pool-unreachable"
    for endpoint, code in [
        ("http://pool.example", "pool-endpoint"),
        ("https://x.dynamicsessions.io/s", "pool-built-in"),
    ]:
        with pytest.raises(SettingsError) as raised:
            client._checked(endpoint)
        assert raised.value.message.code == code
    for name, value, owner, code in [
        ("has_role", False, "ann", "pool-no-role"),
        ("max_sessions", 1, "bob", "pool-full"),
        ("replying", lambda body: b"<html>", "ann", "pool-not-ours"),
        ("replying", lambda body: wire.MARK + b"0" * 16, "ann", "pool-other-edition"),
    ]:
        with monkeypatch.context() as patch:
            patch.setattr(pool, name, value)
            assert refusal(run, SUM, owner=owner) == code


def test_a_session_cannot_make_the_host_write_outside_the_jobs_folder(run, pool, folder, monkeypatch):
    def renamed(body):
        reply = msgspec.msgpack.decode(body.removeprefix(wire.edition()), type=wire.Reply)
        if isinstance(reply, wire.Ended):
            reply.written = dict.fromkeys([name], *reply.written.values())
        return wire.edition() + msgspec.msgpack.encode(reply)

    assert run(SUM) == [20_000]
    monkeypatch.setattr(pool, "replying", renamed)
    for name in (str(folder / "out"), "../data/out"):
        assert refusal(run, "open('out', 'w').write('x')") == "pool-bad-reply", name
    assert not (folder / "out").exists()


def test_another_owner_gets_another_session_which_needs_no_landlock(run, pool, monkeypatch):
    assert run(SUM) == [20_000]
    monkeypatch.setattr(pool, "landlock", False)
    spoil = "import os\npath = os.path.realpath('data/sales.csv')\nos.remove(path)\nresult = open(path, 'w').write('x')"
    assert run(spoil, owner="bob") == [1]
    assert len(pool.sessions) == 2
    rows, opened = run("result = len(pd.read_csv('data/sales.csv'))", "import socket; socket.socket()", owner="bob")
    assert rows == 20_000, "an input that a script has touched is sent again"
    assert "PermissionError" in opened
