"""Builds each prompt from Shared State alone, within the model's context."""

from collections.abc import Sequence
from typing import Any

from executors import budget
from executors.node import NodeContext
from executors.state import Trial
from prompts.answer import preview, write_answer
from prompts.prompt import Prompt
from prompts.render import render
from workbench.checks.fields import parse_fields
from workbench.errors import InputError
from workbench.messages.message import sentences
from workbench.messages.voice import ENGLISH
from workbench.text.tokens import clip, estimate

EXACT_CHARS = 400  # a shorter result is shown as JSON, with all its digits


def usual_variables(ctx: NodeContext) -> dict[str, Any]:
    """What any role's template may use."""
    question, briefing = ctx.question, ctx.briefing
    return {
        "language": "Japanese" if ctx.voice.language == "ja" else "the question's language",
        "format": question.format,
        "fields": list(parse_fields(question.format or "")),
        "defined": bool(briefing.definitions),
        "outputs": briefing.outputs,
        "libraries": briefing.libraries,
        "looks": ctx.seams.runner.show_values,
    }


def in_context(
    ctx: NodeContext, role: str, system: str, task: str, description: str | None = None, facts: Sequence[str] = ()
) -> Prompt:
    """`task` after the files and the question, which come first so that providers can cache them."""
    question, briefing = ctx.question, ctx.briefing
    context = render(
        "context",
        description=briefing.description if description is None else description,
        facts=facts,
        definitions=[each.text for each in briefing.definitions],
        knowledge=briefing.knowledge,
        query=question.asked,
        format=question.format,
    )
    room = budget.prompt_tokens(ctx.seams.model.profile) - estimate(system) - estimate(context)
    if room < min(200, estimate(task)):
        raise InputError("run-question-too-long")
    return Prompt(role, system, f"{context}\n\n{clip(task, room)}")


def shown(ctx: NodeContext, trial: Trial) -> str:
    """What came of a script, as a model is told of it."""
    execution, tokens = trial.execution, budget.result_tokens(ctx.seams.model.profile)
    if execution.declined:
        return f"The script says that the data cannot answer: {execution.declined}"
    if execution.error:
        return clip(str(execution.error), tokens)
    parts = [f"Corrects the question: {text}" for text in execution.corrections]
    parts += [str(sentences(absent.said, absent.hint)) for absent in execution.absent]
    if execution.printed and execution.printed != preview(execution.value):
        parts.append(f"Printed:\n{clip(execution.printed, tokens // 2)}")
    if execution.value != "null":
        parts.append(_value(execution.value, tokens))
    for assumption in execution.assumptions:
        other = "" if assumption.otherwise == "null" else f" Otherwise: {_value(assumption.otherwise, tokens // 8)}"
        parts.append(f"Assumes: {assumption.text}{other}")
    if execution.artifacts:
        parts.append(f"Files made: {', '.join(artifact.name for artifact in execution.artifacts[:20])}")
    if execution.charts != "[]":
        parts.append(f"Drawn: {clip(execution.charts[:20_000], tokens // 4)}")
    return "\n".join(parts) or "Nothing."


def problem(ctx: NodeContext, trial: Trial) -> str:
    """Why a script cannot stand: its error, or the findings of the fixed checks."""
    return clip("\n".join(map(str, trial.faults)), budget.result_tokens(ctx.seams.model.profile))


def _value(text: str, tokens: int) -> str:
    value = preview(text)
    exact = len(text) < EXACT_CHARS and not isinstance(value, str)
    return clip(text if exact else write_answer(value, ENGLISH), tokens)
