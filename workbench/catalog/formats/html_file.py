"""HTML: its tables, and its text with headings marked as in Markdown. Word and Markdown come through here too."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from workbench.catalog.encoding import decode, encoding_notes
from workbench.catalog.formats.spans import Span, spanned_grid
from workbench.catalog.pieces import Grid, Piece, Text
from workbench.catalog.schema import Note, ReadOptions
from workbench.errors import InputError
from workbench.limits import Limits
from workbench.messages.message import listed, message

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = (*_HEADINGS, "p", "div", "li", "tr", "br", "dt", "dd", "pre", "blockquote", "section", "caption", "title")
_UNSEEN = etree.XPath(
    "//script | //style | //template | //noscript | //nav | //svg | //*[@role='navigation']"
    " | //td//*[contains(translate(@style, ' ', ''), 'display:none')][not(descendant-or-self::tr)]"
    " | //sup[.//a[contains(@href, '#')]]"  # a footnote mark, which would become a digit of the number before it
)
_IS_HIDDEN = etree.XPath("boolean(@hidden) or contains(translate(@style, ' ', ''), 'display:none')")
_ROWS = etree.XPath("thead/tr"), etree.XPath("tr | tbody/tr | form/tr"), etree.XPath("tfoot/tr")
_BREAK = "\ue000"  # stands for a line break while other white space is collapsed
_TEXT_ROWS = 30  # a table up to this long stays in the text too, where it may define terms
_MOST_COLUMNS_SPANNED = 1000  # as in the HTML standard


def read(path: Path, options: ReadOptions, limits: Limits) -> Iterator[Piece]:
    markup, encoding = decode(path, options)
    yield from encoding_notes(encoding, path, options)
    yield from html_pieces(markup, limits)


def html_pieces(markup: str, limits: Limits) -> Iterator[Grid | Text]:
    """A grid for each table that holds data, then the text."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(markup.encode(), parser)
    if any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log):  # the parser dropped the rest
        raise InputError("document-invalid-html", cause=parser.error_log[-1].message)
    if root is None:
        return
    _prepare(root)
    heading, number = "", 0
    for element in list(root.iter("table", *_HEADINGS)):
        if element.tag != "table":
            heading = _words(element)
        elif rows := _data_rows(element):
            number += 1
            titles = [_words(caption) for caption in element.iterchildren("caption")] + [heading]
            cells = [[_span(cell) for cell in row] for row in rows]
            grid = spanned_grid(cells, str(number), [title for title in titles if title], limits)
            grid.has_header = _has_one_header_row(rows)
            if hidden := [str(place) for place, row in enumerate(rows, 1) if row and _IS_HIDDEN(row[0].getparent())]:
                grid.notes = [Note(message("workbook-hidden-rows", rows=listed(hidden)), doubt=True)]
            yield grid
            shown = [" | ".join(cell.text for cell in row) for row in cells] if len(rows) <= _TEXT_ROWS else []
            element.clear(keep_tail=True)
            element.text = _BREAK.join(["", f"[table {number}] {' '.join(titles[:-1])}", *shown, ""])
    for element in root.iter(*_HEADINGS):
        element.text = f"{_BREAK}{'#' * int(element.tag[1])} {(element.text or '').lstrip(_BREAK)}"
    lines = (" ".join(line.split()) for line in "".join(root.itertext()).split(_BREAK))
    if text := "\n".join(line for line in lines if line):
        yield Text(text)


def _prepare(root: Any) -> None:
    """Empty what a reader does not see, and mark where lines and cells end."""
    for element in _UNSEEN(root):
        element.clear(keep_tail=True)
    for element in root.iter("sup"):
        if (element.text or "").isdecimal():  # 10<sup>3</sup> is not 103
            element.text = f"^{element.text}"
    for element in root.iter("pre"):
        element.text = (element.text or "").replace("\n", _BREAK)
    for element in root.iter("td", "th"):
        element.tail = f" {element.tail or ''}"
    for element in root.iter(*_BLOCKS):
        element.text = _BREAK + (element.text or "")
        element.tail = _BREAK + (element.tail or "")


def _words(element: Any) -> str:
    return " ".join("".join(element.itertext()).replace(_BREAK, " ").split())


def _data_rows(table: Any) -> list[list[Any]]:
    """The cells of each row; none for a table that only lays out a page."""
    rows = [list(row.iterchildren("td", "th")) for section in _ROWS for row in section(table)]
    has_heads = any(cell.tag == "th" for row in rows for cell in row)
    if len(rows) < 2 or table.get("role") == "presentation":
        return []
    if not has_heads and (table.find(".//table") is not None or all(len(row) < 2 for row in rows)):
        return []
    return rows


def _span(cell: Any) -> Span:
    def count(attribute: str) -> int:
        digits = re.match(r"\s*(\d{1,6})", cell.get(attribute, ""))
        return int(digits[1]) if digits else 1

    rows = count("rowspan") or 1 + sum(1 for _ in cell.getparent().itersiblings("tr"))  # 0 means to the section's end
    return Span(_words(cell), rows, min(count("colspan"), _MOST_COLUMNS_SPANNED) or 1)


def _has_one_header_row(rows: list[list[Any]]) -> bool:
    first, second = ([cell.tag == "th" for cell in row] for row in rows[:2])
    spans = any(_span(cell)[1:] != (1, 1) for cell in rows[0])
    return len(first) >= len(second) and all(first) and not all(second) and not spans
