"""Replays for other programs: JUnit XML and Markdown for CI. In each, their text stays text."""

from collections import Counter
from collections.abc import Sequence
from xml.etree import ElementTree

from app.replay.suite import Case
from executors.record import Run
from workbench.messages.voice import Voice
from workbench.pages.markdown import markdown_table, markdown_text
from workbench.text.spreadsheets import one_table, xml_text

MOST_ROWS = 50  # of a table in Markdown


def junit(cases: Sequence[Case], *, is_folder: bool = False) -> str:
    """A test suite for each analysis, and a test case for each of its checks."""
    root = ElementTree.Element("testsuites", _counts([case.run for case in cases]))
    for case in cases:
        run, voice = case.run, Voice.of(case.run.query, "cli")
        suite = ElementTree.SubElement(root, "testsuite", _counts([run]), name=run.query)
        for check in run.checks:
            classname = case.name if is_folder else "dsstar.replay"
            test = ElementTree.SubElement(suite, "testcase", classname=classname, name=check.name)
            if not check.passed:
                detail = check.detail or " ".join(run.reasons)
                ElementTree.SubElement(test, "failure", message=detail).text = detail
        ElementTree.SubElement(suite, "system-out").text = "\n".join([run.answer, *map(voice.say, case.changes or [])])
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + xml_text(ElementTree.tostring(root, "unicode")) + "\n"


def _counts(runs: list[Run]) -> dict[str, str]:
    checks = [check for run in runs for check in run.checks]
    failures, seconds = sum(not check.passed for check in checks), sum(run.usage.seconds for run in runs)
    return {"tests": str(len(checks)), "failures": str(failures), "errors": "0", "time": str(round(seconds, 4))}


def markdown(cases: Sequence[Case], gone: Sequence[str] = (), *, is_folder: bool = False) -> str:
    """`gone` are the analyses that only the baseline has."""
    if not is_folder:
        return _section(cases[0], brief=False)
    voice = voice_of(cases)
    header = [voice(f"replay-summary-{column}") for column in ("analysis", "outcome", "changes")]
    rows = [[case.name, case.run.status, "" if case.changes is None else len(case.changes)] for case in cases]
    width = 2 if cases[0].changes is None else 3
    parts = [f"## {tally(cases)}\n", markdown_table(header[:width], [row[:width] for row in rows]) + "\n"]
    parts += [markdown_text(voice("baseline-analysis-gone", name=name)) + "\n" for name in gone]
    worst_first = sorted(cases, key=lambda case: (case.run.status == "verified", not case.changes))
    return "\n".join([*parts, *(_section(case, brief=True) for case in worst_first)])


def voice_of(cases: Sequence[Case]) -> Voice:
    return Voice.of(" ".join(case.run.query for case in cases), "cli")


def tally(cases: Sequence[Case]) -> str:
    counts = Counter(case.run.status for case in cases)
    numbers = {status: counts[status] for status in ("verified", "unverified", "failed")}
    return voice_of(cases)("replay-summary-tally", **numbers)


def _section(case: Case, *, brief: bool) -> str:
    run, voice = case.run, Voice.of(case.run.query, "cli")
    title = f"{run.query} ({case.name})" if brief and case.name != run.query else run.query
    parts = [f"### {markdown_text(title)}", f"**{voice('replay-summary-status', status=run.status)}**"]
    if case.changes is not None:
        changes = (f"- {voice('replay-summary-change', text=markdown_text(voice.say(c)))}" for c in case.changes)
        parts.append("\n".join(changes) or voice("baseline-same"))
    if isinstance(run.value, list | dict) and run.value:
        header, *rows = one_table(run.value, run.headings)
        parts.append(markdown_table(header, rows[:MOST_ROWS]))
        if len(rows) > MOST_ROWS:
            parts.append(voice("replay-summary-more", count=len(rows) - MOST_ROWS))
    elif run.value is not None:
        parts.append(voice("replay-summary-answer", text=markdown_text(run.answer)))
    if not brief:
        checks = [[c.name, voice("replay-summary-passed" if c.passed else "replay-summary-failed")] for c in run.checks]
        parts.append(markdown_table([voice("replay-summary-check"), voice("replay-summary-outcome")], checks))
    for code, items in (("replay-summary-reason", run.reasons), ("replay-summary-note", run.corrections + run.notes)):
        if items:
            parts.append("\n".join(f"- {voice(code, text=markdown_text(item))}" for item in items))
    return "\n\n".join(parts) + "\n"
