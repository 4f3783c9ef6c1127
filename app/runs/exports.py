"""A finished run in the forms that users take away: a program, a notebook, and tables."""

from typing import Any

from pydantic import BaseModel, Field

from executors.record import Run
from workbench.checks.differences import SideBySide, side_by_side, tables_of
from workbench.export.notebook import notebook
from workbench.export.program import Program, export
from workbench.runner.workspace import Workspace
from workbench.text.spreadsheets import Sheet, sheets_of

PROGRAM_FILE, NOTEBOOK_FILE = "program.py", "notebook.ipynb"
BRIEF_ROWS, BRIEF_CHARS = 100, 20_000


class Rows(BaseModel):
    """Some rows of one of a result's tables."""

    name: str = Field(description="The label of this part of the result, where it has several")
    columns: list[str] = Field(description="A column that the result leaves unnamed has an empty name")
    rows: list[list[Any]]
    total: int

    @classmethod
    def of(cls, sheet: Sheet, offset: int = 0, limit: int = BRIEF_ROWS) -> "Rows":
        return cls(
            name=sheet.name, columns=sheet.columns, rows=sheet.rows[offset : offset + limit], total=len(sheet.rows)
        )


class Brief(Run):
    """A run whose size does not grow with its result: `value` is null where `sheets` has its first rows."""

    sheets: list[Rows] = Field(default=[], description="With `brief=true`: the first rows of each table of the result")
    alternatives: list[SideBySide | None] = Field(
        default=[], description="With `brief=true`: for each assumption, the result beside that of the other reading"
    )


def briefly(run: Run) -> Brief:
    sheets = sheets_of(run.value, run.headings) if run.kind == "analysis" else []
    value = None if sheets else run.value[:BRIEF_CHARS] if isinstance(run.value, str) else run.value
    charts: list[dict[str, Any]] = [chart if chart.get("form") else chart | {"series": []} for chart in run.charts]
    changes: dict[str, Any] = {"value": value, "charts": charts, "sheets": list(map(Rows.of, sheets))}
    changes["alternatives"] = [_beside(run, assumption.otherwise) for assumption in run.assumptions]
    return Brief.model_construct(**dict(run) | changes)


def _beside(run: Run, otherwise: Any) -> SideBySide | None:
    if otherwise is None or run.value is None:
        return None
    return side_by_side(tables_of(run.value, run.headings), tables_of(otherwise, run.headings))


def brief_json(stored: str) -> str:
    """Of a stored run, or of its stored brief form."""
    run = Brief.model_validate_json(stored)
    return stored if "sheets" in run.model_fields_set else briefly(run).model_dump_json()


def has_script(run: Run) -> bool:
    return run.kind == "analysis" and run.status in ("verified", "unverified")


async def program_of(run: Run, workspace: Workspace, data: str = "data") -> Program:
    return await export(workspace, run.asked, run.code, run.tables, [chart["file"] for chart in run.charts], data)


async def exported(run: Run, workspace: Workspace) -> dict[str, str]:
    """The program and the notebook, by their names."""
    program = await program_of(run, workspace)
    book = notebook(program, run.status, run.plan, run.files, run.voice)
    return {PROGRAM_FILE: program.text(), NOTEBOOK_FILE: book}
