"""From Shared State to the run: its answer, its checks, and the reasons where it is not verified."""

import asyncio

import msgspec

from executors import definitions, facts, outcome
from executors.node import NodeContext, Output, Signal
from executors.prompting import shown
from executors.record import Check, Fault, Run
from executors.state import MAIN, Trial
from prompts import replies
from prompts.answer import write_answer
from workbench.checks.asked import read_question
from workbench.checks.fields import missing_fields, parse_fields
from workbench.checks.numbers import foreign_numbers
from workbench.messages.message import Message, message

OTHER_ANSWER_CHARS = 300


async def prepare_final_answer(ctx: NodeContext) -> Output:
    question, trial = ctx.question, ctx.attempt_of(ctx.panel.leader).best
    if trial is None or trial.execution.declined or outcome.formatted(question.format, trial.execution) is not None:
        return Signal()
    if question.format or read_question(question.asked).explanation:
        return await ctx.strategy.prompt(ctx, "finalizer", result=shown(ctx, trial)) or Signal()
    return Signal()


async def finalize(ctx: NodeContext) -> Output:
    run = await asyncio.to_thread(conclude, ctx)  # a result may have half a million rows
    await facts.keep(ctx)
    ctx.shown = {"status": run.status}
    return run


def conclude(ctx: NodeContext, stop: tuple[Fault, Message] | None = None) -> Run:
    """The run as the state stands. `stop` is the error that ended the graph, if one did."""
    main, leader, voice = ctx.attempt_of(MAIN), ctx.attempt_of(ctx.panel.leader), ctx.voice
    run = Run(query=ctx.question.query, status="failed", execution_path=main.path)
    if stop:
        run.fault, run.reasons = stop[0], [voice.say(stop[1])]
    elif leader.name == MAIN and main.trial.execution.error:
        run.fault, run.reasons = main.trial.execution.fault, [outcome.failure(main.trial.execution, voice)]
    trial = leader.best
    if trial:
        run.plan, run.code = leader.best_plan, trial.code
        readings = [*trial.execution.assumptions, *ctx.panel.readings]
        outcome.take_result(run, msgspec.structs.replace(trial.execution, assumptions=readings), voice)
    else:
        run.plan, run.code = main.plan, main.trial.code if main.trials else ""
        run.checks = [Check(name="script_ran", passed=False)]
        run.answer = voice("run-no-answer", reason=stop[1] if stop else "")
    run.notes = list(map(voice.say, _notes(ctx, run)))
    definitions.conclude(ctx, run)
    if trial and stop:
        run.answer = outcome.formatted(ctx.question.format, trial.execution) or run.answer
    elif trial:
        _word(ctx, trial, run)
    if not stop:
        ctx.strategy.conclude(ctx, run)
    if trial:
        if not stop and ctx.strategy.is_checked(ctx):
            _add_agreement(ctx, run)
        outcome.settle(run)
    return run


def _notes(ctx: NodeContext, run: Run) -> list[Message]:
    notes = list(ctx.briefing.notes)
    if not ctx.seams.runner.confined:
        notes.append(message("run-unconfined"))
    if ctx.question.script is not None:
        notes.append(message("run-own-script"))
    notes += [*ctx.seams.source.notes(run.files), *ctx.attempt_of(ctx.panel.leader).notes, *ctx.panel.notes]
    return list(dict.fromkeys(notes))


def _add_agreement(ctx: NodeContext, run: Run) -> None:
    """The check of the independent scripts. A dissent goes into the answer or the notes."""
    panel, voice = ctx.panel, ctx.voice
    detail = voice("run-unconfirmed", agreeing=len(panel.agreeing), total=len(panel.checks) + 1)
    if panel.dissenting and (dissent := ctx.attempt_of(panel.dissenting[0]).best):
        other = _other_answer(ctx, dissent)
        brief = " ".join(other.split())[:OTHER_ANSWER_CHARS]
        brief += f" ({panel.examination})" if panel.examination else ""
        detail = voice("run-dissent", other=brief)
        if panel.confirmed:
            run.notes.append(voice("run-overruled", other=brief))
        elif not ctx.question.format:
            assumed = [voice("run-assumed", text=each.text) for each in dissent.execution.assumptions]
            run.answer += "\n".join(["\n", voice("run-other-answer"), other, *assumed])
        if panel.failure:
            run.reasons.append(voice.say(panel.failure))
    elif panel.failure:
        detail = voice.say(panel.failure)
    run.checks.append(Check(name="agreement", passed=panel.confirmed, detail="" if panel.confirmed else detail))


def _other_answer(ctx: NodeContext, dissent: Trial) -> str:
    if dissent.execution.value == "null" and (charts := msgspec.json.decode(dissent.execution.charts)):
        return write_answer([series["y"][:10] for chart in charts for series in chart["series"][:3]], ctx.voice)
    return outcome.result_text(dissent.execution, ctx.voice, ctx.question.asked)


def _word(ctx: NodeContext, trial: Trial, run: Run) -> None:
    """Put the answer in its format, or add the explanation. The finalizer may add no number of its own."""
    question, execution, reply = ctx.question, trial.execution, ctx.reply
    if execution.declined or (reply is None and not question.format):
        return
    text = outcome.formatted(question.format, execution)
    if text is None:
        text = replies.prose(reply.text) if reply and not reply.truncated else ""
        computed = (
            execution.value,
            execution.printed,
            execution.charts,
            question.asked,
            *execution.corrections,
        )
        if foreign_numbers(text, *computed, *parse_fields(question.format or "")):
            text = ""
    failure = reply and reply.failure
    if question.format:
        met = bool(text) and not missing_fields(question.format, text or None)
        run.answer = text if met else run.answer
        detail = "" if met else ctx.voice("run-format-unmet", cause=failure or "")
        run.checks.append(Check(name="format", passed=met, detail=detail))
    elif text:
        run.explanation = text
        run.answer = outcome.plain_answer(run, execution, ctx.voice)
        run.notes.append(ctx.voice("run-judgement"))
    else:
        run.notes.append(
            ctx.voice("run-explanation-failed", cause=failure) if failure else ctx.voice("run-unexplained")
        )
