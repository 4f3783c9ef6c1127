"""Whether a sentence of a report says what its result does: its numbers, whose they are, and their order."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from workbench.checks.mentions import Row, is_number, is_year, mentioned
from workbench.checks.numbers import foreign_numbers
from workbench.checks.trends import contradicted
from workbench.text.spreadsheets import Sheet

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
    whole = (_text(rows), *sources)
    if foreign := foreign_numbers(claim, *whole):
        return f"{', '.join(foreign[:5])} is not in the result."
    if worded := re.search(_IN_WORDS, claim):
        return f"{worded[0]!r} is a number that no script computed."
    claim = unicodedata.normalize("NFKC", claim)
    for clause, named in _clauses(claim, rows):
        if foreign := foreign_numbers(clause, _text(named), *sources):
            return f"{foreign[0]} belongs to another row."
        for words, pick in ((_HIGHEST, max), (_LOWEST, min)):
            if re.search(words, re.sub(_NOT_AN_END, "", clause)) and _misses_the_end(named, sheets, pick):
                return f"Another row is the {'highest' if pick is max else 'lowest'}."
    return contradicted(claim, sheets, " ".join(whole))


def ends(sheet: Sheet) -> list[Row]:
    """The rows with the highest and the lowest of each column of numbers."""
    columns = [(place, [row for row in sheet.rows if is_number(row[place])]) for place in range(len(sheet.columns))]
    return [pick(rows, key=lambda row: row[place]) for place, rows in columns if rows for pick in (max, min)]


def _clauses(claim: str, rows: list[Row]) -> Iterator[tuple[str, list[Row]]]:
    """Each clause, with the rows that it is about. One that names none goes on about those of the clause before."""
    named: list[Row] = []
    for clause in re.split(_BREAK, claim):
        if named := mentioned(clause, rows) or named:
            yield clause, named


def _misses_the_end(named: list[Row], sheets: Sequence[Sheet], pick: Any) -> bool:
    """Whether none of the rows is at that end of any column of figures."""
    verdicts = []
    for sheet in sheets:
        own = [row for row in sheet.rows if row in named]
        for place in range(len(sheet.columns)) if own else []:
            numbers = [row[place] for row in sheet.rows if is_number(row[place])]
            if numbers and not (place == 0 and all(map(is_year, numbers))):
                verdicts.append(any(row[place] == pick(numbers) for row in own))
    return bool(verdicts) and not any(verdicts)


def _text(rows: list[Row]) -> str:
    return json.dumps(rows, ensure_ascii=False)
