"""At `/mcp`: what the caller's key reaches. Each tool calls the server's own API with it, so one place decides."""

import contextlib
from pathlib import Path
from typing import Any

from app.mcp.reach import MOST_LISTED, AnalysisItem, DataItem, Listing
from dsstar.errors import InputError as Refused
from dsstar.remote import Remote
from dsstar.result import Result
from dsstar.session import Session
from dsstar.summary import cut
from workbench.errors import InputError


class Served:
    def __init__(self, url: str, key: str | None) -> None:
        self._remote = Remote(url, key, direct=True)
        self.session = Session(self._remote)

    async def listing(self) -> Listing:
        datasets = await self._remote.get("/v1/datasets", limit=MOST_LISTED)
        saved = await self._remote.get("/v1/analyses", limit=MOST_LISTED)
        analyses = []
        for item in saved["items"]:
            with contextlib.suppress(Refused):  # one that is shared without its data cannot be replayed
                parameters = (await self._remote.get(f"/v1/analyses/{item['id']}"))["parameters"]
                analyses.append(AnalysisItem(analysis=item["id"], question=cut(item["name"]), parameters=parameters))
        data = [DataItem(data=item["id"], name=item["name"], kind=item["kind"]) for item in datasets["items"]]
        return Listing(data=data, analyses=analyses, truncated=bool(datasets["next"] or saved["next"]))

    async def data(self, name: str | None) -> dict[str, Any]:
        """By its ID, or by a name that only it has. Where there is one data set, it needs no naming."""
        items = (await self._remote.get("/v1/datasets", limit=1_000))["items"]
        found = [item["id"] for item in items if item["id"] == name]
        found = found or [item["id"] for item in items if not name or item["name"] == name]
        if len(found) > 1:
            raise InputError("mcp-choose-data")
        if not found and not name:
            raise InputError("mcp-no-data-set")
        return {"dataset": found[0] if found else name}

    async def replayed(self, analysis: str, data: str | None) -> tuple[Path | str, dict[str, Any]]:
        if not analysis.isalnum():
            raise InputError("mcp-unknown-analysis")
        has_own = not data and (await self._remote.get(f"/v1/analyses/{analysis}"))["dataset"]
        return analysis, {} if has_own else await self.data(data)

    def parent(self, run_id: str) -> str:
        return run_id

    def keep(self, result: Result) -> None:
        """The server has."""
