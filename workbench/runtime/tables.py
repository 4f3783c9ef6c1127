"""A script's `load` and `sql`, over mapped Arrow files."""

import difflib
import functools
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.catalog.schema import TOTAL_LABEL
from workbench.databases.wire import Request
from workbench.runtime.narrowing import spelt_names
from workbench.runtime.remote import asked
from workbench.runtime.sql import Database
from workbench.runtime.totals import with_totals
from workbench.runtime.values import to_json
from workbench.sandbox.script import Loadable

LARGE_ROWS = 2_000_000
NARROWED_ROWS = 100_000  # a smaller table's other columns cost no time


class Tables:
    def __init__(self, sources: dict[str, Loadable], main: str | None, memory_mb: int, code: str = "") -> None:
        """A table has those of its total rows that `code` asks for by their labels."""
        self.main = main
        self.sources = sources
        self.frames: dict[str, pd.DataFrame] = {}  # as loaded: a script changes only its own copies
        self.used: dict[str, pa.Table] = {}
        self.queried: set[str] = set()  # in their databases
        self.picked: list[tuple[str, list[str]]] = []  # their columns that picked rows, with some values
        self.probed: list[pd.Series] = []  # the values of some of their columns, while a query is checked
        self._with_totals: dict[str, pd.DataFrame] = {}
        self._memory_mb = memory_mb
        self._code = code

    @property
    def columns(self) -> list[str]:
        """Of the tables that are used."""
        return [name for table in self.used.values() for name in table.column_names]

    def load(self, name: str, totals: bool = False) -> pd.DataFrame:
        """The table `name` as a DataFrame. With `totals`, also every total row, and a last column of their labels."""
        name = self._resolve(str(name))
        frames, table = (self._with_totals if totals else self.frames), self._arrow(name)
        if name not in frames:
            table = _read(self.sources[name], self._code, every_total=True) if totals else table
            if len(table) > NARROWED_ROWS and self._code and (spelt := spelt_names(self._code)) is not None:
                table = table.select([column for column in table.column_names if column in spelt] or [0])
            frames[name] = as_frame(table)
        # Mapped memory is read-only; pandas copies a column on the first write only while another frame shares it.
        return frames[name].copy(deep=False)

    def with_total_rows(self) -> list[pd.DataFrame]:
        """The loaded tables that have total rows among the others, since the script asked for them."""
        frames = [*self.frames.items(), *self._with_totals.items()]
        return [frame for name, frame in frames if self.has_totals(name, len(frame))]

    def has_totals(self, name: str, rows: int) -> bool:
        return rows > self.sources[name].rows and not self.sources[name].remote

    @functools.cached_property
    def database(self) -> Database:
        names = ({} if self.main is None else {"df": self.main}) | {name.casefold(): name for name in self.sources}
        return Database(
            {alias: functools.partial(self._arrow, name) for alias, name in names.items()},
            memory_limit=f"{self._memory_mb // 2}MB",
            temp_directory=".spill",
            autoinstall_known_extensions=False,
        )

    def columns_named(self, label: Any) -> list[pd.Series]:
        """The whole column, of each used table that has it. One that is too large for pandas gives each value once."""
        found = [values for values in self.probed if values.name == label]
        for name, table in self.used.items():
            if isinstance(label, str) and label in table.column_names:
                if label in self.frames.get(name, ()):
                    found.append(self.frames[name][label])
                else:
                    column = table[label].unique() if len(table) > LARGE_ROWS else table[label]
                    found.append(column.to_pandas().rename(label))
        return found

    def _resolve(self, name: str) -> str:
        if name in self.sources:
            return name
        plain = {n: s.files[0] for n, s in self.sources.items() if s.label_column is None}
        from_file = [table for table, file in plain.items() if file == name.removeprefix("data/")]
        if len(from_file) == 1:
            return from_file[0]
        near = from_file or difflib.get_close_matches(name, self.sources, n=5, cutoff=0)
        raise LookupError(f"There is no table {name!r}. The nearest names are {near}.")

    def _arrow(self, name: str) -> pa.Table:
        if name not in self.used:
            table = _read(self.sources[name], self._code)
            self.used[name] = _without_zones(table) if "training_table(" in self._code else table
        return self.used[name]


def as_frame(table: pa.Table) -> pd.DataFrame:
    """Whole numbers with gaps are floats, as pandas has them, unless that would round some, such as long IDs."""
    frame = table.to_pandas(split_blocks=True, date_as_object=False, use_threads=False)
    for place, cells in enumerate(table.columns):
        if cells.null_count and cells.type == pa.int64() and frame.iloc[:, place].abs().max() >= 2**53:
            frame.isetitem(place, pd.Int64Dtype().__from_arrow__(cells))
    return frame


def _without_zones(table: pa.Table) -> pa.Table:
    """As their own clocks show them, so that all of a training's moments can be compared with one cut-off."""
    columns = [pc.local_timestamp(cells) if getattr(cells.type, "tz", None) else cells for cells in table.columns]
    return pa.table(columns, table.column_names)


def _read(source: Loadable, code: str, every_total: bool = False) -> pa.Table:
    parts = [pa.ipc.open_file(pa.memory_map(path)).read_all() for path in source.paths]
    parts = parts or [asked(Request(source.files[0], table=source.remote))[0]]
    for place, path in enumerate(source.totals):
        if path:
            parts[place] = with_totals(parts[place], path, code, every_total)
        elif every_total:
            parts[place] = parts[place].append_column(TOTAL_LABEL, pa.nulls(len(parts[place]), pa.large_string()))
    if source.label_column is None:
        return parts[0]
    for place, names in enumerate(source.renames):
        parts[place] = parts[place].rename_columns([names.get(name, name) for name in parts[place].column_names])
    labels = [
        pa.repeat(pa.scalar(label, pa.large_string()), len(part))
        for part, label in zip(parts, source.labels, strict=True)
    ]
    table = pa.concat_tables(_alike(parts), promote_options="permissive")
    return table.append_column(source.label_column, pa.chunked_array(labels))


def first_rows(payload: tuple[str, int]) -> Any:
    path, count = payload
    head = pa.ipc.open_file(pa.memory_map(path)).read_all().slice(0, count)
    return to_json(head.to_pandas(integer_object_nulls=True, use_threads=False))


def _alike(parts: list[pa.Table]) -> list[pa.Table]:
    """A column whose parts have no common type becomes text in all of them, so that no row is lost."""
    for name in dict.fromkeys(name for part in parts for name in part.column_names):
        having = {place: part for place, part in enumerate(parts) if name in part.column_names}
        filled = {place for place, part in having.items() if part[name].null_count < len(part)} or set(having)
        try:
            schemas = [pa.schema([having[place].field(name)]) for place in filled]
            kind = pa.unify_schemas(schemas, promote_options="permissive").field(name).type
        except (pa.ArrowTypeError, pa.ArrowInvalid):
            kind = pa.large_string()
        for place, part in having.items():
            if part[name].type != kind:
                column = part[name].cast(kind, safe=False) if place in filled else pa.nulls(len(part), kind)
                parts[place] = part.set_column(part.column_names.index(name), name, column)
    return parts
