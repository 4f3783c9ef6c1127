"""Types a table's text columns, writes it as an Arrow file and describes it, in bounded memory.

The first batch suggests a rule for each column, and the table is written by those rules while the evidence of all
its cells is gathered. Where the whole disagrees with the start, the table is written once more.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import msgspec
import pyarrow as pa

from workbench.catalog.parallel import in_order
from workbench.catalog.pieces import Typed
from workbench.catalog.profile import Profile
from workbench.catalog.recipe import ColumnRecipe
from workbench.catalog.rows import describe_rows
from workbench.catalog.schema import Column, Note, ReadOptions, Table, unique
from workbench.catalog.values import native
from workbench.catalog.values.alike import survey_alike
from workbench.catalog.values.candidate import Candidate, is_open
from workbench.catalog.values.cells import GUARDED, NUMBER_WAYS, meaning
from workbench.catalog.values.notes import typing_notes
from workbench.catalog.values.rules import Rule, apply, choose, is_tidy, text_without_value
from workbench.catalog.values.survey import Evidence, Readings
from workbench.limits import MB
from workbench.messages.message import listed, message

Stream = Callable[[], Iterator[pa.RecordBatch]]

_BATCH_BYTES = 4 * MB  # smaller batches of a stream are joined up to this
# Each column of each batch has a fixed cost, so a wide table needs larger batches.
_COLUMN_BYTES, _WIDE_BATCH_BYTES = 32 * 1024, 128 * MB
_MANY_COLUMNS = 50
_LONGEST_NAME = 1_000  # a survey's question fits; a whole file on one line does not


@dataclass
class _Batch:
    """Some rows on their way to the file. The dictionaries hold the text columns, by position."""

    arrays: list[pa.Array]
    evidence: dict[int, Evidence] = field(default_factory=dict)
    readings: dict[int, Readings] = field(default_factory=dict)
    lost: dict[int, Counter[str]] = field(default_factory=dict)
    profiles: list[Profile] | None = None  # set once every column has been converted


def store(source: Typed, path: Path, options: ReadOptions) -> tuple[Table, list[Note]]:
    """The table's description, still without a name, and notes on every conversion."""
    spool = path.with_suffix(".spool")
    stream = _restartable(source, spool)
    delimiter = source.recipe.get("delimiter")
    batches = _joined(stream())
    head = next(batches)
    taken: set[str] = set()
    guarded = re.compile(GUARDED)
    given = (guarded.sub(r"\1", name[:_LONGEST_NAME]) for name in head.schema.names)
    names = [unique(name or f"column_{number}", taken) for number, name in enumerate(given, 1)]
    columns = _candidates(head, names, source.columns, dict(options.columns))
    first = _survey(head, columns)
    for index, column in columns.items():
        column.evidence, column.text_name = first.evidence[index], unique(column.text_name, taken)

    def chosen() -> dict[int, Rule]:
        return dict(zip(columns, choose(list(columns.values()), options, delimiter), strict=True))

    writing = _Writing(path, names, columns, chosen())
    for batch in writing.run(first, batches):
        for index, evidence in batch.evidence.items():
            columns[index].evidence |= evidence
    rules = chosen() if writing.batches > 1 else writing.rules
    if rules != writing.rules or writing.broken:
        writing = _Writing(path, names, columns, rules)
        batches = _joined(stream())
        for _ in writing.run(_survey(next(batches), columns), batches):
            pass
        assert not writing.broken, "rules chosen from every cell fit every cell"
    spool.unlink(missing_ok=True)

    described = [
        profile.column(name, writing.rows) for name, profile in zip(writing.names, writing.profiles, strict=True)
    ]
    for index, about in enumerate(described):
        about.unit = source.units.get(about.name)
        if index in rules:
            _annotate(about, rules[index], columns[index])
    notes = typing_notes(list(columns.values()), list(rules.values()), [writing.lost[index] for index in rules])
    doubted = {name for note in notes if note.doubt for name in note.columns}
    steps = {
        column.name: _step(rules[index], column, column.name in doubted)
        for index, column in columns.items()
        if "stored" not in column.evidence.traits
    }
    table = Table("", path.name, writing.rows, writing.bytes, described, source.sheet, list(source.context))
    table.recipe = source.recipe | {"columns": steps}
    describe_rows(table, pa.ipc.open_file(pa.memory_map(str(path))).read_all(), writing.profiles)
    return table, [*source.notes, *_native_notes(head.schema, names), *notes]


