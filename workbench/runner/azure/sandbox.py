"""A sandbox whose jobs run in a session of a pool. The host parses no input and runs no script."""

import asyncio
import contextlib
import dataclasses
import shutil
import tempfile
import time
import uuid
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import msgspec

from workbench.errors import DSStarError, SettingsError
from workbench.limits import MB
from workbench.runner.azure import wire
from workbench.runner.azure.pool import Pool, Session
from workbench.runner.relocation import landing, survey
from workbench.sandbox.client import Answer, Budget, Outcome

TRIES = 3  # of one job, where its session ends under it
GRACE_SECONDS = 300  # beyond a job's budget, which the session keeps: for its start, and to hash what it wrote
END_SECONDS = 5


class _Lost(Exception):
    """The session has ended, and another has its name."""


@dataclasses.dataclass(frozen=True)
class AzureSandbox:
    pool: Pool
    preload: tuple[str, ...]
    python: str | None = None  # in the pool's image
    subject: str | None = None  # whose data, and which. With none, each job gets a session of its own
    confined = True

    def of(self, owner: str, data: str) -> Self:
        """A script may reach all that is in its session, so each owner and data get their own."""
        return dataclasses.replace(self, subject=f"{owner}\0{data}")

    def start(self) -> None:
        """The pool keeps sessions ready."""

    def close(self) -> None:
        """The pool ends a session that is idle. Until then it serves the next command."""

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
        encoded = msgspec.json.encode(payload)
        most_bytes = (
            budget.value_mb + 6 * budget.output_mb
        ) * MB + 2 * wire.BATCH_BYTES  # JSON escapes what is printed
        async with self.pool.session(self.subject or uuid.uuid4().hex, most_bytes) as session:
            layout = await asyncio.to_thread(survey, reads, folder)
            for _ in range(TRIES):
                blobs = await asyncio.to_thread(self._blobs, layout.files)
                contents = {path: blob.digest for path, blob in blobs.items()}
                start = wire.Start(
                    uuid.uuid4().hex, self.preload, self.python, target, encoded, budget, layout, contents, bool(answer)
                )
                with contextlib.suppress(_Lost):
                    return await _Job(session, start, answer).run({blob: Path(path) for path, blob in blobs.items()})
        raise SettingsError("pool-session-lost", tries=TRIES)

    def _blobs(self, paths: Sequence[str]) -> dict[str, wire.Blob]:
        return {path: wire.Blob(*self.pool.digests.digest(Path(path))) for path in paths}


class _Job:
    def __init__(self, session: Session, start: wire.Start, answer: Answer | None) -> None:
        self._session, self._start, self._answer = session, start, answer
        self._id, self._budget = start.job, start.budget

    async def run(self, inputs: Mapping[wire.Blob, Path]) -> Outcome:
        try:
            async with self._session.sending:
                if isinstance(reply := await self._send(self._start), wire.Missing):
                    missing = set(reply.digests)
                    await self._put({blob: path for blob, path in inputs.items() if blob.digest in missing})
                    if isinstance(await self._send(self._start), wire.Missing):
                        raise _Lost
            ended = await self._wait()
            try:
                outcome = msgspec.json.decode(ended.outcome, type=Outcome)
                await self._get(ended.written)
            except (ValueError, RecursionError):
                raise SettingsError("pool-bad-reply") from None
            return outcome
        finally:
            with contextlib.suppress(DSStarError, TimeoutError):  # a session ends a job whose host is silent
                await asyncio.wait_for(self._session.send(wire.End(self._id), patient=False), END_SECONDS)

    async def _send(self, request: wire.Request) -> wire.Reply:
        if isinstance(reply := await self._session.send(request), wire.Unknown):
            raise _Lost
        return reply

    async def _put(self, files: Mapping[wire.Blob, Path]) -> None:
        def read(spans: list[wire.Span]) -> wire.Put:
            return wire.Put(self._id, [(span, span.read(files[span.blob])) for span in spans])

        for spans in wire.batches(files):
            await self._send(await asyncio.to_thread(read, spans))

    async def _wait(self) -> wire.Ended:
        """The job's questions are answered meanwhile. Its end cancels an answer, as a failed answer ends it."""
        deadline, heard = time.monotonic() + self._budget.seconds + GRACE_SECONDS, 0
        tasks: set[asyncio.Task[Any]] = set()
        try:
            while time.monotonic() < deadline:
                tasks.add(waiting := asyncio.create_task(self._send(wire.Wait(self._id, heard))))
                while waiting in tasks:
                    for task in (await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED))[0]:
                        tasks.remove(task)
                        task.result()
                match waiting.result():
                    case wire.Ended() as ended:
                        return ended
                    case wire.Asked(number, question) if self._answer:
                        heard = number
                        await asyncio.gather(*tasks)  # one answer at a time
                        tasks.add(asyncio.create_task(self._tell(number, self._answer, question)))
            raise SettingsError("pool-bad-reply")
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _tell(self, number: int, answer: Answer, question: bytes) -> None:
        with tempfile.NamedTemporaryFile() as file:
            await asyncio.to_thread((path := Path(file.name)).write_bytes, await answer(question))
            blob = await asyncio.to_thread(wire.blob_of, path)
            await self._put({blob: path})
        await self._send(wire.Tell(self._id, number, blob.digest))

    async def _get(self, written: Mapping[str, wire.Blob]) -> None:
        """Into the job's folder, which gets nothing unless all arrives. Raises `ValueError` for what cannot be true."""
        folder, sent = self._start.layout.folder, self._start.contents
        if len(written) > self._budget.files or sum(blob.size for blob in written.values()) > self._budget.disk_mb * MB:
            raise ValueError
        written = {name: blob for name, blob in written.items() if sent.get(f"{folder}/{name}") != blob.digest}
        with tempfile.TemporaryDirectory(prefix=".", dir=folder) as drafts:
            for spans in wire.batches(set(written.values())):
                reply = await self._send(wire.Get(self._id, spans))
                contents = reply.contents if isinstance(reply, wire.Pieces) else []
                for span, content in zip(spans, contents, strict=True):
                    if len(content) != span.length:
                        raise ValueError
                    await asyncio.to_thread(span.write, Path(drafts, span.blob.digest), content)
            await asyncio.to_thread(_place, written, Path(drafts), Path(folder))


def _place(written: Mapping[str, wire.Blob], drafts: Path, folder: Path) -> None:
    placed: dict[wire.Blob, Path] = {}
    for name, blob in written.items():
        if blob in placed:
            shutil.copyfile(placed[blob], landing(folder, name))
        else:
            placed[blob] = (drafts / blob.digest).replace(landing(folder, name))
