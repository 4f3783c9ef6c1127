"""Counts, in the database, what a statement's filters and joins did. The script's fixed checks judge the counts."""

import contextlib
import time
from collections.abc import Iterator
from typing import Any

from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.merge_subqueries import merge_subqueries
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import Scope, traverse_scope

from workbench.databases.database import QueryTimeout, Result
from workbench.databases.description import Described
from workbench.databases.guard import RELATION
from workbench.databases.structure import Field, Relation
from workbench.databases.wire import Counted, Repeated, Reply, Tested
from workbench.errors import InputError

MOST_COUNTED_ROWS = 200_000  # in a statement's tables; of more, only what may be a fault is counted
MOST_SELECTS, MOST_LITERALS, MOST_VALUES = 8, 20, 50_000
LEAST_SECONDS, SLOWER = 3, 4  # all counting may take so long, or so many times as long as the statement
ROW = "dsstar_row"
_TESTS: dict[type[exp.Expr], str] = {
    exp.EQ: "COMPARE_EQUAL",
    exp.NEQ: "COMPARE_NOTEQUAL",
    exp.In: "COMPARE_IN",
    exp.Like: "~~",
    exp.ILike: "~~*",
    **dict.fromkeys((exp.GT, exp.GTE, exp.LT, exp.LTE), "COMPARE_GREATERTHAN"),
}
_WRAPPERS = (exp.Round, exp.Abs, exp.Coalesce, exp.Cast, exp.Paren)  # of a column, which is still what is summed


