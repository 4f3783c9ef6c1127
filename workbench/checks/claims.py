"""Whether a sentence of a report says what its result does: its numbers, whose they are, and which is highest."""

import calendar
import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from workbench.checks.numbers import foreign_numbers
from workbench.spreadsheets import Sheet

Row = list[Any]

# Numbers and arithmetic in words, which no check of digits would see.
_IN_WORDS = (
    r"(?i)\b(?:twice|double[ds]?|triple[ds]?|half(?! of (?:the year|\d))|(?:a|one|two)[- ]thirds?|\w+fold|dozens?"
    r"|(?:two|three|four|five|ten) times|(?<!\d )(?:hundred|thousand|million|billion|percent)s?)\b|倍|半分|半数|\d割"
)
_NOT_AN_END = r"(?i)\bat (?:least|most)|(?:second|third|next|\d(?:nd|rd|th))[- ]\w+|\btop \d+|番目に\w{2}"
_HIGHEST = (
    r"(?i)\b(?:highest|largest|greatest|most|top|best|leads?|leading|peak\w*)\b|最も(?:高|多|大|売)|最[高大多]|トップ"
)
_LOWEST = r"(?i)\b(?:lowest|smallest|least|fewest|worst)\b|最も(?:低|少|小)|最[低小少]"
_BREAK = r"(?<=\D),|,(?=\D)|\.\s|[、;。]|\b(?:and|while|whereas|but|followed by|compared (?:to|with)|than)\b"


def unsupported(claim: str, sheets: Sequence[Sheet], *sources: str) -> str | None:
    """Why the claim cannot stand, if so. `sources` hold further numbers that it may use, such as a single value."""
    rows = [row for sheet in sheets for row in sheet.rows]
    sources = (*sources, *(" ".join([sheet.name, *sheet.columns]) for sheet in sheets))
    if foreign := foreign_numbers(claim, _text(rows), *sources):
        return f"{', '.join(foreign[:5])} is not in the result."
    if worded := re.search(_IN_WORDS, claim):
        return f"{worded[0]!r} is a number that no script computed."
    for clause, named in _clauses(unicodedata.normalize("NFKC", claim), rows):
        if foreign := foreign_numbers(clause, _text(named), *sources):
            return f"{foreign[0]} belongs to another row."
        for words, pick in ((_HIGHEST, max), (_LOWEST, min)):
            if re.search(words, re.sub(_NOT_AN_END, "", clause)) and _misses_the_end(named, sheets, pick):
                return f"Another row is the {'highest' if pick is max else 'lowest'}."
    return None


def ends(sheet: Sheet) -> list[Row]:
    """The rows with the highest and the lowest of each column of numbers."""
    columns = [(place, [row for row in sheet.rows if _is_number(row[place])]) for place in range(len(sheet.columns))]
    return [pick(rows, key=lambda row: row[place]) for place, rows in columns if rows for pick in (max, min)]


def _clauses(claim: str, rows: list[Row]) -> Iterator[tuple[str, list[Row]]]:
    """Each clause, with the rows that it is about. One that names none goes on about those of the clause before."""
    named: list[Row] = []
    for clause in re.split(_BREAK, claim):
        if named := [row for row in rows if _names(clause.casefold(), row)] or named:
            yield clause, named


def _misses_the_end(named: list[Row], sheets: Sequence[Sheet], pick: Any) -> bool:
    """Whether none of the rows is at that end of any column of figures."""
    verdicts = []
    for sheet in sheets:
        own = [row for row in sheet.rows if row in named]
        for place in range(len(sheet.columns)) if own else []:
            numbers = [row[place] for row in sheet.rows if _is_number(row[place])]
            if numbers and not (place == 0 and all(map(_is_year, numbers))):
                verdicts.append(any(row[place] == pick(numbers) for row in own))
    return bool(verdicts) and not any(verdicts)


def _names(text: str, row: Row) -> bool:
    labels = [cell for cell in row if isinstance(cell, str) and len(cell) > 1] + [str(row[0])] * _is_year(row[0])
    spellings = (spelling for label in labels for spelling in _spellings(unicodedata.normalize("NFKC", label)))
    return any(re.search(rf"(?<![a-z\d]){re.escape(each.casefold())}(?![a-z\d]|[.,]\d)", text) for each in spellings)


def _spellings(label: str) -> list[str]:
    if not (found := re.fullmatch(r"(\d{4})-(0[1-9]|1[0-2])(?:-\d\d)?", label)):
        return [label]
    year, month = found[1], int(found[2])
    return [
        label,
        f"{year}年{month}月",
        *(f"{names[month]} {year}" for names in (calendar.month_name, calendar.month_abbr)),
    ]


def _is_number(cell: Any) -> bool:
    return type(cell) in (int, float)


def _is_year(cell: Any) -> bool:
    return type(cell) is int and 1800 < cell < 2200


def _text(rows: list[Row]) -> str:
    return json.dumps(rows, ensure_ascii=False)
