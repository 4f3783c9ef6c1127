import asyncio

import pytest


@pytest.fixture
def execute(warm_workspaces):
    """Run a script on files, confined."""

    def execute(code, *paths):
        workspace = warm_workspaces.open(paths)
        return asyncio.run(workspace.runner.execute(workspace.source, code))

    return execute
