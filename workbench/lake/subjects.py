"""The things that a description is made of: a table, a group of tables, or a file's text and structure.

Each can be told in full, shortened to a budget, or in brief.
"""

import os
import re
from collections import Counter
from functools import cached_property

from workbench.catalog.schema import Column, File, Table
from workbench.lake import render
from workbench.lake.groups import Part, part_path
from workbench.lake.parts import combine, odd_types
from workbench.lake.passages import Passages
from workbench.lake.render import Style
from workbench.lake.search import Index, best_first
from workbench.text.tokens import clip, estimate

FIELD_WEIGHTS = (4, 2, 1.5, 0.7)  # of what `fields` returns: names, titles, columns, content
# Such a document defines terms for the other files, so it matters even where it shares no word with the question.
_GUIDE = re.compile(
    r"read_?me|manual|glossary|dictionary|codebook|definitions|rules|説明|定義|用語|仕様|規則|規程|マニュアル",
    re.IGNORECASE,
)
_PART_NAMES_TOKENS = 240
_BRIEF_TEXT_TOKENS = 160
_MOST_BYTES_PER_TOKEN = 16  # a larger text cannot fit, and need not be read to know it


class TableSubject:
    def __init__(self, file: File, table: Table) -> None:
        self.files = [file]
        self.table = table
        self.label = table.name
        self.names = {file.name, os.path.basename(file.name), table.name}

    def fields(self) -> tuple[str, str, str, str]:
        table = self.table
        cells = [value[:100] for column in table.columns for value in column.frequent]
        return (
            f"{os.path.splitext(self.files[0].name)[0]} {table.sheet or ''}",
            " ".join(table.context[:1]),
            " ".join(column.name for column in table.columns),
            " ".join(table.context[1:] + cells + [year for column in table.columns for year in _years(column)]),
        )

    def full(self, style: Style, tokens: int) -> str | None:
        """All there is to tell, whatever the question; None where that takes over `tokens`."""
        if len(self.table.columns) > tokens:
            return None
        text = "\n".join([self._heading(style), *render.columns(self.table, style), *self._remarks(style)])
        return text if estimate(text) <= tokens else None

    def shortened(self, style: Style, query: str, tokens: int) -> str:
        heading = self._heading(style)
        remarks = render.first_that_fit(self._remarks(style), tokens / 3)
        room = tokens - estimate("\n".join([heading, *remarks])) - 2
        return "\n".join([heading, *render.relevant_columns(self.table, style, query, room), *remarks])

    def as_used(self, style: Style, code: str) -> str:
        return "\n".join([self._heading(style), *render.used_columns(self.table, style, code), *self._remarks(style)])

    def brief(self, style: Style, query: str) -> str:
        return "\n".join([self._heading(style), *render.brief(self.table, style)])

    def _heading(self, style: Style) -> str:
        return render.heading(self.table, style, source=f"from data/{self.files[0].name}")

    def _remarks(self, style: Style) -> list[str]:
        file = self.files[0]
        notes = list(map(str, file.said())) if style.notes and self.table is file.tables[0] else []
        return render.remarks("Text around it", self.table.context, style) + render.remarks("Notes", notes, style)


