"""Finds a table's header rows, and tells them from titles, remarks and data."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from workbench.catalog.layout.names import spread
from workbench.catalog.layout.sheet import VALUES, Row, Shape, Sheet, counts_up, filled, is_year, kind, text
from workbench.catalog.layout.units import UNIT, is_unit_row

_SEARCHED = 500  # rows of preamble; instruments write hundreds
_MOST_ROWS = 12
_ABOUT_COLUMNS = re.compile(r"(?i:\b(code|weight|cdid|source|frequency)\b)|コード|符号|ウエイト|ウェイト|単位")
_CORNER_NOTE = re.compile(r"単\s*位|^(?i:units?)\s*:|現在|時点|^[(（].*[)）]$|^(?i:page|as (of|at)|stand:)")
COMMENT = re.compile(r"(#+|//|%) (?!of )|#+[^#:]+:")
_DETAIL = re.compile(r"^\d+件?$|\d{4}[-/年 ]\d|\d[-/., ]+\d{4}|\d{5}")
_CARD = re.compile(r"(?=.*[X*])([\dX*]{4}[- ]){3}[\dX*]{3,4}")
_ADDRESS = re.compile(
    r"[^\s@]{1,64}@[^\s@]{1,255}\.\w{1,63}|https?://\S+|\+?\d+(-\d+){2,}|\d{3}-\d{4}|\d+(\.\d+){3}"
)  # never a column's name


@dataclass
class Header:
    naming: list[int] = field(default_factory=list)  # the rows that give names
    unit_row: int | None = None
    body: int = 0  # the position among the table's rows at which data starts


def find_header(sheet: Sheet, indexes: list[int], shape: Shape, known: bool) -> Header:
    """`indexes` are the rows of one table with its titles, and none is blank."""
    if not known and (header := _under_first_line(sheet, indexes, shape)):
        return header
    header = _first_header(sheet, indexes, shape, known)
    rows = [sheet.rows[index] for index in indexes[header.body : header.body + _MOST_ROWS]]
    if not known and (start := _after_marker(sheet, indexes, header.body, shape)):
        return Header(body=start)
    if not known and (later := _after_scraps(rows, shape)):
        header = Header([indexes[header.body + later]], body=header.body + later + 1)
        _extend_down(header, sheet, indexes, shape)
    return header if known else _without_details(header, sheet, indexes, shape)


def _under_first_line(sheet: Sheet, indexes: list[int], shape: Shape) -> Header | None:
    """The header under a first line that may be as wide as it: pairs of names and details, or a title with commas."""
    if len(indexes) < 3 or _spans(sheet, indexes[0]):
        return None
    first, second, third = (sheet.rows[index] for index in indexes[:3])
    cells = [text(cell) for cell in first if cell != ""]
    if len(cells) < 2 or first[shape.left] == "":
        return None
    if any(map(_CARD.fullmatch, cells)) and shape.fit(first)[1] and shape.fit(second)[0] and not shape.fit(second)[1]:
        return Header(body=1)
    named = _names_all(second, shape) and all(kind(second[column]) == "text" for column in shape.kinds)
    if not named or shape.fit(third)[1] or not _tells_of_file(first, second, third, shape):
        return None
    header = Header([indexes[1]], body=2)
    _extend_down(header, sheet, indexes, shape)
    return header


def _tells_of_file(row: Row, names: Row, entry: Row, shape: Shape) -> bool:
    """Whether a row above a full row of `names` is a record with a time stamp, a dated title, or labelled details."""
    cells = [text(cell) for cell in row if cell != ""]
    if len(cells) != len(filled(names)) and any(len(cell) > 11 and cell.isdecimal() for cell in cells):
        return True
    if filled(row)[-1] - shape.left >= len(cells) or len(set(cells)) < len(cells):
        return False  # it has gaps or repeats, as the names of groups have
    if len(cells) > len(shape.kinds):
        dated = any(re.search(r"(?<!\d)(19|20)\d\d(?!\d)", cell) for cell in cells)
        return dated and bool(shape.values) and not any(map(is_year, cells[:-1]))
    paired = len(cells) > 3 and len(cells) % 2 == 0 and all(kind(cell) == "text" for cell in cells[::2])
    stamped = any(kind(cell) == "date" or cell.endswith("現在") for cell in cells)
    unlike_data = [*map(kind, cells)] != [*map(kind, entry[: len(cells)])]
    narrower = len(cells) < len(shape.kinds) and bool(shape.values)
    return paired and (stamped or narrower) and unlike_data and not is_unit_row(names, shape)


def _without_details(header: Header, sheet: Sheet, indexes: list[int], shape: Shape) -> Header:
    """A row that only tells of the file, such as its date or its owner, is no part of the header."""
    details = [index for index in header.naming if _is_details(sheet, index, shape)]
    if not details or details != header.naming[: len(details)]:
        return header
    if rest := header.naming[len(details) :]:
        return Header(rest, header.unit_row, header.body) if _is_complete(sheet, rest, shape) else header
    after = indexes.index(details[-1]) + 1
    below = sheet.rows[indexes[after]] if after < len(indexes) - 1 else None
    if below and _names_all(below, shape) and shape.fit(below) == (0, len(shape.values)) and shape.values:
        header = Header([indexes[after]], body=after + 1)
        _extend_down(header, sheet, indexes, shape)
        return header
    narrow = 2 * sheet.counts[details[-1]] <= len(shape.kinds)
    return Header(body=after) if narrow and header.body == after else header


def _is_details(sheet: Sheet, index: int, shape: Shape) -> bool:
    """Whether a row starts at the left, is not as wide as the table, and holds a date, a count or an ID."""
    row = sheet.rows[index]
    columns = filled(row)
    if not columns or columns[0] > shape.left or columns[-1] == max(shape.kinds, default=0) or _spans(sheet, index):
        return False
    if columns[-1] - columns[0] > len(columns) or shape.numbered(row):  # names with gaps between them head groups
        return False
    cells = [text(row[column]) for column in columns if not is_year(row[column])]
    return 0 < sum(bool(_DETAIL.search(cell)) for cell in cells) <= max(2, 0.7 * len(cells))


def _after_marker(sheet: Sheet, indexes: list[int], start: int, shape: Shape) -> int | None:
    """The position of bare pairs of numbers that follow an instrument's settings and one word, such as `DATA`."""
    if list(shape.kinds.values()) != ["number", "number"]:
        return None
    for position, index in enumerate(indexes[start:_SEARCHED], start):
        if kind(sheet.rows[index][shape.left]) != "text":
            marked = position > start + 1 and sheet.counts[indexes[position - 1]] == 1
            return position if marked and shape.fit(sheet.rows[index]) == (2, 0) else None
    return None


