"""Why a model predicts what it does, found by giving it rows with one cell changed. It fits any kind of member."""

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.modeling.drift import Outline
from workbench.modeling.frames import MISSING, Floats, distinct, level
from workbench.modeling.metrics import decide
from workbench.modeling.model import BLOCK_ROWS, Model
from workbench.modeling.records import Effect, Importance, Kind

MOST_EFFECTS, EFFECT_ROWS = 5, 300
MOST_LEADING = 10  # columns that a row's reasons are sought among; each costs a few predictions of every row
REASONS = 3
LEAST_OF_A_LEVEL = 10  # test rows; a rarer category's effect is noise
MOST_LEVELS, USUAL_LEVELS = 12, 5
TURN = 0.3  # of an effect's whole span, that it must come back by to be called a peak or a trough
SLIGHT = 0.1  # of the strongest effect or reason
_Values = list[float] | list[str]


def leading(importance: list[Importance]) -> list[str]:
    return [each.column for each in importance[:MOST_LEADING] if each.loss > 0]


def effects(model: Model, frame: pd.DataFrame, cells: pa.Table, importance: list[Importance]) -> list[Effect]:
    """The mean output as each main column moves through its usual values, and all others stay as they are."""
    some = frame.sample(min(len(frame), EFFECT_ROWS), random_state=0)
    main = [each.column for each in importance[:MOST_EFFECTS] if each.loss > SLIGHT / 2 * importance[0].loss > 0]
    found = []
    for name in main:
        kind = model.card.inputs[name]
        if len(values := _steps(frame[name], kind)) < 2:
            continue
        means = _what_if(model, some, name, values).mean(axis=1)
        place = model.card.positive if means.shape[1] == 2 else int(np.ptp(means, axis=0).argmax())
        shown = _spelt(values, cells[name]) if kind == "category" else [_number(float(each), kind) for each in values]
        if np.ptp(means[:, place]) > 0:
            found.append(_effect(name, kind, shown, means[:, place], place))
    return found


def of_rows(model: Model, frame: pd.DataFrame, output: Floats, cells: list[pa.ChunkedArray]) -> list[pa.Array]:
    """For each row its strongest reasons, as `column = cell (+0.21)`: the output less what it is with usual values."""
    card, names = model.card, list(model.card.inputs)
    sought = [name for name in card.leading or names if _usual(card.outlines[name])[0]]
    own = decide(output, np.array(card.favour)) if len(card.classes) > 2 else np.full(len(frame), card.positive)
    moves = np.zeros((len(frame), max(len(sought), REASONS)))
    for start in range(0, len(frame), BLOCK_ROWS):
        rows = slice(start, start + BLOCK_ROWS)
        for place, name in enumerate(sought):
            values, weights = _usual(card.outlines[name])
            usual = np.average(_what_if(model, frame.iloc[rows], name, values), axis=0, weights=weights)
            moves[rows, place] = np.take_along_axis(output[rows] - usual, own[rows, None], axis=1)[:, 0]
    order = np.argsort(-np.abs(moves), axis=1, kind="stable")[:, :REASONS]
    strongest = np.take_along_axis(moves, order, axis=1)
    least = np.maximum(SLIGHT * np.abs(strongest[:, 0]), 0.005 if card.classes else 1e-9 * np.abs(output[:, 0]))
    texts = [_texts(cells[names.index(name)]) for name in sought]
    return [
        pa.array(
            [
                f"{sought[place]} = {texts[place][row]} ({_signed(move, bool(card.classes))})"
                if abs(move) > least[row]
                else None
                for row, (place, move) in enumerate(zip(places.tolist(), sizes.tolist(), strict=True))
            ],
            pa.string(),
        )
        for places, sizes in zip(order.T, strongest.T, strict=True)
    ]


def _texts(cells: pa.ChunkedArray) -> list[str]:
    if pa.types.is_floating(cells.type):
        return ["" if cell is None else _number(cell, "number") for cell in cells.to_pylist()]
    return [cell or "" for cell in cells.cast(pa.string()).to_pylist()]


def _what_if(model: Model, frame: pd.DataFrame, name: str, values: _Values) -> Floats:
    """The outputs for each value, row and class."""
    copies = frame.take(np.tile(np.arange(len(frame)), len(values))).reset_index(drop=True)
    codes = np.repeat(np.arange(len(values)), len(frame))
    is_category = isinstance(frame[name].dtype, pd.CategoricalDtype)
    copies[name] = pd.Categorical.from_codes(codes, values) if is_category else np.array(values)[codes]
    return model.predict(copies).reshape(len(values), len(frame), -1)


def _usual(outline: Outline) -> tuple[_Values, list[float]]:
    """A few values that stand for the column as it was in training, and their weights."""
    if outline.levels:
        levels = outline.levels[:USUAL_LEVELS]
        return levels, [share + 1e-9 for share in outline.shares[1 : len(levels) + 1]]
    if not outline.edges:
        return [], []
    lacking, reached = outline.shares[0], np.cumsum(outline.shares[1:])
    bins = np.searchsorted(reached, reached[-1] * np.array([0.18, 0.48, 0.78]))
    values, counts = np.unique(np.take(outline.edges, bins + 1, mode="clip"), return_counts=True)
    weights = (counts / 3 * (1 - lacking)).tolist()
    return ([*values.tolist(), np.nan], [*weights, lacking]) if lacking > SLIGHT else (values.tolist(), weights)


def _steps(column: pd.Series, kind: Kind) -> _Values:
    if kind == "category":
        counts = column[column != MISSING].value_counts()
        return list(counts.index[counts >= LEAST_OF_A_LEVEL][:MOST_LEVELS])
    known = column.dropna().to_numpy()
    if len(known) < LEAST_OF_A_LEVEL:
        return []
    steps = np.unique(np.quantile(known, np.linspace(0.1, 0.9, 9), method="nearest"))
    if len(steps) == 1 and len(others := known[known != steps[0]]) >= LEAST_OF_A_LEVEL:  # such as a flag that is rare
        steps = np.sort([steps[0], np.quantile(others, 0.5, method="nearest")])
    return [float(step) for step in steps]


def _effect(name: str, kind: Kind, shown: list[str], means: Floats, place: int) -> Effect:
    lowest, highest, last = int(means.argmin()), int(means.argmax()), len(means) - 1
    turn, ends = TURN * np.ptp(means), means[[0, -1]]
    if kind == "category":
        shape, places = "levels", [highest, lowest]
    elif means.max() - ends.max() > turn:
        shape, places = "peak", [highest, lowest]
    elif ends.min() - means.min() > turn:
        shape, places = "trough", [lowest, highest]
    else:
        shape, places = "rises" if ends[1] > ends[0] else "falls", [0, last]
    return Effect(name, shape, [(shown[at], float(means[at])) for at in places], place)


def _spelt(levels: _Values, cells: pa.ChunkedArray) -> list[str]:
    """As the table has them; a level is in lower case."""
    spellings = {level(text): text.strip() for text in reversed(distinct(cells)[1])}
    return [spellings.get(str(each), str(each))[:60] for each in levels]


def _number(value: float, kind: Kind) -> str:
    if kind == "date":
        return str(np.datetime64(int(value), "D"))
    return f"{value:,.0f}" if abs(value) >= 10_000 else f"{value:.4g}"


def _signed(move: float, is_probability: bool) -> str:
    return f"{move:+.2f}" if is_probability else f"{move:+,.0f}" if abs(move) >= 100 else f"{move:+.3g}"
