"""A script's `training_table`: a row for each entity at each cut-off date, proven to see nothing past it.

The proof runs the whole script again on data that ends at the cut-off, and the features must come out the same.
Its errors are for the model that wrote the script.
"""

import contextlib
import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.runtime.failures import SCRIPT_FILE
from workbench.sandbox.built import BUILT_FILE, CUTOFF, TABLE_FILE, Built
from workbench.sandbox.script import Script

if TYPE_CHECKING:
    from workbench.runtime.run import Namespace

MOST_CUTOFFS = 12
BULK = 0.99  # of the rows; a date that lies a whole horizon after them all is a slip of the hand
DAY = pd.Timedelta(days=1)
AtCutoff = Callable[[pd.Timestamp], Any]


class _Reached(BaseException):
    """Ends a run on cut data at the call, with the two functions as that run defined them."""


@dataclass
class TrainingTable:
    script: Script
    names: "Namespace"
    predicting: bool = False  # then it gives only the features, as of the day after the data ends

    def __call__(
        self,
        features: AtCutoff,
        label: AtCutoff,
        meaning: str,
        horizon_days: int,
        dated_by: Mapping[str, str | None],
        name: str = "outcome",
    ) -> pd.DataFrame | int:
        """Writes the table for the trainer, with the outcome last. Returns what a verifier needs to see of it."""
        if not 1 <= horizon_days <= 3_660:
            raise ValueError("horizon_days must be from 1 to 3660.")
        horizon = int(horizon_days) * DAY
        dated_by = {self.names.tables._resolve(table): column for table, column in dated_by.items()}
        start, end = self._span(dated_by, horizon)
        if self.predicting:
            rows = _rows(features, end)
            self._keep(_with_cutoff(rows, end), str(rows.index.name), horizon, [end], dated_by)
            return len(rows)
        cutoffs = [at for steps in range(MOST_CUTOFFS, 0, -1) if (at := end - steps * horizon) - start >= horizon / 2]
        if not cutoffs:
            raise ValueError(
                f"The data covers {(end - start).days} days, too few for a past and a horizon of {horizon.days} days."
            )
        parts = {at: _rows(features, at) for at in cutoffs}
        parts = {at: rows for at, rows in parts.items() if len(rows)}
        if not parts:
            raise ValueError("features() gives no row at any cut-off.")
        labels = {at: _labels(label, at, rows) for at, rows in parts.items()}
        first = next(iter(parts))
        entity, outcome = str(parts[first].index.name), str(name)
        if outcome in (entity, CUTOFF, *parts[first]):
            raise ValueError(f"The outcome's name, {outcome!r}, is also that of a feature.")
        self._refuse_uncut(dated_by, entity)
        self.names.watch.aside(self._prove, parts, labels, horizon, dated_by)
        table = pd.concat([_with_cutoff(rows, at).assign(**{outcome: labels[at].array}) for at, rows in parts.items()])
        if table[outcome].nunique() < 2:
            raise ValueError("label() gives the same value for every row.")
        self.names.remarks.assume(meaning)
        overview = table.groupby(CUTOFF)[outcome].agg(["size", "mean"] if _is_number(table[outcome]) else ["size"])
        if pd.api.types.is_bool_dtype(table[outcome]):
            table[outcome] = table[outcome].map({True: "yes", False: "no"})
        self._keep(table, entity, horizon, list(parts), dated_by)
        return overview.set_axis(["rows", f"mean of {outcome}"][: overview.shape[1]], axis=1).reset_index()

    def _span(self, dated_by: Mapping[str, str | None], horizon: pd.Timedelta) -> tuple[pd.Timestamp, pd.Timestamp]:
        """The first day of the largest dated table, and the day after its last."""
        dated = [_times(self.names.tables.load(name), name, column) for name, column in dated_by.items() if column]
        if not (dated := [times.dropna() for times in dated if times.notna().any()]):
            raise ValueError("dated_by must name the date column of at least one table that has rows.")
        times = max(dated, key=len)
        days = pd.DatetimeIndex(times.dt.normalize().unique()).sort_values()
        strays = np.flatnonzero((days[1:] - days[:-1] > horizon) & (days[:-1] >= times.quantile(BULK).normalize()))
        return days[0], days[strays[0] if len(strays) else -1] + DAY

    def _refuse_uncut(self, dated_by: Mapping[str, str | None], entity: str) -> None:
        """Whatever the proof cannot cut, the script may not use."""
        if self.names.opened & set(self.script.files) or "data/" in self.script.code:
            raise ValueError("Get all data by load(): a file cannot be cut at a date.")
        for name, table in self.names.tables.used.items():
            dates = [field.name for field in table.schema if _is_date(field.type)]
            is_list = entity in table.column_names and len(table[entity].unique()) == len(table)
            if dates and not dated_by.get(name) and not (is_list and name in dated_by):
                raise ValueError(f"dated_by must say which of {dates} tells when a row of {name!r} came to be.")

    def _prove(
        self,
        parts: dict[pd.Timestamp, pd.DataFrame],
        labels: dict[pd.Timestamp, pd.Series],
        horizon: pd.Timedelta,
        dated_by: Mapping[str, str | None],
    ) -> None:
        for at, rows in parts.items():
            features, label = self._again(at, dated_by)
            if differing := _differing(rows, _rows(features, at)):
                raise ValueError(
                    f"{differing} changed when the data was cut at {at:%Y-%m-%d}, so features() sees the future. Use"
                    " only rows dated before the cut-off (`<`), and no statistic or later date of the whole data."
                )
            if at - horizon in parts:
                before = at - horizon
                if _differing(labels[before].to_frame(0), _labels(label, before, parts[before]).to_frame(0)):
                    raise ValueError("label() looks further than the horizon. Use only rows before the horizon ends.")

    def _again(self, at: pd.Timestamp, dated_by: Mapping[str, str | None]) -> tuple[AtCutoff, AtCutoff]:
        """The script's two functions, from a run that has only what was known before `at`."""

        def reach(features: AtCutoff, label: AtCutoff, *arguments: Any, **options: Any) -> None:
            raise _Reached(features, label)

        def query(*arguments: Any, **options: Any) -> None:
            raise ValueError("Get all data by load(): a query in the database cannot be cut at a date.")

        used = self.names.tables.used
        sources = {name: msgspec.structs.replace(self.script.sources[name], paths=[], totals=[]) for name in used}
        names = type(self.names)(msgspec.structs.replace(self.script, sources=sources))
        names.tables.used = {name: _cut(table, name, dated_by.get(name), at) for name, table in used.items()}
        names.update(training_table=reach, query=query)
        try:
            with contextlib.redirect_stdout(io.StringIO()):
                exec(compile(self.script.code, SCRIPT_FILE, "exec"), names)
        except _Reached as reached:
            return reached.args[0], reached.args[1]
        raise ValueError("Call training_table() whatever the data holds.")

    def _keep(
        self,
        table: pd.DataFrame,
        entity: str,
        horizon: pd.Timedelta,
        cutoffs: list[pd.Timestamp],
        dated_by: Mapping[str, str | None],
    ) -> None:
        stored = pa.Table.from_pandas(table.reset_index(), preserve_index=False).replace_schema_metadata()
        texts = [pa.large_string() if _is_text(kind) else kind for kind in stored.schema.types]
        stored = stored.cast(pa.schema(zip(stored.column_names, texts, strict=True)))
        with pa.ipc.new_file(TABLE_FILE, stored.schema) as writer:
            writer.write_table(stored)
        used = self.names.tables.used
        built = Built(
            entity=entity,
            horizon_days=horizon.days,
            cutoffs=[f"{at:%Y-%m-%d}" for at in cutoffs],
            rows=len(table),
            texts=[field.name for field in stored.schema if _is_text(field.type)],
            columns=stored.column_names,
            dated_by={name: dated_by.get(name) for name in used},
        )
        Path(BUILT_FILE).write_bytes(msgspec.json.encode(built))


