import asyncio

import pytest


@pytest.fixture
def execute(warm_workspaces):
    """Run a script on files, confined."""

    def execute(code, *paths, question=""):
        workspace = warm_workspaces.open(paths)
        return asyncio.run(workspace.runner.execute(workspace.source, code, question))

    return execute
