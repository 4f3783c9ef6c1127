"""A run for other programs: JUnit XML and Markdown for CI, CSV for a dashboard. In each, its text stays text."""

import csv
import io
import json
import re
from typing import Any
from xml.etree import ElementTree

from executors.record import Run

MOST_ROWS = 50  # of a table in Markdown
MOST_CHARS = 2_000  # of one text there
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_MARKUP = re.compile(r"[\\`*_\[\]|~#!$]|:(?=//)|(?<=www)\.")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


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
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + _NOT_XML.sub("�", ElementTree.tostring(root, "unicode")) + "\n"


def markdown(run: Run) -> str:
    parts = [f"### {_plain(run.query)}", f"**Status: {run.status}**"]
    if isinstance(run.value, list | dict) and run.value:
        header, *rows = as_rows(run.value)
        parts.append(_table(header, rows[:MOST_ROWS]))
        parts += [f"… and {len(rows) - MOST_ROWS:,} more rows."] if len(rows) > MOST_ROWS else []
    elif run.value is not None:
        parts.append(f"Answer: {_plain(run.answer)}")
    checks = [[check.name, "passed" if check.passed else "FAILED"] for check in run.checks]
    parts.append(_table(["Check", "Outcome"], checks))
    for heading, items in (("Reason", run.reasons), ("Note", run.notes)):
        parts += ["\n".join(f"- {heading}: {_plain(item)}" for item in items)] if items else []
    return "\n\n".join(parts) + "\n"


def as_csv(value: Any) -> str:
    """Text that a spreadsheet would take for a formula gains an apostrophe. Numbers are left as they are."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else _written(cell) for cell in row]
        for row in as_rows(value)
    )
    return text.getvalue()


def as_rows(value: Any) -> list[list[Any]]:
    """Any result as a table, its header first."""
    if isinstance(value, dict):
        return [["name", "value"], *map(list, value.items())]
    if not isinstance(value, list):
        return [["value"], [value]]
    if value and all(isinstance(record, dict) for record in value):
        names = list(dict.fromkeys(name for record in value for name in record))
        return [names, *([record.get(name) for name in names] for record in value)]
    return [["value"], *([item] for item in value)]


def _written(cell: Any) -> str:
    if cell is None or isinstance(cell, str):
        return cell or ""
    return json.dumps(cell, ensure_ascii=False)


def _table(header: list[Any], rows: list[list[Any]]) -> str:
    lines = [[_plain(_written(cell)) for cell in row] for row in (header, *rows)]
    lines.insert(1, ["---"] * len(header))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _plain(text: str) -> str:
    line = " ".join(_NOT_XML.sub("�", text[:MOST_CHARS]).split())
    return _MARKUP.sub(r"\\\g<0>", line).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
