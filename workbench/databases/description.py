"""A database as one file of the lake. Its catalogue is read afresh for each run; samples are cached, and taken late."""

import time
from collections.abc import Iterable

import msgspec
import pyarrow as pa
import pyarrow.compute as pc
from sqlglot import exp

from workbench.catalog.cache import Cache, key_of
from workbench.catalog.profile import Profile
from workbench.catalog.rows import describe_rows
from workbench.catalog.schema import Column, File, Note, Reference, Remote, Table
from workbench.databases.database import Database
from workbench.databases.structure import Field, Relation
from workbench.errors import InputError
from workbench.messages.message import listed, message

SAMPLE_VERSION = 2  # part of every cache key
SAMPLE_ROWS = 1_000
SAMPLE_SECONDS = 2  # for one table, which may be locked
_SAMPLE_CELLS = 50_000
_CELL_CHARS = 500
_CELL_BYTES = 16  # a rough mean, by which to tell whether a table can be loaded
_EMPTY_TYPES = {"date": pa.timestamp("us"), "text": pa.large_string(), "boolean": pa.bool_()}


class Described:
    def __init__(self, database: Database, cache: Cache) -> None:
        """`database` is open. Raises `InputError` if it has no table to ask about."""
        self.database, self._cache = database, cache
        self.samples: dict[Relation, pa.Table] = {}
        self._tried: set[Relation] = set()
        structure, target = database.structure, database.target
        allowed = [relation for relation in structure.relations if relation.is_allowed]
        self.tables = {relation: self._table(relation) for relation in allowed if relation.fields}
        self._relations = {structure.written(relation): relation for relation in self.tables}
        hidden = listed(relation.label for relation in allowed if not relation.fields)
        if not self.tables:
            code = "database-no-grants" if allowed else "database-no-tables"
            raise InputError(code, name=target.name, tables=hidden)
        identity = key_of(target.identity)
        # Facts are learnt by digest, and those about a database are kept for a day.
        shape = [(table.name, [column.name for column in table.columns]) for table in self.tables.values()]
        digest = key_of(identity, shape, time.strftime("%F"))
        self.file = File(
            target.name,
            str(cache.folder / key_of(identity, target.schemas, target.tables, target.excluded)),
            "database",
            digest,
            0,
            list(self.tables.values()),
        )
        self.file.product, self.file.dialect = structure.product, structure.dialect
        if len(allowed) > len(self.tables):
            self.file.notes.append(Note(message("database-left-out", tables=hidden)))
        if not database.engine.has_snapshot:
            self.file.notes.append(Note(message("database-no-snapshot")))

    def relation(self, written: str) -> Relation:
        return self._relations[written]

    async def whole(self, relation: Relation, limit: int | None = None) -> pa.Table:
        """Every column that the login may read."""
        rows = (await self.database.query(self._select(relation, relation.fields, "", limit))).rows
        return _typed(rows, relation.fields)

    async def sample(self, relations: Iterable[Relation]) -> None:
        """Add to their tables what some rows show. A view is not read: its first row may cost as much as all."""
        deadline = time.monotonic() + self.database.limits.sample_timeout
        for relation in relations:
            if relation.is_view or relation in self._tried or self.tables[relation].path:
                continue
            found = self._cached(relation)
            if not found and time.monotonic() < deadline:
                found = await self._sampled(relation)
            self._tried.add(relation)
            if found:
                self.samples[relation] = found[0]
                _add_sample(self.tables[relation], found[1])

    def _table(self, relation: Relation) -> Table:
        structure = self.database.structure
        columns = [
            Column(each.name, each.kind, 0, each.is_integer, declared=each.declared, comment=each.comment)
            for each in relation.fields
        ]
        references = [
            Reference(key.columns, structure.written(other), key.keys)
            for key in relation.references
            for other in structure.find(key.schema, key.table)[:1]
            if other.is_allowed and other.fields
        ]
        remote = Remote(structure.written(relation), relation.is_view, relation.comment, references)
        rows = relation.rows or 0
        table = Table(relation.label, "", rows, rows * len(columns) * _CELL_BYTES, columns, relation.label)
        table.key, table.remote = relation.keys[0] if relation.keys else [], remote
        return table

    def _select(self, relation: Relation, fields: list[Field], sampling: str, limit: int | None) -> str:
        structure = self.database.structure
        columns = [structure.quoted(field.name) for field in fields]
        source = f"{structure.written(relation)} {sampling}"
        if limit is None:
            return f"SELECT {', '.join(columns)} FROM {source}"
        select = exp.select(*columns, dialect=structure.dialect).from_(source, dialect=structure.dialect)
        return select.limit(limit).sql(structure.dialect)

    def _name_in_cache(self, relation: Relation) -> tuple[str, bytes]:
        """With what must be the same for a sample to stand."""
        name = key_of(SAMPLE_VERSION, self.database.target.identity, relation.schema, relation.name)
        return f"{name}.sample", key_of(relation.changes, [(f.name, f.declared) for f in relation.fields]).encode()

    def _cached(self, relation: Relation) -> tuple[pa.Table, Table] | None:
        name, state = self._name_in_cache(relation)
        try:
            if time.time() - (self._cache.folder / name).stat().st_mtime > self.database.limits.sample_max_age:
                return None
            rows = pa.ipc.open_file((self._cache.folder / name).read_bytes()).read_all()
            about = rows.schema.metadata
            return (rows, msgspec.json.decode(about[b"table"], type=Table)) if about[b"state"] == state else None
        except (OSError, ValueError, LookupError, TypeError):
            return None

    async def _sampled(self, relation: Relation) -> tuple[pa.Table, Table] | None:
        fields = [field for field in relation.fields if field.kind != "binary"]
        most = max(20, min(SAMPLE_ROWS, _SAMPLE_CELLS // len(relation.fields), self.database.limits.max_query_rows - 1))
        sampling = self.database.engine.sampling(relation, most)
        try:
            text = self._select(relation, fields, sampling, most + 1)
            rows = (await self.database.query(text, SAMPLE_SECONDS, watched=False)).rows
        except InputError:  # a query on it will say why; meanwhile its description says that it was not sampled
            return None
        rows = _shortened(_typed(rows, fields))
        table = _profiled(rows, self.tables[relation].columns, is_whole=len(rows) <= most and not sampling)
        name, state = self._name_in_cache(relation)
        rows = rows.replace_schema_metadata({"state": state, "table": msgspec.json.encode(table)})
        with pa.ipc.new_file(written := pa.BufferOutputStream(), rows.schema) as writer:
            writer.write_table(rows)
        self._cache.write(name, written.getvalue().to_pybytes())
        return rows, table


def store(rows: pa.Table, table: Table, descriptor: int, *, is_whole: bool) -> None:
    """Write a table's rows to the open file, and describe the table by them."""
    with open(descriptor, "wb") as file, pa.ipc.new_file(file, rows.schema) as writer:
        writer.write_table(rows := rows.combine_chunks())
    _add_sample(table, _profiled(rows, table.columns, is_whole=is_whole))


def _typed(rows: pa.Table, fields: list[Field]) -> pa.Table:
    """A column with no value has only its declared type to go by."""
    for place, field in enumerate(fields):
        if rows.column(place).null_count == len(rows) and field.kind in _EMPTY_TYPES:
            rows = rows.set_column(place, field.name, pa.nulls(len(rows), _EMPTY_TYPES[field.kind]))
    return rows


def _shortened(rows: pa.Table) -> pa.Table:
    columns = [
        pc.utf8_slice_codeunits(column, 0, _CELL_CHARS) if pa.types.is_large_string(column.type) else column
        for column in rows.columns
    ]
    return pa.table(columns, rows.column_names)


def _profiled(rows: pa.Table, declared: list[Column], *, is_whole: bool) -> Table:
    """The sample as a table of its own, with a blank column for each that was not read."""
    cells = {
        column.name: pa.nulls(len(rows), pa.binary()) if column.type == "binary" else rows[column.name].combine_chunks()
        for column in declared
    }
    profiles = list(map(Profile.of, cells.values()))
    columns = [profile.column(name, len(rows)) for name, profile in zip(cells, profiles, strict=True)]
    table = Table("", "", len(rows), rows.nbytes, columns, remote=Remote("", sampled=len(rows), is_counted=is_whole))
    describe_rows(table, pa.table(cells), profiles)
    return table


def _add_sample(table: Table, sample: Table) -> None:
    """In place, so that every lake that has the table gains it."""
    assert table.remote and sample.remote
    is_whole = sample.remote.is_counted
    table.remote.sampled, table.remote.is_counted, table.sample = sample.rows, is_whole, sample.sample
    if is_whole:
        table.rows, table.bytes, table.repeated_rows = sample.rows, sample.bytes, sample.repeated_rows
        table.key = table.key or sample.key
    else:
        table.rows, table.sample = max(table.rows, sample.rows), sample.sample[:3]
        table.bytes = table.rows * sample.bytes // max(sample.rows, 1)
    for place, (column, seen) in enumerate(zip(table.columns, sample.columns, strict=True)):
        if column.type != "binary":
            kept = {name: getattr(column, name) for name in ("type", "integer", "declared", "comment")}
            if seen.type == "text" and seen.nulls < sample.rows:  # as a number of over 64 bits arrives
                kept |= {"type": "text", "integer": False}
            kept |= {"holds": None} if column.declared.startswith("json") else {}
            table.columns[place] = msgspec.structs.replace(seen, **kept, sketch=seen.sketch if is_whole else b"")
