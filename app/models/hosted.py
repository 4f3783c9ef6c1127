"""Hosted models: Azure OpenAI, OpenAI and compatible servers, over Chat Completions."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Self
from urllib.parse import urlsplit

import anyio
import httpx2
import openai as sdk
from agent_framework import ChatResponse, Content, Message
from agent_framework.exceptions import ChatClientException
from agent_framework_openai import OpenAIChatCompletionClient

from executors.model import ModelReply, ModelRequest, Profile
from workbench.errors import DSStarError, ModelError, SettingsError
from workbench.limits import Limits

OPENAI_URL = "https://api.openai.com/v1"
AZURE_API_VERSION = "2024-10-21"
AZURE_SCOPE = "https://cognitiveservices.azure.com/.default"
# Servers agree on no code for this, so its wording is recognised: OpenAI's, vLLM's, llama.cpp's and others'.
OVERFLOW = re.compile(r"context[ _](length|size|window)|too many tokens|prompt is too long", re.IGNORECASE)
ENTRA_TOKEN = re.compile(r"eyJ[\w.-]+")
FILTERED = "The provider's content filter blocked the request or its reply. Reword the question, or relax the filter."


@dataclass(frozen=True)
class SettingNames:
    """What an error tells the operator to check."""

    url: str
    model: str
    key: str


OPENAI = SettingNames("OPENAI_BASE_URL", "OPENAI_MODEL", "OPENAI_API_KEY")
AZURE = SettingNames("AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_MODEL", "AZURE_OPENAI_API_KEY")


class HostedModel:
    """A `Model` built by `azure` or `openai`. Only their arguments decide where a request goes, and as whom."""

    def __init__(
        self,
        client: sdk.AsyncOpenAI,
        model: str,
        key: str | None,
        names: SettingNames,
        limits: Limits,
        context_tokens: int,
    ) -> None:
        # The SDK fills these from OPENAI_* variables whatever it is told, and would send them to any server.
        client.organization = client.project = client.admin_api_key = None
        client._custom_headers = {}
        client.max_retries = limits.model_retries
        client.timeout = httpx2.Timeout(None, connect=limits.model_connect_timeout)  # `complete` bounds the rest
        self.profile = Profile(name=model, context_tokens=context_tokens)
        self._client, self._key, self._names, self._limits = client, key, names, limits
        self._chat = OpenAIChatCompletionClient(model=model, async_client=client)
        self._headers = {"Authorization": sdk.omit} if names is OPENAI and not key else {}

    @classmethod
    def azure(
        cls,
        endpoint: str,
        model: str,
        key: str | None,
        limits: Limits,
        context_tokens: int,
        api_version: str | None = None,
    ) -> Self:
        """The deployment `model` of a resource, or of its `/openai/v1` address. With no key, it signs in to Azure."""
        _check(endpoint, key, AZURE)
        secret = key or _azure_sign_in()
        client: sdk.AsyncOpenAI
        if endpoint.rstrip("/").endswith("/openai/v1"):
            client = sdk.AsyncOpenAI(base_url=endpoint, api_key=secret)
        else:
            credential: dict[str, Any] = {"api_key" if key else "azure_ad_token_provider": secret}
            version = api_version or AZURE_API_VERSION
            client = sdk.AsyncAzureOpenAI(azure_endpoint=endpoint, api_version=version, **credential)
        return cls(client, model, key, AZURE, limits, context_tokens)

    @classmethod
    def openai(cls, model: str, base_url: str | None, key: str | None, limits: Limits, context_tokens: int) -> Self:
        """A model of OpenAI or, with `base_url`, of a compatible server, which may need no key."""
        if not base_url and not key:
            raise SettingsError(f"{OPENAI.model} is set, but not {OPENAI.key}. Set it, or {OPENAI.url} for a server.")
        _check(base_url or OPENAI_URL, key, OPENAI)
        client = sdk.AsyncOpenAI(base_url=base_url or OPENAI_URL, api_key=key or "unsent")
        return cls(client, model, key, OPENAI, limits, context_tokens)

    async def complete(self, request: ModelRequest) -> ModelReply:
        messages = [
            Message(turn.role, [turn.content, *map(Content.from_uri, turn.images)]) for turn in request.messages
        ]
        headers = {**self._headers, "X-DSStar-Role": request.role}
        try:
            # The SDK sees anyio's deadline, and gives up at once on a Retry-After that lies beyond it.
            with anyio.fail_after(self._limits.model_timeout):
                response = await self._chat.get_response(messages, client_kwargs={"extra_headers": headers})
        except TimeoutError:
            raise ModelError(
                f"The model gave no reply in {self._limits.model_timeout:g} seconds. "
                "Try again, or raise DSSTAR_MODEL_TIMEOUT."
            ) from None
        except ChatClientException as error:
            raise self._explain(error.__cause__) from None  # the original may quote a key
        return _reply(response)

    async def close(self) -> None:
        await self._client.close()

    def _explain(self, error: BaseException | None) -> DSStarError:
        names, host = self._names, self._client.base_url.netloc.decode()
        if isinstance(error, DSStarError):
            return error
        if isinstance(error, sdk.APIStatusError):
            return self._explain_status(error)
        if not isinstance(error, sdk.APIConnectionError):
            return ModelError(f"The reply from {host} is not a chat completion. Try again, or check {names.url}.")
        if isinstance(error.__cause__, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            reason = str(error.__cause__) or "no answer"
            return SettingsError(f"{host} cannot be reached ({reason}). Check {names.url} and the network.")
        return ModelError(f"The connection to {host} broke before the model had replied. Try again.")

    def _explain_status(self, error: sdk.APIStatusError) -> DSStarError:
        names, status = self._names, error.status_code
        said = self._quote(error)
        if status in (401, 403):
            step = f"Check {names.key}"
            if names is AZURE and not self._key:
                step = f"Give the signed-in identity the role Cognitive Services OpenAI User, or set {names.key}"
            return SettingsError(f"The provider refused access to {self.profile.name} (HTTP {status}). {step}.")
        if status in (404, 405) or error.code == "model_not_found":
            return SettingsError(
                f"The provider has no model or deployment {self.profile.name} ({said}). "
                f"Check {names.model} and {names.url}."
            )
        if status == 402 or error.code == "insufficient_quota":
            return SettingsError(f"The account of {names.key} has no credit left ({said}). Check its billing.")
        if error.code == "content_filter":
            return ModelError(FILTERED)
        if status == 413 or (status != 429 and OVERFLOW.search(f"{error.code} {said}")):
            return ModelError(f"The prompt exceeds the model's context ({said}). Lower DSSTAR_CONTEXT_TOKENS.")
        if status == 429:
            return ModelError(f"The provider's rate limit did not lift in time ({said}). Wait, or raise the quota.")
        if status == 408 or status >= 500:
            return ModelError(f"The provider kept failing ({said}). Try again later.")
        return ModelError(f"The provider rejected the request ({said}). Check that {names.model} is a chat model.")

    def _quote(self, error: sdk.APIStatusError) -> str:
        """The status and the server's own words, on one line and without the credential that it was sent."""
        text = str(error.body.get("message", error.body) if isinstance(error.body, dict) else error.body or "")
        text = text.replace(self._key, "***") if self._key else ENTRA_TOKEN.sub("***", text)
        return f"HTTP {error.status_code}: {' '.join(text.split())[:300]}".removesuffix(": ")


