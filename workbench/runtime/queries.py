"""What a SQL query that has run did with its rows: read from DuckDB's parse of it, and counted by further queries."""

import functools
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd
import pyarrow as pa

from workbench.runtime.sql import Database

Node = dict[str, Any]
Earlier = Callable[[pd.Series], tuple[Any, bool] | None]  # a column's first rows, and `Repeat.looked_up`
EQUALITIES = {"COMPARE_EQUAL": True, "COMPARE_IN": True, "COMPARE_NOTEQUAL": False, "COMPARE_NOT_IN": False}
BOUNDS = ("COMPARE_GREATERTHAN", "COMPARE_LESSTHAN", "COMPARE_GREATERTHANOREQUALTO", "COMPARE_LESSTHANOREQUALTO")
TOTALS = {"sum": "sum", "fsum": "sum", "avg": "mean", "mean": "mean"}
WRAPPERS = ("round", "abs", "coalesce", "ifnull")  # of a column, which is still what is summed
MOST_COUNTED_ROWS = 5_000_000  # in the tables of a query; counting costs about as much as the query
MOST_SELECTS = 8


@dataclass
class Repeat:
    """A column whose rows went into one total more than once."""

    column: str
    way: str
    rows: int
    distinct: int
    looked_up: bool  # it is of a table that was joined on, and each row before the join found one row there


