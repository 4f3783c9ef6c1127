"""The engine's life: it takes calls from its parent, and ends with it."""

import asyncio
import contextlib
import json
import os
import shutil
import signal
import socket
import sys
import traceback
from typing import Any

import msgspec

from app.engine.calls import Calls, Given
from app.settings import read_settings
from dsstar.engine import LINE_BYTES
from executors.record import Event
from workbench.errors import DSStarError, InputError, SettingsError
from workbench.messages.message import Message, message, verbatim
from workbench.messages.voice import Voice

WATCH_SECONDS = 0.2


def main() -> int:
    """Arguments: the control socket's descriptor, the parent's ID, and the folder of the parent's frames."""
    control, parent, frames = socket.socket(fileno=int(sys.argv[1])), int(sys.argv[2]), sys.argv[3]
    try:
        asyncio.run(_Engine(control, parent).serve())
    finally:
        if os.getppid() != parent:  # it was killed, and could not tidy up
            shutil.rmtree(frames, ignore_errors=True)
    return 0


class _Engine:
    def __init__(self, control: socket.socket, parent: int) -> None:
        self._control, self._parent = control, parent
        self._tasks: set[asyncio.Task[None]] = set()
        self._calls: Calls | None = None
        self._is_retired = False  # the parent will make no more calls

    async def serve(self) -> None:
        loop, stop = asyncio.get_running_loop(), asyncio.Event()
        loop.add_signal_handler(signal.SIGTERM, stop.set)
        loop.add_reader(self._control, self._accept)
        # The socket's end would not do as a sign: a forked child of the parent may hold it open.
        while os.getppid() == self._parent and not stop.is_set() and (self._tasks or not self._is_retired):
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), WATCH_SECONDS)
        loop.remove_reader(self._control)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        if self._calls:
            await self._calls.close()

    def _accept(self) -> None:
        said, descriptors, _, _ = socket.recv_fds(self._control, 1, 1)
        if not said:
            asyncio.get_running_loop().remove_reader(self._control)
            self._is_retired = True
        for descriptor in descriptors:
            self._tasks.add(task := asyncio.create_task(self._converse(socket.socket(fileno=descriptor))))
            task.add_done_callback(self._tasks.discard)

    async def _converse(self, link: socket.socket) -> None:
        reader, writer = await asyncio.open_unix_connection(sock=link, limit=LINE_BYTES)
        with contextlib.closing(writer), contextlib.suppress(ConnectionError):
            if not (line := await reader.readline()).endswith(b"\n"):
                return
            work = asyncio.create_task(self._answer(json.loads(line), writer))
            try:
                await reader.read()  # the caller hangs up once it has the answer, or to cancel
            finally:
                work.cancel()
                await asyncio.wait([work])

    async def _answer(self, request: dict[str, Any], writer: asyncio.StreamWriter) -> None:
        def send(**document: Any) -> None:
            if not writer.is_closing():
                writer.write(msgspec.json.encode(document) + b"\n")

        def tell(event: Event) -> None:
            send(event=msgspec.Raw(event.model_dump_json()))

        voice = Voice(request["language"], "http")
        try:
            self._calls = self._calls or Calls(read_settings())
            if len(self._tasks) == 1 and request["call"] != "predict":  # whose model may be in the cache
                self._calls.trim()
            with Given(request["inputs"], voice, tell) as given:
                send(result=await getattr(self._calls, request["call"])(given, **request["arguments"]))
        except Exception as error:
            fault = "input" if isinstance(error, InputError | OSError) else None
            fault = "settings" if isinstance(error, SettingsError) else fault
            send(error=voice.say(_cause(error)).encode(errors="replace").decode(), fault=fault)


def _cause(error: Exception) -> Message:
    if isinstance(error, DSStarError):
        return error.message
    if isinstance(error, OSError):
        return verbatim(str(error))
    where = "".join(traceback.format_tb(error.__traceback__, -3))
    return message("python-engine-broke", error=f"{type(error).__name__}: {error}", where=where)
