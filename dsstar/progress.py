"""A run's latest step and its answer so far, while it runs: in a notebook's cell, or on standard error."""

import contextlib
import re
import sys
from collections.abc import Iterator
from typing import Any

from dsstar.blocking import in_callers_thread
from dsstar.records import Event, Listener
from dsstar.words import Voice, say, speaking, voice_for

EARLY_CHARS = 2_000
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


@contextlib.contextmanager
def listening(progress: bool | Listener | None) -> Iterator[Listener]:
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    in_notebook = hasattr(shell, "kernel")
    if callable(progress):
        yield lambda event: in_callers_thread(progress, event)
    elif progress or (progress is None and (in_notebook or (sys.stderr and sys.stderr.isatty()))):
        display = _Cell(voice_for()) if in_notebook else _Terminal(voice_for())
        in_callers_thread(display.draw)
        try:
            yield lambda event: in_callers_thread(display.show, event)
        finally:
            in_callers_thread(display.clear)
    else:
        yield lambda event: None


def step_of(event: Event) -> str:
    role = event["output"].get("asks")
    return say("python-writing", node=event["node"], role=role) if role else event["node"]


def early_answer(event: Event) -> str:
    """The answer that is still being checked, if this event brings it."""
    is_main = event["attempt"] == "main" and event["node"] == "execute_generated_code"
    answer = event["output"].get("answer") if is_main else None
    return say("python-early-answer", answer=_CONTROL.sub("�", answer[:EARLY_CHARS])) if answer else ""


class _Display:
    def __init__(self, voice: Voice) -> None:
        self._voice, self._step, self._answer = voice, say("python-starting"), ""
        self._handle: Any = None

    def show(self, event: Event) -> None:
        with speaking(self._voice):
            self._step, self._answer = step_of(event), early_answer(event) or self._answer
        self.draw()

    def draw(self) -> None:
        raise NotImplementedError

    def clear(self) -> None:
        raise NotImplementedError


class _Cell(_Display):
    def draw(self) -> None:
        from IPython.display import display

        shown = {"text/plain": f"dsstar: {self._step}\n{self._answer}".strip()}
        if self._handle:
            self._handle.update(shown, raw=True)
        else:
            self._handle = display(shown, raw=True, display_id=True)  # type: ignore[no-untyped-call]

    def clear(self) -> None:
        self._handle.update({"text/plain": ""}, raw=True)


class _Terminal(_Display):
    """One line that is written over; or, in a log, a line for each step."""

    def draw(self) -> None:
        start, end = ("\r\x1b[K", "") if sys.stderr.isatty() else ("", "\n")
        if self._answer and self._answer != self._handle:
            self._handle = self._answer
            print(f"{start}{self._answer}", file=sys.stderr)
        print(f"{start}dsstar: {self._step}", end=end, file=sys.stderr, flush=True)

    def clear(self) -> None:
        if sys.stderr.isatty():
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
