"""What the engine does. It shares the command line's cache and memory, and keeps nothing of a call itself."""

import asyncio
import contextlib
import functools
import gc
import importlib
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from app.data.description import describe_files
from app.data.workspaces import Workspaces
from app.engine.requests import reading_of, request_of, wanted_of
from app.settings import Settings
from executors.record import Event, Reading, Run
from workbench.address import Place, place
from workbench.catalog.schema import recipe_of
from workbench.errors import InputError
from workbench.messages.voice import Voice
from workbench.runner.workspace import Workspace

if TYPE_CHECKING:
    from app.runs.analyst import Analyst

Json = dict[str, Any]

TRIM_SECONDS = 60  # measuring the cache looks at each of its files


class Given(contextlib.ExitStack):
    """One call's data, and whom it speaks to."""

    def __init__(self, inputs: list[Json], voice: Voice, listener: Callable[[Event], None]) -> None:
        super().__init__()
        self.voice, self.listener = voice, listener
        self.places = [self._place(each["place"], each["name"]) for each in inputs]
        self.has_frames = any(each["is_frame"] for each in inputs)
        self.originals = [place(each["place"]) for each in inputs]

    def _place(self, text: str, name: str | None) -> Place:
        if name is None:
            return place(text)
        link = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="dsstar-")), name)
        link.symlink_to(text)
        return link


class Calls:
    """Each async public method but `close` is a call."""

    def __init__(self, settings: Settings) -> None:
        self._settings, self._workspaces = settings, Workspaces(settings, long_lived=True)
        self._workspaces.readers.start()
        self._trimmed = time.monotonic()

    def trim(self) -> None:
        """Between calls. A notebook may run for weeks, and each change to a frame adds a table to the cache."""
        if time.monotonic() - self._trimmed > TRIM_SECONDS:
            self._workspaces.trim()
            self._trimmed = time.monotonic()

    async def run(self, given: Given, kind: str, fields: Json, parent: Json | None) -> Json:
        from app.definitions import file
        from app.runs.request import can_follow, check_request, following, needs_model

        names = [os.fsencode(str(each)).decode(errors="replace") for each in given.originals]
        request = request_of(kind, fields, names)
        if parent:
            if not can_follow(earlier := Run.model_validate(parent), request.script):
                raise InputError("request-no-answer")
            request = following(earlier, request)
        agreed = file.read(Path(fields["definitions"]), self._settings.limits) if "definitions" in fields else None
        workspace, importing = self._open(given, request.whole_reading), self._importing
        await check_request(request, workspace, self._settings)  # bad input ends here, before a model is downloaded
        if request.kind == "model":
            self._workspaces.trainers.start()
        else:
            self._workspaces.start()
        await asyncio.shield(importing)
        if needs_model(request):
            await self._analyst.prepare()
        # What is remembered belongs to paths, and a frame has none.
        memory = None if given.has_frames else self._analyst.local_memory(given.originals)
        run = await self._analyst.perform(request, workspace, memory=memory, agreed=agreed, listener=given.listener)
        return await _finished(run, workspace)

    async def describe(self, given: Given, fields: Json) -> Json:
        source = self._open(given, reading_of(fields)).source
        files = await source.files()
        await source.study()
        if all(file.error for file in files) and (error := files[0].error):
            raise InputError("common-about", subject=files[0].name, text=error)
        return {"files": describe_files(files, given.voice), "recipe": recipe_of(files)}

    async def export(self, given: Given, run: Json, form: str) -> str:
        from app.replay.needs import save
        from app.replay.relied import with_facts
        from app.runs.exports import NOTEBOOK_FILE, PROGRAM_FILE, exported, has_script

        finished = Run.model_validate(run)
        if not (request := finished.request) or not has_script(finished):
            raise InputError("python-nothing-to-save")
        workspace = self._open(given, request.whole_reading)
        if lost := set(finished.tables) - (await workspace.source.lake()).tables.keys():
            raise InputError("python-table-gone", name=min(lost))
        if form != "analysis":
            return (await exported(finished, workspace))[NOTEBOOK_FILE if form == "notebook" else PROGRAM_FILE]
        saved = await save(finished, workspace, request.whole_reading, request.format)
        assert saved
        return (await with_facts(saved, workspace)).text()

    async def replay(self, given: Given, name: str, text: str, fields: Json, parameters: Json) -> Json:
        from app.replay.run import replay
        from app.replay.saved import parse_saved

        saved, workspace = parse_saved(text.encode(), name), self._open(given, Reading())
        return await _finished(await replay(saved, workspace, reading_of(fields), "http", parameters), workspace)

    async def predict(self, given: Given, model: str | list[Json], fields: Json) -> Json:
        """`model` is its folder, or its run's artifacts."""
        from workbench.modeling.predicting import open_model, predictions

        workspace, wanted = self._open(given, reading_of(fields)), wanted_of(fields)
        if isinstance(model, str):
            stored = open_model({path.name: path for path in Path(model).iterdir() if path.is_file()})
        else:
            stored = open_model({each["name"]: workspace.runner.artifacts / each["digest"] for each in model})
        async with predictions(workspace, self._workspaces.trainers, stored, fields.get("table"), wanted) as predicted:
            rows = msgspec.Raw(await asyncio.to_thread(predicted.path.read_bytes))
        say = stored.voice_for(given.voice).say
        doubts = list(map(say, predicted.doubts))
        return {"predictions": rows, "doubts": doubts, "notes": [*doubts, *map(say, predicted.notes)]}

    async def close(self) -> None:
        if "_analyst" in vars(self):
            await self._analyst.close_model()
        self._workspaces.close()
        self._workspaces.trim()

    @functools.cached_property
    def _analyst(self) -> "Analyst":
        from app.runs.analyst import Analyst

        return Analyst(self._settings, self._workspaces)

    @functools.cached_property
    def _importing(self) -> "asyncio.Task[None]":
        """The framework is imported while the first question's data is read."""

        def imports() -> None:
            importlib.import_module("workflows.run")
            gc.freeze()  # or each collection would search the libraries' objects for garbage

        return asyncio.create_task(asyncio.to_thread(imports))

    def _open(self, given: Given, reading: Reading) -> Workspace:
        workspace = self._workspaces.open(given.places, self._settings.read_options(**dict(reading)))
        given.callback(workspace.source.close)  # or each call would leave a database's connection open
        return workspace


async def _finished(run: Run, workspace: Workspace) -> Json:
    text = await asyncio.to_thread(run.model_dump_json)  # it grows with the result
    return {"run": msgspec.Raw(text), "store": str(workspace.runner.artifacts.absolute())}
