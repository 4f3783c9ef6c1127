"""The one at the terminal: their language, and text that is safe to show them."""

import argparse
import os
import re
import sys

from workbench.messages.language import Language, language_named, language_of
from workbench.messages.voice import Voice

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` with no control characters but tabs and line ends, so that a cell cannot send escape sequences."""
    return _CONTROL.sub("�", text.replace("\r\n", "\n"))


def voice_of(args: argparse.Namespace) -> Voice:
    """In the language that was chosen, else that of the question or goal, else the locale's."""
    words = getattr(args, "question", None) or getattr(args, "goal", None) or ""
    spoken = language_of(words) if any(map(str.isalpha, words)) else locale_language()
    return Voice(getattr(args, "language", None) or spoken, "cli")


def locale_language() -> Language:
    return language_named(os.getenv("LC_ALL") or os.getenv("LC_MESSAGES") or os.getenv("LANG") or "")


def complain(text: str) -> None:
    print(printable(f"dsstar: {text}"), file=sys.stderr)
