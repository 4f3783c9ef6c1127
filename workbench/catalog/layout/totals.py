"""Tells total rows from data. A label alone is not enough: "Total Recall" is a film, and Total an oil company."""

import math
import re
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile

from workbench.catalog.layout.sheet import Row, Shape, Sheet, is_year, kind, number, text
from workbench.catalog.pieces import Cell
from workbench.catalog.values.cells import meaning

# Labels are compared in lower case, without spaces, brackets and closing punctuation.
_CERTAIN = re.compile(
    r"(grand|sub-?|overall)totals?|[総合小]?計|総合計|総数|総額|全国計?|全国(合計|平均)|insgesamt|zusammen|(gesamt|zwischen)?summe"
    r"|\d*(全国|総数|合計|総計)[a-z]*"  # with a code before it, or its English or a footnote's letter after
    r"|gesamt(ergebnis)?|totalgénéral|totalgeneral|sous-total|合计|总计|합계|итого"
)
_LIKELY = re.compile(r"totals?|totale|totaal|sum|all|overall|全体|[都道府県市区町村郡]計")
_POSSIBLE = re.compile(
    r"(totals?|all|sum of|summe)\b.+|.+\b(total|insgesamt|zusammen|gesamt)|.+(?<![時会設統家])計|(合計|総数|総計).+"
)
_MEAN = re.compile(r"average|avg|mean|平均値?|durchschnitt|mittelwert")
_STATISTIC = re.compile(
    rf"{_MEAN.pattern}|median|min(imum)?|max(imum)?|s[de]m?|st(an)?d(ard)?(dev(iation)?|error)?|stdev|count|n"
    r"|最[大小高低]値?|中央値|標準偏差|(対?前[年月期]度?(同[月期])?[比差]|構成比|割合|増減[率数]|share|change|anteil)%?"
)
_ANY = re.compile(r"total|totaal|sum|\ball\b|overall|gesamt|zusammen|[計计]|総|全|합계|итого")
_LABEL_COLUMNS = 4
_TELLING_SUM = 100  # smaller numbers add up by chance
_TELLING_ROWS = 8  # that one row is as large as so many together is no accident
_TELLING_ODDS = 10_000  # against the chance that a row is the sum of fewer
_ROUNDING = 0.002
# How a total's label ends in delimited text, in lower case: a quick test of whether there is any.
LABEL_ENDS = tuple(
    re.compile(f'{word}[:" ]*[,;\t|]'.encode()) for word in ("total", "計", "総数", "全国", "gesamt", "summe")
)


