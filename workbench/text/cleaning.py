"""Text without what UTF-8 or a database cannot hold, though JSON can spell it: NUL and half a character."""

import re
from typing import Any

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def clean(text: str) -> str:
    return text if text.isascii() and "\0" not in text else _UNSTORABLE.sub("\ufffd", text)


def cleaned(value: Any) -> Any:
    """A copy of JSON's lists and dicts, with each text clean."""
    if isinstance(value, dict):
        return {cleaned(key): cleaned(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(cleaned, value))
    return clean(value) if isinstance(value, str) else value
