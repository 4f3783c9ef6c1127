"""Faults of the inputs that reach an answer. No other script can mend them."""

import re
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

import msgspec

from workbench.catalog.schema import File, Table
from workbench.checks.usage import named_columns, uses_whole_table
from workbench.lake.lake import Lake
from workbench.messages.message import Message, message
from workbench.sandbox.finding import Finding
from workbench.sandbox.script import Execution

MOST_FINDINGS = 5
SETTLED_BY = {"ambiguous dates": "--date-order (HTTP: date_order)", "ambiguous numbers": "--decimal (HTTP: decimal)"}


def check_inputs(lake: Lake, code: str, execution: Execution) -> list[Finding]:
    files, used = lake.files, execution.used
    doubts = doubts_about(lake, used, execution.loaded, lambda table: _columns_used(table, code, execution))
    findings = [Finding("inputs_whole", doubt, repairable=False) for doubt in doubts]
    return [*_unread_siblings(files, used), *_guessed_columns(files, set(used), code), *findings][:MOST_FINDINGS]


def doubts_about(
    lake: Lake, files: Sequence[str], tables: Sequence[str], columns: Callable[[Table], set[str]]
) -> list[Message]:
    """The readers' doubts that touch what was used: `files`, the `tables` loaded of them, and the `columns` of each."""
    loaded, opened = {table.name for name in tables for _, table in lake.tables[name]}, set(files)
    doubts = []
    for file in (file for file in lake.files if file.name in opened):
        places = [place for place, table in enumerate(file.tables) if table.name in loaded]
        for note in (note for note in file.notes if note.doubt):
            # A file that was opened raw may have been used in any part.
            about = [place for place in places or range(len(file.tables)) if place in note.tables or not note.tables]
            touched = any(not note.columns or columns(file.tables[place]) & set(note.columns) for place in about)
            if touched or not (note.tables or note.columns):
                doubts.append(message("common-about", subject=file.name, text=file.placed(note)))
    return doubts


def _columns_used(table: Table, code: str, execution: Execution) -> set[str]:
    names = {column.name for column in table.columns}
    statements = re.sub(r"(?m)^\s*#.*", "", code)
    if uses_whole_table(statements):
        return names
    return named_columns(names, statements, msgspec.json.decode(execution.value))


def _unread_siblings(files: list[File], used: list[str]) -> list[Finding]:
    """A total over monthly files is wrong when one month could not be read."""

    def family(name: str) -> tuple[str, str]:
        return str(PurePosixPath(name).parent), PurePosixPath(name).suffix

    def pattern(name: str) -> str:
        return re.sub(r"\d+", "", name)

    return [
        Finding(
            "inputs_whole", Message(f"{file.name} may belong in the answer, but could not be read: {file.error}"), False
        )
        for file in [file for file in files if file.error][:100]
        if sum(family(name) == family(file.name) for name in used) > 1 or pattern(file.name) in map(pattern, used)
    ]


def _guessed_columns(files: list[File], used: set[str], code: str) -> list[Finding]:
    """Where the file does not tell how to read a column, any script that uses it guesses, and all guess alike."""
    columns = (column for file in files if file.name in used for table in file.tables for column in table.columns)
    doubtful = {column.name: str(column.holds) for column in columns if column.holds in SETTLED_BY}
    statements = re.sub(r"(?m)^\s*#.*", "", code)
    return [
        Finding(
            "types",
            Message(f"The answer rests on {name!r}, a column of {doubt}. Settle it with {SETTLED_BY[doubt]}."),
            False,
        )
        for name, doubt in doubtful.items()
        if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", statements)
    ]
