"""The nodes that write a report's summary: the writer names cells, code fills them in, and the verifier reads."""

from dataclasses import dataclass, field

from executors import outcome, reporting
from executors.node import NodeContext, Output, Signal
from executors.record import Check, Run
from executors.reporting import Reporting
from prompts import reporting as replies
from workbench.checks.claims import Unfounded, fill
from workbench.errors import ModelError
from workbench.messages.message import Message, message, sentences
from workbench.pages import findings as pages
from workbench.pages.findings import Claim, Finding, Report
from workbench.sandbox.script import Artifact

MOST_CLAIMS = 8


@dataclass
class Summary:
    drafts: int = 0
    unread: list[Claim] = field(default_factory=list)  # of the latest draft: their numbers hold; the verifier is next
    refused: list[str] = field(default_factory=list)  # of the latest draft, each with its reason
    claims: list[Claim] = field(default_factory=list)  # that stand
    failure: Message | None = None  # of the writer or the verifier


async def write_report(ctx: NodeContext) -> Output:
    if not (told := reporting.told(ctx)):
        raise ModelError("report-unanswered", reason=" ".join(ctx.kept(Reporting).answered[0].run.reasons))
    if not ctx.strategy.reports.drafts:
        return Signal("settled")
    count = min(MOST_CLAIMS, len(told) + 1)
    return reporting.ask(ctx, "writer", count=count, findings=told, refused=ctx.kept(Summary).refused)


async def fill_claims(ctx: NodeContext) -> Output:
    """The verifier is asked about the sentences whose numbers hold, and is shown only the findings that they cite."""
    assert ctx.reply
    summary, evidence = ctx.kept(Summary), reporting.evidence(ctx)
    summary.drafts, summary.unread = summary.drafts + 1, []
    if not (drafted := replies.claims(ctx.reply.text, capped=ctx.reply.truncated)):
        summary.failure = sentences(message("report-writer-failed"), ctx.reply.failure)
        return Signal()
    told, summary.refused = reporting.told(ctx), []
    verified = {finding["number"] for finding in told if finding["verified"]}
    for draft, cited in drafted[: 3 * MOST_CLAIMS]:
        try:
            text, numbers = fill(draft, cited, evidence)
        except Unfounded as reason:
            summary.refused.append(f"{draft} ({reason})")
            continue
        if len(summary.unread) < MOST_CLAIMS and all(text != claim.text for claim in summary.unread):
            summary.unread.append(Claim(text, numbers, verified.issuperset(numbers)))
    if not summary.unread:
        return Signal()
    shown = [finding for finding in told if any(finding["number"] in claim.findings for claim in summary.unread)]
    return reporting.ask(ctx, "verifier", description="", findings=shown, claims=summary.unread)


async def check_claims(ctx: NodeContext) -> Output:
    """A sentence stands only on the verifier's Yes. Where none of a draft does, those of the draft before remain."""
    summary, approved = ctx.kept(Summary), []
    objections = replies.objections(ctx.reply.text, len(summary.unread)) if ctx.reply else {}
    for number, claim in enumerate(summary.unread, 1):
        if number not in objections:
            summary.failure = sentences(message("report-check-failed"), ctx.reply.failure if ctx.reply else None)
        elif objections[number]:
            summary.refused.append(f"{claim.text} ({objections[number]})")
        else:
            approved.append(claim)
    summary.claims = approved or summary.claims
    ctx.shown = {"claims": len(approved), "refused": summary.refused}
    if summary.refused and not summary.failure and summary.drafts < ctx.strategy.reports.drafts:
        return Signal("broken")
    if not summary.claims and not summary.failure:
        summary.failure = message("report-none-stands")
    return Signal()


async def finalize(ctx: NodeContext) -> Output:
    summary, voice, findings = ctx.kept(Summary), ctx.voice, reporting.findings(ctx)
    runs = [each.run for each in ctx.kept(Reporting).answered]
    cited = {number for claim in summary.claims for number in claim.findings}
    plain = [pages.plain_claim(each, voice) for each in findings if each.answered and each.number not in cited]
    failure = voice.say(summary.failure) if summary.failure else ""
    notes = list(dict.fromkeys(note for run in runs for note in run.notes))
    if not summary.drafts:
        notes.append(voice("report-no-writer"))
    if summary.refused:
        notes.append(voice("report-refused", count=len(summary.refused)))
    report = Report(ctx.question.query, summary.claims + plain, findings, failure, notes)
    files = await _keep_files(ctx, report, runs)

    lines = [claim.line(voice) for claim in report.claims]
    lines += [f"{assumption} [{each.number}]" for each in findings for assumption in each.assumptions]
    doubts = _doubts(findings, ctx)
    run = Run(
        query=ctx.question.query,
        status="failed",
        answer="\n".join(lines),
        value=pages.document(report.claims, findings),
        assumptions=[assumption for each in runs for assumption in each.assumptions],
        definitions=list({definition.id: definition for each in runs for definition in each.definitions}.values()),
        plan=[each.question for each in findings],
        execution_path=ctx.attempt.path,
        checks=[
            Check(name="findings", passed=not doubts, detail=doubts),
            Check(name="summary", passed=not failure, detail=failure),
        ],
        notes=notes,
        artifacts=outcome.listed(files),
    )
    outcome.settle(run)
    ctx.shown = {"status": run.status}
    return run


def _doubts(findings: list[Finding], ctx: NodeContext) -> str:
    """Which findings are not verified, and each of their reasons once."""
    if not (doubted := [each for each in findings if each.status != "verified"]):
        return ""
    reasons = dict.fromkeys(reason for each in doubted for reason in each.reasons)
    return " ".join([ctx.voice("report-doubted", numbers=tuple(f"[{each.number}]" for each in doubted)), *reasons])


async def _keep_files(ctx: NodeContext, report: Report, runs: list[Run]) -> list[Artifact]:
    """The report's own files, and each finding's. A finding whose script drew nothing gets a chart by fixed code."""
    files, written = [], {}
    for finding, run in zip(report.findings, runs, strict=True):
        folder = f"runs/{finding.number}"
        made = [Artifact(**artifact.model_dump()) for artifact in run.artifacts]
        if not run.charts and (script := pages.chart_script(finding)):
            made += (await ctx.seams.execute(ctx.name, script)).artifacts
        files += [Artifact(f"{folder}/{one.name}", one.digest, one.size) for one in made]
        finding.charts = [f"{folder}/{one.name}" for one in made if one.name.endswith(".png")]
        # A trace holds samples of the data, and these files outlast a deleted data set.
        written[f"{folder}/run.json"] = run.model_dump_json(indent=2, exclude={"trace"})
    store = ctx.seams.runner.artifacts
    pictures = {one.name: (store / one.digest).read_bytes() for one in files if one.name.endswith(".png")}
    written |= pages.report_files(report, pictures, ctx.voice)
    kept = await ctx.seams.keep(ctx.name, {name: text.encode() for name, text in written.items()})
    return [*(one for one in files if one.name not in written), *kept]
