"""Text that tells a time, though it is not read as one. Sorted as text, it is not in order of time."""

import re
from functools import lru_cache

_WORD, _YEAR = r"[^\W\d]{3,12}\.?", r"(?:19|20)\d\d"
_DAY = (
    rf"\d\d?[-/. ]{{1,2}}(?:de )?{_WORD}[-/, ]{{1,2}}(?:de )?{_YEAR}|\d\d?[-/.]\d\d?[-/.]{_YEAR}"
    rf"|{_WORD} \d\d?,? {_YEAR}|{_YEAR}[-/.年]\d\d?[-/.月]\d\d?日?"
)
_DATE = re.compile(rf"(?:\w{{2,9}}\.?,? )?(?:{_DAY})(?:.{{1,6}}\d[:.h時]\d\d.{{0,30}})?")
_SORTED_DATE = re.compile(r"\d{4}\D\d\d\D\d\d(?:\D\d\d:\d\d[\d:.]*)?")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?i:(?:{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|t?ember|ober)?)\.?"
_PERIOD = re.compile(
    rf"{_MONTH}[-/ ']{{1,2}}(?:\d\d|{_YEAR})|(?:\d\d?|{_YEAR})[-/ ]{_MONTH}|(?:Q[1-4]|\d\d?)[-/ ]{_YEAR}"
    rf"|{_YEAR}[-/年]\d\d?月?|\d\d?月\d\d?日|\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?"
)
_SORTED_PERIOD = re.compile(rf"{_YEAR}[-/年]\d\d月?|\d\d月\d\d日|\d\d:\d\d(?::\d\d)?")


@lru_cache(maxsize=1_024)  # the columns of a wide table share their words
def looks_like_date(text: str) -> bool:
    """A day with its year, in some spelling that does not sort."""
    return bool(_DATE.fullmatch(text)) and not _SORTED_DATE.fullmatch(text)


def is_period(text: str) -> bool:
    """A month, a quarter, a day with no year, or a time of day."""
    return _PERIOD.fullmatch(text) is not None


def place_in_time(period: str) -> tuple[int, ...]:
    """What puts periods of one spelling in order of time."""
    figures, letters = [int(digits) for digits in re.findall(r"\d+", period)], period.lower()
    if ":" in period:
        if letters.endswith("m"):
            figures[0] = figures[0] % 12 + (12 if letters.endswith("pm") else 0)
        return tuple(figures)
    if month := next((number for number, name in enumerate(_MONTHS, 1) if name in letters), None):
        is_day = figures[0] <= 31 and (period[0].isdigit() or period[-3] == " ")  # 5-Jan and Jan 24, but not Jan-24
        return (month, figures[0]) if is_day else (figures[0], month)
    return tuple(reversed(figures)) if figures[-1] > 1_000 else tuple(figures)


def sorts_as_text(periods: list[str]) -> bool:
    return all(map(_SORTED_PERIOD.fullmatch, periods))
