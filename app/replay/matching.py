"""Finds a saved analysis's inputs among new files, whatever those are called, and checks their columns."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

import msgspec

from app.replay.saved import SavedInput
from workbench.catalog.schema import File, Table
from workbench.errors import InputError
from workbench.lake.groups import Part
from workbench.lake.lake import Lake

MOST_PROBLEMS = 20
ADVICE = "Restore the data's shape, or ask the question again and save that."


@dataclass(frozen=True)
class _Offer:
    """Something on one side that may stand for something on the other: a table, a group or a file."""

    name: str
    columns: frozenset[str]
    detail: str | None  # a table's sheet, a file's kind


class Matching:
    """`lake` holds the new data under the names that the script knows. Raises `InputError` where it does not fit."""

    def __init__(self, inputs: list[SavedInput], new: Lake) -> None:
        self.notes: list[str] = []
        self.lost: list[str] = []  # columns that are gone, but that the script does not seem to need
        self.real_names: dict[str, str] = {}  # of the files that go by a saved name
        self._new = new
        self._problems: list[str] = []
        self._renamed: dict[str, File] = {}
        tables = self._match_tables([needed for needed in inputs if needed.use in ("table", "group")])
        self._match_files([needed for needed in inputs if needed.use == "file"])
        self._check_listed([needed for needed in inputs if needed.use == "listed"], inputs)
        if self._problems:
            problems = list(dict.fromkeys(self._problems))[:MOST_PROBLEMS]
            raise InputError(f"The data does not fit the saved analysis. {' '.join(problems)} {ADVICE}")
        self.notes += [f"{real} stood in for {saved}." for saved, real in self.real_names.items() if real != saved]
        self.lake = Lake(self._files())
        self.lake.tables = tables

    def _match_tables(self, inputs: list[SavedInput]) -> dict[str, list[Part]]:
        tables = self._new.tables
        grouped = {table.name for parts in tables.values() if len(parts) > 1 for _, table in parts}
        offers = {name: _Offer(name, _names(parts[0][1]), parts[0][1].sheet) for name, parts in tables.items()}
        wanted = {needed.label: needed for needed in inputs}
        pairs = _pair(
            {
                _Offer(name, _all_columns(needed), needed.sheet): [
                    offer
                    for offer in offers.values()
                    if (offer.name not in grouped if needed.use == "group" else len(tables[offer.name]) == 1)
                ]
                for name, needed in wanted.items()
            }
        )
        taken = {table.name for name in pairs.values() for _, table in tables[name]}
        matched = {}
        for name, needed in wanted.items():
            if name not in pairs:
                self._problems.append(f"There is no table for {name}, with the columns {_quoted(needed.columns)}.")
                continue
            parts = tables[pairs[name]]
            if needed.use == "group":
                parts = [*parts, *self._strays(needed, parts[0][1], taken)]
            for file, table in parts:
                self._check(needed, file, table)
            if needed.file and len(parts) == 1:
                parts = [(self._rename(parts[0][0], needed.file), parts[0][1])]
            matched[name] = parts
        return matched

    def _strays(self, needed: SavedInput, member: Table, taken: set[str]) -> list[Part]:
        """Tables that fell out of a group because their columns changed. Leaving them out would give a wrong total."""
        return [
            (file, table)
            for file in self._new.files
            for table in file.tables
            if table.name not in taken
            and _names(table) != _names(member)
            and (_words(table.name) == _words(member.name) or _likeness(_names(table), _all_columns(needed)) > 0.5)
        ]

    def _match_files(self, inputs: list[SavedInput]) -> None:
        wanted: dict[str, list[SavedInput]] = defaultdict(list)
        for needed in inputs:
            wanted[needed.file or needed.label].append(needed)
        files = {file.name: file for file in self._new.files if not file.error}
        offers = [_Offer(name, frozenset().union(*map(_names, f.tables)), f.kind) for name, f in files.items()]
        pairs = _pair(
            {
                _Offer(name, frozenset().union(*map(_all_columns, needs)), needs[0].kind): [
                    offer for offer in offers if offer.detail == needs[0].kind or offer.name == name
                ]
                for name, needs in wanted.items()
            }
        )
        for name, needs in wanted.items():
            if name not in pairs:
                self._problems.append(f"There is no {needs[0].kind} file for {name}, which the script opens.")
                continue
            self._rename(files[pairs[name]], name)
            for needed in needs:
                self._check_file(needed, files[pairs[name]])

    def _check_listed(self, listed: list[SavedInput], inputs: list[SavedInput]) -> None:
        """The script takes whatever files it finds, so each must fit the input that it is most like."""
        for needed in listed:
            of_kind = [file for file in self._new.files if file.kind == needed.kind and not file.error]
            alike = [f for f in of_kind if _nearness(needed, f) >= max(_nearness(other, f) for other in inputs)]
            alike = [file for file in alike if _nearness(needed, file) > 0 or not needed.columns]
            if not alike:
                columns = f" with the columns {_quoted(needed.columns)}" if needed.columns else ""
                self._problems.append(f"There is no {needed.kind} file{columns}.")
            for file in alike:
                self._check_file(needed, file)

    def _check_file(self, needed: SavedInput, file: File) -> None:
        def rank(table: Table) -> tuple[bool, float]:
            return table.sheet == needed.sheet, _likeness(_names(table), _all_columns(needed))

        if file.tables:
            self._check(needed, file, max(file.tables, key=rank))
        elif needed.columns:
            self._problems.append(f"{file.name} has no table, so it lacks the columns {_quoted(needed.columns)}.")

    def _check(self, needed: SavedInput, file: File, table: Table) -> None:
        where = f"{file.name} ({table.sheet})" if table.sheet and len(file.tables) > 1 else file.name
        columns = {column.name: column for column in table.columns}
        for name, was in needed.columns.items():
            column = columns.get(name)
            if column is None:
                near = difflib.get_close_matches(name, columns.keys() - _all_columns(needed), n=1)
                self._problems.append(f"{where} has no column {name!r}{f' (it has {near[0]!r})' if near else ''}.")
            elif column.type != was and was != "empty" and (was, column.type) != ("text", "empty") and table.rows:
                self._problems.append(
                    f"In {where} the column {name!r} is {column.holds or column.type}, but was {was}."
                )
            elif column.unit and column.unit != needed.units.get(name, column.unit):
                self._problems.append(f"In {where} the column {name!r} is in {column.unit}, not {needed.units[name]}.")
        self.lost += [f"{where} has no column {name!r}." for name in needed.other_columns if name not in columns]

    def _rename(self, file: File, name: str) -> File:
        self.real_names[name] = file.name
        self._renamed[name] = msgspec.structs.replace(file, name=name)
        return self._renamed[name]

    def _files(self) -> list[File]:
        """The matched files under their saved names, and the others as long as their names stand in no way."""
        folders = {str(folder) for name in self._renamed for folder in PurePosixPath(name).parents}
        if clash := folders & self._renamed.keys():
            raise InputError(f"The saved analysis has {min(clash)} as both a file and a folder. Save it again.")
        gone = {*folders, *self._renamed, *self.real_names.values()}
        below = tuple(f"{name}/" for name in self._renamed)
        others = [file for file in self._new.files if file.name not in gone and not file.name.startswith(below)]
        return [*self._renamed.values(), *others]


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
            raise InputError(
                f"{saved.name} could be any of {', '.join(rivals[:5])}. Give only one of them, or give it that name."
            )
        pairs[saved.name] = new.name
    return pairs


def _rank(saved: _Offer, new: _Offer) -> tuple[bool, float, bool, int]:
    shared_words = len(_words(saved.name) & _words(new.name))
    return saved.name == new.name, _likeness(saved.columns, new.columns), saved.detail == new.detail, shared_words


def _likeness(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / len(one | other) if one or other else 1


def _nearness(needed: SavedInput, file: File) -> float:
    return max((_likeness(_names(table), _all_columns(needed)) for table in file.tables), default=0)


def _names(table: Table) -> frozenset[str]:
    return frozenset(column.name for column in table.columns)


def _all_columns(needed: SavedInput) -> frozenset[str]:
    return frozenset((*needed.columns, *needed.other_columns))


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", name.casefold()))


def _quoted(columns: Iterable[str]) -> str:
    return ", ".join(map(repr, list(columns)[:MOST_PROBLEMS]))
