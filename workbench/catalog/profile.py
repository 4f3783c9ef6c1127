"""Describes a column batch by batch, in bounded memory."""

import math
import re
from dataclasses import dataclass
from datetime import datetime, time
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import types

from workbench.catalog.schema import Column, ColumnType
from workbench.catalog.values.native import in_microseconds

_FREQUENT = 20
_MOST_DISTINCT = 10_000  # past this, later batches are not counted
_LONGEST_SHOWN = 200
_LIST = re.compile(r"\[.*\]|\{\s*(['\"][^:]*['\"])?\s*\}", re.DOTALL)
_TYPES: tuple[tuple[Any, ColumnType], ...] = (
    (types.is_large_string, "text"),
    (types.is_integer, "number"),
    (types.is_floating, "number"),
    (types.is_timestamp, "date"),
    (types.is_boolean, "boolean"),
    (types.is_time, "time"),
    (types.is_duration, "duration"),
    (types.is_struct, "object"),
    (types.is_map, "object"),
    (types.is_nested, "list"),
)
_TYPE_OF_ID: dict[int, ColumnType] = {}  # a wide table asks tens of thousands of times


@dataclass
class Profile:
    """What some rows of a column hold. `add` takes in further rows."""

    kind: pa.DataType
    nulls: int
    ends: tuple[Any, Any] | None = None  # the least and the greatest, as numbers
    numbers: Any = None  # of a column of numbers, the distinct ones in order
    values: pa.Array | None = None  # of any other, the distinct ones
    counts: Any = None  # how often each occurs
    complete: bool = True  # whether every row was counted
    empty_lists: int = 0

    @classmethod
    def of(cls, values: pa.Array, count: bool = True) -> "Profile":
        kind = column_type(values.type)
        if kind == "number":
            return cls._of_numbers(values, count)
        profile = cls(values.type, values.null_count, complete=count and kind not in ("list", "object", "binary"))
        if kind == "list":
            if types.is_list(values.type) or types.is_large_list(values.type):
                profile.empty_lists = pc.equal(pc.list_value_length(values), 0).true_count
            values = pa.array(shown(values.slice(0, 200).drop_null()), pa.large_string())
        if profile.complete or (kind == "list" and count):
            counted = (values.drop_null() if values.null_count else values).value_counts()
            values, profile.counts = counted.field(0), counted.field(1).to_numpy()
            profile.values = values
        if kind in ("date", "time") and len(values) > values.null_count:
            plain = values.view(pa.int64() if values.type.bit_width == 64 else pa.int32())
            least, greatest = pc.min_max(plain).values()
            profile.ends = least.as_py(), greatest.as_py()
        return profile

    @classmethod
    def _of_numbers(cls, values: pa.Array, count: bool) -> "Profile":
        """By NumPy, which sorts numbers sooner than Arrow counts them, and costs less a call."""
        numbers = (values.drop_null() if values.null_count else values).to_numpy()
        if len(numbers) and math.isnan(numbers.min()):
            numbers = numbers[~np.isnan(numbers)]
        profile = cls(values.type, len(values) - len(numbers), complete=count)
        if count:
            profile.numbers = _distinct(numbers)
            numbers = profile.numbers
        if len(numbers):
            least, greatest = (numbers[0], numbers[-1]) if count else (numbers.min(), numbers.max())
            profile.ends = least.item(), greatest.item()
        return profile

    @property
    def distinct(self) -> int | None:
        """How many values there are, if every row was counted."""
        if not self.complete:
            return None
        return len(self.numbers if self.values is None else self.values)

    @property
    def counting(self) -> bool:
        return self.distinct is not None and self.distinct <= _MOST_DISTINCT

    def add(self, other: "Profile") -> None:
        self.nulls += other.nulls
        self.empty_lists += other.empty_lists
        if ends := (self.ends or ()) + (other.ends or ()):
            self.ends = min(ends), max(ends)
        self.complete = self.counting and other.complete
        if self.complete and self.values is None:
            self.numbers = _distinct(np.concatenate([self.numbers, other.numbers]))
        elif self.complete:
            both = pa.concat_arrays([self.values, other.values]).dictionary_encode()
            weights = np.concatenate([self.counts, other.counts])
            self.values, self.counts = both.dictionary, np.bincount(both.indices.to_numpy(), weights)

    def column(self, name: str, rows: int) -> Column:
        kind = column_type(self.kind) if self.nulls < rows or not types.is_large_string(self.kind) else "empty"
        column = Column(name, kind, self.nulls, integer=types.is_integer(self.kind), distinct=self.distinct)
        if types.is_list(self.kind) or types.is_large_list(self.kind):
            item = self.kind.value_type
            column.items, column.empty_lists = "text" if types.is_string(item) else column_type(item), self.empty_lists
        if self.ends:
            column.min, column.max = self._ends(self.ends, kind)
        if self.values is not None and kind in ("text", "boolean", "list"):
            top = (-self.counts).argsort(kind="stable")[:_FREQUENT]
            if len(self.values) <= _FREQUENT:
                every = self.values.to_pylist()
                whole = [every[place] for place in top.tolist()]
            else:
                whole = self.values.take(top).to_pylist()
            column.frequent = [show(value) for value in whole]
            if kind == "text" and whole and all(_LIST.fullmatch(text) for text in whole):
                column.holds = "lists"
            if self.complete:
                column.counts = self.counts[top].astype(np.int64).tolist()
                empty = column.holds == "lists" and "[]" in whole
                column.empty_lists = column.counts[whole.index("[]")] if empty else 0
        return column

    def _ends(self, ends: tuple[Any, Any], kind: ColumnType) -> list[Any]:
        if kind == "number":
            return [end if math.isfinite(end) else str(end) for end in ends]  # JSON has no infinity
        return shown(pa.array(ends, self.kind))


def _distinct(numbers: Any) -> Any:
    ordered = np.sort(numbers)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def column_type(kind: pa.DataType) -> ColumnType:
    if kind.id not in _TYPE_OF_ID:
        _TYPE_OF_ID[kind.id] = next((name for test, name in _TYPES if test(kind)), "binary")
    return _TYPE_OF_ID[kind.id]


def shown(values: pa.Array) -> list[str | None]:
    """A few values as short text. Dates are in ISO 8601, with a time only if one of them has a time."""
    if column_type(values.type) in ("number", "text"):
        return [None if item is None else show(item) for item in values.to_pylist()]
    values = in_microseconds(values)
    try:
        items = values.to_pylist()
    except (OverflowError, ValueError):  # years past 9999, or nanoseconds inside a list
        return [value.to_string(skip_new_lines=True)[1:-1] for value in (values[i : i + 1] for i in range(len(values)))]
    if types.is_timestamp(values.type):
        days = all(item is None or (item.time() == time() and not item.tzinfo) for item in items)
        items = [item and (item.date() if days else item) for item in items]
    return [None if item is None else show(item) for item in items]


def show(value: object) -> str:
    text = value.isoformat() if isinstance(value, datetime) else str(value)
    return text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "…"
