"""The things that a description is made of: a table, a group of tables, or a file's text and structure.

Each can be told in full, shortened to a budget, or in brief.
"""

import functools
import os
import re
from collections import Counter
from collections.abc import Callable, Collection

from workbench.catalog.schema import Column, File, Note, Table
from workbench.lake import columns, render
from workbench.lake.groups import Part, part_path
from workbench.lake.parts import column_doubts, combine, odd_types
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
_FILE_NAME = re.compile(
    r"(?<![\w./:*{}<>-])\w[\w./-]{0,100}\.(?:[ct]sv|xlsx?|jsonl?|parquet|sqlite)(?![\w(])", re.ASCII
)
# Of the readers' remarks, these change what a right script is. The others tell of conversions that the types show.
_TELLING_REMARKS = {
    "typing-marks",
    "typing-errors",
    "typing-debits",
    "typing-credits",
    "typing-words-among-dates",
    "typing-placeholders",
    "typing-flags",
    "typing-periods",
    "typing-utc",
    "typing-trimmed",
    "records-inner-list",
    "records-ordered",
    "records-mixed",
    "records-no-index",
}
_WIDE = 40  # columns; of more, only those near the question are told in full
_WIDE_IN_A_CROWD = 20
_LEAST_FOR_WIDE = 250  # tokens
_CONTEXT_TOKENS = 160  # a table's titles and footnotes
_NOTE_CHARS, _NOTES_TOKENS = 600, 400
_PART_NAMES_TOKENS = 240
_BRIEF_TEXT_TOKENS = 160
_MOST_BYTES_PER_TOKEN = 16  # a larger text cannot fit, and need not be read to know it


class TableSubject:
    def __init__(self, file: File, table: Table) -> None:
        self.files = [file]
        self.table = table
        self.label = table.name
        self.names = {file.name, os.path.basename(file.name), table.name}

    @functools.cached_property
    def shape(self) -> list[tuple[str, str]]:
        return [(column.name, column.type) for column in self.table.columns]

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
        if len(self.table.columns) > (tokens if style.terse else _WIDE):
            return None
        text = "\n".join(
            [self._heading(style), *columns.every(self.table, style), *self._doubts(style), *self._remarks(style)]
        )
        return text if estimate(text) <= tokens else None

    def enough(self, style: Style, query: str, tokens: int) -> str | None:
        """All that is worth telling where room is short; None where that takes over `tokens`."""
        if style.terse or len(self.table.columns) <= _WIDE_IN_A_CROWD:
            return self.full(style, tokens)
        return self.shortened(style, query, tokens - 4) if tokens >= _LEAST_FOR_WIDE else None

    def shortened(self, style: Style, query: str, tokens: int) -> str:
        heading = self._heading(style)
        remarks = self._doubts(style) + render.first_that_fit(self._remarks(style), tokens / 3)
        room = tokens - estimate("\n".join([heading, *remarks])) - 2
        return "\n".join([heading, *columns.near(self.table, style, query, room), *remarks])

    def as_used(self, style: Style, code: str) -> str:
        return "\n".join(
            [self._heading(style), *columns.used(self.table, style, code), *self._doubts(style), *self._remarks(style)]
        )

    def brief(self, style: Style, query: str, twin: "TableSubject | None" = None) -> str:
        """The title and the columns' names, which may be those of a `twin` that was told before."""
        lines = [self._heading(style)]
        if style.values and self.table.context:
            lines.append(f"Text around it: {render.one_line(self.table.context[0], 100)}")
        lines.append(f"Columns as in {render.quote(twin.label)}" if twin else columns.named(self.table, style))
        if self._doubts(style):
            lines.append("Its reading is in doubt.")
        return "\n".join(lines)

    def _heading(self, style: Style, *about: str) -> str:
        """How a script gets the table, its size, and what a row is."""
        table, facts = self.table, [f"{self.table.rows} rows", *about]
        if not style.terse:
            facts += self._about_rows(style)
        if table.bytes > style.memory_bytes:
            advice = "Too large to load: filter and aggregate in DuckDB SQL"
            return f"{_query(table, 'SELECT …')}: {', '.join(facts)}. {advice}"
        return f"{'df' if style.only_table else f'load({render.quote(table.name)})'}: {', '.join(facts)}"

    def _about_rows(self, style: Style) -> list[str]:
        facts = []
        if self.table.key:
            facts.append(f"one per {' + '.join(map(repr, self.table.key))}")
        if self.table.repeated_rows:
            facts.append(f"{self.table.repeated_rows} of them exact repeats")
        if style.only_table:
            facts.append(f"from data/{self.files[0].name}")
        return facts

    def _notes(self) -> list[Note]:
        file = self.files[0]
        place = next(at for at, table in enumerate(file.tables) if table is self.table)
        return [note for note in file.notes if place in note.tables or not (note.tables or (place and not note.doubt))]

    def _doubts(self, style: Style) -> list[str]:
        doubts = [str(note) for note in self._notes() if note.doubt]
        if doubts and not style.values and not style.terse:  # their words may quote cells
            return ["Its reading is in doubt."]
        return [] if style.terse else _on_one_line("Doubts", doubts, style)

    def _remarks(self, style: Style) -> list[str]:
        context = render.first_that_fit([render.one_line(text) for text in self.table.context], _CONTEXT_TOKENS)
        lines = _on_one_line("Text around it", context, style)
        if style.terse:
            return lines
        if totals := self.table.totals:
            labels = f" ({render.listing([repr(text) for text in totals.labels[:12]], 60)})" if style.values else ""
            lines.append(
                f"{totals.rows} total rows{labels} are not in it, so a plain sum is right. "
                f"load({render.quote(self.label)}, totals=True) has them too, with their label in 'total_row'"
            )
        notes = [str(note) for note in self._notes() if not note.doubt and note.message.code in _TELLING_REMARKS]
        return lines + _on_one_line("Notes", notes, style)


