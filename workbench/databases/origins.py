"""From which stored columns each column of a result may take its values. It goes by names, and errs towards more."""

from collections import defaultdict
from collections.abc import Iterator

from sqlglot import exp

from workbench.databases.guard import Statement
from workbench.databases.structure import Relation

Origin = tuple[Relation, str]
_ALL = "*"
_ANY_NAMED = ""
# What is within these decides which values come, but does not come itself.
_DECIDING = (exp.Count, exp.Predicate, exp.Where, exp.Having, exp.Group, exp.Order, exp.Ordered)


def origins(statement: Statement, labels: list[str]) -> list[set[Origin]]:
    """`labels` are the names of the result's columns."""
    tree = statement.tree
    fields: dict[str, set[Origin]] = defaultdict(set)
    for relation in statement.relations:
        for field in relation.fields:
            fields[field.name.casefold()].add((relation, field.name))
    if any(map(_is_paired_blindly, tree.find_all(exp.SetOperation))):
        return [set().union(*fields.values()) for _ in labels]
    takes = _what_names_take(tree)
    rows = {node.alias_or_name.casefold() for node in tree.find_all(exp.Table, exp.Subquery, exp.Lateral, exp.CTE)}

    def traced(names: set[str]) -> set[Origin]:
        seen: set[str] = set()
        while waiting := names - seen:
            seen |= waiting
            for name in waiting:
                is_known = name in fields or name in takes
                names = names | takes.get(name, set() if is_known else {_ALL if name in rows else _ANY_NAMED})
        return {origin for name in (fields if _ALL in seen else seen) for origin in fields.get(name, ())}

    found: list[set[str]] = [set() for _ in labels]
    for items in _branches(tree):
        for place, label in enumerate(labels):
            if len(items) == len(labels) and not any(item.is_star for item in items):
                found[place] |= _names(items[place])
            else:  # a second column of one name has a number
                spellings = {label.casefold(), label.casefold().rpartition("_")[0]} & {*fields, *takes} - {_ANY_NAMED}
                found[place] |= spellings or {_ANY_NAMED}
    return list(map(traced, found))


def _what_names_take(tree: exp.Expr) -> dict[str, set[str]]:
    """For each name that the statement gives to a column, the names from which it is computed."""
    takes: dict[str, set[str]] = defaultdict(set)
    takes[_ALL] = set()
    takes[_ANY_NAMED] = {
        name for select in tree.find_all(exp.Select) for item in select.selects for name in _computed(item)
    }
    for source in tree.find_all(exp.Unnest, exp.Lateral, exp.Values, exp.Table, exp.Pivot):
        takes[_ANY_NAMED] |= _names(source) if not isinstance(source.this, exp.Identifier) else set()
    for alias in tree.find_all(exp.Alias):
        takes[alias.alias.casefold()] |= _names(alias.this)
    for renaming in tree.find_all(exp.TableAlias):
        is_of_table = isinstance(renaming.parent, exp.Table) and isinstance(renaming.parent.this, exp.Identifier)
        for column in renaming.columns:
            takes[column.name.casefold()] |= {_ALL} if is_of_table or not renaming.parent else _names(renaming.parent)
    for operation in tree.find_all(exp.SetOperation):
        first, *others = _branches(operation)
        for items in others:
            for named, item in zip(first, items, strict=False):
                takes[named.alias_or_name.casefold()] |= _names(item)
    return dict(takes)


def _is_paired_blindly(operation: exp.SetOperation) -> bool:
    """A union pairs columns by their places, which a star does not show."""
    return any(item.is_star for items in _branches(operation) for item in items)


def _branches(query: exp.Expr) -> Iterator[list[exp.Expr]]:
    """The items of each SELECT that gives the query's rows."""
    if isinstance(query, exp.SetOperation):
        yield from _branches(query.left)
        yield from _branches(query.right)
    elif isinstance(query, exp.Subquery):
        yield from _branches(query.this)
    else:
        yield list(query.expressions) if isinstance(query, exp.Select) else [exp.Star()]


def _computed(item: exp.Expr) -> set[str]:
    return set() if item.is_star else _names(item)


def _names(node: exp.Expr) -> set[str]:
    def decides(each: exp.Expr) -> bool:
        # The parser puts the x of `string_agg(x ORDER BY y)` within the ordering; `mode()` takes its values from one.
        gives_values = (isinstance(each, exp.Order) and each.this) or each.find_ancestor(exp.WithinGroup)
        return isinstance(each, _DECIDING) and not gives_values

    nodes = [each for each in node.walk(prune=decides) if isinstance(each, exp.Column | exp.Star)]
    return {each.name.casefold() for each in nodes}
