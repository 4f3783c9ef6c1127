"""A run for other programs: JUnit XML and Markdown for CI. In each, its text stays text."""

from xml.etree import ElementTree

from executors.record import Run
from workbench.messages.voice import Voice
from workbench.pages.markdown import markdown_table, markdown_text
from workbench.text.spreadsheets import as_rows, xml_text

MOST_ROWS = 50  # of a table in Markdown


def junit(run: Run) -> str:
    """A test case for each check."""
    failures = sum(not check.passed for check in run.checks)
    counts = {"tests": str(len(run.checks)), "failures": str(failures), "errors": "0", "time": str(run.usage.seconds)}
    root = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(root, "testsuite", counts, name=run.query)
    for check in run.checks:
        case = ElementTree.SubElement(suite, "testcase", classname="dsstar.replay", name=check.name)
        if not check.passed:
            detail = check.detail or " ".join(run.reasons)
            ElementTree.SubElement(case, "failure", message=detail).text = detail
    ElementTree.SubElement(suite, "system-out").text = run.answer
    ElementTree.indent(root)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + xml_text(ElementTree.tostring(root, "unicode")) + "\n"


def markdown(run: Run) -> str:
    voice = Voice.of(run.query, "cli")
    parts = [f"### {markdown_text(run.query)}", f"**{voice('replay-summary-status', status=run.status)}**"]
    if isinstance(run.value, list | dict) and run.value:
        header, *rows = as_rows(run.value)
        parts.append(markdown_table(header, rows[:MOST_ROWS]))
        if len(rows) > MOST_ROWS:
            parts.append(voice("replay-summary-more", count=len(rows) - MOST_ROWS))
    elif run.value is not None:
        parts.append(voice("replay-summary-answer", text=markdown_text(run.answer)))
    checks = [[c.name, voice("replay-summary-passed" if c.passed else "replay-summary-failed")] for c in run.checks]
    parts.append(markdown_table([voice("replay-summary-check"), voice("replay-summary-outcome")], checks))
    for code, items in (("replay-summary-reason", run.reasons), ("replay-summary-note", run.notes)):
        if items:
            parts.append("\n".join(f"- {voice(code, text=markdown_text(item))}" for item in items))
    return "\n\n".join(parts) + "\n"
