"""A caller's frame as a Parquet file. The frame is only read, and one that has not changed is not written again."""

import collections
import functools
import io
import json
import os
import shutil
import sys
import tempfile
import threading
import weakref
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from dsstar.errors import InputError
from dsstar.words import say

TYPED = b"dsstar.typed"  # in a file's metadata: its columns are what they say, and this is what they could not carry
RECENT = 4  # snapshots that stay for a further question, though no result needs them
YEARS = range(1900, 2101)


@dataclass
class _Lost:
    """The reader makes notes of it, for the model and the caller."""

    mixed: list[str] = field(default_factory=list)  # the columns that were made text
    orders: dict[str, list[str]] = field(default_factory=dict)  # of ordered categories
    index: bool = False


class Snapshot:
    """A frame as it was at one time. Its file goes when it does."""

    def __init__(self, table: Any, name: str) -> None:
        import pyarrow.parquet as pq

        self.path = Path(tempfile.mkdtemp(dir=scratch()), f"{name.removesuffix('.parquet')}.parquet")
        weakref.finalize(self, _remove, self.path.parent, os.getpid())
        pq.write_table(table, self.path)


_snapshots: weakref.WeakValueDictionary[tuple[int, str, str], Snapshot] = weakref.WeakValueDictionary()
_recent: collections.deque[Snapshot] = collections.deque(maxlen=RECENT)
_lock = threading.Lock()


def snapshot(frame: Any, name: str) -> Snapshot:
    import pyarrow as pa

    lost = _Lost()
    try:
        table = _as_arrow(frame, lost)
        if not table.num_columns:
            raise InputError(say("python-no-columns", name=name))
        if isinstance(frame, pa.RecordBatchReader) and not table.num_rows:
            raise InputError(say("python-spent-stream", name=name))
        lost.orders = _orders(table)
        table = table.replace_schema_metadata({TYPED: json.dumps(asdict(lost))})
        key = os.getpid(), name, _fingerprint(table)
        with _lock:
            if (found := _snapshots.get(key)) is None:
                found = _snapshots[key] = Snapshot(table, name)
                _recent.append(found)
    except pa.ArrowException as error:
        raise InputError(say("python-odd-frame", name=name, cause=error)) from None
    return found


def scratch() -> Path:
    """A folder of this process, which no other user can enter."""
    return _scratch(os.getpid())


@functools.cache
def _scratch(pid: int) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="dsstar-frames-"))
    weakref.finalize(_scratch, _remove, folder, pid)
    return folder


def _remove(folder: Path, pid: int) -> None:
    if os.getpid() == pid:  # a forked child leaves its parent's files alone
        shutil.rmtree(folder, ignore_errors=True)


def _fingerprint(table: Any) -> str:
    """Of every cell, since a frame may be changed in place between two questions."""
    import pyarrow as pa
    import xxhash

    digest = xxhash.xxh3_128()

    class Sink(io.RawIOBase):
        def writable(self) -> bool:
            return True

        def write(self, block: Any) -> int:
            digest.update(block)
            return len(block)

    with pa.ipc.new_stream(Sink(), table.schema) as writer:
        writer.write_table(table)
    return digest.hexdigest()


def _orders(table: Any) -> dict[str, list[str]]:
    """The ordered categories whose text would sort in another way. Only those in use, since masking knows no others."""
    import pyarrow as pa

    orders = {}
    for name, column in zip(table.column_names, table.columns, strict=True):
        if getattr(column.type, "ordered", False) and column.type.value_type in (pa.string(), pa.large_string()):
            cells = column.combine_chunks()
            categories = cells.dictionary.take(cells.indices.unique().drop_null().sort())
            if not categories.equals(categories.sort()):
                orders[name] = list(map(_as_text, categories.to_pylist()))
    return orders


