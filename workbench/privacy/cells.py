"""Whether text that equals a value of a private column is that value, or only looks like it.

A column of ages holds 3, and one of passwords may hold `result`. Hiding each "Step 3" and `result =` would ruin a
prompt, and tell the provider the value besides. So such a value is hidden only where it stands as a cell.
"""

import keyword
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from workbench.privacy.columns import PLACEHOLDER
from workbench.privacy.policy import MARKED
from workbench.privacy.spans import Searched, Span

_NUMBERED = ("phone", "card", "account", "id")
_COMMON = re.compile(r"(?s).|[\d.]{1,3}|(?:19|20)\d\d|[a-zA-Z]{2}")
_DESCRIBED = re.compile(r"""(?m)^[ -]*+(['"].{1,300}?['"]): (?:integer|number|boolean)\b(.*)""")
_FIGURE = re.compile(r"(?<![\w.])\d++(?:\.\d++)?+(?:e[+-]\d++)?+(?! (?:missing|distinct))|True|False")


class Cells:
    def __init__(self, text: str, names: Collection[str], words: Collection[str]) -> None:
        """`names` are those of tables and columns, and `words` those of our own prompts, all in lower case."""
        self._text, self._names, self._words = text, names, words
        self._beneath = cache(self._ends_beneath)

    def holds(self, start: int, end: int, column: Searched) -> bool:
        value = self._text[start:end]
        lower = value.lower()
        if column.kind in _NUMBERED and not any(map(str.isdigit, value)):
            return False
        if PLACEHOLDER.fullmatch(value) and column.kind != MARKED:
            return False
        common = _COMMON.fullmatch(value) or lower in self._words or keyword.iskeyword(value)
        if not common and lower not in self._names:
            return not self._is_part_of_a_decimal(start, end)
        quoted = self._text[start - 1 : start] + self._text[end : end + 1] in ("''", '""')
        if quoted and lower not in self._names:
            return True
        return self._follows_name(start, column.name) or end in self._beneath(column.name)

    def _is_part_of_a_decimal(self, start: int, end: int) -> bool:
        around = self._text[max(0, start - 2) : start], self._text[end : end + 2]
        decimal = re.fullmatch(r"\d\.", around[0]) or re.fullmatch(r"\.[1-9]", around[1])
        return bool(decimal) and self._text[start:end].isdigit()

    def _follows_name(self, start: int, name: str) -> bool:
        """As in `"age": 35`."""
        before = self._text[max(0, start - len(name) - 8) : start]
        return bool(re.search(rf"""(?<!\w){re.escape(name)}['"]?: ?['"\[-]{{0,2}}\Z""", before))

    def _ends_beneath(self, name: str) -> set[int]:
        """Where cells end under this heading: in Markdown, or as pandas prints, flush right in lines of one length."""
        ends: set[int] = set()
        place, width, edge, bars = 0, -1, 0, 0
        for line in self._text.split("\n"):
            cells = line.split("|")
            if 0 < bars < len(cells):
                ends.add(place + len("|".join(cells[: bars + 1]).rstrip()))
            elif len(line) == width:
                ends.add(place + edge)
            else:
                heading, headings = f" {line} ".find(f" {name} "), [cell.strip() for cell in cells]
                width, edge = (len(line), heading + len(name)) if heading >= 0 else (-1, 0)
                bars = headings.index(name) if name in headings else 0
            place += len(line) + 1
        return ends


def described(text: str, columns: Sequence[Searched]) -> Iterator[Span]:
    """The figures on a private column's own line of a description, which may be rounded. Its counts stay."""
    kinds = {repr(column.name): column.kind for column in columns}
    for line in _DESCRIBED.finditer(text):
        if kind := kinds.get(line[1]):
            yield from (Span(*figure.span(), kind) for figure in _FIGURE.finditer(text, *line.span(2)))
