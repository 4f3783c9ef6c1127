"""A bucket's prefix as a folder on this machine, as it was at one moment."""

import asyncio
import threading
import weakref
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from workbench.address import Address
from workbench.buckets.copies import Copies, file_names
from workbench.catalog.cache import key_of
from workbench.errors import InputError
from workbench.limits import Limits

if TYPE_CHECKING:
    from workbench.buckets.remote import Object, Remote

FORMAT_VERSION = 1
LISTINGS = 4  # tried, where objects change between being listed and being fetched
FETCHES_AT_ONCE = 16
WAIT_SECONDS = 0.05


@dataclass(frozen=True)
class _Listing:
    remote: "Remote"
    objects: list["Object"]
    at: datetime
    version: str


class Mirror:
    """One run's view of a prefix. It always asks the bucket, so a copy is never taken for current on trust.

    Its files stay, unchanged, for as long as this object does. `variables` are those of the clouds' own tools.
    """

    def __init__(self, address: Address, cache: Path, limits: Limits, variables: Mapping[str, str]) -> None:
        self.address = address
        self._folder = cache / key_of(FORMAT_VERSION, str(address).rstrip("/"))
        self._limits, self._variables = limits, variables
        self._listing: _Listing | None = None
        self._path: Path | None = None
        self._turn = asyncio.Lock()

    @property
    def as_of(self) -> datetime | None:
        """When the prefix was listed."""
        return self._listing.at if self._listing else None

    async def version(self) -> str:
        """Changes whenever an object does. It fetches none."""
        async with self._turn:
            return (await self._listed()).version

    async def path(self) -> Path:
        """The folder; or the file, where the address names one object."""
        async with self._turn:
            self._path = self._path or await self._copy()
            return self._path

    async def _listed(self) -> _Listing:
        self._listing = self._listing or await asyncio.to_thread(self._list)
        return self._listing

    def _list(self) -> _Listing:
        from workbench.buckets.remote import Remote  # with the client, which only a bucket needs

        remote = Remote(self.address, self._variables, self._limits)
        at, objects = datetime.now(UTC).replace(microsecond=0), remote.list()
        return _Listing(remote, objects, at, key_of([listed.identity for listed in objects]))

    async def _copy(self) -> Path:
        from workbench.buckets.remote import Changed

        changed: list[Object] = []
        while len(changed) < LISTINGS:
            listing, copies = await self._listed(), Copies(self._folder)
            if changed and changed[-1] in listing.objects:  # so it did not change, and is listed but not served
                raise InputError("bucket-not-served", address=str(self.address), key=repr(changed[-1].key))
            try:
                held = await asyncio.to_thread(_hold, copies, listing) or await self._make(copies, listing)
            except Changed as change:
                changed.append(change.listed)
                self._listing = None
                continue
            weakref.finalize(self, held.close)
            folder, objects = copies.folder(listing.version), listing.objects
            return folder / file_names(objects)[0] if objects[0].key == listing.remote.location.prefix else folder
        raise InputError("bucket-keeps-changing", address=str(self.address), key=repr(changed[-1].key))

    async def _make(self, copies: Copies, listing: _Listing) -> BinaryIO:
        while not (lock := copies.lock()):  # another run is fetching, most likely the same objects
            await asyncio.sleep(WAIT_SECONDS)
        stop = threading.Event()

        def make() -> BinaryIO | None:
            with lock:
                if held := _hold(copies, listing):
                    return held
                _confirm(listing)
                missing = [listed for listed in listing.objects if listed.is_wanted and not copies.has(listed)]
                _fetch(listing.remote, missing, copies, stop)
                if not stop.is_set():
                    copies.make(listing.version, listing.objects)
                return copies.hold(listing.version)

        try:
            held = await asyncio.to_thread(make)
        finally:
            stop.set()
        assert held
        return held


def _fetch(remote: "Remote", objects: Sequence["Object"], copies: Copies, stop: threading.Event) -> None:
    def fetch(listed: "Object") -> None:
        if not stop.is_set():
            remote.fetch(listed, copies.path(listed), stop)

    with ThreadPoolExecutor(FETCHES_AT_ONCE, "dsstar-bucket") as pool:
        list(pool.map(fetch, objects))  # an error cancels those that have not begun


def _hold(copies: Copies, listing: _Listing) -> BinaryIO | None:
    held = copies.hold(listing.version)
    if held and not copies.is_whole(listing.version, listing.objects):
        held.close()
        return None
    return held


def _confirm(listing: _Listing) -> None:
    """A listing of several pages takes time, and may pair an old object with a newer one. A second one shows that."""
    from workbench.buckets.remote import PAGE, Changed

    if len(listing.objects) > PAGE and (gone := set(listing.objects) - set(listing.remote.list())):
        raise Changed(gone.pop())
