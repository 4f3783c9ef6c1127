"""Cuts a sheet into the parts that hold one table each, and a table's footnotes from its rows."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice, pairwise

from workbench.catalog.layout.header import COMMENT, is_remark
from workbench.catalog.layout.labels import Says, is_grand_total, says
from workbench.catalog.layout.sheet import VALUES, Row, Shape, Sheet, filled, is_year, kind, number, text

_FOOTNOTE = re.compile(
    r"[(（\[]?(sources?|notes?|footnotes?|quellen?|stand|hinweis|anmerkung|generated|exported|printed|created|updated"
    r"|last updated|copyright)\b ?(\d*\s*[:：.)]|$| (on|by|at)\b)"
    r"|[(（○●■◆・【<＜]?\s*(注|備\s*考|資\s*料|出\s*[典所])|[※©†＊]|\*+\s*\w|#\s"
    r"|[_=-]{4,}|\(?\d+ (rows?|records?)\b|[(（]?\d\d?[)）]\s*\S"
    r"|[¹²³⁴-⁹]|\d\d? [^\d\s].{40}|page \d+( of \d+)?$|(prepared|approved|checked) by\b"
    r"|end of (report|file|data)|以\s*上$",
    re.IGNORECASE,
)
_FOOTNOTE_KEY = re.compile(r"[(\[（]?(\d\d?|[a-z]|\W+|[Nn]ote ?\d*|注\d*)[.:)\]）]?")
_FEW_ROWS = 6
_LONGEST_PREAMBLE = 50
_LONGEST_FOOTER = 300


def side_by_side(sheet: Sheet) -> list[Sheet]:
    """The sheet, or its parts where empty columns divide tables. A mere spacer within one table divides nothing."""
    used = [any(row[column] != "" for row in sheet.rows) for column in range(sheet.width)]
    runs = [[*columns] for busy, columns in groupby(range(sheet.width), used.__getitem__) if busy]
    headlines = [_is_headline(sheet, run) for run in runs] if len(runs) > 1 and sum(map(bool, sheet.counts)) > 3 else []
    apart = {run[0] for run, pair in zip(runs[1:], pairwise(headlines), strict=False) if any(pair)}
    cuts = [right[0] for left, right in pairwise(runs) if right[0] in apart or _independent(sheet, left, right)]
    if not cuts:
        return [sheet]
    return [sheet.part(left, right) for left, right in pairwise([0, *cuts, sheet.width])]


def _is_headline(sheet: Sheet, run: list[int]) -> bool:
    """Whether these columns hold nothing but names over one row of figures, as beside a pivot."""
    used = list(islice((row for row in sheet.rows if any(row[column] != "" for column in run)), 3))
    return len(used) == 2 and all((kind(used[0][at]), kind(used[1][at])) == ("text", "number") for at in run)


def _independent(sheet: Sheet, left: list[int], right: list[int]) -> bool:
    if any(a <= left[-1] and b >= right[0] and top > 2 for (top, a), (_, b) in sheet.merged):
        return False
    ours, theirs = (
        [index for index, row in enumerate(sheet.rows) if sum(row[column] != "" for column in run) > 1]
        for run in (left, right)
    )
    if len(ours) < 2 or len(theirs) < 2:
        return False
    # The right side needs labels of its own, and then a length or a first heading of its own.
    same_heading = sheet.rows[ours[0]][left[0]] == sheet.rows[theirs[0]][right[0]] != ""
    labels = sum(kind(sheet.rows[index][right[0]]) in ("text", "date", "period") for index in theirs[1:])
    with_values = [index for index in ours if any(kind(sheet.rows[index][column]) in VALUES for column in left[1:])]
    last = max(index for index, row in enumerate(sheet.rows) if any(row[column] != "" for column in right))
    ends_apart = theirs[-1] > ours[-1] or (with_values or ours)[-1] > last
    unbroken = theirs[-1] - theirs[0] < len(theirs) + 2
    return same_heading or (2 * labels >= len(theirs) and ends_apart and unbroken)


def stacked(sheet: Sheet) -> Iterator[list[int]]:
    """The rows of each table with its titles and notes, without blank rows."""
    section: list[int] = []
    wide: list[int] = []  # its rows of several cells
    shape: Shape | None = None
    shaped_at = 0
    for titles, block in _blocks(sheet):
        if section and block:
            if shape is None or len(section) > 1.5 * shaped_at:
                shape, shaped_at = sheet.shape(section), len(section)
            if _starts_table(sheet, wide, shape, titles, block):
                notes = sum(1 for _ in _leading_notes(sheet, titles, block[0]))
                yield section + titles[:notes]
                section, wide, titles, shape = [], [], titles[notes:], None
        section += titles + block
        wide += block
    if section:
        yield section


def _blocks(sheet: Sheet) -> Iterator[tuple[list[int], list[int]]]:
    """Each unbroken run of rows with several cells, after the rows of one cell that lead up to it."""
    titles: list[int] = []
    for wide, run in groupby(range(len(sheet.rows)), lambda index: sheet.counts[index] > 1):
        if wide:
            yield titles, list(run)
            titles = []
        else:
            titles = [index for index in run if sheet.counts[index]]
    if titles:
        yield titles, []


def _leading_notes(sheet: Sheet, titles: list[int], next_table: int) -> Iterator[int]:
    """Of the lines between two tables, those that belong to the first."""
    for index in titles:
        words = _first_text(sheet.rows[index])
        gap = next((at for at in range(index, next_table) if not sheet.counts[at]), None)
        unbroken = gap == index + 1 or all(sheet.counts[titles[0] - 1 : index])
        touches_above = sheet.counts[index - 1] > 0 and gap is not None and unbroken
        if gap is None and COMMENT.match(words):
            return
        if not (_FOOTNOTE.match(words) or words.endswith((".", "。")) or touches_above):
            return
        yield index


def _starts_table(sheet: Sheet, wide: list[int], shape: Shape, titles: list[int], block: list[int]) -> bool:
    first = sheet.rows[block[0]]
    gap = block[0] - wide[-1] - 1 > len(titles) if wide else False
    commented = gap and titles and all(_is_comment(sheet, index) for index in (titles[-1], wide[0] - 1))
    if commented and all(cell == "" or kind(cell) == "text" or text(cell)[-1].isalpha() for cell in first):
        return True  # each table has its comments, even one without rows
    if len(wide) < 2 or not (gap or titles):
        return False
    if shape.values and shape.fit(first) == (len(shape.values), 0) and not shape.numbered(first):
        return False  # a row like those before
    if shape.values and not any(shape.fit(row)[0] and not shape.numbered(row) for row in shape.sample):
        return False  # only headers so far
    if gap and len(block) > 2 and not shape.fit(first)[0] and is_grand_total(_first_text(sheet.rows[wide[-1]])):
        return bool(sheet.shape(block).values)  # nothing of a table follows its grand total
    own = sheet.shape(block)
    fits, misfits = own.fit(first)
    headed = len(block) > 1 and (own.numbered(first) or (misfits > 0 and not fits))
    partly_named = len(wide) < _FEW_ROWS and sheet.counts[block[0]] < own.typical - 1
    fullest = max(sheet.counts[index] for index in wide[-2:])
    if not shape.values and own.values and (partly_named or not headed) and fullest * 2 > own.typical:
        return False  # the rows so far are this table's header
    if not headed and own.typical == 2 < shape.typical and _FOOTNOTE_KEY.fullmatch(_first_text(first)):
        return False  # footnotes, with their numbers in a column of their own
    noted = titles and _FOOTNOTE.fullmatch(_first_text(sheet.rows[titles[-1]]))
    if noted and own.typical == 2 and shape.values and own.values in ([], [own.left]):
        return False  # keys and their explanations, under a line that says "Notes"
    if not headed and own.typical == 2 < shape.typical and _FOOTNOTE.match(_first_text(first)):
        return False  # who made the table, and when
    if any(first == sheet.rows[index] for index in wide[: 3 if shape.fit(first)[1] else 1]) and not shape.fit(first)[0]:
        return bool(titles)  # with no title between, the header is only repeated for a new page
    names_before = {cell for cell in sheet.rows[wide[0]] if kind(cell) == "text"}
    akin = len(block) > 1 and len(names_before.intersection(first)) > 1
    wider = len(wide) > 2 and not own.values and sheet.counts[block[0]] - 1 > len(shape.kinds) == shape.typical
    if gap and titles and not shape.values and (akin or wider):
        return True  # among words alone, a header shows by its width, or by the names that it shares with the last
    fits, misfits = shape.fit(first)
    if headed and (misfits or own.numbered(first) or not fits):
        if gap:
            return True
        # With no gap, the line above may be a sparse row of data, so the header must be beyond doubt.
        names = sum(kind(cell) == "text" or is_year(cell) for cell in first)
        titled = kind(sheet.rows[titles[-1]][shape.left]) == "text" and wide[-1] - wide[0] < len(wide)
        return (
            titled
            and names == sheet.counts[block[0]] >= own.typical
            and (misfits > 1 or (own.numbered(first) and fits > 1))
        )
    if len(block) < 2 or not gap:
        return False
    other_columns = set(own.kinds) != set(shape.kinds) and set(filled(first)) == set(own.kinds)
    if shape.values:
        return (misfits > fits and not _FOOTNOTE.match(_first_text(first))) or (
            other_columns and own.typical > len(shape.kinds)
        )
    return other_columns and shape.typical == len(shape.kinds)


def _is_comment(sheet: Sheet, index: int) -> bool:
    return index >= 0 and sheet.counts[index] == 1 and bool(COMMENT.match(_first_text(sheet.rows[index])))


def is_preamble(sheet: Sheet, section: list[int]) -> bool:
    """Whether rows above a table are details of its export, such as `Author,Kim`, and no table of their own."""
    wide = [sheet.rows[index] for index in section if sheet.counts[index] > 1]
    widths = [len(filled(row)) for row in wide]
    if max(widths) > 2:
        return 2 * widths.count(2) > len(widths) and 2 * max(widths) <= sheet.width and widths[0] == 2
    shape = sheet.shape(section)
    if len(wide) < 3 or 2 * sum(is_remark(row, shape) for row in wide) > len(wide):
        return True
    # A table's second column is of one kind, and details are of all kinds.
    commonest, count = Counter(kind(row[filled(row)[1]]) for row in wide[1:]).most_common(1)[0]
    mixed = count <= 0.7 * (len(wide) - 1) and len(wide) < _LONGEST_PREAMBLE
    return mixed or (commonest == "text" and len(wide) < _FEW_ROWS)


def footer_start(sheet: Sheet, body: list[int], shape: Shape) -> int:
    """The position in `body` at which footnotes begin; its length if there are none."""
    end = len(body)
    reach = _FEW_ROWS if shape.typical == 1 else _LONGEST_FOOTER
    for position in range(len(body) - 1, max(0, len(body) - reach - 1), -1):
        index = body[position]
        row = sheet.rows[index]
        after_gap = body[position - 1] < index - 1
        worded = (
            after_gap
            and end - position <= _FEW_ROWS
            and not any(shape.fit(sheet.rows[i])[0] for i in body[position:end])
        )
        if (after_gap and _is_summary(sheet, body[position:end], shape)) or (
            worded and _ends_in_total(sheet, body[:position], shape)
        ):
            end = position
        elif _is_solid(row, sheet.counts[index], shape):
            if end - position > _FEW_ROWS:
                break
        elif not any(_is_solid(sheet.rows[i], sheet.counts[i], shape) for i in body[position + 1 : end][:_FEW_ROWS]):
            if _is_note(sheet, body, position, shape, after_gap):
                end = position
        elif end - position > _FEW_ROWS:
            break
    return end


def _is_solid(row: Row, count: int, shape: Shape) -> bool:
    """Whether a row is data beyond doubt."""
    fits, misfits = shape.fit(row, shape.left + 1)
    words = _first_text(row)
    noted = _FOOTNOTE.match(words)
    if noted and re.search("[:：©※]", words) and (count <= 2 or count < shape.typical):
        return False
    if noted and not fits and count <= 2 and (shape.typical > 2 or shape.values or count == 1):
        return False
    return bool(fits) or count > 2 or (count == 2 and (shape.typical <= 2 or (shape.typical == 3 and not misfits)))


def _is_note(sheet: Sheet, body: list[int], position: int, shape: Shape, after_gap: bool) -> bool:
    row = sheet.rows[body[position]]
    words = _first_text(row)
    column = filled(row)[0]
    if shape.typical == 1:
        return kind(row[column]) == "text" and bool(_FOOTNOTE.match(words)) and (after_gap or bool(shape.values))
    if all(kind(cell) != "text" for cell in row):
        return bool(re.fullmatch(r"[_=-]{4,}", words))
    if _FOOTNOTE.match(words) and (after_gap or not (words.isascii() and words.isalpha())):
        return True
    earlier = body[max(0, position - 1000) : position]
    fuller = [index for index in earlier if sheet.counts[index] > sheet.counts[body[position]]]
    longest = max((len(text(sheet.rows[index][column])) for index in fuller), default=0)
    if all(sheet.counts[index] == 1 for index in body[position:]) and _ends_in_total(sheet, earlier, shape):
        return True
    if after_gap:
        return len(fuller) >= 0.9 * len(earlier) - _FEW_ROWS or len(words) > longest
    # With no gap above it, a note must be unlike every row: emptier, and prose or a word among values.
    among_values = column == shape.left in shape.values and all(
        kind(sheet.rows[index][column]) != "text" for index in fuller
    )
    stray = column in shape.values and column != shape.left and sheet.counts[body[position]] == 1
    prose = len(words) > (10 if stray else max(2 * longest, 20)) and (stray or column == shape.left)
    worded = all(kind(_first_text(sheet.rows[index])) in ("text", "mark") for index in body[position:])
    scattered = len(body) - position > 1 and any(
        sheet.rows[index][shape.left] == "" and shape.fit(sheet.rows[index])[1] for index in body[position:]
    )
    return worded and len(fuller) == len(earlier) and (among_values or prose or scattered)


def _is_summary(sheet: Sheet, block: list[int], shape: Shape) -> bool:
    """Whether a few rows after a gap are figures about the table, which fit neither its width nor its types."""
    if len(block) > _FEW_ROWS or not shape.values:
        return False
    counts = [sheet.counts[index] for index in block]
    return (
        min(counts) < shape.typical
        and max(counts) <= 3
        and any(shape.fit(sheet.rows[i])[1] for i in block if sheet.counts[i] > 1)
    )


def _first_text(row: Row) -> str:
    return next(text(cell) for cell in row if cell != "")


def _ends_in_total(sheet: Sheet, body: list[int], shape: Shape) -> bool:
    """Whether the last row is labelled as a total, and is the sum of three or more above it."""
    *others, last = (sheet.rows[index] for index in body)
    if len(others) < 3 or says(_first_text(last)) < Says.POSSIBLE:
        return False
    stated = {column: value for column in shape.values if (value := number(last[column]))}
    return any(math.isclose(value, sum(number(row[column]) or 0 for row in others)) for column, value in stated.items())
