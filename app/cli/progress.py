"""Each step of a run, live on standard error."""

import contextlib

from rich.console import Console
from rich.text import Text

from app.cli.terminal import printable
from executors.record import Event


class Progress(contextlib.ExitStack):
    def __enter__(self) -> "Progress":
        self._console = Console(stderr=True)
        self._status = self.enter_context(self._console.status("working"))
        return self

    def show(self, event: Event) -> None:
        if role := event.output.get("asks"):
            self._status.update(Text(f"the {role} is writing"))
        name = event.node if event.kind == "executor" else f"  [{event.node}]"
        branch = "" if event.attempt in ("main", "panel") else f" ({event.attempt})"
        detail = " ".join(printable(_detail(event)[:200]).split())
        line = Text.assemble((f"{name}{branch}".ljust(28), "cyan" if not branch else "dim"), (detail, "dim"))
        self._console.print(line, no_wrap=True, overflow="ellipsis")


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
    if plan := output.get("plan"):
        return f"{len(plan)}. {plan[-1]}"
    return str(output.get("value") or output.get("action") or output.get("status") or "")
