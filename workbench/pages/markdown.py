"""Text and tables for a Markdown file, in which text stays text."""

import re
from typing import Any

from workbench.text.spreadsheets import written, xml_text

MOST_CHARS = 2_000  # of one text
_MARKUP = re.compile(r"[\\`*_\[\]|~#!$]|:(?=//)|(?<=www)\.")


def markdown_table(header: list[Any], rows: list[list[Any]]) -> str:
    lines = [[markdown_text(written(cell)) for cell in row] for row in (header, *rows)]
    lines.insert(1, ["---"] * len(header))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def markdown_text(text: str) -> str:
    line = " ".join(xml_text(text[:MOST_CHARS]).split())
    return _MARKUP.sub(r"\\\g<0>", line).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
