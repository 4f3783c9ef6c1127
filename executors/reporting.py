"""The nodes of a report (DS-STAR+): split the question, answer each part, fill the gaps, write what is supported."""

import asyncio
import json
from dataclasses import dataclass, field
from typing import Any

from executors import budget, outcome
from executors.node import NodeContext, Output, Signal
from executors.prompting import in_context
from executors.record import Check, Question, Run
from prompts import reporting
from prompts.answer import write_answer
from prompts.phrases import say
from prompts.prompt import Prompt
from prompts.render import render
from workbench.checks.claims import ends, unsupported
from workbench.checks.numbers import foreign_numbers
from workbench.errors import ModelError, SettingsError
from workbench.pages import findings as pages
from workbench.pages.findings import SHOWN_ROWS, Claim, Finding
from workbench.sandbox.script import Artifact
from workbench.text.spreadsheets import Sheet, sheets_of
from workbench.text.tokens import clip

MOST_CLAIMS = 8


@dataclass(frozen=True)
class Answered:
    run: Run

    def __deepcopy__(self, memo: object) -> "Answered":
        return self  # never changed once made


@dataclass
class Reporting:
    waiting: list[str] = field(default_factory=list)
    answered: list[Answered] = field(default_factory=list)
    rounds: int = 0
    claims: list[Claim] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)  # of the latest draft, each with its reason
    drafts: int = 0


async def split_question(ctx: NodeContext) -> Output:
    return _ask(ctx, "splitter", count=_room(ctx))


async def process_questions(ctx: NodeContext) -> Output:
    """A question that has a number which neither the user nor a result gave presumes a finding, and is dropped."""
    state = ctx.kept(Reporting)
    known = {reporting.same(each.run.query) for each in state.answered}
    given = [ctx.question.query, ctx.briefing.description, ctx.briefing.knowledge, "1 2 3 5 10"]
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
        Question(query=text, **asked.model_dump(include={"effort", "knowledge", "memory", "way"}))
        for text in state.waiting
    ]
    runs = await asyncio.gather(*(analyse(q, f"q{n}") for n, q in enumerate(questions, len(state.answered) + 1)))
    if broken := next((run for run in runs if run.fault == "settings"), None):
        raise SettingsError(broken.reasons[0])
    state.answered, state.rounds = [*state.answered, *map(Answered, runs)], state.rounds + 1
    ctx.shown = {"statuses": [each.run.status for each in state.answered]}
    return Signal()


async def review(ctx: NodeContext) -> Output:
    if ctx.kept(Reporting).rounds >= ctx.seams.limits.max_report_rounds:
        return Signal("settled")
    return _ask(ctx, "reviewer", count=_room(ctx), findings=_told(ctx))


async def write_report(ctx: NodeContext) -> Output:
    state = ctx.kept(Reporting)
    if not (told := _told(ctx)):
        raise ModelError(f"None of the report's questions could be answered. {' '.join(state.answered[0].run.reasons)}")
    return _ask(
        ctx,
        "writer",
        count=min(MOST_CLAIMS, len(told) + ctx.strategy.reports.spare_claims),
        findings=told,
        refused=state.refused,
    )


async def check_claims(ctx: NodeContext) -> Output:
    """Only what the cited runs show stands. A hosted writer gets one more draft."""
    state, findings = ctx.kept(Reporting), {each.number: each for each in _findings(ctx) if each.answered}
    claims: list[Claim] = []
    state.refused, state.drafts = [], state.drafts + 1
    for text, numbers in reporting.claims(
        ctx.reply.text if ctx.reply else "", capped=bool(ctx.reply and ctx.reply.truncated)
    ):
        cited = [findings[number] for number in numbers if number in findings]
        sheets = [sheet for finding in cited for sheet in finding.sheets]
        reason = unsupported(text, sheets, *(finding.figures for finding in cited))
        if reason := reason if cited and len(cited) == len(numbers) else "It cites no finding that has an answer.":
            state.refused.append(f"{text} ({reason})")
        elif text not in (claim.text for claim in claims):
            claims.append(Claim(text, numbers, all(finding.status == "verified" for finding in cited)))
    state.claims = claims[:MOST_CLAIMS] or state.claims
    ctx.shown = {"claims": len(claims), "refused": state.refused}
    return Signal("broken") if state.refused and state.drafts < ctx.strategy.reports.drafts else Signal()


