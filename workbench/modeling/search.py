"""The search for a model, on training rows alone, and the share of the budget that each part gets."""

import time

import numpy as np
from msgspec.structs import replace

from workbench.limits import cores
from workbench.modeling import learners
from workbench.modeling.blending import Blend, blend
from workbench.modeling.expressions import derive
from workbench.modeling.frames import Rows
from workbench.modeling.metrics import Scorer, favour_of
from workbench.modeling.portfolio import ALWAYS, BASELINE, portfolio
from workbench.modeling.problem import Problem
from workbench.modeling.records import LOWER_IS_BETTER, Entry, Kind, Member, Recipe, Search
from workbench.modeling.tuning import tune
from workbench.modeling.validation import Folds, Tried

ENSEMBLE = "ensemble"
CELLS_A_SECOND = 20_000  # that one core takes through the whole portfolio
LEAST_SAMPLE, LEAST_CELLS = 2_000, 200_000
PORTFOLIO_SHARE, SAMPLED_PORTFOLIO_SHARE = 0.66, 0.3  # of the time; a sample leaves more for the fits on all rows
FITTING_SHARE = 0.7  # of what the search leaves; the rest is for intervals, importance and saving
STARTS = 3
TUNING_SHARE = 0.6  # of the time that is spare
MORE_ROUNDS = 1.2  # the last fits have more rows than a fold's, and so stop later


def affordable(problem: Problem, width: int, seconds: float) -> Rows:
    """As many training rows as can be searched in `seconds`."""
    classes = len(problem.plan.classes)
    least = min(LEAST_SAMPLE, max(300, LEAST_CELLS // width))
    size = CELLS_A_SECOND * max(seconds, 0) * cores() / max(width, 8) / (classes if classes > 2 else 1)
    rows = problem.sample(max(least, int(size)))
    return rows if len(rows) < 0.8 * len(problem.train) else problem.train


def search(problem: Problem, inputs: dict[str, Kind], expressions: list[str], ends: float) -> Search:
    plan, seconds = problem.plan, max(ends - time.monotonic(), 1)
    rows = affordable(problem, len(inputs), seconds)
    if sampled := len(rows) < len(problem.train):
        rows = affordable(problem, len(inputs), seconds / 2)
    frame = derive(problem.frame(rows, inputs), inputs, expressions)
    folds, candidates = Folds(problem, rows, frame, plan.folds, plan.seed), portfolio(plan, problem.y[rows])
    allowed = seconds * (SAMPLED_PORTFOLIO_SHARE if sampled else PORTFOLIO_SHARE)
    each = allowed * min(cores(), folds.count * 6) / folds.count / 6
    tried = folds.run(candidates, ends - seconds + allowed, each, ALWAYS)

    def cost(one: Tried) -> float:
        """Of fitting it to the training rows, predicting the test rows, and fitting it to all."""
        return one.fit_seconds * (len(problem.train) + plan.rows) + one.predict_seconds * len(problem.test)

    def choose() -> Blend:
        room = max(ends - time.monotonic(), 0.1) * FITTING_SHARE * cores()
        costs = np.array([cost(one) for one in tried])
        boosts = np.array([one.candidate.family in learners.BOOSTERS for one in tried])
        # A booster can be cut short and use every core. The others must finish, each fit on one core.
        costs = np.where(boosts, np.minimum(costs, 0.9 * room), np.where(costs > room / cores(), np.inf, costs))
        return blend(folds, np.stack([one.output for one in tried]), costs, room)

    chosen, trials = choose(), 0
    default = min((t for t in tried if t.candidate.family in learners.BOOSTERS), key=lambda t: folds.loss(t.output))
    closing = sum(cost(one) for one, weight in zip(tried, chosen.weights, strict=True) if weight) + cost(default)
    deadline = ends - closing / cores() / FITTING_SHARE - 0.08 * seconds - default.seconds * 1.5 / cores()
    deadline -= (1 - TUNING_SHARE) * (deadline - time.monotonic())
    if deadline - time.monotonic() > 3 * default.seconds / cores():
        own = Folds(problem, rows, frame, min(plan.folds, 3), plan.seed + 1)
        winner, trials = tune(default.candidate, own, deadline, plan.seed)
        for tuned in folds.run([winner], ends, each) if winner else []:
            if folds.gains(default.output, tuned.output, errors=0.5):
                tried.append(tuned)
                chosen = choose()

    def member(one: Tried, weight: float) -> Member:
        """Rounds that were counted on a sample, or until time ran out, say nothing of how many it needs."""
        rounds = None if sampled or one.rounds is None else round(one.rounds * MORE_ROUNDS)
        return Member(one.candidate, float(weight), rounds, cost(one))

    members = [member(one, weight) for one, weight in zip(tried, chosen.weights, strict=True) if weight]
    members = _repeated(members, (ends - time.monotonic()) * FITTING_SHARE * cores() / 2)
    finished = {one.candidate.name for one in tried}
    baseline = next(one for one in tried if one.candidate.name == BASELINE)
    return Search(
        recipe=Recipe(members, chosen.sharpness, chosen.tilt),
        chosen=ENSEMBLE if np.count_nonzero(chosen.weights) > 1 else members[0].candidate.name,
        leaderboard=_leaderboard(folds, tried, chosen),
        rows=len(rows),
        untried=[candidate.name for candidate in candidates if candidate.name not in finished],
        trials=trials,
        promising=folds.gains(baseline.output, chosen.output, errors=1),
    )


def _repeated(members: list[Member], room: float) -> list[Member]:
    """While there is time, those that depend on their luck are fitted from several starts, the weightiest first."""
    room -= sum(member.seconds for member in members)
    repeated = []
    for member in sorted(members, key=lambda member: -member.weight):
        lucky = member.candidate.family in ("network", "kernel", *learners.BOOSTERS) and member.rounds is not None
        starts = STARTS if lucky and (STARTS - 1) * member.seconds <= room else 1
        room -= (starts - 1) * member.seconds
        seeded = (replace(member.candidate, seed=seed) for seed in range(starts))
        repeated += [replace(member, weight=member.weight / starts, candidate=candidate) for candidate in seeded]
    return repeated


def _leaderboard(folds: Folds, tried: list[Tried], chosen: Blend) -> list[Entry]:
    plan = folds.scorer.plan
    scorer = Scorer(plan, favour_of(folds.y, len(plan.classes), chosen.tilt) if plan.classes else None)
    entries = [
        Entry(one.candidate.name, *folds.score(one.output, scorer), round(one.seconds, 2), float(weight))
        for one, weight in zip(tried, chosen.weights, strict=True)
    ]
    if len(members := [entry for entry in entries if entry.weight]) > 1:
        seconds = round(sum(member.seconds for member in members), 2)
        entries.append(Entry(ENSEMBLE, *folds.score(chosen.output, scorer), seconds))
    sign = 1 if plan.metric in LOWER_IS_BETTER else -1
    return sorted(entries, key=lambda entry: np.inf if entry.score is None else sign * entry.score)
