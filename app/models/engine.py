"""The thread that runs the embedded model: it admits requests in order, and decodes those it has in one batch."""

import contextlib
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from app.models.chat import Chat
from app.models.llama import BATCH_TOKENS, SEQUENCES, Entry, Llama
from app.models.prefixes import Prefixes, common_length
from app.models.reply import Reply
from app.models.request import ModelReply, ModelRequest, Turn
from workbench.errors import ModelError
from workbench.limits import Limits

T = TypeVar("T")


@dataclass(eq=False)
class Job:
    future: Future[ModelReply]
    reply: Reply
    system: int  # how many of its tokens are the system message
    sequence: int = -1
    held: int = 0  # how many of its tokens that sequence holds
    seconds: float = 0

    @property
    def unread(self) -> list[int]:
        return self.reply.tokens[self.held :]


class Engine:
    """The public methods may be called from any thread. Cancelling a future stops its work after the current batch."""

    def __init__(self, file: Path, limits: Limits, cache: Path, context_tokens: int, threads: int) -> None:
        self._llama = Llama(file, context_tokens, threads)
        try:
            self._chat = Chat(self._llama)
        except Exception:
            self._llama.close()
            raise
        self.context_tokens = self._llama.context_tokens
        self._limits = limits
        self._prefixes = Prefixes(self._llama, limits, cache)
        self._inbox: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()  # None closes
        self._inbox_lock = threading.Lock()
        self._closed = False
        self._waiting: deque[Job] = deque()
        self._running: list[Job] = []
        self._thread = threading.Thread(target=self._serve, name="dsstar-engine", daemon=True)
        self._thread.start()

    def submit(self, request: ModelRequest) -> Future[ModelReply]:
        return self._post(lambda future: self._waiting.append(self._job(request, future)))

    def forget(self) -> Future[None]:
        def forget(future: Future[None]) -> None:
            self._prefixes.forget()
            _settle(future, None)

        return self._post(forget)

    def close(self) -> None:
        with self._inbox_lock:
            self._closed = True
            self._inbox.put(None)
        self._thread.join()

    def _post(self, action: Callable[[Future[T]], None]) -> Future[T]:
        """Has the engine's thread run `action`, which sees to it that the future is settled."""
        future: Future[T] = Future()

        def run() -> None:
            try:
                action(future)
            except Exception as error:
                _settle(future, error)

        with self._inbox_lock:
            if self._closed:
                raise ModelError("embedded-closed")
            self._inbox.put(run)
        return future

    def _serve(self) -> None:
        while self._receive():
            try:
                for job in [job for job in self._running if job.future.cancelled()]:
                    self._release(job)
                self._admit()
                if self._running:
                    self._step()
            except Exception as error:  # the thread must live on, and no caller may be left waiting
                self._fail(self._running, error)
        self._fail([*self._running, *self._waiting], ModelError("embedded-closed"))
        self._llama.close()

    def _receive(self) -> bool:
        """Works off the inbox, and waits for it while there is nothing else to do. False once it is closed."""
        while not self._inbox.empty() or not (self._running or self._waiting):
            action = self._inbox.get()
            if action is None:
                return False
            action()
        return True

    def _job(self, request: ModelRequest, future: Future[ModelReply]) -> Job:
        reply = Reply(self._llama, request, self._chat.tokens(request.messages, request.prefill))
        system = 0
        if request.messages[0].role == "system":
            alone = self._chat.tokens([request.messages[0], Turn(role="user", content="")])
            system = common_length(alone, reply.tokens[:-1])
        return Job(future, reply, system)

    def _admit(self) -> None:
        """Starts the next job, once the others have read their prompts: so it finds the prefix that they share."""
        while self._waiting and self._waiting[0].future.cancelled():
            self._waiting.popleft()
        if not self._waiting or len(self._running) == SEQUENCES or not all(job.reply.begun for job in self._running):
            return
        if sum(job.reply.most_tokens for job in [*self._running, self._waiting[0]]) > self.context_tokens:
            return
        held = {job.sequence: job.reply.tokens[: job.held] for job in self._running}
        job = self._waiting.popleft()
        job.sequence = min(set(range(SEQUENCES)) - set(held))
        self._running.append(job)
        # The last token is always decoded: its logits are not kept.
        job.held = self._prefixes.recall(job.sequence, job.reply.tokens[:-1], job.system, held)
        job.reply.cached_tokens = job.held

    def _step(self) -> None:
        """Decodes one batch: a token for each reply, and part of a prompt."""
        jobs = list(self._running)
        reading = not jobs[-1].reply.begun
        parts = [job.unread[: BATCH_TOKENS - len(jobs) + 1] for job in jobs]
        entries = [
            Entry(job.sequence, position, token, wants_logits=position >= len(job.reply.tokens) - 1)
            for job, part in zip(jobs, parts, strict=True)
            for position, token in enumerate(part, job.held)
        ]
        started = time.monotonic()
        self._llama.decode(entries)
        for job in jobs[-1:] if reading else jobs:  # while another's prompt is read, a job is as good as queued
            job.seconds += time.monotonic() - started
        for job in jobs:
            self._advance(job, entries)

    def _advance(self, job: Job, entries: list[Entry]) -> None:
        reply, begun = job.reply, job.reply.begun
        for index, entry in enumerate(entries):
            if entry.sequence == job.sequence:
                job.held += 1
                if entry.wants_logits:
                    reply.extend(self._llama.logits(index))
        if job.system and reply.begun and not begun:
            self._prefixes.save(job.sequence, reply.tokens[: job.system])
        if reply.result:
            _settle(job.future, reply.result)
            self._release(job)
        elif job.seconds > (limit := self._limits.model_timeout):
            _settle(job.future, ModelError("embedded-timeout", seconds=limit))
            self._release(job)

    def _release(self, job: Job) -> None:
        self._prefixes.keep(job.sequence, job.reply.tokens[: job.held])
        self._llama.truncate(job.sequence, 0)
        self._running.remove(job)

    def _fail(self, jobs: list[Job], error: Exception) -> None:
        for job in jobs:
            _settle(job.future, error)
        for sequence in range(SEQUENCES):
            self._llama.truncate(sequence, 0)
        self._running = []


def _settle(future: Future[T], outcome: T | Exception) -> None:
    with contextlib.suppress(InvalidStateError):  # its caller has cancelled it
        if isinstance(outcome, Exception):
            future.set_exception(outcome)
        else:
            future.set_result(outcome)
