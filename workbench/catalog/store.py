"""Types a table's text columns, writes it as an Arrow file and describes it, in bounded memory.

The first batch suggests a rule for each column, and the table is written by those rules while the evidence of all
its cells is gathered. Where the whole disagrees with the start, the table is written once more.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import pyarrow as pa

from workbench.catalog.parallel import in_order
from workbench.catalog.pieces import Typed
from workbench.catalog.profile import Profile, shown
from workbench.catalog.schema import Column, Note, ReadOptions, Table, unique
from workbench.catalog.values import native
from workbench.catalog.values.cells import NUMBER_WAYS, meaning
from workbench.catalog.values.notes import listed, typing_notes
from workbench.catalog.values.rules import Candidate, Rule, apply, choose
from workbench.catalog.values.survey import Evidence, Readings, sample, survey
from workbench.limits import MB

Stream = Callable[[], Iterator[pa.RecordBatch]]

_BATCH_BYTES = 4 * MB  # smaller batches of a stream are joined up to this
_SAMPLE_ROWS = 3
_LONGEST_NAME = 1_000  # a survey's question fits; a whole file on one line does not


@dataclass
class _Batch:
    """Some rows on their way to the file. The dictionaries hold the text columns, by position."""

    arrays: list[pa.Array]
    evidence: dict[int, Evidence] = field(default_factory=dict)
    readings: dict[int, Readings] = field(default_factory=dict)
    lost: dict[int, Counter[str]] = field(default_factory=dict)
    profiles: list[Profile] | None = None  # set once every column has been converted


def store(source: Typed, path: Path, options: ReadOptions) -> tuple[Table, list[Note | str]]:
    """The table's description, still without a name, and notes on every conversion."""
    spool = path.with_suffix(".spool")
    stream = _restartable(source, spool)
    delimiter = source.recipe.get("delimiter")
    batches = _joined(stream())
    head = next(batches)
    taken: set[str] = set()
    names = [
        unique(name[:_LONGEST_NAME] or f"column_{number}", taken) for number, name in enumerate(head.schema.names, 1)
    ]
    first = _survey(head, {})
    columns = {i: Candidate(names[i], evidence, sample(first.arrays[i])) for i, evidence in first.evidence.items()}

    def chosen() -> dict[int, Rule]:
        return dict(zip(columns, choose(list(columns.values()), options, delimiter), strict=True))

    writing = _Writing(path, names, chosen())
    for batch in writing.run(first, batches, columns):
        for index, evidence in batch.evidence.items():
            columns[index].evidence |= evidence
    rules = chosen() if writing.batches > 1 else writing.rules
    if rules != writing.rules or writing.broken:
        writing = _Writing(path, names, rules)
        batches = _joined(stream())
        for _ in writing.run(_survey(next(batches), columns), batches, columns):
            pass
        assert not writing.broken, "rules chosen from every cell fit every cell"
    spool.unlink(missing_ok=True)

    described = [profile.column(name, writing.rows) for name, profile in zip(names, writing.profiles, strict=True)]
    for index, column in enumerate(described):
        column.unit = source.units.get(column.name)
        if index in rules:
            _annotate(column, rules[index], columns[index])
    recipe = source.recipe | {"columns": {names[index]: _step(rule) for index, rule in rules.items()}}
    table = Table("", path.name, writing.rows, writing.bytes, described, source.sheet, list(source.context))
    table.sample, table.recipe = writing.sample, recipe
    notes = typing_notes(list(columns.values()), list(rules.values()), [writing.lost[index] for index in rules])
    return table, [*source.notes, *_native_notes(head.schema, names), *notes]


class _Writing:
    """One pass over a table, under fixed rules."""

    def __init__(self, path: Path, names: list[str], rules: dict[int, Rule]) -> None:
        self._path, self._names, self.rules = path, names, rules
        self.broken = False  # a cell broke its column's rule, so the file is of no use
        self.rows = self.bytes = self.batches = 0
        self.profiles: list[Profile] = []
        self.lost: dict[int, Counter[str]] = defaultdict(Counter)
        self.sample: list[list[str | None]] = []

    def run(self, first: _Batch, rest: Iterator[pa.RecordBatch], columns: dict[int, Candidate]) -> Iterator[_Batch]:
        """Writes all batches, and yields those after the first for their evidence."""
        self._convert(first)
        start = pa.record_batch(first.arrays, names=self._names)
        rows = zip(*(shown(values.slice(0, _SAMPLE_ROWS)) for values in first.arrays), strict=True)
        self.sample = [list(row) for row in rows]
        with pa.OSFile(str(self._path), "wb") as file, pa.ipc.new_file(file, start.schema) as writer:
            self._write(first, writer)
            if (second := next(rest, None)) is None:
                return
            for batch in in_order(lambda raw: self._convert(_survey(raw, columns)), chain([second], rest)):
                self._write(batch, writer)
                yield batch

    def _convert(self, batch: _Batch) -> _Batch:
        for index, rule in self.rules.items():
            applied = None if self.broken else apply(rule, batch.arrays[index], batch.readings[index])
            if applied is None:
                return batch
            batch.arrays[index], batch.lost[index] = applied
        batch.readings.clear()
        counting = [profile.counting for profile in self.profiles] or [True] * len(batch.arrays)
        batch.profiles = [Profile.of(*column) for column in zip(batch.arrays, counting, strict=True)]
        return batch

    def _write(self, batch: _Batch, writer: pa.ipc.RecordBatchFileWriter) -> None:
        self.batches += 1
        if batch.profiles is None or self.broken:
            self.broken = True
            return
        stored = pa.record_batch(batch.arrays, names=self._names)
        writer.write_batch(stored)
        self.rows += stored.num_rows
        self.bytes += stored.nbytes
        for profile, more in zip(self.profiles, batch.profiles, strict=False):
            profile.add(more)
        self.profiles = self.profiles or batch.profiles
        for index, lost in batch.lost.items():
            self.lost[index] += lost


def _survey(raw: pa.RecordBatch, known: dict[int, Candidate]) -> _Batch:
    batch = _Batch([native.widen(values) for values in raw.columns])
    for index, values in enumerate(batch.arrays):
        if pa.types.is_large_string(values.type):
            ways = known[index].evidence.ways if known else Evidence.ways
            batch.evidence[index], batch.readings[index] = survey(values, ways)
            if values.null_count:
                batch.evidence[index].traits.add("gaps")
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
        if size >= _BATCH_BYTES:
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


def _step(rule: Rule) -> dict[str, object]:
    """A column's line in the recipe."""
    if rule.way in NUMBER_WAYS:
        step: dict[str, object] = {"type": "date" if rule.serial else "number", "decimal": rule.way}
    elif rule.way and rule.way != "boolean":
        step = {"type": "date", "date_order": rule.way}
    else:
        step = {"type": rule.way or "text"}
    extras = {"serial": rule.serial, "zone": rule.zone, "missing": list(rule.missing), "doubt": rule.doubt}
    return step | {key: value for key, value in (extras | {"settled": rule.settled}).items() if value}


def _native_notes(schema: pa.Schema, names: list[str]) -> list[str]:
    changed: dict[str, list[str]] = defaultdict(list)
    for kind, name in zip(schema.types, names, strict=True):
        if sentence := native.change(kind):
            changed[sentence].append(name)
    return [sentence.format(listed(columns)) for sentence, columns in changed.items()]