def _after_scraps(rows: list[Row], shape: Shape) -> int | None:
    """The position of a row that names every column, if only scattered notes or codes come before it."""
    for position, row in enumerate(rows[:-1]):
        fits, misfits = shape.fit(row)
        if fits and row[shape.left] != "":
            return None
        named = _names_all(row, shape) or (position > 0 and misfits >= len(set(shape.values) - {shape.left}))
        if not fits and misfits > 1 and named and shape.fit(rows[position + 1])[0]:
            return position
        if len(filled(row)) >= shape.typical:
            return None
    return None


def _first_header(sheet: Sheet, indexes: list[int], shape: Shape, known: bool) -> Header:
    rows = [sheet.rows[index] for index in indexes[: _SEARCHED + _MOST_ROWS]]
    start = 0 if known else _anchor(sheet, indexes, shape)
    if not known and _is_data(rows[start], shape, sheet, indexes[start + 1 : start + 200]):
        while start and not is_remark(rows[start - 1], shape) and _is_data(rows[start - 1], shape, sheet, []):
            start -= 1
        # Headings of the first group may stand between the header and the data.
        nearest = next((at for at in range(start - 1, -1, -1) if filled(rows[at]) != [shape.left]), None)
        above = next((at for at in range(start - 1, -1, -1) if _could_name(rows[at], shape, at == nearest)), None)
        if above is None:
            return Header(body=start)
        start = above
    after_settings = None if known else _after_settings(rows, start, shape)
    start = after_settings or start
    header = Header([indexes[start]], body=start + 1)
    for above in reversed(indexes[max(0, start - _MOST_ROWS) : start] if not after_settings else []):
        if not _is_upper_row(sheet, above, header, shape):
            break
        header.naming.insert(0, above)
    _extend_down(header, sheet, indexes, shape)
    return header


