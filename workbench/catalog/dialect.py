"""Tells how a text is delimited, and splits it into cells."""

import csv
import io
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby, islice, pairwise
from typing import Any

from workbench.catalog.schema import Note
from workbench.catalog.values.numerals import parse_number
from workbench.messages.message import message

SPACES = " "  # as a delimiter: any run of spaces
NONE = "\x1f"  # the delimiter of a table with one column
_DELIMITERS = (",", ";", "\t", "|")
_SAMPLE_CHARS = 32_000
_SAMPLE_ROWS = 60
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*(\r\n|\r|\n)', re.IGNORECASE)
_BOXED = re.compile(r"^[|+]?[-=]{3}[-=+|]* *\r?\n\|", re.MULTILINE)
_FENCED = re.compile(r"\s*```\w*[ \t]*\r?\n(.*\n)```\s*", re.DOTALL)


@dataclass
class Dialect:
    delimiter: str
    quote: str = '"'
    escape: str | None = None
    stray_quotes: list[int] = field(default_factory=list)  # the rows in which `split` met one

    def split(self, text: str) -> list[list[str]]:
        """The rows of cells. A quote that is never closed stays in its line and swallows no others."""
        csv.field_size_limit(sys.maxsize)
        lines = io.StringIO(text, newline="").readlines()
        if self.delimiter == SPACES:
            lines = _unaligned(lines)
        if self.delimiter == NONE and self.quote not in text:
            return [[line.rstrip("\r\n")] for line in lines]
        rows: list[list[str]] = []
        start = 0
        while start < len(lines):
            reader = self._reader(map(lines.__getitem__, range(start, len(lines))), strict=True)
            done = 0
            try:
                for row in reader:
                    rows.append(row)
                    done = reader.line_num
                break
            except csv.Error:
                start += done
                start += self._recover(lines, start, rows)
        return rows

    def recipe(self, encoding: str) -> dict[str, Any]:
        delimiter = None if self.delimiter == NONE else self.delimiter
        return {"encoding": encoding, "delimiter": delimiter, "quote": self.quote, "escape": self.escape}

    def _recover(self, lines: list[str], start: int, rows: list[list[str]]) -> int:
        """Adds the row at `start`, whose quotes break the rules, and returns how many lines it took."""
        reader = self._reader(lines[start : start + 50], strict=False)
        row = next(reader)
        record = "".join(lines[start : start + reader.line_num])
        padded = re.search(f"{self.quote} +({re.escape(self.delimiter)}|\r|$)", record, re.MULTILINE)
        if record.count(self.quote) % 2 == 0 and (reader.line_num == 1 or padded):
            self.stray_quotes += [] if padded else [len(rows)]
            rows.append(row)
            return int(reader.line_num)
        self.stray_quotes.append(len(rows))
        # Split where the quotes so far are whole, or else at the next delimiter.
        quote, delimiter = self.quote, re.escape(self.delimiter)
        cell = (
            rf"(?:^|{delimiter})(?:{quote}((?:[^{quote}]|{quote}{quote})*){quote}(?={delimiter}|$)|([^{delimiter}]*))"
        )
        cells = re.findall(cell, lines[start].rstrip("\r\n"))
        rows.append([whole.replace(quote * 2, quote) or bare for whole, bare in cells])
        return 1

    def _reader(self, lines: Iterable[str], strict: bool) -> Any:
        return csv.reader(
            lines,
            delimiter=self.delimiter,
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=True,
            strict=strict,
        )


def _unaligned(lines: list[str]) -> list[str]:
    """Lines for splitting at spaces. A comment stays one cell, unless it names the columns below it."""
    lines = [line.replace("\t", " ").strip() for line in lines]
    for index, (line, below) in enumerate(pairwise([*lines, ""])):
        if line.startswith("#"):
            names = line.lstrip("# ")
            heads = not below.startswith("#") and len(names.split()) == len(below.split())
            lines[index] = names if heads else '"{}"'.format(line.replace('"', '""'))
    return lines


def mend_header(rows: list[list[str]]) -> Iterator[Note]:
    """Mends the header that R writes one cell short."""
    width, body = len(rows[0]) + 1, [row for row in rows[1:] if row]
    if width > 2 and body and all(len(row) == width and row[-1] for row in body) and _heads(rows[0], body):
        if len({row[0] for row in body}) == len(body):
            rows[0].insert(0, "")
            yield Note(message("csv-row-names"))
        else:
            yield Note(message("csv-header-short"), doubt=True)


def _heads(first: list[str], body: list[list[str]]) -> bool:
    """Whether `first` is a header as R writes it, and no title with a comma above the real one."""
    numbers = [[parse_number(cell) is not None for cell in row] for row in (body[0], body[-1])]
    return all(re.fullmatch(r"[^\W\d][\w.]*", name) for name in first) and numbers[0] == numbers[1] and any(numbers[0])


