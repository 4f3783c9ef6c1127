"""`/mcp`: the Model Context Protocol over HTTP, for whoever may call the API."""

import asyncio
import contextvars
import importlib
from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from app.http.access import is_https
from app.settings import listed
from app.store.errors import Forbidden, NotFound

if TYPE_CHECKING:
    from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

    from app.mcp.served import Served
    from app.mcp.tools import Call


def routes() -> list[Route]:
    return [Route("/mcp", _Endpoint()), Route("/.well-known/oauth-protected-resource/mcp", _where_to_sign_in)]


async def _where_to_sign_in(request: Request) -> Response:
    """RFC 9728, by which a client that was refused finds the provider."""
    if not (issuers := listed(request.app.state.service.settings.dsstar_oidc_issuer)):
        raise NotFound("signin-off")
    host = request.headers.get("x-forwarded-host") or request.headers.get("host", "")
    resource = f"{'https' if is_https(request) else 'http'}://{host.partition(',')[0]}/mcp"
    return JSONResponse({"resource": resource, "authorization_servers": issuers})


class _Endpoint:
    """The SDK is imported at the first call, so that a server which gets none starts no slower."""

    def __init__(self) -> None:
        self._sessions: StreamableHTTPSessionManager | None = None
        self._running: asyncio.Task[None] | None = None
        self._starting = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        caller = await request.app.state.access.caller(request)
        if caller.token:
            raise Forbidden("mcp-no-token")
        async with self._starting:
            self._sessions = self._sessions or await self._start()
        from mcp.server.auth.middleware.bearer_auth import AuthenticatedUser
        from mcp.server.auth.provider import AccessToken

        # The SDK then lets nobody else use this caller's session.
        scope["user"] = AuthenticatedUser(AccessToken(token="", client_id=caller.id, scopes=[]))
        await self._sessions.handle_request(scope, receive, send)

    async def _start(self) -> "StreamableHTTPSessionManager":
        await asyncio.to_thread(importlib.import_module, "app.mcp.tools")
        from mcp.server.transport_security import TransportSecuritySettings

        from app.mcp.tools import mcp_server

        server, started = mcp_server(_reach_of), asyncio.Event()
        # The gate checks Host and Origin, as for every request. The SDK's own check would refuse any public name.
        server.streamable_http_app(transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False))

        async def run() -> None:
            async with server.session_manager.run():
                started.set()
                await asyncio.Event().wait()  # until the process ends

        self._running = asyncio.create_task(run(), context=contextvars.Context())
        await started.wait()
        return server.session_manager


def _reach_of(call: "Call") -> "Served":
    """Through the very socket that this request came to, whatever its `Host` says."""
    from app.mcp.served import Served

    request = call.request_context.request
    assert isinstance(request, Request)
    host, port = request.scope["server"]
    key = request.headers.get("authorization", "").partition(" ")[2].strip()
    return Served(f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}", key or None)
