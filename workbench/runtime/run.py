"""Runs one generated script. Everything here happens in the sandbox's child."""

import ast
import functools
import importlib.resources
import os
import re
import sys
import time
import warnings
from pathlib import Path
from typing import Any, NoReturn

import msgspec
import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.errors import InputError
from workbench.messages.message import sentences
from workbench.runtime import figures, outputs
from workbench.runtime.assumptions import ASIDE, Remarks, set_aside
from workbench.runtime.cutoffs import TrainingTable
from workbench.runtime.failures import SCRIPT_FILE, explain, lines
from workbench.runtime.forecasts import Forecasts
from workbench.runtime.lineage import check_lineage
from workbench.runtime.names import check_names
from workbench.runtime.splices import GUARD, guard, guard_statements
from workbench.runtime.syntax import last_block
from workbench.runtime.tables import Tables, as_frame
from workbench.runtime.values import column_types, headings, to_json
from workbench.runtime.watch import Watch
from workbench.sandbox.parameters import Parameters, written_out
from workbench.sandbox.script import Execution, Script
from workbench.text.cleaning import cleaned

LISTED = ""  # the name of the folder of inputs, within itself
LAST_EXPRESSION = "__last__"
CAUGHT = "__caught__"
MOST_CODE_LEVELS = 200  # the checks follow a script's syntax by recursion
REHEARSALS = 10  # Python 3.11 specialises a function at its eighth call
DISPLAY = {"width": 10_000, "max_columns": 60, "max_colwidth": 200, "max_rows": 60, "min_rows": 20, "precision": 10}


class Declined(BaseException):
    """Not an `Exception`, so that a script's own `except` lets it through."""


def cannot_answer(reason: str) -> NoReturn:
    raise Declined(reason)


class Namespace(dict[str, Any]):
    """A script's globals. `df` is read when it is first used."""

    def __init__(self, script: Script, opened: set[str] | None = None) -> None:
        self.parameters = Parameters(script.parameters)
        guarded = functools.partial(guard, self.parameters, script.code)
        script = msgspec.structs.replace(script, code=written_out(script.code, script.parameters))  # for the checks
        self.tables = Tables(script.sources, script.main_table, script.memory_mb, script.code)
        self.watch = Watch(script, self.tables)
        self.remarks = Remarks(self.watch.labels.are_labels)
        self.forecasts = Forecasts(self.watch)
        self.opened = _record_opened_inputs() if opened is None else opened  # its hook can never be removed
        super().__init__(
            {ASIDE: self.watch.aside, GUARD: guarded},
            __name__="__main__",
            pd=pd,
            np=np,
            load=self.tables.load,
            sql=self.watch.sql,
            query=self.watch.query,
            document=functools.partial(_document, script.documents, self.opened),
            param=self.parameters.param,
            forecast=self.forecasts.forecast,
            assume=self.remarks.assume,
            correct_premise=self.remarks.correct_premise,
            cannot_answer=cannot_answer,
            training_table=TrainingTable(script, self),
        )

    def __missing__(self, name: str) -> Any:
        if name != "df":
            raise KeyError(name)
        if self.tables.main is None:
            raise NameError("df is ready only when there is exactly one table. Get a table with load(name).")
        return self.setdefault(name, self.tables.load(self.tables.main))


def warm() -> None:
    """Do in the fork server what pandas and Arrow otherwise do on first use, in every child."""
    table = pa.table(
        {"key": pa.array(["a"], pa.large_string()), "number": [1.0], "day": pa.array([0], "timestamp[us]")}
    )
    frame = table.to_pandas(split_blocks=True, use_threads=False)
    to_json(frame[frame["key"] == "a"].groupby("key")["number"].sum().sort_values().reset_index())


