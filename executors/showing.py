"""What the trace tells of a script and of a dissent, so that the page can show them as they come."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import msgspec

from executors.state import Trial
from workbench.checks.differences import side_by_side, tables_of
from workbench.messages.message import Message
from workbench.sandbox.script import Execution
from workbench.text.spreadsheets import sheets_of

MOST_EARLY_CHARS = 20_000  # a longer result is shown as text until the run has ended


def early_result(execution: Execution) -> dict[str, Any] | None:
    """As a brief run has it. None where only the answer's text tells it whole."""
    if execution.declined or execution.corrections or execution.absent or len(execution.value) > MOST_EARLY_CHARS:
        return None
    value = msgspec.json.decode(execution.value)
    sheets = [asdict(sheet) | {"total": len(sheet.rows)} for sheet in sheets_of(value, execution.headings)]
    charts = msgspec.json.decode(execution.charts) if len(execution.charts) <= MOST_EARLY_CHARS else []
    return {
        "value": None if sheets else value,
        "sheets": sheets,
        "charts": [each for each in charts if each.get("form")],
    }


def lines_named(error: Message | None) -> Iterator[int]:
    """The script's lines that an error points to."""
    for name, value in error.values if error else ():
        if isinstance(value, Message):
            yield from lines_named(value)
        elif name == "line" and error and error.code == "script-line" and str(value).isdecimal():
            yield int(str(value))


def disagreement(ours: Trial, theirs: Trial) -> dict[str, Any] | None:
    """None where they differ in something else than their values, such as a file or a chart."""
    executions = (ours.execution, theirs.execution)
    if any(each.value == "null" for each in executions):
        return None
    tables = [tables_of(msgspec.json.decode(each.value), each.headings) for each in executions]
    both = side_by_side(*tables)
    if not any(marks for table in (*both.ours, *both.theirs) for marks in table.marks):
        return None
    assumptions = [each.text for each in theirs.execution.assumptions]
    return asdict(both) | {"code": theirs.code, "assumptions": assumptions}
