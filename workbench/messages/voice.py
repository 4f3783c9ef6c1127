"""Puts messages into words, from the Fluent files in `locales`."""

import functools
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from workbench.messages.language import Language, language_of
from workbench.messages.message import Message, Value, message

if TYPE_CHECKING:
    from fluent.runtime import FluentBundle

Way = Literal["cli", "http", "page"]
LOCALES = Path(__file__).with_name("locales")
_COMMA = {"en": ", ", "ja": "、"}


@dataclass(frozen=True)
class Voice:
    """Who is spoken to. Every entry may choose its next step by `$way`: a flag, a field or a button."""

    language: Language = "en"
    way: Way = "cli"

    @classmethod
    def of(cls, text: str, way: Way) -> "Voice":
        """For the one who wrote `text`."""
        return cls(language_of(text), way)

    def __call__(self, code: str, /, **values: Value) -> str:
        return self.say(message(code, **values))

    def say(self, said: Message) -> str:
        bundle = _bundle(self.language, said.code.partition("-")[0])
        values = {name: self._worded(value) for name, value in said.values}
        pattern = bundle.get_message(said.code).value
        assert pattern
        text, errors = bundle.format_pattern(pattern, {**values, "way": self.way})
        if errors:
            raise LookupError(f"{said.code}: {errors[0]}")
        return str(text).strip()

    def _worded(self, value: Value) -> str | int | float:
        if isinstance(value, tuple):
            return _COMMA[self.language].join(str(self._worded(item)) for item in value)
        return self.say(value) if isinstance(value, Message) else value


ENGLISH = Voice()


@functools.cache
def _bundle(language: Language, subject: str) -> "FluentBundle":
    """Each file is parsed when it is first needed, so a clean run pays for few or none."""
    from fluent.runtime import FluentBundle, FluentResource, resolver

    resolver.MAX_PART_LENGTH = sys.maxsize  # it guards against hostile catalogues, and would refuse a traceback
    bundle = FluentBundle([language], use_isolating=False)
    bundle.add_resource(FluentResource((LOCALES / language / f"{subject}.ftl").read_text("utf-8")))
    return bundle
