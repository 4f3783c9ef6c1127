"""A session pool as the host reaches it: its address, its sign-in, its sessions' names and its own errors."""

import asyncio
import contextlib
import functools
import hmac
import os
import secrets
import ssl
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit
from weakref import WeakValueDictionary

import msgspec

from workbench.catalog.cache import Cache
from workbench.errors import SettingsError
from workbench.runner.azure import wire

if TYPE_CHECKING:
    import httpx2

SCOPE = "https://dynamicsessions.io/.default"
RETRY_SECONDS = (0.25, 1, 3, 8)
_PASSING = (404, 408, 429, 500, 502, 503, 504)  # 404 is what a full pool answers


class Pool:
    def __init__(self, endpoint: str | None, folder: Path) -> None:
        """`folder` keeps the key of the sessions' names, and the digests of large files."""
        self.endpoint = _checked(endpoint)
        self.digests = Cache(folder)
        self._sending: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @contextlib.asynccontextmanager
    async def session(self, subject: str, most_bytes: int) -> AsyncIterator["Session"]:
        """The one for `subject`. Its name cannot be guessed, and is the same in each process that shares our home."""
        import httpx2

        name = hmac.new(self._key, os.fsencode(subject), "sha256").hexdigest()
        timeout = httpx2.Timeout(6 * wire.WAIT_SECONDS, connect=10)
        async with httpx2.AsyncClient(verify=self._trust, timeout=timeout, params={"identifier": name}) as http:
            yield Session(self, http, self._sending.setdefault(name, asyncio.Lock()), most_bytes)

    async def token(self) -> str:
        from azure.core.exceptions import AzureError

        try:
            return await asyncio.to_thread(lambda: self._tokens())
        except (AzureError, ValueError):
            raise SettingsError("pool-not-signed-in") from None

    @functools.cached_property
    def _tokens(self) -> Callable[[], str]:
        from azure.identity import DefaultAzureCredential, get_bearer_token_provider

        return get_bearer_token_provider(DefaultAzureCredential(), SCOPE)

    @functools.cached_property
    def _trust(self) -> ssl.SSLContext:
        import httpx2

        return httpx2.create_ssl_context()

    @functools.cached_property
    def _key(self) -> bytes:
        if not (key := self.digests.load("key", str)):
            self.digests.save("key", key := secrets.token_hex())
        return key.encode()


class Session:
    def __init__(self, pool: Pool, http: "httpx2.AsyncClient", sending: asyncio.Lock, most_bytes: int) -> None:
        """A script may have taken the session over, so a reply is read only up to `most_bytes`."""
        self.sending = sending  # held while inputs are sent, so that jobs which start together send them once
        self._pool, self._http, self._most_bytes = pool, http, most_bytes

    async def send(self, request: wire.Request, *, patient: bool = True) -> wire.Reply:
        """Raises `SettingsError` for what the pool refuses, and for a session's failure."""
        body = wire.edition() + msgspec.msgpack.encode(request)
        status, content = await self._post(body)
        for seconds in RETRY_SECONDS if patient else ():
            if status is not None and status not in _PASSING:
                break
            await asyncio.sleep(seconds)
            status, content = await self._post(body)
        reply = _read(status, content, urlsplit(self._pool.endpoint).netloc)
        if isinstance(reply, wire.Failed):
            raise SettingsError(reply.message)
        return reply

    async def _post(self, body: bytes) -> tuple[int | None, bytearray]:
        import httpx2

        headers = {"Authorization": f"Bearer {await self._pool.token()}", "Content-Type": "application/octet-stream"}
        content = bytearray()
        try:
            async with self._http.stream("POST", self._pool.endpoint + wire.PATH, content=body, headers=headers) as got:
                async for chunk in got.aiter_bytes():
                    content += chunk
                    if len(content) > self._most_bytes:
                        raise SettingsError("pool-bad-reply")
                return got.status_code, content
        except httpx2.RequestError:
            return None, content


def _read(status: int | None, content: bytearray, host: str) -> wire.Reply:
    match status:
        case None:
            raise SettingsError("pool-unreachable", host=host)
        case 401 | 403:
            raise SettingsError("pool-no-role", status=str(status))
        case 404 | 429:
            raise SettingsError("pool-full", status=str(status))
        case _ if status != 200 or not content.startswith(wire.MARK):
            raise SettingsError("pool-not-ours", status=str(status))
    if not content.startswith(wire.edition()):
        raise SettingsError("pool-other-edition")
    try:
        reply: wire.Reply = msgspec.msgpack.decode(memoryview(content)[len(wire.edition()) :], type=wire.Reply)
    except (msgspec.DecodeError, RecursionError):
        raise SettingsError("pool-bad-reply") from None
    return reply


def _checked(endpoint: str | None) -> str:
    try:
        parts = urlsplit((endpoint or "").strip())
        host = parts.hostname if parts.port != 0 else None
    except ValueError:
        host = None
    # The token opens every session of the pool, so it never travels in the clear.
    if not host or not (parts.scheme == "https" or (parts.scheme == "http" and host in ("127.0.0.1", "localhost"))):
        raise SettingsError("pool-endpoint")
    if host.endswith(".dynamicsessions.io"):
        raise SettingsError("pool-built-in")
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
