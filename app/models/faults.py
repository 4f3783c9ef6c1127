"""What went wrong with a hosted model's call, as an error that names the cause and no secret."""

import re
from collections.abc import Sequence
from typing import Any

import httpx2
import openai as sdk
from agent_framework import ChatResponse, Message

from app.models.providers import Provider
from workbench.errors import DSStarError, ModelError, SettingsError
from workbench.text.tokens import estimate

# Servers agree on no code for these, so their wording is recognised: OpenAI's, vLLM's, llama.cpp's, Ollama's.
OVERFLOW = re.compile(r"(?i)context[ _](length|size|window)|too many tokens|prompt is too long")
NO_TOOLS = re.compile(r"(?i)tool|function")
ONLY_RESPONSES = re.compile(
    r"(?i)v1/responses|responses api|chatCompletion operation does not work|operation is unsupported"
)
ENTRA_TOKEN = re.compile(r"eyJ[\w.-]+")
QUOTED_CHARS = 300


def explain(error: BaseException | None, provider: Provider, model: str) -> DSStarError:
    host = provider.client.base_url.netloc.decode()
    if isinstance(error, DSStarError):
        return error
    if isinstance(error, sdk.APIStatusError):
        return _explain_status(error, provider, model)
    if not isinstance(error, sdk.APIConnectionError):
        return ModelError("provider-no-completion", host=host, setting=provider.url_setting)
    if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        reason = str(error.__cause__) or type(error.__cause__).__name__
        return SettingsError("provider-unreachable", host=host, reason=reason, setting=provider.url_setting)
    return ModelError("provider-connection-broke", host=host)


def refuses_tools(error: BaseException | None) -> bool:
    refused = isinstance(error, sdk.APIStatusError) and error.status_code in (400, 404, 422, 500, 501)
    return refused and bool(NO_TOOLS.search(str(error))) and not OVERFLOW.search(str(error))


def check_response(response: ChatResponse[Any], sent: Sequence[Message]) -> None:
    """Raises `ModelError` for a response that came, and is no reply to what was sent."""
    contents = [content for message in response.messages for content in message.contents]
    if response.finish_reason == "content_filter":
        raise ModelError("provider-filtered")
    for content in contents:
        if content.additional_properties.get("model_output_kind") == "refusal":
            raise ModelError("provider-refusal", said=" ".join((content.text or "").split())[:QUOTED_CHARS])
    if read := _cut_at(response, "\n".join(message.text for message in sent)):
        raise ModelError("provider-prompt-cut", tokens=read)
    if not response.text.strip() and not any(content.type == "function_call" for content in contents):
        raise ModelError("provider-empty-reply")


def _cut_at(response: ChatResponse[Any], prompt: str) -> int | None:
    """Ollama cuts a prompt that is too long, in silence. It then counts its context's size, far short of the prompt."""
    read = (response.usage_details or {}).get("input_token_count") or 0
    round_size = read >= 500 and (read % 500 == 0 or min(read % 512, -read % 512) <= 8)
    return read if round_size and read < 0.7 * min(estimate(prompt), len(prompt) / 4) else None


def _explain_status(error: sdk.APIStatusError, provider: Provider, model: str) -> DSStarError:
    status, said = error.status_code, _quote(error, provider.key)
    if status in (401, 403):
        if provider.is_azure and not provider.key:
            return SettingsError("provider-refused-identity", model=model, said=said)
        return SettingsError("provider-refused-key", model=model, said=said, setting=provider.key_setting)
    if ONLY_RESPONSES.search(said):
        return SettingsError("provider-only-responses", model=model, said=said)
    if status in (404, 405) or error.code == "model_not_found":
        names = (provider.model_setting, provider.url_setting)
        return SettingsError("provider-no-model", model=model, said=said, settings=names)
    if status == 402 or error.code == "insufficient_quota":
        return SettingsError("provider-no-credit", said=said, setting=provider.key_setting)
    if error.code == "content_filter":
        return ModelError("provider-filtered")
    if status == 413 or (status != 429 and OVERFLOW.search(f"{error.code} {said}")):
        return ModelError("provider-overflow", said=said)
    if status == 429:
        return ModelError("provider-rate-limit", said=said)
    if status == 408 or status >= 500:
        return ModelError("provider-kept-failing", said=said)
    return ModelError("provider-rejected", said=said, setting=provider.model_setting)


def _quote(error: sdk.APIStatusError, key: str | None) -> str:
    """The status and the server's own words, on one line and without the credential that it was sent."""
    text = str(error.body.get("message", error.body) if isinstance(error.body, dict) else error.body or "")
    text = text.replace(key, "***") if key else ENTRA_TOKEN.sub("***", text)
    text = text.encode(errors="replace").decode().replace("\0", "")
    return f"HTTP {error.status_code}: {' '.join(text.split())[:QUOTED_CHARS]}".removesuffix(": ")