async def finalize(ctx: NodeContext) -> Output:
    state, seams, japanese = ctx.kept(Reporting), ctx.seams, ctx.japanese
    findings, store = _findings(ctx), seams.runner.artifacts
    cited = {number for claim in state.claims for number in claim.findings}
    claims = state.claims + [pages.plain_claim(f, japanese) for f in findings if f.answered and f.number not in cited]
    files: list[Artifact] = []
    for finding, each in zip(findings, state.answered, strict=True):
        made = [Artifact(**artifact.model_dump()) for artifact in each.run.artifacts]
        if not each.run.charts and (script := pages.chart_script(finding)):
            made += (await seams.execute(ctx.name, script)).artifacts
        files += [Artifact(f"runs/{finding.number}/{one.name}", one.digest, one.size) for one in made]
        finding.charts = [f"runs/{finding.number}/{one.name}" for one in made if one.name.endswith(".png")]
    notes = list(dict.fromkeys(note for each in state.answered for note in each.run.notes))
    pictures = {one.name: (store / one.digest).read_bytes() for one in files if one.name.endswith(".png")}
    written = pages.report_files(ctx.question.query, claims, findings, notes, pictures, japanese)
    written |= {f"runs/{n}/run.json": each.run.model_dump_json(indent=2) for n, each in enumerate(state.answered, 1)}
    files = [one for one in files if one.name not in written]
    files += await seams.keep(ctx.name, {name: text.encode() for name, text in written.items()})

    run = Run(query=ctx.question.query, status="failed", execution_path=ctx.attempt.path, notes=notes)
    run.answer, run.plan = "\n".join(claim.line(japanese) for claim in claims), [each.question for each in findings]
    run.value, run.artifacts = pages.document(claims, findings), outcome.listed(files)
    run.notes += [say("claims refused", japanese, count=len(state.refused))] * bool(state.refused)
    doubted = ", ".join(f"[{each.number}]" for each in findings if each.status != "verified")
    run.checks = [
        Check(name="findings", passed=not doubted, detail=doubted and say("doubted", japanese, numbers=doubted))
    ]
    outcome.settle(run)
    ctx.shown = {"status": run.status}
    return run


def _findings(ctx: NodeContext) -> list[Finding]:
    findings = []
    for number, each in enumerate(ctx.kept(Reporting).answered, 1):
        run, sheets = each.run, sheets_of(each.run.value, each.run.headings)
        shown = list(map(_shortened, sheets))
        # A number of the question, such as a year, counts only if the script has it too.
        filters = set(foreign_numbers(run.query)) - set(foreign_numbers(run.query, run.code))
        single = "" if sheets or run.value is None else clip(write_answer(run.value, ctx.voice), 300)
        figures = " ".join([json.dumps(run.value, ensure_ascii=False) if single else "", *sorted(filters)])
        cut = any(len(sheet.rows) > SHOWN_ROWS for sheet in sheets)
        findings.append(Finding(number, run.query, run.status, single, shown, cut, run.reasons, run.code, figures))
    return findings


def _shortened(sheet: Sheet) -> Sheet:
    """Its first rows, and those further down that are highest or lowest, which claims are held to."""
    rows = sheet.rows[:SHOWN_ROWS]
    for row in ends(sheet):
        rows += [row] * (row not in rows)
    return Sheet(sheet.name, sheet.columns, rows)


def _told(ctx: NodeContext) -> list[dict[str, Any]]:
    tokens = budget.result_tokens(ctx.seams.model.profile) // 2
    return [
        {
            "number": f.number,
            "question": f.question,
            "verified": f.status == "verified",
            "result": clip(f.told(), tokens),
        }
        for f in _findings(ctx)
        if f.answered
    ]


def _room(ctx: NodeContext) -> int:
    """How many questions this round may ask. A further round has half as many."""
    most = ctx.seams.limits.max_report_questions
    most = min(most, ctx.strategy.reports.most_questions or most)
    return max(1, most // 2) if ctx.kept(Reporting).rounds else most


def _ask(ctx: NodeContext, role: str, **variables: Any) -> Prompt:
    language = "Japanese" if ctx.japanese else "the question's language"
    task = render(f"report/{role}", **variables, language=language)
    return ctx.strategy.steered(f"report/{role}", in_context(ctx, role, reporting.SYSTEM, task), variables["count"])
