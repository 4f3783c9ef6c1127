import asyncio

import pytest

from workbench.workspace import Workspace


@pytest.fixture
def execute(warm_benches):
    """Run a script on files, confined."""
    return lambda code, *paths: asyncio.run(Workspace(warm_benches.of(), paths).execute(code))