class Query:
    def __init__(self, text: str, database: Database) -> None:
        self._database = database
        self._root = self._parsed(text)
        self._nodes = list(_walk(self._root))
        self._ctes = [entry for node in self._nodes for entry in node.get("cte_map", {}).get("map", [])]
        self._computed = {node["alias"].casefold() for node in self._nodes if "class" in node and node.get("alias")}
        small = sum(map(len, database.seen.values())) <= MOST_COUNTED_ROWS
        selects = [node for node in self._nodes if node.get("type") == "SELECT_NODE"]
        self.selects = selects[:MOST_SELECTS][::-1] if small else []

    def tested(self, *kinds: str) -> list[tuple[pd.Series, list[Any]]]:
        """The values of each table's column that meets literals in a test of one of `kinds`, and those literals."""
        found: dict[str, list[Any]] = {}
        for node in self._nodes:
            if node.get("type") in kinds or node.get("function_name") in kinds:
                operands = _operands(node)
                names = [operand["column_names"][-1].casefold() for operand in operands if "column_names" in operand]
                if len(names) == 1 and names[0] not in self._computed:
                    found.setdefault(names[0], []).extend(value for each in operands for value in _literal(each))
        columns = ((self._values(name), values) for name, values in found.items() if values)
        return [(pd.concat(parts, ignore_index=True), values) for parts, values in columns if parts]

    def ordered(self) -> list[pd.Series]:
        """The values of each table's text column that decides an order, a least or a greatest."""
        keys = [node["orders"][0]["expression"] for node in self._nodes if node.get("orders")]
        keys += [_operands(node)[0] for node in self._nodes if node.get("function_name") in ("min", "max")]
        named = {key["column_names"][-1].casefold() for key in keys if "column_names" in key} - self._computed
        fields = (field for table in self._database.seen.values() for field in table.schema)
        texts = {field.name.casefold() for field in fields if "string" in str(field.type)}
        return [values for name in sorted(named & texts) for values in self._values(name)]

    def first_rows(self, name: str, given: pd.DataFrame) -> tuple[Any, bool] | None:
        """As `Earlier`, for the column `name` of the rows that the query has `given`, if a join repeated it."""
        traced = self._traced(self._subquery(self._root, "given"), [name], MOST_SELECTS)
        if not (traced and traced[1]):
            return None
        source, joins, is_first = traced
        again = self._database.connection.sql(self._text(self._parsed("SELECT *")["select_list"], source, None)).df()
        # A query need not give its rows in the same order twice.
        ours, theirs = (rows.sort_values(list(given.columns)) for rows in (given, again))
        rows = theirs["__row"].set_axis(ours.index).sort_index()
        if not rows.duplicated().any() or not ours[name].set_axis(theirs.index).equals(theirs[name]):
            return None
        return rows.to_numpy(), self._is_lookup(joins, is_first)

    def kept(self, select: Node) -> tuple[int, int]:
        """The rows that its WHERE kept, and those that it was given."""
        source = select["from_table"]
        return self._count(source, select["where_clause"]), self._count(source)

    def joined(self, select: Node) -> Iterator[tuple[int, int, int, int, int]]:
        """For each join: the rows on the left and right, those that matched on each side, and the pairs."""
        for join in _joins(select["from_table"]):
            if join["condition"] or join["using_columns"]:
                left, right = join["left"], join["right"]
                matched = self._count(join | {"join_type": "SEMI"})
                matching = self._count(join | {"join_type": "SEMI", "left": right, "right": left})
                pairs = self._count(join | {"join_type": "INNER"})
                yield self._count(left), self._count(right), matched, matching, pairs

    def joins_itself(self, select: Node) -> bool:
        return len({leaf.get("table_name", id(leaf)) for leaf in _leaves(select["from_table"])}) == 1

    def rows_read_whole(self, path: str) -> int:
        """Of a file that the query reads itself and does not filter; else 0."""
        for select in self.selects:
            source = select["from_table"]
            if source["type"] in ("BASE_TABLE", "TABLE_FUNCTION") and not select["where_clause"]:
                names = [name for node in _walk(source) for name in (node.get("table_name"), *_literal(node))]
                if path in names:
                    return self._count(source)
        return 0

    def totalled_whole(self, table: pa.Table) -> Iterator[str]:
        """The columns of which a total is taken over every row of `table`, or of a frame as long."""
        for select in self.selects:
            source = self._database.seen.get(select["from_table"].get("table_name", "").casefold())
            is_split = select["group_expressions"] or select["aggregate_handling"] == "FORCE_AGGREGATES"
            if source and len(source) == len(table) and not (select["where_clause"] or is_split):
                for call in _walk(select["select_list"], inner=False):
                    if call.get("function_name") in TOTALS and not call["filter"]:
                        yield from set(_operands(call)[0].get("column_names", [])[-1:]) & set(table.column_names)

    def repeats(self, select: Node, earlier: Earlier) -> Iterator[Repeat]:
        """`earlier` knows the columns that a join in pandas repeated."""
        for call in _walk([select["select_list"], select["having"]], inner=False):
            way = TOTALS.get(call.get("function_name", "")) if call.get("class") == "FUNCTION" else None
            column = _bare_column(_operands(call)[0]) if way and not call["distinct"] else None
            if way and column and (known := self._from_pandas(select["from_table"], column[-1], earlier)):
                rows, distinct, uneven = self._repetitions(select, known[0], call)
                if rows > distinct and (way == "sum" or uneven):
                    yield Repeat(column[-1], way, rows, distinct, known[1])
            elif way and column and (traced := self._traced(select["from_table"], column, MOST_SELECTS)):
                source, joins, is_first = traced
                rows, distinct, uneven = self._repetitions(select, source, call) if joins else (0, 0, 0)
                if rows > distinct and (way == "sum" or uneven):
                    yield Repeat(column[-1], way, rows, distinct, self._is_lookup(joins, is_first))

    def _is_lookup(self, joins: list[Node], is_first: bool) -> bool:
        return not is_first and not any(self._count(join) > self._count(join["left"]) for join in joins)

    def _from_pandas(self, source: Node, name: str, earlier: Earlier) -> tuple[Node, bool] | None:
        """`source` with `__row`, where it is a frame whose column `name` a join has repeated."""
        table = self._database.seen.get(source.get("table_name", "").casefold())
        known = table and name in table.column_names and earlier(table[name].to_pandas().rename(name))
        if not (table and known):
            return None
        self._database.connection.register("__numbered", table.append_column("__row", pa.array(known[0])))
        return self._parsed("FROM __numbered")["from_table"] | {"alias": _alias(source)}, known[1]

    def _repetitions(self, select: Node, source: Node, call: Node) -> tuple[int, int, int]:
        """Within the groups of `select`: the values that `call` took, their rows, and whether weights differ."""
        groups = [_meant(group, select["select_list"]) for group in select["group_expressions"]]
        if select["aggregate_handling"] == "FORCE_AGGREGATES":
            groups = [item for item in select["select_list"] if not self._aggregates(item)]
        [row] = self._parsed("SELECT __row")["select_list"]
        parts = {"__row": row, "__value": _operands(call)[0], **{f"__{n}": group for n, group in enumerate(groups)}}
        if call["filter"]:
            parts["__kept"] = call["filter"]
        items = [part | {"alias": name} for name, part in parts.items()]
        keys = "".join(f"__{n}, " for n in range(len(groups)))
        counts = f"SELECT {keys} __row, count(*) AS n FROM ({self._text(items, source, select['where_clause'])})"
        counts += f" WHERE __value <> 0 AND {'__kept' if call['filter'] else 'true'} GROUP BY ALL"
        totals = f"SELECT {keys} sum(n) AS n, count(*) AS once, max(n) - min(n) AS spread FROM ({counts}) GROUP BY ALL"
        rows, distinct, spread = self._one(f"SELECT sum(n), sum(once), max(spread) FROM ({totals})")
        return rows or 0, distinct or 0, spread or 0

    def _traced(self, source: Node, column: list[str], depth: int) -> tuple[Node, list[Node], bool] | None:
        """`source` with `__row`, which numbers the rows that `column` first came from; the joins on the way; and
        whether those rows are of the first table.
        """
        leaves = _leaves(source)
        owners = [leaf for leaf in leaves if len(column) == 1 or _alias(leaf).casefold() == column[-2].casefold()]
        owner = next((leaf for leaf in owners if len(owners) == 1 or self._has(leaf, column[-1])), None)
        if owner is None or not depth or owner["type"] not in ("BASE_TABLE", "SUBQUERY"):
            return None
        inner, numbered = self._select_of(owner), self._parsed("SELECT *, row_number() OVER () AS __row")
        passed = inner and self._passed(inner, column[-1])
        joins, is_first = list(_joins(source)), owner is leaves[0]
        if inner and passed and (deeper := self._traced(inner["from_table"], passed, depth - 1)):
            items = inner["select_list"] + self._parsed("SELECT __row AS __deep")["select_list"]
            wrapped = self._subquery(inner | {"select_list": items, "from_table": deeper[0]}, "")
            numbered = self._parsed("SELECT COLUMNS(lambda c: NOT starts_with(c, '__')), __deep AS __row")
            numbered["from_table"] = wrapped
            joins, is_first = joins + deeper[1], is_first and deeper[2]
        else:
            numbered["from_table"] = owner
        return _with(source, owner, self._subquery(numbered, _alias(owner))), joins, is_first

    def _select_of(self, leaf: Node) -> Node | None:
        if leaf["type"] == "SUBQUERY":
            return dict(leaf["subquery"]["node"])
        name = leaf["table_name"].casefold()
        return next((cte["value"]["query_node"] for cte in self._ctes if cte["key"].casefold() == name), None)

    def _passed(self, select: Node, name: str) -> list[str] | None:
        """The column that `select` hands on as `name`, row for row."""
        if select["type"] != "SELECT_NODE" or select["group_expressions"] or self._aggregates(select["select_list"]):
            return None
        if any(modifier["type"] == "DISTINCT_MODIFIER" for modifier in select["modifiers"]):
            return None
        for item in select["select_list"]:
            if (item["alias"] or item.get("column_names", [""])[-1]).casefold() == name.casefold():
                return _bare_column(item)
        return [name]

    def _aggregates(self, tree: Any) -> bool:
        names = [node["function_name"] for node in _walk(tree, inner=False) if node.get("class") == "FUNCTION"]
        return any(name in TOTALS or name in _aggregate_names(self._database) for name in names)

    def _has(self, leaf: Node, name: str) -> bool:
        text = self._text(self._parsed("SELECT *")["select_list"], leaf, None)
        return name.casefold() in map(str.casefold, self._database.connection.sql(text).columns)

    def _values(self, name: str) -> list[pd.Series]:
        """The distinct values of the column `name`, in each table that has it."""
        return [
            table[label].unique().to_pandas().rename(label)
            for table in self._database.seen.values()
            for label in table.column_names
            if label.casefold() == name
        ]

    def _count(self, source: Node, condition: Node | None = None) -> int:
        return int(self._one(self._text(self._parsed("SELECT count(*)")["select_list"], source, condition))[0])

    def _subquery(self, select: Node, alias: str) -> Node:
        leaf: Node = self._parsed("FROM (SELECT 1)")["from_table"]
        return leaf | {"alias": alias, "subquery": leaf["subquery"] | {"node": select}}

    def _text(self, items: list[Node], source: Node, condition: Node | None) -> str:
        ctes = {"map": list({cte["key"]: cte for cte in self._ctes}.values())}
        parts = {"select_list": items, "from_table": source, "where_clause": condition, "cte_map": ctes}
        tree = {"error": False, "statements": [{"node": self._parsed("SELECT 1") | parts, "named_param_map": []}]}
        return str(self._one("SELECT json_deserialize_sql(?)", json.dumps(tree))[0])

    def _parsed(self, text: str) -> Node:
        return dict(json.loads(_serialized(self._database, text))["statements"][-1]["node"])

    def _one(self, text: str, *values: str) -> tuple[Any, ...]:
        return self._database.connection.execute(text, values).fetchall()[0]


