"""Task suites: one JSON object a line."""

import hashlib
import random
from collections import Counter
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from workbench.errors import InputError


class Task(BaseModel):
    """Only `question`, `files` and `format` reach the product. Further fields are kept for a scorer."""

    model_config = ConfigDict(extra="allow", coerce_numbers_to_str=True)

    id: str
    question: str
    files: list[str] = Field(min_length=1)  # relative to the suite
    format: str | None = None
    type: str
    answer: Any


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
