"""Fits the chosen model, scores it once on the sealed rows, and then fits it to all rows for use."""

import time
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import packages_distributions, version

import numpy as np
import pandas as pd
from msgspec.structs import replace

from workbench.limits import cores
from workbench.messages.language import Language
from workbench.modeling import decisions, learners, reasons
from workbench.modeling.assessment import assess, has_weakened
from workbench.modeling.drift import Outline
from workbench.modeling.expressions import derive
from workbench.modeling.fitting import Fitted, Material
from workbench.modeling.frames import Rows, empty
from workbench.modeling.metrics import favour_of
from workbench.modeling.model import Card, Model, Part
from workbench.modeling.problem import Problem
from workbench.modeling.records import MODEL_VERSION, Costs, Kind, Member, Recipe, Test
from workbench.modeling.splits import Splitter

FIRST_FIT_SHARE, ASSESSING_SHARE, SAVING_SHARE = 0.33, 0.14, 0.04  # of the time that is left
SELDOM = 0.01  # of the rows
LARGE_RATE = 0.12  # a booster's least learning rate where the search was on a sample or cut short: rounds are dear


def conclude(
    problem: Problem,
    inputs: dict[str, Kind],
    features: list[str],
    recipe: Recipe,
    ends: float,
    language: Language = "en",
    costs: Costs | None = None,
) -> tuple[Model, Test]:
    plan, started = problem.plan, time.monotonic()
    seconds = max(ends - started, 1)

    def fit(rows: Rows, frame: pd.DataFrame, members: list[Member], deadline: float) -> Model:
        y, classes = problem.y[rows], len(plan.classes)
        splitter = Splitter(plan.split, problem.splitter.keys[rows])
        material = Material(derive(frame, inputs, features), y, classes, splitter, plan.seed)
        fitted = _fit_all(material, members, deadline)
        parts = [
            Part(member.candidate.name, member.candidate.family, member.candidate.view, member.weight, one.scale)
            for member, one in zip(members, fitted, strict=True)
        ]
        # What was never negative is not predicted to be; nor is anything far outside all that was seen.
        reach = float(np.ptp(y))
        limits = None if classes else (max(y.min() - reach, 0 if y.min() >= 0 else -np.inf), y.max() + 3 * reach)
        favour = favour_of(y, classes, recipe.tilt).tolist() if classes else []
        heading = (MODEL_VERSION, plan.target, plan.classes, inputs, language == "ja")
        limits = limits and (float(limits[0]), float(limits[1]))
        card = Card(*heading, features, material.encoder, parts, recipe.sharpness, favour, limits, {}, {})
        card.positive_class = plan.positive
        if classes:
            card.shares = (np.bincount(y.astype(int), minlength=classes) / len(y)).tolist()
            card.filled = list(frame.columns[empty(frame).mean(axis=0) < SELDOM])
        return Model(card, fitted)

    members = [member if member.rounds else _hastened(member) for member in recipe.members]
    tested = fit(problem.train, problem.frame(problem.train, inputs), members, started + seconds * FIRST_FIT_SHARE)
    spare = (
        ends - time.monotonic() - (time.monotonic() - started) * plan.rows / len(problem.train) - seconds * SAVING_SHARE
    )
    test = assess(problem, tested, float(np.clip(spare * 0.7, seconds * ASSESSING_SHARE / 2, 10)), costs)

    rows = np.sort(np.concatenate([problem.train, problem.test]))
    frame = problem.frame(rows, inputs)
    members = [replace(member, rounds=one.learnt.rounds) for member, one in zip(members, tested.members, strict=True)]
    # What is saved must be the model that was tested, so this fit may take a little of the budget's tolerance.
    model = fit(rows, frame, members, max(ends + seconds * 0.1, time.monotonic() + seconds * FIRST_FIT_SHARE))
    if has_weakened(problem, tested, model):
        model, test.refitted = tested, False
    model.card.leading = reasons.leading(test.importance)
    if costs:
        model.card.favour = decisions.favour(costs, len(plan.classes), plan.positive)
    model.card.outlines = {name: Outline.of(frame[name]) for name in inputs}
    packages = {"scikit-learn", "skops", "lightgbm", *packages_distributions()["xgboost"]}
    model.card.libraries = {name: version(name) for name in sorted(packages)}
    return model, test


def _hastened(member: Member) -> Member:
    settings = member.candidate.settings
    faster = {name: max(settings[name], LARGE_RATE) for name in ("learning_rate", "eta") if name in settings}
    return replace(member, candidate=replace(member.candidate, settings=settings | faster))


def _fit_all(material: Material, members: list[Member], deadline: float) -> list[Fitted]:
    """The dearest first. Where one booster is most of the work, it gets every core."""
    total = sum(member.seconds for member in members)

    def fit(member: Member) -> Fitted:
        threads = max(1, round(cores() * member.seconds / total)) if total else 1
        elastic = member.candidate.family in learners.BOOSTERS
        # The others were chosen because they fit in the time; cut short, they would not be what was chosen.
        patient = deadline if elastic else deadline + max(deadline - time.monotonic(), 0) / 2
        return material.fit(member.candidate, patient, threads, member.rounds)

    order = sorted(range(len(members)), key=lambda place: -members[place].seconds)
    wide = max(1, round(cores() * members[order[0]].seconds / total)) if total else 1
    if wide > 1:  # libraries that spin while they wait must not share cores, so the cheap ones go first
        order = [*order[1:], order[0]]
    with ThreadPoolExecutor(cores()) as pool:
        fitted = list(pool.map(fit, [members[place] for place in order[: -1 if wide > 1 else None]]))
    fitted += [fit(members[order[-1]])] if wide > 1 else []
    return [fitted[order.index(place)] for place in range(len(members))]
