"""A report's claims and findings, as Markdown and as one HTML file. Fixed code writes every table and chart."""

import base64
import re
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from operator import itemgetter
from typing import Any
from urllib.parse import quote, unquote

from workbench.messages.message import listed
from workbench.messages.voice import Voice
from workbench.pages import render_page
from workbench.pages.markdown import markdown_table, markdown_text
from workbench.text.cells import cell_text, is_number
from workbench.text.spreadsheets import Sheet, written

SHOWN_ROWS = 40  # of a finding's table; claims rest on these alone


@dataclass
class Claim:
    text: str
    findings: list[int]
    verified: bool

    def line(self, voice: Voice) -> str:
        mark = "" if self.verified else f" ({voice('report-status-unverified')})"
        return f"{self.text} {''.join(f'[{number}]' for number in self.findings)}{mark}"


@dataclass
class Finding:
    number: int
    question: str
    status: str
    single: str  # the result, where it is no table
    sheets: list[Sheet]
    cut: bool
    reasons: list[str]
    code: str
    assumptions: list[str]
    charts: list[str] = field(default_factory=list)
    totals: list[int] = field(default_factory=list)  # the rows of each table before it was cut

    @property
    def answered(self) -> bool:
        return bool(self.single or self.sheets)

    @property
    def series(self) -> Sheet | None:
        """Its table, if that is one number for each label."""
        sheet = self.sheets[0] if len(self.sheets) == 1 else Sheet("", [], [])
        numeric = len(sheet.columns) == 2 and all(is_number(row[1]) for row in sheet.rows)
        return sheet if numeric and len(sheet.rows) > 1 else None


def shortened(sheet: Sheet) -> Sheet:
    """Its first rows, and those further down with the highest or the lowest of a column."""
    rows = sheet.rows[:SHOWN_ROWS]
    for place in range(len(sheet.columns)):
        if numeric := [row for row in sheet.rows if is_number(row[place])]:
            for row in (max(numeric, key=itemgetter(place)), min(numeric, key=itemgetter(place))):
                if row not in rows:
                    rows.append(row)
    return Sheet(sheet.name, sheet.columns, rows)


def plain_claim(finding: Finding, voice: Voice) -> Claim:
    """For a finding that no sentence of the writer's stands for."""
    told = finding.single or (_ends(finding.series, voice) if finding.series else voice("report-see-table"))
    return Claim(f"{finding.question} {told}", [finding.number], finding.status == "verified")


def chart_script(finding: Finding) -> str | None:
    """A line for a course in time; else bars, which leave room for long labels."""
    if not (sheet := finding.series) or finding.cut:
        return None
    labels, numbers = [written(row[0])[:40] for row in sheet.rows], [row[1] for row in sheet.rows]
    series = f"pd.Series({numbers!r}, {labels!r})"
    if len(labels) > 3 and all(re.match(r"[12]\d{3}(?!\d)", label) for label in labels):
        drawing = f"plot(marker='o', grid=True, xlabel={sheet.columns[0]!r}, ylabel={sheet.columns[1]!r})"
        room = (max(0, *numbers) - min(0, *numbers)) / 10
        limits = 0 if min(numbers) >= 0 else min(numbers) - room, max(numbers) + room
        return f"axes = {series}.sort_index().{drawing}\naxes.set_ylim{limits}"
    order = "[::-1]" if all(re.match(r"[-(\[]?\d", label) for label in labels) else ".sort_values()"
    size = f"figsize=(7, {1 + 0.32 * len(labels):.2f})"
    return f"axes = {series}{order}.plot(kind='barh', width=0.7, {size}, xlabel={sheet.columns[1]!r})"


def document(claims: list[Claim], findings: list[Finding]) -> dict[str, Any]:
    """A report's `value`."""
    return {"claims": list(map(asdict, claims)), "findings": list(map(asdict, findings))}


@dataclass
class Report:
    title: str
    claims: list[Claim]
    findings: list[Finding]
    failure: str  # of the writer, or of the check of its sentences; else empty
    notes: list[str]


def report_files(report: Report, pictures: dict[str, bytes], voice: Voice) -> dict[str, str]:
    inline = {name: _inline(data) for name, data in pictures.items()}
    return {
        "report.md": "\n\n".join(filter(None, _markdown(report, voice))) + "\n",
        "report.html": render_page("report", voice, pictures=inline, cell=cell_text, **vars(report)),
    }


def _markdown(report: Report, voice: Voice) -> Iterator[str]:
    """Its paragraphs, some of which may be empty."""

    def claimed(claim: Claim) -> str:
        links = " ".join(f"[\\[{number}\\]](runs/{number}/run.json)" for number in claim.findings)
        mark = "" if claim.verified else f" **{voice('report-status-unverified')}**"
        return f"- {markdown_text(claim.text)} {links}{mark}"

    yield f"# {markdown_text(report.title)}"
    yield f"## {voice('report-summary')}"
    if report.failure:
        yield f"**{markdown_text(report.failure)}**"
    yield "\n".join(map(claimed, report.claims))
    yield _list([f"{text} [{each.number}]" for each in report.findings for text in each.assumptions])
    yield f"## {voice('report-findings')}"
    for each in report.findings:
        status = voice(f"report-status-{each.status}")
        yield f"### \\[{each.number}\\] {markdown_text(each.question)}"
        yield f"**{status}** · [{voice('report-run')}](runs/{each.number}/run.json)"
        yield _list([*each.reasons, *each.assumptions])
        yield markdown_text(each.single)
        yield from (f"![{markdown_text(each.question)}]({quote(chart)})" for chart in each.charts)
        for sheet, total in zip(each.sheets, each.totals, strict=True):
            yield markdown_text(sheet.name)
            yield markdown_table(sheet.columns, [list(map(cell_text, row)) for row in sheet.rows])
            if total > len(sheet.rows):
                yield voice("report-cut", shown=len(sheet.rows), total=total)
    if report.notes:
        yield f"## {voice('report-notes')}"
        yield _list(report.notes)


def alone(markdown: str, picture: Callable[[str], bytes]) -> str:
    """`report.md` for use without its folder: it carries its charts, and a citation leads to its finding.

    Brackets in a user's or a model's text are escaped, so each link that is found here is our own.
    """
    markdown = re.sub(r"(?m)^### \\\[(\d+)\\\]", r'<a id="finding-\1"></a>\n\n\g<0>', markdown)
    markdown = re.sub(r"(?m) · \[[^\]\\]*\]\(runs/\d+/run\.json\)$", "", markdown)
    markdown = re.sub(r"(?<=\\\]\])\(runs/(\d+)/run\.json\)", r"(#finding-\1)", markdown)
    return re.sub(
        r"(?m)^(!\[.*\])\((runs/[^()\s]+)\)$", lambda link: f"{link[1]}({_inline(picture(unquote(link[2])))})", markdown
    )


def _inline(picture: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(picture).decode()}"


def _list(items: list[str]) -> str:
    return "\n".join(f"- {markdown_text(item)}" for item in items)


def _ends(series: Sheet, voice: Voice) -> str:
    most, least = max(row[1] for row in series.rows), min(row[1] for row in series.rows)
    highest, lowest = (listed(written(row[0]) for row in series.rows if row[1] == end) for end in (most, least))
    return voice("report-ends", highest=highest, most=cell_text(most), lowest=lowest, least=cell_text(least))
