"""The result file of an evaluation, and its summary."""

import contextlib
import importlib.metadata
import math
import os
import platform
import re
import statistics
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError, computed_field

from app.evaluation.scoring import Stage
from executors.record import Assumption, Status, Usage
from workbench.errors import InputError
from workbench.messages.message import Message, message

LIBRARIES = "dsstar agent-framework-core llama-cpp-python pandas numpy scipy scikit-learn statsmodels duckdb pyarrow"


class Program(BaseModel):
    """What more is known where the task asked for a program."""

    scored: bool  # a figure is not, without a judge
    domain: str | None
    similarity: float | None  # CodeBERTScore
    attempts: list[bool] = []  # whether each succeeded
    rubric: dict[str, tuple[float, float]] | None = None  # model-labelled: the points earned and possible, by stage


class Scored(BaseModel):
    id: str
    question: str
    expected: Any
    given: Any
    right: bool
    status: Status
    ran: bool  # a script ran to its end
    stage: Stage | None  # where a wrong answer went wrong
    reasons: list[str]
    code: str
    usage: Usage
    program: Program | None = None
    warned: bool | None = None  # of another agent, which has no `verified`: whether it showed an error or a limit
    waits_to_answer: int | None = None  # the longest chain of model calls, until the first answer showed
    waits_to_verdict: int | None = None
    assumptions: list[Assumption] = []
    right_otherwise: bool = False  # an assumption's other value is the right one

    @property
    def silently_wrong(self) -> bool:
        warned = self.status != "verified" if self.warned is None else self.warned
        return self.scored and not (self.right or warned or self.right_otherwise)

    @property
    def scored(self) -> bool:
        return self.program is None or self.program.scored

    @property
    def verdict(self) -> Message:
        if self.right or not self.scored:
            return message("eval-right" if self.right else "eval-not-scored")
        return message("eval-wrong-in", stage=self.stage) if self.stage else message("eval-wrong")


class Results(BaseModel):
    version: Literal[1] = 1
    setup: dict[str, Any]  # what was asked for; an evaluation resumes only with the same
    environment: dict[str, str]
    tasks: list[Scored] = []

    @property
    def label(self) -> str:
        return str(self.setup.get("programs") or self.setup["mode"])

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> dict[str, Any]:
        tasks, count = self.tasks, len(self.tasks)
        right, scored = sum(task.right for task in tasks), sum(task.scored for task in tasks)
        verified = [task for task in tasks if task.status == "verified" and task.scored]
        wrong = sum(not task.right for task in verified)
        seconds = [task.usage.seconds for task in tasks]
        tokens = sum(task.usage.input_tokens + task.usage.output_tokens for task in tasks)
        costs = [task.usage.cost for task in tasks if task.usage.cost is not None]
        return {
            "tasks": count,
            "right": right,
            "accuracy": _ratio(right, scored),
            "accuracy_interval": interval(right, scored),
            "verified": len(verified),
            "verified_share": _ratio(len(verified), scored),
            "wrong_among_verified": _ratio(wrong, len(verified)),
            "wrong_among_verified_interval": interval(wrong, len(verified)),
            "verified_among_right": _ratio(len(verified) - wrong, right),
            "silently_wrong": sum(task.silently_wrong for task in tasks),
            "right_otherwise": sum(task.right_otherwise and not task.right for task in tasks),
            "assumption_share": _ratio(sum(bool(task.assumptions) for task in tasks), count),
            "waits_to_answer": _mean(task.waits_to_answer for task in tasks),
            "waits_to_verdict": _mean(task.waits_to_verdict for task in tasks),
            "valid_execution_rate": _ratio(sum(task.ran for task in tasks), count),
            "calls_per_task": _ratio(sum(task.usage.calls for task in tasks), count),
            "tokens_per_task": _ratio(tokens, count),
            "tokens_per_right_answer": _ratio(tokens, right),
            "median_seconds": statistics.median(seconds) if seconds else None,
            "seconds_per_right_answer": _ratio(sum(seconds), right),
            "cost": sum(costs) if costs else None,
            "failures": dict(Counter(task.stage for task in tasks if task.stage).most_common()),
        } | _of_programs([task.program for task in tasks if task.program])

    @classmethod
    def read(cls, path: Path) -> "Results":
        try:
            return cls.model_validate_json(path.read_bytes())
        except ValidationError:
            raise InputError("eval-not-results", path=str(path)) from None

    def resume(self, path: Path) -> None:
        """Take over the tasks that `path` holds, if it exists, but those that the environment failed."""
        if path.exists():
            kept = Results.read(path)
            if (kept.setup, kept.environment["model"]) != (self.setup, self.environment["model"]):
                raise InputError("eval-other-setup", path=str(path))
            self.tasks = [task for task in kept.tasks if task.stage != "environment"]

    def of(self, ids: Iterable[str]) -> "Results":
        """With only these tasks, in this order."""
        tasks = {task.id: task for task in self.tasks}
        return self.model_copy(update={"tasks": [tasks[each] for each in ids if each in tasks]})

    def write(self, path: Path) -> None:
        """Whole or not at all, so that an interrupted evaluation loses at most its last task."""
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.{os.getpid()}")
        draft.write_text(self.model_dump_json(indent=1), "utf-8")
        draft.replace(path)


