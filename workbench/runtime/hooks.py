"""Lets the checks see the pandas calls that a script itself makes, and collects what they find."""

import contextlib
import functools
import sys
from collections import Counter
from collections.abc import Callable
from types import FrameType
from typing import Any

from workbench.messages.message import Message, message
from workbench.runtime.failures import SCRIPT_FILE
from workbench.sandbox.finding import CheckName, Finding
from workbench.sandbox.script import Script

MOST_FINDINGS = 5  # vetoes, and as many suspicions
MOST_STEPS = 12  # of the flow
MOST_QUOTED_CHARS = 80
MOST_LOOKS = 50  # at one call in a loop
EXPRESSIONS = ("query", "eval", "aggregate")  # pandas' functions that make a call on the script's behalf


class Hooks(contextlib.ExitStack):
    """Closing it gives pandas its own functions back."""

    def __init__(self, script: Script) -> None:
        super().__init__()
        self.script = script
        self.findings: list[Finding] = []
        self.flow: dict[object, Message] = {}
        self.paused = False

    def after(self, owner: Any, names: str, look: Callable[..., None], through: tuple[str, ...] = ()) -> None:
        """Call `look(outcome, *arguments)` after the script calls any of `names`, itself or `through` pandas."""
        for name in names.split():
            original = getattr(owner, name)
            setattr(owner, name, self._watched(original, look, through))
            self.callback(setattr, owner, name, original)

    def aside(self, compute: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
        """Call it unwatched."""
        paused, self.paused = self.paused, True
        try:
            return compute(*arguments, **options)
        finally:
            self.paused = paused

    def report(self, check: CheckName, said: Message, *, suspicion: bool = False) -> None:
        finding = Finding(check, said, suspicion=suspicion)
        if finding not in self.findings and sum(f.suspicion == suspicion for f in self.findings) < MOST_FINDINGS:
            self.findings.append(finding)

    def step(self, said: Message, part: int = 0) -> None:
        """Add to the flow. Of a call in a loop, the first stands for all."""
        frame = sys._getframe()
        while frame.f_back and frame.f_code.co_filename != SCRIPT_FILE:
            frame = frame.f_back
        if len(self.flow) < MOST_STEPS:
            place = (frame.f_code, frame.f_lasti, said.code, part)
            self.flow.setdefault(place, message("script-line", line=str(frame.f_lineno), text=said))

    def quoted(self, value: Any) -> str:
        """A value that may be a cell's. Where cells are not shown, only what the script itself spells out."""
        if not self.script.show_values and str(value) not in self.script.code:
            return "…"
        text = repr(value)
        return text if len(text) <= MOST_QUOTED_CHARS else f"{text[:MOST_QUOTED_CHARS]}…"

    def _watched(self, original: Any, look: Callable[..., None], through: tuple[str, ...]) -> Any:
        looks: Counter[tuple[int, int]] = Counter()

        @functools.wraps(original)
        def watched(*arguments: Any, **options: Any) -> Any:
            outcome = original(*arguments, **options)
            place = None if self.paused else _place_in_script(sys._getframe(1), through)
            if place and looks[place] < MOST_LOOKS:
                looks[place] += 1
                # A script may call these with anything; what a check cannot make sense of is not its business.
                with contextlib.suppress(TypeError, ValueError, LookupError, AttributeError, NotImplementedError):
                    self.aside(look, outcome, *arguments, **options)
            return outcome

        return watched


def _place_in_script(caller: FrameType | None, through: tuple[str, ...]) -> tuple[int, int] | None:
    """None where a library makes the call for its own ends."""
    entry = None  # the library's function that the script called
    while caller and caller.f_code.co_filename != SCRIPT_FILE:
        module = caller.f_globals.get("__name__", "")
        if module != __name__:
            if not (through and module.startswith(("pandas.", "numpy."))):
                return None
            entry = caller.f_code.co_name
        caller = caller.f_back
    return (caller.f_code.co_firstlineno, caller.f_lasti) if caller and (entry is None or entry in through) else None