def _as_arrow(frame: Any, lost: _Lost) -> Any:
    import pyarrow as pa

    pd, library = sys.modules.get("pandas"), type(frame).__module__.partition(".")[0]
    if pd and isinstance(frame, pd.DataFrame | pd.Series):
        named = _pandas_columns(frame, lost)
        return pa.table([_from_pandas(name, column, lost) for name, column in named], _apart(n for n, _ in named))
    if library == "polars" and hasattr(frame, "collect"):
        frame = frame.collect()
    elif library == "polars" and hasattr(frame, "to_frame"):
        frame = frame.to_frame()
    elif isinstance(frame, pa.Array | pa.ChunkedArray):
        frame = pa.table({"value": frame})
    if not hasattr(frame, "__arrow_c_stream__"):
        raise InputError(say("python-not-data", kind=type(frame).__name__))
    if library == "polars":  # Arrow would get the addresses of Python objects
        objects = [name for name, kind in frame.schema.items() if kind.is_object()]
        lost.mixed += objects
        frame = frame.with_columns(frame[name].map_elements(_as_text, str) for name in objects).to_arrow()
    table = pa.table(frame)
    columns = [
        _from_pandas(name, column.to_pandas(), lost) if "<pandas." in str(column.type) else column
        for name, column in zip(table.column_names, table.columns, strict=True)
    ]
    return pa.table(columns, _apart(table.column_names))


def _pandas_columns(given: Any, lost: _Lost) -> list[tuple[str, Any]]:
    """The levels of the index that are labels, then the columns."""
    frame = given.to_frame("value" if given.name is None else given.name) if given.ndim == 1 else given
    columns, levels = [(_label(name), column) for name, column in frame.items()], []
    for place, name in enumerate(frame.index.names):
        level = frame.index.get_level_values(place)
        if name is None and frame.index.nlevels == 1 and _numbers_rows(level):
            if level.equals(sys.modules["pandas"].RangeIndex(len(level))):
                continue
            if given.ndim == 2:  # a series is nothing without its labels, as after `value_counts`
                lost.index = True
                continue
        name, values = "index" if name is None else _label(name), level.to_series(index=frame.index)
        if not any(name == other and values.equals(column) for other, column in columns):
            levels.append((name, values))
    names = _apart([*(name for name, _ in columns), *(name for name, _ in levels)])  # a column keeps its own name
    return [*zip(names[len(columns) :], (values for _, values in levels), strict=True), *columns]


def _numbers_rows(index: Any) -> bool:
    """Unnamed whole numbers do, whether or not a filter or a sort has shuffled them, unless they are all years."""
    if index.empty:
        return True
    return index.dtype.kind in "iu" and not (
        int(index[0]) in YEARS and index.min() >= YEARS[0] and index.max() <= YEARS[-1]
    )


def _as_text(cell: object) -> str:
    return str(cell).encode(errors="replace").decode()


def _label(name: Any) -> str:
    parts = name if isinstance(name, tuple) else [name]
    return _as_text(" / ".join(str(part).removesuffix(" 00:00:00") for part in parts if str(part)))


def _apart(names: Any) -> list[str]:
    """A name that repeats gains a number."""
    names, found = list(names), dict[str, None]()
    taken = set(names)
    for name in names:
        free, number = name, 1
        while free in found or (free != name and free in taken):
            number += 1
            free = f"{name}_{number}"
        found[free] = None
    return list(found)


def _from_pandas(name: str, column: Any, lost: _Lost) -> Any:
    import pandas as pd
    import pyarrow as pa

    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.cat.codes.to_numpy()
        categories = _from_pandas(name, column.cat.categories.to_series(), lost)
        categories = categories.combine_chunks() if isinstance(categories, pa.ChunkedArray) else categories
        cells = pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), categories, ordered=column.cat.ordered)
        return cells.dictionary_decode() if pa.types.is_nested(categories.type) else cells  # Parquet has no such
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    if isinstance(column.dtype, pd.PeriodDtype):  # Arrow would keep only its ordinal
        column = column.dt.start_time
    if not isinstance(column.dtype, pd.IntervalDtype):
        try:
            return pa.array(column, from_pandas=True)
        except (pa.ArrowException, OverflowError, UnicodeError):
            lost.mixed.append(name)
    cells = zip(column, column.isna(), strict=True)
    return pa.array([None if lacks else _as_text(cell) for cell, lacks in cells], pa.large_string())
