"""A finished run, as Python has it."""

import contextlib
import functools
import json
import os
import re
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack

from dsstar.backend import Finished
from dsstar.blocking import blocking
from dsstar.data import Data
from dsstar.errors import DSStarError, InputError
from dsstar.records import Artifact, AskOptions, Assumption, Check, Event, Json, PredictOptions, Status, Usage
from dsstar.tables import Table, as_frame, tables_of
from dsstar.words import say

if TYPE_CHECKING:
    import pandas as pd

    from dsstar.session import Session

_SAVED = re.compile(rb'^(script:|  "script": )', re.MULTILINE)
_SAVED_BYTES = 2**20  # in which a saved analysis names its script


class Result:
    """Each field of the run is an attribute, with the value that the HTTP API gives it."""

    id: str
    kind: Literal["analysis", "model", "report"]
    query: str
    status: Status
    answer: str  # text for a person
    value: Any  # the script's result, in JSON's types; `frame` has it with its own
    explanation: str
    corrections: list[str]
    assumptions: list[Assumption]
    reasons: list[str]  # why it is not verified
    notes: list[str]
    checks: list[Check]
    fault: str | None
    plan: list[str]
    code: str
    execution_path: list[str]
    parameters: Json
    definitions: list[Json]
    as_of: str | None
    files: list[str]  # the inputs that the script read
    tables: list[str]  # the names of the tables that it loaded
    artifacts: list[Artifact]
    charts: list[Json]
    forecasts: list[Json]
    usage: Usage
    trace: list[Event]
    dataset: str | None
    version: int | None
    parent: str | None
    earlier: list[str]
    knowledge: str | None
    effort: str
    model: str
    request: Json | None

    def __init__(self, session: "Session | None", finished: Finished) -> None:
        vars(self).update({name: value for name, value in finished.run.items() if not hasattr(Result, name)})
        self._origin, self.finished = session, finished

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle has the run and its files. It has neither the data nor a key or a password."""
        files = {}
        for artifact in self.artifacts:
            with contextlib.suppress(DSStarError):  # reading it from the copy will say that it is gone
                files[artifact["name"]] = self.read(artifact["name"])
        return Result, (None, Finished(self.finished.run, functools.partial(_write_kept, files)))

    @property
    def _session(self) -> "Session":
        if self._origin is None:
            raise InputError(say("python-copied-result"))
        return self._origin

    def to_dict(self) -> Json:
        """The run, as `dsstar ask --json` prints it."""
        return dict(self.finished.run)

    @property
    def plain_tables(self) -> dict[str, Table]:
        """As `frames`, with rows of JSON's types."""
        return tables_of(self.value, self.finished.run) if self.kind == "analysis" else {}

    @functools.cached_property
    def frames(self) -> dict[str, "pd.DataFrame"]:
        """The result's tables, with the types that they had in the script. A result that is one table is named ""."""
        return {name: as_frame(table) for name, table in self.plain_tables.items()}

    @property
    def frame(self) -> "pd.DataFrame":
        """The result's one table. Labels that were its index are its first columns."""
        if len(self.frames) != 1:
            raise DSStarError(say("python-not-one-table", count=len(self.frames), names=list(self.frames)))
        return next(iter(self.frames.values()))

    async def follow_up_async(self, question: str, data: Data | None = None, **options: Unpack[AskOptions]) -> "Result":
        """Ask on from this answer, with its data and options unless others are given. A frame is taken as it was."""
        return await self._session.ask_async(question, data, parent=self, **options)

    async def predict_async(self, data: Data | None = None, **options: Unpack[PredictOptions]) -> "pd.DataFrame":
        """The predictions of the model that this run built."""
        return await self._session.predict_async(self, data, **options)

    async def export_async(self, form: Literal["analysis", "program", "notebook"]) -> str:
        """The text of a saved analysis; or of a program or a notebook that needs nothing of dsstar."""
        return await self._session._backend.export(self.finished, form)

    async def save_async(self, path: str | os.PathLike[str]) -> Path:
        """An analysis to a file, for `replay`; a report or a model to a folder. No input is ever replaced."""
        path = Path(path).expanduser()
        if self.kind != "analysis":
            await self.download_async(path)
            return path
        if path.exists() and not _is_saved_analysis(path):
            raise InputError(say("python-would-replace", path=path))
        text = await self.export_async("analysis")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(_as_json(text) if path.suffix.lower() == ".json" else text, "utf-8")
        return path

    async def download_async(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Write the files that the run made, such as its charts, into a folder."""
        targets = [self._target(Path(folder).expanduser(), artifact["name"]) for artifact in self.artifacts]
        for artifact, target in zip(self.artifacts, targets, strict=True):
            target.parent.mkdir(parents=True, exist_ok=True)
            await self.finished.fetch(artifact, target)
        return targets

    async def read_async(self, name: str) -> bytes:
        """The content of one of the files that the run made."""
        by_name = {artifact["name"]: artifact for artifact in self.artifacts}
        if name not in by_name:
            raise InputError(say("python-no-artifact", name=name, names=list(by_name)))
        with tempfile.TemporaryDirectory(prefix="dsstar-") as folder:
            await self.finished.fetch(by_name[name], target := Path(folder, "file"))
            return target.read_bytes()

    follow_up = blocking(follow_up_async)
    predict = blocking(predict_async)
    export = blocking(export_async)
    save = blocking(save_async)
    download = blocking(download_async)
    read = blocking(read_async)

    def __str__(self) -> str:
        """The answer; and why not, unless it is verified."""
        return self.answer if self.status == "verified" else f"{self.answer}\n\n{self.status}: {' '.join(self.reasons)}"

    def __repr__(self) -> str:
        return f"<dsstar.Result {self.status}: {self.answer[:500]!r}>"

    def _repr_html_(self) -> str:
        from dsstar.drawing import as_html

        return as_html(self)

    def _target(self, folder: Path, name: str) -> Path:
        target = folder / name
        if not Path(os.path.abspath(target)).is_relative_to(os.path.abspath(folder)):
            raise DSStarError(say("python-server-odd-file"))
        given = [each.place for each in self.finished.inputs if isinstance(each.place, Path)]
        inputs = [*given, *(path / file for path in given for file in self.files)]
        if target.exists() and any(path.exists() and target.samefile(path) for path in inputs):
            raise InputError(say("python-would-replace", path=target))
        return target


async def _write_kept(files: dict[str, bytes], artifact: Artifact, target: Path) -> None:
    if artifact["name"] not in files:
        raise DSStarError(say("python-file-gone", name=artifact["name"]))
    target.write_bytes(files[artifact["name"]])


def _is_saved_analysis(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(_SAVED_BYTES)
    return not start or bool(_SAVED.search(start))


def _as_json(text: str) -> str:
    import yaml

    document = yaml.safe_load(text)
    return json.dumps(document | {"script": document["script"].split("\n")}, ensure_ascii=False, indent=2) + "\n"