def _check(url: str, key: str | None, names: SettingNames) -> None:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise SettingsError(f"{names.url} is not a web address. Set it to one that starts with https:// or http://.")
    if key and not re.fullmatch(r"[!-~]+", key):
        raise SettingsError(f"{names.key} holds a space or a character that no key has. Copy the key again.")


def _azure_sign_in() -> Callable[[], Awaitable[str]]:
    from azure.core.exceptions import AzureError  # imported here, as a key needs none of it
    from azure.identity import DefaultAzureCredential, get_bearer_token_provider

    provider = get_bearer_token_provider(DefaultAzureCredential(), AZURE_SCOPE)

    async def token() -> str:
        try:
            return await asyncio.to_thread(provider)
        except AzureError:
            raise SettingsError(
                f"No Azure identity is signed in. Run `az login`, assign a managed identity, or set {AZURE.key}."
            ) from None

    return token


def _reply(response: ChatResponse[Any]) -> ModelReply:
    if response.finish_reason == "content_filter":
        raise ModelError(FILTERED)
    if not response.text.strip():
        raise ModelError("The model's reply was empty. Try again, or use another model.")
    usage = response.usage_details or {}
    return ModelReply(
        text=response.text,
        input_tokens=usage.get("input_token_count") or 0,
        output_tokens=usage.get("output_token_count") or 0,
        cached_tokens=usage.get("cache_read_input_token_count") or 0,
        truncated=response.finish_reason == "length",
    )