class _Writing:
    """One pass over a table, under fixed rules."""

    def __init__(self, path: Path, names: list[str], columns: dict[int, Candidate], rules: dict[int, Rule]) -> None:
        self._path, self._columns, self.rules = path, columns, rules
        self.names = names + [columns[index].text_name for index, rule in rules.items() if rule.keeps_text]
        self.broken = False  # a cell broke its column's rule, so the file is of no use
        self.rows = self.bytes = self.batches = 0
        self.profiles: list[Profile] = []
        self.lost: dict[int, Counter[str]] = defaultdict(Counter)

    def run(self, first: _Batch, rest: Iterator[pa.RecordBatch]) -> Iterator[_Batch]:
        """Writes all batches, and yields those after the first for their evidence."""
        self._convert(first)
        start = pa.record_batch(first.arrays, names=self.names)
        with pa.OSFile(str(self._path), "wb") as file, pa.ipc.new_file(file, start.schema) as writer:
            self._write(first, writer)
            if (second := next(rest, None)) is None:
                return
            for batch in in_order(lambda raw: self._convert(_survey(raw, self._columns)), chain([second], rest)):
                self._write(batch, writer)
                yield batch

    def _convert(self, batch: _Batch) -> _Batch:
        tidy = self._tidy(batch)
        for index, rule in self.rules.items():
            if index in tidy:
                continue
            applied = None if self.broken else apply(rule, batch.arrays[index], batch.readings[index])
            if applied is None:
                return batch
            if rule.keeps_text:
                batch.arrays.append(text_without_value(batch.arrays[index], applied[0]))
            batch.arrays[index], batch.lost[index] = applied
        batch.readings.clear()
        counting = [profile.counting for profile in self.profiles] or [True] * len(batch.arrays)
        batch.profiles = [Profile.of(*column) for column in zip(batch.arrays, counting, strict=True)]
        return batch

    def _tidy(self, batch: _Batch) -> set[int]:
        """The text columns of a wide table, if one look at them all finds nothing to change."""
        texts = {index: rule.missing for index, rule in self.rules.items() if rule.way is None}
        if len(texts) < _MANY_COLUMNS:
            return set()
        cells = pa.concat_arrays([batch.arrays[index] for index in texts])
        return set(texts) if is_tidy(cells, tuple(set(chain(*texts.values())))) else set()

    def _write(self, batch: _Batch, writer: pa.ipc.RecordBatchFileWriter) -> None:
        self.batches += 1
        if batch.profiles is None or self.broken:
            self.broken = True
            return
        stored = pa.record_batch(batch.arrays, names=self.names)
        writer.write_batch(stored)
        self.rows += stored.num_rows
        self.bytes += stored.nbytes
        for profile, more in zip(self.profiles, batch.profiles, strict=False):
            profile.add(more)
        self.profiles = self.profiles or batch.profiles
        for index, lost in batch.lost.items():
            self.lost[index] += lost


def _candidates(
    head: pa.RecordBatch, names: list[str], recipes: dict[str, ColumnRecipe], saved: dict[str, str]
) -> dict[int, Candidate]:
    """The columns that are to be typed, by position."""
    columns = {}
    for index, (name, values) in enumerate(zip(names, map(native.widen, head.columns), strict=True)):
        stated = recipes.get(name) or ColumnRecipe(name)
        if is_open(name, values, stated, saved.get(name)):
            values, stated = values.cast(pa.large_string()), msgspec.structs.replace(stated, decimal=".")
        if pa.types.is_timestamp(values.type):
            columns[index] = Candidate(
                name, values, ColumnRecipe(name, stated.type and "date", missing=stated.missing), None
            )
        elif native.is_text(values.type):
            columns[index] = Candidate(name, values, stated, saved.get(name))
    return columns


