"""A script's `param`: the values that a replay may set, and what a script's text says of them.

The main process uses this too, so pandas is imported only where a script has it already.
"""

import ast
import contextlib
import datetime
import math
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from typing import Any, Literal

from workbench.errors import InputError
from workbench.messages.message import message

Type = Literal["text", "integer", "number", "boolean", "date", "month"]

MOST_CHARS, MOST_ITEMS = 1_000, 1_000  # of one text, and of one list
NAME = re.compile(r"\w[\w -]{0,63}")
_DAY = re.compile(r"(\d{4})[-/.年](\d{1,2})[-/.月](\d{1,2})日?")
_MONTH = re.compile(r"(\d{4})[-/年](\d{1,2})月?")
_GROUPED = re.compile(r"[+-]?\d{1,3}(,\d{3})+(\.\d+)?")
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_DATE_MAKERS = ("Timestamp", "to_datetime", "date", "datetime", "fromisoformat", "datetime64", "Period")


@dataclass(frozen=True)
class Kind:
    type: Type
    many: bool = False  # a list of that type

    @classmethod
    def of(cls, value: Any) -> "Kind":
        """Of a value in its JSON form."""
        if isinstance(value, list):
            types = {cls.of(item).type for item in value}
            return cls("number" if types == {"integer", "number"} else types.pop() if len(types) == 1 else "text", True)
        if isinstance(value, bool | int | float):
            return cls("boolean" if isinstance(value, bool) else "integer" if isinstance(value, int) else "number")
        for kind in ("date", "month") if isinstance(value, str) and re.match(r"\d{4}-\d\d", value) else ():
            with contextlib.suppress(ValueError):
                if _item(kind, value)[:10] == value[:10]:
                    return cls(kind)
        return cls("text")

    def read(self, name: str, given: Any) -> Any:
        """`given`, typed or as text, in its JSON form. Raises `InputError` if it is not of this kind."""
        items = given if self.many and isinstance(given, list) else [given]
        try:
            if len(items) > MOST_ITEMS or any(len(str(item)) > MOST_CHARS for item in items):
                raise InputError("parameter-too-long", name=name, chars=MOST_CHARS, items=MOST_ITEMS)
            values = [_item(self.type, item) for item in items]
        except (ValueError, OverflowError):
            wanted = message(f"parameter-type-{self.type}")
            raise InputError("parameter-wrong-type", name=name, value=f"{given!r:.80}", type=wanted) from None
        return values if self.many else values[0]


def _item(kind: str, given: Any) -> Any:
    if not isinstance(given, str | int | float) or (isinstance(given, bool) and kind != "boolean"):
        raise ValueError(given)
    if kind == "text":
        if re.search("[\0\ud800-\udfff]", str(given)) or (isinstance(given, float) and not math.isfinite(given)):
            raise ValueError(given)
        return str(given)
    text = unicodedata.normalize("NFKC", str(given)).strip()
    if kind == "boolean":
        if text.lower() not in _TRUTHS:
            raise ValueError(given)
        return _TRUTHS[text.lower()]
    if kind == "month":
        if not (month := _MONTH.fullmatch(text)):
            raise ValueError(given)
        return datetime.date(int(month[1]), int(month[2]), 1).isoformat()[:7]
    if kind == "date":
        day = _DAY.fullmatch(text)
        return plain(datetime.date(*map(int, day.groups())) if day else datetime.datetime.fromisoformat(text))
    text = text.replace(",", "") if _GROUPED.fullmatch(text) else text
    number = float(text)
    if not math.isfinite(number) or (kind == "integer" and not (number.is_integer() and abs(number) < 2**63)):
        raise ValueError(given)
    return number if kind == "number" else int(text) if text.lstrip("+-").isdigit() else int(number)


def plain(value: Any) -> Any:
    """A default in its JSON form. Raises `TypeError` for what no caller could give."""
    if isinstance(value, datetime.datetime):
        return value.isoformat()[:10] if value.isoformat()[11:19] in ("00:00:00", "") else value.isoformat()
    if isinstance(value, datetime.date):
        return value.isoformat()
    if type(value).__name__ in ("Period", "datetime64"):
        return str(value).partition("T00:00:00")[0]
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, list | tuple | set | frozenset | range):
        return [plain(item) for item in (sorted(value) if isinstance(value, set | frozenset) else value)]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if value is None or isinstance(value, str | int | float):
        return value
    raise TypeError(f"A parameter's default is text, a number, a date or a list of them, not {type(value).__name__}.")


class Parameters:
    """A script's `param`, with the values that a caller set."""

    def __init__(self, given: dict[str, Any]) -> None:
        self.given = given
        self.used: dict[str, Any] = {}
        self.defaults: dict[str, Any] = {}

    def param(self, name: str, default: Any) -> Any:
        if not isinstance(name, str) or not NAME.fullmatch(name):
            raise ValueError(f"A parameter's name is a word, such as 'region', not {name!r:.80}.")
        usual = self.defaults[name] = plain(default)
        if name not in self.given:
            self.used.setdefault(name, usual)
            return default
        kind = Kind("number") if isinstance(default, float) else Kind.of(usual)
        self.used[name] = self.given[name] if default is None else kind.read(name, self.given[name])
        return _like(default, self.used[name])


