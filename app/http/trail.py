"""Puts each change and download into the audit trail, from the call itself, so that no route can forget to."""

import logging
import time
from typing import Any

from starlette.datastructures import MutableHeaders
from starlette.requests import Request

from app.service.permissions import Caller, Permit
from app.service.service import Service
from app.store import audit, ids, sharing
from app.store.database import Connection
from app.store.errors import Unavailable

REPEAT_SECONDS = 3_600  # within which a process records the same view only once: dashboards poll
CHANGES = {"POST": "create", "PUT": "change", "PATCH": "change", "DELETE": "delete"}
TABLES_OF_DATA = ("/rows", "/preview", "/cells")

log = logging.getLogger(__name__)


def note(request: Request, action: str, **details: Any) -> None:
    """For a route that can say better what it did. Details must hold no cell's value."""
    request.state.audit = action, details


def on_data(request: Request, dataset: str | None) -> None:
    """For a route whose data set is not that of the thing in its path. Files that it was sent are in none."""
    request.state.audit_data = {"dataset": dataset}


class Trail:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._seen: set[tuple[object, ...]] = set()
        self._seen_since = time.monotonic()

    async def record(self, request: Request, status: int, headers: MutableHeaders) -> None:
        """Before the answer is sent. A question is recorded where it is stored, whichever way it came."""
        state = request.scope["state"]
        caller, permit = state.get("caller"), state.get("permit")
        if caller is None or status >= 400 or "run_id" in state or "route" not in request.scope:
            return
        route = request.scope["route"].path
        action, details = state.get("audit") or (_action(request.method, route, headers, caller, permit), {})
        if action is None:
            return
        details = {"call": f"{request.method} {route}"} | _subject(request, headers, caller, permit) | details
        if "/artifacts/" in route and self._service.permissions.people.is_audited:
            details["file"] = request.path_params["name"]
        tile = request.path_params.get("tile_id")
        if (action == "view" or caller.token) and self._is_repeat(caller.id, action, tile, *details.values()):
            return
        entry = audit.Entry(ids.new_id(), caller.id, action, details.pop("dataset", None), details)
        try:
            with self._service.reserve.spent():
                await self._service.database.write(_record, entry, tile)
        except Unavailable:
            log.error("An entry of the audit trail was lost", extra={"owner": caller.id, "action": action})

    def _is_repeat(self, *entry: object) -> bool:
        if time.monotonic() - self._seen_since > REPEAT_SECONDS:
            self._seen, self._seen_since = set(), time.monotonic()
        is_repeat = entry in self._seen
        self._seen.add(entry)
        return is_repeat


def _record(connection: Connection, entry: audit.Entry, tile: str | None) -> None:
    """A board has no data set, but each of its tiles, which has the ID of its analysis, has one."""
    if tile and (analysis := sharing.find(connection, "analysis", tile)):
        entry = entry._replace(dataset=analysis.dataset)
    elif entry.dataset is None and (run := sharing.find(connection, "run", entry.details.get("thing", ""))):
        entry = entry._replace(dataset=run.dataset)
    audit.record(connection, entry)


def _action(method: str, route: str, headers: MutableHeaders, caller: Caller, permit: Permit | None) -> str | None:
    if not route.startswith("/v1/"):
        return None
    kind = headers.get("content-type", "")
    if kind.startswith("image/"):  # the page fetches a chart to show it
        return "view"
    if "content-disposition" in headers or kind.startswith("text/csv"):
        return "download"
    if route.endswith(("/replay", "/predictions", *TABLES_OF_DATA)):
        return "view"
    if method in CHANGES:
        return CHANGES[method]
    return "view" if permit and permit.kind == "run" and permit.owner != caller.id else None


def _subject(request: Request, headers: MutableHeaders, caller: Caller, permit: Permit | None) -> dict[str, Any]:
    """What the call was about. No parameter is kept, since a filter's value is a cell's."""
    details: dict[str, Any] = {"token": caller.token.id} if caller.token else {}
    if permit:
        details |= {"kind": permit.kind, "thing": permit.id, "dataset": permit.dataset}
    elif ids.is_id(thing := headers.get("location", "").rpartition("/")[2]):
        details |= {"thing": thing} | ({"dataset": thing} if "/datasets/" in headers["location"] else {})
    elif ids.is_id(thing := request.path_params.get("run_id", "")):
        details |= {"kind": "run", "thing": thing}
    return details | getattr(request.state, "audit_data", {})
