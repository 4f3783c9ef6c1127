"""The one use of the test rows: scores with intervals, curves, and what each column is worth."""

import time

import numpy as np
import pandas as pd
from scipy import stats

from workbench.modeling import decisions, reasons
from workbench.modeling.frames import Floats, Rows
from workbench.modeling.metrics import Scorer, confusion, decide, hits_and_misses
from workbench.modeling.model import Model
from workbench.modeling.problem import Problem
from workbench.modeling.records import CLASS_METRICS, REGRESSION_METRICS, Costs, Importance, Interval, Metric, Test

RESAMPLES, LEAST_RESAMPLES = 300, 40
RESAMPLED_CELLS = 12_000  # a larger test set is resampled in part, and the spread is scaled to the whole
LEAST_SHUFFLED, MOST_SHUFFLED = 100, 5_000  # rows for each column's importance
POINTS = 200  # of a curve
LEAST_UNITS = 5
LEAST_COLUMNS = 30
SHUFFLED_CELLS = 2_000_000  # that are predicted at once
LEAST_SKILL = 0.05  # of the way from a guess to naming every class rightly
MOST_SLOPE = 2  # of outcomes on outputs: about 1 for a fitted model, and 25 after one round of boosting
COMPARED_ROWS = 10_000  # on which the refitted model is held against the tested one
KEPT_GAIN, KEPT_SKILL = 0.8, 0.5  # the shares of the tested model's that the refitted one must reach