def _survey(raw: pa.RecordBatch, columns: dict[int, Candidate]) -> _Batch:
    batch = _Batch([native.widen(values) for values in raw.columns])
    free = (index for index, column in columns.items() if column.is_free)
    texts = {index: batch.arrays[index] for index in free if pa.types.is_large_string(batch.arrays[index].type)}
    for index, evidence, readings in survey_alike(texts):
        batch.evidence[index], batch.readings[index] = evidence, readings
    for index, column in columns.items():
        if index in batch.evidence:
            continue
        kind = batch.arrays[index].type
        if not (pa.types.is_large_string(kind) or pa.types.is_timestamp(kind)):
            batch.arrays[index] = batch.arrays[index].cast(pa.large_string())
        batch.evidence[index], batch.readings[index] = column.survey(batch.arrays[index])
    return batch


def _restartable(source: Typed, spool: Path) -> Stream:
    """A function that starts the source's batches afresh. There is always at least one."""
    data = source.data
    if callable(data):
        stream: Stream = data
        return stream
    empty = [pa.RecordBatch.from_pylist([], schema=data.schema)]
    if isinstance(data, pa.Table):
        return lambda: iter(data.combine_chunks().to_batches() or empty)
    with pa.OSFile(str(spool), "wb") as file, pa.ipc.new_stream(file, data.schema) as writer:
        for batch in chain(empty, data):
            writer.write_batch(batch)
    return lambda: iter(pa.ipc.open_stream(pa.OSFile(str(spool))))


def _joined(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    held: list[pa.RecordBatch] = []
    size = 0
    for batch in batches:
        held.append(batch)
        size += batch.get_total_buffer_size()
        if size >= max(_BATCH_BYTES, min(_COLUMN_BYTES * batch.num_columns, _WIDE_BATCH_BYTES)):
            yield pa.concat_batches(held) if len(held) > 1 else batch
            held, size = [], 0
    if held:
        yield pa.concat_batches(held) if len(held) > 1 else held[0]


def _annotate(column: Column, rule: Rule, candidate: Candidate) -> None:
    if rule.unit and None not in candidate.evidence.units:
        column.unit = rule.unit
    if rule.doubt == "ambiguous dates" or rule.doubt == "ambiguous numbers":
        column.holds = rule.doubt
    elif rule.doubt in ("mixed", "units"):
        numbers = sum(bool(NUMBER_WAYS & meaning(text).values.keys()) for text in candidate.sample)
        column.holds = "numbers" if 2 * numbers > len(candidate.sample) else None


def _step(rule: Rule, column: Candidate, doubted: bool) -> dict[str, object]:
    """A column's line in the recipe."""
    if rule.way in NUMBER_WAYS:
        step: dict[str, object] = {"type": "date" if rule.serial else "number", "decimal": rule.way}
    elif rule.way and rule.way != "boolean":
        step = {"type": "date", "date_order": rule.way}
    else:
        step = {"type": rule.way or "text"}
    extras = {
        "serial": rule.serial,
        "zone": rule.zone,
        "missing": list(rule.missing or column.stated.missing),
        "doubt": rule.doubt,  # why it stays text
        "settled": rule.settled,
        "open": doubted,
    }
    return step | {key: value for key, value in extras.items() if value}


def _native_notes(schema: pa.Schema, names: list[str]) -> list[Note]:
    changed: dict[str, list[str]] = defaultdict(list)
    for kind, name in zip(schema.types, names, strict=True):
        if code := native.change(kind):
            changed[code].append(name)
    return [Note(message(code, columns=listed(named)), columns=tuple(named)) for code, named in changed.items()]
