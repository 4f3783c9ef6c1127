"""Whether a sentence points the way that its result does: up or down, above or below, with or against."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from workbench.checks.mentions import Row, is_number, is_year, mentioned
from workbench.text.spreadsheets import Sheet

_RISE = r"\b(?:rose|ris(?:es?|en|ing)|gr[eo]w(?:s|n|ing)?|increas\w+|climb\w*|upward)\b|増[加え収]|上昇|伸び|上が[っり]"
_FALL = r"\b(?:fell|fall\w*(?= )|drop\w*|declin\w+|decreas\w+|shr[aiu]nk|downward)\b|減[少っり収]|低下|下落|下が[っり]"
_ABOVE, _BELOW = r"higher|greater|larger|more|高|多|大き|上回", r"lower|smaller|less|fewer|低|少な|小さ|下回"
_COMPARISONS = (
    rf"(?P<one>.+)\b(?P<word>{_ABOVE}|{_BELOW})\b.*? than (?P<other>.+)",
    rf"(?P<one>.+?)[はが](?P<other>.+?)(?:より.*?|を)(?P<word>{_ABOVE}|{_BELOW})",
)
_CORRELATION = r"(positive|negative)(?:ly)? (?:\w+ )?correlat|([正負])の相関"
_TURN = r"[;。]|\.\s|\b(?:while|whereas|but|then|before)\b|一方|が、|ものの"
_DENIAL = r"\b(?:not|no|never|neither)\b|n't|ない(?<!少ない)|ません|ず、"
_ONWARD = r"\b(?:after|since|from)\b|以降|以後|から"
_PERIOD = re.compile(r"(?:18|19|2[01])\d\d(?:-\d\d(?:-\d\d.*)?|-?Q[1-4])?")
_A_CHANGE = r"(?i)change|growth|diff|増減|伸び|前[年月]"


def contradicted(claim: str, sheets: Sequence[Sheet], result: str) -> str | None:
    """How the result points the other way, if it clearly does. `result` holds all of its numbers."""
    for part in _statements(claim.casefold()):
        if re.search(_DENIAL, part):
            continue
        if bool(rise := re.search(_RISE, part)) != bool(re.search(_FALL, part)):
            ways = {way for sheet in sheets for way in _movements(part, sheet)}
            if ways and (1 if rise else -1) not in ways:
                return f"The result shows no {'rise' if rise else 'fall'} there."
        for found in filter(None, (re.match(pattern, part) for pattern in _COMPARISONS)):
            pairs = (
                (one, other)
                for sheet in sheets
                for one in mentioned(found["one"], sheet.rows)
                for other in mentioned(found["other"], sheet.rows)
                if one != other
            )
            ways = {way for one, other in pairs for way in _ways(other, one)}
            if ways and (1 if re.fullmatch(_ABOVE, found["word"]) else -1) not in ways:
                return "The result has them the other way round."
        if stated := re.search(_CORRELATION, part):
            signs = set(re.findall(r"(?<![\d.])(-?)0\.\d", result))
            if signs == {"-" if (stated[1] or stated[2]) in ("positive", "正") else ""}:
                return "The correlation has the other sign."
    return None


def _statements(claim: str) -> Iterator[str]:
    """Parts that each point one way. Commas end one only where they must: "In 2023, sales rose" is one."""
    for part in re.split(_TURN, claim):
        both = re.search(_RISE, part) and re.search(_FALL, part)
        yield from re.split(r", |、|\band\b", part) if both else [part]


def _movements(statement: str, sheet: Sheet) -> Iterator[int]:
    """Each way that a series in time goes, over the spans that the statement may mean."""
    periods = {str(row[0]): row for row in sheet.rows}
    if len(periods) < max(2, len(sheet.rows)) or not all(map(_PERIOD.fullmatch, periods)):
        return
    rows = [periods[period] for period in sorted(periods)]
    named = mentioned(statement, rows)
    if len(named) > 1:
        spans = [(named[0], named[-1])]
    elif named and re.search(_ONWARD, statement):  # "from 30 to 20 in 2023" ends there, "from 2022" starts there
        place = rows.index(named[0])
        spans = [*((row, named[0]) for row in rows[:place]), *((named[0], row) for row in rows[place + 1 :])]
    elif named:
        spans = [(row, named[0]) for row in rows[: rows.index(named[0])][-1:]]
    elif not re.search(r"\d", statement):  # with a number, it may be about any part of the series
        spans = [(rows[0], rows[-1])]
    else:
        spans = list(pairwise(rows))
    for before, after in spans:
        yield from _ways(before, after)
        changes = (cell for name, cell in zip(sheet.columns, after, strict=True) if re.search(_A_CHANGE, name))
        yield from ((cell > 0) - (cell < 0) for cell in changes if is_number(cell))


def _ways(before: Row, after: Row) -> Iterator[int]:
    """For each column of figures: 1 if it is higher `after`, -1 if lower, else 0."""
    for place, (old, new) in enumerate(zip(before, after, strict=True)):
        if is_number(old) and is_number(new) and not (place == 0 and is_year(old)):
            yield (new > old) - (new < old)
