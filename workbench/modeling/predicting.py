"""The main process's side of a prediction: it matches a table to a model, and has the sandbox predict its rows."""

import contextlib
import dataclasses
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from workbench.catalog.schema import ReadOptions
from workbench.errors import InputError
from workbench.lake.groups import Part
from workbench.lake.lake import Lake
from workbench.messages.message import Message, listed, message
from workbench.messages.voice import Voice
from workbench.modeling import building, client, tables
from workbench.modeling.records import (
    MODEL_FILE,
    MODEL_VERSION,
    PREDICTIONS_FILE,
    Kind,
    ModelReading,
    PredictionJob,
    Wanted,
)
from workbench.runner import folders
from workbench.runner.workspace import Workspace
from workbench.sandbox.seam import AnySandbox
from workbench.source.source import Source

EMPTY_ROWS = "layout-empty-rows"  # the reader's note that it left them out, which a prediction does not


@dataclass
class StoredModel:
    files: dict[str, Path]  # those of its folder, by name
    header: ModelReading
    alphabet: str  # the characters beyond ASCII in its names and categories

    def voice_for(self, caller: Voice) -> Voice:
        """A model that was built in Japanese speaks it to any caller: English is also what no choice comes to."""
        return Voice("ja", caller.way) if self.header.japanese else caller


@dataclass
class Predicted:
    path: Path
    rows: int
    read: list[Path]  # the files that they came from
    doubts: list[Message]  # the reader's, about the rows or about a column that the model uses
    notes: list[Message]


class _Versioned(msgspec.Struct):
    version: int


def open_model(files: dict[str, Path]) -> StoredModel:
    try:
        content = files[MODEL_FILE].read_bytes()
        if (version := msgspec.json.decode(content, type=_Versioned).version) != MODEL_VERSION:
            raise InputError("prediction-newer-format", version=version, known=MODEL_VERSION)
        alphabet = "".join(character for character in set(content.decode()) if not character.isascii())
        return StoredModel(files, msgspec.json.decode(content, type=ModelReading), alphabet)
    except (KeyError, ValueError, msgspec.DecodeError):
        raise InputError("prediction-not-a-model") from None


@contextlib.asynccontextmanager
async def predictions(
    workspace: Workspace, sandbox: AnySandbox, model: StoredModel, table: str | None, wanted: Wanted
) -> AsyncIterator[Predicted]:
    """The file lasts as long as the context."""
    runner, limits = workspace.runner, workspace.runner.limits
    options = _with_encodings_for(model.alphabet, workspace.source.options)
    files = {name: str(path.resolve()) for name, path in model.files.items()}
    job = PredictionJob(files, typed=[], written=[], names=[], gaps=[], wanted=wanted)
    if model.header.building:
        source = _reading(workspace.source, options, model.header.building.date_orders)
        rows = await _built_rows(dataclasses.replace(workspace, source=source), model.header, job)
    else:
        rows = await _given_rows(workspace.source, options, model.header, table, job)
    reads = [*job.files.values(), *(part.path for part in job.typed + job.written)]
    async with runner.turns:
        with folders.empty(runner.scratch) as folder:
            warnings = await client.call(sandbox, "predict", job, reads, folder, limits.max_training_seconds, limits)
            if (path := folder / PREDICTIONS_FILE).is_symlink():
                raise InputError("prediction-damaged", cause=message("prediction-file-changed", name=path.name))
            notes = [*msgspec.convert(warnings, list[Message]), *rows.notes]
            yield dataclasses.replace(rows, path=path, notes=notes)


