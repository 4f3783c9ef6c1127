"""Each step of a run, live on standard error."""

import contextlib
import time

from rich.console import Console, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from app.cli.terminal import printable
from executors.record import Event


class Progress(contextlib.ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self._console, self._spinner = Console(stderr=True), Spinner("dots", "working")

    def __enter__(self) -> "Progress":
        self.enter_context(
            Live(console=self._console, get_renderable=self._status, transient=True, redirect_stdout=False)
        )
        return self

    def show(self, event: Event) -> None:
        role = event.output.get("asks")
        self._spinner.update(text=Text(f"the {role} is writing" if role else "working"))
        name = event.node if event.kind == "executor" else f"  [{event.node}]"
        branch = "" if event.attempt in ("main", "panel") else f" ({event.attempt})"
        detail = " ".join(printable(_detail(event)[:200]).split())
        line = Text.assemble((f"{name}{branch}".ljust(28), "cyan" if not branch else "dim"), (detail, "dim"))
        self._console.print(line, no_wrap=True, overflow="ellipsis")

    def _status(self) -> RenderableType:
        return self._spinner


class TrainingProgress(Progress):
    """With a bar for the budget, which stands still while the language model writes."""

    def __init__(self, budget: float, spent: float) -> None:
        super().__init__()
        self._budget, self._spent = budget, spent
        self._since: float | None = time.monotonic()

    def show(self, event: Event) -> None:
        self._spent, self._since = self._used(), None if event.output.get("asks") else time.monotonic()
        super().show(event)

    def _used(self) -> float:
        return self._spent + (time.monotonic() - self._since if self._since else 0)

    def _status(self) -> RenderableType:
        row, used = Table.grid(padding=(0, 1)), self._used()
        row.add_row(ProgressBar(self._budget, used, width=30), f"{used:.0f} of {self._budget:g} s", self._spinner)
        return row


def _detail(event: Event) -> str:
    output = event.output
    if error := output.get("error"):
        return f"error: {error}"
    if event.kind == "agent":
        return f"{event.seconds:.1f} s, {event.output_tokens} tokens"
    if findings := output.get("findings"):
        return f"finding: {findings[0]}"
    if output.get("sufficient") is not None:
        return "sufficient" if output["sufficient"] else f"insufficient: {output['reason']}"
    if waiting := output.get("waiting"):
        return f"waiting for {', '.join(waiting)}"
    if "agreeing" in output:
        return f"{len(output['agreeing'])} agree, {len(output['dissenting'])} dissent"
    if "tables" in output:
        return f"files: {output['files']}, tables: {output['tables']}"
    if "statuses" in output:
        return ", ".join(output["statuses"])
    if "claims" in output:
        return f"{output['claims']} stand, {len(output['refused'])} refused"
    if "left_out" in output:
        return f"left out: {', '.join(output['left_out']) or 'nothing'}"
    if "kept" in output:
        return f"{len(output['kept'])} of {output['proposed']} kept"
    if plan := output.get("plan"):
        return f"{len(plan)}. {plan[-1]}"
    return str(output.get("value") or output.get("action") or output.get("chosen") or output.get("status") or "")