def is_remark(row: Row, shape: Shape) -> bool:
    """Whether a row above a table is a title, a comment or a labelled detail such as `Exported:,2024-01-31`."""
    cells = [text(cell) for cell in row if cell != ""]
    if len(cells) == 1:
        return shape.typical > 1 or bool(COMMENT.match(cells[0]))
    labelled = (
        len(cells) <= max(2, shape.typical - 2)
        and cells[0].endswith((":", "："))
        and not cells[1].endswith((":", "："))
    )
    return labelled or bool(COMMENT.match(cells[0]))


def _anchor(sheet: Sheet, indexes: list[int], shape: Shape) -> int:
    """The position of the first row that is about as full as the data, or that a line such as `[Data]` announces."""
    for position, (above, index) in enumerate(pairwise(indexes[:_SEARCHED]), 1):
        row = sheet.rows[index]
        if not shape.values or shape.fit(row) == (len(shape.values), 0):
            break
        announced = sheet.counts[above] == 1 and re.fullmatch(r"\[.*\]", text(sheet.rows[above][shape.left]))
        if announced and shape.typical > 2 and sheet.counts[index] >= shape.typical:
            return position
    for position, index in enumerate(indexes[:_SEARCHED]):
        row, count = sheet.rows[index], sheet.counts[index]
        if (2 * count <= shape.typical and count < 4) or is_remark(row, shape):
            continue
        following = indexes[position + 1 : position + 3]
        if following and _is_title(sheet, index, following, shape):
            continue
        return position
    return 0


def _after_settings(rows: list[Row], start: int, shape: Shape) -> int | None:
    """The position of the header where what looked like one only begins an instrument's settings.

    Those mix words with numbers, and then comes a row of nothing but names, all before the first row of data.
    """
    mixed, found = False, None
    for position, row in enumerate(rows[start:], start):
        fits, misfits = shape.fit(row)
        if fits and not misfits and position > start and not shape.numbered(row):
            return found
        if fits and misfits and shape.left in shape.values and not shape.numbered(row):
            mixed, found = True, None
        elif mixed and not found and len(shape.values) > 1 and _names_all(row, shape):
            found = position if all(kind(row[column]) == "text" for column in shape.kinds) else None
    return None


def _is_title(sheet: Sheet, index: int, following: list[int], shape: Shape) -> bool:
    """Whether a row that is wide enough for a header only stands above the real one."""
    row, below = sheet.rows[index], sheet.rows[following[0]]
    if shape.typical == 1 and sheet.counts[index] == 1:
        words = " " in text(row[filled(row)[0]]) or not text(row[filled(row)[0]]).isascii()
        over_header = shape.values and all(kind(other[shape.left]) != "text" for other in shape.sample)
        set_off = following[0] > index + 1 or (over_header and kind(sheet.rows[following[-1]][shape.left]) != "text")
        return words and kind(below[shape.left]) == "text" and len(following) > 1 and bool(set_off)
    if row[shape.left] != "" and sheet.counts[index] <= min(3, shape.typical - 2) and not shape.fit(below)[0]:
        corner = text(row[filled(row)[-1]])
        if shape.fit(below)[1] and _CORNER_NOTE.search(corner):
            return True
    narrower = sheet.counts[index] < min(shape.typical, sheet.counts[following[0]])
    if narrower and shape.values and sheet.counts[index] <= 3:
        later = [sheet.rows[other] for other in following]
        return any(_names_all(other, shape) and not shape.fit(other)[0] for other in later) and row[shape.left] != ""
    return narrower and not shape.values and following[0] > index + 1


def _is_data(row: Row, shape: Shape, sheet: Sheet, later: list[int]) -> bool:
    """Whether the first row of a table is already data."""
    if not shape.values:
        others = [sheet.rows[index] for index in later if sheet.rows[index] != row]
        repeats = sum(any(other[column] == row[column] for other in others) for column in filled(row))
        addresses = any(
            all(_ADDRESS.fullmatch(text(other[column])) for other in (row, *others)) for column in filled(row)
        )
        return (2 * repeats >= len(filled(row)) or (addresses and bool(others))) and len(filled(row)) > 1
    fits, misfits = shape.fit(row)
    if misfits:
        # Among many decimals that fit, one word does not make a header.
        decimals = sum(kind(cell) == "number" and not text(cell).isdigit() for cell in row)
        return misfits == 1 and decimals > 2 and shape.fit(row, shape.left + 1)[1] == 1
    corner = row[shape.left] == "" and len(shape.sample) > 1 and all(other[shape.left] != "" for other in shape.sample)
    return bool(fits) and not shape.numbered(row) and not (corner and _names_all(row, shape))


