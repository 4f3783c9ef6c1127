"""Everything that the text of one cell could mean."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from workbench.catalog.values.dates import ORDERS, parse_date
from workbench.catalog.values.numerals import DIGITS, parse_number

# A way to read a column is a decimal mark, a date order, or "boolean".
NUMBER_WAYS = frozenset(DIGITS)
DATE_WAYS = frozenset(ORDERS)
ALL_WAYS = NUMBER_WAYS | DATE_WAYS | {"boolean"}

# Ends the text of a cell that a spreadsheet stored as a number, whose point is a decimal point whatever the locale.
STORED_NUMBER = "\u2060"
SPACES = " \t\r\n\x00\u00a0\u2009\u202f\u3000\u200b\ufeff" + STORED_NUMBER

SPREADSHEET_ERROR = re.compile(r"#(N/A|DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|CALC!|NV|WERT!|BEZUG!)")
_MISSING_MARK = re.compile(
    r"[-‐‒–—―−ー─.・·*/:?×_]{1,6}|x{1,3}|[$£€¥] *-|\[[a-z]\]|\((x|d|s|na|-)\)|: [a-z]{1,3}"
    r"|n[./]?[ad]\.?|n\.?s\.?|k\. ?a\.|-?nan|nat|<na>|\(?null\)?|\\n|none|nil|tb[adc]"
    r"|missing|unknown|no data|not (available|applicable)|未定|不明|不詳|欠測|欠損|秘匿|(該当|データ)?なし"
    r"|(00?[-/.]00?[-/.]00(00)?|0000[-/.]00[-/.]00)([ T]00:00(:00)?)?",
    re.IGNORECASE,
)
# Statistical offices flag figures as provisional, revised or estimated. A bare letter counts only beside a decimal or a
# long number, since `12 b` is a house.
_FIGURE = r"[-−▲△]? ?(?:[0-9,]+[.,][0-9]+|[0-9]{4,})"
_FLAGGED = re.compile(
    rf"(?:[pr] |\* ?)({_FIGURE})|({_FIGURE})(?: [bdepru]{{1,3}}| ?[*†‡]{{1,3}})"
    r"|([-0-9.,]+)(?: [)\]]| [1-9]\)| ?\[[bepru]\])"
)
GUARDED = '^="([^"]*)"$'  # keeps a spreadsheet from taking the zeros off a code
_DIGIT_OR_INFINITY = re.compile(r"[0-9]|^[-+]?inf", re.IGNORECASE)
# The commonest cells, about which there is nothing to say. Three decimals might be thousands.
_USUAL_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.(?:[0-9]{1,2}|[0-9]{4,20}))?")
_FRACTION, _UNGROUPED = frozenset({"fraction ."}), frozenset({"ungrouped"})
_LONGEST_VALUE = 400


class Meaning(NamedTuple):
    values: Mapping[str, object]  # under each way that fits; none for plain text
    traits: frozenset[str] = frozenset()
    unit: str | None = None  # a number's symbol, or a time's zone
    missing: bool = False  # blank, or a mark that stands for no value among numbers and dates


_TEXT = Meaning({})
_MISSING = Meaning({}, missing=True)


@lru_cache(maxsize=16_384)
def meaning(cell: str) -> Meaning:
    if usual := _USUAL_NUMBER.fullmatch(cell):
        if usual[2]:
            return Meaning({".": float(cell)}, _FRACTION)
        return Meaning(dict.fromkeys(DIGITS, int(cell)), _UNGROUPED if len(usual[1]) > 3 else frozenset())
    text = cell.strip(SPACES)
    if len(text) > _LONGEST_VALUE:
        return _TEXT
    if guarded := text.startswith("=") and re.match(GUARDED, text):
        inner = meaning(guarded[1])
        return inner._replace(traits=inner.traits | {"code"}) if guarded[1].isdigit() else inner
    plain = text if text.isascii() else _narrow(text)
    if not plain or _MISSING_MARK.fullmatch(plain) or SPREADSHEET_ERROR.fullmatch(plain):
        return _MISSING
    if not _DIGIT_OR_INFINITY.search(plain):
        truth = {"true": True, "false": False}.get(plain.lower())
        return _TEXT if truth is None else Meaning({"boolean": truth})
    if number := parse_number(plain):
        if cell.endswith(STORED_NUMBER) and "." in number.values:
            return Meaning(dict.fromkeys(DIGITS, number.values["."]), frozenset({"fraction .", "fraction ,"}))
        wide = {"full-width"} if any("０" <= character <= "９" for character in text) else set()
        return Meaning(number.values, number.traits | wide, number.unit)
    if date := parse_date(plain):
        return Meaning(*date)
    if (flagged := _FLAGGED.fullmatch(plain)) and (number := parse_number("".join(flagged.groups("")))):
        return Meaning(number.values, number.traits | {"flagged"})
    return _TEXT


def _narrow(text: str) -> str:
    """NFKC, except where it would make digits of a footnote's ¹, a fraction or a label's ①."""
    if any(unicodedata.category(character) == "No" for character in text.removesuffix("m²").removesuffix("m³")):
        return text
    return unicodedata.normalize("NFKC", text)
