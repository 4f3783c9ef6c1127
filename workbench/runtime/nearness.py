"""Whether a value that matched nothing is another spelling of one that exists."""

import difflib
import re
import unicodedata
from typing import Any

MOST_CHARS = 200  # a longer text is no name
MOST_FUZZY = 5_000  # values that are compared letter by letter


def near_values(wanted: Any, present: list[Any]) -> list[Any]:
    """Up to three of `present` that `wanted` probably meant. Codes with other digits are other things."""
    text = _plain(wanted)
    if not text or len(text) > MOST_CHARS:
        return []
    spelt = {_plain(value): value for value in present if isinstance(value, str | int | float)}
    if text in spelt:
        return [spelt[text]]
    if not isinstance(wanted, str):
        return []
    spelt = {plain: value for plain, value in spelt.items() if isinstance(value, str)}
    # One holds the other as a whole word ("Tokyo", "Tokyo Prefecture"), or with a suffix (東京, 東京都).
    if holding := [value for plain, value in spelt.items() if _within(text, plain) or _within(plain, text)]:
        return holding[:3]
    digits = re.findall(r"\d+", text)
    alike = [plain for plain in list(spelt)[:MOST_FUZZY] if re.findall(r"\d+", plain) == digits]
    return [spelt[plain] for plain in difflib.get_close_matches(text, alike, n=3, cutoff=0.88)]


def is_mentioned(name: str, text: str) -> bool:
    """As a word of its own, in any case or width."""
    name, text = (unicodedata.normalize("NFKC", each).casefold() for each in (name, text))
    return bool(name.strip()) and name in text and _is_word_of(name, text)


def _plain(value: Any) -> str:
    text = unicodedata.normalize("NFKC", str(value)).casefold().strip()
    if re.fullmatch(r"-?\d+(\.\d+)?", text):
        return re.sub(r"^(-?)0+(?=\d)|\.0++$", r"\1", text)
    return " ".join(re.split(r"[\s_\-]+", text))


def _within(part: str, whole: str) -> bool:
    return len(part) > 1 and part in whole and _is_word_of(part, whole)


def _is_word_of(part: str, whole: str) -> bool:
    return bool(re.search(rf"(?<![a-z\d]){re.escape(part)}(?![a-z\d])", whole))
