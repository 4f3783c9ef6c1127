"""The sandbox of this machine, made to work on mounts that Landlock cannot cover.

A rule names an inode. Where a mount gives a file a new one at each look-up, as Docker Desktop's shared folders and
WSL's /mnt/c do, no rule ever matches. A job on such a mount is run on copies among the temporary files.
"""

import asyncio
import contextlib
import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import msgspec

from workbench.catalog.cache import key_of
from workbench.errors import SettingsError
from workbench.runner import folders
from workbench.runner.relocation import Relocated, landing, survey
from workbench.runner.shelf import Shelf
from workbench.sandbox.client import Answer, Budget, Outcome, Sandbox

KEPT_SECONDS = 600
OPENS, TRIAL = "workbench.sandbox.confine:opens", Budget(60, 256, 1, 1)
# On these a rule holds only while the kernel happens to remember the file, so a trial that passes proves nothing.
FICKLE_MOUNTS = ("9p", "fakeowner", "fuse.grpcfuse")


class Copies:
    """What the sandboxes of one process know of its mounts, and the copies that they share."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self._covered: dict[int, bool] = {}  # by device
        self._shelf: Shelf | None = None
        self._stack = contextlib.ExitStack()

    @property
    def shelf(self) -> Shelf:
        self._shelf = self._shelf or Shelf(self._stack.enter_context(folders.empty(self.scratch)), KEPT_SECONDS)
        return self._shelf

    async def uncovered(self, paths: Sequence[str | Path], sandbox: Sandbox) -> set[str]:
        """Those of `paths` that a confined job could not open. Each mount is tried once."""
        if not self._covered:
            self._covered = dict.fromkeys(_fickle_devices(), False) | {self.scratch.stat().st_dev: True}
        found = set()
        for path in paths:
            try:
                device = os.stat(path).st_dev
            except OSError:
                continue
            if device not in self._covered and os.access(path, os.R_OK):
                self._covered[device] = await self._opens(os.path.abspath(path), sandbox)
            if not self._covered.get(device, True):
                found.add(os.path.abspath(path))
        return found

    async def _opens(self, path: str, sandbox: Sandbox) -> bool:
        with folders.empty(self.scratch) as folder:
            outcome = await Sandbox.call(sandbox, OPENS, path, reads=[Path(path)], folder=folder, budget=TRIAL)
        return outcome.value is True

    async def of(self, path: str, key: str) -> Path:
        if copy := self.shelf.get(key):
            return copy
        draft = self.shelf.draft()
        try:
            await asyncio.to_thread(shutil.copyfile, path, draft)
            return self.shelf.put(key, draft)
        except OSError as error:
            name, cause = os.path.basename(path), str(error.strerror)
            raise SettingsError("mount-not-copied", name=name, cause=cause) from None
        finally:
            draft.unlink(missing_ok=True)

    def close(self) -> None:
        self._stack.close()
        self._shelf = None


class LocalSandbox(Sandbox):
    def __init__(self, preload: Sequence[str], confined: bool, python: str | None, copies: Copies) -> None:
        super().__init__(preload, confined, python)
        self.copies = copies

    def of(self, owner: str, data: str) -> Self:
        """One fork server serves all, since it never holds a job's data."""
        return self

    async def call(
        self,
        target: str,
        payload: Any,
        *,
        reads: Sequence[Path],
        folder: Path,
        budget: Budget,
        answer: Answer | None = None,
    ) -> Outcome:
        copies = self.copies
        if not (self.confined and await copies.uncovered([*reads, folder], self)):
            return await super().call(target, payload, reads=reads, folder=folder, budget=budget, answer=answer)
        layout = await asyncio.to_thread(survey, reads, folder)
        inputs = [path for path in layout.files if not layout.is_written(path)]
        keys = {path: _key(path) for path in await copies.uncovered(inputs, self)}
        with copies.shelf.using(keys.values()), folders.empty(copies.scratch) as root:
            contents = {
                path: await copies.of(path, keys[path]) if path in keys else Path(path) for path in layout.files
            }
            moved = await asyncio.to_thread(Relocated, layout, contents, root)
            payload = moved.payload(msgspec.json.decode(msgspec.json.encode(payload)))
            outcome = await super().call(
                target, payload, reads=moved.reads, folder=moved.folder, budget=budget, answer=answer
            )
            for name, path in [] if outcome.fault else list(moved.written()):
                await asyncio.to_thread(shutil.move, path, landing(folder, name))
            return msgspec.json.decode(moved.outcome(outcome), type=Outcome)


def _key(path: str) -> str:
    info = os.stat(path)
    return key_of(path, info.st_size, info.st_mtime_ns, info.st_ctime_ns)


def _fickle_devices() -> list[int]:
    with contextlib.suppress(OSError):
        mounts = [line.split() for line in Path("/proc/self/mountinfo").read_text(errors="replace").splitlines()]
        fickle = [fields[2] for fields in mounts if fields[fields.index("-") + 1] in FICKLE_MOUNTS]
        return [os.makedev(*map(int, numbers.split(":"))) for numbers in fickle]
    return []
