"""What fixed code makes of a script's execution. A replay uses this too, so it imports no framework."""

from typing import get_args

import msgspec

from executors.record import Artifact, Assumption, Check, Question, Run
from prompts.answer import preview, write_answer
from workbench.checks.agreement import confirms
from workbench.checks.fields import fill, parse_fields
from workbench.checks.result import sole
from workbench.messages.message import listed as named
from workbench.messages.message import sentences
from workbench.messages.voice import Voice
from workbench.sandbox import script
from workbench.sandbox.finding import CheckName
from workbench.sandbox.script import Execution

MOST_FILES_NAMED = 20
OTHERWISE_ROWS = 12


def take_result(run: Run, execution: Execution, voice: Voice) -> None:
    """Give `run` all that comes of an execution that had no error."""
    run.value, run.charts = msgspec.json.decode(execution.value), msgspec.json.decode(execution.charts)
    run.files, run.tables, run.headings = execution.used, execution.loaded, execution.headings
    run.parameters = execution.parameters
    run.types = execution.types
    run.artifacts = listed(execution.artifacts)
    run.forecasts = [
        msgspec.json.decode(each.figures) | {"remarks": list(map(voice.say, each.remarks))}
        for each in execution.forecasts
    ]
    run.corrections = _corrections(execution, voice)
    run.assumptions = _open_readings(run.code, execution)
    run.answer = plain_answer(run, execution, voice)
    run.checks = [Check(name="script_ran", passed=True), *fixed_checks(execution, voice)]


def first_answer(question: Question, code: str, execution: Execution) -> str:
    """The answer as it shows while it is being checked."""
    run = Run(query=question.asked, status="running", code=code, assumptions=_open_readings(code, execution))
    return formatted(question.format, execution) or plain_answer(run, execution, question.voice)


def failure(execution: Execution, voice: Voice) -> str:
    code = "run-environment" if execution.fault == "environment" else "run-script-failed"
    return voice(code, detail=execution.error or "")


def listed(artifacts: list[script.Artifact]) -> list[Artifact]:
    return [Artifact(**msgspec.structs.asdict(artifact)) for artifact in artifacts]


def settle(run: Run) -> None:
    """A run with a result is verified only if every check passed and nothing else speaks against it."""
    run.reasons += [check.detail for check in run.checks if not check.passed and check.detail]
    run.status = "unverified" if run.reasons or not all(check.passed for check in run.checks) else "verified"


def fixed_checks(execution: Execution, voice: Voice) -> list[Check]:
    if execution.declined:
        return [Check(name="result", passed=False, detail=voice("run-declined", reason=execution.declined))]
    checks = []
    for name in get_args(CheckName):
        found = [finding.message for finding in execution.findings if finding.check == name]
        checks.append(Check(name=name, passed=not found, detail=voice.say(sentences(*found)) if found else ""))
    return checks


def formatted(wanted: str | None, execution: Execution) -> str | None:
    """The result in the format that was asked for, if it takes no model to put it so."""
    if not wanted or execution.declined:
        return None
    value = msgspec.json.decode(execution.value)
    return fill(wanted, value if parse_fields(wanted) else sole(value))


def plain_answer(run: Run, execution: Execution, voice: Voice) -> str:
    """What the question got wrong, the run's explanation, the result, and what it assumes."""
    about = f"{run.asked}\n{run.code}"
    parts = [*_corrections(execution, voice), run.explanation, result_text(execution, voice, about)]
    parts += ["\n".join(map(voice.say, each.remarks)) for each in execution.forecasts]
    for assumption in run.assumptions:
        other = write_answer(assumption.otherwise, voice, about, OTHERWISE_ROWS)
        if assumption.otherwise is None:
            parts.append(voice("run-assumed", text=assumption.text))
        else:
            between = "\n" if "\n" in other else " "
            parts.append(f"{voice('run-assumed', text=assumption.text)}\n{voice('run-otherwise')}{between}{other}")
    return "\n\n".join(filter(None, parts))


def result_text(execution: Execution, voice: Voice, about: str) -> str:
    if execution.declined:
        return voice("run-declined", reason=execution.declined)
    value, parts = preview(execution.value), []
    if value is not None or not execution.artifacts:
        parts.append(write_answer(value, voice, about))
    if execution.artifacts:
        parts.append(voice("run-files", names=named((each.name for each in execution.artifacts), MOST_FILES_NAMED)))
    return "\n\n".join(parts)


def _corrections(execution: Execution, voice: Voice) -> list[str]:
    return [*execution.corrections, *(voice.say(absent.said) for absent in execution.absent)]


def _open_readings(code: str, execution: Execution) -> list[Assumption]:
    """A reading that makes no difference to the result is not worth a reader's time."""
    own, readings = Execution(value=execution.value), []
    for each in execution.assumptions:
        other = Execution(value=each.otherwise)
        if each.otherwise == "null" or not (own.value == other.value or _alike(own, other, code)):
            readings.append(Assumption(text=each.text, otherwise=msgspec.json.decode(each.otherwise)))
    return readings


def _alike(one: Execution, other: Execution, code: str) -> bool:
    return confirms(one, code, other, code) and confirms(other, code, one, code)
