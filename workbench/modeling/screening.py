"""Finds, in the training rows, the columns that a model must not use: IDs, and those that give the target away."""

import itertools
from collections.abc import Iterator
from typing import Literal

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeRegressor

from workbench.errors import InputError
from workbench.messages.message import Message, message, sentences
from workbench.modeling.frames import MISSING, Floats
from workbench.modeling.planning import ID_NAME
from workbench.modeling.problem import Problem
from workbench.modeling.records import Kind, LeftOut, Settled

SAMPLE = 6_000
# The share of the target's variance that one column explains, on rows that it was not fitted to.
LEAK_OF_CLASSES, LEAK_OF_NUMBERS, SUSPECT = 0.95, 0.985, 0.85
FORMULA = 0.995  # the same for a product or a quotient of two columns
SAME_ORDER = 0.999  # a correlation of ranks
PAIRED = 60  # columns that are tried in formulas


def screen(settled: Settled, problem: Problem) -> tuple[dict[str, Kind], list[LeftOut], list[Message]]:
    """The inputs, what was left out, and notes."""
    options, plan = settled.options, problem.plan
    kinds = {name: kind for name, kind in settled.source.kinds.items() if name != plan.target}
    out = [_left_out(name, "user") for name in kinds if name in options.drop]
    out += [_left_out(name, "type") for name in kinds if not kinds[name] and name not in options.drop]
    inputs = {name: kind for name, kind in kinds.items() if kind and name not in options.drop}
    rows = problem.sample(max(600, SAMPLE * 100 // max(100, len(inputs))))
    whole, frame, y = problem.frame(problem.train, inputs), problem.frame(rows, inputs), problem.y[rows]

    def leave_out(found: LeftOut) -> None:
        if found.column in inputs and found.column not in options.keep:
            out.append(found)
            del inputs[found.column]

    if plan.split == "group":
        leave_out(_left_out(str(plan.by), "group"))
    for name in list(inputs):
        if name != plan.by and (found := _useless(name, whole[name], inputs[name])):
            leave_out(found)
    targets = np.eye(len(plan.classes))[y.astype(int)] if plan.classes else y[:, None]
    units = problem.splitter.units(rows) if plan.split == "group" else np.arange(len(rows))
    half = np.random.default_rng(0).permutation(units.max() + 1)[units] % 2 == 0
    shares = {name: _explained(frame[name], targets, half) for name in inputs}
    for name, share in shares.items():
        if share >= (LEAK_OF_CLASSES if plan.classes else LEAK_OF_NUMBERS) and name != plan.by:
            leave_out(LeftOut(name, "leak", message("training-leak", share=f"{share:.1%}")))
    numbers = sorted((name for name in inputs if inputs[name] in ("number", "mixed")), key=lambda name: -shares[name])
    for name, formula in [] if plan.classes else _formulas(frame[numbers[:PAIRED]], y):
        leave_out(LeftOut(name, "leak", message("training-formula", formula=f"{plan.target} ≈ {formula}")))
    if not inputs:
        why = sentences(*(message("common-about", subject=repr(each.column), text=each.detail) for each in out[:10]))
        raise InputError("modeling-no-inputs", why=why, remedy=message("training-put-back"))
    suspects = [name for name in inputs if shares[name] >= SUSPECT]
    return inputs, out, [message("training-suspect", name=name, share=f"{shares[name]:.0%}") for name in suspects]


def _left_out(name: str, why: Literal["id", "text", "constant", "type", "group", "user"]) -> LeftOut:
    return LeftOut(name, why, message(f"training-column-{why}"))


def _useless(name: str, column: pd.Series, kind: Kind) -> LeftOut | None:
    if column.nunique(dropna=False) < 2:
        return _left_out(name, "constant")
    values = column[column != MISSING] if kind == "category" else column.dropna()
    count = values.nunique()
    if kind == "date" or count < max(10, 0.9 * len(values)) or len(values) < len(column) / 2:
        return None
    if kind == "category":
        prose = np.median([len(text) for text in values.iloc[:200]]) > 40
        return _left_out(name, "text" if prose else "id")
    counted = count == len(values) and (np.ptp(values) < 2 * count or values.is_monotonic_increasing)
    return _left_out(name, "id") if (values % 1 == 0).all() and (counted or ID_NAME.search(name)) else None


def _explained(column: pd.Series, targets: Floats, half: np.ndarray) -> float:
    """How much of the target a small tree on this column alone gets right. Each half is scored by the other's."""
    if len(column) < 30 or half.all() or (np.abs(targets - np.median(targets, axis=0)).sum(axis=1) > 0).sum() < 8:
        return 0  # so few rows can be told apart by chance
    if isinstance(column.dtype, pd.CategoricalDtype):
        values = column.cat.codes.to_numpy(float)
    else:
        values = column.rank(method="dense").fillna(-1).to_numpy()
        # The target in other units: a tree would miss its far values.
        ranks = column.rank().corr(pd.Series(targets[:, 0], column.index).rank()) if targets.shape[1] == 1 else 0
        if abs(ranks) > SAME_ORDER and column.nunique() >= 30:
            return float(ranks**2)
    lost = 0.0
    for fitted in (half, ~half):
        tree = DecisionTreeRegressor(max_leaf_nodes=200, min_samples_leaf=2, random_state=0)
        guess = tree.fit(values[fitted, None], targets[fitted]).predict(values[~fitted, None])
        lost += float(np.square(guess.reshape(-1, targets.shape[1]) - targets[~fitted]).sum())
    return 1 - lost / float(np.square(targets - targets.mean(axis=0)).sum())


def _formulas(numbers: pd.DataFrame, y: Floats) -> Iterator[tuple[str, str]]:
    """Columns from which the target is computed: all terms of a sum, or the factor that follows it most closely."""
    known = numbers.loc[:, numbers.notna().mean() > 0.95]
    full = known.notna().all(axis=1).to_numpy()
    if full.sum() > 3 * known.shape[1] + 10:
        terms = known.to_numpy()[full]
        signs = np.linalg.lstsq(terms - terms.mean(axis=0), y[full] - y[full].mean())[0].round().clip(-1, 1)
        if np.var(y[full] - terms @ signs) < 1e-6 * np.var(y[full]):
            used = [(name, sign) for name, sign in zip(known, signs, strict=True) if sign]
            formula = " ".join(f"{'+' if sign > 0 else '−'} {name}" for name, sign in used).removeprefix("+ ")
            yield from ((name, formula) for name, _ in used)
            return
    with np.errstate(all="ignore"):
        goal, logs = np.log(y), {name: np.log(column.to_numpy()) for name, column in numbers.items()}
        for (first, a), (second, b), sign in (
            (*pair, sign) for pair in itertools.combinations(logs.items(), 2) for sign in (1, -1)
        ):
            rest = goal - a - sign * b
            usable = np.isfinite(rest)
            if usable.sum() > max(30, len(y) / 2) and _fits(goal[usable], rest[usable], b[usable]):
                yield first, f"{first} {'×' if sign > 0 else '÷'} {second}"
                return


def _fits(goal: Floats, rest: Floats, second: Floats) -> bool:
    """Whether next to nothing is left unexplained, and the second column has a part in that."""
    return bool(np.var(rest) < min((1 - FORMULA) * np.var(goal), np.var(second) / 4))