def _rows(features: AtCutoff, at: pd.Timestamp) -> pd.DataFrame:
    rows = features(at)
    if not isinstance(rows, pd.DataFrame) or rows.index.name is None or not rows.index.is_unique:
        raise ValueError("features() must give a DataFrame with one row for each entity, indexed by its named key.")
    if isinstance(rows.columns, pd.MultiIndex):
        rows = rows.set_axis(["_".join(map(str, names)) for names in rows.columns], axis=1)
    rows = rows.rename(columns=str).drop(columns=rows.index.name, errors="ignore")
    if not rows.columns.is_unique or CUTOFF in rows:
        raise ValueError(f"Each feature needs a name of its own, and none may be {CUTOFF!r}.")
    return rows


def _labels(label: AtCutoff, at: pd.Timestamp, rows: pd.DataFrame) -> pd.Series:
    labels = label(at)
    if not isinstance(labels, pd.Series) or not labels.index.is_unique:
        raise ValueError("label() must give a Series, indexed by the entity's key.")
    if lacking := int((~rows.index.isin(labels.index)).sum()):
        raise ValueError(
            f"label() lacks {lacking} of the entities of features(). Those with no later row need one too."
        )
    return labels.reindex(rows.index).infer_objects()


def _with_cutoff(rows: pd.DataFrame, at: pd.Timestamp) -> pd.DataFrame:
    """A date becomes the days before the cut-off, which mean the same at every one."""
    dates = rows.select_dtypes(["datetime", "datetimetz"])
    days = {name: (at - dates[name].dt.tz_localize(None)) / DAY for name in dates}
    days |= {name: rows[name] / DAY for name in rows.select_dtypes("timedelta")}
    table = rows.assign(**days).rename(columns={name: f"days_since_{name}" for name in dates}).infer_objects()
    table.insert(0, CUTOFF, at)
    return table


