import pytest

from tests.pool import StandInPool


@pytest.fixture(scope="module")
def pool():
    pool = StandInPool()
    with pytest.MonkeyPatch.context() as patch:
        for name, value in pool.identity.items():
            patch.setenv(name, value)
        yield pool
    pool.close()
