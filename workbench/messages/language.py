"""Which of the catalogue's languages a person reads."""

import re
from typing import Literal

Language = Literal["en", "ja"]
_ENGLISH = re.compile(r"\b(?:the|what|which|how|is|are|of|in|for|and|many|list|show)\b")
_CHINESE = re.compile(r"(?<![是如])是(?![正非])|多少|[哪嗎吗呢這請們]|什麼|每|幾個|列出|的(?:平均|最|總)")


def language_of(text: str) -> Language:
    """By its own words: a Japanese name quoted in an English question does not count, nor does Chinese."""
    hiragana = len(re.findall(r"[ぁ-ゟ]", text))
    if english := len(_ENGLISH.findall(text.lower())):
        return "ja" if hiragana > 2 * english else "en"
    kanji = "".join(re.findall(r"[一-鿿]", text))
    if hiragana or not kanji:
        return "ja" if re.search(r"[ぁ-ヿ]", text) else "en"
    # Kanji alone, as in 店舗別売上, are Japanese unless they have Chinese forms or grammar.
    foreign = len(kanji.encode("cp932", "ignore")) < 2 * len(kanji) or _CHINESE.search(re.sub("申請|請求", "", kanji))
    return "en" if foreign else "ja"


def language_named(tags: str) -> Language:
    """Of a locale such as `ja_JP.UTF-8`, or of the first choice of an Accept-Language header."""
    return "ja" if re.match(r"(?i)\s*ja(?![a-z])", tags) else "en"
