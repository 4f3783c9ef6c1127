"""Tells broken data from data that is only new, by comparing it with what an analysis relied on."""

import math
import re
from collections.abc import Iterator
from typing import Any

from app.replay.facts import ColumnCounts, JoinCounts, TableCounts, Wanted, count, texts_in
from app.replay.matching import Matching
from app.replay.saved import ColumnFacts, Facts, Join, Saved
from workbench.errors import InputError
from workbench.messages.message import Message, listed, message
from workbench.runner.workspace import Workspace
from workbench.sandbox.parameters import written_out

_MORE_BLANKS = 0.05  # of the rows, beyond chance
_MORE_MISFITS = 0.005  # the same for rows that match nothing or are spelt otherwise
_SCALE_JUMP = 20  # times; cents for dollars are 100, and a good month is 2
_SURELY_SEEN = 8  # rows; where so many are expected, none is no chance
_FEW_VALUES = 200  # among so few, a single new spelling is a fault
_DROPS_REPEATS = r"drop_duplicates\((?:\)|[^()\n]{{0,80}}(?:{keys}))|(?i:select\s+distinct\s+\*)"


async def changes(saved: Saved, workspace: Workspace, matching: Matching, values: dict[str, Any]) -> list[Message]:
    """What speaks against the result for these parameters. `workspace` has the new data under its own names."""
    known = {place: facts for place in matching.at_hand() if (facts := saved.inputs[place].facts)}
    if not known:
        return []
    joins = [(place, join) for place, facts in known.items() for join in facts.joins if join.input in known]
    wanted = [Wanted(place, list(facts.columns), facts.keys) for place, facts in known.items()]
    links = [(place, join.column, join.input, join.key) for place, join in joins]
    try:
        counts = await count(workspace, matching, saved.script, wanted, links)
    except InputError as error:
        return [error.message]
    replaced = set(texts_in(saved.script)) - set(texts_in(written_out(saved.script, values))) if values else set()
    found = []
    for (place, facts), now in zip(known.items(), counts.tables, strict=True):
        problems = [*_absences(facts, now, matching, place, saved.script)]
        drops_repeats = _DROPS_REPEATS.format(keys="|".join(map(re.escape, facts.keys)) or r"\)")
        if not ((len(known) == 1 or facts.repeated_rows) and re.search(drops_repeats, saved.script)):
            problems += _repeats(facts, now)
        for name, column in now.columns.items():
            was = facts.columns[name]
            sought = {value: rows for value, rows in was.sought.items() if value not in replaced}
            problems += _column(name, was.model_copy(update={"sought": sought}), facts.rows, column, now.rows)
        found += [message("common-about", subject=matching.label(place), text=problem) for problem in problems]
    for (place, join), matches in zip(joins, counts.joins, strict=True):
        if matches:
            found += _join(join, known[place].rows, matches, matching.label(place), matching.label(join.input))
    return found


def _has_grown(was: float, of: int, now: int, rows: int, margin: float) -> bool:
    """Whether the share `now / rows` is above `was / of` by the margin and three standard errors."""
    if not (of and rows):
        return False
    share = min(was / of, 1)
    bound = min(share + margin, 1)
    return now / rows > bound + 3 * math.sqrt(bound * (1 - bound) / rows + share * (1 - share) / of)


def _absences(facts: Facts, now: TableCounts, matching: Matching, place: int, script: str) -> Iterator[Message]:
    empty = [table.name for _, table in matching.parts[place] if not (now.rows if table.remote else table.rows)]
    if empty and facts.rows and not (now.rows and facts.has_gaps):
        yield message("changed-empty", tables=listed(empty), was=facts.rows)
    if not facts.has_gaps and (periods := now.missing_months or matching.missing_parts(place)):
        yield message("changed-missing-period", periods=listed(periods))
    beside = [table.name for _, table in matching.beside(place, script)]
    # Where all files were renamed together, as many as before stand beside it under new names.
    is_renaming = len(beside) <= len(facts.beside) and not matching.kept_its_name(place)
    if not is_renaming and (unread := sorted(set(beside) - set(facts.beside))):
        yield message("changed-unread", tables=listed(unread))


def _repeats(facts: Facts, now: TableCounts) -> Iterator[Message]:
    if repeated := [(key, repeats) for key, repeats in now.repeats.items() if repeats]:
        yield from (message("changed-key", column=key, count=repeats, rows=now.rows) for key, repeats in repeated)
        return
    # Rows that are alike by chance grow with the square of the table, as shared birthdays do.
    growth = now.rows / max(facts.rows, 1)
    by_chance = (facts.repeated_rows + 2) * max(growth, growth**2)
    is_pasted = not facts.repeated_rows and now.copied_rows > 0.8 * now.repeated_rows
    if is_pasted or now.repeated_rows > 1.5 * by_chance + 3 * math.sqrt(by_chance):
        yield message("changed-repeated-rows", count=now.repeated_rows, rows=now.rows, was=facts.repeated_rows)


def _column(name: str, was: ColumnFacts, of: int, now: ColumnCounts, rows: int) -> Iterator[Message]:
    if _has_grown(was.blank, of, now.blank, rows, _MORE_BLANKS):
        yield message("changed-blanks", column=name, count=now.blank, rows=rows, was=was.blank, of=of)
    elif now.blank_periods and not was.blank_periods and was.blank <= _MORE_BLANKS * of:
        yield message("changed-blank-period", column=name, periods=listed(now.blank_periods))

    is_strict = not was.respelt and (was.sought or now.distinct <= _FEW_VALUES)
    if now.respelt and (is_strict or _has_grown(was.respelt, of, now.respelt, rows, _MORE_MISFITS)):
        other, usual = now.spellings
        yield message("changed-spelling", column=name, count=now.respelt, other=other, usual=usual)
    elif now.distinct:  # else it is no longer text, or has too many values to count
        for value, before in was.sought.items():
            periods = now.lapses.get(value, {"": rows})
            if lapsed := [period for period, size in periods.items() if size * before >= _SURELY_SEEN * max(of, 1)]:
                where = _periods(lapsed)
                yield message("changed-value-gone", column=name, value=value, where=where, was=before, of=of)

    if was.sizes:
        low, high = was.sizes
        if odd := {at: size for at, size in now.medians.items() if not low / _SCALE_JUMP < size < high * _SCALE_JUMP}:
            size = next(iter(odd.values()))
            figures = {"size": f"{size:,.6g}", "low": f"{low:,g}", "high": f"{high:,g}"}
            yield message("changed-scale", column=name, where=_periods(list(odd)), **figures)


def _periods(names: list[str]) -> Message:
    return message("changed-whole-table") if "" in names else listed(names)


def _join(was: Join, of: int, now: JoinCounts, table: Message, parent: Message) -> Iterator[Message]:
    if (now.unmatched and not was.unmatched) or _has_grown(was.unmatched, of, now.unmatched, now.rows, _MORE_MISFITS):
        yield message("changed-join", table=table, column=was.column, other=parent, count=now.unmatched, rows=now.rows)
    if (share := was.parent_unmatched) is not None:
        count, rows = now.parent_unmatched, now.parent_rows
        if _has_grown(share * rows, rows, count, rows, _MORE_MISFITS):
            yield message("changed-join", table=parent, column=was.key, other=table, count=count, rows=rows)
