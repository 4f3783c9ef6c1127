import asyncio
import time
import traceback
from types import SimpleNamespace

import azure.identity
import pytest
from agent_framework import Agent, Message
from azure.core.credentials import AccessToken

from app.models import pacing, providers
from app.models.hosted import HostedModel
from executors.model import Profile, reply_to
from workbench.errors import ModelError, SettingsError
from workbench.limits import Limits

KEY = "sk-very-secret"
LIMITS = Limits(model_retries=0)


def completion(text="Yes", finish_reason="stop"):
    return 200, {
        "id": "1",
        "created": 0,
        "model": "m",
        "choices": [{"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", "content": text}}],
        "usage": {"prompt_tokens": 9, "completion_tokens": 2, "prompt_tokens_details": {"cached_tokens": 4}},
    }


def refusal(text):
    status, document = completion(None)
    document["choices"][0]["message"]["refusal"] = text
    return status, document


def failure(status, message="No", code=None, **headers):
    return status, {"error": {"message": message, "code": code}}, headers


def ask(model, role="coder"):
    async def run():
        try:
            steering = {"steering": {"prefill": "```python", "stop": ["```"]}}
            messages = [Message("system", ["Rules"]), Message("user", ["売上は？"], additional_properties=steering)]
            return await Agent(model.client, middleware=model.middleware(role)).run(messages)
        finally:
            await model.close()

    return asyncio.run(run())


def model_of(provider, limits=LIMITS, **options):
    return HostedModel(provider, Profile("m", 8000), limits, **options)


@pytest.fixture(params=["OPENAI", "AZURE_OPENAI"])
def prefix(request):
    return request.param


@pytest.fixture
def hosted(prefix, wire):
    def build(limits=LIMITS, url=wire.url, key=KEY, **options):
        return model_of((providers.openai if prefix == "OPENAI" else providers.azure)(url, key), limits, **options)

    return build


@pytest.fixture
def identity(monkeypatch):
    class Identity:
        signed_in = True

        def __init__(self, authority=None):
            Identity.authority = authority

        def get_token(self, *scopes, **options):
            Identity.scopes = scopes
            if not self.signed_in:
                raise azure.identity.CredentialUnavailableError("nobody")
            return AccessToken("entra-token", int(time.time()) + 3600)

    monkeypatch.setattr(azure.identity, "DefaultAzureCredential", Identity)
    return Identity


def test_a_request_holds_the_messages_and_the_role_and_no_options(hosted, wire):
    wire.script = [completion()]
    reply = ask(hosted())
    usage = [reply.usage_details[f"{kind}_token_count"] for kind in ("input", "output", "cache_read_input")]
    assert (reply.text, usage) == ("Yes", [9, 2, 4])
    [sent] = wire.received
    assert sent.body == {
        "model": "m",
        "stream": False,
        "messages": [{"role": "system", "content": "Rules"}, {"role": "user", "content": "売上は？"}],
    }
    assert sent.headers["x-dsstar-role"] == "coder"


V1 = "/openai/v1/chat/completions"


