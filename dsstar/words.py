"""This package's messages, from the catalogue's `python.ftl`."""

import contextlib
import functools
import os
import re
from collections.abc import Iterator
from contextvars import ContextVar
from typing import TYPE_CHECKING, NamedTuple

from dsstar import carried

if TYPE_CHECKING:
    from fluent.runtime import FluentBundle


class Voice(NamedTuple):
    language: str
    way: str = "http"  # whose fields are named as the keyword arguments are


_voice: ContextVar[Voice | None] = ContextVar("voice", default=None)


def voice_for(words: str = "") -> Voice:
    """The one that was chosen, else that of the caller's own words, else the locale's."""
    if chosen := _voice.get():
        return chosen
    if words.strip():
        return Voice("ja" if re.search("[ぁ-ゟ]", words) or not re.search("[A-Za-z]|^[^ァ-鿿]*$", words) else "en")
    locale = os.getenv("LC_ALL") or os.getenv("LC_MESSAGES") or os.getenv("LANG") or ""
    return Voice("ja" if locale.startswith("ja") else "en")


@contextlib.contextmanager
def speaking(voice: Voice) -> Iterator[None]:
    token = _voice.set(voice)
    try:
        yield
    finally:
        _voice.reset(token)


def say(code: str, /, **values: object) -> str:
    voice = voice_for()
    bundle = _bundle(voice.language)
    pattern = bundle.get_message(code).value
    assert pattern
    shown = {name: value if isinstance(value, int) else str(value)[:2_000] for name, value in values.items()}
    return str(bundle.format_pattern(pattern, shown | {"way": voice.way})[0])


@functools.cache
def _bundle(language: str) -> "FluentBundle":
    from fluent.runtime import FluentBundle, FluentResource

    path = carried.FOLDER / "workbench" / "messages" / "locales" / language / "python.ftl"
    bundle = FluentBundle([language], use_isolating=False)
    bundle.add_resource(FluentResource(path.read_text("utf-8")))
    return bundle
