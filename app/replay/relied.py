"""Adds to a saved analysis what it relies on in today's data. Only counts and rough sizes are kept, never a cell."""

import math
import re
from itertools import permutations

from app.replay.facts import ColumnCounts, JoinCounts, Link, TableCounts, Wanted, count
from app.replay.matching import Matching
from app.replay.saved import ColumnFacts, Facts, Join, Saved
from workbench.catalog.schema import Table
from workbench.checks.usage import named_columns, uses_whole_table
from workbench.errors import InputError, SettingsError
from workbench.lake.joins import is_identifier, may_link, meaning
from workbench.lake.parts import combine
from workbench.lake.search import terms
from workbench.runner.workspace import Workspace

_MOST_COLUMNS = 100
_MOST_LINKS = 20
_CALENDAR = {"year", "month", "week", "day", "hour", "年", "月", "週", "日"}  # their numbers are no sizes
_PAIRED = re.compile(r"""left_on=["']([^"'\n]{1,100})["'],\s{0,40}right_on=["']([^"'\n]{1,100})["']""")


async def with_facts(saved: Saved, workspace: Workspace) -> Saved:
    """`workspace` has the data that it was made on. Where that no longer fits, it stays without, and replays say so."""
    if saved.version == 1:  # today's reading of its files may not be the one that was verified
        return saved
    try:
        matching = Matching(saved.inputs, await workspace.source.lake())
        await workspace.source.sample(parts[0][1] for parts in matching.at_hand().values())
        tables = {place: combine(saved.inputs[place].label, parts) for place, parts in matching.at_hand().items()}
        links = _links(tables, saved.script)
        wanted = [_wanted(place, table, saved.script, links) for place, table in tables.items()]
        counts = await count(workspace, matching, saved.script, wanted, links)
    except (InputError, SettingsError):
        return saved
    counted = dict(zip(tables, counts.tables, strict=True))
    joins: dict[Link, JoinCounts] = {}
    for link, matches in zip(links, counts.joins, strict=True):
        place, column, parent, key = link
        if matches and _is_join(matches, counted[parent].repeats[key]) and (parent, key, place, column) not in joins:
            joins[link] = matches
    inputs = list(saved.inputs)
    for place, table in tables.items():
        keys = [key for (_, _, parent, key), matches in joins.items() if parent == place and matches.repeats]
        keys += _own_key(table, counted[place])
        has_empty_part = any(not (part.rows or part.remote) for _, part in matching.parts[place])
        facts = Facts(
            rows=counted[place].rows,
            keys=list(dict.fromkeys(keys)),
            repeated_rows=counted[place].repeated_rows,
            has_gaps=bool(counted[place].missing_months or matching.missing_parts(place) or has_empty_part),
            columns={name: _column(name, column) for name, column in counted[place].columns.items()},
            joins=[_join(link, matches) for link, matches in joins.items() if link[0] == place],
            beside=[other.name for _, other in matching.beside(place, saved.script)],
        )
        inputs[place] = inputs[place].model_copy(update={"facts": facts})
    return saved.model_copy(update={"inputs": inputs})


def _wanted(place: int, table: Table, script: str, links: list[Link]) -> Wanted:
    names = [column.name for column in table.columns]
    used = named_columns(names, script, None) | {column for child, column, _, _ in links if child == place}
    if ".dropna()" in script or (not used and uses_whole_table(script)):
        used = set(names)
    keys = [key for _, _, parent, key in links if parent == place] + _identifiers(table)
    return Wanted(place, [name for name in names if name in used][:_MOST_COLUMNS], list(dict.fromkeys(keys)))


def _identifiers(table: Table) -> list[str]:
    """The first column that is named like one: later ones mostly refer to other tables."""
    return [column.name for column in table.columns if is_identifier(column.name) and may_link(column)][:1]


def _own_key(table: Table, counts: TableCounts) -> list[str]:
    """Unique, and not by chance. In one day's snapshot an ID is unique only until the next day's is added."""
    if any(column.type == "date" and column.distinct == 1 for column in table.columns):
        return []
    unique = [name for name in _identifiers(table) if not counts.repeats[name]]
    return [name for name in unique if table.rows >= (4 if name in counts.ordered else 100)]


def _links(tables: dict[int, Table], script: str) -> list[Link]:
    """The pairs of columns on which the script may join. Numbers meet by chance, so their names must agree."""
    paired = [set(pair) for pair in _PAIRED.findall(script)]
    named = {place: named_columns((c.name for c in table.columns), script, None) for place, table in tables.items()}
    links = []
    for (place, table), (parent, other) in permutations(tables.items(), 2):
        shared = {column.name for column in table.columns} & {column.name for column in other.columns}
        implied = set() if shared & named[place] else set(filter(is_identifier, shared))  # as in a.merge(b)
        ours = [column for column in table.columns if column.name in named[place] | implied and may_link(column)]
        theirs = [key for key in other.columns if key.name in named[parent] | implied and may_link(key)]
        links += [
            (place, column.name, parent, key.name)
            for column in ours[:_MOST_COLUMNS]
            for key in theirs[:_MOST_COLUMNS]
            if key.distinct is None or key.distinct == other.rows - key.nulls
            if column.type == key.type
            if {column.name, key.name} in paired
            or meaning(table.name, column.name) == meaning(other.name, key.name)
            or (key.type == "text" and key.distinct is not None)
        ]
    return links[:_MOST_LINKS]


def _is_join(matches: JoinCounts, repeated_keys: int) -> bool:
    """Between two short lists that are both unique, there is no telling which refers to which."""
    has_direction = matches.repeats or matches.rows >= 10 or matches.rows < matches.parent_rows
    is_child = matches.repeats or matches.unmatched <= matches.parent_unmatched
    return bool(has_direction and is_child) and not repeated_keys and 2 * matches.unmatched < matches.rows


def _join(link: Link, matches: JoinCounts) -> Join:
    # That every product was sold follows from there being many sales. That every order has a line is a rule.
    by_chance = matches.parent_rows * math.exp(-matches.rows / matches.parent_rows)
    is_rule = by_chance >= 3 or (matches.together and matches.parent_rows >= 10)
    is_complete = is_rule and matches.parent_unmatched <= matches.parent_rows / 50
    _, column, parent, key = link
    parent_unmatched = round(matches.parent_unmatched / matches.parent_rows, 4) if is_complete else None
    return Join(column=column, input=parent, key=key, unmatched=matches.unmatched, parent_unmatched=parent_unmatched)


def _column(name: str, counts: ColumnCounts) -> ColumnFacts:
    sizes = None
    if counts.quartiles and not is_identifier(name) and not _CALENDAR & set(terms(name)[-1:]):
        ends = [*counts.quartiles, *counts.medians.values()]
        sizes = float(f"{min(ends):.0e}"), float(f"{max(ends):.0e}")
    return ColumnFacts(
        blank=counts.blank,
        blank_periods=len(counts.blank_periods),
        respelt=counts.respelt,
        sizes=sizes,
        sought={value: rows for value, rows in counts.sought.items() if not counts.lapses[value]},
    )