def find_totals(sheet: Sheet, body: list[int], shape: Shape, partial: bool) -> tuple[list[int], list[int]]:
    """The rows that are totals, and those that read like totals and are kept.

    `partial` says that rows from the middle of the table are not among `body`, so only its first and last rows
    can be set aside.
    """
    labels = _labels(sheet, body, shape)
    if not labels:
        return [], []
    uses = Counter(label for _, label in labels.values())
    ordinary = [index for index in body if index not in labels]
    sums = _Sums(sheet, ordinary, shape)
    others = [sheet.rows[index] for index in ordinary[:: max(1, len(ordinary) // 12)] if sheet.counts[index] > 1]
    closing = labels.get(body[-1], (0, ""))[1]
    grand = uses[closing] == 1 and _CERTAIN.fullmatch(_bare(closing))
    totals, suspects, breaks = [], [], list(labels)
    for index, (column, label) in labels.items():
        row, bare = sheet.rows[index], _bare(label)
        certain, likely = _CERTAIN.fullmatch(bare), _LIKELY.fullmatch(bare)
        last = (
            all(other in labels or _is_statistic(sheet.rows[other]) for other in body[-6:] if other > index)
            and index in body[-6:]
        )
        alone = uses[label] == 1
        edge = alone and (last or index == body[0])
        gaps = _lacks_labels(row, column, shape, others)
        if certain and (edge or (alone and gaps)):
            total = len(body) > 2 or sums.adds_up(index, 1)
        elif bare in ("all", "sum") and not (edge and column == shape.left and not gaps):
            total = False
        elif certain or likely:
            # A label that recurs in full rows is a category, like "Male" and "Female" beside it.
            only_label = sums.columns == len(shape.kinds) - 1 and column == shape.left
            marked = gaps or ((only_label or grand) and not alone) or re.search("sub|小計|合計|zwischen|sous", bare)
            total = bool(alone or marked) and sums.adds_up(index, 1 if marked else 2, breaks)
            total = total or (edge and bare not in ("all", "sum") and (gaps or (last and sums.exceeds(row, partial))))
        else:
            trailing = not re.match(r"totals?|all|sum", label)
            least = 1 if gaps and grand else 2
            total = (last or gaps or (trailing and alone)) and sums.adds_up(index, least, breaks, strictly=True)
            total = total and (gaps or sums.columns > 1 or (last and (trailing or len(body) > 3)))
            total = total or (edge and column == shape.left and sums.adds_up(index, _TELLING_ROWS))
            total = total or (last and index - 1 in totals)  # the total is broken down below it
        if total and (edge or not partial):
            totals.append(index)
        elif total or ((certain or likely) and bare != "all" and sums.columns):
            suspects.append(index)
    if totals:
        near = {index: _first_label(sheet.rows[index]) for index in body[-6:] if index > totals[-1] - 3}
        under = [index for index in near if index > totals[-1]]
        closed = totals[-1] in near and totals[-1] != body[0] and all(_is_statistic(sheet.rows[i]) for i in under)
        totals += [i for i, label in near.items() if (closed and i in under) or _MEAN.fullmatch(label)]
    return sorted(totals), suspects


def ends_in_total(sheet: Sheet, body: list[int], shape: Shape) -> bool:
    """Whether the last row is labelled as a total, and is the sum of three or more above it."""
    label = next(text(cell) for cell in sheet.rows[body[-1]] if cell != "").lower()
    return _reads_as_total(label) and _Sums(sheet, body[:-1], shape).adds_up(body[-1], 3, strictly=True)


def unlabelled_total(sheet: Sheet, body: list[int], shape: Shape) -> bool:
    """Whether the last row has nothing but numbers, where the others have labels, and they are the sums."""
    row = sheet.rows[body[-1]]
    if any(kind(cell) not in ("blank", "number") for cell in row) or not _lacks_labels(row, -1, shape, shape.sample):
        return False
    return _Sums(sheet, body[:-1], shape).adds_up(body[-1], 2, strictly=True)


def closing_statistics(sheet: Sheet, body: list[int], shape: Shape) -> list[int]:
    """Last rows such as `Mean`, `SD` and `Max`, if the mean among them is that of the rows above."""
    closing = list(takewhile(lambda index: _is_statistic(sheet.rows[index]), reversed(body)))[::-1]
    means = [sheet.rows[index] for index in closing if _MEAN.fullmatch(_first_label(sheet.rows[index]))]
    rest = body[: len(body) - len(closing)]
    return closing if means and len(rest) > 2 and _Sums(sheet, rest, shape).is_mean(means[0]) else []


def named_total(sheet: Sheet, body: list[int], shape: Shape) -> tuple[list[int], list[int]]:
    """A first or last row that goes by the name of the whole, such as a country's over its regions.

    With no word to go by, it must be the sum in several columns. A few rows below that sum to it go with it.
    Returns the totals, and the rows that are kept since they may add up by chance.
    """
    if "text" not in shape.kinds.values() or len(shape.values) < 2:
        return [], []
    for at in (0, len(body) - 1, len(body) - 3, len(body) - 4):
        rest, parts = (body[:at], body[at + 1 :]) if at else (body[1:], [])
        if at < 0 or len(rest) < 3:
            continue
        row, first = sheet.rows[body[at]], [sheet.rows[index] for index in rest[:3]]
        large = {
            value
            for column in shape.values
            if (value := _size(row[column])) >= max(_TELLING_SUM, sum(_size(other[column]) for other in first))
        }
        if len(large) > 1 and all(_Sums(sheet, rows, shape).is_sum(row) for rows in (rest, parts) if rows):
            sure = (
                len(rest) >= _TELLING_ROWS
                or _stands_out(row, shape, [sheet.rows[index] for index in rest])
                or _Sums(sheet, rest, shape).odds(row) >= _TELLING_ODDS
            )
            return ([body[at], *parts], []) if sure else ([], [body[at]])
    return [], []


def _stands_out(row: Row, shape: Shape, others: list[Row]) -> bool:
    """Whether the row alone has no rank or code, or has its name in capitals."""
    return _lacks_labels(row, -1, shape, others) or any(
        text(row[column]).isupper()
        and len(text(row[column])) > 4
        and not any(text(o[column]).isupper() for o in others)
        for column in shape.kinds
    )


def _size(cell: Cell) -> float:
    """Enough of a number to compare sizes. Where `1.234` could be either, it counts as the larger."""
    return max(number(cell, ".") or 0, number(cell, ",") or 0)


def _labels(sheet: Sheet, body: list[int], shape: Shape) -> dict[int, tuple[int, str]]:
    """The column and the text of each row's label, where it might be a total's."""
    labels: dict[int, tuple[int, str]] = {}
    columns = range(min(sheet.width, shape.left + _LABEL_COLUMNS))
    for column in columns:
        cells = [sheet.rows[index][column] for index in body]
        words = [cell for cell in set(cells) if isinstance(cell, str) and len(cell) < 60]
        if not _ANY.search("\n".join(words).lower()):
            continue
        found = {cell: label for cell in words if _ANY.search(label := text(cell).lower()) and _reads_as_total(label)}
        if len(words) == 1 and all(cell != "" for cell in cells):
            continue  # the same in every row
        for index, cell in zip(body, cells, strict=True):
            if isinstance(cell, str) and cell in found:
                labels.setdefault(index, (column, found[cell]))
    for index in body[-3:]:  # under a wide table, the label may stand just left of the amounts
        first = next((column, cell) for column, cell in enumerate(sheet.rows[index]) if cell != "")
        if isinstance(first[1], str) and _reads_as_total(label := text(first[1]).lower()):
            labels.setdefault(index, (first[0], label))
    return dict(sorted(labels.items()))


def _bare(label: str) -> str:
    return re.sub(r"\[note ?\d+\]|[⁰¹²³⁴-⁹⁾\s:：.…*％()（）【】〔〕<>\[\]]|\d\)", "", label)


def _reads_as_total(label: str) -> bool:
    bare = _bare(label)
    return bool(_CERTAIN.fullmatch(bare) or _LIKELY.fullmatch(bare) or _POSSIBLE.fullmatch(label.rstrip(":：")))


def _is_statistic(row: Row) -> bool:
    return bool(_STATISTIC.fullmatch(_first_label(row)))


def _first_label(row: Row) -> str:
    return _bare(next((text(cell) for cell in row if cell != ""), "").lower())


def _lacks_labels(row: Row, label_column: int, shape: Shape, sample: list[Row]) -> bool:
    """Whether the row leaves blank a name or a date that the other rows have, or has its label among numbers."""
    others = [other for other in sample if other is not row]
    return label_column in shape.values or any(
        row[column] == ""
        and (found != "number" or column == shape.left)
        and 4 * sum(other[column] != "" for other in others) >= 3 * len(others)
        for column, found in shape.kinds.items()
    )


class _Sums:
    """The numbers of a table's ordinary rows, to be compared with a row that may be their total."""

    def __init__(self, sheet: Sheet, ordinary: list[int], shape: Shape) -> None:
        self._sheet, self._ordinary = sheet, ordinary
        self._running: dict[int, list[float]] = {}
        cells = [cell for row in shape.sample for cell in row if isinstance(cell, str)]
        self._mark = "," if any(set(meaning(cell).values) == {","} for cell in cells) else "."
        for column in shape.values:
            if shape.kinds[column] == "number" and not all(is_year(row[column]) for row in shape.sample):
                running = self._running[column] = [0.0]
                for index in ordinary:
                    running.append(running[-1] + (number(sheet.rows[index][column], self._mark) or 0))
        self.columns = len(self._running)

    def adds_up(self, index: int, least: int, breaks: Sequence[int] = (), strictly: bool = False) -> bool:
        """Whether the row sums all rows, or the `least` or more between it and the next of `breaks`, up or down.

        Rates and means do not add up, so one column in three is enough, unless `strictly`.
        """
        here = bisect(self._ordinary, index)
        place = bisect(breaks, index)  # the row itself is the break before this place
        above = bisect(self._ordinary, breaks[place - 2]) if place > 1 else 0
        below = bisect(self._ordinary, breaks[place]) if place < len(breaks) else len(self._ordinary)
        values = self._values(self._sheet.rows[index])
        for start, stop in {(0, len(self._ordinary)), (0, here), (above, here), (here, below)}:
            matches = len(self._matches(values, start, stop, strictly))
            if stop - start >= least and matches and matches * (1.5 if strictly else 3) >= len(values):
                return True
        return False

    def is_sum(self, row: Row) -> bool:
        """Whether the row is the sum of all rows in half of its columns, and in two that differ."""
        values = self._values(row)
        matches = self._matches(values, 0, len(self._ordinary), strictly=False)
        return len(set(matches.values())) > 1 and 2 * len(matches) >= len(values)

    def odds(self, row: Row) -> float:
        """Roughly, how many other values the row could have had where it is the sum.

        Round numbers add up easily, and columns in proportion, such as a price and its tax, add up together.
        """
        by_shares: dict[tuple[float, ...], float] = {}
        for column, value in self._matches(self._values(row), 0, len(self._ordinary), strictly=False).items():
            running = self._running[column]
            parts = [after - before for before, after in pairwise(running)]
            step = math.gcd(*(round(part * 1000) for part in parts)) / 1000 or abs(value)
            steps = abs(value) / step if math.isclose(value, running[-1]) else min(abs(value) / step, 0.5 / _ROUNDING)
            shares = tuple(round(part / running[-1], 2) for part in parts)
            by_shares[shares] = min(steps, by_shares.get(shares, steps))
        return math.prod(by_shares.values())

    def is_mean(self, row: Row) -> bool:
        """Whether most of the row's numbers are their columns' means, give or take rounding."""
        values, matches = self._values(row), 0
        for column, value in values.items():
            count = sum(kind(self._sheet.rows[index][column]) == "number" for index in self._ordinary)
            matches += math.isclose(value * count, self._running[column][-1], rel_tol=0.01)
        return 2 * matches > len(values)

    def exceeds(self, row: Row, partial: bool) -> bool:
        """Whether the row is too large to be one of the others: it is near their sum, or half of it with subtotals."""
        shares = [value / total for column, value in self._values(row).items() if (total := self._running[column][-1])]
        large = sum(share > 0.95 or (abs(share - 0.5) < 0.002 and len(self._ordinary) > 4) for share in shares)
        return 2 * large >= len(shares) > 0 and (partial or len(self._ordinary) > 1)

    def _matches(self, values: dict[int, float], start: int, stop: int, strictly: bool) -> dict[int, float]:
        rounding = 0 if strictly or stop - start < 5 else _ROUNDING
        return {
            column: value
            for column, value in values.items()
            if math.isclose(value, self._running[column][stop] - self._running[column][start], rel_tol=1e-9 + rounding)
        }

    def _values(self, row: Row) -> dict[int, float]:
        return {column: value for column in self._running if (value := number(row[column], self._mark))}
