"""What fixed code makes of a script's execution. A replay uses this too, so it imports no framework."""

from typing import get_args

import msgspec

from executors.record import Artifact, Check, Run
from prompts.answer import write_answer
from prompts.phrases import say
from workbench.checks.fields import fill, parse_fields
from workbench.checks.result import sole
from workbench.messages.voice import Voice
from workbench.sandbox import script
from workbench.sandbox.finding import CheckName
from workbench.sandbox.script import Execution


def take_result(run: Run, execution: Execution, voice: Voice) -> None:
    """Give `run` all that comes of an execution that had no error."""
    japanese = voice.language == "ja"
    run.value, run.charts = msgspec.json.decode(execution.value), msgspec.json.decode(execution.charts)
    run.files, run.tables, run.headings = execution.used, execution.loaded, execution.headings
    run.artifacts = listed(execution.artifacts)
    run.answer = plain_answer(execution, japanese)
    run.checks = [Check(name="script_ran", passed=True), *fixed_checks(execution, japanese)]


def listed(artifacts: list[script.Artifact]) -> list[Artifact]:
    return [Artifact(**msgspec.structs.asdict(artifact)) for artifact in artifacts]


def settle(run: Run) -> None:
    """A run with a result is verified only if every check passed and nothing else speaks against it."""
    run.reasons += [check.detail for check in run.checks if not check.passed and check.detail]
    run.status = "unverified" if run.reasons or not all(check.passed for check in run.checks) else "verified"


def fixed_checks(execution: Execution, japanese: bool) -> list[Check]:
    if execution.declined:
        return [Check(name="result", passed=False, detail=say("declined", japanese, reason=execution.declined))]
    checks = []
    for name in get_args(CheckName):
        found = " ".join(str(finding.message) for finding in execution.findings if finding.check == name)
        checks.append(Check(name=name, passed=not found, detail=found and say("finding", japanese, detail=found)))
    return checks


def formatted(wanted: str | None, execution: Execution) -> str | None:
    """The result in the format that was asked for, if it takes no model to put it so."""
    if not wanted:
        return None
    value = msgspec.json.decode(execution.value)
    return fill(wanted, value if parse_fields(wanted) else sole(value))


def plain_answer(execution: Execution, japanese: bool) -> str:
    if execution.declined:
        return say("declined", japanese, reason=execution.declined)
    value = msgspec.json.decode(execution.value)
    parts = [write_answer(value, japanese)] if value is not None or not execution.artifacts else []
    if execution.artifacts:
        parts.append(say("files", japanese, names=", ".join(artifact.name for artifact in execution.artifacts[:20])))
    return "\n\n".join(parts)
