"""One engine, one server and one stand-in serve all of these tests, since each takes seconds to start."""

import pytest

import dsstar
from tests.standin import StandIn


@pytest.fixture(scope="module")
def hosted(tmp_path_factory, no_settings_of_the_developer):
    """The stand-in, as the model of this process's engine and of any child."""
    standin = StandIn()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENAI_MODEL", "stand-in")
        patch.setenv("OPENAI_BASE_URL", standin.url)
        patch.setenv("DSSTAR_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("DSSTAR_MODEL_RETRIES", "0")
        yield standin
        dsstar.close()
    standin.close()
