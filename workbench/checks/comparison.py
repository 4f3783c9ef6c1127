"""How two results stand to each other, where one may give more than the other, and in which cells they differ."""

from dataclasses import dataclass
from typing import Any, Literal

from workbench.checks.agreement import confirms
from workbench.checks.likeness import MOST_PAIRED, each_has_a_match, rows_of, same
from workbench.checks.meaning import Record, end_of, flat, meaning, numbers_in
from workbench.checks.order import ranks_alike
from workbench.messages.message import Message, message, sentences
from workbench.sandbox.script import Execution

MOST_NAMED = 5
MOST_CHARS = 120  # of one value in a description


@dataclass(frozen=True)
class Comparison:
    """`part`: they agree on all that both give, and one gives further columns, labelled rows or fields."""

    verdict: Literal["same", "part", "differ"]
    first_is_confirmed: bool  # the second gives all that the first does
    differences: Message | None = None  # it quotes the results
    lacks_columns: bool = False  # the second has every row of the first, with only some of its figures


def compare(first: Execution, first_code: str, second: Execution, second_code: str) -> Comparison:
    confirmed = confirms(second, second_code, first, first_code)
    confirming = confirms(first, first_code, second, second_code)
    if confirmed and confirming:
        return Comparison("same", True)
    ours, theirs = meaning(first.value, first_code), meaning(second.value, second_code)
    ranked = first.ranked or second.ranked
    if not confirmed and not ranks_alike(ours, theirs, (first_code, second_code), ranked=ranked):
        return Comparison("differ", False, message("comparison-other-order"))
    if confirmed or confirming:
        is_table = isinstance(theirs, list) and bool(theirs) and all(map(_has_figure, theirs))
        return Comparison("part", confirmed, _described(ours, theirs), lacks_columns=confirming and is_table)
    has_no_value = any(each.declined or each.contents or each.value == "null" for each in (first, second))
    if has_no_value or same(ours, theirs) or same(theirs, ours):
        return Comparison("differ", False, message("comparison-other-outputs"))
    inside = _is_within(ours, theirs)
    verdict: Literal["part", "differ"] = "part" if inside or _is_within(theirs, ours) else "differ"
    return Comparison(verdict, inside and _has_no_more_columns(ours, theirs), _described(ours, theirs))


def _is_within(part: Any, whole: Any) -> bool:
    """More names in a bare list make another answer. More rows of labels with their figures do not."""
    if same(part, whole):
        return True
    if isinstance(whole, list):
        rows = part if isinstance(part, list) else [part]
        return 0 < len(rows) < len(whole) and all(map(_is_row, rows)) and _rows_are_among(rows, whole)
    if not isinstance(whole, Record) or len(whole.fields) > MOST_PAIRED:
        return False
    if not isinstance(part, Record):
        has_both_ends = {end_of(label) for label in whole.fields} >= {1, -1}
        return not has_both_ends and any(_is_within(part, value) for value in whole.fields.values())
    shared = part.fields.keys() & whole.fields.keys()
    ours, theirs = ([item for item in record.fields.items() if item[0] not in shared] for record in (part, whole))
    return all(_is_within(part.fields[label], whole.fields[label]) for label in shared) and each_has_a_match(
        ours, theirs, lambda a, b: end_of(a[0]) * end_of(b[0]) >= 0 and _is_within(a[1], b[1])
    )


def _is_row(item: Any) -> bool:
    return isinstance(item, Record) and bool(numbers_in(item))


def _has_figure(row: Any) -> bool:
    """Beside its label, which may be a number too."""
    return isinstance(row, Record) and bool(numbers_in(list(row.fields.values())[1:]))


def _rows_are_among(rows: list[Record], whole: list[Any]) -> bool:
    by_label = _by_label(whole)
    for label, ours in _by_label(rows).items():
        theirs = by_label.get(label, whole)
        is_too_long = len(theirs) > MOST_PAIRED or (label not in by_label and len(rows) > MOST_PAIRED)
        if is_too_long or not each_has_a_match(ours, theirs, lambda a, b: _is_row(b) and (same(a, b) or same(b, a))):
            return False
    return True


def _has_no_more_columns(part: Any, whole: Any) -> bool:
    if isinstance(part, Record) and isinstance(whole, Record):
        pairs = [(rows, whole.fields.get(label)) for label, rows in part.fields.items() if isinstance(rows, list)]
        return all(ours and theirs and _has_no_more_columns(ours, theirs) for ours, theirs in pairs)
    first, other = (value[0] if isinstance(value, list) else value for value in (part, whole))
    return len(flat([first])) <= len(flat([other]))


def _by_label(rows: list[Any]) -> dict[str, list[Any]]:
    """By their texts, or else by their first value."""
    found: dict[str, list[Any]] = {}
    for row in rows:
        values = flat([row])
        texts = sorted(value for value in values if isinstance(value, str))
        found.setdefault(_shown(texts or values[:1]), []).append(row)
    return found


def _described(first: Any, second: Any) -> Message:
    if isinstance(first, Record) and isinstance(second, Record) and first.fields.keys() & second.fields.keys():
        first, second = rows_of(first), rows_of(second)
    if not (isinstance(first, list) and isinstance(second, list)):
        return message("comparison-values", first=_shown(first), second=_shown(second))
    ours, theirs = _by_label(first), _by_label(second)
    said = []
    for label, rows in ours.items():
        if label in theirs and not (same(rows, theirs[label]) or same(theirs[label], rows)):
            said.append(message("comparison-values", first=_shown(rows), second=_shown(theirs[label])))
            if len(said) == MOST_NAMED:
                break
    for side, here, there in (("first", ours, theirs), ("second", theirs, ours)):
        if only := [label for label in here if label not in there]:
            said.append(message("comparison-only", side=side, count=len(only), items=tuple(only[:MOST_NAMED])))
    return sentences(*said) if said else message("comparison-values", first=_shown(first), second=_shown(second))


def _shown(value: Any) -> str:
    if isinstance(value, Record):
        text = " ".join(map(_shown, list(value.fields.values())[:20]))
    elif isinstance(value, list):
        text = ", ".join(map(_shown, value[:20]))
    else:
        text = f"{value:.15g}" if isinstance(value, float) else str(value)
    return text if len(text) <= MOST_CHARS else f"{text[:MOST_CHARS]}…"
