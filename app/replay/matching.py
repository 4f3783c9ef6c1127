"""Finds a saved analysis's inputs among new files, whatever those are called, and checks their columns."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PurePosixPath

import msgspec

from app.replay.saved import SavedInput
from workbench.catalog.recipe import kind_of
from workbench.catalog.schema import Column, File, Table
from workbench.errors import InputError
from workbench.lake.groups import Part, column_keys, part_path, roles
from workbench.lake.lake import Lake
from workbench.lake.parts import combine, respellings
from workbench.messages.message import Message, listed, message, sentences

MOST_PROBLEMS = 20
_EVERY_SHEET = re.compile(r"sheet_name\s*=\s*None|sheet_names|sheetnames|worksheets")


@dataclass(frozen=True)
class _Offer:
    """Something on one side that may stand for something on the other: a table, a group or a file."""

    name: str
    columns: frozenset[str]
    detail: str | None  # a table's sheet, a file's kind


class Matching:
    """`lake` holds the new data under the names that the script knows. Raises `InputError` where it does not fit."""

    def __init__(self, inputs: list[SavedInput], new: Lake) -> None:
        self.parts: dict[int, list[Part]] = {}  # the tables that stand for each input, by its place
        self.lost: list[Message] = []  # columns that are gone, but that the script does not seem to need
        self.real_names: dict[str, str] = {}  # of the files that go by a saved name
        self._inputs = inputs
        self._new = new
        self._problems: list[Message] = []
        self._renamed: dict[str, File] = {}
        tables = self._match_tables()
        self._match_files()
        self._match_listed()
        if self._problems:
            problems = sentences(*list(dict.fromkeys(self._problems))[:MOST_PROBLEMS])
            raise InputError("unfit-data", problems=problems)
        renamed = [(saved, real) for saved, real in self.real_names.items() if real != saved]
        self.notes = [message("replay-stood-in", real=real, saved=saved) for saved, real in renamed]
        self.lake = Lake(self._files())
        self.lake.tables = tables

    def label(self, place: int) -> Message:
        """What stands for an input, by its own name."""
        return listed((table.name for _, table in self.parts[place]), 2)

    def at_hand(self) -> dict[int, list[Part]]:
        """The inputs whose rows fixed code may count: all but a database's views and large tables."""
        return {place: parts for place, parts in self.parts.items() if parts[0][1].is_at_hand}

    def empty(self) -> list[str]:
        """The files of each input that has a header and no rows."""
        rowless = [parts for parts in self.parts.values() if not any(t.rows or t.remote for _, t in parts)]
        return list(dict.fromkeys(file.name for parts in rowless for file, _ in parts))

    def kept_its_name(self, place: int) -> bool:
        needed = self._inputs[place]
        return any(file.name == needed.file for file, _ in self.parts[place])

    def beside(self, place: int, script: str) -> list[Part]:
        """The tables of an input's kind that the script does not get, such as a further month."""
        needed, own = self._inputs[place], self.parts[place]
        read = {(file.digest, table.sheet) for parts in self.parts.values() for file, table in parts}
        if needed.use in ("file", "listed") and _EVERY_SHEET.search(script):
            read |= {(file.digest, table.sheet) for file, _ in own for table in file.tables}
        spellings = column_keys(own[0][1])
        columns, wanted = frozenset(spellings.values()), {spellings.get(name) for name in needed.columns}
        kinds, role = {kind_of(part_path(part)) for part in own}, roles(own[0])
        others = [(file, table) for file in self._new.files for table in file.tables if table.rows and not table.remote]
        found: list[Part] = []
        for file, table in [] if own[0][1].remote else others:
            keys = frozenset(column_keys(table).values())
            alike = wanted <= keys and _likeness(keys, columns) > 0.5
            named_alike = kind_of(part_path((file, table))) in kinds and (file is not own[0][0] or keys & columns)
            if (alike or named_alike) and (file.digest, table.sheet) not in read and roles((file, table)) == role:
                found.append((file, table))
        return found

    def missing_parts(self, place: int) -> list[str]:
        """The first name that is skipped in each short gap of a numbered series: s_02, between s_01 and s_03."""
        found = [re.search(r"(?<!\d)\d{1,9}(?=\D*$)", part_path(part)) for part in self.parts[place]]
        names = sorted((m.string[: m.start()], m.string[m.end() :], int(m[0]), len(m[0])) for m in found if m)
        return [
            f"{head}{number + 1:0{digits}}{tail}"
            for (head, tail, number, digits), following in pairwise(names)
            if following[:2] == (head, tail) and 1 < following[2] - number <= 3
        ]

    def _of_use(self, *uses: str) -> dict[int, SavedInput]:
        return {place: needed for place, needed in enumerate(self._inputs) if needed.use in uses}

    def _is_in_database(self, needed: SavedInput) -> bool:
        return needed.kind == "database" and any(file.product for file in self._new.files)

    def _may_stand_for(self, needed: SavedInput, table: Table) -> bool:
        """Files are renamed from month to month. In a database, another name is another table."""
        if table.remote:
            return table.name == needed.label or table.sheet == needed.sheet
        return not self._is_in_database(needed)

    def _match_tables(self) -> dict[str, list[Part]]:
        tables, wanted = self._new.tables, self._of_use("table", "group")
        grouped = {table.name for parts in tables.values() if len(parts) > 1 for _, table in parts}
        offers = [_Offer(name, _names(whole(parts)), parts[0][1].sheet) for name, parts in tables.items()]
        pairs = _pair(
            {
                _Offer(needed.label, _all_columns(needed), needed.sheet): [
                    offer
                    for offer in offers
                    if (offer.name not in grouped if needed.use == "group" else len(tables[offer.name]) == 1)
                    if self._may_stand_for(needed, tables[offer.name][0][1])
                ]
                for needed in wanted.values()
            }
        )
        taken = {table.name for name in pairs.values() for _, table in tables[name]}
        matched = {}
        for place, needed in wanted.items():
            if needed.label not in pairs and self._is_in_database(needed):
                self._problems.append(message("database-table-gone", table=needed.label))
                continue
            if needed.label not in pairs:
                self._problems.append(message("unfit-no-table", name=needed.label, columns=_quoted(needed.columns)))
                continue
            parts = tables[pairs[needed.label]]
            self._take(place, parts)
            if len(parts) > 1:
                strays = [part for part in self._new.left_out(pairs[needed.label]) if part[1].name not in taken]
                for file, table in strays:
                    self._check(needed, file, table, {})
            elif needed.file:
                parts = [(self._rename(parts[0][0], needed.file), parts[0][1])]
            matched[needed.label] = parts
        return matched

    def _match_files(self) -> None:
        wanted: dict[str, dict[int, SavedInput]] = defaultdict(dict)
        for place, needed in self._of_use("file").items():
            wanted[needed.file or needed.label][place] = needed
        kinds = {name: self._inputs[min(needs)].kind for name, needs in wanted.items()}
        files = {file.name: file for file in self._new.files if not file.error}
        offers = [_Offer(name, frozenset().union(*map(_names, f.tables)), f.kind) for name, f in files.items()]
        pairs = _pair(
            {
                _Offer(name, frozenset().union(*map(_all_columns, needs.values())), kinds[name]): [
                    offer for offer in offers if offer.detail == kinds[name] or offer.name == name
                ]
                for name, needs in wanted.items()
            }
        )
        for name, needs in wanted.items():
            if name not in pairs:
                self._problems.append(message("unfit-no-file", kind=kinds[name], name=name))
                continue
            self._rename(files[pairs[name]], name)
            for place in needs:
                self._take_files(place, [files[pairs[name]]])

    def _match_listed(self) -> None:
        """The script takes whatever files it finds, so each must fit the input that it is most like."""
        for place, needed in self._of_use("listed").items():
            of_kind = [file for file in self._new.files if file.kind == needed.kind and not file.error]
            alike = [f for f in of_kind if _nearness(needed, f) >= max(_nearness(other, f) for other in self._inputs)]
            alike = [file for file in alike if _nearness(needed, file) > 0 or not needed.columns]
            if not alike:
                columns = _quoted(needed.columns)
                self._problems.append(
                    message("unfit-none", kind=needed.kind, count=len(needed.columns), columns=columns)
                )
            self._take_files(place, alike)

    def _take_files(self, place: int, files: list[File]) -> None:
        needed = self._inputs[place]

        def rank(table: Table) -> tuple[bool, float]:
            return table.sheet == needed.sheet, _likeness(_names(table), _all_columns(needed))

        for file in files:
            if needed.columns and not file.tables:
                self._problems.append(message("unfit-no-rows", file=file.name, columns=_quoted(needed.columns)))
        if parts := [(file, max(file.tables, key=rank)) for file in files if file.tables]:
            self._take(place, parts)

    def _take(self, place: int, parts: list[Part]) -> None:
        needed, self.parts[place] = self._inputs[place], parts
        for (file, table), spellings in zip(parts, respellings(parts), strict=True):
            self._check(needed, file, table, spellings if needed.use == "group" else {})
        present = _names(whole(parts))
        lost = [name for name in needed.other_columns if name not in present]
        self.lost += [message("unfit-no-column", where=parts[0][0].name, column=name) for name in lost]

    def _check(self, needed: SavedInput, file: File, table: Table, spellings: dict[str, str]) -> None:
        where = f"{file.name} ({table.sheet})" if table.sheet and len(file.tables) > 1 else file.name
        columns = {spellings.get(column.name, column.name): column for column in table.columns}
        for name, was in needed.columns.items():
            column = columns.get(name)
            if column is None:
                near = difflib.get_close_matches(name, columns.keys() - _all_columns(needed), n=1)
                code = "unfit-column-renamed" if near else "unfit-no-column"
                self._problems.append(message(code, where=where, column=name, near=tuple(near)))
            elif (
                column.type != was
                and was != "empty"
                and (was, column.type) != ("text", "empty")
                and (table.rows or table.remote)
            ):
                now, before = (message(f"unfit-kind-{kind.replace(' ', '-')}") for kind in (_kind(column), was))
                self._problems.append(message("unfit-type", where=where, column=name, now=now, was=before))
            elif column.unit and column.unit != (unit := needed.units.get(name, column.unit)):
                self._problems.append(message("unfit-unit", where=where, column=name, now=column.unit, was=unit))

    def _rename(self, file: File, name: str) -> File:
        self.real_names[name] = file.name
        self._renamed[name] = msgspec.structs.replace(file, name=name)
        return self._renamed[name]

    def _files(self) -> list[File]:
        """The matched files under their saved names, and the others as long as their names stand in no way."""
        folders = {str(folder) for name in self._renamed for folder in PurePosixPath(name).parents}
        if clash := folders & self._renamed.keys():
            raise InputError("saved-file-and-folder", name=min(clash))
        gone = {*folders, *self._renamed, *self.real_names.values()}
        below = tuple(f"{name}/" for name in self._renamed)
        others = [file for file in self._new.files if file.name not in gone and not file.name.startswith(below)]
        return [*self._renamed.values(), *others]


