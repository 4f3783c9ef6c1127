import asyncio
import time
import traceback

import azure.identity
import pytest
from azure.core.credentials import AccessToken

from app.models.hosted import HostedModel
from executors.model import ModelReply, ModelRequest, Turn
from workbench.errors import ModelError, SettingsError
from workbench.limits import Limits

KEY = "sk-very-secret"
LIMITS = Limits(model_retries=0)
REQUEST = ModelRequest(
    role="coder",
    messages=[Turn(role="system", content="Rules"), Turn(role="user", content="売上は？")],
    prefill="```python",
    stop=["```"],
    temperature=0.7,
)


def completion(text="Yes", finish_reason="stop"):
    return 200, {
        "id": "1",
        "created": 0,
        "model": "m",
        "choices": [{"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", "content": text}}],
        "usage": {"prompt_tokens": 9, "completion_tokens": 2, "prompt_tokens_details": {"cached_tokens": 4}},
    }


def failure(status, message="No", code=None, **headers):
    return status, {"error": {"message": message, "code": code}}, headers


def ask(model):
    async def run():
        try:
            return await model.complete(REQUEST)
        finally:
            await model.close()

    return asyncio.run(run())


@pytest.fixture(params=["OPENAI", "AZURE_OPENAI"])
def prefix(request):
    return request.param


@pytest.fixture
def hosted(prefix, wire):
    def build(limits=LIMITS, url=wire.url, key=KEY):
        if prefix == "OPENAI":
            return HostedModel.openai("m", url, key, limits, 8000)
        return HostedModel.azure(url, "m", key, limits, 8000)

    return build


@pytest.fixture
def identity(monkeypatch):
    class Identity:
        signed_in = True

        def get_token(self, *scopes, **options):
            assert scopes == ("https://cognitiveservices.azure.com/.default",)
            if not self.signed_in:
                raise azure.identity.CredentialUnavailableError("nobody")
            return AccessToken("entra-token", int(time.time()) + 3600)

    monkeypatch.setattr(azure.identity, "DefaultAzureCredential", Identity)
    return Identity


def test_a_request_holds_the_messages_and_the_role_and_no_options(hosted, wire):
    wire.script = [completion()]
    assert ask(hosted()) == ModelReply(text="Yes", input_tokens=9, output_tokens=2, cached_tokens=4)
    [sent] = wire.received
    assert sent.body == {
        "model": "m",
        "stream": False,
        "messages": [turn.model_dump(exclude={"images"}) for turn in REQUEST.messages],
    }
    assert sent.headers["x-dsstar-role"] == "coder"


DEPLOYMENT = "/openai/deployments/m/chat/completions?api-version=2024-10-21"


@pytest.mark.parametrize(
    ("provider", "suffix", "key", "path", "credentials"),
    [
        ("openai", "/v1", KEY, "/v1/chat/completions", {"authorization": f"Bearer {KEY}"}),
        ("openai", "/v1", None, "/v1/chat/completions", {}),
        ("azure", "/", KEY, DEPLOYMENT, {"api-key": KEY}),
        ("azure", "", None, DEPLOYMENT, {"authorization": "Bearer entra-token"}),
        ("azure", "/openai/v1/", KEY, "/openai/v1/chat/completions", {"authorization": f"Bearer {KEY}"}),
        ("azure", "/openai/v1", None, "/openai/v1/chat/completions", {"authorization": "Bearer entra-token"}),
    ],
)
def test_only_arguments_decide_address_and_credentials(
    wire, identity, monkeypatch, provider, suffix, key, path, credentials
):
    for name in ("API_KEY", "ADMIN_KEY", "AD_TOKEN", "ORG_ID", "PROJECT_ID", "API_VERSION", "CHAT_COMPLETION_MODEL"):
        monkeypatch.setenv(f"OPENAI_{name}", "stray")
        monkeypatch.setenv(f"AZURE_OPENAI_{name}", "stray")
    for name in ("OPENAI_BASE_URL", "AZURE_OPENAI_BASE_URL", "AZURE_OPENAI_ENDPOINT"):
        monkeypatch.setenv(name, f"{wire.url}/stray")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer stray\nX-Other: stray")
    wire.script = [completion()]
    url = wire.url + suffix
    ask(getattr(HostedModel, provider)(*((url, "m") if provider == "azure" else ("m", url)), key, LIMITS, 8000))
    [sent] = wire.received
    assert sent.path == path
    assert {name: value for name, value in sent.headers.items() if name in ("authorization", "api-key")} == credentials
    assert "stray" not in repr(sent)


