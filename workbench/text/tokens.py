"""Token counts with no tokenizer: every provider has its own, and a budget needs only a safe figure."""

import math
import re
import string

_CUT = "\n[…]\n"
_LONGEST_VALUE = 300  # characters given up on each side of a cut, so that it falls between values


def _byte_classes() -> bytes:
    """Map each UTF-8 byte to its class: lower case, Capital, digit, space, punctuation, or first byte of a wide one."""
    classes = bytearray(b"." * 0x80 + b"_" * 0x40 + b"e" * 0x20 + b"J" * 0x10 + b"*" * 0x10)
    for characters, name in ((string.ascii_lowercase, "a"), (string.ascii_uppercase, "A"), (string.digits, "0")):
        for character in characters:
            classes[ord(character)] = ord(name)
    classes[ord(" ")] = ord(" ")
    return bytes(classes)


_CLASSES = _byte_classes()
# Tokens for each character, and for each change of class, where a new token mostly starts. Fitted to SmolLM3's
# tokenizer on descriptions, tables, prose, code and Japanese, then raised by about a tenth.
_PER_CHARACTER = {b"a": 0.06, b"A": 0.22, b"0": 0.34, b" ": 0.06, b".": 0.53, b"e": 0.6, b"J": 0.95, b"*": 3}
_AFTER_SPACE = {b" a": 0.78, b" A": 0.55, b" 0": 2.1, b" .": 0.9}
_WITHIN_WORDS = {b".a": 0.4, b".A": 0.5, b".0": 0.7, b"a.": 0.4, b"0.": 0.3, b"a0": 1.2, b"0a": 1, b"aA": 1, b"ae": 1.5}
_COSTS = _PER_CHARACTER | _AFTER_SPACE | _WITHIN_WORDS


def estimate(text: str) -> int:
    """A slightly high count of the tokens in `text`."""
    classes = text.encode(errors="replace").translate(_CLASSES)
    return math.ceil(sum(cost * classes.count(pattern) for pattern, cost in _COSTS.items()))


def clip(text: str, tokens: int) -> str:
    """`text` if it fits in `tokens`, else its head and tail around a mark."""
    cost = estimate(text)
    clipped, keep = text, len(text)
    while cost > tokens:
        keep = min(keep - 1, keep * tokens // cost)
        if keep <= 0:
            return ""
        tail = keep // 2
        clipped = _whole_head(text[: keep - tail]) + _CUT + _whole_tail(text[len(text) - tail :])
        cost = estimate(clipped)
    return clipped


def _whole_head(text: str) -> str:
    """Without the value that the cut went through: half of a private one would not be recognised."""
    edge = max(text.rfind("\n"), text.rfind(", "))
    return text[:edge] if edge >= max(0, len(text) - _LONGEST_VALUE) else text


def _whole_tail(text: str) -> str:
    edge = re.search(r"\n|, ", text[:_LONGEST_VALUE])
    return text[edge.end() :] if edge else text
