"""Token counts with no tokenizer: every provider has its own, and a budget needs only a safe figure."""

import math
import string

_CUT = "\n[…]\n"


def _byte_classes() -> bytes:
    """Map each UTF-8 byte to its class: lower case, Capital, digit, space, punctuation, or first byte of a wide one."""
    classes = bytearray(b"." * 0x80 + b"_" * 0x40 + b"e" * 0x20 + b"J" * 0x10 + b"*" * 0x10)
    for characters, name in ((string.ascii_lowercase, "a"), (string.ascii_uppercase, "A"), (string.digits, "0")):
        for character in characters:
            classes[ord(character)] = ord(name)
    classes[ord(" ")] = ord(" ")
    return bytes(classes)


_CLASSES = _byte_classes()
_COSTS = {b"a": 0.2, b"A": 0.6, b"0": 0.5, b" ": 0.3, b" 0": 1.2, b".0": 0.7, b".": 0.7, b"e": 0.9, b"J": 1.0, b"*": 3}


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
        clipped = text[: keep - tail] + _CUT + text[len(text) - tail :]
        cost = estimate(clipped)
    return clipped
