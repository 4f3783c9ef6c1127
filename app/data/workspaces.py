"""The sandboxes of a process, and workspaces over them. Nothing here needs a model."""

import contextlib
import os
import tempfile
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from app.settings import Settings, reveal
from app.store import cache
from app.store.home import make_home
from workbench.address import Address, Place, paths_among
from workbench.buckets.mirror import Mirror
from workbench.catalog.catalog import READER_PRELOAD, Catalog
from workbench.catalog.ocr import Ocr
from workbench.catalog.schema import ReadOptions
from workbench.errors import SettingsError
from workbench.limits import MB, cores
from workbench.modeling.client import TRAINER_PRELOAD
from workbench.runner import folders
from workbench.runner.azure.pool import Pool
from workbench.runner.azure.sandbox import AzureSandbox
from workbench.runner.copying import Copies, LocalSandbox
from workbench.runner.local import LEAN_PRELOAD, LIBRARY_PRELOAD, SCRIPT_PRELOAD, LocalRunner
from workbench.runner.turns import Turns
from workbench.runner.workspace import Workspace
from workbench.source.learnt import Learnt
from workbench.source.places import Places
from workbench.source.source import Source

if TYPE_CHECKING:
    from workbench.source.databases import Databases

LOCAL = "local"  # the owner where no keys are set


class Workspaces:
    def __init__(self, settings: Settings, *, long_lived: bool = False) -> None:
        """A `long_lived` process has a fork server with every library ready, beside one with only pandas."""
        self._settings = settings
        self.scratch = Path(tempfile.gettempdir())  # not in the home folder, whose disk a script could fill
        self._copies, self._pool = Copies(self.scratch), _pool(settings)
        self.readers = self.sandbox(READER_PRELOAD)
        python = _script_python(settings)
        warm = long_lived and not python  # another environment may lack those libraries
        self.scripts = self.sandbox(SCRIPT_PRELOAD + (LIBRARY_PRELOAD if warm else ()), python)
        self._lean = self.sandbox(LEAN_PRELOAD) if warm else None
        self.trainers = self.sandbox(TRAINER_PRELOAD)
        self.trainings = Turns(1, newcomers=False)  # a training uses every core, and its budget is in seconds
        self._turns = Turns(2 * cores())
        self._databases: weakref.WeakSet[Databases] = weakref.WeakSet()
        self._caches: list[Path] = []
        self._caches_in_use = contextlib.ExitStack()

    def sandbox(self, preload: tuple[str, ...], python: str | None = None) -> LocalSandbox | AzureSandbox:
        """Of the kind that is set. Give it a job through `of(owner, data)`."""
        if self._pool:
            return AzureSandbox(self._pool, preload, python)
        return LocalSandbox(preload, self._settings.dsstar_sandbox != "off", python, self._copies)

    def folder(self, owner: str) -> Path:
        """Where all of one owner's files are."""
        folder = self._settings.home / "owners" / owner
        if not folder.is_dir():
            make_home(self._settings)
            folder.mkdir(parents=True, exist_ok=True)
        return folder

    def open(self, paths: Sequence[Place], options: ReadOptions | None = None) -> Workspace:
        """For the command line: one cache for all files, which also holds what scripts wrote."""
        folder = self.folder(LOCAL) / "cache"
        if folder not in self._caches:
            folders.sweep(self.scratch)
            cache.sweep(folder)
            self._caches_in_use.enter_context(cache.in_use(folder))
            self._caches.append(folder)
        return self.over(folder, folder / "artifacts", paths, options or self._settings.read_options())

    def over(
        self, cache_folder: Path, artifacts: Path, paths: Sequence[Place], options: ReadOptions, owner: str = LOCAL
    ) -> Workspace:
        """With these folders. The service gives each data set and run its own, so that it can delete them."""
        settings, limits = self._settings, self._settings.limits
        endpoint = settings.azure_document_intelligence_endpoint
        ocr = Ocr(endpoint, reveal(settings.azure_document_intelligence_key)) if endpoint else None
        data = repr([cache_folder, *(path.absolute() if isinstance(path, Path) else str(path) for path in paths)])
        catalog = Catalog(cache_folder / "tables", self.readers.of(owner, data), limits, ocr)
        runner = LocalRunner(
            sandbox=self.scripts.of(owner, data),
            trainers=self.trainers.of(owner, data),
            turns=self._turns.of(owner),
            scratch=self.scratch,
            limits=limits,
            artifacts=artifacts,
            show_values=settings.dsstar_show_values,
            lean=self._lean and self._lean.of(owner, data),
        )
        buckets = [path for path in paths if isinstance(path, Address) and path.kind == "bucket"]
        mirrors = [Mirror(bucket, cache_folder / "buckets", limits, settings.cloud_variables) for bucket in buckets]
        places = Places(paths_among(paths), mirrors)
        if addresses := [path for path in paths if isinstance(path, Address) and path.kind == "database"]:
            from workbench.source.databases import Databases

            places.databases = Databases(addresses, cache_folder / "tables", limits)
            self._databases.add(places.databases)
        return Workspace(Source(catalog, places, options, limits, Learnt(cache_folder / "analyses")), runner)

    def start(self, *, libraries: bool = True) -> None:
        """Start the fork servers of a question, without waiting. Each starts at its first use otherwise."""
        for sandbox in filter(None, (self.readers, self._lean, self.scripts if libraries or not self._lean else None)):
            sandbox.start()

    def close(self) -> None:
        for sandbox in filter(None, (self.readers, self._lean, self.scripts, self.trainers)):
            sandbox.close()
        for databases in self._databases:
            databases.close()
        self._copies.close()
        self._caches_in_use.close()

    def trim(self) -> None:
        """While no workspace is open: drop the command line's cache if it is past its bound and nobody is using it."""
        self._caches_in_use.close()
        cache.trim(self._caches, self._settings.limits.cache_mb * MB)
        self._caches.clear()


def _pool(settings: Settings) -> Pool | None:
    if settings.dsstar_sandbox != "azure":
        return None
    return Pool(settings.azure_session_pool_endpoint, make_home(settings) / "pool")


def _script_python(settings: Settings) -> str | None:
    if settings.dsstar_script_python is None:
        return None
    if settings.dsstar_sandbox == "azure":  # it is in the pool's image
        return str(settings.dsstar_script_python)
    path = settings.dsstar_script_python.expanduser().absolute()  # not resolved: the link is what names the environment
    path = path / "bin" / "python" if path.is_dir() else path
    if not os.access(path, os.X_OK):
        raise SettingsError("operator-script-python", path=str(path))
    return str(path)