def test_a_stray_address_does_not_replace_openais(monkeypatch, wire):
    monkeypatch.setenv("OPENAI_BASE_URL", wire.url)
    assert HostedModel.openai("m", None, KEY, LIMITS, 8000)._client.base_url.host == "api.openai.com"


def test_a_missing_azure_identity_says_how_to_sign_in(wire, identity):
    identity.signed_in = False
    with pytest.raises(SettingsError, match="az login"):
        ask(HostedModel.azure(wire.url, "m", None, Limits(), 8000))
    assert wire.received == []


def test_a_retry_waits_as_long_as_the_server_asks(hosted, wire):
    wire.script = [failure(429, **{"Retry-After": "1"}), completion()]
    assert ask(hosted(Limits())).text == "Yes"
    assert 1 <= wire.received[1].at - wire.received[0].at < 2


def test_retries_are_limited(hosted, wire):
    wire.script = [failure(503, **{"retry-after-ms": "1"})]
    with pytest.raises(ModelError, match="kept failing"):
        ask(hosted(Limits(model_retries=2)))
    assert len(wire.received) == 3


@pytest.mark.parametrize(
    ("entry", "message"), [("hang", "DSSTAR_MODEL_TIMEOUT"), (failure(429, **{"Retry-After": "60"}), "rate limit")]
)
def test_the_time_out_bounds_a_call_with_all_its_retries(hosted, wire, entry, message):
    wire.script = [entry]
    model, started = hosted(Limits(model_timeout=0.5)), time.monotonic()
    with pytest.raises(ModelError, match=message):
        ask(model)
    assert time.monotonic() - started < 1.5
    assert len(wire.received) == 1


@pytest.mark.parametrize(
    ("entry", "kind", "message"),
    [
        (failure(401, f"Incorrect key {KEY}"), SettingsError, "Check {}_API_KEY"),
        (failure(404, code="DeploymentNotFound"), SettingsError, "Check {}_MODEL"),
        (failure(429, code="insufficient_quota"), SettingsError, "no credit"),
        (failure(400, code="context_length_exceeded"), ModelError, "DSSTAR_CONTEXT_TOKENS"),
        (failure(400, "The request exceeds the available context size"), ModelError, "DSSTAR_CONTEXT_TOKENS"),
        (failure(400, code="content_filter"), ModelError, "content filter"),
        (completion(None, "content_filter"), ModelError, "content filter"),
        (failure(400, f"Odd request by {KEY}"), ModelError, "Odd request by"),
        ((502, b"<html>Bad gateway</html>", {"content-type": "text/html"}), ModelError, "Bad gateway"),
        (completion(" "), ModelError, "empty"),
        ((200, {**completion()[1], "choices": []}), ModelError, "empty"),
        ((200, b""), ModelError, "not a chat completion"),
        ((200, b'{"choices": ['), ModelError, "not a chat completion"),
        ((200, {"hello": 1}), ModelError, "not a chat completion"),
        ((200, b"<html>Log in</html>", {"content-type": "text/html"}), ModelError, "not a chat completion"),
        ("drop", ModelError, "broke"),
    ],
)
def test_a_fault_names_its_cause_and_no_secret(hosted, wire, prefix, entry, kind, message):
    wire.script = [entry]
    with pytest.raises(kind, match=message.format(prefix)) as caught:
        ask(hosted())
    assert KEY not in "".join(traceback.format_exception(caught.value))


def test_a_reply_that_ran_out_of_tokens_says_so(hosted, wire):
    wire.script = [completion("import pan", "length")]
    assert ask(hosted()).truncated


def test_an_unreachable_server_names_the_setting(hosted, closed_url):
    with pytest.raises(SettingsError, match=r"cannot be reached.*(OPENAI_BASE_URL|AZURE_OPENAI_ENDPOINT)") as caught:
        ask(hosted(url=closed_url.replace("//", "//me:password@")))
    assert "password" not in str(caught.value)


def test_unusable_settings_are_refused_before_any_request(hosted, prefix):
    with pytest.raises(SettingsError, match="not a web address"):
        hosted(url="localhost:8000")
    with pytest.raises(SettingsError, match=f"{prefix}_API_KEY holds a space"):
        hosted(key=f"{KEY}\n")
    with pytest.raises(SettingsError, match="OPENAI_API_KEY"):
        HostedModel.openai("m", None, None, LIMITS, 8000)