def _could_name(row: Row, shape: Shape, adjacent: bool) -> bool:
    """Whether a row above the data, though narrow or commented out, is its header."""
    if len(filled(row)) < 2:
        return adjacent and shape.typical <= 2 and filled(row) == shape.values != [shape.left]
    labelled = text(row[filled(row)[0]]).endswith((":", "："))
    return not labelled and (shape.fit(row)[1] > 0 or shape.numbered(row) or not shape.values)


def _extend_down(header: Header, sheet: Sheet, indexes: list[int], shape: Shape) -> None:
    described = False  # rows that describe the columns have begun: codes, weights, dates of release
    for index in indexes[header.body : min(header.body + _MOST_ROWS, len(indexes) - 1)]:
        row = sheet.rows[index]
        named = _is_complete(sheet, header.naming, shape)
        label = text(row[shape.left])
        fits, _ = shape.fit(row)
        covered = any(top in header.naming and bottom >= index for (top, _), (bottom, _) in sheet.merged)
        if header.unit_row is None and (_is_scale_row(sheet, index, shape) if fits else is_unit_row(row, shape)):
            header.unit_row = index
        elif named and _numbers_columns(row, shape):
            pass
        elif (
            (not named and _continues_names(row, shape, covered or _spans(sheet, header.naming[-1])))
            or (not label and _adds_to_names(row, shape, named))
            or (not label and not fits and (covered or _only_footnote_marks(row)))
            or (_names_labels(sheet, index, shape) and all(sheet.rows[up][shape.left] == "" for up in header.naming))
        ):
            header.naming.append(index)
        elif label and _describes_columns(row, shape, described):
            described = True
        else:
            break
        header.body += 1


def _continues_names(row: Row, shape: Shape, under_merge: bool) -> bool:
    fits, misfits = shape.fit(row)
    if fits:
        return shape.numbered(row) and not (kind(row[shape.left]) in VALUES and shape.left in shape.values)
    if misfits == 1 and len(shape.values) == 1 and not under_merge:
        return row[shape.left] == ""
    return misfits > 0 or (under_merge and not shape.values)


def _adds_to_names(row: Row, shape: Shape, named: bool) -> bool:
    """Whether a row with no label is words over values. Under a whole header, it must be unlike any row of data."""
    fits, misfits = shape.fit(row)
    if fits and _lacks_label(row, shape) and shape.numbered(row):
        return True  # years, under their era's names
    others = [other for other in shape.sample if other is not row]
    unlike = all(other[shape.left] != "" and not shape.fit(other, shape.left + 1)[1] for other in others)
    return misfits > fits and (not named or misfits > 2 or (unlike and 2 * misfits > len(filled(row))))


def _is_scale_row(sheet: Sheet, index: int, shape: Shape) -> bool:
    """Whether a row is one of units, though some of them read as numbers: `1 000`."""
    row = sheet.rows[index]
    cells = [text(row[column]) for column in filled(row)]
    if not _lacks_label(row, shape) or not all(UNIT.fullmatch(cell) and cell[0] != "(" for cell in cells):
        return False
    return _spans(sheet, index) or "1 000" in cells or shape.fit(row)[1] > 0


def _names_labels(sheet: Sheet, index: int, shape: Shape) -> bool:
    """Whether a row names only the columns at the left: where the first holds codes, or where years follow."""
    row, below = sheet.rows[index], sheet.rows[index + 1]
    if filled(row) == [shape.left]:
        return below[shape.left] == "" and shape.numbered(below)
    return shape.fit(row) == (0, 1) and shape.fit(row, shape.left + 1) == (0, 0)


