"""A data set as a model is told of it: whole where it fits, else the files that matter for the question."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from workbench.catalog.schema import File, Table
from workbench.lake import render
from workbench.lake.groups import Groups, Part
from workbench.lake.joins import Key, find_joins
from workbench.lake.parts import column_doubts, combine, respellings
from workbench.lake.ranking import Ranking
from workbench.lake.remote import RemoteSubject, declared_joins, introductions, not_to_guess
from workbench.lake.render import Style
from workbench.lake.selection import Selection
from workbench.lake.subjects import FileSubject, GroupSubject, Subject, TableSubject, bare_name
from workbench.limits import Limits
from workbench.messages.message import Message, listed, message
from workbench.text.tokens import clip, estimate

# Shares of the budget, where not everything fits
_JOINS_SHARE = 0.05
_UNREADABLE_SHARE = 0.04
_NAMES_SHARE = 0.12
_NAMES_SHARE_UNMATCHED = 0.5  # no word matches, as across languages: names let the model ask for a file
_MOST_JOINS_TOKENS = 400
_LABEL_TOKENS = 20  # the words around a list of names


@dataclass(frozen=True)
class Description:
    text: str
    files: list[str]  # those that are described, alone or by their group; not those that are only listed
    complete: bool  # nothing was left out


class Lake:
    """The files of one data set. `tables` maps every name that `load` takes to its parts: one, or a group's."""

    def __init__(self, files: list[File], limits: Limits | None = None) -> None:
        self.files = files
        self._limits = limits or Limits()
        self._groups = Groups(files)
        plain = {table.name: [(file, table)] for file in files for table in file.tables}
        self.tables: dict[str, list[Part]] = plain | self._groups.parts

    @cached_property
    def main_table(self) -> str | None:
        """What `df` is: the only table, or the only one that is not inside a document."""
        outside = [name for name, parts in self.tables.items() if len(self.tables) == 1 or not parts[0][0].text_path]
        return outside[0] if len(outside) == 1 else None

    @property
    def breadth(self) -> int:
        """How many tables, groups and documents there are to tell of."""
        return len(self._subjects)

    def source_column(self, name: str) -> str:
        """The name of the text column that tells the parts of the group `name` apart."""
        taken = {column.name for _, table in self.tables[name] for column in table.columns}
        column = "source_file"
        while column in taken:
            column += "_"
        return column

    def group_doubts(self, loaded: Sequence[str], columns: Callable[[Table], set[str]]) -> list[Message]:
        """What may be missing from the groups among the `loaded` tables, given the `columns` that were used of each."""
        read = {table.name for name in loaded for _, table in self.tables[name]}
        doubts = []
        for name in loaded:
            if len(parts := self.tables[name]) == 1:
                continue
            if strays := [table.name for _, table in self.left_out(name) if table.name not in read]:
                doubts.append(message("lake-left-out", group=name, tables=listed(strays)))
            used = columns(combine(name, parts))
            doubts += [doubt for column, doubt in column_doubts(parts) if column in used]
            # A reader's doubt names a column as its own file spells it, which the script does not.
            for (file, _), names in zip(parts, respellings(parts), strict=True):
                notes = [note for note in file.notes if note.doubt and used & set(map(names.get, note.columns))]
                doubts += [message("common-about", subject=file.name, text=file.placed(note)) for note in notes]
        return doubts

    def left_out(self, group: str) -> list[Part]:
        return self._groups.left_out(self.tables[group])

    def describe(
        self,
        question: str,
        *,
        tokens: int,
        values: bool = True,
        focus: str = "",
        memory_bytes: int,
        terse: bool = False,
    ) -> Description:
        """Tell of the files in at most `tokens`. Where all of them fit, the text is the same for any question.

        `focus` is later text, such as plan steps or an error: files that it names or matches come in first.
        Without `values`, nothing taken from cells or documents is shown. A table over `memory_bytes` comes with the
        advice to query it. A `terse` text leaves out keys, counts and how tables were read: that leads a small model
        away from the clean tables.
        """
        style = Style(values, memory_bytes, only_table=len(self.tables) == 1, terse=terse)
        opening = introductions(self.files)
        tokens -= render.cost(opening) + len(opening)
        told = self._everything(style, tokens) or self._retrieve(question, focus, style, tokens)
        return replace(told, text="\n\n".join([*opening, told.text]))

    def nearest_tables(self, question: str, focus: str = "") -> list[Table]:
        """In the order in which a description takes them."""
        ranking = self._ranking
        subjects = [
            *ranking.named(focus),
            *ranking.named(question),
            *ranking.matching(question, focus),
            *self._subjects,
        ]
        return [subject.table for subject in dict.fromkeys(subjects) if isinstance(subject, TableSubject)]

    def describe_used(
        self, question: str, code: str, names: Sequence[str], *, tokens: int, values: bool = True, memory_bytes: int
    ) -> str:
        """Tell only of the tables and files in `names`, and of the documents that define terms for them.

        The columns that `code` mentions are given in full, and the others by name.
        """
        style, wanted = Style(values, memory_bytes, only_table=len(self.tables) == 1), set(names)
        loaded = [name for name in self.tables if name in wanted]
        read = {file.name for name in loaded for file, _ in self.tables[name]}
        opened = [table.name for file in self.files if file.name in wanted - read for table in file.tables]
        texts = [self._table_subject(name).as_used(style, code) for name in loaded + opened]
        documents = [
            subject
            for subject in self._subjects
            if isinstance(subject, FileSubject) and (subject.is_guide or subject.files[0].name in wanted - read)
        ]
        texts = render.first_that_fit(texts, tokens) or [clip(text, tokens) for text in texts[:1]]
        selection = Selection(style, f"{question}\n{code}", tokens - estimate("\n\n".join(texts)))
        selection.fill([], list(documents), [])
        return "\n\n".join([*introductions(self.files), *texts, *selection.texts.values()])

    def _table_subject(self, name: str) -> TableSubject:
        parts = self.tables[name]
        if len(parts) == 1:
            return _subject(*parts[0])
        return GroupSubject(name, parts, self.source_column(name), partial(self.left_out, name))

    def _everything(self, style: Style, tokens: int) -> Description | None:
        texts = []
        for subject in self._subjects:
            text = subject.full(style, tokens)
            if text is None:
                return None
            texts.append(text)
            tokens -= estimate(text) + 2
        texts += self._joins_among(self._subjects, style, min(tokens, _MOST_JOINS_TOKENS))
        return Description("\n\n".join(texts), _described(self._subjects), complete=True)

    def _retrieve(self, question: str, focus: str, style: Style, tokens: int) -> Description:
        named = self._ranking.named(focus) + self._ranking.named(question)
        matching = [subject for subject in self._ranking.matching(question, focus) if not _failed(subject)]
        readable = [subject for subject in self._subjects if not _failed(subject)]
        unreadable = [file.name for file in self.files if file.error]
        closing = _list("Could not be read", unreadable, int(tokens * _UNREADABLE_SHARE) + _LABEL_TOKENS)

        names_share = _NAMES_SHARE if matching else _NAMES_SHARE_UNMATCHED
        all_names = estimate(", ".join(subject.label for subject in readable)) + len(readable)
        for_names = min(all_names, int(tokens * names_share)) + _LABEL_TOKENS if len(readable) > 1 else 0
        for_joins = int(tokens * _JOINS_SHARE) + _LABEL_TOKENS if self._joins else 0
        room = tokens - estimate("".join(closing)) - 2 - for_names - for_joins
        selection = Selection(style, f"{question}\n{focus}", room)
        selection.fill(named, matching, readable)

        joins = self._joins_among(selection.texts, style, for_joins)
        rest = [subject.label for subject in dict.fromkeys(matching + readable) if subject not in selection.texts]
        room = selection.left + for_names + for_joins - estimate("".join(joins)) - 2
        texts = [*selection.texts.values(), *joins, *_list("Not described here", rest, room), *closing]
        return Description("\n\n".join(texts), _described(selection.texts), complete=False)

    def _joins_among(self, subjects: Iterable[Subject], style: Style, tokens: int) -> list[str]:
        """The paragraph on join keys, if there are any, with those of the first subjects first."""
        place = {subject.label: at for at, subject in enumerate(subjects) if isinstance(subject, TableSubject)}
        joins = []
        for owner, *keys in self._joins:
            shown = sorted((key for key in keys if key.table in place), key=lambda key: place[key.table])
            if shown and owner.table in place:
                joins.append([*shown[: 1 if style.terse else 3], owner])
        joins.sort(key=lambda keys: place[keys[0].table] + place[keys[-1].table])
        lines = render.first_that_fit(["Likely join keys:", *(render.join(keys, style) for keys in joins)], tokens - 2)
        return ["\n".join(lines)] if len(lines) > 1 else []

    @cached_property
    def _subjects(self) -> list[Subject]:
        group_of = {}
        for name, parts in self._groups.parts.items():
            group = self._table_subject(name)
            group_of.update({table.name: group for _, table in parts})
        documents = sum(file.text_path is not None for file in self.files)
        searched_chars = self._limits.searched_chars // max(1, documents)
        given = {bare_name(file.name) for file in self.files}
        subjects: list[Subject] = []
        for file in self.files:
            subjects += [group_of.get(table.name) or _subject(file, table) for table in file.tables]
            # The structure of a file adds nothing to its only table, or to those that a group tells of.
            plain = sum(table.name not in group_of for table in file.tables)
            if file.text_path or file.error or not file.tables or (file.outline and plain > 1):
                subjects.append(FileSubject(file, searched_chars, given))
        return list(dict.fromkeys(subjects))

    @cached_property
    def _joins(self) -> list[list[Key]]:
        tables = [subject.table for subject in self._subjects if isinstance(subject, TableSubject)]
        unwanted = not_to_guess(self.files)
        joins = find_joins(tables) if len(tables) > 1 else []
        joins = [[owner, *(key for key in keys if (key.table, key.column) not in unwanted)] for owner, *keys in joins]
        return [keys for keys in joins if len(keys) > 1]

    @cached_property
    def _ranking(self) -> Ranking:
        return Ranking(self._subjects, self._joins + declared_joins(self.files))


def _subject(file: File, table: Table) -> TableSubject:
    return RemoteSubject(file, table) if table.remote else TableSubject(file, table)


def _failed(subject: Subject) -> bool:
    return isinstance(subject, FileSubject) and subject.files[0].error is not None


def _described(subjects: Iterable[Subject]) -> list[str]:
    return list(dict.fromkeys(file.name for subject in subjects if not _failed(subject) for file in subject.files))


def _list(label: str, names: list[str], tokens: int) -> list[str]:
    """A paragraph that lists as many of `names` as fit, if there are any."""
    return [f"{label}: {render.listing(names, tokens - _LABEL_TOKENS)}"] if names and tokens >= _LABEL_TOKENS else []
