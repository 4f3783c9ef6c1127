"""Over standard streams: the paths and addresses that the command was started with, and nothing else."""

import asyncio
import contextlib
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from app.mcp.reach import MOST_LISTED, AnalysisItem, DataItem, Listing
from app.replay.parameters import declared
from app.replay.saved import Saved, read_saved
from dsstar.result import Result
from dsstar.session import Session
from dsstar.summary import Recent, cut
from workbench.address import Address, Place, paths_among
from workbench.catalog.inputs import is_clutter
from workbench.catalog.schema import unique
from workbench.errors import InputError

ANALYSIS_ENDINGS = (".yaml", ".yml", ".json")


class Paths:
    def __init__(self, session: Session, places: Sequence[Place]) -> None:
        self.session, self._recent = session, Recent()
        taken: set[str] = set()
        self._roots: dict[str, Place] = {}
        for each in places:
            if isinstance(each, Path) and not os.path.exists(each := each.expanduser()):
                raise InputError("file-absent", path=str(each))
            name = str(each) if isinstance(each, Address) else Path(os.path.abspath(each)).name or "root"
            self._roots[unique(name, taken)] = each if isinstance(each, Address) else each.resolve()
        for root in paths_among(self._roots.values()):
            if root.suffix.lower() in (".yaml", ".yml"):
                read_saved(root)  # one with a fault is refused, and not taken for data
        self._data = {name: root for name, root in self._roots.items() if not _saved(root)}
        if not self._data:
            raise InputError("mcp-no-data")

    async def listing(self) -> Listing:
        return await asyncio.to_thread(self._listing)

    async def data(self, name: str | None) -> dict[str, Any]:
        places = [self._find(name, "mcp-unknown-data")] if name else map(self._unmoved, self._data.values())
        return {"data": [each.url if isinstance(each, Address) else each for each in places]}

    async def replayed(self, analysis: str, data: str | None) -> tuple[Path | str, dict[str, Any]]:
        if isinstance(file := self._find(analysis, "mcp-unknown-analysis"), Address) or not file.is_file():
            raise InputError("mcp-unknown-analysis")
        return file, await self.data(data)

    def parent(self, run_id: str) -> Result:
        if run_id not in self._recent:
            raise InputError("python-unknown-run")
        for each in self._recent[run_id].finished.inputs:
            if isinstance(each.place, Path):
                self._unmoved(each.place)
        return self._recent[run_id]

    def keep(self, result: Result) -> None:
        self._recent.keep(result)

    def _find(self, name: str, refusal: str) -> Place:
        """A root; or, once links and `..` are resolved, what a root folder shows. All else gets one refusal."""
        if name in self._roots:
            return self._unmoved(self._roots[name])
        first, _, rest = name.partition("/")
        for label, root in self._roots.items():
            if isinstance(root, Address):
                continue
            for spelling in [root / rest, root / name] if first == label else [root / name]:
                with contextlib.suppress(OSError, ValueError):
                    path = Path(os.path.realpath(spelling, strict=True))
                    if not any(map(is_clutter, path.relative_to(root).parts)):
                        return path
        raise InputError(refusal)

    def _unmoved(self, place: Place) -> Place:
        """A resolved path may since have been replaced by a link to another place."""
        if isinstance(place, Path) and Path(os.path.realpath(place)) != place:
            raise InputError("mcp-unknown-data")
        return place

    def _listing(self) -> Listing:
        data, analyses = [], []
        for name, place in self._entries():
            if saved := _saved(place):
                parameters = [parameter.model_dump(mode="json") for parameter in declared(saved)]
                analyses.append(AnalysisItem(analysis=name, question=cut(saved.question), parameters=parameters))
            else:
                kind = place.kind if isinstance(place, Address) else "folder" if place.is_dir() else "file"
                data.append(DataItem(data=name, name=name, kind=kind))
        truncated = max(len(data), len(analyses)) > MOST_LISTED
        return Listing(data=data[:MOST_LISTED], analyses=analyses[:MOST_LISTED], truncated=truncated)

    def _entries(self) -> Iterator[tuple[str, Place]]:
        """The roots, and then what their folders hold at the top."""
        yield from self._roots.items()
        for label, root in self._roots.items():
            for entry in sorted(root.iterdir()) if isinstance(root, Path) and root.is_dir() else ():
                with contextlib.suppress(InputError, UnicodeError):
                    (name := f"{label}/{entry.name}").encode()
                    yield name, self._find(name, "mcp-unknown-data")


def _saved(place: Place) -> Saved | None:
    if isinstance(place, Path) and place.suffix.lower() in ANALYSIS_ENDINGS and place.is_file():
        with contextlib.suppress(InputError, OSError):
            return read_saved(place)
    return None