class GroupSubject(TableSubject):
    def __init__(self, name: str, parts: list[Part], source_column: str) -> None:
        self._parts = [TableSubject(file, table) for file, table in parts]
        self._paths = [part_path(part) for part in parts]
        self._source_column = source_column
        self.files = list({file.name: file for file, _ in parts}.values())
        self.table = combine(name, parts)
        self._odd = odd_types(parts)
        self.label = name
        self.names = {name}.union(*(part.names for part in self._parts))

    def fields(self) -> tuple[str, str, str, str]:
        """Ranked as one table, so that fifty parts do not make their shared words look common."""
        _, title, columns, content = super().fields()
        own_words = dict.fromkeys(word for part in self._parts for field in part.fields() for word in field.split())
        return self.label, title, columns, f"{content} {' '.join(own_words)}"

    def matching_parts(self, query: str) -> list[str]:
        """A line that names the parts which `query` singles out, if any."""
        best = best_first(self._index.scores(query, commonest=0.2))[:3]
        loads = [f"load({render.quote(self._parts[number].label)})" for number in best]
        return [f"Parts that may matter: {', '.join(loads)}"] if loads else []

    @cached_property
    def _index(self) -> Index:
        return Index([path] for path in self._paths)

    def _heading(self, style: Style) -> str:
        first = self.files[0].name
        origin = f"{len(self._parts)} tables end to end; column {self._source_column!r} names each row's file"
        return render.heading(self.table, style, origin, source=f"e.g. data/{first}")

    def _remarks(self, style: Style) -> list[str]:
        return [*self._about_parts, *render.remarks("Text around it", self.table.context, style), *self._notes(style)]

    def _notes(self, style: Style) -> list[str]:
        notes = Counter(str(note) for file in self.files for note in file.said() if style.notes)
        return render.remarks("Notes on some or all parts", [note for note, _ in notes.most_common(3)], style)

    @cached_property
    def _about_parts(self) -> list[str]:
        head, _, tail = self.label.partition("*")
        stars = [path.removeprefix(head).removesuffix(tail.rstrip("*")) for path in self._paths]
        listed = render.first_that_fit(stars, _PART_NAMES_TOKENS)
        if len(listed) < len(stars):
            listed = [*stars[:3], "…", stars[-1]]
        alone = f"load({render.quote(self._parts[0].label)})"
        lines = [f"* stands for {', '.join(listed)}. A part also loads alone: {alone}"]
        for (column, kind), names in self._odd.items():
            lines.append(f"Convert {column!r} first: it is {kind} in {render.listing(names, 40)}")
        if copies := len(self.files) - len({file.digest for file in self.files}):
            lines.append(f"{copies} of the files are exact copies of others")
        return lines


class FileSubject:
    """What a file holds besides tables: text, a structure, or nothing that could be read."""

    def __init__(self, file: File, searched_chars: int) -> None:
        self.files = [file]
        self.label = f"data/{file.name}"
        self.names = {file.name, os.path.basename(file.name)}
        self.is_guide = _GUIDE.search(os.path.basename(file.name)) is not None
        self._file = file
        self._searched_chars = searched_chars

    def fields(self) -> tuple[str, str, str, str]:
        text = self._read(self._searched_chars)
        return (
            os.path.splitext(self._file.name)[0],
            text.lstrip()[:200].partition("\n")[0],
            self._file.outline or "",
            text,
        )

    def full(self, style: Style, tokens: int) -> str | None:
        lines = self._opening(style, tokens=None)
        if style.values and self._file.text_path:
            if os.path.getsize(self._file.text_path) > tokens * _MOST_BYTES_PER_TOKEN:
                return None
            lines.append(_fenced(self._read(-1).strip()))
        text = "\n".join(lines)
        return text if estimate(text) <= tokens else None

    def shortened(self, style: Style, query: str, tokens: int) -> str:
        with_text = style.values and self._file.text_path
        lines = self._opening(style, tokens // 4 if with_text else tokens - 80)
        if with_text:
            lines.append("Excerpts:")
            lines.append(_fenced(self._passages.excerpt(query, tokens - estimate("\n".join(lines)) - 12)))
        return "\n".join(lines)

    def brief(self, style: Style, query: str) -> str:
        return self.full(style, _BRIEF_TEXT_TOKENS) or self.shortened(style, query, _BRIEF_TEXT_TOKENS)

    def _opening(self, style: Style, tokens: int | None) -> list[str]:
        file = self._file
        if file.error:  # a parser's message may quote the file
            return [
                f"{self.label} could not be read" + (f": {render.one_line(str(file.error))}" if style.values else "")
            ]
        lines = [f"{self.label}: {file.kind} file, {file.size} bytes"]
        if file.outline:
            lines.append(f"Structure:\n{file.outline if tokens is None else clip(file.outline, tokens)}")
        return lines + render.remarks("Notes", [] if file.tables else list(map(str, file.said())), style)

    @cached_property
    def _passages(self) -> Passages:
        return Passages(self._read(self._searched_chars))

    def _read(self, chars: int) -> str:
        if not self._file.text_path:
            return ""
        with open(self._file.text_path, encoding="utf-8", errors="replace") as text:
            return text.read(chars)


def _years(column: Column) -> list[str]:
    """The years that a column of dates or years spans, since questions often name one."""
    if column.min is None or not (column.type == "date" or column.integer):
        return []
    first, last = (re.match(r"(?:19|20)\d\d(?!\d)", str(bound)) for bound in (column.min, column.max))
    return [str(year) for year in range(int(first[0]), int(last[0]) + 1)] if first and last else []


def _fenced(text: str) -> str:
    """Marks where a document starts and ends, so that its words are not taken for the prompt's."""
    return f"<document>\n{text.replace('</document>', '</ document>')}\n</document>"


Subject = TableSubject | FileSubject
