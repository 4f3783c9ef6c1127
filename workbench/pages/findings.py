"""A report's claims and findings, as Markdown and as one HTML file. Fixed code writes every table and chart."""

import base64
import re
from dataclasses import asdict, dataclass, field
from typing import Any
from urllib.parse import quote

from workbench.pages import render_page
from workbench.pages.markdown import markdown_table, markdown_text
from workbench.text.spreadsheets import Sheet, written

SHOWN_ROWS = 40  # of a finding's table; claims rest on these alone
WORDS = {
    "summary": ("Summary", "要約"),
    "findings": ("Findings", "分析結果"),
    "notes": ("Notes on the data", "データについての注記"),
    "verified": ("Verified", "検証済み"),
    "unverified": ("Not verified", "未検証"),
    "failed": ("No answer", "回答なし"),
    "script": ("The script", "スクリプト"),
    "run": ("The whole run", "実行の記録"),
    "cut": (
        "The first rows are shown, with the highest and the lowest. The run has them all.",
        "先頭の行と、最大・最小の行を示します。全行は実行の記録にあります。",
    ),
    "ends": ("Highest: {} ({}). Lowest: {} ({}).", "最大は {}（{}）、最小は {}（{}）です。"),
    "see": ("See the table.", "表を参照してください。"),
}


@dataclass
class Claim:
    text: str
    findings: list[int]
    verified: bool

    def line(self, japanese: bool) -> str:
        mark = "" if self.verified else f" ({WORDS['unverified'][japanese]})"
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
    figures: str  # the numbers outside its tables that a claim may use
    charts: list[str] = field(default_factory=list)

    @property
    def answered(self) -> bool:
        return bool(self.single or self.sheets)

    @property
    def series(self) -> Sheet | None:
        """Its table, if that is one number for each label."""
        sheet = self.sheets[0] if len(self.sheets) == 1 else Sheet("", [], [])
        numeric = len(sheet.columns) == 2 and all(type(row[1]) in (int, float) for row in sheet.rows)
        return sheet if numeric and len(sheet.rows) > 1 else None

    def told(self) -> str:
        """For the writer. The ends of a series are named, since a small model finds them badly."""
        lines = [self.single] if self.single else []
        for sheet in self.sheets:
            lines += [" | ".join(map(cell, row)) for row in ([sheet.name], sheet.columns, *sheet.rows) if any(row)]
        return "\n".join([*[_ends(self, False)] * bool(self.series), *["Only some rows:"] * self.cut, *lines])


def cell(value: Any) -> str:
    if isinstance(value, float):
        return (
            f"{value:.4g}"
            if abs(value) < 1
            else f"{value:{',' * (abs(value) >= 1e4)}.{0 if value.is_integer() else 2}f}"
        )
    return f"{value:,}" if type(value) is int and abs(value) >= 10_000 else written(value)


def plain_claim(finding: Finding, japanese: bool) -> Claim:
    """For a finding that the writer said nothing supported about."""
    told = finding.single or (_ends(finding, japanese) if finding.series else WORDS["see"][japanese])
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
    kept = [{name: value for name, value in asdict(each).items() if name != "figures"} for each in findings]
    return {"claims": list(map(asdict, claims)), "findings": kept}


def report_files(
    title: str, claims: list[Claim], findings: list[Finding], notes: list[str], pictures: dict[str, bytes], ja: bool
) -> dict[str, str]:
    words = {name: texts[ja] for name, texts in WORDS.items()}
    inline = {name: f"data:image/png;base64,{base64.b64encode(data).decode()}" for name, data in pictures.items()}
    parts = {"title": title, "claims": claims, "findings": findings, "notes": notes, "words": words}
    return {
        "report.md": _markdown(title, claims, findings, notes, words),
        "report.html": render_page("report", japanese=ja, pictures=inline, cell=cell, **parts),
    }


def _markdown(title: str, claims: list[Claim], findings: list[Finding], notes: list[str], words: dict[str, str]) -> str:
    def claimed(claim: Claim) -> str:
        links = " ".join(f"[\\[{number}\\]](runs/{number}/run.json)" for number in claim.findings)
        return f"- {markdown_text(claim.text)} {links}" + ("" if claim.verified else f" **{words['unverified']}**")

    parts = [f"# {markdown_text(title)}", f"## {words['summary']}", "\n".join(map(claimed, claims))]
    parts.append(f"## {words['findings']}")
    for each in findings:
        parts.append(f"### \\[{each.number}\\] {markdown_text(each.question)}")
        parts.append(f"**{words[each.status]}** · [{words['run']}](runs/{each.number}/run.json)")
        parts += [markdown_text(each.single), *(f"![{markdown_text(each.question)}]({quote(c)})" for c in each.charts)]
        for sheet in each.sheets:
            parts += [
                markdown_text(sheet.name),
                markdown_table(sheet.columns, [list(map(cell, r)) for r in sheet.rows]),
            ]
        parts += [words["cut"] * each.cut, "\n".join(f"- {markdown_text(reason)}" for reason in each.reasons)]
    parts += [f"## {words['notes']}", "\n".join(f"- {markdown_text(note)}" for note in notes)] * bool(notes)
    return "\n\n".join(filter(None, parts)) + "\n"


def _ends(finding: Finding, japanese: bool) -> str:
    rows = finding.series.rows if finding.series else [["", 0]]
    return WORDS["ends"][japanese].format(*(cell(c) for pick in (max, min) for c in pick(rows, key=lambda row: row[1])))