def unwrap(text: str) -> tuple[str, str | None]:
    """The text with a blank line for a code fence or for Excel's `sep=;`, and the delimiter that the latter names."""
    if fenced := "```" in text[:100] and _FENCED.fullmatch(text):
        text = "\n" + fenced[1]
    if boxed := _unboxed(text):
        return boxed, "|"
    declared = _DECLARED.match(text)
    return ("\n" + text[declared.end() :], declared[1]) if declared else (text.removesuffix("\x1a"), None)


def _unboxed(text: str) -> str | None:
    """A list that is printed in a box of bars and dashes, as SAP and database shells do, without the box."""
    if not _BOXED.search(text, 0, _SAMPLE_CHARS):
        return None
    lines = [line.strip() for line in text.splitlines()]
    lines = ["" if set(line) <= set("|+-=: ") and "--" in line else line for line in lines]
    inside = [len(line) > 2 and line[0] == line[-1] == "|" for line in lines]
    if 2 * sum(inside) <= sum(map(bool, lines)):
        return None
    return "".join(f"{line[1:-1] if boxed else line}\n" for line, boxed in zip(lines, inside, strict=True))


def detect(text: str, declared: str | None = None) -> tuple[Dialect, float]:
    """The likeliest dialect, and the share of lines that it splits evenly."""
    sample = text if len(text) <= _SAMPLE_CHARS else text[: text.find("\n", _SAMPLE_CHARS) + 1 or None]
    candidates = (declared,) if declared else _DELIMITERS
    scores = {delimiter: _score(sample, delimiter) for delimiter in candidates if delimiter in sample}
    delimiter = max(scores, key=scores.__getitem__, default=NONE)
    score = scores.get(delimiter, 0)
    if score < 0.9 and (spaced := _score_spaces(sample)) > score:
        delimiter, score = SPACES, spaced
    if score < 0.15 or (delimiter == "," and _is_one_column(sample)):
        delimiter, score = NONE, 0
    return _quoting(sample, declared or delimiter), score


def _quoting(sample: str, delimiter: str) -> Dialect:
    opened, closed = (
        len(re.findall(pattern.format(re.escape(delimiter)), sample, re.M)) if "'" in sample else 0
        for pattern in ("(^|{}) ?'", "'({}|\r|$)")
    )
    if opened == closed >= max(2, sample.count("\n") - 1) and opened > sample.count('"'):
        return Dialect(delimiter, quote="'")
    if '\\"' in sample:
        plain, escaped = Dialect(delimiter), Dialect(delimiter, escape="\\")
        plain.split(sample), escaped.split(sample)
        if len(escaped.stray_quotes) < len(plain.stray_quotes):
            return Dialect(delimiter, escape="\\")
    return Dialect(delimiter)


def _sampled(sample: str, delimiter: str) -> list[list[str]]:
    rows = [row for row in Dialect(delimiter).split(sample) if row and not row[0].startswith(("# ", "#\t"))]
    return rows if len(rows) <= _SAMPLE_ROWS else rows[:1] + rows[-_SAMPLE_ROWS:]


def _score(sample: str, delimiter: str) -> float:
    rows = _sampled(sample, delimiter)
    split = [row for row in rows if len(row) > 1]
    if len(split) < (1 if rows and len(rows[0]) > 1 else 2):
        return 0
    width, even = Counter(map(len, split)).most_common(1)[0]
    score = (len(split) + even) / 2 / len(rows)
    # Where two delimiters split evenly, the wrong one cuts up numbers and prose, and leaves the right one in cells.
    joined = "\n".join(NONE.join(row) for row in split)
    rivals = [rival for rival in (";", "\t") if rival != delimiter]
    if any(sum(rival in line for line in joined.split("\n")) >= len(split) for rival in rivals):
        score *= 0.8
    if re.search(f'"[{"".join(_DELIMITERS)}]"', joined):
        score *= 0.9
    if len(rows[0]) == 1:
        # Under a title, a table's rows follow one another. In a single column, commas turn up here and there.
        runs = sum(wide for wide, _ in groupby(len(row) > 1 for row in rows))
        score *= 0 if 3 * runs > len(split) + 1 and 2 * len(split) < len(rows) + 2 else 0.95
    return score + min(width, 100) / 10_000


def _score_spaces(sample: str) -> float:
    """Words have spaces between them too, so only even rows that are largely numbers count."""
    rows = _sampled(sample, SPACES)
    width, even = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    if width < 2 or even < max(3, 0.8 * len(rows)):
        return 0
    cells = [cell for row in rows[-10:] if len(row) == width for cell in row]
    numbers = sum(parse_number(cell) is not None for cell in cells)
    headless = all(parse_number(cell) for cell in rows[0])
    named = sum(len(row) == width and not any(map(parse_number, row)) for row in rows) == 1 or len(rows[0]) == width
    return (
        even / len(rows) if 2 * numbers >= len(cells) > 0 and (named or headless or numbers == len(cells) > 20) else 0
    )


def _is_one_column(sample: str) -> bool:
    """Whether the commas are all within numbers, under a header that has none."""
    first, *rest = (line.strip() for line in islice(sample.splitlines(), _SAMPLE_ROWS))
    return "," not in first and bool(first) and all(parse_number(line) for line in rest if line)
