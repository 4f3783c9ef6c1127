"""The numbers of a report's sentence. The writer names cells, as in {2.B3}, and code fills them in.

What it types itself is held to the result that it cites. What a sentence means is for a model to check.
"""

import itertools
import re
import string
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from workbench.checks.numbers import foreign_numbers
from workbench.text.cells import cell_text, is_number
from workbench.text.spreadsheets import Sheet, written

Row = list[Any]

MOST_CELL_CHARS = 300
LETTERS = ["".join(letters) for size in (1, 2) for letters in itertools.product(string.ascii_uppercase, repeat=size)]
_REFERENCE = re.compile(r"\{ ?(\d{1,3})[.:!]([A-Z]{1,2})(\d{1,4}) ?(%?) ?\}")
_CLAUSE_END = re.compile(r"(?<=\D),|,(?=\D)|\.\s|[、;。]|\b(?:and|while|whereas|but|than|versus)\b")
_RATIO = re.compile(r"(?i)\b(?:twice|doubled|tripled|halved)\b")
_ENDS = (
    (max, re.compile(r"\bthe (?:highest|largest|strongest|most(?! [a-z]))\b|最も[高多大]|最[高大多]")),
    (min, re.compile(r"\bthe (?:lowest|smallest|weakest|fewest)\b|最も[低少小]|最[低小少]")),
)
_NUMERALS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]


class Unfounded(Exception):
    """Why a sentence cannot stand, as the writer is told."""


@dataclass
class Evidence:
    """A finding's result, as the writer and the verifier see it. Its rows are numbered on through its tables."""

    question: str
    sheets: list[Sheet]
    sizes: list[int]  # of each table, whose rows may not all be shown
    filters: list[str]  # numbers of the question that its script has too, such as a year

    def shown(self) -> str:
        lines, numbers = [], itertools.count(1)
        for sheet, size in zip(self.sheets, self.sizes, strict=True):
            if size > len(sheet.rows):
                lines.append(f"Of {size} rows, only the first are shown, then those with a highest or lowest figure.")
            headings = (f"{letter} {_line(name)}".strip() for letter, name in zip(LETTERS, sheet.columns, strict=False))
            lines += [_line(sheet.name), " | ".join(["row", *headings])]
            lines += [" | ".join(map(_line, [next(numbers), *row])) for row in sheet.rows]
        return "\n".join(filter(None, lines))

    def cell(self, letter: str, number: int) -> Any:
        """None where there is no such cell."""
        rows, place = [row for sheet in self.sheets for row in sheet.rows], LETTERS.index(letter)
        return rows[number - 1][place] if 0 < number <= len(rows) and place < len(rows[number - 1]) else None


def fill(draft: str, cited: Sequence[int], findings: Mapping[int, Evidence]) -> tuple[str, list[int]]:
    """The sentence with its cells filled in, and the findings that it rests on. Raises `Unfounded`.

    Those are the findings whose cells it names. Only where it names none does it matter which it says that it `cited`.
    """
    numbers = list(dict.fromkeys(int(match[1]) for match in _REFERENCE.finditer(draft))) or list(cited)
    if not numbers or not findings.keys() >= set(numbers):
        raise Unfounded("It names no cell of a finding that has a result.")
    if re.search(r"\{\s*\d", _REFERENCE.sub("", draft)):
        raise Unfounded("Braces must hold one cell and no arithmetic, as in {2.B3}.")

    def label(match: re.Match[str]) -> str:
        return "" if is_number(findings[int(match[1])].cell(match[2], int(match[3]))) else _filled(match, findings)

    sentence = _REFERENCE.sub(lambda match: _filled(match, findings), draft)
    evidence = [findings[number] for number in numbers]
    sheets = [sheet for each in evidence for sheet in each.sheets]
    context = [text for each in evidence for text in _context(each)]
    cells = [written(cell) for sheet in sheets for row in sheet.rows for cell in row]
    largest = max(size for each in evidence for size in each.sizes)
    if foreign := foreign_numbers(_with_digits(sentence, above=largest), *cells, *context):
        raise Unfounded(f"{foreign[0]} is not in the result that it cites, with that sign and scale.")
    if ratio := _RATIO.search(draft):
        raise Unfounded(f"{ratio[0]!r} is a ratio that no script computed.")
    for clause, about in _clauses(_REFERENCE.sub(label, draft), sheets):
        named = [cell for sheet, rows in about for cell in _named_cells(clause, sheet, rows)]
        if foreign := foreign_numbers(clause, *map(written, named), *context):
            raise Unfounded(f"{foreign[0]} belongs to another row or column.")
        for pick, words in _ENDS if sentence == draft else ():
            if words.search(clause) and not any(_hold_an_end(rows, sheet, pick) for sheet, rows in about):
                raise Unfounded("Another row is at that end. Name the cell that shows it.")
    return sentence, numbers


