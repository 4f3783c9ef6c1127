"""From a frame to the matrices that learners take. Every statistic is of the rows given to `fit`, and is stored."""

import numpy as np
import pandas as pd
from msgspec import Struct

from workbench.modeling.frames import Floats, Rows

MOST_LEVELS = 10_000  # that are told apart
NATIVE_LEVELS = 250  # that a booster takes as they are
DUMMY_LEVELS = 50  # that get a column each
FEW_LEVELS = 10  # of so few, a level's mean says next to nothing of any one row's target
MOST_MEANS = 8  # classes that each get a column of means
SMOOTHING = 10  # rows of the overall mean that are added to each level
KNOTS = 8
STATISTICS_ROWS = 100_000


class Number(Struct):
    column: int
    median: float
    scale: float
    knots: list[float]
    gaps: bool

    def scaled(self, values: Floats) -> list[Floats]:
        """Far values are drawn in, so that one outlier cannot sway a linear model or a network."""
        z = np.nan_to_num((values - self.median) / self.scale)
        drawn_in = 5 * np.arcsinh(z / 5)
        return [drawn_in, np.isnan(values).astype(float)] if self.gaps else [drawn_in]

    def ramps(self, values: Floats) -> list[Floats]:
        filled = np.where(np.isnan(values), self.median, values)
        ends = zip(self.knots, self.knots[1:], strict=False)
        return [np.clip((filled - low) / (high - low), 0, 1) - 0.5 for low, high in ends]


class Category(Struct):
    column: int
    levels: list[str]  # the commonest first
    means: list[list[float]]  # of the target at each level, then overall

    def codes(self, column: pd.Series) -> Rows:
        """-1 for a level that was rare or unseen."""
        return np.asarray(pd.Index(self.levels).get_indexer(column.cat.categories)[column.cat.codes])


class Encoder(Struct):
    numbers: list[Number]
    categories: list[Category]

    @classmethod
    def fit(cls, frame: pd.DataFrame, y: Floats, classes: int) -> "Encoder":
        numbers, categories, targets = [], [], _targets(y, classes)
        for place, column in frame.items():
            if isinstance(column.dtype, pd.CategoricalDtype):
                counts = column.value_counts()
                # A level of one row teaches nothing, and keeping it would store a cell of the data.
                category = Category(place, list(counts.index[counts > 1][:MOST_LEVELS]), [])
                category.means = _means(category.codes(column), targets, len(category.levels)).tolist()
                categories.append(category)
            elif column.nunique(dropna=False) > 1 if len(column) < STATISTICS_ROWS else column.notna().any():
                numbers.append(_number(place, column.to_numpy()))
        return cls(numbers, categories)

    def categorical(self, view: str) -> list[int]:
        """The columns of a matrix that hold codes."""
        count = len(self.categories) if view == "native" else 0
        return list(range(len(self.numbers), len(self.numbers) + count))

    def matrix(self, frame: pd.DataFrame, view: str, y: Floats | None = None, classes: int = 0) -> Floats:
        """With `y`, for the rows that it was fitted to: each row's means then come from the other rows."""
        columns: list[np.ndarray] = []
        later: list[np.ndarray] = []
        for_trees = view in ("native", "encoded")
        for number in self.numbers:
            values = frame[number.column].to_numpy()
            columns += [values] if for_trees else number.scaled(values)
            later += number.ramps(values) if view == "curves" else []
        for category in self.categories:
            codes, count = category.codes(frame[category.column]), len(category.levels)
            if view == "native":
                columns.append(np.where((codes >= 0) & (codes < NATIVE_LEVELS), codes, np.nan))
            elif not for_trees:
                columns += [codes == code for code in range(min(count, DUMMY_LEVELS))]
            if count > {"native": NATIVE_LEVELS, "encoded": 0}.get(view, DUMMY_LEVELS):
                stored = y is None or count <= FEW_LEVELS
                means = np.array(category.means)[codes] if stored else _crossed(codes, _targets(y, classes), count)
                later += list(means.T)
        matrix = np.zeros((len(frame), max(1, len(columns) + len(later))), np.float32, order="F")
        for place, column in enumerate(columns + later):
            matrix[:, place] = column
        return matrix


def _number(place: int, values: Floats) -> Number:
    known = values[~np.isnan(values)]
    gaps, known = len(known) < len(values), known[:: len(known) // STATISTICS_ROWS + 1]
    low, median, high = np.quantile(known, [0.25, 0.5, 0.75])
    knots = np.unique(np.quantile(known, np.linspace(0.01, 0.99, KNOTS + 1)))
    scale = max(float(high - low) / 1.35, float(known.std()) / 2) or 1.0
    return Number(place, float(median), scale, knots.tolist() if len(knots) > 2 else [], gaps)


def _targets(y: Floats | None, classes: int) -> Floats:
    """What a level's means are taken of, each with a mean of 0 and a deviation of 1."""
    assert y is not None
    wanted = np.argsort(-np.bincount(y.astype(int), minlength=classes))[:MOST_MEANS] if classes else np.array([])
    targets = np.column_stack([y == each for each in wanted[: 1 if classes == 2 else None]] or [y]).astype(float)
    return np.asarray((targets - targets.mean(axis=0)) / np.maximum(targets.std(axis=0), 1e-12))


def _means(codes: Rows, targets: Floats, count: int) -> Floats:
    known = codes >= 0
    sums = np.column_stack([np.bincount(codes[known], column[known], count + 1) for column in targets.T])
    return np.asarray(sums / (np.bincount(codes[known], minlength=count + 1)[:, None] + SMOOTHING))


def _crossed(codes: Rows, targets: Floats, count: int) -> Floats:
    part, means = np.random.default_rng(0).integers(10, size=len(codes)), np.empty_like(targets)
    for number in range(10):
        inside = part == number
        means[inside] = _means(codes[~inside], targets[~inside], count)[codes[inside]]
    return means
