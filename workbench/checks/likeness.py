"""Whether two meanings are the same, whatever their rounding, order and labels."""

import calendar
import math
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from workbench.checks.meaning import Record, end_of, flat, kind_of, numbers_in, scalar

MOST_PAIRED = 300  # items that are matched each against each; longer lists are sorted
FEW = 8  # items that are quicker to match each against each than to sort


def same(claim: Any, other: Any) -> bool:
    """Whether `other` gives all that `claim` gives. A record of `other` may have further fields."""
    if isinstance(claim, Record):
        if not isinstance(other, Record):
            return isinstance(other, list) and paired(_listed(claim, other), other, exact=True)
        shared = claim.fields.keys() & other.fields.keys()
        if not all(same(claim.fields[key], other.fields[key]) for key in shared):
            return False
        ours, theirs = ([(k, v) for k, v in record.fields.items() if k not in shared] for record in (claim, other))
        return not ours or _same_fields(ours, theirs)
    if isinstance(other, Record):
        values = list(other.fields.values())
        if isinstance(claim, list) and paired(claim, _listed(other, claim), exact=True):
            return True
        # A name may come with its figure. Of several values of its own kind, it is unknown which is the answer.
        alike = [value for value in values if kind_of(value) == kind_of(claim)]
        return len(alike) == 1 and same(claim, alike[0])
    if isinstance(claim, list) or isinstance(other, list):
        return isinstance(claim, list) and isinstance(other, list) and paired(claim, other, exact=True)
    if kind_of(claim) == kind_of(other) == "number":
        return same_number(claim, other)
    if isinstance(claim, str) and isinstance(other, str):
        return claim == other or _is_month_of(claim, other) or _is_month_of(other, claim)
    return kind_of(claim) == kind_of(other) and bool(claim == other)


def _same_fields(ours: list[tuple[str, Any]], theirs: list[tuple[str, Any]]) -> bool:
    """Under other labels; but "highest" is never another word for "lowest"."""
    ends = {end_of(label) for label, _ in ours + theirs}
    if ends >= {1, -1} and len(theirs) <= MOST_PAIRED:
        return each_has_a_match(ours, theirs, lambda a, b: end_of(a[0]) * end_of(b[0]) >= 0 and same(a[1], b[1]))
    claims, others = [value for _, value in ours], [value for _, value in theirs]
    return paired(claims, others, exact=False) or paired(flat(claims), flat(others), exact=False)


def _is_month_of(month: str, day: str) -> bool:
    """Truncating and resampling name a month by its first or last day."""
    if not (day.startswith(month) and re.fullmatch(r"[12]\d{3}-(?:0[1-9]|1[0-2])", month)):
        return False
    return day in (f"{month}-01", f"{month}-{calendar.monthrange(int(month[:4]), int(month[5:]))[1]}")


def same_number(a: float, b: float) -> bool:
    """Equal, or one is the other rounded, with enough left of it.

    That is two significant digits at two decimals or more, three at one decimal, and four in a whole number.
    """
    if a == b or (not (float(a).is_integer() and float(b).is_integer()) and math.isclose(a, b, rel_tol=1e-9)):
        return True
    gap = abs(a - b)
    if not gap <= 1:
        return False
    written, rounded = min((max(0, -int(Decimal(repr(n)).normalize().as_tuple().exponent)), abs(n)) for n in (a, b))
    places = math.floor(-math.log10(gap / 0.5000001))  # the most to which they are alike; zeros may end a number
    if gap < 1e-12 or places < written:
        return gap < 1e-12
    return rounded * 1.0000001 >= 10.0 ** (max(4 - places, 2) - 1 - places)


def paired(claims: list[Any], others: list[Any], *, exact: bool) -> bool:
    """Whether each of `claims` has a match of its own among `others`."""
    if len(claims) > len(others) or (exact and len(claims) != len(others)):
        return False
    if all(map(same, claims, others)):
        return True
    if len(others) > FEW and all(map(same, sorted(claims, key=_order), sorted(others, key=_order))):
        return True
    return len(others) <= MOST_PAIRED and each_has_a_match(claims, others, same)


def each_has_a_match(claims: list[Any], others: list[Any], match: Callable[[Any, Any], bool]) -> bool:
    left = list(others)
    for claim in claims:
        found = next((place for place, other in enumerate(left) if match(claim, other)), None)
        if found is None:
            return False
        del left[found]
    return True


def _order(item: Any) -> tuple[list[str], list[float]]:
    values = flat([item])
    return sorted(value for value in values if isinstance(value, str)), sorted(numbers_in(item))


def cells_of(table: Any) -> Any:
    """A cross table as one row for each filled cell. For anything else, a value that equals nothing."""
    if not isinstance(table, list) or not 0 < len(table) <= MOST_PAIRED:
        return math.nan
    cells = []
    for row in table:
        if not isinstance(row, Record) or len(row.fields) < 3:
            return math.nan
        (_, label), *rest = row.fields.items()
        cells += [Record({"#key": label, "#column": scalar(name), "#cell": v}) for name, v in rest if v]
    return cells or math.nan


def rows_of(record: Record) -> list[Record]:
    return [Record({"#key": scalar(key), "#": value}) for key, value in record.fields.items()]


def _listed(record: Record, beside: list[Any]) -> list[Any]:
    """A record's values, with their labels if the list that it is compared with has those labels too."""
    labelled = any(isinstance(value, str) and value in record.fields for value in flat(beside))
    return rows_of(record) if labelled else list(record.fields.values())