@functools.cache
def _serialized(database: Database, text: str) -> str:
    return str(database.connection.execute("SELECT json_serialize_sql(?)", [text]).fetchall()[0][0])


@functools.cache
def _aggregate_names(database: Database) -> set[str]:
    listing = "SELECT function_name FROM duckdb_functions() WHERE function_type = 'aggregate'"
    return {name for (name,) in database.connection.execute(listing).fetchall()}


def _walk(tree: Any, inner: bool = True) -> Iterator[Node]:
    """With `inner`, through subqueries too."""
    if isinstance(tree, dict):
        yield tree
        tree = [child for key, child in tree.items() if inner or key != "subquery"]
    for child in tree if isinstance(tree, list) else []:
        yield from _walk(child, inner)


def _operands(node: Node) -> list[Node]:
    arguments = [argument["expression"] for argument in node.get("arguments", [])]
    return arguments or node.get("children") or [node[side] for side in ("left", "right", "child") if side in node]


def _literal(node: Node) -> list[Any]:
    kinds = {"STRING": str, "INTEGER": int, "NUMERIC": float}
    literal = node.get("literal", {})
    return [kinds[literal["kind"]](literal["text"])] if literal.get("kind") in kinds else []


def _bare_column(node: Node) -> list[str] | None:
    if node["type"] in ("OPERATOR_CAST", "OPERATOR_COALESCE") or node.get("function_name") in WRAPPERS:
        return _bare_column(_operands(node)[0])
    if node["type"] == "CASE_EXPR" and len(node["case_checks"]) == 1:
        return _bare_column(node["case_checks"][0]["then_expr"])
    return node.get("column_names")


def _meant(group: Node, items: list[Node]) -> Node:
    """What `GROUP BY 1` or `GROUP BY alias` stands for."""
    if place := [value for value in _literal(group) if isinstance(value, int)]:
        return items[place[0] - 1]
    return next((item for item in items if [item["alias"]] == group.get("column_names")), group)


def _joins(source: Node) -> Iterator[Node]:
    if source["type"] == "JOIN":
        yield from _joins(source["left"])
        yield from _joins(source["right"])
        yield source


def _leaves(source: Node) -> list[Node]:
    return [*_leaves(source["left"]), *_leaves(source["right"])] if source["type"] == "JOIN" else [source]


def _alias(leaf: Node) -> str:
    return str(leaf["alias"] or leaf.get("table_name", ""))


def _with(source: Node, leaf: Node, other: Node) -> Node:
    if source["type"] != "JOIN":
        return other if source is leaf else source
    return source | {side: _with(source[side], leaf, other) for side in ("left", "right")}
