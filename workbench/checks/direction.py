"""Whether a script takes its ranking from the end that the question asks for."""

import ast
import itertools
import re

from workbench.messages.message import Message, message

_PICKS = {"nlargest": "high", "idxmax": "high", "max": "high", "argmax": "high", "mode": "high"}
_PICKS |= {"nsmallest": "low", "idxmin": "low", "min": "low", "argmin": "low"}
_LIMITED = re.compile(r"(?is)order by ((?:(?!order by ).){0,300}?)limit \d")
_RANKINGS = ("nlargest", "nsmallest", "idxmax", "idxmin")


def wrong_end(code: str, wanted: str) -> Message | None:
    """The problem, where a ranking is cut at the other end and nothing takes from the wanted one."""
    tree = ast.parse(code)
    assigned = {
        target.id: node.value
        for node in ast.walk(tree)
        if isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name)
    }
    ends, ranked = set(), False
    for node in ast.walk(tree):
        method = _method(node)
        if method in _PICKS:
            ends.add(_PICKS[method])
            ranked |= method in _RANKINGS
        elif _builtin(node) in ("max", "min") and _plain_key(node):
            ends.add(_PICKS[str(_builtin(node))])
            ranked |= any(keyword.arg == "key" for keyword in getattr(node, "keywords", []))
        elif (cut := _cut(node)) and (first := _first(cut[0], assigned, depth=20)):
            ends.add(first if cut[1] else {"high": "low", "low": "high"}[first])
            ranked = True
        elif isinstance(node, ast.Constant) and (order := _LIMITED.search(str(node.value))):
            ends.add("high" if "desc" in order[1].lower() else "low")
            ranked = True
    if not ranked or wanted in ends:
        return None
    return message("result-wants-highest") if wanted == "high" else message("result-wants-lowest")


def _method(node: ast.AST) -> str | None:
    return node.func.attr if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) else None


def _builtin(node: ast.AST) -> str | None:
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else None


def _plain_key(call: ast.AST) -> bool:
    """Whether nothing in the call can turn its order round."""
    nodes = itertools.islice(ast.walk(call), 200)
    return not any(isinstance(node, ast.USub | ast.Sub | ast.Div) for node in nodes)


def _cut(node: ast.AST) -> tuple[ast.expr, bool] | None:
    """For `head`, `tail`, `[:n]`, `[0]` and the like: what is cut, and whether its start is kept."""
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.func.attr in ("head", "tail"):
        return node.func.value, node.func.attr == "head"
    match node:
        case ast.Subscript(data, ast.Constant(0) | ast.Slice(None, ast.Constant(int()), None)):
            return data, True
        case ast.Subscript(
            data, ast.UnaryOp(ast.USub(), ast.Constant(1)) | ast.Slice(ast.UnaryOp(ast.USub()), None, None)
        ):
            return data, False
    return None


def _first(node: ast.expr, assigned: dict[str, ast.expr], depth: int) -> str | None:
    """Which end comes first in the sorted data that `node` stands for, if that can be told."""
    if depth == 0 or _cut(node) or _method(node) in (*_PICKS, "sort_index", "groupby"):
        return None
    if isinstance(node, ast.Call) and (method := _method(node)) in ("sort_values", "value_counts"):
        ascending = next((ast.unparse(k.value) for k in node.keywords if k.arg == "ascending"), None)
        if ascending is None:
            return "low" if method == "sort_values" else "high"
        return {"True": "low", "False": "high"}.get(ascending)
    if isinstance(node, ast.Call) and _builtin(node) == "sorted" and _plain_key(node):
        reverse = next((ast.unparse(k.value) for k in node.keywords if k.arg == "reverse"), "False")
        return {"True": "high", "False": "low"}.get(reverse)
    if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
        return None  # it may be reversed
    if isinstance(node, ast.Name):
        return _first(assigned[node.id], assigned, depth - 1) if node.id in assigned else None
    inner = node.func if isinstance(node, ast.Call) else getattr(node, "value", None)
    return _first(inner, assigned, depth - 1) if isinstance(inner, ast.expr) else None
