"""Finds the tables on one PDF page: by their rules, or else by words that line up in columns."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from operator import itemgetter
from typing import Any

from pdfplumber.page import Page
from pdfplumber.table import Table
from pdfplumber.utils.clustering import cluster_objects

from workbench.catalog.formats.paged import Extent, Fragment
from workbench.catalog.formats.spans import Span

Word = dict[str, Any]  # text, x0, x1, top, bottom

_COLUMN_GAP = 0.7  # of the text's height; the space between words is about 0.3
_ROW_GAP = 2.5  # of the text's height; a larger gap ends a table
_LINE_TOLERANCE = 3  # points


def page_fragments(page: Page) -> list[Fragment]:
    """The page's tables from top to bottom."""
    page = _without_false_spaces(page)
    fragments, words = [], page.extract_words()
    for table in page.find_tables():
        if fragment := _ruled(table, page.page_number):
            fragments.append(fragment)
            left, top, right, bottom = table.bbox
            words = [word for word in words if not (left <= word["x0"] < right and top <= word["top"] + 2 < bottom)]
    lines = [_phrases(line) for line in cluster_objects(words, itemgetter("bottom"), _LINE_TOLERANCE)]
    fragments += filter(None, (_aligned(run, page.page_number) for run in _runs(lines)))
    fragments.sort(key=lambda fragment: fragment.top)
    start = 0.0
    for fragment in fragments:
        between = (line for line in lines if start <= line[0]["top"] < fragment.top)
        fragment.above = [" ".join(phrase["text"] for phrase in line) for line in between]
        start = fragment.bottom
    return fragments


def _without_false_spaces(page: Page) -> Page:
    """Some programs pad a cell with spaces and print its text over them."""
    lines: dict[int, list[Word]] = defaultdict(list)
    for char in page.chars:
        if char["upright"]:
            lines[round(char["top"])].append(char)
    false = set()
    for line in lines.values():
        inked = sorted((char["x0"], char["x1"]) for char in line if char["text"] != " ")
        for space in (char for char in line if char["text"] == " "):
            middle = (space["x0"] + space["x1"]) / 2
            before = bisect_right(inked, middle, key=itemgetter(0))
            if before and middle <= inked[before - 1][1]:
                false.add(id(space))
    return page.filter(lambda found: id(found) not in false) if false else page


def _ruled(table: Table, page: int) -> Fragment | None:
    """None for a box, a chart's grid, or rules that leave several rows in one cell."""
    lefts = sorted({cell[0] for cell in table.cells})
    tops = sorted({cell[1] for cell in table.cells})
    texts = table.extract()
    filled = [text for row in texts for text in row if text]
    stacked = [[Span(line).is_number for line in text.split("\n")] for text in filled]
    if len(lefts) < 2 or len(filled) * 5 < len(table.cells) or any(len(s) > 2 and all(s) for s in stacked):
        return None
    rows = [
        [
            Span(
                " ".join((text or "").split()),
                rows=sum(box[1] <= top < box[3] for top in tops),
                columns=sum(box[0] <= left < box[2] for left in lefts),
            )
            if box
            else Span("")
            for left, box, text in zip(lefts, row.cells, row_texts, strict=True)
            if box or not _covered(table, left, row.bbox[1])
        ]
        for row, row_texts in zip(table.rows, texts, strict=True)
    ]
    return Fragment(page, rows, list(pairwise([*lefts, table.bbox[2]])), table.bbox[1], table.bbox[3])


def _covered(table: Table, x: float, y: float) -> bool:
    return any(left <= x < right and top <= y < bottom for left, top, right, bottom in table.cells)


def _phrases(line: list[Word]) -> list[Word]:
    """A line's words, joined where only a space is between them."""
    phrases: list[Word] = []
    for word in sorted(line, key=itemgetter("x0")):
        if phrases and word["x0"] - phrases[-1]["x1"] < _COLUMN_GAP * (word["bottom"] - word["top"]):
            phrases[-1] |= {"text": f"{phrases[-1]['text']} {word['text']}", "x1": word["x1"]}
        else:
            phrases.append(dict(word))
    return phrases


def _runs(lines: list[list[Word]]) -> Iterator[list[list[Word]]]:
    """Runs of close lines with several phrases each. A lone phrase between two such lines is a row too."""
    run: list[list[Word]] = []
    for line, following in pairwise([*lines, []]):
        height = line[0]["bottom"] - line[0]["top"]
        if run and line[0]["top"] - run[-1][0]["bottom"] > _ROW_GAP * height:
            yield run
            run = []
        if len(line) > 1 or (run and len(following) == len(_extents(run)) == len(_extents([*run, line]))):
            run.append(line)
        elif run:
            yield run
            run = []
    if run:
        yield run


def _extents(lines: list[list[Word]]) -> list[Extent]:
    """The stretches of the page's width that the phrases cover."""
    extents: list[Extent] = []
    for left, right in sorted((phrase["x0"], phrase["x1"]) for line in lines for phrase in line):
        if extents and left <= extents[-1][1]:
            extents[-1] = extents[-1][0], max(right, extents[-1][1])
        else:
            extents.append((left, right))
    return extents


def _aligned(lines: list[list[Word]], page: int) -> Fragment | None:
    """None unless some column holds numbers, which tells a table from prose that is set in columns."""
    most = max(map(len, lines))
    columns = _extents([line for line in lines if len(line) == most])
    headed = len(lines[0]) == most and not Span(lines[0][-1]["text"]).is_number
    # A long heading may reach over its neighbour's cells, and a short one stand clear of its own.
    if len(columns) < most or (headed and len(columns) > most):
        columns = _extents([line for line in lines[1:] if len(line) == most]) or columns
    rows = []
    for line in lines:
        cells: list[list[str]] = [[] for _ in columns]
        for place, phrase in enumerate(line):
            overlaps = [min(right, phrase["x1"]) - max(left, phrase["x0"]) for left, right in columns]
            cells[place if len(line) == len(columns) else overlaps.index(max(overlaps))].append(phrase["text"])
        rows.append([Span(" ".join(cell)) for cell in cells])
    numbers = max(sum(cell.is_number for cell in column) for column in zip(*rows, strict=True))
    if len(columns) < 2 or numbers * 2 < len(rows):
        return None
    return Fragment(page, rows, columns, lines[0][0]["top"], lines[-1][0]["bottom"], ruled=False)
