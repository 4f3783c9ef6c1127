"""Runs scripts in a sandbox: on this machine, or in a session of Azure's. It judges nothing."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import msgspec

from workbench.checks.outputs import named_columns, named_outputs
from workbench.errors import InputError, SettingsError
from workbench.lake.groups import part_path
from workbench.lake.lake import Lake
from workbench.lake.parts import respellings
from workbench.limits import Limits
from workbench.messages.message import Message, message, sentences
from workbench.runner import folders
from workbench.sandbox import artifacts
from workbench.sandbox.client import Budget, Outcome
from workbench.sandbox.script import Artifact, Chart, Execution, Loadable, Script
from workbench.sandbox.seam import AnySandbox
from workbench.source.source import Source
from workbench.text.cleaning import clean

SCRIPT_PRELOAD = ("workbench.runtime.run:warm",)
LEAN_PRELOAD = (*SCRIPT_PRELOAD, "workbench.runtime.run:rehearse")  # where many short scripts will run
# Worth their second of imports only in a process that runs many scripts.
LIBRARY_PRELOAD = (
    "scipy.stats",
    "sklearn.ensemble",
    "sklearn.linear_model",
    "sklearn.cluster",
    "statsmodels.api",
    "openpyxl",
    "duckdb",
    "pyarrow.dataset",  # DuckDB imports it to read a table
    "workbench.runtime.figures:prepare",
)
# Signs that a script uses one of those. A wrong guess only costs time.
_LIBRARIES = re.compile(
    r"scipy|sklearn|statsmodels|openpyxl|excel|duckdb|sql\(|plot|plt|seaborn|\.hist|_matrix|forecast\("
)
PRINTED_CHARS = 20_000  # kept beside a result
LOOK_SECONDS, LOOK_CHARS = 20, 4_000
_INSTALLED: WeakKeyDictionary[AnySandbox, dict[str, str]] = WeakKeyDictionary()


@dataclass
class LocalRunner:
    sandbox: AnySandbox
    trainers: AnySandbox
    turns: AbstractAsyncContextManager[object]  # entered by each script, so that only so many run at once
    limits: Limits
    artifacts: Path  # files that scripts wrote, by content hash
    scratch: Path | None = None  # where the working folders are made
    show_values: bool = True  # whether a model may be told cell values
    lean: AnySandbox | None = None  # without the libraries that `sandbox` has ready, so that a child starts sooner
    timezone: str | None = None  # in which scripts read the clock; else the server's

    @property
    def confined(self) -> bool:
        return self.sandbox.confined

    async def execute(
        self, source: Source, code: str, question: str = "", parameters: dict[str, Any] | None = None
    ) -> Execution:
        """Run `code`, confined, in a folder of its own. Whatever it does, this returns.

        The files that `question` asks for by name are looked into. Raises `InputError` if a database is lost.
        """
        seconds = self.limits.script_timeout
        async with self._ran("run", source, code, question, seconds, parameters or {}) as (outcome, folder):
            execution = _execution(outcome)
            if not execution.error:
                execution.artifacts = await asyncio.to_thread(artifacts.collect, folder, self.artifacts)
        return execution

    async def look(self, source: Source, code: str) -> str:
        """For a model: what a snippet printed, its last expression and its error. Nothing is checked or kept."""
        seconds = min(LOOK_SECONDS, self.limits.script_timeout)
        async with self._ran("look", source, code, "", seconds, {}) as (outcome, _):
            printed = outcome.printed.rstrip()
        if len(printed) > LOOK_CHARS:
            head = printed[:LOOK_CHARS]
            head = head.rpartition("\n")[0] or head.rpartition(", ")[0] or head  # half a private value escapes masking
            printed = f"{head}\n{message('script-printout-cut', more=len(printed) - len(head))}"
        error = outcome.message or msgspec.convert(outcome.value, Message | None)
        return f"{printed}\n{error or ''}".strip("\n") or str(message("script-printed-nothing"))

    @asynccontextmanager
    async def _ran(
        self, job: str, source: Source, code: str, question: str, seconds: float, parameters: dict[str, Any]
    ) -> AsyncIterator[tuple[Outcome, Path]]:
        """The outcome of `job` in runtime/run.py, while its folder is still there."""
        lake, limits = await source.lake(), self.limits
        tables = loadables(lake)
        for name, table in tables.items():
            if len(table.paths) == 1 and (name in code or name == lake.main_table) and "sql(" not in code:
                table.paths = [await source.whole(lake.tables[name][0][1])]
        documents = {file.name: file.text_path for file in lake.files if file.text_path}
        script = Script(
            clean(code),
            tables,
            lake.main_table,
            [file.name for file in lake.files],
            documents,
            limits.script_memory_mb,
            self.show_values,
            clean(question),
            named_outputs(clean(question), (file.name for file in lake.files)),
            named_columns(clean(question)),
            parameters=parameters,
            timezone=self.timezone,
            databases={file.name: file.dialect for file in lake.files if file.product},
        )
        budget = Budget(
            seconds,
            limits.script_memory_mb,
            limits.script_disk_mb,
            limits.script_files,
            limits.script_output_mb,
            limits.script_result_mb,
        )
        stored = {path for table in tables.values() for path in (*table.paths, *table.totals) if path}
        files, answer = [file for file in lake.files if not file.product], await source.answer()
        readable = [*(file.path for file in files), *stored, *documents.values()]
        sandbox = self.lean if self.lean and not _LIBRARIES.search(code) else self.sandbox
        async with self.turns:
            with folders.with_inputs(files, self.scratch) as (data, folder):
                reads = [data, *map(Path, readable)]
                target = f"workbench.runtime.run:{job}"
                yield (
                    await sandbox.call(target, script, reads=reads, folder=folder, budget=budget, answer=answer),
                    folder,
                )

    async def call(self, source: Source, target: str, payload: Any) -> Any:
        """Fixed code, with all that a script may read. Raises `InputError` if it does not finish."""
        lake, limits = await source.lake(), self.limits
        files, answer = [file for file in lake.files if not file.product], await source.answer()
        readable = [file.path for file in files]
        readable += [table.path for file in lake.files for table in file.tables if table.path]
        readable += [table.totals_path for file in lake.files for table in file.tables if table.totals]
        budget = Budget(limits.script_timeout, 2 * limits.script_memory_mb, limits.script_disk_mb, limits.script_files)
        async with self.turns:
            with folders.with_inputs(files, self.scratch) as (data, folder):
                reads = [data, *map(Path, readable)]
                sandbox = self.lean or self.sandbox
                outcome = await sandbox.call(target, payload, reads=reads, folder=folder, budget=budget, answer=answer)
        if outcome.fault:
            raise InputError(sentences(message("sandbox-not-prepared"), outcome.message))
        return outcome.value

    async def libraries(self) -> dict[str, str]:
        """Where scripts have a Python of their own: its version and those of its libraries, by name."""
        if not self.sandbox.python:
            return {}
        if self.sandbox not in _INSTALLED:
            with folders.empty(self.scratch) as folder:
                target, budget = "workbench.runtime.libraries:installed", Budget(60, 1_024, 1, 1)
                outcome = await self.sandbox.call(target, None, reads=[], folder=folder, budget=budget)
            if outcome.fault:
                raise SettingsError(sentences(message("sandbox-no-library-list"), outcome.message))
            _INSTALLED[self.sandbox] = outcome.value
        return _INSTALLED[self.sandbox]

    def keep(self, name: str, content: bytes) -> Artifact:
        """Store a file that our own code made, such as a report."""
        return artifacts.keep(name, content, self.artifacts)

    def content(self, artifact: Artifact) -> bytes:
        return (self.artifacts / artifact.digest).read_bytes()


def loadables(lake: Lake) -> dict[str, Loadable]:
    return {
        name: Loadable(
            paths=[table.path for _, table in parts if table.path],
            files=[file.name for file, _ in parts],
            labels=[part_path(part) for part in parts],
            label_column=lake.source_column(name) if len(parts) > 1 else None,
            rows=sum(table.rows for _, table in parts),
            renames=respellings(parts) if len(parts) > 1 else [],
            totals=[table.totals_path if table.totals else None for _, table in parts],
            remote=remote.written if (remote := parts[0][1].remote) else "",
        )
        for name, parts in lake.tables.items()
    }


def _execution(outcome: Outcome) -> Execution:
    if outcome.fault:
        if outcome.is_for_another_processor:
            return Execution(error=outcome.message, fault="environment")
        return Execution(error=outcome.message, fault="script" if outcome.fault in ("error", "crash") else "limit")
    try:
        execution = msgspec.convert(outcome.value, Execution)
        msgspec.json.decode(execution.value or "null", type=msgspec.Raw)
        msgspec.json.decode(execution.contents or "{}", type=dict[str, msgspec.Raw])
        msgspec.json.decode(execution.charts, type=list[Chart])
        for forecast in execution.forecasts:
            msgspec.json.decode(forecast.figures, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError) as error:
        return Execution(error=message("script-result-unreadable", cause=str(error)), fault="script")
    printed = outcome.printed.strip()
    execution.value = execution.value or _printed_value(printed)
    if len(printed) > PRINTED_CHARS:
        tail = printed[-PRINTED_CHARS:]
        printed = tail.partition("\n")[2] or tail.partition(", ")[2] or tail
    execution.printed = printed
    return execution


def _printed_value(printed: str) -> str:
    """What was printed, as JSON text: a number as that number, anything else as a string."""
    if re.fullmatch(r"-?(0|[1-9]\d{0,17})(\.\d{1,20})?(e[+-]?\d\d?)?|True|False", printed):
        return printed.lower()
    return msgspec.json.encode(printed or None).decode()
