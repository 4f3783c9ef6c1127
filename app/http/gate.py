"""What every request passes: the check of where it comes from, safe headers, the audit trail, the log and the trace."""

import logging
import time
from http import HTTPMethod
from typing import Any

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.http.access import Access
from app.http.problems import problem_of
from app.http.trail import Trail
from app.http.voices import voice_of
from app.service.telemetry import Telemetry
from app.store import ids

PROBES = ("/healthz", "/readyz")

log = logging.getLogger(__name__)


class Gate:
    def __init__(self, app: ASGIApp, access: Access, telemetry: Telemetry, trail: Trail) -> None:
        self._app, self._access, self._telemetry, self._trail = app, access, telemetry, trail

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers, started, status = Headers(scope=scope), time.perf_counter(), 0
        span = None if scope["path"] in PROBES else self._telemetry.start_request(headers.get("traceparent"))
        state: dict[str, Any] = {"span": span}
        scope["state"] = state

        async def send_on(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status, answer = message["status"], MutableHeaders(scope=message)
                answer.setdefault("X-Content-Type-Options", "nosniff")
                answer.setdefault("Cache-Control", "no-store")
                answer.setdefault("Referrer-Policy", "no-referrer")
                await self._trail.record(Request(scope), status, answer)
            await send(message)

        try:
            self._access.check_place(headers)
            await self._app(scope, receive, send_on)
        except Exception as error:
            if not status:  # else the application has sent its own account of it
                await problem_of(error, voice_of(Request(scope)))(scope, receive, send_on)
        finally:
            if span:
                # The route's pattern, since an address may hold a file's name or whatever a caller put there.
                route = getattr(scope.get("route"), "path", "other")
                method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
                seconds = round(time.perf_counter() - started, 4)
                self._telemetry.end_request(span, method, route, status, seconds)
                run = state.get("run_id") or scope.get("path_params", {}).get("run_id", "")
                about = {"method": method, "route": route, "status": status, "seconds": seconds}
                owner = state["caller"].id if "caller" in state else None
                log.info("Request", extra={**about, "owner": owner, "run_id": run if ids.is_id(run) else None})