def rehearse() -> None:
    """Run a usual script until Python has specialised its code. A child would copy each page where it did that."""
    table = pa.table({"key": pa.array(["a", "b"], pa.large_string()), "number": [1.0, 2.0]})
    code = 'rows = df[df["key"] == param("key", "a")]\nresult = rows.groupby("key")["number"].sum().sort_values()'
    payload = msgspec.to_builtins(Script(code, {}, None, [], {}, 0, parameters={"key": "b"}))
    with warnings.catch_warnings():
        for _ in range(REHEARSALS):
            script = msgspec.convert(payload, Script)
            names = Namespace(script, opened=set())
            names["df"] = as_frame(table)
            cleaned(msgspec.to_builtins(_run(script, names)))


def look(payload: dict[str, Any]) -> Any:
    """Run a snippet unchecked, and print its last expression. Returns its error as a `Message`, if any."""
    script = msgspec.convert(payload, Script)
    names = Namespace(script)
    for option, setting in DISPLAY.items():
        pd.set_option(f"display.{option}", setting)
    try:
        _execute(_prepared(script, names), names)
        if (last := names.get(LAST_EXPRESSION)) is not None:
            print(last)
        elif "result" in names and not _has_printed():
            print(names["result"])
    except BaseException as error:
        return cleaned(msgspec.to_builtins(explain(error, script, names.tables.columns).error))
    return None


def run(payload: dict[str, Any]) -> Any:
    """Returns an `Execution`."""
    script = msgspec.convert(payload, Script)
    return cleaned(msgspec.to_builtins(_run(script, Namespace(script))))


def _run(script: Script, names: Namespace) -> Execution:
    tables, watch = names.tables, names.watch
    try:
        tree = _prepared(script, names)
        caught = _record_caught_errors(tree, names)
        if "param" in script.code:
            guard_statements(tree)
        set_aside(tree)
        for name in script.outputs:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
        with watch:
            _execute(tree, names)
        unsaved = outputs.saving(script.outputs, names.get("result"))
        execution = _outcome(names, script)
        execution.corrected = f"{script.code}\n{unsaved}" if unsaved and unsaved not in script.code else None
    except Declined as declined:
        return Execution(declined=str(declined)[:500])
    except BaseException as error:
        made = [name for value in names.values() if isinstance(value, pd.DataFrame) for name in value.columns]
        failure = explain(error, script, [*tables.columns, *(n for n in made if isinstance(n, str))])
        causes = [finding.message for finding in watch.findings]
        causes += [sentences(absent.said, absent.hint) for absent in watch.filters.absent.values()]
        failure.error, failure.parameters = lines(failure.error, *causes), names.parameters.used
        failure.absent, failure.flow = list(watch.filters.absent.values()), list(watch.flow.values())
        return failure

    tree = ast.parse(script.code)  # as it was written
    # Arrow, DuckDB and SQLite open files where no audit hook sees it, so a path in the script counts as well.
    texts = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    paths = "\n".join(text for text in texts if "data/" in text)
    loaded = tables.used.keys() | (tables.queried & script.sources.keys())
    used = names.opened | {file for name in loaded for file in script.sources[name].files}
    execution.used = [file for file in script.files if file in used or f"data/{file}" in paths]
    execution.loaded = sorted(loaded)
    execution.absent = list(watch.filters.absent.values())
    execution.assumptions = list(names.remarks.stated.values())
    execution.parameters = names.parameters.used
    execution.corrections = names.remarks.corrections
    execution.forecasts = names.forecasts.made
    execution.flow = list(watch.flow.values())
    execution.findings = [
        *check_lineage(tree, read=bool(execution.used) or LISTED in names.opened, caught=caught),
        *watch.findings,
        *execution.findings,
    ]
    check_names(watch.script, ast.parse(watch.script.code), tables, execution)
    return execution


