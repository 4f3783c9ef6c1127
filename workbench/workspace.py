"""One run's data, and the running of scripts on it. No language model is involved."""

import asyncio
import hashlib
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import msgspec

from workbench.catalog.catalog import Catalog
from workbench.catalog.japanese import in_japanese
from workbench.catalog.schema import File, ReadOptions
from workbench.checks.inputs import check_inputs
from workbench.checks.outputs import named_columns, named_outputs
from workbench.errors import InputError, SettingsError
from workbench.lake.groups import part_path
from workbench.lake.lake import Description, Lake
from workbench.limits import Limits
from workbench.sandbox import artifacts
from workbench.sandbox.client import Budget, Sandbox
from workbench.sandbox.failures import NOT_FOR_THIS_PROCESSOR, is_illegal_instruction
from workbench.sandbox.script import Chart, Execution, Script, Source

SCRIPT_PRELOAD = ("workbench.sandbox.runtime:warm",)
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
    "workbench.sandbox.figures:prepare",
)
# Signs that a script uses one of those. A wrong guess only costs time.
_LIBRARIES = re.compile(r"scipy|sklearn|statsmodels|openpyxl|excel|duckdb|sql\(|plot|plt|seaborn|\.hist|_matrix")
PRINTED_CHARS = 20_000  # kept beside a result
FEW_FILES = 10  # of so few, a run notes how each was read, used or not
MOST_NOTES = 100
_INSTALLED: WeakKeyDictionary[Sandbox, dict[str, str]] = WeakKeyDictionary()


@dataclass
class Bench:
    """What one owner's runs share."""

    catalog: Catalog
    sandbox: Sandbox
    turns: asyncio.Semaphore  # scripts that may run at once
    trainers: Sandbox
    training: asyncio.Lock  # a training uses every core, and its budget is in seconds
    limits: Limits
    cache: Path
    artifacts: Path  # files that scripts wrote, by content hash
    show_values: bool = True  # whether a model may be told cell values
    lean: Sandbox | None = None  # without the libraries that `sandbox` has ready, so that a child starts sooner

    async def libraries(self) -> dict[str, str]:
        """The versions of Python and of the libraries that scripts have, by name."""
        if (sandbox := self.sandbox) not in _INSTALLED:
            with tempfile.TemporaryDirectory(prefix="dsstar-") as folder:
                target, budget = "workbench.sandbox.libraries:installed", Budget(60, 1_024, 1, 1)
                outcome = await sandbox.call(target, None, reads=[], folder=Path(folder), budget=budget)
            if outcome.fault:
                raise SettingsError(f"The libraries for scripts cannot be listed. {outcome.message}")
            _INSTALLED[sandbox] = outcome.value
        return _INSTALLED[sandbox]

    def sandbox_for(self, code: str) -> Sandbox:
        return self.lean if self.lean and not _LIBRARIES.search(code) else self.sandbox