def whole(parts: list[Part]) -> Table:
    """For its columns. Every replay asks for it several times, and most tables have one part."""
    return parts[0][1] if len(parts) == 1 else combine("", parts)


def _pair(choices: dict[_Offer, list[_Offer]]) -> dict[str, str]:
    """For each saved name, a new one: the surest pairs first. Where two would do equally well, it does not guess."""
    ranked = [(_rank(saved, new), saved, new) for saved, offers in choices.items() for new in offers]
    ranked.sort(key=lambda entry: entry[0], reverse=True)
    pairs: dict[str, str] = {}
    for rank, saved, new in ranked:
        related = rank[0] or rank[1] or len(choices[saved]) == len(choices) == 1
        if saved.name in pairs or new.name in pairs.values() or not related:
            continue
        free = [(s, n) for r, s, n in ranked if r == rank and s.name not in pairs and n.name not in pairs.values()]
        if len(rivals := [n.name for s, n in free if s == saved]) > 1:
            raise InputError("unfit-rivals", name=saved.name, rivals=listed(rivals))
        pairs[saved.name] = new.name
    return pairs


def _rank(saved: _Offer, new: _Offer) -> tuple[bool, float, bool, int]:
    shared_words = len(_words(saved.name) & _words(new.name))
    return saved.name == new.name, _likeness(saved.columns, new.columns), saved.detail == new.detail, shared_words


def _likeness(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / len(one | other) if one or other else 1


def _nearness(needed: SavedInput, file: File) -> float:
    return max((_likeness(_names(table), _all_columns(needed)) for table in file.tables), default=0)


def _kind(column: Column) -> str:
    return column.holds if column.holds in ("ambiguous dates", "ambiguous numbers") else column.type


def _names(table: Table) -> frozenset[str]:
    return frozenset(column.name for column in table.columns)


def _all_columns(needed: SavedInput) -> frozenset[str]:
    return frozenset((*needed.columns, *needed.other_columns))


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", name.casefold()))


def _quoted(columns: Iterable[str]) -> Message:
    return listed(map(repr, columns), MOST_PROBLEMS)
