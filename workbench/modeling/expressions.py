"""Derived inputs. An expression sees one row: its language has no way to name another, or to aggregate."""

import ast
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from workbench.errors import InputError
from workbench.modeling.frames import Floats, bounded, level
from workbench.modeling.records import Kind

MOST_CHARS = 300
_OPERATIONS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.BitAnd: np.minimum,
    ast.BitOr: np.maximum,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
}
_FUNCTIONS: dict[tuple[str, int], Callable[..., Any]] = {
    ("abs", 1): np.abs,
    ("log", 1): np.log,
    ("log1p", 1): np.log1p,
    ("sqrt", 1): np.sqrt,
    ("minimum", 2): np.minimum,
    ("maximum", 2): np.maximum,
    ("where", 3): np.where,
}


def derive(frame: pd.DataFrame, inputs: dict[str, Kind], expressions: list[str]) -> pd.DataFrame:
    """The inputs, the parts of each date, and each expression. Columns are numbered: names could collide."""
    columns = [frame[name].array if kind == "category" else frame[name].to_numpy() for name, kind in inputs.items()]
    for days in (frame[name].to_numpy() for name, kind in inputs.items() if kind == "date"):
        moments = pd.DatetimeIndex(np.floor(days).astype("datetime64[D]"))
        parts = (moments.month, moments.day, moments.dayofweek, moments.dayofyear, np.round(days % 1 * 24, 4))
        columns += [np.asarray(part, float) for part in parts]
    columns += [evaluate(expression, frame) for expression in expressions]
    return pd.DataFrame(dict(enumerate(columns)), copy=False)


def evaluate(expression: str, frame: pd.DataFrame) -> Floats:
    """Raises `InputError` for anything but arithmetic on the columns of `frame`."""
    if len(expression) > MOST_CHARS:
        raise InputError("training-feature-long")
    try:
        with np.errstate(all="ignore"):
            values = _number(ast.parse(expression, mode="eval").body, frame)
    except (SyntaxError, ValueError, RecursionError, OverflowError):
        raise InputError("training-feature-syntax") from None
    if not values.ndim:
        raise InputError("training-feature-constant")
    return bounded(values)


def _number(node: ast.expr, frame: pd.DataFrame) -> Floats:
    function: Callable[..., Any] | None = None
    operands: list[ast.expr] = []
    match node:
        case ast.Constant(int() | float() as number):
            return np.asarray(float(number))
        case ast.Compare(left, [ast.Eq() | ast.NotEq() as test], [ast.Constant(str() as text)]):
            return np.asarray((_column(left, frame) == level(text)) == isinstance(test, ast.Eq), float)
        case ast.BinOp(left, operator, right):
            function, operands = _OPERATIONS.get(type(operator)), [left, right]
        case ast.Compare(left, [comparison], [right]):
            function, operands = _OPERATIONS.get(type(comparison)), [left, right]
        case ast.UnaryOp(sign, operand):
            function, operands = _OPERATIONS.get(type(sign)), [operand]
        case ast.Call(ast.Name(name) | ast.Attribute(ast.Name("np"), name), operands, []):
            function = _FUNCTIONS.get((name, len(operands)))
    if function:
        return np.asarray(function(*(_number(operand, frame) for operand in operands)), float)
    if isinstance((column := _column(node, frame)).dtype, pd.CategoricalDtype):
        raise InputError("training-feature-text", name=str(column.name))
    return np.asarray(column, float)


def _column(node: ast.expr, frame: pd.DataFrame) -> pd.Series:
    match node:
        case ast.Name(name) | ast.Subscript(ast.Name("df" | "row"), ast.Constant(str() as name)):
            if name not in frame:
                raise InputError("training-feature-unknown", name=name)
            return frame[name]
    raise InputError("training-feature-not-arithmetic", part=ast.unparse(node)[:60])