def _of_programs(programs: list[Program]) -> dict[str, Any]:
    if not programs:
        return {}
    rubrics = [program.rubric for program in programs if program.rubric]

    def share(stages: list[tuple[float, float]]) -> float:
        return sum(earned for earned, _ in stages) / (sum(possible for _, possible in stages) or 1)

    stages = dict.fromkeys(stage for rubric in rubrics for stage in rubric)
    return {
        "not_scored": sum(not program.scored for program in programs),
        "codebert_score": _mean(program.similarity for program in programs),
        "model_labelled_rubric": _ratio(sum(share(list(rubric.values())) for rubric in rubrics), len(rubrics)),
        "model_labelled_stages": {
            stage: round(share([r[stage] for r in rubrics if stage in r]), 4) for stage in stages
        },
    }


def interval(hits: int, count: int) -> list[float] | None:
    """Wilson's 95% interval, which holds for small samples and for shares near 0 or 1."""
    if not count:
        return None
    z = statistics.NormalDist().inv_cdf(0.975)
    reach = z * math.sqrt(hits * (count - hits) / count + z * z / 4)
    return [round(abs(hits + z * z / 2 + side * reach) / (count + z * z), 4) for side in (-1, 1)]


def environment(model: str) -> dict[str, str]:
    processor = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    facts = {
        "model": model,
        "processor": f"{processor[1] if processor else 'unknown'}, {platform.machine()}, {os.cpu_count()} cores",
        "python": platform.python_version(),
    }
    for library in LIBRARIES.split():
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            facts[library] = importlib.metadata.version(library)
    return facts


def compare(before: Results, after: Results) -> dict[str, Any]:
    """What differs in environment and set-up, then each shared task whose outcome changed."""
    earlier = {task.id: task for task in before.tasks}
    pairs = [(earlier[task.id], task) for task in after.tasks if task.id in earlier]
    if not pairs:
        raise InputError("eval-nothing-in-common")
    gained = [new.id for old, new in pairs if new.right and old.scored and not old.right]
    lost = [new.id for old, new in pairs if old.right and new.scored and not new.right]
    changes = len(gained) + len(lost)
    tail = sum(math.comb(changes, k) for k in range(min(len(gained), len(lost)) + 1))
    ours, theirs = before.environment | before.setup, after.environment | after.setup
    return {
        "differences": {
            key: [ours.get(key), theirs.get(key)] for key in ours | theirs if ours.get(key) != theirs.get(key)
        },
        "before": before.of(old.id for old, _ in pairs).summary,
        "after": after.of(new.id for _, new in pairs).summary,
        "gained": gained,
        "lost": lost,
        "p_value": min(1.0, 2 * tail / 2**changes),  # the exact sign test: how likely such a split is by chance
        "changed": [
            {"id": new.id, "before": _outcome(old), "after": _outcome(new)}
            for old, new in pairs
            if (old.right, old.status) != (new.right, new.status)
        ],
    }


def _outcome(task: Scored) -> dict[str, Any]:
    return task.model_dump(include={"right", "status", "given"}) | {"scored": task.scored}


def _mean(figures: Iterable[float | None]) -> float | None:
    known = [figure for figure in figures if figure is not None]
    return _ratio(sum(known), len(known))


def _ratio(part: float, whole: int) -> float | None:
    return round(part / whole, 4) if whole else None
