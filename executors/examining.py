"""How a hosted model's answer is confirmed. Checks confirm; they replace it only where the examiner shows it wrong."""

import asyncio
import re
from dataclasses import dataclass, replace

import msgspec

from executors import facts
from executors.crosscheck import gives, sound_trials
from executors.node import NodeContext, Reply
from executors.prompting import shown
from executors.state import MAIN, Trial
from prompts import replies
from prompts.prompt import Prompt
from workbench.checks import comparison
from workbench.checks.asked import read_question
from workbench.messages.message import message
from workbench.sandbox.script import Assumption

CONFIRMING = {"fast": 0, "standard": 1, "thorough": 2}  # checks that must give the answer; as many again may be tried
_PERIOD = re.compile(r'"(?:19|20)\d\d(?:-\d\d|Q\d|")')
_SELECTS = re.compile(
    r"(?i)\b(?:which|when|top|list|than|over|under|above|below|last|first)\b|どの|いつ|上位|以上|以下|超え|直近"
)


@dataclass
class Examined:
    """What the examiner made of the first dissent."""

    done: bool = False
    explained: tuple[str, ...] = ()  # the attempts whose other answer is accounted for
    reading: str = ""  # that the leading script took
    facts: tuple[str, ...] = ()


async def compare(ctx: NodeContext) -> Prompt | None:
    panel, examined, needed = ctx.panel, ctx.kept(Examined), CONFIRMING[ctx.question.effort]
    if ctx.reply and not _take_examination(ctx, ctx.reply):
        return None
    while True:
        checks = await ctx.await_checks()
        # Comparing long tables takes seconds, during which a server must go on serving.
        trials = await asyncio.to_thread(sound_trials, [ctx.attempt_of(MAIN), *checks])
        if panel.leader not in trials:
            return None
        await asyncio.to_thread(_sort, ctx, trials)
        unexplained = [name for name in panel.dissenting if name not in examined.explained]
        if unexplained and not examined.done:
            pair = (trials[MAIN], trials[unexplained[0]])
            answers = [{"code": trial.code, "result": shown(ctx, trial)} for trial in pair]
            return await ctx.strategy.prompt(ctx, "examiner", answers=answers)
        # A column that two checks both leave out was not asked for, so together they confirm.
        lacking = needed - (len(panel.agreeing) - 1) - len(panel.narrower) // 2
        if unexplained or lacking <= 0 or len(checks) + lacking > 2 * needed:
            break
        for _ in range(lacking):
            ctx.start_check(facts=facts.shareable(ctx, examined.facts), reading=examined.reading)
    panel.confirmed = lacking <= 0 and not unexplained
    panel.failure = next((check.stopped for check in checks if check.stopped), None)
    if panel.confirmed and len(panel.agreeing) <= needed:
        panel.notes.append(message("run-partly-confirmed"))
    if panel.leader != MAIN and panel.confirmed:
        panel.notes.append(message("run-replaced"))
    elif panel.leader != MAIN:  # only the main answer has passed the verifier
        panel.leader = MAIN
        await asyncio.to_thread(_sort, ctx, trials)
    if examined.reading:  # the other answer stands beside this one, as an assumption
        stated = trials[examined.explained[0]]
        panel.dissenting = [name for name in unexplained if not await asyncio.to_thread(gives, trials[name], stated)]
    return None


def _sort(ctx: NodeContext, trials: dict[str, Trial]) -> None:
    """Who agrees with the leader, and who does not."""
    panel = ctx.panel
    panel.agreeing = [name for name, trial in trials.items() if _agrees(ctx, trial, trials[panel.leader])]
    others = [name for name in trials if name not in panel.agreeing]
    panel.narrower = [name for name in others if _compared(trials[panel.leader], trials[name]).lacks_columns]
    panel.dissenting = [name for name in others if name not in panel.narrower]


def _agrees(ctx: NodeContext, trial: Trial, leading: Trial) -> bool:
    """A check that took the other of two stated readings agrees too. The panel is told of what only it brings out."""
    panel = ctx.panel
    if any(gives(trial, claim) for claim in (leading, *_alternatives(leading))):
        return True
    for assumption, other in zip(trial.execution.assumptions, _alternatives(trial), strict=True):
        if gives(other, leading):
            reading = Assumption(ctx.voice("run-reading-not-taken", text=assumption.text), trial.execution.value)
            if reading not in panel.readings:
                panel.readings.append(reading)
                panel.sides[reading.text] = ["", assumption.text]
            return True
    compared = _compared(leading, trial)
    if compared.verdict != "part":
        return False
    # How much to show is a matter of judgement in an open question, and in a series in time that selects nothing.
    if read_question(ctx.question.asked).explanation:
        if not compared.first_is_confirmed:
            panel.notes.append(message("run-partly-confirmed"))
        return True
    in_time = _PERIOD.search(leading.execution.value[:200]) and not _SELECTS.search(ctx.question.asked)
    return compared.first_is_confirmed and bool(in_time)


def _compared(first: Trial, second: Trial) -> comparison.Comparison:
    return comparison.compare(first.execution, first.code, second.execution, second.code)


def _alternatives(trial: Trial) -> list[Trial]:
    """The trial under each of the other readings that it computed."""
    return [
        replace(trial, execution=msgspec.structs.replace(trial.execution, value=assumption.otherwise, charts="[]"))
        for assumption in trial.execution.assumptions
    ]


def _take_examination(ctx: NodeContext, reply: Reply) -> bool:
    """Whether an answer can still be confirmed."""
    panel, examined, found = ctx.panel, ctx.kept(Examined), replies.examination(reply.text)
    main, other = ctx.attempt_of(MAIN), ctx.attempt_of(panel.dissenting[0])
    assert other.best
    examined.done, examined.facts = True, tuple(replies.facts(reply.text))
    panel.examination = found.cause
    panel.failure = reply.failure and message("run-check-call-failed", cause=reply.failure)
    alike = [name for name in panel.dissenting if (trial := ctx.attempt_of(name).best) and gives(trial, other.best)]
    if found.verdict == "A":
        examined.explained = tuple(alike)
    elif found.verdict == "B" and ctx.question.script is None:  # the user's script gives the answer, whatever is found
        examined.explained, panel.leader = tuple(panel.agreeing), other.name
    elif found.verdict == "both" and all(found.readings):
        ours, theirs = found.readings
        panel.readings.append(
            Assumption(ctx.voice("run-two-readings", ours=ours, theirs=theirs), other.best.execution.value)
        )
        panel.sides[panel.readings[-1].text] = [ours, theirs]
        if facts.shows_answer(ours, [main], f"{ctx.question.asked} {main.trial.code}"):
            return False
        examined.explained, examined.reading = tuple(alike), ours
    return bool(examined.explained)
