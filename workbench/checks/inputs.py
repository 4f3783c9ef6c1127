"""Faults of the inputs that reach an answer. No other script can mend them."""

import re
from pathlib import PurePosixPath

from workbench.catalog.schema import File
from workbench.checks.finding import Finding

MOST_FINDINGS = 5
SETTLED_BY = {"ambiguous dates": "--date-order (HTTP: date_order)", "ambiguous numbers": "--decimal (HTTP: decimal)"}


def check_inputs(files: list[File], used: list[str], code: str) -> list[Finding]:
    """`used` names the files that the script read."""
    return [*_unread_siblings(files, used), *_guessed_columns(files, set(used), code)][:MOST_FINDINGS]


def _unread_siblings(files: list[File], used: list[str]) -> list[Finding]:
    """A total over monthly files is wrong when one month could not be read."""

    def family(name: str) -> tuple[str, str]:
        return str(PurePosixPath(name).parent), PurePosixPath(name).suffix

    def pattern(name: str) -> str:
        return re.sub(r"\d+", "", name)

    return [
        Finding("inputs_whole", f"{file.name} may belong in the answer, but could not be read: {file.error}", False)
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
            "types", f"The answer rests on {name!r}, a column of {doubt}. Settle it with {SETTLED_BY[doubt]}.", False
        )
        for name, doubt in doubtful.items()
        if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", statements)
    ]
