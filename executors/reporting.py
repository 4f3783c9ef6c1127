"""The nodes of a report (DS-STAR+): split the question, answer each part, fill the gaps, write what is supported."""

import asyncio
import json
from dataclasses import dataclass, field
from typing import Any

from executors import budget, outcome
from executors.model import ModelRequest
from executors.node import Output, Signal, Visit
from executors.record import Check, Question, Run
from executors.requests import in_context
from prompts import reporting
from prompts.answer import write_answer
from prompts.phrases import say
from workbench.checks.claims import ends, unsupported
from workbench.checks.numbers import foreign_numbers
from workbench.errors import ModelError, SettingsError
from workbench.pages import findings as pages
from workbench.pages.findings import SHOWN_ROWS, Claim, Finding
from workbench.sandbox.script import Artifact
from workbench.text.spreadsheets import Sheet, sheets_of
from workbench.text.tokens import clip

MOST_CLAIMS = 8
EMBEDDED_QUESTIONS = 4  # in the first round; each takes it some ten seconds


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


async def split_question(visit: Visit) -> Output:
    return _ask(visit, "splitter", count=_room(visit))


async def process_questions(visit: Visit) -> Output:
    """A question that has a number which neither the user nor a result gave presumes a finding, and is dropped."""
    state = visit.kept(Reporting)
    known = {reporting.same(each.run.query) for each in state.answered}
    given = [visit.question.query, visit.briefing.description, visit.briefing.knowledge, "1 2 3 5 10"]
    given += [each.run.answer for each in state.answered]
    new = {
        reporting.same(text): text
        for text in reporting.questions(visit.reply or "")
        if not foreign_numbers(text, *given)
    }
    state.waiting = [text for key, text in new.items() if key not in known][: _room(visit)]
    if not state.waiting and not state.answered:
        state.waiting = [visit.question.query]
    visit.shown = {"plan": [*(each.run.query for each in state.answered), *state.waiting]}
    return Signal() if state.waiting else Signal("settled")


async def answer_questions(visit: Visit) -> Output:
    state, asked, analyse = visit.kept(Reporting), visit.question, visit.seams.analyse
    assert analyse
    questions = [Question(query=text, effort=asked.effort, knowledge=asked.knowledge) for text in state.waiting]
    runs = await asyncio.gather(*(analyse(q, f"q{n}") for n, q in enumerate(questions, len(state.answered) + 1)))
    if broken := next((run for run in runs if run.fault == "settings"), None):
        raise SettingsError(broken.reasons[0])
    state.answered, state.rounds = [*state.answered, *map(Answered, runs)], state.rounds + 1
    visit.shown = {"statuses": [each.run.status for each in state.answered]}
    return Signal()


async def review(visit: Visit) -> Output:
    if visit.kept(Reporting).rounds >= visit.seams.limits.max_report_rounds:
        return Signal("settled")
    return _ask(visit, "reviewer", count=_room(visit), findings=_told(visit))


async def write_report(visit: Visit) -> Output:
    state = visit.kept(Reporting)
    if not (told := _told(visit)):
        raise ModelError(f"None of the report's questions could be answered. {' '.join(state.answered[0].run.reasons)}")
    return _ask(
        visit,
        "writer",
        count=min(MOST_CLAIMS, len(told) + (not visit.seams.small)),
        findings=told,
        refused=state.refused,
    )


async def check_claims(visit: Visit) -> Output:
    """Only what the cited runs show stands. A hosted writer gets one more draft."""
    state, findings = visit.kept(Reporting), {each.number: each for each in _findings(visit) if each.answered}
    claims: list[Claim] = []
    state.refused, state.drafts = [], state.drafts + 1
    for text, numbers in reporting.claims(visit.reply or "", capped=visit.seams.small):
        cited = [findings[number] for number in numbers if number in findings]
        sheets = [sheet for finding in cited for sheet in finding.sheets]
        reason = unsupported(text, sheets, *(finding.figures for finding in cited))
        if reason := reason if cited and len(cited) == len(numbers) else "It cites no finding that has an answer.":
            state.refused.append(f"{text} ({reason})")
        elif text not in (claim.text for claim in claims):
            claims.append(Claim(text, numbers, all(finding.status == "verified" for finding in cited)))
    state.claims = claims[:MOST_CLAIMS] or state.claims
    visit.shown = {"claims": len(claims), "refused": state.refused}
    return Signal("broken") if state.refused and state.drafts < 2 and not visit.seams.small else Signal()