def _filled(match: re.Match[str], findings: Mapping[int, Evidence]) -> str:
    cell = findings[int(match[1])].cell(match[2], int(match[3]))
    if cell is None or (match[4] and not is_number(cell)):
        raise Unfounded(f"{match[0]} is not a cell with such a value.")
    if match[4]:
        return f"{cell:,.1%}" if abs(cell) >= 0.01 else f"{100 * cell:.2g}%"
    return _line(cell)


def _context(evidence: Evidence) -> list[str]:
    """What any clause may use. The question's words tell whether a positive amount is a loss."""
    headings = [name for sheet in evidence.sheets for name in (sheet.name, *sheet.columns)]
    counts = [str(size) for size in evidence.sizes if size > 1]
    return [re.sub(r"\d", "", evidence.question), *evidence.filters, *counts, *headings]


def _with_digits(sentence: str, above: int) -> str:
    """Numerals become digits, unless they are small enough to count some of the rows, as in "the top three"."""

    def digits(match: re.Match[str]) -> str:
        number = _NUMERALS.index(match[0].lower())
        return str(number) if number > max(above, 2) else match[0]

    return re.sub(rf"(?ai)\b(?:{'|'.join(_NUMERALS)})\b", digits, sentence)


def _clauses(sentence: str, sheets: list[Sheet]) -> Iterator[tuple[str, list[tuple[Sheet, list[Row]]]]]:
    """Each clause, with the rows of each table that it names. One that names none goes on about those before."""
    about = [(sheet, sheet.rows) for sheet in sheets]
    for clause in _CLAUSE_END.split(_plain(sentence)):
        about = [(sheet, _named_rows(clause, sheet) or before) for sheet, before in about]
        yield clause, about


def _named_rows(clause: str, sheet: Sheet) -> list[Row]:
    return [row for row in sheet.rows if any(_says(clause, label) for label in _labels(row))]


def _named_cells(clause: str, sheet: Sheet, rows: list[Row]) -> list[Any]:
    """All labels, and the figures of `rows` in the columns that the clause names."""
    labels, columns = [label for row in sheet.rows for label in _labels(row)], _named_columns(clause, sheet)
    if len(columns) < len(foreign_numbers(clause, *labels)):  # some of its numbers go by no column's name
        columns = list(range(len(sheet.columns)))
    return [*labels, *(row[column] for row in rows for column in columns)]


def _hold_an_end(rows: list[Row], sheet: Sheet, pick: Callable[[list[Any]], Any]) -> bool:
    """Whether one of `rows` has the highest, or the lowest, of some column of figures; or there is no such column."""
    columns = {
        place: [row[place] for row in sheet.rows if is_number(row[place])] for place in range(len(sheet.columns))
    }
    ends = {place: pick(figures) for place, figures in columns.items() if figures}
    return not ends or any(row[place] == end for place, end in ends.items() for row in rows)


def _labels(row: Row) -> list[str]:
    texts = [cell for cell in row if isinstance(cell, str) and len(cell) > 1]
    is_year = len(row) > 1 and type(row[0]) is int and 1800 < row[0] < 2200
    return [str(row[0]), *texts] if is_year else texts


def _named_columns(clause: str, sheet: Sheet) -> list[int]:
    """Those of figures whose heading has a word of the clause."""
    return [
        place
        for place, heading in enumerate(sheet.columns)
        if any(_says(clause, word) for word in re.findall(r"[^\W_]{2,}", heading))
        and any(is_number(row[place]) for row in sheet.rows)
    ]


def _says(clause: str, label: str) -> bool:
    label = _plain(label)
    return label in clause and bool(re.search(rf"(?<![a-z\d]){re.escape(label)}(?![a-z\d]|[.,]\d)", clause))


def _line(cell: Any) -> str:
    return " ".join(cell_text(cell)[:MOST_CELL_CHARS].split())


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()