@pytest.mark.parametrize(
    ("provider", "suffix", "key", "path", "credentials"),
    [
        ("openai", "/v1", KEY, "/v1/chat/completions", {"authorization": f"Bearer {KEY}"}),
        ("openai", "/v1", None, "/v1/chat/completions", {}),
        ("azure", "/", KEY, V1, {"authorization": f"Bearer {KEY}"}),
        ("azure", "", None, V1, {"authorization": "Bearer entra-token"}),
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
    ask(model_of(getattr(providers, provider)(url, key)))
    [sent] = wire.received
    assert sent.path == path
    assert {name: value for name, value in sent.headers.items() if name in ("authorization", "api-key")} == credentials
    assert "stray" not in repr(sent)


def test_a_stray_address_does_not_replace_openais(monkeypatch, wire):
    monkeypatch.setenv("OPENAI_BASE_URL", wire.url)
    assert providers.openai(None, KEY).client.base_url.host == "api.openai.com"


def test_a_missing_azure_identity_says_how_to_sign_in(wire, identity):
    identity.signed_in = False
    with pytest.raises(SettingsError, match="az login"):
        ask(model_of(providers.azure(wire.url, None), Limits()))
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


def test_a_hung_call_is_tried_once_more(hosted, wire):
    wire.script = ["hang", completion()]
    assert ask(hosted(Limits(model_timeout=2))).text == "Yes"
    wire.script, wire.received[:] = ["hang"], []
    with pytest.raises(ModelError, match="DSSTAR_MODEL_TIMEOUT"):
        ask(hosted(Limits(model_timeout=0.5)))
    assert len(wire.received) <= 2


def test_a_wait_beyond_the_limit_is_not_begun(hosted, wire):
    wire.script = [failure(429, **{"Retry-After": "600"})]
    with pytest.raises(ModelError, match="rate limit"):
        ask(hosted(Limits()))
    assert len(wire.received) == 1


@pytest.fixture
def pauses(monkeypatch):
    """The pauses of `Pacing`, on a clock that they alone advance."""
    taken = []

    async def sleep(seconds):
        taken.append(seconds)

    monkeypatch.setattr(pacing, "asyncio", SimpleNamespace(sleep=sleep, timeout=asyncio.timeout))
    monkeypatch.setattr(pacing, "time", SimpleNamespace(monotonic=lambda: sum(taken)))
    return taken


def test_a_429_without_retry_after_outwaits_a_quota_by_the_minute(hosted, wire, pauses):
    wire.script = [failure(429)]
    with pytest.raises(ModelError, match="rate limit"):
        ask(hosted(Limits()))
    assert 60 < sum(pauses) <= 120


def test_calls_keep_to_the_operators_rate(hosted, wire, pauses):
    wire.script = [failure(503, **{"retry-after-ms": "1"}), completion()]
    ask(hosted(Limits(model_calls_per_minute=6)))
    assert sum(pauses) == pytest.approx(10)


@pytest.mark.parametrize(
    ("pasted", "base", "responses"),
    [
        ("/openai", "/openai/v1/", False),
        ("/models", "/openai/v1/", False),
        ("/models/chat/completions?api-version=2024-05-01-preview", "/openai/v1/", False),
        ("/openai/deployments/m/chat/completions?api-version=2025-01-01-preview", "/openai/v1/", False),
        ("/openai/responses?api-version=2025-04-01-preview", "/openai/v1/", True),
        ("/openai/v1/responses", "/openai/v1/", True),
        ("/api/projects/models-1", "/api/projects/models-1/openai/v1/", False),
        ("/api/projects/p/openai/v1", "/api/projects/p/openai/v1/", False),
        ("/gateway/", "/gateway/openai/v1/", False),
    ],
)
def test_any_address_of_the_portal_leads_to_the_v1_route(pasted, base, responses):
    provider = providers.azure(f"https://shop.example{pasted}", KEY)
    assert (str(provider.client.base_url), provider.responses) == (f"https://shop.example{base}", responses)


def test_a_named_api_version_takes_the_dated_route(wire):
    wire.script = [completion()]
    ask(model_of(providers.azure(wire.url, KEY, "2024-10-21")))
    [sent] = wire.received
    assert (sent.path, sent.headers["api-key"]) == (
        "/openai/deployments/m/chat/completions?api-version=2024-10-21",
        KEY,
    )


@pytest.mark.parametrize(
    ("endpoint", "scope", "authority"),
    [
        ("https://shop.openai.azure.com", "cognitiveservices.azure.com", None),
        ("https://shop.services.ai.azure.com/api/projects/p", "ai.azure.com", None),
        ("https://shop.openai.azure.us", "cognitiveservices.azure.us", "login.microsoftonline.us"),
    ],
)
def test_a_token_is_for_the_endpoints_cloud(identity, endpoint, scope, authority):
    asyncio.run(providers.azure(endpoint, None).client._refresh_api_key())
    assert (identity.scopes, identity.authority) == ((f"https://{scope}/.default",), authority)


def test_the_responses_api_is_told_to_store_nothing(hosted, wire):
    text = {"type": "output_text", "text": "Yes", "annotations": []}
    output = [{"type": "message", "id": "m1", "role": "assistant", "status": "completed", "content": [text]}]
    wire.script = [(200, {"id": "r", "created_at": 0, "model": "m", "status": "completed", "output": output})]
    assert ask(hosted(responses=True, reasoning_effort="low")).text == "Yes"
    [sent] = wire.received
    assert sent.path.endswith("/responses") and sent.headers["x-dsstar-role"] == "coder"
    assert (sent.body["store"], sent.body["reasoning"]) == (False, {"effort": "low"})


def test_light_roles_get_the_light_model(hosted, wire):
    wire.script = [completion()]
    for role in ("planner", "finalizer"):
        ask(hosted(light_model="mini", reasoning_effort="high"), role)
    assert [(sent.body["model"], sent.body.get("reasoning_effort")) for sent in wire.received] == [
        ("m", "high"),
        ("mini", None),
    ]


def test_content_may_be_a_list_of_parts(hosted, wire):
    wire.script = [completion([{"type": "thinking", "thinking": []}, {"type": "text", "text": "Yes"}])]
    assert ask(hosted()).text == "Yes"


def test_a_prompt_that_the_server_cut_is_an_error(hosted, wire):
    status, document = completion()
    wire.script = [(status, document | {"usage": {"prompt_tokens": 2047, "completion_tokens": 1}})]
    assert asyncio.run(reply_to(hosted(), "coder", "some words " * 900)) == "Yes"
    with pytest.raises(ModelError, match="cut the prompt to 2,047"):
        asyncio.run(reply_to(hosted(), "coder", "some words " * 9_000))


@pytest.mark.parametrize(
    ("entry", "kind", "message"),
    [
        (failure(401, f"Incorrect key {KEY}"), SettingsError, "Check {}_API_KEY"),
        (failure(403, "Public access is disabled"), SettingsError, "Public access is disabled"),
        (failure(404, "This model is only supported in v1/responses"), SettingsError, "DSSTAR_MODEL_API=responses"),
        (refusal("I will not."), ModelError, "refused to answer .I will not"),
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
    assert ask(hosted()).finish_reason == "length"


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
        providers.openai(None, None)
