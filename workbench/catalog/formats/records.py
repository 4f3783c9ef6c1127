"""Nested records become flat tables, streamed.

An object inside a record gives columns such as `address.city`. A list of plain values stays a list. A list of
records gives a table of its own, each row of which says which record it came from.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import pyarrow as pa

from workbench.catalog.formats.shape import Shape
from workbench.catalog.pieces import Piece, Typed
from workbench.catalog.schema import Note, unique
from workbench.messages.message import listed, message

Records = Callable[[], Iterable[Any]]  # starts them afresh
Steps = tuple[str, ...]

_BATCH_CELLS = 200_000
_IDENTIFIER = re.compile(r"(?i:(?:^|[\W_])(?:id|key|code|no))$|[a-z]I[Dd]$|(?:コード|番号)$")


@dataclass
class _Field:
    steps: Steps
    shape: Shape

    @property
    def name(self) -> str:
        return ".".join(self.steps) or "value"


@dataclass
class _Link:
    """A column that ties a row to the record that holds it."""

    name: str
    type: pa.DataType


_Rows = Callable[[], Iterable[tuple[tuple[Any, ...], Any]]]  # for each row, the values of its links and its record


def record_tables(records: Records, shape: Shape, sheet: str | None) -> Iterator[Piece]:
    """The table of `records`, which have `shape`, then the tables of the lists of records inside them."""
    return _tables(lambda: (((), record) for record in records()), [], shape, sheet)


def _tables(rows: _Rows, links: list[_Link], shape: Shape, sheet: str | None, *, item: bool = False) -> Iterator[Piece]:
    columns, lists = _fields(shape, ())
    if item:  # the rows are the items of a list, not the list
        columns = [_Field((), _single(field.shape)) if not field.steps else field for field in columns]
    taken: set[str] = set()
    names = [unique(name, taken) for name in [field.name for field in columns] + [link.name for link in links]]
    types = [_arrow_type(field.shape) for field in columns] + [link.type for link in links]
    schema = pa.schema(zip(names, types, strict=True))

    def batches() -> Iterator[pa.RecordBatch]:
        remaining = iter(rows())
        while batch := list(islice(remaining, _BATCH_CELLS // len(names) + 1)):
            records = [record for _, record in batch]
            values = [_values(field, records) for field in columns]
            values += [[linked[place] for linked, _ in batch] for place in range(len(links))]
            yield pa.record_batch(list(map(_array, values, types)), schema=schema)

    if columns:
        yield Typed(batches, sheet)
    if as_json := [field.name for field in columns if field.shape.irregular]:
        yield Note(message("records-kept-as-json", columns=listed(as_json)), columns=tuple(as_json))
    for field in lists:
        yield from _inner_tables(rows, columns, field, sheet)


def _inner_tables(rows: _Rows, columns: list[_Field], field: _Field, sheet: str | None) -> Iterator[Piece]:
    plain = [column for column in columns if column.steps and _is_plain(column.shape)]
    labels = ([column for column in plain if _IDENTIFIER.search(column.name)] or plain)[:1]
    links = [
        _Link(f"parent.{label.name}" if _clashes(label.name, field) else label.name, _arrow_type(label.shape))
        for label in labels
    ]
    links.append(_Link("parent_row", pa.int64()))

    def inner_rows() -> Iterator[tuple[tuple[Any, ...], Any]]:
        for position, (_, record) in enumerate(rows()):
            linked = (*(_values(label, [record])[0] for label in labels), position)
            for inner in _listed(_follow([record], field.steps)[0]):
                yield linked, inner

    name = f"{sheet}.{field.name}" if sheet else field.name
    yield Note(message("records-inner-list", name=name))
    yield from _tables(inner_rows, links, field.shape, name, item=True)


def _clashes(name: str, field: _Field) -> bool:
    """Whether the outer record's column `name` would be taken for one of the inner records' own."""
    return name in field.shape.fields or name.lower() in ("id", "key", "code", "no", "name")


def _fields(shape: Shape, steps: Steps) -> tuple[list[_Field], list[_Field]]:
    """The fields at and under `steps` that are columns, and those that are lists of records."""
    if shape.irregular or not shape.fields:
        return [_Field(steps, shape)], []
    if shape.repeated and steps:
        return [], [_Field(steps, shape)]
    columns = [_Field(steps, shape)] if shape.kinds else []
    lists = []
    for name, field in shape.fields.items():
        inner_columns, inner_lists = _fields(field, (*steps, name))
        columns += inner_columns
        lists += inner_lists
    return columns, lists


def _single(shape: Shape) -> Shape:
    single = Shape()
    single.kinds, single.objects = shape.kinds, shape.objects
    return single


def _is_plain(shape: Shape) -> bool:
    return bool(shape.kinds) and not (shape.repeated or shape.objects)


def _item_type(shape: Shape) -> pa.DataType:
    """Text wherever another type would change a value."""
    if shape.kinds == {"boolean"}:
        return pa.bool_()
    if shape.kinds and shape.kinds <= {"integer", "long integer"}:
        return pa.int64()
    return pa.float64() if shape.kinds and shape.kinds <= {"integer", "number"} else pa.string()


def _arrow_type(shape: Shape) -> pa.DataType:
    if shape.irregular:
        return pa.string()
    return pa.list_(_item_type(shape)) if shape.repeated else _item_type(shape)


def _follow(records: list[Any], steps: Steps) -> list[Any]:
    for step in steps:
        records = [record.get(step) if type(record) is dict else None for record in records]
    return records


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _values(field: _Field, records: list[Any]) -> list[Any]:
    shape, values = field.shape, _follow(records, field.steps)
    if shape.irregular:
        return [None if value is None else json.dumps(value, ensure_ascii=False) for value in values]
    if shape.kinds == {"text"} and not shape.objects and not shape.repeated:
        return values
    as_text = _item_type(shape) == pa.string()

    def plain(value: Any) -> Any:
        if value is None or type(value) is dict or value != value:  # an object has its own columns; NaN is a gap
            return None
        return json.dumps(value) if as_text and type(value) is not str else value

    if shape.repeated:
        return [None if value is None else [plain(item) for item in _listed(value)] for value in values]
    return list(map(plain, values))


def _array(values: list[Any], kind: pa.DataType) -> pa.Array:
    try:
        return pa.array(values, kind)
    except UnicodeEncodeError:  # JSON can spell half an emoji, and UTF-8 cannot: keep its escape as text
        return pa.array([_escaped(value) for value in values], kind)


def _escaped(value: Any) -> Any:
    if isinstance(value, list):
        return [_escaped(item) for item in value]
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value
