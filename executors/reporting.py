"""The nodes that gather a report's findings (DS-STAR+): split the question, answer each part, and fill the gaps."""

import asyncio
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from executors import budget
from executors.node import NodeContext, Output, Signal
from executors.prompting import in_context, usual_variables
from executors.record import Assumption, Question, Run
from prompts import reporting
from prompts.answer import write_answer
from prompts.prompt import Prompt
from prompts.render import render
from workbench.checks.claims import Evidence
from workbench.checks.numbers import foreign_numbers
from workbench.errors import SettingsError
from workbench.messages.message import verbatim
from workbench.messages.voice import Voice
from workbench.pages.findings import SHOWN_ROWS, Finding, shortened
from workbench.text.cells import is_number
from workbench.text.spreadsheets import Sheet, sheets_of
from workbench.text.tokens import clip

MOST_SINGLE_TOKENS = 300  # of a result that is no table


@dataclass(frozen=True)
class Answered:
    run: Run

    @cached_property
    def sheets(self) -> list[Sheet]:
        return sheets_of(self.run.value, self.run.headings)

    @cached_property
    def shown(self) -> list[Sheet]:
        return list(map(shortened, self.sheets))

    def __deepcopy__(self, memo: object) -> "Answered":
        return self  # never changed once made


@dataclass
class Reporting:
    waiting: list[str] = field(default_factory=list)
    answered: list[Answered] = field(default_factory=list)
    rounds: int = 0


async def split_question(ctx: NodeContext) -> Output:
    return _ask_for_questions(ctx, "splitter")


async def process_questions(ctx: NodeContext) -> Output:
    """A question that has a number which neither the user nor a result gave presumes a finding, and is dropped."""
    state = ctx.kept(Reporting)
    known = {reporting.same(each.run.query) for each in state.answered}
    given = [ctx.question.query, ctx.briefing.description, ctx.briefing.knowledge, "1 2 3 5 10"]
    given += [each.text for each in ctx.briefing.definitions]
    given += [each.run.answer for each in state.answered]
    new = {
        reporting.same(text): text
        for text in reporting.questions(ctx.reply.text if ctx.reply else "")
        if not foreign_numbers(text, *given)
    }
    state.waiting = [text for key, text in new.items() if key not in known][: _room(ctx)]
    if not state.waiting and not state.answered:
        state.waiting = [ctx.question.query]
    ctx.shown = {"plan": [*(each.run.query for each in state.answered), *state.waiting]}
    return Signal() if state.waiting else Signal("settled")


async def answer_questions(ctx: NodeContext) -> Output:
    state, asked, analyse = ctx.kept(Reporting), ctx.question, ctx.seams.analyse
    assert analyse
    questions = [
        Question(query=text, **asked.model_dump(include={"effort", "knowledge", "definitions", "memory", "way"}))
        for text in state.waiting
    ]
    runs = await asyncio.gather(*(analyse(q, f"q{n}") for n, q in enumerate(questions, len(state.answered) + 1)))
    if broken := next((run for run in runs if run.fault == "settings"), None):
        raise SettingsError(verbatim(broken.reasons[0]))
    state.answered, state.rounds = [*state.answered, *map(Answered, runs)], state.rounds + 1
    ctx.shown = {"statuses": [each.run.status for each in state.answered]}
    return Signal()


async def review(ctx: NodeContext) -> Output:
    if ctx.kept(Reporting).rounds >= ctx.seams.limits.max_report_rounds:
        return Signal("settled")
    return _ask_for_questions(ctx, "reviewer", findings=told(ctx))


def findings(ctx: NodeContext) -> list[Finding]:
    """As the report shows them."""
    found = []
    for number, each in enumerate(ctx.kept(Reporting).answered, 1):
        run, sheets = each.run, each.sheets
        is_single = not sheets and run.value is not None
        finding = Finding(
            number=number,
            question=run.query,
            status=run.status,
            single=clip(write_answer(run.value, ctx.voice, run.query), MOST_SINGLE_TOKENS) if is_single else "",
            sheets=each.shown,
            cut=any(len(sheet.rows) > SHOWN_ROWS for sheet in sheets),
            totals=[len(sheet.rows) for sheet in sheets],
            reasons=run.reasons,
            code=run.code,
            assumptions=[_assumed(assumption, ctx.voice) for assumption in run.assumptions],
        )
        found.append(finding)
    return found


def evidence(ctx: NodeContext) -> dict[int, Evidence]:
    """The findings that have a result, by number, as cells that a sentence can name."""
    found = {}
    for finding, each in zip(findings(ctx), ctx.kept(Reporting).answered, strict=True):
        run = each.run
        filters = sorted(set(foreign_numbers(run.query)) - set(foreign_numbers(run.query, run.code)))
        if finding.sheets:
            sizes = [len(sheet.rows) for sheet in each.sheets]
            found[finding.number] = Evidence(run.query, finding.sheets, sizes, filters)
        elif finding.single:
            cell = run.value if is_number(run.value) else finding.single
            found[finding.number] = Evidence(run.query, [Sheet("", [""], [[cell]])], [1], filters)
    return found


def told(ctx: NodeContext) -> list[dict[str, Any]]:
    """The findings that have a result, for a prompt."""
    tokens, results = budget.result_tokens(ctx.seams.model.profile) // 2, evidence(ctx)
    return [
        {
            "number": each.number,
            "question": each.question,
            "verified": each.status == "verified",
            "assumptions": each.assumptions,
            "result": clip(results[each.number].shown(), tokens),
        }
        for each in findings(ctx)
        if each.answered
    ]


def ask(ctx: NodeContext, role: str, description: str | None = None, **variables: Any) -> Prompt:
    task = render(f"report/{role}", **variables, language=usual_variables(ctx)["language"])
    return in_context(ctx, role, reporting.SYSTEM, task, description)


def _assumed(assumption: Assumption, voice: Voice) -> str:
    if assumption.otherwise is None:
        return voice("run-assumed", text=assumption.text)
    otherwise = " ".join(clip(write_answer(assumption.otherwise, voice), MOST_SINGLE_TOKENS).split())
    return voice("report-assumed-otherwise", text=assumption.text, otherwise=otherwise)


def _room(ctx: NodeContext) -> int:
    """How many questions this round may ask. A further round has half as many."""
    most = ctx.seams.limits.max_report_questions
    most = min(most, ctx.strategy.reports.most_questions or most)
    return max(1, most // 2) if ctx.kept(Reporting).rounds else most


def _ask_for_questions(ctx: NodeContext, role: str, **variables: Any) -> Prompt:
    count = _room(ctx)
    return ctx.strategy.steered(f"report/{role}", ask(ctx, role, count=count, **variables), count)
