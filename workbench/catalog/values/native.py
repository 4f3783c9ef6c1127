"""Brings columns that already have a type to the few types that scripts can compute with safely."""

from datetime import timedelta

import pyarrow as pa
from pyarrow import types


def widen(values: pa.Array) -> pa.Array:
    """Text as large strings, numbers as int64 or float64, dates as timestamps.

    Whole numbers that may not fit become text, and typing then makes numbers of those that do.
    """
    kind = values.type
    if types.is_large_string(kind):
        return values
    if types.is_dictionary(kind):
        return widen(values.dictionary_decode())
    if isinstance(kind, pa.BaseExtensionType):
        if kind == pa.uuid():
            return pa.array([value and str(value) for value in values.to_pylist()], pa.large_string())
        return widen(values.storage)
    if is_text(kind) or types.is_null(kind) or types.is_uint64(kind) or (types.is_decimal(kind) and kind.scale == 0):
        return values.cast(pa.large_string())
    if types.is_integer(kind):
        return values.cast(pa.int64())
    if types.is_float32(kind) or types.is_decimal(kind):
        # By way of its digits, so that 0.1 stays equal to 0.1.
        return values.cast(pa.string()).cast(pa.float64())
    if types.is_floating(kind):
        return values.cast(pa.float64())
    if types.is_date(kind):
        return values.cast(pa.timestamp("us"))
    if types.is_interval(kind):
        spans = [
            span and timedelta(days=30 * span.months + span.days, microseconds=span.nanoseconds // 1000)
            for span in values.to_pylist()
        ]
        return pa.array(spans, pa.duration("us"))
    return values


def in_microseconds(values: pa.Array) -> pa.Array:
    """Python's own types stop there."""
    if getattr(values.type, "unit", None) != "ns":
        return values
    if types.is_timestamp(values.type):
        return values.cast(pa.timestamp("us", values.type.tz), safe=False)
    return values.cast(pa.time64("us") if types.is_time(values.type) else pa.duration("us"), safe=False)


def change(kind: pa.DataType) -> str | None:
    """The code of the note on what `widen` does to this type, where a script could notice."""
    if types.is_decimal(kind) and kind.scale:
        return "typing-decimals"
    return "typing-intervals" if types.is_interval(kind) else None


def is_text(kind: pa.DataType) -> bool:
    return bool(types.is_string(kind) or types.is_large_string(kind) or types.is_string_view(kind))
