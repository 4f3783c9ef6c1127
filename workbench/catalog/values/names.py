"""What a column's name, with its first cells, says that no single cell can: a date, an identifier or a version."""

import re
from functools import lru_cache

DATE_NAME = re.compile(
    r"(^|[ _])(?<!to[ _])(?<!per[ _])(?i:date|datum|datetime|timestamp)$|[a-z]Date$|^date[ _]of|日付|年月日|日時"
    r"|^(?i:day|\w+ed[ _](at|on))$"
)
# Eight digits that spell a day are strong evidence, so they need less of a name than a serial number does.
_DAY_NAME = re.compile(
    r"(date|datum|\b(day|dt|ymd|yyyymmdd|fecha|dob|birth|timestamp|on|at|due|start|end|expiry|\w{3,9}ed))\b"
    r"|日$|日[付時期]|年月日"
)
_ID_NAME = re.compile(r"(\b(id|sku|(?<=\w )(no|nr))|code|コード|番号|品番|型番)\W{0,2}$")
_LABEL_NAME = re.compile(r"(\w number|\b(ref|zip|phone|class|grade|category|type|group)|区分|種別)$")
_VERSION_NAME = re.compile(r"\b(version|ver|firmware|wbs)\b|バージョン")
_SECTION_NAME = re.compile(r"\b(release|build|revision|rev|section|chapter|clause|item|question)\b|版|項番")
_MONEY_NAME = re.compile(r"price|amount|cost|fee|rate|total|金額|価|率")

_COMPACT_DATE = re.compile(r"(18|19|20|99)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(\d{6})?|0+|9{8}")
_TWO_PARTS = re.compile(r"\d{1,5}\.(\d|[1-3]\d)")
_TWO_LONG_PARTS = re.compile(r"\d{6,}\.\d{6,12}")
_FLOAT_DIGITS = 17


@lru_cache(maxsize=1)  # each question about a column asks for it
def _words(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower()


def names_identifier(name: str) -> bool:
    words = _words(name)
    return any(pattern.search(words) for pattern in (_ID_NAME, _VERSION_NAME, _LABEL_NAME))


def names_day(name: str) -> bool:
    words = _words(name)
    return bool(_DAY_NAME.search(words)) and not _ID_NAME.search(words) and not words.endswith(("key", "to date"))


def holds_compact_dates(sample: list[str]) -> bool:
    """Whether the cells are written as `20240101`."""
    figures = [whole for text in sample if (whole := text.removesuffix(".0")).isdigit()]
    days = [text for text in figures if _COMPACT_DATE.fullmatch(text)]
    return any(text.strip("09") for text in days) and len(days) >= 0.9 * len(figures)


def holds_identifiers(name: str, sample: list[str]) -> bool:
    """Whether cells that read as fractions are labels, which as numbers would run together: `1.1` and `1.10`."""
    words = _words(name)
    if _VERSION_NAME.search(words):
        return True
    if _ID_NAME.search(words):
        return not all(text.removesuffix(".0").isdigit() for text in sample)  # as pandas writes IDs with gaps
    if all(map(_TWO_LONG_PARTS.fullmatch, sample)):
        return any(len(text.rstrip("0")) > _FLOAT_DIGITS + 1 for text in sample)
    if _MONEY_NAME.search(words) or not all(map(_TWO_PARTS.fullmatch, sample)):
        return False
    tens = {text for text in sample if re.search(r"\.\d0$", text)}
    unpadded = {text for text in sample if text[-2] == "."}
    # No program that pads numbers writes 1.10 beside 1.1 or 1.9.
    if any(text[:-1] in unpadded or text.removesuffix("10") + "9" in unpadded for text in tens):
        return True
    return bool(tens and unpadded and _SECTION_NAME.search(words))
