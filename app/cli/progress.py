"""Each step of a run, live on standard error, and its answer as soon as there is one."""

import contextlib
import time

from rich.console import Console, RenderableType
from rich.live import Live
from rich.panel import Panel
from rich.progress_bar import ProgressBar
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from app.cli.terminal import printable
from executors.record import Event
from workbench.messages.voice import Voice

DETAIL_CHARS = 200
EARLY_LINES, EARLY_CHARS = 25, 4_000  # of an answer that is still being checked


class Progress(contextlib.ExitStack):
    def __init__(self, voice: Voice) -> None:
        super().__init__()
        self._voice, self._console = voice, Console(stderr=True)
        self._spinner = Spinner("dots", voice("progress-working"))
        self._answer = ""

    def __enter__(self) -> "Progress":
        self.enter_context(
            Live(console=self._console, get_renderable=self._status, transient=True, redirect_stdout=False)
        )
        return self

    def show(self, event: Event) -> None:
        voice, role = self._voice, event.output.get("asks")
        self._spinner.update(text=Text(voice("progress-writing", role=role) if role else voice("progress-working")))
        name = event.node if event.kind == "executor" else f"  [{event.node}]"
        branch = "" if event.attempt in ("main", "panel") else f" ({event.attempt})"
        detail = _on_one_line(_detail(event, voice))
        line = Text.assemble((f"{name}{branch}".ljust(28), "cyan" if not branch else "dim"), (detail, "dim"))
        self._console.print(line, no_wrap=True, overflow="ellipsis")
        if event.attempt == "main" and event.node == "execute_generated_code" and event.output.get("answer"):
            self._show_early(event.output["answer"])

    def _show_early(self, answer: str) -> None:
        if answer == self._answer:
            return
        title = self._voice("progress-answer-replaced" if self._answer else "progress-answer")
        self._answer = answer
        start = "\n".join(answer[:EARLY_CHARS].split("\n")[:EARLY_LINES])
        text = Text(printable(start if start == answer else f"{start}\n…"), "bold")
        self._console.print(Panel(text, title=Text(title), title_align="left", border_style="yellow", expand=False))

    def _status(self) -> RenderableType:
        return self._spinner


class TrainingProgress(Progress):
    """With a bar for the budget, which starts with the first step and stands still while the language model writes."""

    def __init__(self, voice: Voice, budget: float) -> None:
        super().__init__(voice)
        self._budget, self._spent = budget, 0.0
        self._since: float | None = None

    def show(self, event: Event) -> None:
        self._spent, self._since = self._used(), None if event.output.get("asks") else time.monotonic()
        super().show(event)

    def _used(self) -> float:
        return self._spent + (time.monotonic() - self._since if self._since else 0)

    def _status(self) -> RenderableType:
        row, used = Table.grid(padding=(0, 1)), self._used()
        seconds = self._voice("progress-seconds", used=round(used), budget=self._budget)
        row.add_row(ProgressBar(self._budget, used, width=30), seconds, self._spinner)
        return row


def _on_one_line(text: str) -> str:
    return " ".join(printable(text[:DETAIL_CHARS]).split())


def _detail(event: Event, voice: Voice) -> str:
    output = event.output
    if error := output.get("error"):
        return voice("progress-error", error=str(error))
    if event.kind == "agent":
        return voice("progress-reply", seconds=f"{event.seconds:.1f}", tokens=event.output_tokens)
    if event.kind == "tool":
        return f"{_on_one_line(event.input.get('code', ''))[: DETAIL_CHARS // 4]} → {output.get('printed', '')}"
    if findings := output.get("findings"):
        return voice("progress-finding", finding=str(findings[0]))
    if output.get("sufficient"):
        return voice("progress-sufficient")
    if output.get("sufficient") is not None:
        return voice("progress-insufficient", reason=str(output.get("reason", "")))
    if "agreeing" in output:
        return voice("progress-votes", agreeing=len(output["agreeing"]), dissenting=len(output["dissenting"]))
    if "tables" in output:
        return voice("progress-read", files=output["files"], tables=output["tables"])
    if "statuses" in output:
        return ", ".join(output["statuses"])
    if "claims" in output:
        return voice("progress-claims", standing=output["claims"], refused=len(output["refused"]))
    if "left_out" in output:
        return voice("progress-left-out", count=len(output["left_out"]), columns=tuple(output["left_out"]))
    if "proposed" in output:
        return voice("progress-features", kept=len(output["kept"]), proposed=output["proposed"])
    if plan := output.get("plan"):
        return f"{len(plan)}. {plan[-1]}"
    return str(output.get("value") or output.get("action") or output.get("chosen") or output.get("status") or "")
