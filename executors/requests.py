"""Builds each model request from Shared State alone, within the model's context."""

from typing import Any

import msgspec

from executors import budget
from executors.model import ModelRequest, Turn
from executors.node import Visit
from executors.state import Trial
from prompts import small
from prompts.answer import write_answer
from prompts.render import render
from workbench.checks.fields import parse_fields
from workbench.errors import InputError
from workbench.text.tokens import clip, estimate


def ask(visit: Visit, role: str, **variables: Any) -> ModelRequest:
    question, briefing = visit.question, visit.briefing
    variables |= {
        "language": "Japanese" if visit.japanese else "the question's language",
        "format": question.format,
        "fields": list(parse_fields(question.format or "")),
        "outputs": briefing.outputs,
        "libraries": briefing.libraries,
    }
    if visit.seams.small and role != "baseline":
        wording = small.wording(role, question.asked, briefing.description, variables)
    else:
        wording = small.Wording(render("system", libraries=briefing.libraries), render(role, **variables))
    return in_context(visit, role, wording)


def in_context(visit: Visit, role: str, wording: small.Wording) -> ModelRequest:
    """A request that opens like every other of this run, so that providers can cache the opening."""
    question, briefing = visit.question, visit.briefing
    context = render(
        "context",
        description=briefing.description,
        knowledge=briefing.knowledge,
        query=question.asked,
        format=question.format,
    )
    room = budget.prompt_tokens(visit.seams.model.profile) - estimate(wording.system) - estimate(context)
    if room < min(200, estimate(wording.task)):
        raise InputError("The question is too long for the model. Shorten it, or raise DSSTAR_CONTEXT_TOKENS.")
    return worded(role, wording, f"{context}\n\n{clip(wording.task, room)}")


def worded(role: str, wording: small.Wording, user: str) -> ModelRequest:
    messages = [Turn(role="system", content=wording.system), Turn(role="user", content=user)]
    return ModelRequest(
        role=role, messages=messages, prefill=wording.prefill, stop=wording.stop, max_tokens=wording.max_tokens
    )


def shown(visit: Visit, trial: Trial) -> str:
    """What came of a script, as a model is told of it."""
    execution = trial.execution
    if execution.declined:
        return f"The script says that the data cannot answer: {execution.declined}"
    tokens = budget.result_tokens(visit.seams.model.profile)
    if execution.error:
        return clip(str(execution.error), tokens)
    value = msgspec.json.decode(execution.value)
    parts = []
    if execution.printed and execution.printed != value:
        parts.append(f"Printed:\n{clip(execution.printed, tokens // 2)}")
    if value is not None:
        exact = len(execution.value) < 400 and not isinstance(value, str)
        parts.append(clip(execution.value if exact else write_answer(value, japanese=False), tokens))
    if execution.artifacts:
        parts.append(f"Files made: {', '.join(artifact.name for artifact in execution.artifacts[:20])}")
    if execution.charts != "[]":
        parts.append(f"Drawn: {clip(execution.charts[:20_000], tokens // 4)}")
    return "\n".join(parts) or "Nothing."


def problem(visit: Visit, trial: Trial) -> str:
    """Why a script cannot stand: its error, or the findings of the fixed checks."""
    if trial.execution.error:
        return shown(visit, trial)
    return "\n".join(str(finding.message) for finding in trial.execution.findings)
