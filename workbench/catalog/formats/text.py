"""Markdown, plain text and logs."""

from collections.abc import Iterator
from pathlib import Path

from markdown_it import MarkdownIt

from workbench.catalog.encoding import decode, encoding_notes, encoding_of
from workbench.catalog.formats import json_file, logs
from workbench.catalog.formats.html_file import html_pieces
from workbench.catalog.formats.streams import first_lines, open_text
from workbench.catalog.pieces import Grid, Piece, Text
from workbench.catalog.schema import ReadOptions
from workbench.limits import MB, Limits


def read_markdown(path: Path, options: ReadOptions, limits: Limits) -> Iterator[Piece]:
    text, encoding = decode(path, options)
    yield from encoding_notes(encoding, path, options)
    yield Text(text.replace("\r\n", "\n"))
    if "|" in text or "<table" in text:
        markup = MarkdownIt("commonmark").enable("table").render(text)
        yield from (piece for piece in html_pieces(markup, limits) if isinstance(piece, Grid))


def read(path: Path, options: ReadOptions, limits: Limits) -> Iterator[Piece]:
    encoding = encoding_of(path, options)
    head = first_lines(path, encoding)
    if json_file.holds_json_lines(head):
        yield from json_file.read(path, options, limits)
        return
    yield from encoding_notes(encoding, path, options)
    with open_text(path, encoding) as file:
        while chunk := file.read(4 * MB):
            yield Text(chunk)
    if layout := logs.layout_of(head):
        yield from logs.log_table(path, encoding, layout)
