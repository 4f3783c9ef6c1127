"""A saved analysis, and its file: YAML, or JSON where the name ends in `.json`."""

import ast
import json
from pathlib import Path
from typing import Annotated, Any, Final, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, FailFast, Field, NonNegativeInt, ValidationError, field_validator

from app.store import yaml_text
from executors.record import Reading
from workbench.catalog.schema import ColumnType
from workbench.errors import InputError
from workbench.limits import MB
from workbench.messages.message import verbatim
from workbench.sandbox.parameters import Kind

VERSION: Final = 2
MOST_BYTES = 4 * MB

Item = TypeVar("Item")
Items = Annotated[list[Item], FailFast()]  # a file can hold a million wrong ones, and listing them takes seconds
Way = Literal["dmy", "mdy", "ymd", ".", ",", "text"]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class ColumnFacts(_Strict):
    """Counts are of rows."""

    blank: NonNegativeInt = 0
    blank_periods: NonNegativeInt = Field(default=0, description="The months or parts in which it is mostly blank")
    respelt: NonNegativeInt = Field(default=0, description="Written in a less usual spelling of another value")
    sizes: tuple[float, float] | None = Field(default=None, description="The usual range of its figures, to one digit")
    sought: dict[str, NonNegativeInt] = Field(default={}, description="For each value that the script itself names")


class Join(_Strict):
    """`column` refers to the `key` of another input."""

    column: str
    input: int = Field(description="Its place among `inputs`, from 0")
    key: str
    unmatched: NonNegativeInt = Field(default=0, description="The rows that found no key")
    parent_unmatched: float | None = Field(
        default=None, ge=0, le=1, description="The share of keys that no row refers to, where as a rule each has some"
    )


class Facts(_Strict):
    """What held in an input when the analysis was saved."""

    rows: NonNegativeInt
    keys: Items[str] = Field(default=[], description="The columns that had no value twice")
    repeated_rows: NonNegativeInt = 0
    has_gaps: bool = Field(default=False, description="Whether months or parts were missing or empty even then")
    columns: dict[str, ColumnFacts] = {}
    joins: Items[Join] = []
    beside: Items[str] = Field(default=[], description="The tables of its kind that the script did not read")


class SavedInput(_Strict):
    """One input of the script."""

    use: Literal["table", "group", "file", "listed"] = Field(
        description="The script loads a table, loads a group of alike tables, opens a file by name, or lists files"
    )
    table: str | None = None
    file: str | None = None
    kind: str
    sheet: str | None = None
    encoding: str | None = None
    columns: dict[str, ColumnType] = Field(default={}, description="What the script needs")
    other_columns: dict[str, ColumnType] = Field(default={}, description="These help to recognise the table")
    read_as: dict[str, Way] = Field(default={}, description="Each column's date order or decimal mark, or `text`")
    units: dict[str, str] = {}
    facts: Facts | None = None

    @field_validator("file")
    @classmethod
    def _stays_in_its_folder(cls, name: str | None) -> str | None:
        parts = name.split("/") if name is not None else []
        if any(part in ("", ".", "..") or "\0" in part or len(part.encode()) > 255 for part in parts):
            raise ValueError("it must be a plain path below the data folder")
        return name

    @property
    def label(self) -> str:
        return self.table or self.file or self.kind


class Saved(_Strict):
    """All that a replay needs. It holds no cell, time or ID, so saving the same analysis again changes nothing."""

    version: Literal[1, 2] = Field(description="Of this format")
    question: str
    format: str | None = None
    status: Literal["verified", "unverified"]
    reasons: Items[str] = Field(default=[], description="Only in files of version 1; they may quote cells")
    empty: bool = Field(default=False, description="Whether the result was empty, so that it may be so again")
    plan: Items[str]
    script: str
    parameters: dict[str, Kind] = Field(default={}, description="The types of those whose default the script computes")
    expect: Items[str] = Field(default=[], description="Python conditions on `value`, which run confined")
    reading: Reading = Reading()
    inputs: Items[SavedInput]

    @field_validator("script", mode="before")
    @classmethod
    def _joined(cls, script: Any) -> Any:
        is_lines = isinstance(script, list) and all(isinstance(line, str) for line in script)
        return "\n".join(script) if is_lines else script

    def text(self, *, as_json: bool = False) -> str:
        """With each line of the script on a line of its own."""
        document = self.model_dump(mode="json", exclude_defaults=True)
        if as_json:
            return json.dumps(document | {"script": self.script.split("\n")}, ensure_ascii=False, indent=2) + "\n"
        document["script"] = yaml_text.Block(_trimmed(self.script))
        body = yaml_text.dump(document)
        return f"# A dsstar analysis. Run it with: dsstar replay THIS_FILE DATA\n{body}"


def read_saved(path: Path) -> Saved:
    with path.open("rb") as file:
        return parse_saved(file.read(MOST_BYTES + 1), path.name)


def parse_saved(content: bytes, name: str) -> Saved:
    """Raises `InputError` for anything but a saved analysis of a known version."""
    try:
        document = yaml_text.load(content if len(content) <= MOST_BYTES else b"")
    except yaml_text.NotYaml as error:
        raise InputError("saved-unreadable", file=name, line=error.line) from None
    if not isinstance(document, dict) or "version" not in document:
        raise InputError("saved-something-else", file=name)
    if document["version"] not in range(1, VERSION + 1):
        raise InputError("saved-newer", file=name, version=f"{document['version']!r:.20}", known=VERSION)
    try:
        return Saved.model_validate(document)
    except ValidationError as error:
        problems = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5])
        raise InputError("saved-incomplete", file=name, problems=verbatim(problems)) from None


def _trimmed(script: str) -> str:
    """YAML cannot show spaces at the ends of lines in a block, so they go unless they are part of a string."""
    trimmed = "\n".join(line.rstrip() for line in script.split("\n"))
    try:
        return trimmed if ast.dump(ast.parse(trimmed)) == ast.dump(ast.parse(script)) else script
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return script
