"""Proves that a script reaches its tables' columns only by names that it spells out.

A filter copies every column of its rows, so such a script is given a large table with those columns alone. Whatever
is not known here to be harmless counts against it, and the script then gets whole tables.
"""

import ast
from collections.abc import Sequence

import pandas as pd

# These reach a frame by its name, or could hide that a column is missing.
_UNSEEN = {"sql", "query", "eval", "exec", "globals", "locals", "vars", "suppress", "_getframe", "currentframe"}
_KEEP_COLUMNS = {"copy", "head", "tail", "sort_values", "nlargest", "nsmallest"}
_TESTS = {"isin", "between", "contains", "startswith", "endswith", "isna", "notna", "eq", "ne"}


def spelt_names(code: str) -> set[str] | None:
    """All the columns that the script can reach are among these. None if that cannot be shown."""
    try:
        nodes = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    words = {getattr(node, "id", None) or getattr(node, "attr", "") for node in nodes}
    if words & _UNSEEN or any(isinstance(node, ast.Try | ast.TryStar) for node in nodes):
        return None
    if not _Uses(nodes).are_by_name():
        return None
    return words | {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}


class _Uses:
    def __init__(self, nodes: list[ast.AST]) -> None:
        self._parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
        self._names = [node for node in nodes if isinstance(node, ast.Name)]
        self._frames = ["df", "load"]  # it grows as frames are given further names

    def are_by_name(self) -> bool:
        for frame in self._frames:
            for name in self._names:
                if name.id != frame or isinstance(name.ctx, ast.Del):
                    continue
                parent = self._parents[name]
                if isinstance(name.ctx, ast.Store):
                    harmless = not isinstance(parent, ast.AugAssign)
                elif frame == "load":
                    harmless = isinstance(parent, ast.Call) and parent.func is name and self._is_harmless(parent)
                else:
                    harmless = self._is_harmless(name)
                if not harmless:
                    return False
        return True

    def _is_harmless(self, frame: ast.AST) -> bool:
        """Whether what is done with this frame is the same, whichever other columns it has."""
        use = self._parents[frame]
        then = self._parents.get(use)
        match use, then:
            case ast.Assign([ast.Name(name)]), _ if name != "result":
                self._frames += [] if name in self._frames else [name]
                return True
            case ast.Subscript(value, key), _ if value is frame:
                return _are_names(key) or (self._is_mask(key) and self._is_read(use))
            case ast.Attribute(_, "loc"), ast.Subscript(value, key) if value is use:
                if isinstance(key, ast.Tuple):
                    return len(key.elts) == 2 and self._is_mask(key.elts[0]) and _are_names(key.elts[1])
                return self._is_mask(key) and self._is_read(then)
            case ast.Attribute(_, "groupby"), ast.Call(called, [keys], options) if called is use:
                return self._are_keys(keys) and _are_constant(options) and self._picks(then)
            case ast.Attribute(_, method), ast.Call(called, given, options) if called is use:
                return method in _KEEP_COLUMNS and _are_constant([*given, *options]) and self._is_harmless(then)
            case ast.Attribute(_, attribute), _:
                return attribute == "empty" or not (attribute.startswith("_") or hasattr(pd.DataFrame, attribute))
            case ast.Call(ast.Name("len")), _:
                return True
        return False

    def _is_read(self, rows: ast.Subscript) -> bool:
        return isinstance(rows.ctx, ast.Load) and self._is_harmless(rows)

    def _picks(self, groups: ast.AST) -> bool:
        match self._parents[groups]:
            case ast.Subscript(value, key) if value is groups:
                return _are_names(key)
            case ast.Attribute(_, "size"):
                return True
        return False

    def _are_keys(self, keys: ast.expr) -> bool:
        """Names, or what is computed from a frame's column."""
        if isinstance(keys, ast.List):
            return all(map(self._are_keys, keys.elts))
        root = keys
        while isinstance(root, ast.Call | ast.Attribute | ast.Subscript):
            root = root.func if isinstance(root, ast.Call) else root.value
        return _are_names(keys) or (isinstance(root, ast.Name) and root.id in self._frames)

    def _is_mask(self, key: ast.expr) -> bool:
        if isinstance(key, ast.Name):
            stores = [self._parents[name] for name in self._names if name.id == key.id and type(name.ctx) is ast.Store]
            return bool(stores) and all(isinstance(each, ast.Assign) and _is_test(each.value) for each in stores)
        return _is_test(key)


def _is_test(node: ast.expr) -> bool:
    match node:
        case ast.Compare() | ast.UnaryOp(ast.Invert()):
            return True
        case ast.BinOp(left, ast.BitAnd() | ast.BitOr(), right):
            return _is_test(left) or _is_test(right)
        case ast.Call(ast.Attribute(_, method)):
            return method in _TESTS
    return False


def _are_names(key: ast.expr) -> bool:
    items = key.elts if isinstance(key, ast.List) else [key]
    return all(isinstance(item, ast.Constant) and isinstance(item.value, str) for item in items)


def _are_constant(arguments: Sequence[ast.AST]) -> bool:
    """Nor is one an `axis`, along which other columns would matter."""
    nodes = [node for argument in arguments for node in ast.walk(argument)]
    plain = all(isinstance(node, ast.Constant | ast.List | ast.Load | ast.keyword) for node in nodes)
    return plain and not any(getattr(node, "arg", "") == "axis" for node in nodes)