def _prepared(script: Script, names: Namespace) -> ast.Module:
    """Make the libraries ready for the script, and parse it."""
    warnings.simplefilter("ignore")
    if pd.__version__.startswith("2."):  # in an operator's own environment; `load` relies on it
        pd.set_option("mode.copy_on_write", True)
    # Under copy-on-write a chained assignment changes nothing, which would give a wrong result in silence.
    warnings.simplefilter("error", pd.errors.ChainedAssignmentError)
    np.random.seed()
    if script.timezone:
        _keep_time_of(script.timezone)
    if re.search(r"matplotlib|seaborn|\.(plot|hist|boxplot)\b|\bplt\.|_matrix\b", script.code):
        figures.prepare()
        names["plt"] = sys.modules["matplotlib.pyplot"]
    tree = ast.parse(script.code, SCRIPT_FILE)
    level: list[ast.AST] = [tree]
    for _ in range(MOST_CODE_LEVELS):
        level = [child for node in level for child in ast.iter_child_nodes(node)]
    if level:
        raise InputError("script-code-too-deep", levels=MOST_CODE_LEVELS)
    return tree


def _keep_time_of(zone: str) -> None:
    os.environ["TZ"] = zone
    if not os.path.exists(f"/usr/share/zoneinfo/{zone}"):  # the C library would take UTC for it
        os.environ["TZDIR"] = str(importlib.resources.files("tzdata") / "zoneinfo")
    time.tzset()


def _document(documents: dict[str, str], opened: set[str], name: str) -> str:
    if (name := name.removeprefix("data/")) not in documents:
        raise LookupError(f"There is no document {name!r}. There are {list(documents)[:20]}.")
    opened.add(name)
    return Path(documents[name]).read_text("utf-8")


def _execute(tree: ast.Module, names: Namespace) -> None:
    body = last_block(tree)
    if body and isinstance(last := body[-1], ast.Expr):  # as in a notebook
        body[-1] = ast.copy_location(ast.Assign([ast.Name(LAST_EXPRESSION, ast.Store())], last.value), last)
    try:
        exec(compile(ast.fix_missing_locations(tree), SCRIPT_FILE, "exec"), names)
    except SystemExit as stop:
        if stop.code or ("result" not in names and not _has_printed()):
            raise


def _outcome(names: Namespace, script: Script) -> Execution:
    value = names.get("result")
    if "result" not in names and not _has_printed():
        value = names.get(LAST_EXPRESSION)
    titles = headings(names.watch.labels.as_series(value))
    execution = Execution(headings=titles, charts=msgspec.json.encode(figures.collect()).decode())
    given, value = value, None if figures.is_drawing(value) else to_json(value, names.watch.labels.are_labels)
    execution.types = column_types(given, names.watch.labels.are_labels)  # only now is it known to end
    if script.outputs:
        contents, execution.findings = outputs.examine(script.outputs, script.columns)
        execution.contents = msgspec.json.encode(contents).decode()
        if contents and (value is None or value in script.outputs):
            value = next(iter(contents.values())) if len(contents) == 1 else contents
    # An empty `value` tells the caller to take what was printed.
    execution.value = "" if value is None and "result" not in names else msgspec.json.encode(value).decode()
    return execution


def _has_printed() -> bool:
    sys.stdout.flush()
    return os.fstat(1).st_size > 0


def _record_caught_errors(tree: ast.Module, names: Namespace) -> set[int]:
    """A set that gains the line of each `except` branch that runs."""
    caught: set[int] = set()
    names[CAUGHT] = caught.add
    for node in ast.walk(tree):
        if isinstance(node, ast.ExceptHandler):
            call = ast.Call(ast.Name(CAUGHT, ast.Load()), [ast.Constant(node.lineno)], [])
            node.body.insert(0, ast.Expr(call))
    return caught


def _record_opened_inputs() -> set[str]:
    """A set that gains the name of each raw input that the script opens, and `LISTED` if it lists them."""
    opened: set[str] = set()
    folder = os.path.abspath("data") + "/"

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "sqlite3.connect", "os.listdir", "os.scandir") and isinstance(
            arguments[0], str | os.PathLike
        ):
            opened.add(f"{os.path.abspath(arguments[0])}/".removeprefix(folder).removesuffix("/"))

    sys.addaudithook(hook)
    return opened
