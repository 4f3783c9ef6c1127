"""Counts what a saved analysis relies on in its tables. It runs in the sandbox, and judges nothing."""

import re
import unicodedata
from collections import defaultdict
from itertools import pairwise
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from workbench.runtime.tables import Tables
from workbench.sandbox.script import Loadable

_MOST_SPELLINGS = 50_000  # a column of more is free text or a code
_FEWEST_IN_A_PERIOD = 10  # fewer rows say nothing about a month
_SHORTEST_COPY = 3  # rows in a row
_SHORTEST_SLIP = 6  # letters; in a shorter word, one more makes another word
_BETWEEN_WORDS = re.compile(r"(?<=[^\W\d_])[\s_-]{1,3}(?=[^\W\d_])")


def measure(payload: dict[str, Any]) -> dict[str, Any]:
    """`app.replay.facts` has the shape of what goes in and comes out."""
    sources = msgspec.convert([table["source"] for table in payload["tables"]], list[Loadable])
    tables = Tables({str(place): source for place, source in enumerate(sources)}, None, payload["memory_mb"])
    frames = [tables.load(str(place)) for place in range(len(sources))]
    texts = set(payload["texts"])
    return {
        "tables": [
            _table(frame, wanted, source.label_column, texts)
            for frame, wanted, source in zip(frames, payload["tables"], sources, strict=True)
        ],
        "joins": [
            _matches(frames[table].get(column), frames[parent].get(key))
            for table, column, parent, key in payload["joins"]
        ],
    }


def _table(frame: pd.DataFrame, wanted: dict[str, Any], part_column: str | None, texts: set[str]) -> dict[str, Any]:
    keys = {name: frame[name] for name in wanted["keys"] if name in frame}
    repeats = {name: int(key.dropna().duplicated().sum()) for name, key in keys.items()}
    months = _months(frame.get(wanted["date"]))
    periods = frame[part_column] if part_column else months
    periods = pd.Series("", frame.index, "category") if periods is None else periods.astype("category")
    is_identified = any(not repeats[name] and not key.hasnans for name, key in keys.items())
    return {
        "rows": len(frame),
        "repeats": repeats,
        "ordered": [name for name, key in keys.items() if key.is_monotonic_increasing or key.is_monotonic_decreasing],
        **({} if is_identified else _repeated_rows(frame.drop(columns=part_column or []))),
        "missing_months": [] if months is None else _missing_months(months),
        "columns": {
            name: _column(frame[name], periods, texts, name in wanted["caseless"])
            for name in wanted["columns"]
            if name in frame
        },
    }


def _repeated_rows(frame: pd.DataFrame) -> dict[str, int]:
    """How many rows repeat an earlier one, and how many of those do so in a block, as a second paste would."""
    hashes = np.zeros(len(frame), np.uint64)
    suspects = np.arange(len(frame))
    for name in sorted(frame, key=lambda name: frame[name].dtype.kind not in "fMi"):  # the quick ones rule out most
        cells = frame[name].iloc[suspects]
        codes = pd.factorize(cells.astype(str) if cells.dtype == object else cells)[0]
        hashes = pd.util.hash_array(hashes) + codes.astype(np.uint64)
        still = pd.Series(hashes).duplicated(keep=False).to_numpy()
        hashes, suspects = hashes[still], suspects[still]
    originals = pd.Series(suspects).groupby(hashes).transform("first").to_numpy()
    places, originals = suspects[suspects != originals], originals[suspects != originals]
    breaks = np.flatnonzero((np.diff(places) != 1) | (np.diff(originals) != 1)) + 1
    blocks = np.diff([0, *breaks, len(places)])
    return {"repeated_rows": len(places), "copied_rows": int(blocks[blocks >= _SHORTEST_COPY].sum())}


def _months(dates: pd.Series | None) -> pd.Series | None:
    if dates is None or dates.dtype.kind != "M":
        return None
    codes, months = pd.factorize(dates.dt.tz_localize(None).to_numpy().astype("datetime64[M]").astype("datetime64[s]"))
    return pd.Series(pd.Categorical.from_codes(codes, np.datetime_as_string(months, "M")), dates.index)


def _missing_months(months: pd.Series) -> list[str]:
    """The first month of each gap between two full months, or in a series with as many rows for every month."""
    counts = sorted((np.datetime64(month), rows) for month, rows in months.value_counts().items())
    is_series = len(counts) > 3 and len({rows for _, rows in counts}) == 1
    return [
        str(month + 1)
        for (month, rows), (following, more) in pairwise(counts)
        if following > month + 1 and (is_series or min(rows, more) >= _FEWEST_IN_A_PERIOD)
    ]