async def finalize(visit: Visit) -> Output:
    state, seams, japanese = visit.kept(Reporting), visit.seams, visit.japanese
    findings, store = _findings(visit), seams.workspace.runner.artifacts
    cited = {number for claim in state.claims for number in claim.findings}
    claims = state.claims + [pages.plain_claim(f, japanese) for f in findings if f.answered and f.number not in cited]
    files: list[Artifact] = []
    for finding, each in zip(findings, state.answered, strict=True):
        made = [Artifact(**artifact.model_dump()) for artifact in each.run.artifacts]
        if not each.run.charts and (script := pages.chart_script(finding)):
            made += (await seams.execute(visit.name, script)).artifacts
        files += [Artifact(f"runs/{finding.number}/{one.name}", one.digest, one.size) for one in made]
        finding.charts = [f"runs/{finding.number}/{one.name}" for one in made if one.name.endswith(".png")]
    notes = list(dict.fromkeys(note for each in state.answered for note in each.run.notes))
    pictures = {one.name: (store / one.digest).read_bytes() for one in files if one.name.endswith(".png")}
    written = pages.report_files(visit.question.query, claims, findings, notes, pictures, japanese)
    written |= {f"runs/{n}/run.json": each.run.model_dump_json(indent=2) for n, each in enumerate(state.answered, 1)}
    files = [one for one in files if one.name not in written]
    files += await seams.keep(visit.name, {name: text.encode() for name, text in written.items()})

    run = Run(query=visit.question.query, status="failed", execution_path=visit.attempt.path, notes=notes)
    run.answer, run.plan = "\n".join(claim.line(japanese) for claim in claims), [each.question for each in findings]
    run.value, run.artifacts = pages.document(claims, findings), outcome.listed(files)
    run.notes += [say("claims refused", japanese, count=len(state.refused))] * bool(state.refused)
    doubted = ", ".join(f"[{each.number}]" for each in findings if each.status != "verified")
    run.checks = [
        Check(name="findings", passed=not doubted, detail=doubted and say("doubted", japanese, numbers=doubted))
    ]
    outcome.settle(run)
    visit.shown = {"status": run.status}
    return run


def _findings(visit: Visit) -> list[Finding]:
    findings = []
    for number, each in enumerate(visit.kept(Reporting).answered, 1):
        run, sheets = each.run, sheets_of(each.run.value, each.run.headings)
        shown = list(map(_shortened, sheets))
        # A number of the question, such as a year, counts only if the script has it too.
        filters = set(foreign_numbers(run.query)) - set(foreign_numbers(run.query, run.code))
        single = "" if sheets or run.value is None else clip(write_answer(run.value, visit.japanese), 300)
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


def _told(visit: Visit) -> list[dict[str, Any]]:
    tokens = budget.result_tokens(visit.seams.model.profile) // 2
    return [
        {
            "number": f.number,
            "question": f.question,
            "verified": f.status == "verified",
            "result": clip(f.told(), tokens),
        }
        for f in _findings(visit)
        if f.answered
    ]


def _room(visit: Visit) -> int:
    """How many questions this round may ask. A further round has half as many."""
    most = visit.seams.limits.max_report_questions
    most = min(most, EMBEDDED_QUESTIONS) if visit.seams.small else most
    return max(1, most // 2) if visit.kept(Reporting).rounds else most


def _ask(visit: Visit, role: str, **variables: Any) -> ModelRequest:
    language = "Japanese" if visit.japanese else "the question's language"
    return in_context(visit, role, reporting.wording(role, variables | {"language": language}))
