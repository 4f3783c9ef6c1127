"""The steps of a training, and a prediction. Each runs in the sandbox, and returns JSON or writes files there."""

import functools
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.errors import InputError
from workbench.messages.message import Message, message
from workbench.modeling import decisions, output, reasons
from workbench.modeling.frames import MISSING, read_table, to_frame
from workbench.modeling.model import Model
from workbench.modeling.records import PREDICTIONS_FILE, Feature, Kind, PredictionJob, Search, Settled, Survey, Test
from workbench.sandbox.built import CUTOFF

PROFILED_LEVELS, PROFILED_CHARS = 6, 30


def _job(step: Callable[[Any], Any]) -> Callable[[Any], dict[str, Any]]:
    """An error that the user can fix comes back as `refused`; any other is the sandbox's fault."""

    @functools.wraps(step)
    def run(payload: Any) -> dict[str, Any]:
        warnings.simplefilter("ignore")
        sys.setswitchinterval(0.0005)  # a booster needs the interpreter for a moment in every round
        try:
            return {"value": step(payload)}
        except InputError as error:
            return {"refused": error.message}

    return run


def _step(step: Callable[[Settled, float], Any]) -> Callable[[Any], dict[str, Any]]:
    """Gives a step the moment at which the budget ends, and returns the seconds that it took beside its outcome.

    The clock starts here, so that no wait for the sandbox or for its imports is charged to the budget.
    """

    @functools.wraps(step)
    def timed(payload: Any) -> tuple[Any, float]:
        started = time.monotonic()
        settled, seconds = msgspec.convert(payload, tuple[Settled, float])
        return step(settled, started + seconds), time.monotonic() - started

    return _job(timed)


@_step
def survey(settled: Settled, ends: float) -> Survey:
    """Plan, seal the test rows, and only then look at the others."""
    from workbench.modeling import planning
    from workbench.modeling.problem import fold_count, seal
    from workbench.modeling.screening import screen

    plan, notes = planning.decide(settled, table := read_table(settled.source.parts))
    if costs := settled.options.costs:
        decisions.favour(costs, len(plan.classes), plan.positive)  # it refuses now what it would at the end
    problem = seal(settled, plan, table)
    plan.rows, plan.test_rows = len(problem.train) + len(problem.test), len(problem.test)
    plan.folds = fold_count(problem)
    plan.dropped_rows = len(table) - plan.rows
    if untimed := int(np.isnan(problem.splitter.keys[~np.isnan(problem.y)]).sum()):
        notes.append(message("training-no-time", count=untimed, name=str(plan.by)))
    if untargeted := int(np.isnan(problem.y).sum()):
        notes.append(message("training-no-target", count=untargeted))
    if plan.twins:
        notes.append(message("training-twins", count=plan.twins))
    inputs, left_out, suspects = screen(settled, problem)
    if building := settled.source.building:  # what looks like the user's choice is ours
        left_out = [each for each in left_out if each.column not in (building.entity, CUTOFF)]
        plan.reasons["split"] = message(f"building-split-{plan.split}")
    frame = problem.frame(problem.sample(5_000), inputs)
    return Survey(plan, inputs, left_out, notes + suspects, [_profile(frame[n], kind) for n, kind in inputs.items()])


@_step
def features(settled: Settled, ends: float) -> list[Feature]:
    from workbench.modeling.features import try_features
    from workbench.modeling.problem import seal

    assert settled.survey
    try_features(seal(settled, settled.survey.plan), settled.survey.inputs, settled.features, ends)
    return settled.features


@_step
def search(settled: Settled, ends: float) -> Search:
    from workbench.modeling.problem import seal
    from workbench.modeling.search import search

    assert settled.survey
    return search(seal(settled, settled.survey.plan), settled.survey.inputs, _kept(settled), ends)


@_step
def conclude(settled: Settled, ends: float) -> Test:
    from workbench.modeling.final import conclude
    from workbench.modeling.problem import seal

    assert settled.survey and settled.search
    problem, inputs = seal(settled, settled.survey.plan), settled.survey.inputs
    recipe, options = settled.search.recipe, settled.options
    model, test = conclude(problem, inputs, _kept(settled), recipe, ends, options.report_language, options.costs)
    model.card.date_orders = {name: way for name, way in settled.source.date_orders.items() if name in inputs}
    model.card.building = settled.source.building
    model.save(Path())
    return test


@_job
def predict(payload: Any) -> list[Message]:
    """Writes each row's prediction and cells, and returns the warnings."""
    job = msgspec.convert(payload, PredictionJob)
    model = Model.load(job.files)
    table, written = (_with_gaps(read_table(files), job.gaps) for files in (job.typed, job.written))
    cells = [table[name] if name else pa.nulls(len(table)) for name in job.names]
    frame = to_frame(pa.table(cells, list(model.card.inputs)), model.card.inputs)
    card, wanted, outputs = model.card, job.wanted, model.predict(frame)
    if wanted.costs:
        card.favour = decisions.favour(wanted.costs, len(card.classes), card.positive)
    shown = [output.plainly(written[name]) if name else pa.nulls(len(table)) for name in job.names]
    why = reasons.of_rows(model, frame, outputs, shown) if wanted.reasons else []
    predictions = output.predictions(card, outputs, written, why)
    with open(PREDICTIONS_FILE, "wb") as file:
        (output.write_csv if wanted.format == "csv" else output.write_json)(predictions, file)
    return model.warnings(frame)


def _with_gaps(table: pa.Table, gaps: list[int]) -> pa.Table:
    if not gaps:
        return table
    places = np.insert(np.arange(len(table)), gaps, -1)
    return table.take(pa.array(places, mask=places < 0))


def _kept(settled: Settled) -> list[str]:
    return [feature.expression for feature in settled.features if feature.kept]


def _shortened(text: str) -> str:
    """The mark tells the masking of private values that this may be part of one."""
    return text if len(text) <= PROFILED_CHARS else f"{text[:PROFILED_CHARS]}…"


def _profile(column: pd.Series, kind: Kind) -> str:
    if kind == "category":
        common = [_shortened(text) for text in column.value_counts().index[:PROFILED_LEVELS] if text != MISSING]
        return f"{column.name!r}: category, such as {', '.join(map(repr, common))}"
    if kind == "date":
        return f"{column.name!r}: date, as a number of days"
    return f"{column.name!r}: number, {column.min():.4g} to {column.max():.4g}"
