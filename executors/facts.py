"""What looks found about the data. Later attempts get it, and the asker's later questions; never an answer."""

import hashlib
import itertools
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import msgspec

from executors.node import NodeContext
from executors.state import MAIN, Attempt
from prompts import replies
from prompts.answer import preview
from workbench.checks.numbers import foreign_numbers
from workbench.lake.search import Index
from workbench.text.tokens import clip, estimate

MOST_KEPT = 60  # for one version of the data; the oldest go first
FACT_TOKENS, LOOK_TOKENS, TOLD_TOKENS = 100, 160, 300
MOST_COMPARED = 200  # values of a result that a fact is searched for


class Answer(NamedTuple):
    """What of a result would give it away."""

    figures: str
    names: list[str]


def take_looks(ctx: NodeContext) -> None:
    """Note what the agent before this node found. Its own words are shorter than the printouts, if it gave any."""
    if ctx.reply and ctx.reply.looks:
        said = [clip(fact, FACT_TOKENS) for fact in replies.facts(ctx.reply.text)]
        shown = [f"`{look.code.strip()}` printed: {look.printed}" for look in ctx.reply.looks]
        ctx.attempt.facts += said or [clip(text, LOOK_TOKENS) for text in shown]


def shareable(ctx: NodeContext, more: Iterable[str] = ()) -> list[str]:
    """What this run's attempts have found so far, and `more`, less all that shows any of their answers."""
    attempts = [ctx.attempt_of(name) for name in (MAIN, *ctx.panel.checks)]
    facts = dict.fromkeys([*(fact for attempt in attempts for fact in attempt.facts), *more])
    answers = _answers(attempts) if facts else []
    return [fact for fact in facts if not _shows(fact, answers, ctx.question.asked)]


def shows_answer(text: str, attempts: Iterable[Attempt], question: str) -> bool:
    return _shows(text, _answers(attempts), question)


def _answers(attempts: Iterable[Attempt]) -> list[Answer]:
    values = {trial.execution.value for attempt in attempts for trial in (*attempt.trials, attempt.best) if trial}
    answers = []
    for value in values:
        cells = list(itertools.islice(_cells(preview(value)), MOST_COMPARED))
        figures = " ".join(repr(cell) for cell in cells if type(cell) in (int, float))
        answers.append(Answer(figures, [cell for cell in cells if isinstance(cell, str)]))
    return answers


def _shows(text: str, answers: Iterable[Answer], question: str) -> bool:
    """Whether `text` has a number of a result, or the name that a result consists of."""
    numbers = set(foreign_numbers(text, question))
    for figures, names in answers:
        if numbers - set(foreign_numbers(text, figures)):
            return True
        if not figures and names and all(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) for name in names):
            return True
    return False


async def recall(ctx: NodeContext) -> list[str]:
    """The kept facts that are nearest to the question, as many as a prompt has room for."""
    kept, told, room = _kept(ctx, await _version(ctx)) if _remembers(ctx) else [], [], TOLD_TOKENS
    for place in Index([fact] for fact in kept).ranking(ctx.question.asked):
        if (room := room - estimate(kept[place])) < 0:
            break
        told.append(kept[place])
    return told


async def keep(ctx: NodeContext) -> None:
    if _remembers(ctx) and (found := shareable(ctx)):
        version = await _version(ctx)
        facts = list(dict.fromkeys([*found, *_kept(ctx, version)]))[:MOST_KEPT]
        ctx.seams.source.learnt.put(version, msgspec.json.encode(facts).decode())


def _remembers(ctx: NodeContext) -> bool:
    return ctx.question.memory and ctx.seams.runner.show_values


def _kept(ctx: NodeContext, version: str) -> list[str]:
    """The newest first."""
    text = ctx.seams.source.learnt.get(version)
    return msgspec.json.decode(text or "[]", type=list[str])


async def _version(ctx: NodeContext) -> str:
    source = ctx.seams.source
    files = [(file.name, file.digest) for file in (await source.lake()).files]
    return source.learnt.own(f"facts {hashlib.sha256(msgspec.json.encode([files, source.options])).hexdigest()}")


def _cells(value: Any) -> Iterator[Any]:
    if isinstance(value, dict | list):
        for item in list(value.values() if isinstance(value, dict) else value)[:MOST_COMPARED]:
            yield from _cells(item)
    else:
        yield value
