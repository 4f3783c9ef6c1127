"""All definitions of a data set as one YAML file, to keep in git."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Final, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from app.definitions.content import Content, standing
from app.definitions.using import Agreed
from app.replay.saved import Items
from app.store import yaml_text
from workbench.errors import InputError
from workbench.limits import MB, Limits
from workbench.messages.message import verbatim

VERSION: Final = 1


class DefinitionsFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    version: Literal[1]
    definitions: Items[Content]


def written(contents: Sequence[Content]) -> str:
    document = {"version": VERSION, "definitions": [each.document() for each in contents]}
    return f"# The definitions of a dsstar data set.\n{yaml_text.dump(document)}"


def read(path: Path, limits: Limits) -> Agreed:
    """In a file, a definition's ID is made of what it is about."""
    with path.open("rb") as file:
        content = file.read(limits.max_request_mb * MB + 1)
    if len(content) > limits.max_request_mb * MB:
        raise InputError("definitions-large-file", most=limits.max_request_mb)
    return Agreed({each.subject: each for each in parsed(content, limits)})


def parsed(content: bytes, limits: Limits) -> list[Content]:
    """Raises `InputError`. An analysis that does not say what it was approved under takes the file's definitions."""
    try:
        document = yaml_text.load(content)
    except yaml_text.NotYaml as error:
        raise InputError("definitions-not-yaml", line=error.line) from None
    if not isinstance(document, dict) or "version" not in document:
        raise InputError("definitions-something-else")
    if isinstance(document["version"], int) and document["version"] > VERSION:
        raise InputError("definitions-newer", known=VERSION)
    try:
        contents = DefinitionsFile.model_validate(document).definitions
    except ValidationError as error:
        raise InputError("definitions-wrong", problems=verbatim(problems(error))) from None
    counts = Counter(each.subject for each in contents)
    if twice := next((each for each in contents if counts[each.subject] > 1), None):
        raise InputError("definitions-twice", text=twice.statement[:80])
    check_size(contents, limits)
    now = standing(contents)
    for each in contents:
        each.approved_under = (each.approved_under or now) if each.analysis else None
    return contents


def check_size(contents: Sequence[Content], limits: Limits) -> None:
    if len(contents) > limits.max_definitions:
        raise InputError("definitions-too-many", most=limits.max_definitions)
    if any(len(each.text) > limits.max_note_chars for each in contents):
        raise InputError("definitions-too-long", most=limits.max_note_chars)


def problems(error: ValidationError) -> str:
    """With entries counted from 1, as a person counts them."""
    said = []
    for each in error.errors()[:5]:
        where = ".".join(str(part + 1 if isinstance(part, int) else part) for part in each["loc"])
        said.append(": ".join(filter(None, [where, each["msg"].removeprefix("Value error, ")])))
    return "; ".join(said)
