"""A saved analysis, and its file: YAML, or JSON where the name ends in `.json`."""

import ast
import json
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from executors.record import Reading as Reading
from workbench.catalog.schema import ColumnType
from workbench.errors import InputError
from workbench.limits import MB

VERSION = 1
MOST_BYTES = 4 * MB
ADVICE = "Save one with `dsstar ask … --save FILE`."

Way = Literal["dmy", "mdy", "ymd", ".", ",", "text"]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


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

    version: Literal[1] = Field(description="Of this format")
    question: str
    format: str | None = None
    status: Literal["verified", "unverified"]
    reasons: list[str] = []
    plan: list[str]
    script: str
    reading: Reading = Reading()
    inputs: list[SavedInput]

    @field_validator("script", mode="before")
    @classmethod
    def _joined(cls, script: Any) -> Any:
        is_lines = isinstance(script, list) and all(isinstance(line, str) for line in script)
        return "\n".join(script) if is_lines else script

    def text(self, *, as_json: bool = False) -> str:
        """With each line of the script on a line of its own."""
        document = self.model_dump(exclude_defaults=True)
        if as_json:
            return json.dumps(document | {"script": self.script.split("\n")}, ensure_ascii=False, indent=2) + "\n"
        document["script"] = _Block(_trimmed(self.script))
        body = yaml.dump(document, Dumper=_Writer, allow_unicode=True, sort_keys=False, width=10**6)
        return f"# A dsstar analysis. Run it with: dsstar replay THIS_FILE DATA\n{body}"


def read_saved(path: Path) -> Saved:
    with path.open("rb") as file:
        return parse_saved(file.read(MOST_BYTES + 1), path.name)


def parse_saved(content: bytes, name: str) -> Saved:
    """Raises `InputError` for anything but a saved analysis of this version."""
    try:
        text = content.decode("utf-8-sig") if len(content) <= MOST_BYTES else ""
        document = json.loads(text) if text.lstrip().startswith("{") else yaml.load(text, _Reader)
        json.dumps(document, ensure_ascii=False, default=str).encode()  # escapes can spell what is not text
    except (ValueError, TypeError, yaml.YAMLError, RecursionError) as error:
        line = getattr(getattr(error, "problem_mark", None), "line", None)
        where = "" if line is None else f" (see line {line + 1})"
        raise InputError(f"{name} cannot be read as a saved analysis{where}. {ADVICE}") from None
    if not isinstance(document, dict) or "version" not in document:
        raise InputError(f"{name} is not a saved analysis. {ADVICE}")
    if document["version"] != VERSION:
        raise InputError(
            f"{name} is in version {document['version']!r:.20} of the format, not {VERSION}. Upgrade dsstar."
        )
    try:
        return Saved.model_validate(document)
    except ValidationError as error:
        problems = "; ".join(f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5])
        raise InputError(f"{name} is not a whole saved analysis ({problems}). {ADVICE}") from None


def _trimmed(script: str) -> str:
    """YAML cannot show spaces at the ends of lines in a block, so they go unless they are part of a string."""
    trimmed = "\n".join(line.rstrip() for line in script.split("\n"))
    try:
        return trimmed if ast.dump(ast.parse(trimmed)) == ast.dump(ast.parse(script)) else script
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return script


class _Block(str):
    """Text that is written line by line."""


class _Writer(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_data(self, data: Any) -> yaml.Node:
        if isinstance(data, _Block):
            return self.represent_scalar("tag:yaml.org,2002:str", str(data), style="|")
        return super().represent_data(data)


class _Reader(yaml.SafeLoader):
    def fetch_alias(self) -> None:
        raise yaml.YAMLError("A few aliases can stand for gigabytes.")
