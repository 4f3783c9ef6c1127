"""Whether two results with the same items also rank them alike."""

import re
from typing import Any

from workbench.checks.likeness import MOST_PAIRED, same, same_number
from workbench.checks.meaning import Record, flat, numbers_in

MOST_LISTS = 10  # in one result
_SORTS = re.compile(r"(?i)sort_values|sorted\(|\.sort\(|nlargest|nsmallest|order\s+by|value_counts|most_common")


def ranks_alike(claim: Any, other: Any, codes: tuple[str, str], *, ranked: bool) -> bool:
    """Where an order was asked for, only ties may stand otherwise. Elsewhere order does not count, unless it is all
    that a list of names says: two scripts that sort them the opposite way disagree.
    """
    for ours in _lists(claim):
        for theirs in (each for each in _lists(other) if len(each) == len(ours)):
            if all(map(_alike, ours, theirs)):
                continue
            opposite = all(map(_alike, ours, reversed(theirs)))
            if not ranked:
                names = len(ours) > 2 and all(isinstance(item, str) for item in ours)
                if opposite and names and all(map(_SORTS.search, codes)) and not _all_tied(theirs):
                    return False
            elif len(ours) > MOST_PAIRED:
                if opposite or _directions(ours) != _directions(theirs) != set():
                    return False
            elif (places := _places(ours, theirs)) and not _differ_by_ties(ours, theirs, places):
                return False
    return True


def _lists(value: Any) -> list[list[Any]]:
    return [item for item in flat([value]) if isinstance(item, list) and len(item) > 1][:MOST_LISTS]


def _alike(ours: Any, theirs: Any) -> bool:
    return same(ours, theirs) or same(theirs, ours)


def _places(ours: list[Any], theirs: list[Any]) -> list[int]:
    """Where each of `ours` stands among `theirs`. Empty if they are other items."""
    left, places = list(range(len(theirs))), []
    for item in ours:
        place = next((place for place in left if _alike(item, theirs[place])), None)
        if place is None:
            return []
        left.remove(place)
        places.append(place)
    return places


def _differ_by_ties(ours: list[Any], theirs: list[Any], places: list[int]) -> bool:
    if _figures(theirs) and not _directions(theirs):
        # The other script gives figures in no order. Then they only have to bear out the order that is claimed.
        return bool(_directions([theirs[place] for place in places]))
    for column in (*_sorted_figures(ours), *_sorted_figures(theirs)):
        if all(same_number(column[here], column[there]) for here, there in enumerate(places)):
            return True
    return False


def _all_tied(items: list[Any]) -> bool:
    return bool(_figures(items)) and all(len(set(column)) == 1 for column in _figures(items))


def _figures(items: list[Any]) -> list[tuple[float, ...]]:
    """Each column of numbers that stand beside a label."""
    return list(zip(*map(numbers_in, items), strict=False)) if isinstance(items[0], Record) else []


def _sorted_figures(items: list[Any]) -> list[tuple[float, ...]]:
    """The columns that the rows may be sorted by. One that never changes counts only if no other does."""
    columns = [column for column in _figures(items) if len(set(column)) > 1] or _figures(items)
    return [column for column in columns if sorted(column) in (list(column), list(reversed(column)))]


def _directions(items: list[Any]) -> set[bool]:
    """True for a column that rises, and False for one that falls."""
    columns = _sorted_figures(items if isinstance(items[0], Record) else [Record({"#": item}) for item in items])
    return {column[0] < column[-1] for column in columns}
