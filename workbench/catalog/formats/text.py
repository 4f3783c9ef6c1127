"""Markdown, plain text and logs. A `.txt` or `.log` file that is really a table is read as one."""

import csv
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from markdown_it import MarkdownIt

from workbench.catalog import delimited
from workbench.catalog.formats import json_file, logs
from workbench.catalog.formats.html_file import html_pieces
from workbench.catalog.formats.streams import open_text
from workbench.catalog.schema import ReadOptions
from workbench.catalog.source import Grid, Piece, Text, decode, encoding_notes, encoding_of
from workbench.limits import MB, Limits

_HEAD_LINES = 200
_PROSE_CHARS = 40  # where fields average more, their commas are those of sentences


def read_markdown(path: Path, options: ReadOptions, limits: Limits) -> Iterator[Piece]:
    text, encoding = decode(path, options)
    yield from encoding_notes(encoding)
    yield Text(text.replace("\r\n", "\n"))
    if "|" in text or "<table" in text:
        markup = MarkdownIt("commonmark").enable("table").render(text)
        yield from (piece for piece in html_pieces(markup, limits) if isinstance(piece, Grid))


def read(path: Path, options: ReadOptions, limits: Limits) -> Iterator[Piece]:
    encoding = encoding_of(path, options)
    with open_text(path, encoding) as file:
        head = [line for line in file.read(MB // 4).split("\n") if line.strip()][:_HEAD_LINES]
    layout = logs.layout_of(head)
    if json_file.holds_json_lines(head):
        yield from json_file.read(path, options, limits)
    elif _is_delimited(head, "\t" if layout and layout.match(head[0]) else "\t,;|"):
        yield from delimited.read(path, options, limits)
    else:
        yield from encoding_notes(encoding)
        with open_text(path, encoding) as file:
            while chunk := file.read(4 * MB):
                yield Text(chunk)
        if layout:
            yield from logs.log_table(path, encoding, layout)


def _is_delimited(lines: list[str], delimiters: str) -> bool:
    """Whether most lines have the same number of short fields."""
    for delimiter in delimiters:
        try:
            rows = list(csv.reader(lines, delimiter=delimiter))
        except csv.Error:
            continue
        for width, count in Counter(map(len, rows)).most_common(1):
            fields = [field for row in rows if len(row) == width for field in row[1:]]
            if width < 2 or count < max(2, len(rows) * 0.7) or not any(field.strip() for field in fields):
                continue
            spaced = sum(field.startswith(" ") and not field.strip()[:1].isdigit() for field in fields)
            prose = spaced == len(fields) or sum(map(len, fields)) > _PROSE_CHARS * len(fields)
            indented = not any(row[0].strip() for row in rows if len(row) == width)
            if not indented and (delimiter == "\t" or not prose):
                return True
    return False
