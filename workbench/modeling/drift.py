"""What each input looked like in training, and how new rows differ from that."""

import numpy as np
import pandas as pd
from msgspec import Struct

from workbench.messages.message import Message, message
from workbench.modeling.frames import MISSING, Floats
from workbench.modeling.records import Kind

LEAST_ROWS = 30  # fewer say nothing of a distribution
DRIFTED = 0.25  # of the population stability index: the usual mark of a large shift
COMMON_LEVELS = 20
SUMMARISED_ROWS = 100_000


class Outline(Struct):
    edges: list[float]  # deciles, with the least and the greatest at the ends
    levels: list[str]
    shares: list[float]  # of the rows in each bin

    @classmethod
    def of(cls, column: pd.Series) -> "Outline":
        outline, some = cls([], [], []), column.iloc[:: len(column) // SUMMARISED_ROWS + 1]
        if isinstance(column.dtype, pd.CategoricalDtype):
            counts = some.value_counts()
            outline.levels = list(counts.index[counts > 1][:COMMON_LEVELS])
        elif some.notna().any():
            outline.edges = [column.min(), *np.unique(np.nanquantile(some, np.arange(1, 10) / 10)), column.max()]
            outline.edges = list(map(float, outline.edges))
        outline.shares = outline.binned(some).round(5).tolist()
        return outline

    def binned(self, column: pd.Series) -> Floats:
        """The first bin is for missing numbers, or for other levels."""
        if isinstance(column.dtype, pd.CategoricalDtype):
            bins, count = pd.Index(self.levels).get_indexer(column.cat.categories)[column.cat.codes], len(self.levels)
        else:
            bins, count = np.where(column.isna(), -1, np.searchsorted(self.edges[1:-1], column)), len(self.edges)
        return np.asarray(np.bincount(bins + 1, minlength=count + 2) / len(column))


def differences(name: str, kind: Kind, column: pd.Series, outline: Outline, known: list[str]) -> list[Message]:
    """`known` has the levels that the model tells apart."""
    notes = []
    if kind == "category":
        if len(unseen := column[~column.isin([*known, MISSING])]):
            examples = tuple(repr(text[:40]) for text in unseen.unique()[:5])
            notes.append(message("prediction-unseen", name=name, count=len(unseen), examples=examples))
    elif outline.edges:
        count = int(((column < outline.edges[0]) | (column > outline.edges[-1])).sum())
        if count > len(column) / 100:
            notes.append(message("prediction-outside", name=name, count=count))
    if column.isna().all() or (kind == "category" and (column == MISSING).all() and MISSING not in known):
        notes.append(message("prediction-all-empty", name=name))
    elif len(column) >= LEAST_ROWS and kind != "date":
        then, now = (np.maximum(shares, 0.5 / len(column)) for shares in (outline.shares, outline.binned(column)))
        index = float((now - then) @ np.log(now / then))
        # Chance alone gives about one for each bin, divided by the rows.
        if index > DRIFTED + 2 * len(then) / len(column):
            notes.append(message("prediction-drift", name=name, index=f"{index:.2f}"))
    return notes