class GroupSubject(TableSubject):
    def __init__(self, name: str, parts: list[Part], source_column: str, left_out: Callable[[], list[Part]]) -> None:
        self._parts = [TableSubject(file, table) for file, table in parts]
        self._members = parts
        self._paths = [part_path(part) for part in parts]
        self._source_column = source_column
        self._left_out = functools.cache(left_out)
        self.files = list({file.name: file for file, _ in parts}.values())
        self.table = combine(name, parts)
        self.label = name
        self.names = {name}.union(*(part.names for part in self._parts))

    def fields(self) -> tuple[str, str, str, str]:
        """Ranked as one table, so that fifty parts do not make their shared words look common."""
        _, title, names, content = super().fields()
        own_words = dict.fromkeys(word for part in self._parts for field in part.fields() for word in field.split())
        return self.label, title, names, f"{content} {' '.join(own_words)}"

    def matching_parts(self, query: str) -> list[str]:
        """A line that names the parts which `query` singles out, if any."""
        best = best_first(self._index.scores(query, commonest=0.2))[:3]
        loads = [f"load({render.quote(self._parts[number].label)})" for number in best]
        return [f"Parts that may matter: {', '.join(loads)}"] if loads else []

    @functools.cached_property
    def _index(self) -> Index:
        return Index([path] for path in self._paths)

    def _heading(self, style: Style, *about: str) -> str:
        origin = f"{len(self._parts)} tables end to end; column {self._source_column!r} names each row's file"
        return super()._heading(style, origin)

    def _notes(self) -> list[Note]:
        """The three most common doubts, and as many telling remarks."""
        notes = [note for note, _ in Counter(note for part in self._parts for note in part._notes()).most_common()]
        doubts = [note for note in notes if note.doubt]
        return doubts[:3] + [note for note in notes if not note.doubt and note.message.code in _TELLING_REMARKS][:3]

    def _doubts(self, style: Style) -> list[str]:
        if style.terse:
            return []
        doubts = [str(doubt) for _, doubt in column_doubts(self._members)]
        if strays := [f"load({render.quote(table.name)})" for _, table in self._left_out()]:
            doubts.insert(0, f"Not in it, but may belong: {render.listing(strays, 60)}")
        return render.first_that_fit(doubts, _CONTEXT_TOKENS) + super()._doubts(style)

    def _remarks(self, style: Style) -> list[str]:
        head, _, tail = self.label.partition("*")
        stars = [path.removeprefix(head).removesuffix(tail.rstrip("*")) for path in self._paths]
        titled = [self._titled(star, part) for star, part in zip(stars, self._parts, strict=True)]
        choices = [titled, stars] if style.values and not style.terse else [stars]
        room = _PART_NAMES_TOKENS if style.terse else _PART_NAMES_TOKENS // 2
        listed = next((each for each in choices if render.cost(each) <= room), [*choices[0][:2], "…", stars[-1]])
        lines = [
            f"* stands for {', '.join(listed)}. A part also loads alone: load({render.quote(self._parts[0].label)})"
        ]
        if not style.terse:
            lines[0] += f". In SQL: {_query(self.table, '…')}"
        for (column, kind), names in odd_types(self._members).items():
            lines.append(f"Convert {column!r} first: it is {kind} in {render.listing(names, 40)}")
        if copies := len(self.files) - len({file.digest for file in self.files}):
            lines.append(f"{copies} of the files are exact copies of others")
        return lines + super()._remarks(style)

    def _titled(self, star: str, part: TableSubject) -> str:
        own = [line for line in part.table.context[:1] if line not in self.table.context]
        return f"{star} ({render.one_line(own[0], 80)})" if own else star


class FileSubject:
    """What a file holds besides tables: text, a structure, or nothing that could be read."""

    def __init__(self, file: File, searched_chars: int, given: Collection[str]) -> None:
        """`given` has the data set's file names without folders and extensions, in lower case."""
        self._given = given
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

    def enough(self, style: Style, query: str, tokens: int) -> str | None:
        if self._file.tables and self._file.kind == "html" and not style.terse:  # a page is saved for its tables
            return self.brief(style, query) if tokens >= _BRIEF_TEXT_TOKENS else None
        return self.full(style, tokens)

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
        if self.is_guide and style.values and not style.terse and self._absent:
            lines.append(f"It names files that are not here: {render.listing(self._absent, 60)}")
        return lines + _on_one_line("Notes", [] if file.tables else list(map(str, file.said())), style)

    @functools.cached_property
    def _absent(self) -> list[str]:
        named = list(dict.fromkeys(_FILE_NAME.findall(self._read(self._searched_chars))))[:50]
        return [name for name in named if not any(each.endswith(bare_name(name)) for each in self._given)]

    @functools.cached_property
    def _passages(self) -> Passages:
        return Passages(self._read(self._searched_chars))

    def _read(self, chars: int) -> str:
        if not self._file.text_path:
            return ""
        with open(self._file.text_path, encoding="utf-8", errors="replace") as text:
            return text.read(chars)


def bare_name(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0].casefold()


def _query(table: Table, start: str) -> str:
    query = '{} FROM "{}"'.format(start, table.name.replace('"', '""'))
    return f"sql({query!r})"


def _on_one_line(label: str, texts: list[str], style: Style) -> list[str]:
    """Titles, footnotes or a reader's notes. Any of them may quote a cell."""
    if not style.values or not texts:
        return []
    return [f"{label}: {render.listing([render.one_line(text, _NOTE_CHARS) for text in texts], _NOTES_TOKENS, ' | ')}"]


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
