"""The shapes of options and of a run's parts. They are plain dictionaries, as the HTTP API has them."""

import datetime
import json
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict

from dsstar.errors import InputError
from dsstar.words import say

Json = dict[str, Any]
Status = Literal["verified", "unverified", "failed", "cancelled"]


class Event(TypedDict):
    """One visit to one node of the graph, or one call of a tool."""

    node: str
    kind: Literal["executor", "agent", "tool"]
    attempt: str
    started: str
    seconds: float
    input: Json
    output: Json


class Assumption(TypedDict):
    text: str
    otherwise: Any


class Check(TypedDict):
    name: str
    passed: bool
    detail: str


class Artifact(TypedDict):
    name: str
    digest: str
    size: int


class Usage(TypedDict):
    calls: int
    input_tokens: int
    output_tokens: int
    cached_tokens: int
    seconds: float
    cost: float | None


class Description(TypedDict):
    files: list[Json]
    recipe: Json


Listener = Callable[[Event], object]


class Reading(TypedDict, total=False):
    encoding: str | None
    date_order: Literal["dmy", "mdy", "ymd"] | None
    decimal: Literal[".", ","] | None
    recipe: Json | Path | None
    dataset: str | None  # on a server, in place of the data
    version: int | None


class RunOptions(Reading, total=False):
    hide_columns: Sequence[str]
    show_columns: Sequence[str]
    max_seconds: float | None
    max_tokens: int | None
    max_cost: float | None
    progress: bool | Listener | None  # by default it is shown in a notebook and on a terminal


class ReportOptions(RunOptions, total=False):
    effort: Literal["fast", "standard", "thorough"]
    knowledge: str | Path | None
    memory: bool
    definitions: str | Path | None  # a file of them; a server has each data set's own


class AskOptions(ReportOptions, total=False):
    format: str | None
    script: str | Path | None


class TrainOptions(RunOptions, total=False):
    target: str | None
    goal: str | None
    table: str | None
    task: Literal["classification", "regression"] | None
    metric: str | None
    time: str | None
    group: str | None
    split: Literal["random"] | None
    keep: Sequence[str]
    drop: Sequence[str]
    test_share: float
    seed: int
    budget: float
    llm: bool
    miss_cost: float | None
    false_alarm_cost: float | None
    language: Literal["en", "ja"] | None


class ForecastOptions(RunOptions, total=False):
    by: Sequence[str]
    every: Literal["hour", "day", "business_day", "week", "month", "quarter", "year"] | None
    how: Literal["sum", "mean", "last", "count"] | None
    gaps: Literal["zero", "missing"] | None
    until: str | datetime.date | None
    table: str | None
    language: Literal["en", "ja"] | None


class PredictOptions(Reading, total=False):
    reasons: bool
    miss_cost: float | None
    false_alarm_cost: float | None
    table: str | None


def fields_of(options: Mapping[str, object], shape: type) -> Json:
    """The options as a request's fields. A path stands for its file's text, and one name for a list of one."""
    known, fields = shape.__annotations__, {}
    for name, value in options.items():
        if name not in known:
            raise TypeError(say("python-unknown-option", name=name, known=", ".join(sorted(known))))
        if name == "definitions" and isinstance(value, str | os.PathLike):
            value = str(Path(value).expanduser().absolute())  # it names other files, beside itself
        elif isinstance(value, os.PathLike):
            value = read_text(Path(value))
        elif name in ("knowledge", "script", "recipe") and isinstance(value, str) and os.path.isfile(value):
            raise InputError(say("python-name-as-text", name=name, path=value))  # text never opens a file
        if known[name] == Sequence[str] and value is not None:
            value = [value] if isinstance(value, str) else list(map(str, value))  # type: ignore[call-overload]
        if value is not None and name != "progress":
            fields[name] = value
    return plain(fields)


def plain(values: Mapping[str, object]) -> Json:
    """In JSON's own types: dates as text, and NumPy's numbers and arrays as Python's."""

    def simplified(value: Any) -> Any:
        if hasattr(value, "isoformat"):
            return value.isoformat().removesuffix("T00:00:00")
        if isinstance(value, set | frozenset | range):
            return sorted(value)
        return value.tolist() if hasattr(value, "tolist") else str(value)

    return dict(json.loads(json.dumps(dict(values), default=simplified)))


def read_text(path: Path) -> str:
    try:
        return path.expanduser().read_text("utf-8-sig")
    except OSError as error:
        raise InputError(say("python-unreadable", path=path, cause=error.strerror)) from None
    except UnicodeError:
        raise InputError(say("python-not-text", path=path)) from None
