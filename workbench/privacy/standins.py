"""What a model gets in place of a value: its kind, a keyed hash, and as much of its form as a script needs."""

import hmac
import itertools
import re
import string
from collections.abc import Callable

from workbench.privacy.policy import DEFAULT_KINDS, FURTHER_KINDS, MARKED
from workbench.privacy.spans import narrow

_LETTERS = 6  # 28 bits: two of a prompt's values seldom share them, and the later then gets others
_KINDS = "|".join((*DEFAULT_KINDS, *FURTHER_KINDS, MARKED))
NAME = re.compile(rf"(?ai)(?:{_KINDS})_[a-z]{{{_LETTERS}}}")
_KEPT_DIGITS = {"phone": 3, "card": 0, "account": 0, "id": 0}


class StandIns:
    """Those that were given out, so that they can be turned back. Without the key, no guess can be tested."""

    def __init__(self, key: bytes) -> None:
        self.backslashes = False  # whether one escapes in the texts of the database's SQL
        self._key = key
        self._values: dict[str, str] = {}  # by name, in lower case
        self._forms: dict[str, str] = {}

    def __bool__(self) -> bool:
        return bool(self._values)

    def give(self, kind: str, value: str) -> str:
        for attempt in itertools.count():
            digest = hmac.digest(self._key, f"{attempt} {value}".encode(errors="replace"), "sha256")
            letters = "".join(string.ascii_lowercase[byte % 26] for byte in digest[:_LETTERS])
            if self._values.setdefault(f"{kind}_{letters}", value) == value:
                break
        form = self._forms[f"{kind}_{letters}"] = _form(kind, value)
        return f"{kind.upper()}_{letters}{form}"

    def value(self, name: str) -> str | None:
        """A name in lower case stands for the value in lower case, as a script needs after `.str.lower()`."""
        value = self._values.get(name.lower())
        return value.lower() if value and name.islower() else value

    def put(self, text: str, written: Callable[[str], str] = str) -> str:
        """With each name that was given out replaced by its value, as `written` writes it."""

        def replacement(name: re.Match[str]) -> str:
            value = self.value(name[0])
            return name[0] if value is None else written(value)

        return NAME.sub(replacement, text)

    def without_forms(self, text: str) -> str:
        """With each stand-in as its name alone, which is also a name in Python."""
        pieces, end = [], 0
        for name in NAME.finditer(text):
            form = self._forms.get(name[0].lower(), "")
            if form and text[name.end() : name.end() + len(form)].lower() == form.lower():
                pieces.append(text[end : name.end()])
                end = name.end() + len(form)
        return "".join(pieces) + text[end:]


def _form(kind: str, value: str) -> str:
    """An address keeps its domain. A number keeps its layout, a phone's first digits, and an IBAN's country."""
    if kind == "email":
        domain = re.search(r"[@＠][\w.．-]{1,100}\Z", value[-101:])
        return domain[0] if domain else ""
    if kind not in _KEPT_DIGITS or len(value) > 42:
        return ""
    kept = _KEPT_DIGITS[kind] if sum(map(str.isdigit, value)) >= 9 else 0
    country = 2 if kind == "account" and re.match(r"[A-Z]{2}\d\d", value) else 0
    form = value[:country]
    for character in value[country:]:
        if character.isdigit() and kept:
            kept -= 1
        elif character.isdigit():
            character = "x" if character.isascii() else "ｘ"
        elif narrow(character) not in " +-()./":
            character = "a"
        form += character
    return f"[{form}]"
