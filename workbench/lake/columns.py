"""The words in which a model is told of a table's columns. Every token here is paid for in every prompt."""

import re
from collections import defaultdict
from itertools import groupby

from workbench.catalog.schema import Column, Table
from workbench.lake.joins import is_identifier
from workbench.lake.render import Style, cost, first_that_fit, listing, one_line
from workbench.lake.search import Index, best_first

BRIEF_TOKENS = 120  # the column names of a table told in brief
_CELL_CHARS = 48
_ALL_VALUES_CHARS = 320  # a column's values are all given when they are this short: filters need exact spellings
_EXAMPLES_CHARS = 80
_NEAR_COLUMNS = 12  # of a wide table, in full
_COMMENT_CHARS = 600
_PLAIN_TYPE = re.compile(
    r"(?i)(\w*int(eger)?|n?varchar|character varying|text|boolean|date|time without time zone)(\(\d+\))?"
)  # ours says as much
_HOLDS = {
    "lists": "each cell is a list written as text",
    "numbers": "mostly numbers written as text",
    "ambiguous dates": "dates whose day and month order is unknown",
    "ambiguous numbers": "numbers whose decimal mark is unknown",
}


def every(table: Table, style: Style) -> list[str]:
    """One line for each column."""
    return [_line(table, place, style) for place in range(len(table.columns))]


