"""Where a hosted model is, and as whom it is called. Only these arguments decide that, never a stray variable."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import openai as sdk

from workbench.errors import SettingsError

OPENAI_URL = "https://api.openai.com/v1"
# By the end of a resource's host: the scope of its tokens, and where one signs in.
AZURE_CLOUDS = {
    ".azure.us": ("https://cognitiveservices.azure.us/.default", "login.microsoftonline.us"),
    ".azure.cn": ("https://cognitiveservices.azure.cn/.default", "login.chinacloudapi.cn"),
    "": ("https://cognitiveservices.azure.com/.default", None),
}
PROJECT_SCOPE = "https://ai.azure.com/.default"


@dataclass(frozen=True)
class Provider:
    client: sdk.AsyncOpenAI
    key: str | None
    is_azure: bool
    # What an error tells the operator to check
    url_setting: str
    model_setting: str
    key_setting: str
    responses: bool = False  # its address is that of the Responses API


def openai(base_url: str | None, key: str | None) -> Provider:
    """OpenAI or, with `base_url`, a compatible server, which may need no key."""
    if not base_url and not key:
        raise SettingsError("provider-no-key")
    _check(base_url or OPENAI_URL, key, "OPENAI_BASE_URL", "OPENAI_API_KEY")
    client = sdk.AsyncOpenAI(base_url=base_url or OPENAI_URL, api_key=key or "unsent")
    return Provider(client, key, False, "OPENAI_BASE_URL", "OPENAI_MODEL", "OPENAI_API_KEY")


def azure(endpoint: str, key: str | None, api_version: str | None = None) -> Provider:
    """From any address that the portal shows. It takes the v1 route, unless an `api_version` asks for a dated one."""
    settings = ("AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_MODEL", "AZURE_OPENAI_API_KEY")
    _check(endpoint, key, settings[0], settings[2])
    parts = urlsplit(endpoint.strip())
    # A gateway may have a path of its own before Azure's, and a project's endpoint has /api/projects/NAME.
    prefix = re.sub(
        r"/(?:openai(?:/(?:v1|deployments|responses|chat)\b.*)?|models(?:/chat/completions)?)$",
        "",
        parts.path.rstrip("/"),
    )
    resource = f"{parts.scheme}://{parts.netloc}{prefix}"
    secret = key or _azure_sign_in(parts.hostname or "", project="/api/projects/" in prefix)
    client: sdk.AsyncOpenAI
    if api_version and api_version not in ("v1", "preview") and "/openai/v1" not in parts.path:
        credential: dict[str, Any] = {"api_key" if key else "azure_ad_token_provider": secret}
        client = sdk.AsyncAzureOpenAI(azure_endpoint=resource, api_version=api_version, **credential)
    else:
        client = sdk.AsyncOpenAI(base_url=f"{resource}/openai/v1/", api_key=secret)
    return Provider(client, key, True, *settings, responses=parts.path.rstrip("/").endswith("/responses"))


def _check(url: str, key: str | None, url_setting: str, key_setting: str) -> None:
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise SettingsError("provider-bad-address", setting=url_setting)
    if key and not re.fullmatch(r"[!-~]+", key):
        raise SettingsError("provider-bad-key", setting=key_setting)


def _azure_sign_in(host: str, project: bool) -> Callable[[], Awaitable[str]]:
    from azure.core.exceptions import AzureError  # imported here, as a key needs none of it
    from azure.identity import DefaultAzureCredential, get_bearer_token_provider

    scope, authority = next(cloud for ending, cloud in AZURE_CLOUDS.items() if host.endswith(ending))
    credential = DefaultAzureCredential(authority=authority) if authority else DefaultAzureCredential()
    provider = get_bearer_token_provider(credential, PROJECT_SCOPE if project and not authority else scope)

    async def token() -> str:
        try:
            return await asyncio.to_thread(provider)
        except AzureError:
            raise SettingsError("provider-not-signed-in") from None

    return token
