"""The parameters of a saved analysis: which it has, and the reading of what a caller gives for them."""

import ast
import contextlib
import csv
import functools
import json
import re
from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

from pydantic import BaseModel, Field

from app.replay.saved import Saved
from workbench.checks.usage import named_columns
from workbench.errors import InputError
from workbench.messages.message import listed
from workbench.sandbox.parameters import Kind, Type, calls, constant, parsed, variables

QUOTED_CHARS = 80
_DAYS = {"today": 0, "yesterday": -1, "今日": 0, "昨日": -1}
_MONTHS = {"this month": 0, "last month": -1, "今月": 0, "先月": -1}
_DAYS_AGO = re.compile(r"today\s*-\s*(\d{1,5})d")
_TESTS = ("isin", "eq", "ne", "between")
_CLOCK = re.compile(
    r"""(?i)\.(?:today|now|utcnow)\b|['"](?:today|now)['"]|\b(?:today|now|(?:local|gm)?time|time_ns)\(\)"""
    r"|\btime\.strftime|current_(?:local)?(?:date|time)|localtimestamp"
)


class Parameter(BaseModel):
    name: str
    type: Type
    many: bool = Field(default=False, description="Whether it takes a list of that type")
    default: Any = Field(default=None, description="Null where it is `relative`")
    relative: bool = Field(default=False, description='Whether the script computes the default, as for "last month"')
    column: str | None = Field(default=None, description="That it filters")
    exact: bool = Field(default=False, description="Whether the column must equal it, and is not bounded by it")
    choices: list[Any] | None = Field(default=None, description="The column's values, unless they are too many")


def declared(saved: Saved) -> list[Parameter]:
    """In the script's order, and without choices."""
    columns = tuple(name for needed in saved.inputs for name in (*needed.columns, *needed.other_columns))
    found = {each.name: each.model_copy() for each in _in_script(saved.script, columns)}
    for name, kind in saved.parameters.items():
        known = found.get(name) or Parameter(name=name, type=kind.type, relative=True)
        found[name] = known.model_copy(update={"type": kind.type, "many": kind.many}) if known.relative else known
    return list(found.values())


def computed(script: str, used: Mapping[str, Any]) -> dict[str, Kind]:
    """The kinds of a run's parameters that its script's text does not tell."""
    plain = {each.name for each in _in_script(script, ()) if not each.relative}
    return {name: Kind.of(value) for name, value in used.items() if name not in plain}


def settled(parameters: list[Parameter], given: Mapping[str, Any], today: date | None = None) -> dict[str, Any]:
    """The values that differ from the defaults, in their JSON form. Raises `InputError` for a wrong name or value."""
    known, values = {each.name: each for each in parameters}, {}
    for name, value in sorted(given.items()):
        if name not in known:
            code = "parameter-unknown" if known else "parameter-none"
            raise InputError(code, name=name[:QUOTED_CHARS], known=listed(known, len(known)))
        parameter = known[name]
        dated = functools.partial(_dated, parameter.type, today or date.today())
        value = [dated(item) for item in _items(value)] if parameter.many else dated(value)
        value = Kind(parameter.type, parameter.many).read(name, value)
        if parameter.relative or value != parameter.default:
            values[name] = value
    return values


def gathered(pairs: list[tuple[str, str]]) -> dict[str, Any]:
    """Of a command line or a query, where a name that is repeated makes a list."""
    values: dict[str, list[str]] = {}
    for name, value in pairs:
        values.setdefault(name, []).append(value)
    return {name: each[0] if len(each) == 1 else each for name, each in values.items()}


def reads_clock(script: str) -> bool:
    """Whether its result may change while the data does not."""
    return _CLOCK.search(script) is not None


def _items(given: Any) -> list[Any]:
    """Of a list, a JSON array, or a line of CSV."""
    if not isinstance(given, str):
        return list(given) if isinstance(given, list | tuple) else [given]
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(items := json.loads(given), list):
            return items
    with contextlib.suppress(csv.Error):
        return [item.strip() for item in next(csv.reader([given], skipinitialspace=True))]
    return [given]


def _dated(kind: Type, today: date, given: Any) -> Any:
    """The day or month that words such as "last month" mean today."""
    if isinstance(given, date):
        return given.isoformat()[: 7 if kind == "month" else None]
    words = str(given).strip().lower()
    if kind == "date" and (words in _DAYS or _DAYS_AGO.fullmatch(words)):
        days = _DAYS[words] if words in _DAYS else -int(re.sub(r"\D", "", words))
        return (today + timedelta(days)).isoformat()
    if kind == "month" and words in _MONTHS:
        return (today.replace(day=1) + timedelta(_MONTHS[words])).isoformat()[:7]
    return given


@functools.lru_cache(maxsize=256)
def _in_script(script: str, columns: tuple[str, ...]) -> list[Parameter]:
    tree, found = parsed(script), {}
    for call, (name, default) in calls(tree).items():
        if name not in found:
            try:
                usual = constant(default)
                kind, relative = Kind.of(usual), False
            except ValueError:
                usual, kind, relative = None, _guessed(ast.unparse(default)), True
            found[name] = each = Parameter(name=name, type=kind.type, many=kind.many, default=usual, relative=relative)
            column, each.exact = _column(tree, call, columns)
            each.column = name if name in columns else column
    return list(found.values())


def _guessed(default: str) -> Kind:
    """For a script that was edited after it was saved. The script itself reads the value as its default's type."""
    if re.search(r"""Period|to_period|%Y-%m['"]""", default):
        return Kind("month")
    return Kind("date" if re.search(r"Timestamp|to_datetime|today|now\(|[oO]ffset|[tT]imedelta", default) else "text")


def _column(tree: ast.Module, call: ast.Call, columns: tuple[str, ...]) -> tuple[str | None, bool]:
    """The one that the script compares the parameter with, in pandas or in a query, and whether for equality."""
    names = {name for name, each in variables(tree).items() if each is call}

    def has_it(node: ast.AST) -> bool:
        return any(inner is call or getattr(inner, "id", None) in names for inner in ast.walk(node))

    for node in ast.walk(tree):
        others: list[tuple[str, bool]] = []
        match node:
            case ast.Compare(left, [test], [right]) if has_it(left) != has_it(right):
                others = [(ast.unparse(right if has_it(left) else left), isinstance(test, ast.Eq | ast.NotEq))]
            case ast.Call(ast.Attribute(cells, method), given) if method in _TESTS and any(map(has_it, given)):
                others = [(ast.unparse(cells), method != "between")]
            case ast.Call(_, [text, *_], keywords):
                marks = "|".join(names | {keyword.arg for keyword in keywords if keyword.arg and has_it(keyword)})
                tested = rf"""(?i)([\w"`]{{1,99}})\s*([=<>!]+|\bin\b)[\s('\\]*[:$@{{](?:{marks})\b"""
                tests = re.findall(tested, ast.unparse(text)) if marks else []
                others = [(other, sign not in ("<", "<=", ">", ">=")) for other, sign in tests]
        for other, exact in others:
            if len(named := named_columns(columns, other, None)) == 1:
                return named.pop(), exact
    return None, False
