"""What was read from some data, in a size that an agent's context can take."""

import json
from typing import Any

from pydantic import BaseModel, Field

from dsstar.records import Description
from dsstar.summary import cut, lines, small

MOST_CHARS = 16_000
MOST_COLUMNS, MOST_FILES = 80, 100


class Table(BaseModel):
    name: str
    rows: int
    columns: dict[str, str] = Field(description="The type of each, by name")
    total_columns: int


class File(BaseModel):
    name: str
    error: str | None = Field(description="Why it cannot be read")
    doubts: list[str] = Field(description="Why a number from it may be wrong")
    tables: list[Table]


class Described(BaseModel):
    files: list[File]
    total_files: int
    truncated: bool = Field(description="Whether some was left out. Describe one file to see more of it")


def described(description: Description) -> Described:
    """Names and types, and no sample of the cells."""
    files, room, truncated = [], MOST_CHARS, len(description["files"]) > MOST_FILES
    for file in description["files"][:MOST_FILES]:
        doubts = lines([doubt["text"] for doubt in file["doubts"]])
        shown = File(name=cut(file["name"]), error=small(file["error"]), doubts=doubts, tables=[])
        if (room := room - len(shown.model_dump_json())) < 0:
            break
        files.append(shown)
        for table in map(_table, file["tables"]):
            if (room := room - len(json.dumps(table.model_dump(), ensure_ascii=False))) < 0:
                break
            shown.tables.append(table)
            truncated |= table.total_columns > len(table.columns)
    return Described(files=files, total_files=len(description["files"]), truncated=truncated or room < 0)


def _table(table: dict[str, Any]) -> Table:
    columns = {cut(column["name"], 100): column["type"] for column in table["columns"][:MOST_COLUMNS]}
    return Table(name=cut(table["name"]), rows=table["rows"], columns=columns, total_columns=len(table["columns"]))
