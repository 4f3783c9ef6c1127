"""Total rows are not among a table's rows, so that a plain sum is right. A script that asks for one still gets it."""

import ast
import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.catalog.schema import TOTAL_AT, TOTAL_LABEL

_PARTIAL = ("contains", "startswith", "endswith", "match", "fullmatch")
_BY_LABEL = ("isin", "eq", "xs", "get", "get_group", "reindex")
# In SQL and in `query`: `= 'Total'`, `IN ('Total', …)`, `LIKE 'Total%'`; and the same with a negation.
_IN_A_QUERY = re.compile(
    r"""(?i)(!|\bnot\s{1,9})?(?:==?|\bi?like|\bin\s{0,9}[(\[])\s{0,9}((?:['"][^'"\n]{1,200}['"][, ]{0,9}){1,50})"""
)


def with_totals(rows: pa.Table, totals_path: str, code: str, every: bool = False) -> pa.Table:
    """`rows` with, in their places, the total rows that `code` selects by a label that only they have.

    With `every`, all of them, and a last column that has the label of each.
    """
    totals = pa.ipc.open_file(pa.memory_map(totals_path)).read_all()
    if every:
        totals = totals.set_column(totals.num_columns - 1, _free(TOTAL_LABEL, rows), totals.columns[-1])
    else:
        totals = totals.filter(_asked_for(rows, totals, code))
    if not len(totals):
        return rows
    at = totals.num_columns - 2
    assert totals.column_names[at] == TOTAL_AT
    places = np.concatenate([np.arange(len(rows)), totals.column(at).to_numpy() - 0.5])
    totals = totals.remove_column(at) if every else totals.select(range(at))
    return pa.concat_tables([rows, totals], promote_options="permissive").take(np.argsort(places, kind="stable"))


def total_labels(paths: list[str | None]) -> set[str]:
    """Of a table's total rows, in lower case."""
    parts = (pa.ipc.open_file(pa.memory_map(path)).read_all() for path in paths if path)
    return {(label or "").casefold() for part in parts for label in part.columns[-1].unique().to_pylist()}


def _free(name: str, rows: pa.Table) -> str:
    return _free(f"{name}_", rows) if name in rows.column_names else name


def _asked_for(rows: pa.Table, totals: pa.Table, code: str) -> pa.Array:
    asked = np.zeros(len(totals), bool)
    tree = ast.parse(code)
    selections = set(_selections(tree, {*rows.column_names, *_own_names(tree)}))
    for name in (field.name for field in rows.schema if pa.types.is_large_string(field.type) and selections):
        theirs, ours = totals[name], rows[name].unique()
        for text, whole in selections:
            # What also picks ordinary rows of the column, as `East` may, means those.
            found = _matching(theirs, text, whole)
            if found.any() and not _matching(ours, text, whole).any():
                asked |= found
    return pa.array(asked)


def _matching(cells: pa.Array | pa.ChunkedArray, text: str, whole: bool) -> np.ndarray:
    if whole:
        found = pc.equal(pc.utf8_lower(cells), text.strip().lower())
    else:
        try:
            found = pc.match_substring_regex(cells, text, ignore_case=True)
        except pa.ArrowInvalid:  # it is plain text, or a pattern that only Python reads
            found = pc.match_substring(cells, text, ignore_case=True)
    return np.asarray(found.fill_null(False).to_numpy(zero_copy_only=False))


def _own_names(tree: ast.AST) -> Iterator[str]:
    """What the script itself calls columns or rows, as in `df["Total"] = …` and `agg(total=…)`."""
    for node in ast.walk(tree):
        match node:
            case ast.Subscript(ctx=ast.Store(), slice=key):
                parts = list(ast.walk(key)) if isinstance(key, ast.Tuple | ast.Constant) else []
            case ast.keyword(arg=str() as name, value=value):
                yield name
                parts = list(ast.walk(value)) if name in ("name", "columns", "value_name", "margins_name") else []
            case ast.Call(func=ast.Attribute(attr="rename" | "to_frame"), args=arguments):
                parts = list(arguments)
            case ast.Assign(targets=[ast.Attribute(attr="columns")], value=value):
                parts = list(ast.walk(value))
            case ast.Constant(value=str() as query):
                yield from re.findall(r"(?i)\bas \W?(\w+)", query)
                parts = []
            case _:
                parts = []
        yield from (part.value for part in parts if isinstance(part, ast.Constant) and isinstance(part.value, str))


def _selections(tree: ast.AST, columns: set[str]) -> Iterator[tuple[str, bool]]:
    """The texts by which the script picks rows, not leaves them out, and whether each must be a whole cell."""
    names: dict[str, ast.expr] = {}
    for node in ast.walk(tree):
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], value=value) | ast.For(target=ast.Name(id=name), iter=value):
                names[name] = value
            case ast.comprehension(target=ast.Name(id=name), iter=value):
                names[name] = value
    # A label that is handed to the script's own function is there to be looked up.
    functions = {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    functions |= {name for name, value in names.items() if isinstance(value, ast.Lambda)}

    def texts(node: ast.AST, depth: int = 0) -> Iterator[str]:
        match node:
            case ast.Constant(value=str() as text):
                yield text
            case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
                yield from (text for item in items for text in texts(item, depth))
            case ast.Call(func=ast.Name(id="param"), args=[_, default]):
                yield from texts(default, depth)
            case ast.Name(id=name) if name in names and depth < 3:
                yield from texts(names[name], depth + 1)

    negations = (
        node for node in ast.walk(tree) if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Invert | ast.Not)
    )
    negated = {inner for node in negations for inner in ast.walk(node)}
    for node in (node for node in ast.walk(tree) if node not in negated):
        match node:
            case ast.Compare(left=left, ops=[ast.Eq() | ast.In()], comparators=[right]):
                yield from ((text, True) for side in (left, right) for text in texts(side))
            case ast.Call(func=ast.Attribute(attr=method), args=[first, *_]) if method in _PARTIAL + _BY_LABEL:
                yield from (
                    (text, method in _BY_LABEL)
                    for text in texts(first)
                    if text not in columns or method in ("isin", "eq", *_PARTIAL)
                )
            case ast.Call(func=ast.Name(id=name), args=arguments) if name in functions:
                yield from ((text, True) for each in arguments for text in texts(each) if text not in columns)
            case ast.Subscript(slice=key, ctx=ast.Load()):
                yield from ((text, True) for text in texts(key) if text not in columns)
            case ast.Constant(value=str() as query):
                yield from _in_query(query)


def _in_query(query: str) -> Iterator[tuple[str, bool]]:
    for found in _IN_A_QUERY.finditer(query):
        for text in re.findall(r"""['"]([^'"]+)['"]""", found[2]) if not found[1] else ():
            pattern = "^" + re.escape(text).replace("%", ".*") + "$"
            yield (pattern, False) if "%" in text else (text, True)