def assess(problem: Problem, model: Model, seconds: float, costs: Costs | None = None) -> Test:
    plan, y = problem.plan, problem.y[problem.test]
    frame, started = problem.frame(problem.test, model.card.inputs), time.monotonic()
    output = model.predict(frame)
    row_seconds = (time.monotonic() - started) / len(y)
    scorer = Scorer(plan, np.array(model.card.favour) if plan.classes else None)
    baseline, plain = np.tile(_constant(problem), (len(y), 1)), Scorer(plan)
    metrics = CLASS_METRICS if plan.classes else REGRESSION_METRICS

    def measure(rows: Rows) -> list[float]:
        lead = scorer.merit(y[rows], output[rows]) - plain.merit(y[rows], baseline[rows])
        return [*(scorer(y[rows], output[rows], metric) for metric in metrics), lead]

    *values, lead = measure(np.arange(len(y)))
    units = problem.splitter.units(problem.test)
    # So few groups cannot be resampled. Rows are, and Student's factor for so few makes the interval wide.
    factor = stats.t.ppf(0.975, max(1, units.max()))
    units = units if units.max() + 1 >= LEAST_UNITS else np.arange(len(y))
    samples = _Resamples(units, max(500, RESAMPLED_CELLS // output.shape[1]), plan.seed)
    deadline = time.monotonic() + seconds / 3
    measured: list[Floats] = []
    while len(measured) < LEAST_RESAMPLES or (len(measured) < RESAMPLES and time.monotonic() < deadline):
        rows, scale = samples()
        measured.append((np.array(measure(rows)) - [*values, lead]) * scale)
    *errors, lead_error = (factor * np.nanstd(measured, axis=0)).tolist()
    shuffled = int(np.clip(seconds * 2 / 3 / row_seconds / (frame.shape[1] + 1), LEAST_SHUFFLED, MOST_SHUFFLED))
    found = zip(metrics, values, errors, strict=True)
    scores = {name: _interval(name, value, error, len(y)) for name, value, error in found if np.isfinite(value + error)}
    # Any varied guess has a higher F1 than one that names a single class, so a model must also rank better than chance.
    ranks = not plan.classes or ("roc_auc" in scores and scores["roc_auc"].low > 0.5)
    importance = _importance(model, scorer, frame, y, shuffled, time.monotonic() + 1.5 * seconds)
    outcome, chance = y == plan.positive if plan.classes else y, output[:, plan.positive]
    return Test(
        scores=scores,
        baseline=float(score) if np.isfinite(score := plain(y, baseline)) else None,
        beats_baseline=bool(lead > lead_error and ranks),
        importance=importance,
        importance_rows=min(shuffled, len(y)),
        curves=_class_curves(y, output, plan.positive) if plan.classes else _number_curves(y, output[:, 0]),
        confusion=_confusion(model, y, output).tolist() if plan.classes else [],
        fitted=_is_fitted(y, output),
        decides=not plan.classes or bool(costs) or _skill(model, y, output) >= LEAST_SKILL,
        lift=decisions.lift(outcome, chance) if plan.task != "multiclass" else [],
        effects=reasons.effects(model, frame, problem.table, importance),
        decisions=decisions.decisions(costs, outcome, chance) if costs else None,
    )


def has_weakened(problem: Problem, tested: Model, refitted: Model) -> bool:
    """Whether the refitted model does clearly worse on the test rows, though it has learnt them: it was cut short."""
    rows = np.random.default_rng(0).permutation(problem.test)[:COMPARED_ROWS]
    y, frame, scorer = problem.y[rows], problem.frame(rows, tested.card.inputs), Scorer(problem.plan)
    before, after = tested.predict(frame), refitted.predict(frame)
    if problem.plan.classes:
        skill = _skill(tested, y, before)
        if skill >= LEAST_SKILL and _skill(refitted, y, after) < KEPT_SKILL * skill:
            return True
    constant = np.tile(_constant(problem), (len(y), 1))
    plain_loss, loss_before, loss_after = (scorer.losses(y, output).mean() for output in (constant, before, after))
    gain = plain_loss - loss_before
    return bool(gain > 0 and not plain_loss - loss_after >= KEPT_GAIN * gain)  # a loss may be NaN


def _constant(problem: Problem) -> Floats:
    """The baseline's output for any row."""
    plan, known = problem.plan, problem.y[problem.train]
    if plan.classes:
        return np.bincount(known.astype(int), minlength=len(plan.classes)) / len(known)
    return np.array([np.median(known) if plan.metric == "mae" else known.mean()])


def _is_fitted(y: Floats, output: Floats) -> bool:
    """A fit that was stopped at its start ranks the rows well, and so scores well, while its outputs hardly differ."""
    outcomes = np.eye(output.shape[1])[y.astype(int)] if output.shape[1] > 1 else y[:, None]
    outcomes, output = outcomes - outcomes.mean(axis=0), output - output.mean(axis=0)
    if not (spread := np.square(output).sum()):
        return False
    slope = (outcomes * output).sum() / spread
    error = np.linalg.norm(((outcomes - slope * output) * output).sum(axis=1)) / spread
    return bool(slope - 2 * error <= MOST_SLOPE)


def _confusion(model: Model, y: Floats, output: Floats) -> Rows:
    return confusion(y.astype(int), decide(output, np.array(model.card.favour)), output.shape[1])


def _skill(model: Model, y: Floats, output: Floats) -> float:
    """The classes' mean recall, from 0 for any guess, such as one class for every row, to 1."""
    table = _confusion(model, y, output)
    present = table.sum(axis=1) > 0
    recalls = table.diagonal()[present] / table.sum(axis=1)[present]
    return float((recalls.sum() - 1) / max(len(recalls) - 1, 1))


class _Resamples:
    """Draws whole units with replacement. Each draw comes with the factor that scales its spread to all rows."""

    def __init__(self, units: Rows, most: int, seed: int) -> None:
        self._order, self._sizes = np.argsort(units, kind="stable"), np.bincount(units)
        self._starts, self._random = np.cumsum(self._sizes) - self._sizes, np.random.default_rng(seed)
        self._count = min(len(self._sizes), max(30, len(self._sizes) * most // len(units)))
        self._most = most

    def __call__(self) -> tuple[Rows, float]:
        drawn = self._random.integers(len(self._sizes), size=self._count)
        sizes = self._sizes[drawn]
        rows = self._order[np.repeat(self._starts[drawn] - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())]
        # Thinning a few very large units only widens the interval.
        return rows[:: len(rows) // (4 * self._most) + 1], float(np.sqrt(self._count / len(self._sizes)))


def _interval(metric: Metric, value: float, error: float, rows: int) -> Interval:
    if metric in ("rmse", "mae", "log_loss"):
        return Interval(value, max(value - error, 0), value + error)
    if metric == "r2":
        return Interval(value, value - error, min(value + error, 1))
    error = max(error, 3 / rows)  # resampling rows that are all right shows no doubt, but there is some
    return Interval(value, max(value - error, 0), min(value + error, 1))


def _importance(
    model: Model, scorer: Scorer, frame: pd.DataFrame, y: Floats, size: int, deadline: float
) -> list[Importance]:
    """A small test set is shuffled several times over. A sample holds its share of each class, and at least a few."""
    random = np.random.default_rng(0)
    order = random.permutation(len(y))
    rows = np.tile(order, min(5, size // len(y))) if size >= len(y) else order[:size]
    for each in range(len(model.card.classes)) if size < len(y) else []:
        rows = np.union1d(rows, order[y[order] == each][:10])
    some, donors = frame.take(rows), frame.take(random.integers(len(y), size=len(rows)))
    output = model.predict(some)
    found: list[Importance] = []
    whole = scorer.merit(y[rows], output)
    # Of a very wide table not all get their turn, so those that go with the predictions come first.
    ties = some.select_dtypes(float).corrwith(pd.Series(output[:, -1], some.index)).abs().fillna(0)
    columns = sorted(frame, key=lambda name: -ties.get(name, 1))
    step = max(1, min(20_000, SHUFFLED_CELLS // len(columns)) // len(rows))  # several at once: a call has a fixed cost
    for names in (columns[at : at + step] for at in range(0, len(columns), step)):
        if len(found) >= LEAST_COLUMNS and time.monotonic() > deadline:
            break
        copies = [some.copy(deep=False) for _ in names]
        for name, copy in zip(names, copies, strict=True):
            copy[name] = donors[name].array
        outputs = np.split(model.predict(pd.concat(copies)), len(names))
        found += [Importance(n, whole - scorer.merit(y[rows], out)) for n, out in zip(names, outputs, strict=True)]
    return sorted((each for each in found if np.isfinite(each.loss)), key=lambda each: -each.loss)


def _class_curves(y: Floats, output: Floats, positive: int) -> dict[str, list[tuple[float, float]]]:
    """Of more than two classes, each pair of a row and a class counts as one case."""
    wanted = [positive] if output.shape[1] == 2 else list(range(output.shape[1]))
    truth, scores = (y[:, None] == wanted).ravel(), output[:, wanted].ravel()
    if truth.all() or not truth.any():
        return {}
    hits, misses = hits_and_misses(truth, scores)
    bins = np.minimum((scores * 10).astype(int), 9)
    filled = [bins == number for number in range(10) if (bins == number).sum() >= 5]
    return {
        "roc": [(0, 0), *_thinned(misses / misses[-1], hits / hits[-1], hits / hits[-1] + misses / misses[-1])],
        "pr": _thinned(hits / hits[-1], hits / (hits + misses), hits / hits[-1] + misses / misses[-1]),
        "calibration": [(float(scores[inside].mean()), float(truth[inside].mean())) for inside in filled],
    }


def _thinned(x: Floats, y: Floats, progress: Floats) -> list[tuple[float, float]]:
    places = np.unique(np.searchsorted(progress, np.linspace(0, progress[-1], POINTS)))
    return list(zip(x[places].round(4).tolist(), y[places].round(4).tolist(), strict=True))


def _number_curves(y: Floats, guess: Floats) -> dict[str, list[tuple[float, float]]]:
    """Summaries of bins, not rows: the model's folder holds none of the data."""
    order, errors = np.argsort(guess), y - guess
    bins = np.array_split(order, int(np.clip(len(y) // 10, 1, 20)))
    counts, edges = np.histogram(np.clip(errors, *np.quantile(errors, [0.005, 0.995])), 25)
    curves = {"calibration": [(float(guess[rows].mean()), float(y[rows].mean())) for rows in bins]}
    for name, share in (("low", 0.1), ("middle", 0.5), ("high", 0.9)):
        curves[name] = [(float(guess[rows].mean()), float(np.quantile(errors[rows], share))) for rows in bins]
    return curves | {"errors": list(zip(((edges[1:] + edges[:-1]) / 2).tolist(), counts.tolist(), strict=True))}
