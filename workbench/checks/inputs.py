"""Faults of the inputs that reach an answer. No other script can mend them."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

from workbench.catalog.schema import File, Table
from workbench.checks.glimpse import glimpse
from workbench.checks.usage import named_columns, uses_whole_table
from workbench.lake.lake import Lake
from workbench.messages.message import Message, message
from workbench.sandbox.finding import Finding
from workbench.sandbox.script import Execution

MOST_FINDINGS = 5
ABOUT_ADDING_UP = ("layout-totals-kept", "layout-totals-disagree", "layout-broken-down-twice")
_READS_STORED_RESULTS = re.compile("read_excel|ExcelFile|data_only|calamine")
# It errs towards yes: whatever may look at more than one row.
_COMBINES_ROWS = re.compile(
    r"(?i)sum|mean|avg|average|max|min|count|len\(|size|shape|group|sort|order|largest|smallest|rank|median|quantile|std"
    r"|var|mode|unique|distinct|agg|pivot|describe|corr|prod\(|dot|any\(|all\(|tail|-1|for |while |import |[<>@]|np\."
)


def check_inputs(lake: Lake, code: str, execution: Execution) -> list[Finding]:
    files, used = lake.files, execution.used
    is_one_cell = not (execution.artifacts or execution.value.startswith(("[", "{")) or _COMBINES_ROWS.search(code))
    harmless = ABOUT_ADDING_UP if is_one_cell else ()
    doubts = doubts_about(lake, used, execution.loaded, lambda table: _columns_used(table, code, execution), harmless)
    findings = [Finding("inputs_whole", doubt, repairable=False) for doubt in doubts]
    return [*_unread_siblings(files, used), *findings, *_raw_formulas(files, code, execution)][:MOST_FINDINGS]


def doubts_about(
    lake: Lake,
    files: Sequence[str],
    tables: Sequence[str],
    columns: Callable[[Table], set[str]],
    harmless: Sequence[str] = (),
) -> list[Message]:
    """The readers' doubts that touch what was used: `files`, the `tables` loaded of them, and the `columns` of each."""
    loaded, opened = {table.name for name in tables for _, table in lake.tables[name]}, set(files)
    doubts = []
    for file in (file for file in lake.files if file.name in opened):
        places = [place for place, table in enumerate(file.tables) if table.name in loaded]
        for note in (note for note in file.notes if note.doubt and note.message.code not in harmless):
            # A file that was opened raw may have been used in any part.
            about = [place for place in places or range(len(file.tables)) if place in note.tables or not note.tables]
            touched = any(not note.columns or columns(file.tables[place]) & set(note.columns) for place in about)
            if touched or not (note.tables or note.columns):
                doubts.append(message("common-about", subject=file.name, text=file.placed(note)))
    return [*doubts, *lake.group_doubts(tables, columns)]


def _columns_used(table: Table, code: str, execution: Execution) -> set[str]:
    names = {column.name for column in table.columns}
    statements = _statements(code)
    if uses_whole_table(statements):
        return names
    return named_columns(names, statements, glimpse(execution.value))


def _unread_siblings(files: list[File], used: list[str]) -> list[Finding]:
    """A total over monthly files is wrong when one month could not be read."""

    def family(name: str) -> tuple[str, str]:
        return str(PurePosixPath(name).parent), PurePosixPath(name).suffix

    def pattern(name: str) -> str:
        return re.sub(r"\d+", "", name)

    families, patterns = Counter(map(family, used)), set(map(pattern, used))
    return [
        Finding("inputs_whole", message("script-unread-sibling", file=file.name, error=file.error), repairable=False)
        for file in files
        if file.error and (families[family(file.name)] > 1 or pattern(file.name) in patterns)
    ]


def _raw_formulas(files: list[File], code: str, execution: Execution) -> list[Finding]:
    """Formulas that only our reader calculated are zeros or gaps to any other."""
    if not _READS_STORED_RESULTS.search(code):
        return []
    return [
        Finding("inputs_whole", message("script-raw-formulas", file=file.name, table=repr(file.tables[0].name)))
        for file in files
        if file.name in execution.used
        and file.tables
        and not any(table.name in execution.loaded for table in file.tables)
        and any(note.message.code == "workbook-calculated" for note in file.notes)
    ]


def _statements(code: str) -> str:
    return "\n".join(line for line in code.split("\n") if not line.lstrip().startswith("#"))