def _column(cells: pd.Series, periods: pd.Series, texts: set[str], caseless: bool) -> dict[str, Any]:
    blanks = cells.isna().groupby(periods, observed=True).agg(["mean", "size"])
    blank_periods = blanks.index[(blanks["mean"] >= 0.5) & (blanks["size"] >= _FEWEST_IN_A_PERIOD)]
    found = {"blank": int(cells.isna().sum()), "blank_periods": list(blank_periods)}
    if cells.dtype.kind in "iuf":
        return found | _sizes(cells, periods)
    if pd.api.types.is_string_dtype(cells) and len(counts := cells.value_counts()) <= _MOST_SPELLINGS:
        sought = set() if caseless else texts & set(counts.index)
        return found | _spellings(counts, texts, caseless) | _sought(cells, periods, sought)
    return found


def _sizes(cells: pd.Series, periods: pd.Series) -> dict[str, Any]:
    sizes = cells.astype(float).abs()
    sizes = sizes[(sizes > 0) & np.isfinite(sizes)]
    if len(sizes) < 3:
        return {}
    low, median, high = sizes.quantile([0.25, 0.5, 0.75])
    by_period = sizes.groupby(periods, observed=True).agg(["median", "size"])
    medians = by_period.loc[by_period["size"] >= _FEWEST_IN_A_PERIOD, "median"]
    return {"quartiles": (low, high), "medians": {"": median} | medians.to_dict()}


def _spellings(counts: pd.Series, texts: set[str], caseless: bool) -> dict[str, Any]:
    """The rows whose value is another way to write one that the script names, or a more frequent one."""
    named = {_plain(text): text for text in texts}
    shortened = {slip: plain for plain in named for slip in _slips(plain)}
    rows = counts.to_dict()
    spellings = defaultdict(list)
    for value in rows:
        plain = _plain(value)
        if plain not in named and named and len(plain) < 40:
            plain = shortened.get(plain) or next((slip for slip in _slips(plain) if slip in named), plain)
        spellings[plain].append(value)
    respelt = 0
    example: list[str] = []
    for plain, values in spellings.items():
        usual = next((value for value in values if value in texts), values[0])
        others = [value for value in values if value != usual and value not in texts]
        others = [value for value in others if not (caseless and value.casefold() == usual.casefold())]
        if others and plain:
            respelt += sum(rows[value] for value in others)
            example = example or [others[0][:80], usual[:80]]
    return {"distinct": len(rows), "respelt": respelt, "spellings": example}


def _plain(text: str) -> str:
    return _BETWEEN_WORDS.sub("", unicodedata.normalize("NFKC", text).casefold().strip())


def _slips(word: str) -> list[str]:
    """`word` with a letter left out: "canceled" of "cancelled"."""
    is_long_word = len(word) > _SHORTEST_SLIP and word.isalpha()
    return [word[:at] + word[at + 1 :] for at in range(1, len(word))] if is_long_word else []


def _sought(cells: pd.Series, periods: pd.Series, values: set[str]) -> dict[str, Any]:
    """How often each value that the script names occurs, and the periods in which a new value stands in its place."""
    if not values:
        return {}
    pairs = cells.groupby([periods, cells], observed=True).size()
    period, value = (pairs.index.get_level_values(level) for level in (0, 1))
    sizes = pairs.groupby(level=0, observed=True).sum()
    lapses = {}
    for sought in sorted(values):
        having = period.isin(period[value == sought])
        replaced = period[~having & ~value.isin(value[having])].unique()
        lapses[sought] = {name: int(sizes[name]) for name in replaced}
    return {"sought": {sought: int((cells == sought).sum()) for sought in sorted(values)}, "lapses": lapses}


def _matches(references: pd.Series | None, keys: pd.Series | None) -> dict[str, Any] | None:
    if references is None or keys is None:
        return None
    references, keys = references.dropna(), keys.dropna()
    distinct = references.unique()
    return {
        "rows": len(references),
        "unmatched": int((~references.isin(keys)).sum()),
        "parent_rows": len(keys),
        "parent_unmatched": int((~keys.isin(distinct)).sum()),
        "repeats": len(references) - len(distinct),
        "together": int((references != references.shift()).sum()) == len(distinct),
    }