def _numbers_columns(row: Row, shape: Shape) -> bool:
    """Whether a row only numbers the columns, for footnotes and formulas to refer to: `(1)`, `(2)`, `(3)`."""
    cells = [text(row[column]) for column in filled(row)]
    digits = [cell.strip("()（）") for cell in cells]
    if not counts_up(digits):
        return False
    in_place_of_label = shape.kinds[shape.left] == "text" and all(
        kind(other[shape.left]) == "text" for other in shape.sample if other is not row
    )
    return in_place_of_label or set(cells).isdisjoint(digits)


def _lacks_label(row: Row, shape: Shape) -> bool:
    return row[shape.left] == "" and all(other[shape.left] != "" for other in shape.sample if other is not row)


def _only_footnote_marks(row: Row) -> bool:
    return all(text(row[column]) in ("*", "**", "※") for column in filled(row))


def _describes_columns(row: Row, shape: Shape, described: bool) -> bool:
    """Whether a labelled row under a whole header tells more about the columns, such as their English names."""
    label = text(row[shape.left])
    fits, misfits = shape.fit(row, shape.left + 1)
    if kind(row[shape.left]) != "text":
        return False
    over_times = all(
        kind(other[shape.left]) in ("date", "period") or is_year(other[shape.left]) for other in shape.sample
    )
    if over_times and (described or _ABOUT_COLUMNS.search(label)):
        return not re.search(r"(1[89]|20)\d\d(?!\d)", label) or not fits
    words = {row[column] for column in shape.values if kind(row[column]) != "blank"}
    return not fits and misfits > 0 and (len(words) > 2 or (shape.left in shape.values and len(words) > 1))


def _is_upper_row(sheet: Sheet, index: int, header: Header, shape: Shape) -> bool:
    """Whether the row above a header groups its columns."""
    row = sheet.rows[index]
    columns = filled(row)
    merges = [(left, right, bottom) for (top, left), (bottom, right) in sheet.merged if top == index]
    reach = max([index] + [bottom for _, _, bottom in merges])
    named = _is_complete(sheet, header.naming, shape)
    if header.naming[0] > reach + (1 if named else 2):
        return False
    below = spread(sheet, header.naming)
    if len(columns) == 1:
        (column,) = columns
        if _CORNER_NOTE.search(text(row[column])) or len(text(row[column])) > 40:
            return False
        if all(other[column] == "" for other in below):  # the label of the first column, set a row higher
            return len(text(row[column])) < 12 and any(
                top < index for (top, _), (_, right) in sheet.merged if right < sheet.width - 1 and top > index - 4
            )
        if column == max(shape.kinds) and kind(row[column]) in ("date", "period") and not merges:
            return False  # the table's date, in its corner
        # In a stepped header, the name of a part stands alone, a row below that of the whole.
        stepped = any(
            _lacks_label(upper, shape) and shape.fit(upper)[1] > 1 for upper in sheet.rows[max(0, index - 2) : index]
        )
        return column > shape.left and (bool(merges) or not named or stepped)
    notes = sum(bool(_CORNER_NOTE.search(text(row[column]))) for column in columns)
    starts_left = columns[0] <= shape.left
    if (
        notes == len(columns)
        or (notes and starts_left and len(columns) <= 3)
        or (starts_left and is_remark(row, shape))
    ):
        return False
    if starts_left and len(columns) == 2 and not any(left > shape.left or bottom > index for left, _, bottom in merges):
        detail = columns[1] == columns[0] + 1 or columns[1] >= max(shape.kinds) or kind(row[columns[1]]) == "date"
        return not detail
    return not named or bool(merges) or all(kind(row[column]) == "text" or is_year(row[column]) for column in columns)


def _names_all(row: Row, shape: Shape) -> bool:
    names = [text(row[column]) for column in shape.kinds if column != shape.left or row[column] != ""]
    return all(names) and len(set(names)) == len(names)


def _is_complete(sheet: Sheet, naming: list[int], shape: Shape) -> bool:
    """Whether these rows give every column a name of its own. The first column may go without."""
    names = [" ".join(text(cell) for cell in cells if cell != "") for cells in zip(*spread(sheet, naming), strict=True)]
    return _names_all(list(names), shape)


def _spans(sheet: Sheet, index: int) -> bool:
    return any(top == index and right > left for (top, left), (_, right) in sheet.merged)
