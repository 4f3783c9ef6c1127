"""A result for another agent: structured, and small enough for its context whatever the result's size."""

import json
from typing import Any, Literal

from pydantic import BaseModel, Field

from dsstar.result import Result
from dsstar.tables import Table

TEXT_CHARS, LINE_CHARS, VALUE_CHARS, TABLE_CHARS = 4_000, 400, 2_000, 8_000
MOST_LINES, MOST_TABLES, MOST_ROWS, MOST_COLUMNS = 10, 5, 50, 40

ADVICE = (
    "`status` is `verified` only if every check passed and an independent script agreed. If it is `unverified`, tell "
    "the user the `reasons`. Always pass on the `assumptions`."
)


class Rows(BaseModel):
    name: str = Field(description="Empty where the result is this one table")
    columns: list[str]
    rows: list[list[Any]] = Field(description="The first rows")
    total_rows: int


class Assumed(BaseModel):
    text: str = Field(description="A reading that the question or the data left open")
    otherwise: Any = Field(description="The result under the other reading")


class Summary(BaseModel):
    id: str = Field(description="Of the run, for a follow-up")
    status: Literal["verified", "unverified", "failed", "cancelled"]
    answer: str = Field(description="Text for a person")
    value: Any = Field(description="The result itself; null if it is too large, and then `tables` has its start")
    tables: list[Rows] = Field(description="Only where `value` was too large")
    truncated: bool = Field(description="Whether some of the result was left out. Ask for an aggregate to see it all")
    reasons: list[str] = Field(description="Why it is not verified")
    assumptions: list[Assumed]
    notes: list[str] = Field(description="How the data was read")
    parameters: dict[str, Any] = Field(description="The values that were used, which a replay may set")
    as_of: str | None = Field(description="When the data was taken from its source")
    code: str = Field(description="The script that gave the result")
    artifacts: list[str] = Field(description="The files that it made")


def summary_of(result: Result) -> Summary:
    fits = _size(result.value) <= VALUE_CHARS
    tables = [] if fits else list(result.plain_tables.items())
    shown = tables[:MOST_TABLES]
    rows = [_rows(name, table, TABLE_CHARS // len(shown)) for name, table in shown]
    is_whole = [each.name for each in rows] == [""] and rows[0].rows == shown[0][1].rows
    run = result.to_dict()
    return Summary(
        id=result.id,
        status=result.status,
        answer=cut(result.answer, TEXT_CHARS),
        value=result.value if fits else None,
        tables=rows,
        truncated=not fits and not is_whole,
        reasons=lines(result.reasons),
        assumptions=[
            Assumed(text=cut(each["text"]), otherwise=small(each["otherwise"]))
            for each in result.assumptions[:MOST_LINES]
        ],
        notes=lines(result.notes),
        parameters={name: small(value) for name, value in list(run.get("parameters", {}).items())[:MOST_COLUMNS]},
        as_of=run.get("as_of"),
        code=cut(result.code, TEXT_CHARS),
        artifacts=lines([artifact["name"] for artifact in result.artifacts]),
    )


def cut(text: str, most: int = LINE_CHARS) -> str:
    return text if len(text) <= most else f"{text[:most]}…"


def lines(texts: list[str]) -> list[str]:
    more = [f"… (+{len(texts) - MOST_LINES})"] if len(texts) > MOST_LINES else []
    return [*map(cut, texts[:MOST_LINES]), *more]


def small(value: Any) -> Any:
    if isinstance(value, str):
        return cut(value)
    return value if _size(value) <= LINE_CHARS else cut(json.dumps(value, ensure_ascii=False))


def _rows(name: str, table: Table, room: int) -> Rows:
    rows = []
    for row in table.rows[:MOST_ROWS]:
        cells = list(map(small, row[:MOST_COLUMNS]))
        if (room := room - _size(cells)) < 0:
            break
        rows.append(cells)
    columns = [cut(column, 80) for column in table.columns[:MOST_COLUMNS]]
    return Rows(name=cut(name, 80), columns=columns, rows=rows, total_rows=len(table.rows))


def _size(value: Any) -> int:
    return len(json.dumps(value, ensure_ascii=False))


class Recent(dict[str, Result]):
    """The latest results by their IDs, for an agent to follow up."""

    MOST = 50

    def keep(self, result: Result) -> Result:
        self[result.id] = result
        if len(self) > self.MOST:
            del self[next(iter(self))]
        return result
