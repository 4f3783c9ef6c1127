"""The two sandboxes of a process, and each owner's bench over them. Nothing here needs a model."""

import asyncio
import os
from pathlib import Path

from app.settings import Settings, reveal
from workbench.catalog.catalog import READER_PRELOAD, Catalog
from workbench.catalog.ocr import Ocr
from workbench.errors import SettingsError
from workbench.sandbox.client import Sandbox
from workbench.workspace import LIBRARY_PRELOAD, SCRIPT_PRELOAD, Bench

LOCAL = "local"  # the owner where no keys are set


class Benches:
    def __init__(self, settings: Settings, *, long_lived: bool = False) -> None:
        """A `long_lived` process has its fork server import every library, not only pandas."""
        confined = settings.dsstar_sandbox == "on"
        self.readers = Sandbox(READER_PRELOAD, confined)
        self.scripts = Sandbox(SCRIPT_PRELOAD + (LIBRARY_PRELOAD if long_lived else ()), confined)
        self._settings = settings
        self._turns = asyncio.Semaphore(2 * (os.cpu_count() or 1))
        self._benches: dict[str, Bench] = {}

    def folder(self, owner: str) -> Path:
        """Where all of one owner's files are. Nothing is shared between owners, not even a cache."""
        home = self._settings.home
        try:
            home.mkdir(mode=0o700, parents=True, exist_ok=True)
            (folder := home / "owners" / owner).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise SettingsError(f"{home} cannot be written: {error.strerror}. Set DSSTAR_HOME.") from error
        return folder

    def of(self, owner: str = LOCAL) -> Bench:
        if owner not in self._benches:
            settings, folder = self._settings, self.folder(owner)
            endpoint = settings.azure_document_intelligence_endpoint
            ocr = Ocr(endpoint, reveal(settings.azure_document_intelligence_key)) if endpoint else None
            self._benches[owner] = Bench(
                catalog=Catalog(folder / "cache" / "tables", self.readers, settings.limits, ocr),
                sandbox=self.scripts,
                turns=self._turns,
                limits=settings.limits,
                cache=folder / "cache",
                artifacts=folder / "artifacts",
                show_values=settings.dsstar_show_values,
            )
        return self._benches[owner]

    def close(self) -> None:
        self.readers.close()
        self.scripts.close()
