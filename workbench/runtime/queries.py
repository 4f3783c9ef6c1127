"""The filters and joins of a SQL query, from DuckDB's parse of it. What is not plainly a table's column is left out."""

from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd

Node = dict[str, Any]
EQUALITIES = ("COMPARE_EQUAL", "COMPARE_NOTEQUAL", "COMPARE_IN", "COMPARE_NOT_IN")


class Query:
    def __init__(self, tree: Node, table: Callable[[str], pd.DataFrame | None]) -> None:
        self._nodes = list(_walk(tree))
        self._table = table

    def compared(self) -> list[tuple[pd.Series, list[str]]]:
        """Each column that is tested for equality with texts, and all of those texts."""
        return self._tested(lambda node: node.get("type") in EQUALITIES)

    def searched(self) -> list[tuple[pd.Series, list[str]]]:
        """Each column that is tested with LIKE, and the patterns."""
        return self._tested(lambda node: node.get("function_name") == "~~")

    def totalled_joins(self) -> Iterator[tuple[list[pd.Series], list[pd.Series]]]:
        """The keys of each join of two whole tables whose rows all go into one sum or mean."""
        for select in self._nodes:
            join = select.get("from_table") or {}
            if join.get("type") != "JOIN" or join["join_type"] not in ("INNER", "LEFT"):
                continue
            totals = any(n.get("function_name") in ("sum", "avg") for n in _walk(select["select_list"]))
            if not totals or select["where_clause"] or select["group_expressions"]:
                continue
            sides, condition = (join["left"], join["right"]), join["condition"] or {}
            names = [join["using_columns"]] * 2
            if condition.get("type") == "COMPARE_EQUAL":
                ends = [condition[end].get("column_names", [""]) for end in ("left", "right")]
                owners = [(side["alias"] or side.get("table_name", "")).casefold() for side in sides]
                names = [[end[-1] for end in ends if end[0].casefold() == owner] for owner in owners]
            left, right = (
                [column for name in keys for column in self._columns([side], name)]
                for side, keys in zip(sides, names, strict=True)
            )
            if len(left) == len(right) == len(names[0]):
                yield left, right

    def _tested(self, is_test: Callable[[Node], bool]) -> list[tuple[pd.Series, list[str]]]:
        computed = {node["alias"].casefold() for node in self._nodes if "class" in node and node.get("alias")}
        texts: dict[str, list[str]] = {}
        for node in filter(is_test, self._nodes):
            arguments = [argument["expression"] for argument in node.get("arguments", [])]
            operands = arguments or node.get("children") or [node["left"], node["right"]]
            names = [operand["column_names"][-1].casefold() for operand in operands if "column_names" in operand]
            literals = [operand["literal"] for operand in operands if "literal" in operand]
            if len(names) == 1 and names[0] not in computed:
                texts.setdefault(names[0], []).extend(value["text"] for value in literals if value["kind"] == "STRING")
        found = [(self._columns(self._nodes, name), values) for name, values in texts.items() if values]
        return [(pd.concat(columns, ignore_index=True), values) for columns, values in found if columns]

    def _columns(self, nodes: list[Node], name: str) -> list[pd.Series]:
        """The column `name` of each table among `nodes` that has it."""
        own = {entry["key"].casefold() for node in self._nodes for entry in node.get("cte_map", {}).get("map", [])}
        tables = {node["table_name"].casefold() for node in nodes if node.get("type") == "BASE_TABLE"} - own
        frames = [frame for table in sorted(tables) if (frame := self._table(table)) is not None]
        return [frame[label] for frame in frames for label in frame if label.casefold() == name.casefold()]


def _walk(tree: Any) -> Iterator[Node]:
    if isinstance(tree, dict):
        yield tree
    for child in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else []:
        yield from _walk(child)