def near(table: Table, style: Style, query: str, tokens: int) -> list[str]:
    """The lines of the columns that best match `query`, then the others by name, in about `tokens`."""
    index = Index(
        ((column.name, " ".join([column.comment, *column.frequent])) for column in table.columns), weights=(3, 1)
    )
    ranking = index.ranking(query)
    if not style.terse:
        matching = best_first(index.scores(query))
        ranking = ranking[: min(len(matching) + 3, _NEAR_COLUMNS)]
    for_names = min(cost(_names(table.columns, style)), tokens * 2 // 3) + 30  # a numbered run may break into several
    lines = first_that_fit([_line(table, place, style) for place in ranking], tokens - for_names)
    return _with_others(table, style, dict(zip(ranking, lines, strict=False)), tokens - cost(lines) - 12)


def used(table: Table, style: Style, code: str) -> list[str]:
    """The lines of the columns that `code` mentions, then the others by name."""
    chosen = {place: _line(table, place, style) for place, column in enumerate(table.columns) if _is_in(column, code)}
    return _with_others(table, style, chosen, BRIEF_TOKENS)


def _is_in(column: Column, code: str) -> bool:
    return column.name.casefold() in code.casefold() if column.declared else column.name in code


def named(table: Table, style: Style) -> str:
    return f"Columns: {listing(_names(table.columns, style), BRIEF_TOKENS)}"


def _is_shown_whole(table: Table, style: Style) -> bool:
    """Whether each column's line has all its cells, in the order of the rows."""
    return style.values and not style.terse and 1 < table.rows == len(table.sample)


def _with_others(table: Table, style: Style, chosen: dict[int, str], tokens: int) -> list[str]:
    lines = [chosen[place] for place in sorted(chosen)]
    others = [column for place, column in enumerate(table.columns) if place not in chosen]
    return [*lines, f"Other columns: {listing(_names(others, style), tokens)}"] if others else lines


def _type(column: Column) -> str:
    return "integer" if column.integer else column.type


def _names(columns: list[Column], style: Style) -> list[str]:
    """Names with types. A long numbered run is given by its ends."""
    terse, by_type = [], defaultdict(list)
    for (_, kind), run in groupby(columns, lambda column: (re.sub(r"\d+", "#", column.name), _type(column))):
        alike = [repr(column.name) for column in run]
        if len(alike) > 12:
            ends = f"{alike[0]}, {alike[1]} … {alike[-1]} ({len(alike)} columns"
            terse.append(f"{ends}, {kind})")
            by_type[kind].append(f"{ends})")
        else:
            terse += [f"{name} {kind}" for name in alike]
            by_type[kind] += alike
    if style.terse:
        return terse
    return [name for kind, (first, *rest) in by_type.items() for name in (f"({kind}) {first}", *rest)]


def _line(table: Table, place: int, style: Style) -> str:
    comment = table.columns[place].comment
    return _facts(table, place, style) + (f". Comment: {one_line(comment, _COMMENT_CHARS)}" if comment else "")


def _facts(table: Table, place: int, style: Style) -> str:
    column = table.columns[place]
    facts = [_type(column) + (f" in {one_line(column.unit, _CELL_CHARS)}" if column.unit else "")]
    if column.declared and not _PLAIN_TYPE.fullmatch(column.declared):
        facts[0] += f" ({one_line(column.declared.replace(' without time zone', ''), _ALL_VALUES_CHARS)})"
    if table.remote and not table.remote.is_counted:
        return f"{column.name!r}: {', '.join([*facts, *_sampled(column, style)])}"
    if column.items and not style.terse:
        facts = [f"list of {column.items} (each cell is a numpy array)"]
    if column.holds:
        facts.append(_HOLDS[column.holds])
    if _is_shown_whole(table, style) and column.type != "empty":
        cells = ("None" if (cell := row[place]) is None else _cell(cell, column) for row in table.sample)
        return f"{column.name!r}: {', '.join(facts)}, row by row {', '.join(cells)}"
    if column.nulls and column.type != "empty":
        facts.append(f"{column.nulls} missing")
    if not style.terse:
        facts += _counts(table, column)
    if style.values and column.type != "boolean":
        if column.frequent:
            facts.append(_values(column, style))
        elif column.min is not None:
            facts.append(_range(column, style))
        elif example := next((row[place] for row in table.sample if row[place]), None):
            facts.append(f"e.g. {_cell(example, column)}")
    return f"{column.name!r}: {', '.join(facts)}"


def _sampled(column: Column, style: Style) -> list[str]:
    """What some rows of a database's table show. It claims nothing of the others."""
    facts = ["some missing"] if column.nulls else []
    if style.values and column.frequent and column.type != "boolean":
        values = _values(column, style)
        facts.append(re.sub(r"^one of", "seen:", re.sub(r"^\d+ distinct, ", "", values)))
    elif style.values and column.min is not None:
        facts.append(f"seen: {_bound(column.min, style)} to {_bound(column.max, style)}")
    return facts


def _counts(table: Table, column: Column) -> list[str]:
    facts = [f"{column.empty_lists} empty"] if column.empty_lists else []
    if column.integer and column.distinct and is_identifier(column.name) and table.key != [column.name]:
        facts.append(f"{column.distinct} distinct")
    return facts


def _range(column: Column, style: Style) -> str:
    low, high = (_bound(end, style) for end in (column.min, column.max))
    return f"always {low}" if column.min == column.max and not style.terse else f"{low} to {high}"


def _bound(value: float | str | None, style: Style) -> str:
    if not isinstance(value, float):
        return one_line(str(value), _CELL_CHARS)
    if style.terse:
        return f"{value:.6g}"
    return f"{value:.0f}" if 1000 <= abs(value) < 1e16 else f"{value:.4g}"


def _cell(value: str, column: Column) -> str:
    """A literal keeps stray spaces and line breaks visible, and on one line."""
    if column.type in ("number", "date", "boolean"):
        return value.removesuffix(".0")
    return repr(value if len(value) <= _CELL_CHARS else value[: _CELL_CHARS - 1] + "…")


def _values(column: Column, style: Style) -> str:
    cells = [_cell(value, column) for value in column.frequent]
    if column.distinct == len(cells) and sum(map(len, cells)) <= _ALL_VALUES_CHARS:
        return f"one of {', '.join(cells)}"
    marks = [] if style.terse else _marks(column)
    examples = [cell for cell in cells if not any(mark.startswith(f"{cell} ") for mark in marks)] or cells
    count = 1
    while (
        count < min(len(examples), 5 if style.terse else 3) and sum(map(len, examples[: count + 1])) <= _EXAMPLES_CHARS
    ):
        count += 1
    distinct = f"{column.distinct} distinct, " if column.distinct else ""
    return ", ".join([f"{distinct}e.g. {', '.join(examples[:count])}", *marks])


def _marks(column: Column) -> list[str]:
    """The words among values that are mostly figures, such as M for missing, each with its count."""
    counted = zip(column.frequent, column.counts, strict=False)
    figures = sum(bool(re.match(r"[-+$€£¥<(]?\.?\d", value)) for value in column.frequent)
    words = [(value, count) for value, count in counted if len(value) <= 12 and not re.search(r"\d", value)]
    if 3 * figures < 2 * len(column.frequent):
        return []
    return [f"{_cell(value, column)} in {count} rows" for value, count in words[:3]]