def _like(default: Any, value: Any) -> Any:
    """`value`, from its JSON form, in the type of `default`."""
    import numpy as np
    import pandas as pd

    if isinstance(value, list):
        first = next(iter([] if default is None else default), None)
        items = [_like(first, item) for item in value]
        return type(default)(items) if isinstance(default, tuple | set | frozenset) else items
    if isinstance(default, pd.Period):
        return pd.Period(value, default.freq)
    if isinstance(default, datetime.datetime):
        time = pd.Timestamp(value)
        time = time.tz_convert(default.tzinfo) if time.tzinfo and default.tzinfo else time.tz_localize(default.tzinfo)
        return time if isinstance(default, pd.Timestamp) else time.to_pydatetime()
    if isinstance(default, datetime.date):
        return pd.Timestamp(value).date()
    return np.datetime64(value) if isinstance(default, np.datetime64) else value


def parsed(code: str) -> ast.Module:
    """Empty for a script that names no parameter, or is no Python: running it reports that."""
    with contextlib.suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        if "param" in code:
            return ast.parse(code)
    return ast.Module([], [])


def calls(tree: ast.AST) -> dict[ast.Call, tuple[str, ast.expr]]:
    """Each `param(…)` that spells out its name, with that name and its default, in the script's order."""
    found = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "param":
            given = dict(zip(("name", "default"), node.args, strict=False))
            given |= {str(keyword.arg): keyword.value for keyword in node.keywords}
            name = given.get("name")
            if isinstance(name, ast.Constant) and isinstance(name.value, str) and "default" in given:
                found[node] = name.value, given["default"]
    return dict(sorted(found.items(), key=lambda item: (item[0].lineno, item[0].col_offset)))


def constant(default: ast.expr) -> Any:
    """A default in its JSON form. Raises `ValueError` if the script computes it, as it does "last month"."""
    if isinstance(default, ast.List | ast.Tuple):
        return [constant(item) for item in default.elts]
    try:
        if isinstance(default, ast.Call) and (maker := ast.unparse(default.func).rpartition(".")[2]) in _DATE_MAKERS:
            first, *rest = map(ast.literal_eval, default.args)
            if not isinstance(first, str):
                return plain(datetime.datetime(first, *rest))
            return _item("month" if maker == "Period" else "date", first)
        return plain(ast.literal_eval(default))
    except TypeError as error:
        raise ValueError(default) from error


def variables(tree: ast.Module) -> dict[str, ast.Call]:
    """The names that are assigned once, and then a parameter."""
    found = calls(tree)
    nodes = list(ast.walk(tree))
    stores = Counter(node.id for node in nodes if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load))
    stores.update(node.arg for node in nodes if isinstance(node, ast.arg))
    named = {}
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(name)], ast.Call() as call) if call in found and stores[name] == 1:
                named[name] = call
    return named


def written_out(code: str, given: dict[str, Any]) -> str:
    """The script as it would be written without parameters. The fixed checks read this; it is never run."""
    tree = parsed(code)
    if not (found := calls(tree)):
        return code
    values: dict[ast.AST, ast.expr] = {}
    for call, (name, default) in found.items():
        values[call] = ast.parse(repr(given[name]), mode="eval").body if name in given else default
    # A computed default may use other variables, so it stays where it is.
    named = {name: values[call] for name, call in variables(tree).items() if _is_constant(values[call])}
    with contextlib.suppress(RecursionError, ValueError):
        return ast.unparse(_Writer(values, named).visit(tree))
    return code


def as_asked(question: str, code: str, given: dict[str, Any]) -> str:
    """The question as it would be asked for these values, so that the checks do not hold them against the script."""
    defaults = {name: default for name, default in calls(parsed(code)).values() if _is_constant(default)}
    for name, value in given.items():
        words = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
        usual = constant(defaults[name]) if name in defaults else []
        for old in usual if isinstance(usual, list) else [usual]:
            whole = rf"(?i)(?<![a-z\d]){re.escape(str(old))}(?![a-z\d])"
            question = re.sub(whole, words.replace("\\", "\\\\"), question, count=1) if old != "" else question
        question = question if words in question else f"{question} ({words})"
    return question


def _is_constant(default: ast.expr) -> bool:
    try:
        constant(default)
    except ValueError:
        return False
    return True


class _Writer(ast.NodeTransformer):
    def __init__(self, values: dict[ast.AST, ast.expr], named: dict[str, ast.expr]) -> None:
        self._values, self._named = values, named

    def visit_Call(self, node: ast.Call) -> ast.AST:
        return self._values[node] if node in self._values else self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return self._named.get(node.id, node) if isinstance(node.ctx, ast.Load) else node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        self.generic_visit(node)
        parts = [part.value if isinstance(part, ast.FormattedValue) else part for part in node.values]
        texts = [str(part.value) for part in parts if isinstance(part, ast.Constant)]
        return ast.Constant("".join(texts)) if len(texts) == len(parts) else node
