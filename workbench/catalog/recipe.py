"""How tables are read, as one small document that `describe` shows and a user or the analyzer corrects.

Whatever a recipe leaves out, the reader finds as usual. Rows are named by their labels and files by their kind, so a
recipe still fits next month's file.
"""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from workbench.errors import InputError

VERSION = 1
MOST_BYTES = 1_000_000

Role = Literal["data", "total", "memo", "heading", "note", "continuation"]
RowNumber = Annotated[int, Meta(ge=1)]

# The doubts that a better recipe can settle, as opposed to faults of the file.
LAYOUT_DOUBTS = (
    "layout-totals-kept",
    "layout-summaries-kept",
    "layout-totals-disagree",
    "layout-broken-down-twice",
    "layout-blank-labels",
    "layout-header-unsure",
    "layout-header-among-rows",
    "layout-figures-set-aside",
    "layout-several-tables",
    "layout-recipe-misfits",
)

_PERIOD = re.compile(
    r"\d+|(?<![a-z])(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?"
    r"|nov(ember)?|dec(ember)?)(?![a-z])"
)


class _Part(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A misspelt field is refused, since it would leave a correction undone."""


class RowRule(_Part, frozen=True):
    """The role of the rows with one of `labels`, or at one of the numbers `at`.

    A row has a label if one of its cells reads so, in any case. Beside other text, `*` stands for any.
    """

    role: Role
    labels: Annotated[tuple[str, ...], Meta(max_length=500)] = ()
    at: tuple[RowNumber, ...] = ()

    def names(self, cell: str) -> bool:
        """Whether a cell reads like one of the labels."""
        patterns = (
            label.replace("[", "[[]").replace("?", "[?]") if label.strip("*") else "[*]" * len(label)
            for label in self.labels
        )
        return any(fnmatchcase(_spaced(cell), _spaced(pattern)) for pattern in patterns)


class ColumnRecipe(_Part, frozen=True):
    name: str
    type: Literal["number", "date", "boolean", "text"] | None = None
    decimal: Literal[".", ","] | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    missing: tuple[str, ...] = ()  # marks that stand for no value


class TableRecipe(_Part, frozen=True):
    """Rows count from 1: from the top of the sheet for its first table, and from its first line for a later one."""

    file: str | None = None  # any, if none is named
    sheet: str | None = None
    table: RowNumber = 1  # among those of the sheet
    whole_sheet: bool = False  # the sheet holds this table alone, whatever its gaps suggest
    header_rows: Annotated[tuple[RowNumber, ...], Meta(max_length=20)] | None = None  # empty where there is no header
    unit_row: RowNumber | None = None
    first_row: RowNumber | None = None  # of the data, if that is not the one after the header
    rows: Annotated[tuple[RowRule, ...], Meta(max_length=50)] = ()  # the first rule that fits a row holds
    fill_down: tuple[str, ...] | None = None  # the columns whose labels are written once for a group
    totals_differ: bool = False  # the file's totals are known not to be the sums of its rows
    ragged: bool = False  # rows are known to have more or fewer cells than the header, or stray quotes
    hidden_rows_count: bool = False  # rows that a workbook hides are known to be data
    columns: tuple[ColumnRecipe, ...] = ()


class Recipe(_Part, frozen=True):
    version: Literal[1]
    tables: tuple[TableRecipe, ...]

    def of_file(self, name: str) -> "Recipe | None":
        """The entries for one file, without its name: those that name it, or else its like, or else no file."""
        like = kind_of(name)
        named = [entry for entry in self.tables if entry.file == name]
        named = named or [entry for entry in self.tables if entry.file and kind_of(entry.file) == like]
        entries = [entry for entry in named if entry.file == named[0].file]
        entries += [entry for entry in self.tables if entry.file is None]
        return Recipe(1, tuple(msgspec.structs.replace(entry, file=None) for entry in entries)) if entries else None

    def for_files(self, names: Sequence[str]) -> "Recipe":
        """One file's recipe fits a single file of any name. Raises `InputError` if it fits none of several."""
        files = {entry.file for entry in self.tables}
        if not files or any(map(self.of_file, names)):
            return self
        if len(files) == len(names) == 1:
            return Recipe(1, tuple(msgspec.structs.replace(entry, file=None) for entry in self.tables))
        raise InputError("recipe-fits-no-file", file=min(file or "" for file in files))

    def of_sheet(self, sheet: str | None) -> dict[int, TableRecipe]:
        """By the table's number. As with files, a sheet's own entry comes before that of its like."""
        exact = [entry for entry in self.tables if entry.sheet == sheet]
        alike = [entry for entry in self.tables if sheet and entry.sheet and kind_of(entry.sheet) == kind_of(sheet)]
        general = [entry for entry in self.tables if entry.sheet is None]
        return {entry.table: entry for entry in reversed((exact or alike) + general)}


def _spaced(label: str) -> str:
    return " ".join(label.lower().split())


def kind_of(name: str) -> str:
    """What stays the same in a name from one month to the next."""
    return _PERIOD.sub("#", name.lower())


def parse_recipe(document: bytes | str) -> Recipe:
    """Raises `InputError`, with the place of the fault."""
    if len(document) > MOST_BYTES:
        raise InputError("recipe-too-long", most=MOST_BYTES)
    try:
        text = document if isinstance(document, str) else document.decode("utf-8-sig")
        return msgspec.json.decode(text, type=Recipe)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError("recipe-invalid", cause=str(error), version=VERSION) from error