async def _given_rows(
    given: Source, options: ReadOptions, header: ModelReading, table: str | None, job: PredictionJob
) -> Predicted:
    """Gives the job the rows of a table. What it returns has no path yet."""
    inputs = header.inputs
    # What was text in training stays text, even where these rows hold only digits; and a number stays a number.
    types = {name: "number" if kind == "number" else "text" for name, kind in inputs.items() if kind != "date"}
    source = _reading(given, options, types | header.date_orders)
    lake = await source.lake()
    table = tables.choose_table(lake, table, list(inputs))
    await source.fetch(table)
    parts, columns = lake.tables[table], tables.columns_of(lake, table)
    job.names = _matched(inputs, list(columns))
    tables.refuse_ambiguous(columns[name] for name in job.names if name)
    if not (rows := sum(part.rows for _, part in parts)):
        raise InputError("prediction-no-rows")

    as_written = await _reading(source, options, {c.name: "text" for _, part in parts for c in part.columns}).lake()
    job.typed, job.written = tables.stored(parts), tables.stored(_same_rows(parts, as_written))
    job.gaps = parts[0][1].recipe.get("empty_rows", []) if len(parts) == 1 else []
    doubts = tables.doubts_of(lake, table, set(job.names))
    told = [dict(doubt.values).get("text", doubt) for doubt in doubts]  # a doubt is told once
    remarks = [note for note in source.notes(tables.files_of(lake, table)) if dict(note.values).get("text") not in told]
    if job.gaps:
        remarks = [note for note in remarks if not _tells_of(note, EMPTY_ROWS)]
    return Predicted(Path(), rows + len(job.gaps), [Path(file.path) for file, _ in parts], doubts, remarks)


async def _built_rows(workspace: Workspace, header: ModelReading, job: PredictionJob) -> Predicted:
    """The same for the rows that the model's own script makes from raw tables."""
    assert header.building
    made, script = await building.to_predict_from(header.building, workspace)
    lake, built = await workspace.source.lake(), made.built
    if not built.rows:
        raise InputError("prediction-no-rows")
    job.typed, job.written, job.names = [made.file], [made.file], _matched(header.inputs, built.columns)
    read = [Path(file.path) for name in made.tables for file, _ in lake.tables[name]]
    as_of = message("building-as-of", days=built.horizon_days, cutoff=built.cutoffs[-1])
    return Predicted(Path(), built.rows, read, made.doubts(lake, script), [as_of])


def _with_encodings_for(alphabet: str, options: ReadOptions) -> ReadOptions:
    """A few rows may be too little to tell an encoding by, so rule out those that cannot spell the model's words."""

    def spells(encoding: str) -> bool:
        with contextlib.suppress(LookupError):  # the catalog reports that
            return 2 * len(alphabet.encode(encoding, "ignore").decode(encoding)) >= len(alphabet)
        return True

    return msgspec.structs.replace(options, encodings=tuple(filter(spells, options.encodings)))


def _reading(source: Source, options: ReadOptions, types: dict[str, str]) -> Source:
    options = msgspec.structs.replace(options, columns=tuple(types.items()))
    return dataclasses.replace(source, options=options, read=None)


def _same_rows(parts: list[Part], other: Lake) -> list[Part]:
    """The parts as `other` reads them; but as they are if that finds other rows, as it may of a large file's totals."""
    found = {(table.name, table.rows): (file, table) for file in other.files for table in file.tables}
    wanted = [(table.name, table.rows) for _, table in parts]
    return [found[key] for key in wanted] if found.keys() >= set(wanted) else parts


def _matched(inputs: dict[str, Kind], columns: list[str]) -> list[str]:
    """The table's name for each input: the same, or the same but for case and width.

    The reader keeps a date column's odd cells in `NAME_text`. Rows that have none lack that, and its name is empty.
    """
    optional = {f"{name}_text" for name, kind in inputs.items() if kind == "date"}
    spare = {tables.plain(name): name for name in columns if name not in inputs}
    names = {name: name if name in columns else spare.get(tables.plain(name), "") for name in inputs}
    if missing := [wanted for wanted, found in names.items() if not found and wanted not in optional]:
        hint = tables.suggestion(missing[0], list(spare.values())) or ""
        raise InputError("prediction-missing-columns", names=listed(map(repr, missing), 30), hint=hint)
    return list(names.values())


def _tells_of(note: Message, code: str) -> bool:
    """Whether the note has this code, or quotes one that has."""
    return note.code == code or any(isinstance(part, Message) and _tells_of(part, code) for _, part in note.values)