def _times(frame: pd.DataFrame, name: str, column: str) -> pd.Series:
    if column not in frame or not pd.api.types.is_datetime64_any_dtype(frame[column]):
        raise ValueError(f"dated_by names {column!r}, which is not a column of dates in {name!r}.")
    return frame[column].dt.tz_localize(None)


def _cut(table: pa.Table, name: str, column: str | None, at: pd.Timestamp) -> pa.Table:
    """Without the rows that came to be later; and in the others, a later date is not yet filled in."""
    dates = [field.name for field in table.schema if _is_date(field.type)]
    frame = table.select(dates).to_pandas(date_as_object=False, use_threads=False)
    later = {each: (_times(frame, name, each) >= at).to_numpy() for each in dates}
    for each, is_later in later.items():
        places = pa.array(np.arange(len(table)), mask=is_later)
        table = table.set_column(table.column_names.index(each), each, table[each].take(places))
    return table.filter(pa.array(~later[column])) if column else table


def _differing(whole: pd.DataFrame, cut: pd.DataFrame) -> str:
    if len(whole.index.symmetric_difference(cut.index)):
        return "The set of entities"
    cut, names = cut.reindex(index=whole.index, columns=whole.columns), []
    for name in whole:
        one, other = whole[name], cut[name]
        if _is_number(one) and _is_number(other):
            first, second = (column.to_numpy(float, na_value=np.nan) for column in (one, other))
            is_same = np.allclose(first, second, rtol=1e-9, atol=1e-12, equal_nan=True)
        else:
            is_same = (
                one.astype(object).where(one.notna(), None).equals(other.astype(object).where(other.notna(), None))
            )
        if not is_same:
            names.append(name)
    return ", ".join(map(repr, names[:10]))


def _is_number(column: pd.Series) -> bool:
    return bool(pd.api.types.is_numeric_dtype(column))


def _is_date(kind: pa.DataType) -> bool:
    return bool(pa.types.is_timestamp(kind) or pa.types.is_date(kind))


def _is_text(kind: pa.DataType) -> bool:
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_dictionary(kind))
