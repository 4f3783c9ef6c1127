"""Whether a sentence of a report says what its result does: its numbers, whose they are, and which is highest."""

import json
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from workbench.checks.numbers import foreign_numbers
from workbench.spreadsheets import Sheet

# Arithmetic in words, which no check of digits would see.
_COMPUTED = (
    r"(?i)\b(?:twice|double[ds]?|triple[ds]?|half(?! of (?:the year|\d))|(?:a|one|two)[- ]thirds?|\w+fold"
    r"|(?:two|three|four|five|ten) times)\b|倍|半分|半数|\d割"
)
_HIGHEST = (
    r"(?i)\b(?:highest|largest|greatest|most|top|best|leads?|leading|peak\w*)\b|最も(?:高|多|大|売)|最[高大多]|トップ"
)
_LOWEST = r"(?i)\b(?:lowest|smallest|least|fewest|worst)\b|最も(?:低|少|小)|最[低小少]"


def unsupported(claim: str, sheets: Sequence[Sheet], *sources: str) -> str | None:
    """Why the claim cannot stand, if so. `sources` hold further numbers that it may use, such as a single value."""
    rows = [row for sheet in sheets for row in sheet.rows]
    headers = [" ".join([sheet.name, *sheet.columns]) for sheet in sheets]
    if foreign := foreign_numbers(claim, _text(rows), *headers, *sources):
        return f"{', '.join(foreign[:5])} is not in the result."
    if computed := re.search(_COMPUTED, claim):
        return f"{computed[0]!r} is arithmetic that no script did."
    # Each clause that names rows may use only their numbers.
    for clause in re.split(r"(?<=\D)[,、]|,(?=\s)|[;。]|\b(?:and|while|whereas|but|followed by)\b", claim):
        named = [row for row in rows if _names(clause, row)]
        if named and (foreign := foreign_numbers(clause, _text(named), *headers, *sources)):
            return f"{foreign[0]} belongs to another row."
    for words, pick in ((_HIGHEST, max), (_LOWEST, min)):
        if re.search(words, claim) and _misses_the_end(claim, sheets, pick):
            return f"Another row is the {'highest' if pick is max else 'lowest'}."
    return None


def _misses_the_end(claim: str, sheets: Sequence[Sheet], pick: Any) -> bool:
    """Whether the claim names rows, and none of them is at that end of any column of numbers."""
    verdicts = []
    for sheet in sheets:
        named = [row for row in sheet.rows if _names(claim, row)]
        for place in range(len(sheet.columns)) if named else []:
            if numbers := [row[place] for row in sheet.rows if type(row[place]) in (int, float)]:
                verdicts.append(any(row[place] == pick(numbers) for row in named))
    return bool(verdicts) and not any(verdicts)


def _names(text: str, row: list[Any]) -> bool:
    text = unicodedata.normalize("NFKC", text).casefold()
    labels = (unicodedata.normalize("NFKC", cell).casefold() for cell in row if isinstance(cell, str) and len(cell) > 1)
    return any(re.search(rf"(?<![a-z\d]){re.escape(label)}(?![a-z\d]|[.,]\d)", text) for label in labels)


def _text(rows: list[list[Any]]) -> str:
    return json.dumps(rows, ensure_ascii=False)