@dataclass
class Workspace:
    bench: Bench
    paths: Sequence[Path]
    options: ReadOptions = field(default_factory=ReadOptions)
    _lake: Lake | None = None

    async def lake(self) -> Lake:
        """The files as the catalog reads them. Raises `InputError` unless there is something to ask about."""
        if self._lake is None:
            files = await self.bench.catalog.read(self.paths, self.options)
            named = {path.resolve() for path in self.paths}
            broken = [file for file in files if file.error]
            if len(broken) < len(files):  # in a folder, a broken file is only reported
                broken = [file for file in broken if Path(file.path).resolve() in named]
            if broken:
                raise InputError(" ".join(f"{file.name}: {file.error}" for file in broken[:5]))
            self._lake = Lake(files, self.bench.limits)
        return self._lake

    async def execute(self, code: str, question: str = "") -> Execution:
        """Run `code`, confined, in a folder of its own. Whatever it does, this returns.

        The files that `question` asks for by name are looked into.
        """
        lake, limits = await self.lake(), self.bench.limits
        sources = sources_of(lake)
        for name, source in sources.items():
            if len(source.paths) == 1 and (name in code or name == lake.main_table) and "sql(" not in code:
                source.paths = [await self.bench.catalog.contiguous(lake.tables[name][0][1])]
        documents = {file.name: file.text_path for file in lake.files if file.text_path}
        script = Script(
            code,
            sources,
            lake.main_table,
            [file.name for file in lake.files],
            documents,
            limits.script_memory_mb,
            self.bench.show_values,
            named_outputs(question, (file.name for file in lake.files)),
            named_columns(question),
        )
        budget = Budget(
            limits.script_timeout,
            limits.script_memory_mb,
            limits.script_disk_mb,
            limits.script_files,
            limits.script_output_mb,
            limits.script_result_mb,
        )
        tables = {path for source in sources.values() for path in source.paths}
        readable = [*(file.path for file in lake.files), *tables, *documents.values()]
        async with self.bench.turns:
            with _folders(lake.files) as (data, folder):
                outcome = await self.bench.sandbox_for(code).call(
                    "workbench.sandbox.runtime:run",
                    script,
                    reads=[data, *map(Path, readable)],
                    folder=folder,
                    budget=budget,
                )
                if outcome.fault:
                    if is_illegal_instruction(outcome.message):
                        return Execution(error=f"{outcome.message} {NOT_FOR_THIS_PROCESSOR}", fault="environment")
                    limit = outcome.fault not in ("error", "crash")
                    return Execution(error=outcome.message, fault="limit" if limit else "script")
                try:
                    execution = msgspec.convert(outcome.value, Execution)
                    msgspec.json.decode(execution.value or "null")
                    msgspec.json.decode(execution.contents or "{}", type=dict)
                    msgspec.json.decode(execution.charts, type=list[Chart])
                except (msgspec.DecodeError, RecursionError) as error:
                    return Execution(error=f"Its result cannot be read as JSON: {error}", fault="script")
                execution.artifacts = [] if execution.error else artifacts.collect(folder, self.bench.artifacts)
        printed = outcome.printed.strip()
        execution.value = execution.value or _printed_value(printed)
        execution.printed = printed[-PRINTED_CHARS:]
        execution.findings += check_inputs(lake.files, execution.used, code)
        return execution

    async def call(self, target: str, payload: Any) -> Any:
        """Fixed code, with all that a script may read. Raises `InputError` if it does not finish."""
        lake, limits = await self.lake(), self.bench.limits
        readable = [path for file in lake.files for path in (file.path, *(table.path for table in file.tables))]
        budget = Budget(limits.script_timeout, 2 * limits.script_memory_mb, limits.script_disk_mb, limits.script_files)
        async with self.bench.turns:
            with _folders(lake.files) as (data, folder):
                reads = [data, *map(Path, readable)]
                outcome = await self.bench.sandbox.call(target, payload, reads=reads, folder=folder, budget=budget)
        if outcome.fault:
            raise InputError(f"The data could not be prepared for this. {outcome.message}")
        return outcome.value

    async def describe(self, question: str, tokens: int, focus: str = "", *, terse: bool = False) -> Description:
        """What a model is told of the files."""
        lake, bench = await self.lake(), self.bench
        return lake.describe(
            question,
            tokens=tokens,
            values=bench.show_values,
            focus=focus,
            memory_bytes=bench.limits.loadable_bytes,
            terse=terse,
        )

    def notes(self, used: list[str], japanese: bool = False) -> list[str]:
        """Which files could not be read, and what was assumed in reading those that a script `used`."""
        files, names = self._lake.files if self._lake else [], set(used)
        notes = [f"{file.name} could not be read: {file.error}" for file in files if file.error]
        files_by_note: dict[str, list[str]] = {}
        for file in files:
            for note in file.notes if file.name in names or len(files) <= FEW_FILES else []:
                files_by_note.setdefault(in_japanese(note) if japanese else note, []).append(file.name)
        for note, (first, *others) in files_by_note.items():
            notes.append(f"{first} and {len(others)} more: {note}" if others else f"{first}: {note}")
        more = (
            [f"{len(notes) - MOST_NOTES} more notes: `dsstar describe` shows all."] if len(notes) > MOST_NOTES else []
        )
        return notes[:MOST_NOTES] + more

    def kept_analysis(self, subject: str) -> str | None:
        """What the analyzer agent wrote about `subject`, such as a file's digest, if anything."""
        try:
            return self._analysis_path(subject).read_text("utf-8")
        except FileNotFoundError:
            return None

    def keep_analysis(self, subject: str, text: str) -> None:
        path = self._analysis_path(subject)
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as draft:
            draft.write(text)
        Path(draft.name).replace(path)

    def _analysis_path(self, subject: str) -> Path:
        return self.bench.cache / "analyses" / hashlib.sha256(f"1 {subject}".encode()).hexdigest()


def sources_of(lake: Lake) -> dict[str, Source]:
    return {
        name: Source(
            paths=[table.path for _, table in parts],
            files=[file.name for file, _ in parts],
            labels=[part_path(part) for part in parts],
            label_column=lake.source_column(name) if len(parts) > 1 else None,
            rows=sum(table.rows for _, table in parts),
        )
        for name, parts in lake.tables.items()
    }


@contextmanager
def _folders(files: list[File]) -> Iterator[tuple[Path, Path]]:
    """A folder of links to the inputs, and an empty working folder whose `data` leads to it."""
    root = Path(tempfile.mkdtemp(prefix="dsstar-"))
    try:
        data, work = root / "data", root / "work"
        for folder in (work, *{(data / file.name).parent for file in files}):
            folder.mkdir(parents=True, exist_ok=True)
        for file in files:
            (data / file.name).symlink_to(Path(file.path).absolute())
        (work / "data").symlink_to(data)
        yield data, work
    finally:
        shutil.rmtree(root, ignore_errors=True)


def _printed_value(printed: str) -> str:
    """What was printed, as JSON text: a number as that number, anything else as a string."""
    if re.fullmatch(r"-?(0|[1-9]\d{0,17})(\.\d+)?(e[+-]?\d\d?)?|True|False", printed):
        return printed.lower()
    return msgspec.json.encode(printed or None).decode()
