"""The engine process, from outside.

It listens nowhere. Each call hands it one end of a new socket pair over the pair that it inherited, so only this
process can reach it. A call is one line of JSON, answered by lines of events and then by a result or an error.
Closing a call's socket cancels its work.
"""

import asyncio
import atexit
import contextlib
import dataclasses
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dsstar import frames
from dsstar.backend import Finished, Kind
from dsstar.data import Input
from dsstar.errors import DSStarError, InputError, SettingsError
from dsstar.records import Artifact, Json, Listener, read_text
from dsstar.words import say, voice_for

# The caller may have found this package through a path of its own making.
BOOT = (
    f"import sys; sys.path.append({str(Path(__file__).parents[1])!r}); "
    "from dsstar.carried import become; sys.exit(become('app.engine.process'))"
)
LINE_BYTES = 2**31
CLOSING_SECONDS = 10
ERRORS = {"input": InputError, "settings": SettingsError}
_SETTING = re.compile(r"(DSSTAR|OPENAI|AZURE|AWS|HF|SSL|MYSQL)_|PG[A-Z]|(?i:\w+_proxy$)")


class Engine:
    def __init__(self) -> None:
        self._running: tuple[subprocess.Popen[bytes], socket.socket] | None = None
        self._retired: list[subprocess.Popen[bytes]] = []
        self._settings: object = None
        self._lock = threading.Lock()
        atexit.register(self.close)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._disown)

    def start(self) -> None:
        self._control()

    def close(self) -> None:
        """End the engine, with whatever it is doing. The next call starts another."""
        with self._lock:
            self._retire()
            while self._retired:
                (process := self._retired.pop()).terminate()
                try:
                    process.wait(CLOSING_SECONDS)
                except subprocess.TimeoutExpired:
                    process.kill()
                    process.wait()

    async def run(
        self, kind: Kind, inputs: Sequence[Input], fields: Json, parent: Finished | str | None, listener: Listener
    ) -> Finished:
        if isinstance(parent, str):
            raise InputError(say("python-parent-without-server"))
        earlier = parent and _without_bulk(parent.run)
        inputs = inputs or (parent.inputs if parent else ())
        fields = (parent.inherited if parent else {}) | fields
        answer = await self.call("run", inputs, listener, kind=kind, fields=fields, parent=earlier)
        return _finished(answer, inputs, {name: fields[name] for name in fields.keys() & {"definitions"}})

    async def describe(self, inputs: Sequence[Input], fields: Json) -> Json:
        return dict(await self.call("describe", inputs, fields=fields))

    async def export(self, finished: Finished, form: str) -> str:
        return str(await self.call("export", finished.inputs, run=finished.run | {"trace": []}, form=form))

    async def replay(
        self, analysis: Finished | Path | str, inputs: Sequence[Input], fields: Json, parameters: Json
    ) -> Finished:
        if isinstance(analysis, Finished):
            inputs = inputs or analysis.inputs
            made = analysis if analysis.inputs else dataclasses.replace(analysis, inputs=inputs)  # a pickle has none
            name, text = "analysis", await self.export(made, "analysis")
        else:
            name, text = Path(analysis).name, read_text(Path(analysis))
        answer = await self.call("replay", inputs, name=name, text=text, fields=fields, parameters=parameters)
        return _finished(answer, inputs)

    async def predict(self, model: Finished | Path | str, inputs: Sequence[Input], fields: Json) -> Json:
        if isinstance(model, Finished):
            return dict(await self.call("predict", inputs, model=model.run["artifacts"], fields=fields))
        return dict(await self.call("predict", inputs, model=str(Path(model).expanduser().absolute()), fields=fields))

    async def call(
        self, name: str, inputs: Sequence[Input], listener: Listener | None = None, /, **arguments: Any
    ) -> Any:
        if {"dataset", "version"} & arguments.get("fields", {}).keys():
            raise InputError(say("python-dataset-without-server"))
        if not inputs:
            raise InputError(say("python-no-data"))
        places = [{"place": str(each.place), "name": each.name, "is_frame": bool(each.snapshot)} for each in inputs]
        request = {"call": name, "language": voice_for().language, "inputs": places, "arguments": arguments}
        process, control = self._control()
        ours, theirs = socket.socketpair()
        with theirs, contextlib.suppress(OSError):  # the engine has ended, which the answer's end will show
            socket.send_fds(control, [b"c"], [theirs.fileno()])
        reader, writer = await asyncio.open_unix_connection(sock=ours, limit=LINE_BYTES)
        try:
            writer.write(json.dumps(request).encode() + b"\n")
            with contextlib.suppress(ConnectionError):
                while (line := await reader.readline()).endswith(b"\n"):
                    match json.loads(line):
                        case {"result": result}:
                            return result
                        case {"error": text, "fault": fault}:
                            raise ERRORS.get(fault, DSStarError)(text)
                        case {"event": event} if listener:
                            listener(event)
        finally:
            with contextlib.suppress(OSError):
                ours.shutdown(socket.SHUT_RDWR)  # a forked child may hold it open
            writer.transport.abort()
        with contextlib.suppress(subprocess.TimeoutExpired):
            await asyncio.to_thread(process.wait, CLOSING_SECONDS)
        raise DSStarError(say("python-engine-ended", status=str(process.returncode)))

    def _control(self) -> tuple["subprocess.Popen[bytes]", socket.socket]:
        """Start the engine unless it runs with the present settings. It reads them once."""
        if sys.platform != "linux":
            raise SettingsError(say("python-needs-linux"))
        with self._lock:
            settings = _settings()
            if not self._running or self._running[0].poll() is not None or settings != self._settings:
                self._retire()
                self._running, self._settings = _spawn(), settings
            return self._running

    def _retire(self) -> None:
        """It finishes the calls that it has, and then ends."""
        self._retired = [process for process in self._retired if process.poll() is None]
        if self._running:
            process, control = self._running
            control.close()
            self._retired.append(process)
            self._running = None

    def _disown(self) -> None:
        """A forked child starts an engine of its own."""
        if self._running:
            self._running[1].close()
        self._running, self._retired, self._lock = None, [], threading.Lock()


def _spawn() -> tuple["subprocess.Popen[bytes]", socket.socket]:
    control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", BOOT, str(theirs.fileno()), str(os.getpid()), str(frames.scratch())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
            start_new_session=True,  # an interrupt cancels a call, and leaves the engine warm
        )
    return process, control


def _settings() -> object:
    """All that the engine's settings come from."""
    variables = {name: value for name, value in os.environ.items() if _SETTING.match(name)}
    try:
        return variables, Path(".env").read_bytes()
    except OSError:
        return variables, None


def _without_bulk(run: Json) -> Json:
    return run | {"value": None, "trace": [], "charts": []}


def _finished(answer: Json, inputs: Sequence[Input], inherited: Json | None = None) -> Finished:
    async def fetch(artifact: Artifact, target: Path) -> None:
        if not (stored := Path(answer["store"], artifact["digest"])).exists():
            raise DSStarError(say("python-file-gone", name=artifact["name"]))
        await asyncio.to_thread(shutil.copyfile, stored, target)

    return Finished(answer["run"], fetch, inputs, inherited or {})
