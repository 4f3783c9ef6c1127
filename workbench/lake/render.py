"""The words in which a model is told of one table. Every token here is paid for in every prompt."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from workbench.catalog.schema import Column, Table
from workbench.lake.joins import Key
from workbench.lake.search import Index
from workbench.text.tokens import estimate

_CELL_CHARS = 48
_ALL_VALUES_CHARS = 320  # a column's values are all given when they are this short: filters need exact spellings
_EXAMPLES_CHARS = 80
_CONTEXT_CHARS = 240  # one title, footnote or note
_CONTEXT_TOKENS = 160  # all of them
_BRIEF_TOKENS = 120  # the column names of a table told in brief
_HOLDS = {
    "lists": "each cell is a list written as text",
    "numbers": "mostly numbers written as text",
    "ambiguous dates": "dates whose day and month order is unknown",
    "ambiguous numbers": "numbers whose decimal mark is unknown",
}


@dataclass(frozen=True)
class Style:
    values: bool  # whether anything taken from cells may be shown
    memory_bytes: int  # a larger table is to be queried, not loaded
    only_table: bool  # the script has it as `df`
    notes: bool = True  # whether to tell how a table was read
    paths: bool = True  # whether to tell where a table's raw file is


def quote(name: str) -> str:
    """`name` as a Python string literal in double quotes."""
    return json.dumps(name, ensure_ascii=False)


def one_line(text: str, chars: int = _CONTEXT_CHARS) -> str:
    line = " ".join(text[: chars * 4].split())
    return line if len(line) <= chars else line[: chars - 1] + "…"


def first_that_fit(texts: Sequence[str], tokens: float) -> list[str]:
    """The longest start of `texts` that fits in `tokens`, with a separator after each."""
    for count, text in enumerate(texts):
        tokens -= estimate(text) + 1
        if tokens < 0:
            return list(texts[:count])
    return list(texts)


def listing(names: Sequence[str], tokens: float) -> str:
    """As many of `names` as fit, and the number of the others."""
    shown = first_that_fit(names, tokens)
    others = [f"… {len(names) - len(shown)} more"] if len(shown) < len(names) else []
    return ", ".join(shown + others)


def heading(table: Table, style: Style, *about: str, source: str) -> str:
    """How a script gets the table, its size, and where it came from."""
    facts = ", ".join([f"{table.rows} rows", *about, *[source] * style.paths])
    if table.bytes > style.memory_bytes:
        query = 'SELECT … FROM "{}"'.format(table.name.replace('"', '""'))
        return f"sql({query!r}): {facts}. Too large to load: filter and aggregate in DuckDB SQL"
    access = "df" if style.only_table else f"load({quote(table.name)})"
    return f"{access}: {facts}"


def columns(table: Table, style: Style) -> list[str]:
    """One line for each column."""
    return [_column(column, table, place, style) for place, column in enumerate(table.columns)]


def relevant_columns(table: Table, style: Style, query: str, tokens: int) -> list[str]:
    """The lines of the columns that best match `query`, then the others by name, in about `tokens`."""
    index = Index(((column.name, " ".join(column.frequent)) for column in table.columns), weights=(3, 1))
    ranking = index.ranking(query)
    for_names = min(_cost(_names(table.columns)), tokens * 2 // 3) + 30  # a numbered run may break into several
    lines = first_that_fit([_column(table.columns[at], table, at, style) for at in ranking], tokens - for_names)
    chosen = dict(zip(ranking, lines, strict=False))
    others = [column for place, column in enumerate(table.columns) if place not in chosen]
    lines = [chosen[place] for place in sorted(chosen)]
    if others:
        lines.append(f"Other columns: {listing(_names(others), tokens - _cost(lines) - 12)}")
    return lines


def used_columns(table: Table, style: Style, code: str) -> list[str]:
    """The lines of the columns that `code` mentions, then the others by name."""
    lines = [_column(column, table, at, style) for at, column in enumerate(table.columns) if column.name in code]
    others = [column for column in table.columns if column.name not in code]
    return [*lines, f"Other columns: {listing(_names(others), _BRIEF_TOKENS)}"] if others else lines


def brief(table: Table, style: Style) -> list[str]:
    """The title and the columns' names."""
    title = [f"Text around it: {one_line(table.context[0], 100)}"] if style.values and table.context else []
    return [*title, f"Columns: {listing(_names(table.columns), _BRIEF_TOKENS)}"]


def remarks(label: str, texts: Sequence[str], style: Style) -> list[str]:
    """Titles, footnotes or the reader's notes on one line. Any of them may quote a cell."""
    if not style.values or not texts:
        return []
    return [f"{label}: {' | '.join(first_that_fit([one_line(text) for text in texts], _CONTEXT_TOKENS))}"]


def join(keys: list[Key]) -> str:
    mixed = len({key.type for key in keys}) > 1

    def side(key: Key) -> str:
        facts = ["unique"] * key.unique + [key.type] * mixed
        return f"{quote(key.table)}[{key.column!r}]" + (f" ({', '.join(facts)})" if facts else "")

    return " = ".join(map(side, keys))


def _cost(texts: Sequence[str]) -> int:
    return sum(estimate(text) + 1 for text in texts)


def _type(column: Column) -> str:
    return "integer" if column.integer else column.type


def _names(columns: list[Column]) -> list[str]:
    """Names with types. A long numbered run is given by its ends."""
    names = []
    for (_, kind), run in groupby(columns, lambda column: (re.sub(r"\d+", "#", column.name), _type(column))):
        alike = [column.name for column in run]
        if len(alike) > 12:
            names.append(f"{alike[0]!r}, {alike[1]!r} … {alike[-1]!r} ({len(alike)} columns, {kind})")
        else:
            names += [f"{name!r} {kind}" for name in alike]
    return names


def _column(column: Column, table: Table, place: int, style: Style) -> str:
    facts = [_type(column) + (f" in {one_line(column.unit, _CELL_CHARS)}" if column.unit else "")]
    if column.holds:
        facts.append(_HOLDS[column.holds])
    if column.nulls and column.type != "empty":
        facts.append(f"{column.nulls} missing")
    if style.values and column.type != "boolean":
        if column.frequent:
            facts.append(_values(column))
        elif column.min is not None:
            facts.append(f"{_bound(column.min)} to {_bound(column.max)}")
        elif example := next((row[place] for row in table.sample if row[place]), None):
            facts.append(f"e.g. {_cell(example)}")
    return f"{column.name!r}: {', '.join(facts)}"


def _bound(value: float | str | None) -> str:
    return f"{value:.6g}" if isinstance(value, float) else one_line(str(value), _CELL_CHARS)


def _cell(value: str) -> str:
    """A literal keeps stray spaces and line breaks visible, and on one line."""
    return repr(value if len(value) <= _CELL_CHARS else value[: _CELL_CHARS - 1] + "…")


def _values(column: Column) -> str:
    cells = [_cell(value) for value in column.frequent]
    if column.distinct == len(cells) and sum(map(len, cells)) <= _ALL_VALUES_CHARS:
        return f"one of {', '.join(cells)}"
    count = 1
    while count < min(len(cells), 5) and sum(map(len, cells[: count + 1])) <= _EXAMPLES_CHARS:
        count += 1
    distinct = f"{column.distinct} distinct, " if column.distinct else ""
    return f"{distinct}e.g. {', '.join(cells[:count])}"
