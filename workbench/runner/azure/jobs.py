"""The jobs of one session. Each is run by the same fork server, with the same limits, as on a host of its own."""

import asyncio
import contextlib
from pathlib import Path

import msgspec

from workbench.errors import DSStarError
from workbench.messages.message import message
from workbench.runner import folders
from workbench.runner.azure import wire
from workbench.runner.relocation import Relocated
from workbench.runner.shelf import Shelf
from workbench.sandbox.client import Sandbox
from workbench.sandbox.confine import has_landlock

KEPT_SECONDS = 3_600  # the longest that a pool keeps an idle session
ABANDONED_SECONDS = 300  # of silence, after which the host is taken to have died


class Job:
    def __init__(self) -> None:
        self.held = contextlib.ExitStack()  # its files
        self.task: asyncio.Task[None] | None = None
        self.timer: asyncio.TimerHandle | None = None
        self.news = asyncio.Event()
        self.ended: wire.Ended | wire.Failed | None = None
        self.asked: wire.Asked | None = None
        self.answers: asyncio.Queue[Path] = asyncio.Queue()
        self.told = 0

    async def ask(self, question: bytes) -> bytes:
        self.asked = wire.Asked(self.told + 1, question)
        self.news.set()
        return await asyncio.to_thread((await self.answers.get()).read_bytes)


class Jobs:
    def __init__(self, folder: Path) -> None:
        self._folder, self._shelf = folder, Shelf(folder, KEPT_SECONDS)
        self._jobs: dict[str, Job] = {}
        self._sandboxes: dict[tuple[tuple[str, ...], str | None], Sandbox] = {}
        self._landlock = has_landlock()

    def sandbox(self, preload: tuple[str, ...], python: str | None = None) -> Sandbox:
        return self._sandboxes.setdefault((preload, python), Sandbox(preload, self._landlock, python))

    def close(self) -> None:
        for sandbox in self._sandboxes.values():
            sandbox.close()

    async def reply(self, request: wire.Request) -> wire.Reply:
        try:
            return await self._reply(request)
        except OSError as error:
            return _failed(error)

    async def _reply(self, request: wire.Request) -> wire.Reply:
        if job := self._jobs.get(request.job):
            self._postpone_end(request.job, job)
        match request:
            case wire.Start() if not job:
                return self._start(request)
            case wire.Put():
                await self._put(request)
            case wire.End():
                self._end(request.job)
            case _ if not job:
                return wire.Unknown()
            case wire.Wait() if job:
                return await _wait(job, request.heard)
            case wire.Tell() if job and request.number > job.told:
                if not (path := self._shelf.get(request.digest)):
                    return wire.Unknown()
                job.told = request.number
                job.answers.put_nowait(path)
            case wire.Get():
                return await self._get(request.spans)
        return wire.Done()

    def _start(self, request: wire.Start) -> wire.Reply:
        digests = set(request.contents.values())
        if missing := [digest for digest in digests if not self._shelf.get(digest)]:
            return wire.Missing(missing)
        self._jobs[request.job] = job = Job()
        job.held.enter_context(self._shelf.using(digests))
        job.task = asyncio.create_task(self._run(request, job))
        self._postpone_end(request.job, job)
        return wire.Done()

    async def _run(self, request: wire.Start, job: Job) -> None:
        try:
            with folders.empty(self._folder) as root:
                job.ended = await self._run_in(root, request, job)
        except DSStarError as error:
            job.ended = wire.Failed(error.message)
        except Exception as error:
            job.ended = _failed(error)
        job.news.set()

    async def _run_in(self, root: Path, request: wire.Start, job: Job) -> wire.Ended:
        contents = {path: self._shelf.folder / digest for path, digest in request.contents.items()}
        moved = await asyncio.to_thread(Relocated, request.layout, contents, root)
        target, payload = request.target, moved.payload(msgspec.json.decode(request.payload))
        if not self._landlock:
            target, payload = "workbench.sandbox.confine:call_filtered", [target, payload]
        outcome = await self.sandbox(request.preload, request.python).call(
            target,
            payload,
            reads=moved.reads,
            folder=moved.folder,
            budget=request.budget,
            answer=job.ask if request.may_ask else None,
        )
        written = {}
        for name, path in [] if outcome.fault else list(moved.written()):
            written[name] = await asyncio.to_thread(wire.blob_of, path)
            self._shelf.put(written[name].digest, path)  # so a table that was read here is never sent back
        return wire.Ended(moved.outcome(outcome), written)

    async def _put(self, request: wire.Put) -> None:
        """A file that arrives damaged is dropped, and so asked for again."""
        for span, content in request.pieces:
            draft = self._folder / f"{request.job}-{span.blob.digest}.draft"
            await asyncio.to_thread(span.write, draft, content)
            if span.is_last:
                if await asyncio.to_thread(wire.blob_of, draft) == span.blob:
                    self._shelf.put(span.blob.digest, draft)
                draft.unlink(missing_ok=True)

    async def _get(self, spans: list[wire.Span]) -> wire.Reply:
        if not all(self._shelf.get(span.blob.digest) for span in spans):
            return wire.Unknown()
        folder = self._shelf.folder
        return wire.Pieces(await asyncio.to_thread(lambda: [span.read(folder / span.blob.digest) for span in spans]))

    def _postpone_end(self, name: str, job: Job) -> None:
        if job.timer:
            job.timer.cancel()
        job.timer = asyncio.get_running_loop().call_later(ABANDONED_SECONDS, self._end, name)

    def _end(self, name: str) -> None:
        if job := self._jobs.pop(name, None):
            assert job.task and job.timer
            job.task.cancel()
            job.timer.cancel()
            job.held.close()
        for draft in self._folder.glob(f"{name}-*.draft"):
            draft.unlink()


async def _wait(job: Job, heard: int) -> wire.Reply:
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(wire.WAIT_SECONDS):
            while not job.ended:
                if job.asked and job.asked.number > heard:
                    return job.asked
                job.news.clear()
                await job.news.wait()
    return job.ended or wire.Done()


def _failed(error: Exception) -> wire.Failed:
    return wire.Failed(message("pool-session-failed", cause=f"{type(error).__name__}: {error}"[:300]))
