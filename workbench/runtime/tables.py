"""A script's `load` and `sql`, over mapped Arrow files."""

import difflib
import json
import re
from typing import Any

import pandas as pd
import pyarrow as pa

from workbench.runtime.values import to_json
from workbench.sandbox.script import Loadable


class Tables:
    def __init__(self, sources: dict[str, Loadable], main: str | None, memory_mb: int) -> None:
        self.main = main
        self.sources = sources
        self.frames: dict[str, pd.DataFrame] = {}  # as loaded: a script changes only its own copies
        self.used: set[str] = set()
        self.columns: list[str] = []  # of the tables that are used
        self.sql_names = ({} if main is None else {"df": main}) | {name.casefold(): name for name in sources}
        self._memory_mb = memory_mb
        self._database: Any = None

    def load(self, name: str) -> pd.DataFrame:
        """The table `name` as a DataFrame."""
        name = self._resolve(str(name))
        if name not in self.frames:
            self.frames[name] = self._arrow(name).to_pandas(split_blocks=True, date_as_object=False, use_threads=False)
        # Mapped memory is read-only; pandas copies a column on the first write only while another frame shares it.
        return self.frames[name].copy(deep=False)

    def sql(self, query: str) -> pd.DataFrame:
        """The rows of a DuckDB query. Every table is there by its name."""
        import duckdb

        if self._database is None:
            settings: dict[str, Any] = {"memory_limit": f"{self._memory_mb // 2}MB", "temp_directory": ".spill"}
            self._database = duckdb.connect(config={**settings, "autoinstall_known_extensions": False})
        text = query.casefold().replace('""', '"')
        for alias, name in self.sql_names.items():
            if alias in text and re.search(rf"(?<!\w){re.escape(alias)}(?!\w)", text):
                self._database.register(alias, self._arrow(name))
        return self._database.execute(query).df()

    def parse(self, query: str) -> dict[str, Any]:
        """DuckDB's syntax tree of a query that has run."""
        return dict(json.loads(self._database.execute("SELECT json_serialize_sql(?)", [query]).fetchall()[0][0]))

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
        self.used.add(name)
        source = self.sources[name]
        parts = [pa.ipc.open_file(pa.memory_map(path)).read_all() for path in source.paths]
        self.columns += parts[0].column_names
        if source.label_column is None:
            return parts[0]
        for index, (part, label) in enumerate(zip(parts, source.labels, strict=True)):
            labels = pa.repeat(pa.scalar(label, pa.large_string()), len(part))
            parts[index] = part.append_column(source.label_column, labels)
        return pa.concat_tables(_alike(parts), promote_options="permissive")


def first_rows(payload: tuple[str, int]) -> Any:
    path, count = payload
    head = pa.ipc.open_file(pa.memory_map(path)).read_all().slice(0, count)
    return to_json(head.to_pandas(integer_object_nulls=True, use_threads=False))


def _alike(parts: list[pa.Table]) -> list[pa.Table]:
    """A column whose parts have no common type becomes text in all of them, so that no row is lost."""
    for name in parts[0].column_names:
        try:
            pa.unify_schemas([pa.schema([part.field(name)]) for part in parts], promote_options="permissive")
        except pa.ArrowTypeError:
            parts = [p.set_column(p.column_names.index(name), name, p[name].cast(pa.large_string())) for p in parts]
    return parts
