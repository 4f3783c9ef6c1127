"""The steps of a training, and a prediction. Each runs in the sandbox, and returns JSON or writes files there."""

import csv
import functools
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.errors import InputError
from workbench.modeling.frames import MISSING, read_table, to_frame
from workbench.modeling.metrics import decide
from workbench.modeling.model import Model
from workbench.modeling.records import PREDICTIONS_FILE, Feature, Kind, Order, Search, Survey, Test
from workbench.modeling.wording import say
from workbench.text.spreadsheets import inert

PROFILED_LEVELS = 6


def _job(step: Callable[[Any], Any]) -> Callable[[Any], dict[str, Any]]:
    """An error that the user can fix comes back as `refused`; any other is the sandbox's fault."""

    @functools.wraps(step)
    def run(payload: Any) -> dict[str, Any]:
        warnings.simplefilter("ignore")
        sys.setswitchinterval(0.0005)  # a booster needs the interpreter for a moment in every round
        try:
            return {"value": step(payload)}
        except InputError as error:
            return {"refused": str(error)}

    return run


@_job
def survey(payload: Any) -> Survey:
    """Plan, seal the test rows, and only then look at the others."""
    from workbench.modeling import planning
    from workbench.modeling.problem import fold_count, seal
    from workbench.modeling.screening import screen

    order = msgspec.convert(payload, Order)
    plan, notes = planning.decide(order, table := read_table(order.source.paths))
    problem = seal(order, plan, table)
    plan.rows, plan.test_rows, plan.folds = (
        len(problem.train) + len(problem.test),
        len(problem.test),
        fold_count(problem),
    )
    plan.dropped_rows = len(table) - plan.rows
    if untimed := int(np.isnan(problem.splitter.keys[~np.isnan(problem.y)]).sum()):
        notes.append(say("no time value", order.japanese, count=untimed, name=plan.by))
    for why, count in (("no target", int(np.isnan(problem.y).sum())), ("twins", plan.twins)):
        notes += [say(why, order.japanese, count=count)] if count else []
    inputs, left_out, suspects = screen(order, problem)
    frame = problem.frame(problem.sample(5_000), inputs)
    return Survey(plan, inputs, left_out, notes + suspects, [_profile(frame[n], kind) for n, kind in inputs.items()])


@_job
def features(payload: Any) -> list[Feature]:
    from workbench.modeling.features import try_features
    from workbench.modeling.problem import seal

    order = msgspec.convert(payload, Order)
    assert order.survey
    try_features(seal(order, order.survey.plan), order.survey.inputs, order.features, order.ends, order.japanese)
    return order.features


@_job
def search(payload: Any) -> Search:
    from workbench.modeling.problem import seal
    from workbench.modeling.search import search

    order = msgspec.convert(payload, Order)
    assert order.survey
    return search(seal(order, order.survey.plan), order.survey.inputs, _kept(order), order.ends)


@_job
def conclude(payload: Any) -> Test:
    from workbench.modeling.final import conclude
    from workbench.modeling.problem import seal

    order = msgspec.convert(payload, Order)
    assert order.survey and order.search
    problem, inputs = seal(order, order.survey.plan), order.survey.inputs
    model, test = conclude(problem, inputs, _kept(order), order.search.recipe, order.ends, order.japanese)
    model.save(Path())
    return test


@_job
def predict(payload: Any) -> list[str]:
    """Writes a line for each row, and returns the warnings. `names` has the file's name for each input."""
    model, table = Model.load(payload["files"]), read_table(payload["paths"])
    card = model.card
    if gaps := payload["gaps"]:  # rows of empty cells, which the catalog leaves out
        places = np.insert(np.arange(len(table)), gaps, -1)
        table = table.take(pa.array(places, mask=places < 0))
    frame = to_frame(table.select(payload["names"]).rename_columns(list(card.inputs)), card.inputs)
    output = model.predict(frame)
    columns: dict[str, Any] = {"prediction": output[:, 0]}
    if card.classes:
        columns["prediction"] = np.array([inert(name) for name in card.classes])[decide(output, np.array(card.favour))]
        columns |= {f"probability_{name}": column for name, column in zip(card.classes, output.T, strict=True)}
    with open(PREDICTIONS_FILE, "w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerow(columns)
        # Digits past these differ with the order in which a processor adds.
        pd.DataFrame(columns).to_csv(file, header=False, index=False, float_format="%.10g", lineterminator="\n")
    return model.warnings(frame)


def _kept(order: Order) -> list[str]:
    return [feature.expression for feature in order.features if feature.kept]


def _profile(column: pd.Series, kind: Kind) -> str:
    if kind == "category":
        common = [text[:30] for text in column.value_counts().index[:PROFILED_LEVELS] if text != MISSING]
        return f"{column.name!r}: category, such as {', '.join(map(repr, common))}"
    if kind == "date":
        return f"{column.name!r}: date, as a number of days"
    return f"{column.name!r}: number, {column.min():.4g} to {column.max():.4g}"