class Probes:
    def __init__(self, described: Described, result: Result, seconds: float) -> None:
        """The result took `seconds`."""
        database, statement, rows = described.database, result.statement, result.rows
        self._samples = described.samples
        self._found_rows = len(rows) > 1 or (len(rows) == 1 and all(column[0].as_py() for column in rows.columns))
        self._database, self._statement, self._structure = database, statement, database.structure
        self._deadline = time.monotonic() + max(LEAST_SECONDS, SLOWER * seconds)
        self._tree = statement.tree
        self._is_small = all(not each.is_view for each in statement.relations) and (
            sum(each.rows or 0 for each in statement.relations) <= MOST_COUNTED_ROWS
        )

    async def add_to(self, reply: Reply) -> None:
        if not self._tree.find(exp.Join, *_TESTS):
            return
        try:
            with _following():
                self._tree = self._flattened()
            scopes = []
            with _following():
                scopes = [scope for scope in traverse_scope(self._tree) if isinstance(scope.expression, exp.Select)]
            tests = [(scope, test) for scope in scopes for test in list(scope.find_all(*_TESTS))[:MOST_LITERALS]]
            for scope, test in tests:
                with _following():
                    reply.picked += self._picked(scope, test)
            for scope in scopes[:MOST_SELECTS]:
                if scope.expression.args.get("from_") and not scope.is_correlated_subquery:
                    reply.selects.append(counted := Counted())
                    with _following():
                        await self._count(scope, counted)
            for scope, test in tests:
                with _following():
                    reply.tested += await self._missed(scope, test)
        except QueryTimeout:
            reply.is_unchecked = True

    def _flattened(self) -> exp.Expr:
        """With each column's table named, and with the subqueries merged that only hand rows on."""
        tree, quoted = self._tree.copy(), self._structure.quoted
        schema: dict[str, Any] = {}
        for table in tree.find_all(exp.Table):
            if relation := self._relation(table):
                table.set("db", exp.to_identifier(relation.schema, quoted=True))
                fields = {quoted(field.name): "unknown" for field in relation.fields}
                schema.setdefault(quoted(relation.schema), {})[quoted(relation.name)] = fields
        dialect = self._structure.dialect
        tree = qualify(tree, dialect, schema=schema, validate_qualify_columns=False, quote_identifiers=False)
        return merge_subqueries(tree)

    def _relation(self, source: object) -> Relation | None:
        is_real = isinstance(source, exp.Table) and RELATION in source.meta
        return self._statement.relations[source.meta[RELATION]] if isinstance(source, exp.Table) and is_real else None

    def _owner(self, scope: Scope, column: exp.Column) -> tuple[str, Relation | None, Field | None]:
        """The alias of the source that has the column and, if that is a real table, what the catalogue says."""
        for alias, (_, source) in scope.selected_sources.items():
            relation = self._relation(source)
            field = relation.field_named(column.name) if relation else None
            if column.table == alias or (field and not column.table):
                return alias, relation, field
        return "", None, None

    def _picked(self, scope: Scope, test: exp.Expr) -> list[tuple[str, list[str]]]:
        column = test.this
        texts = [each.name.strip("%") for each in test.expressions or [test.expression] if each and each.is_string]
        _, relation, field = self._owner(scope, column) if isinstance(column, exp.Column) else ("", None, None)
        if not (texts and relation and field and field.kind == "text"):
            return []
        seen = self._samples[relation][field.name].unique()[:MOST_LITERALS] if relation in self._samples else []
        return [(field.name, [*texts, *(str(value) for value in seen if value.is_valid)])]

    async def _missed(self, scope: Scope, test: exp.Expr) -> list[Tested]:
        column, others = test.this, test.expressions or [test.expression]
        if not isinstance(column, exp.Column) or not all(isinstance(each, exp.Literal) for each in others):
            return []
        _, relation, field = self._owner(scope, column)
        kind, literals = (
            _TESTS[type(test)],
            [each.to_py() if each.is_string or each.is_int else float(each.name) for each in others],
        )
        is_bound = kind == "COMPARE_GREATERTHAN"
        if not (relation and field) or field.kind not in (("number",) if is_bound else ("text", "number")):
            return []
        if len(others) > MOST_LITERALS or (field.kind == "number" and any(each.is_string for each in others)):
            return []
        where = self._tree.args.get("where")
        is_required = isinstance(test, exp.EQ) and where and any(test is each for each in _conjuncts(where.this))
        if self._found_rows and (is_required or (is_bound and not self._is_small)):  # a search might take long
            return []
        name = exp.column(field.name, quoted=True)
        whole = exp.select().from_(exp.table_(relation.name, relation.schema, quoted=True))
        asked = type(test) if isinstance(test, exp.Like | exp.ILike) or is_bound else exp.EQ
        tests = [asked(this=name.copy(), expression=each.copy()) for each in others]
        found = [bool(await self._rows(whole.select("1").where(each).limit(1))) for each in tests]
        if all(found):
            return []
        if is_bound:
            [values] = await self._rows(whole.select(exp.Min(this=name.copy()), exp.Max(this=name.copy())))
        else:
            values = [value for (value,) in await self._rows(whole.select(name).distinct().limit(MOST_VALUES))]
            values += [literal for literal, is_there in zip(literals, found, strict=True) if is_there]
        if isinstance(test.parent, exp.Not) or test.args.get("negate"):
            if kind.startswith("~"):
                return []
            kind = "COMPARE_NOT_IN"
        return [Tested(kind, field.name, literals, [each for each in values if isinstance(each, str | int | float)])]

    async def _count(self, scope: Scope, counted: Counted) -> None:
        select = scope.expression
        joins = select.args.get("joins") or []
        for total in scope.find_all(exp.Sum, exp.Avg) if joins else ():
            if repeat := await self._repeat(scope, total):
                counted.repeats.append(repeat)
        if self._is_small or counted.repeats:
            counted.joins = [
                await self._joined(select, place) for place, join in enumerate(joins) if join.args.get("on")
            ]
            tables = {self._relation(source) or source for _, source in scope.selected_sources.values()}
            counted.joins_itself = len(tables) == 1
            if counted.joins and all(pairs <= matched for _, _, matched, _, pairs in counted.joins):
                for repeat in counted.repeats:
                    repeat.looked_up = True
        if self._is_small and (where := select.args.get("where")):
            every = _rows_of(select, len(joins)).select("count(*)")
            [[kept]] = await self._rows(every.where(where.this.copy()))
            is_crossed = any(not join.args.get("on") and not join.args.get("using") for join in joins)
            counted.kept = None if is_crossed else (kept, (await self._rows(every))[0][0])

    async def _joined(self, select: exp.Expr, place: int) -> tuple[int, int, int, int, int]:
        join, before = select.args["joins"][place], _rows_of(select, place)
        row = exp.column(ROW, join.this.alias_or_name, quoted=True)
        counts = exp.Count(this=exp.Star()), exp.Count(this=row.copy()), exp.Count(this=exp.Distinct(expressions=[row]))
        outer = exp.Join(this=_numbered(join.this), on=join.args["on"].copy(), side="LEFT")
        [[rows, pairs, matching]] = await self._rows(before.join(outer).select(*counts))
        [[left]] = await self._rows(before.select("count(*)"))
        [[right]] = await self._rows(exp.select("count(*)").from_(join.this.copy()))
        return left, right, left - (rows - pairs), matching, pairs

    async def _repeat(self, scope: Scope, total: exp.Expr) -> Repeated | None:
        """Whether a row of the column's table went into one total more than once."""
        column = total.this
        while isinstance(column, _WRAPPERS):
            column = column.this
        if not isinstance(column, exp.Column) or isinstance(total.parent, exp.Window):
            return None
        alias, _, _ = self._owner(scope, column)
        if not alias or self._is_joined_by_keys(scope, alias):
            return None
        select = scope.expression
        groups = select.args["group"].expressions if select.args.get("group") else []
        keys = [f"g{place}" for place in range(len(groups))]
        taken = _rows_of(select, len(select.args["joins"]))
        for holder in (taken.args["from_"], *taken.args["joins"]):
            if holder.this.alias_or_name == alias:
                holder.set("this", _numbered(holder.this))
        conditions = [
            select.args.get("where"),
            total.parent.expression if isinstance(total.parent, exp.Filter) else None,
        ]
        taken = taken.select(*map(exp.alias_, groups, keys), exp.column(ROW, alias, quoted=True).as_("r"))
        taken = taken.where(total.this.copy().neq(0), *(each.this.copy() for each in conditions if each))
        by_row = exp.select(*keys, "count(*) AS n").from_(taken.subquery("taken")).group_by(*keys, "r")
        totals = exp.select("sum(n) AS n", "count(*) AS once", "max(n) - min(n) AS spread").from_(
            by_row.subquery("by_row")
        )
        overall = exp.select("sum(n)", "sum(once)", "max(spread)").from_(totals.group_by(*keys).subquery("totals"))
        [[rows, distinct, spread]] = await self._rows(overall)
        if (rows or 0) > (distinct or 0) and (isinstance(total, exp.Sum) or spread):
            return Repeated(column.name, "sum" if isinstance(total, exp.Sum) else "mean", rows, distinct, False)
        return None

    def _is_joined_by_keys(self, scope: Scope, alias: str) -> bool:
        """Whether the declared keys show that a row of that source meets at most one row of each other."""
        select = scope.expression
        conditions = [join.args.get("on") for join in select.args["joins"]]
        conditions.append(select.args["where"].this if select.args.get("where") else None)
        pairs = [
            (ours, theirs)
            for test in (test for condition in conditions if condition for test in _conjuncts(condition))
            if isinstance(test, exp.EQ) and isinstance(test.left, exp.Column) and isinstance(test.right, exp.Column)
            for ours, theirs in ((test.left, test.right), (test.right, test.left))
        ]
        reached = {alias}
        for _ in scope.selected_sources:
            for other, (_, source) in scope.selected_sources.items():
                bound = {
                    ours.name.casefold() for ours, theirs in pairs if ours.table == other and theirs.table in reached
                }
                relation = self._relation(source)
                if relation and any({name.casefold() for name in key} <= bound for key in relation.keys):
                    reached.add(other)
        return len(reached) == len(scope.selected_sources)

    async def _rows(self, select: exp.Select) -> list[list[Any]]:
        named = {table.name for table in select.find_all(exp.Table) if not table.db}
        if common := self._tree.args.get("with_") if named else None:
            select = select.copy()
            select.set("with_", common.copy())
        if (seconds := self._deadline - time.monotonic()) <= 0:
            raise QueryTimeout("query-timeout", seconds=0)
        seconds = min(seconds, self._database.limits.query_timeout)
        rows = (await self._database.query(select.sql(self._structure.dialect), seconds)).rows
        return list(map(list, zip(*(column.to_pylist() for column in rows.columns), strict=True)))


@contextlib.contextmanager
def _following() -> Iterator[None]:
    """The statement has run; a check that cannot follow it must not fail it."""
    try:
        yield
    except QueryTimeout:
        raise
    except (InputError, SqlglotError, RecursionError, AttributeError, LookupError, TypeError, ValueError):
        pass


def _conjuncts(condition: exp.Expr) -> list[exp.Expr]:
    condition = condition.unnest()
    return (
        [*_conjuncts(condition.left), *_conjuncts(condition.right)] if isinstance(condition, exp.And) else [condition]
    )


def _rows_of(select: exp.Expr, joins: int) -> exp.Select:
    """Its FROM with so many of its joins, and nothing else."""
    return exp.Select(
        from_=select.args["from_"].copy(), joins=[each.copy() for each in select.args.get("joins") or []][:joins]
    )


def _numbered(source: exp.Expr) -> exp.Expr:
    """The same rows under the same name, each with a number of its own."""
    alias = exp.to_identifier(source.alias_or_name, quoted=True)
    number = exp.Window(this=exp.RowNumber(), order=exp.Order(expressions=[exp.select("1").subquery()]))
    return exp.select("*", number.as_(ROW, quoted=True)).from_(source.copy()).subquery(alias)
