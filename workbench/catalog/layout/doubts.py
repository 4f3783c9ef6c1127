"""Checks a table as it was read for signs that it was read wrongly, whoever chose how."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from workbench.catalog.layout.frames import Frame
from workbench.catalog.layout.sheet import filled, is_year, kind, text
from workbench.catalog.layout.structure import Structure, examples
from workbench.catalog.pieces import Cell
from workbench.catalog.schema import Note
from workbench.messages.message import Message, listed, message

_MOST_WORDED_ROWS = 500


def row_numbers(indexes: Sequence[int]) -> Message:
    """Rows as a person counts them: `rows 1-3, 7`."""
    runs = [[index + 1 for _, index in run] for _, run in groupby(enumerate(indexes), lambda at: at[1] - at[0])]
    spans = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    return message("layout-rows", count=len(indexes), numbers=listed(spans))


def header_doubts(frame: Frame) -> Iterator[Note]:
    sheet, shape, entry = frame.sheet, frame.shape, frame.entry
    header = [sheet.rows[index] for index in frame.header.naming]
    named = sum(any(row[column] != "" for row in header) for column in shape.kinds)
    scant = 2 * named < len(shape.kinds) - 1
    figures = bool(header) and _is_like_data(frame, header[-1])
    if entry.header_rows is None:
        if header and (scant or figures):
            yield Note(message("layout-header-unsure", rows=row_numbers(frame.header.naming)), doubt=True)
        elif not header and frame.above and _may_name(sheet.rows[frame.above[-1]]):
            yield Note(message("layout-header-unsure", rows=row_numbers(frame.above[-1:])), doubt=True)
    elif (
        entry.header_rows
        and frame.header.naming != frame.guessed
        and (not header or (frame.guessed and (scant or figures)))
    ):
        # As when next month's file has a line more or less above its header.
        yield Note(message("layout-recipe-misfits", rows=row_numbers(frame.guessed or frame.body[:1])), doubt=True)
    if frame.repeats and (titles := _titles_of_repeats(frame)):
        yield Note(message("layout-several-tables", rows=row_numbers(titles)), doubt=True)
    stated = entry.first_row is not None or (entry.header_rows is not None and frame.header.naming != frame.guessed)
    lost = [index for index in ([] if stated else frame.above) + frame.below if _is_entry(frame, sheet.rows[index])]
    if lost:
        yield Note(message("layout-figures-set-aside", rows=row_numbers(lost)), doubt=True)


def _may_name(row: list[Cell]) -> bool:
    """Whether a row is several plain words, with no digit or colon as a file's details have."""
    cells = [text(cell) for cell in row if cell != ""]
    return len(cells) > 1 and not any(sign.isdigit() or sign in ":：" for sign in "".join(cells))


def _titles_of_repeats(frame: Frame) -> list[int]:
    """Rows of words that were kept as data, though the header is repeated under them."""
    before = (frame.body[at - 1] for repeat in frame.repeats if (at := bisect(frame.body, repeat)))
    titles = [index for index in before if frame.shape.values and not frame.shape.fit(frame.sheet.rows[index])[0]]
    return [index for index in titles if not frame.has_role(index)]


def figures_above(frame: Frame) -> int:
    """How many rows that look like data the recipe has put above the table or into its header."""
    if frame.entry.first_row is None and frame.header.naming == frame.guessed:
        return 0
    rows = (
        frame.sheet.rows[index]
        for index in {*frame.details, *frame.above, *frame.header.naming}
        if index >= frame.guessed_start
    )
    fitting = (row for row in rows if row[frame.shape.left] != "" and not frame.shape.numbered(row))
    return sum(fits > 0 and not misfits for fits, misfits in map(frame.shape.fit, fitting)) + (not frame.body)


def _is_like_data(frame: Frame, row: list[Cell]) -> bool:
    """Whether a row has numbers in most columns of numbers, and they are not such as name columns."""
    numbers = [column for column in frame.shape.values if frame.shape.kinds[column] == "number"]
    fits = sum(kind(row[column]) == "number" and not is_year(row[column]) for column in numbers)
    return (
        2 * fits > len(numbers) and not frame.shape.numbered(row) and not all(text(row[c]).isdecimal() for c in numbers)
    )


def _is_entry(frame: Frame, row: list[Cell]) -> bool:
    fits, misfits = frame.shape.fit(row)
    full = len(filled(row)) >= max(3, frame.shape.typical) and row[frame.shape.left] != ""
    return full and not misfits and fits == len(frame.shape.values) > 1 and not frame.shape.numbered(row)


def stray_headers(structure: Structure) -> Iterator[Note]:
    """Kept rows that name columns: a further line of the header, or the header of another table."""
    rows, kept = structure.rows, structure.kept[~structure.roles["data"][structure.kept]]
    if not len(kept) or not rows.amounts:
        return
    worded = kept[~rows.has_figures[kept]][:_MOST_WORDED_ROWS]
    cells = rows.cells(worded, rows.amounts) if len(worded) else []
    names = [{cell for cell in row if kind(cell) == "text"} for row in cells]
    found = [row for row, words in zip(worded.tolist(), names, strict=True) if len(words) > 1]
    found += kept[rows.years[kept]].tolist()
    if found:
        structure.doubted += found
        yield Note(message("layout-header-among-rows", rows=examples(rows, sorted(found))), doubt=True)


def ragged_rows(
    frame: Frame, kept: Sequence[int], lines: Sequence[Sequence[Cell]], strays: Sequence[int]
) -> Iterator[Note]:
    """Rows of delimited text whose cells may stand in the wrong columns. `lines` are the rows as they were split."""
    if not kept:
        return
    sure = frame.entry.ragged
    lengths = Counter(len(lines[index]) for index in kept)
    usual = max(lengths, key=lambda length: (length > 1, lengths[length], -length))
    named = max((max(filled(frame.sheet.rows[index]), default=0) + 1 for index in frame.header.naming), default=0)
    if len(lengths) > 1:
        longest = max(usual, named)
        longer = [i for i in kept if len(lines[i]) > longest and any(str(cell).strip() for cell in lines[i][longest:])]
        shorter = [index for index in kept if 1 < len(lines[index]) < min(usual, named or usual)]
        if longer:
            yield Note(message("layout-more-cells", rows=row_numbers(longer)), doubt=not sure)
        if shorter:
            # Where many rows are short, their writer leaves out the empty cells at a row's end.
            yield Note(
                message("layout-fewer-cells", rows=row_numbers(shorter)),
                doubt=not sure and 4 * len(shorter) <= len(kept) + 3,
            )
    if quoted := [index for index in strays if index >= kept[0]]:
        yield Note(message("layout-stray-quote", rows=row_numbers(quoted)), doubt=not sure)
