"""Text from files and models, made safe for a terminal."""

import re

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` with no control characters but tabs and line ends, so that a cell cannot send escape sequences."""
    return _CONTROL.sub("�", text.replace("\r\n", "\n"))
