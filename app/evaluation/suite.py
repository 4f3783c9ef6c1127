"""Task suites: one JSON object a line."""

import hashlib
import random
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from workbench.errors import InputError

ROWS = "rows"  # the type of a task that has reference queries


class Task(BaseModel):
    """The product gets the question, its data, `format` and `knowledge`. Further fields are kept for a scorer."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    id: str
    question: str
    files: list[str] = []  # relative to the suite
    database: Annotated[str, Field(pattern=r"^\w[\w.-]*$")] | None = None
    format: str | None = None
    knowledge: str | None = None
    type: str
    answer: Any
    queries: list[str] | None = None  # in place of `type` and `answer`: what any of these gives at the time is right

    @model_validator(mode="before")
    @classmethod
    def _with_queries(cls, fields: Any) -> Any:
        has_queries = isinstance(fields, dict) and "queries" in fields and "answer" not in fields
        return fields | {"type": ROWS, "answer": None} if has_queries else fields

    @model_validator(mode="after")
    def _has_data(self) -> "Task":
        if not self.database and (self.type == ROWS or not self.files):
            raise ValueError("it needs `files`, or a `database` for its `queries`")
        return self


def suite_file(path: Path) -> Path:
    return path / "tasks.jsonl" if path.is_dir() else path


def suite_name(path: Path) -> str:
    """With a digest of its tasks, so that results of an edited suite are not resumed."""
    return f"{path.resolve().parent.name}/{path.name} {hashlib.sha256(path.read_bytes()).hexdigest()[:12]}"


def read_suite(path: Path) -> list[Task]:
    tasks = []
    for number, line in enumerate(path.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
        try:
            tasks += [Task.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            first = error.errors()[0]
            field = "".join(f"{part}: " for part in first["loc"])
            raise InputError("eval-bad-line", path=str(path), line=str(number), problem=field + first["msg"]) from None
    if not tasks:
        raise InputError("eval-no-task", path=str(path))
    [(commonest, count)] = Counter(task.id for task in tasks).most_common(1)
    if count > 1:
        raise InputError("eval-same-id", path=str(path), count=count, id=repr(commonest))
    return tasks


def choose(tasks: list[Any], sample: int | None, seed: int) -> list[Any]:
    """A seeded sample, with the tasks on the same files together, as a user's questions come."""
    if sample is not None and sample < len(tasks):
        tasks = random.Random(seed).sample(tasks, sample)
    return sorted(tasks, key=lambda task: (task.files, task.id))
