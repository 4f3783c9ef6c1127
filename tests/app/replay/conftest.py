import asyncio
import json

import pytest

from app.replay.needs import save
from app.replay.relied import with_facts
from app.replay.run import replay
from app.replay.saved import parse_saved
from executors.record import Reading, Run


@pytest.fixture
def replayed(warm_workspaces, tmp_path):
    """Save `code` as verified on the files `old`, and replay it, by way of its file, on the files `new`."""

    def folder(name, files):
        (tmp_path / name).mkdir()
        for file, content in files.items():
            (tmp_path / name / file).write_bytes(content if isinstance(content, bytes) else content.encode())
        return [tmp_path / name]

    async def both(code, old, new, status, answer_format, query):
        workspace = warm_workspaces.open(folder("old", old))
        done = await workspace.runner.execute(workspace.source, code)
        assert not done.error, done.error
        run = Run(query=query, status=status, code=code, files=done.used, tables=done.loaded)
        run.value = json.loads(done.value)
        text = (await with_facts(await save(run, workspace, Reading(), answer_format), workspace)).text()
        (tmp_path / "saved.yaml").write_text(text)
        return await replay(
            parse_saved(text.encode(), "saved"), warm_workspaces.open(folder("new", new)), Reading(), "cli"
        )

    def replayed(code, old, new, status="verified", format=None, query="What is it?"):
        return asyncio.run(both(code, old, new, status, format, query))

    return replayed
