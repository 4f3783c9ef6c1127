"""What the catalog knows about files. It crosses the sandbox boundary and is cached as JSON."""

from typing import Any, Literal

from msgspec import Struct, structs

from workbench.catalog.recipe import ColumnRecipe, Recipe, TableRecipe
from workbench.messages.message import Message, listed, message

ColumnType = Literal["number", "date", "time", "duration", "text", "boolean", "list", "object", "binary", "empty"]

TOTAL_AT, TOTAL_LABEL = "_at", "total_row"
MOST_TOTAL_LABELS = 1_000
MOST_ROWS_AT_HAND = 100_000  # of a database's table; they come in a fraction of a second
SKETCH_SIZE = 128  # hashes of 4 bytes


class ReadOptions(Struct, frozen=True):
    """The user's word on what a file leaves ambiguous. Part of the cache key."""

    encoding: str | None = None
    # The candidates where `encoding` is not given.
    encodings: tuple[str, ...] = ("utf-8", "utf-16", "cp932", "euc_jis_2004", "cp1252")
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    decimal: Literal[".", ","] | None = None
    # For a replay: what a saved file settled, by column. A date order, a decimal mark, "number" or "text".
    columns: tuple[tuple[str, str], ...] = ()
    recipe: Recipe | None = None

    def for_files(self, names: list[str]) -> "ReadOptions":
        """Raises `InputError` if the recipe fits none of them."""
        return structs.replace(self, recipe=self.recipe.for_files(names)) if self.recipe else self

    def of_file(self, name: str) -> "ReadOptions":
        """With only that file's part of the recipe, so that correcting one file reads no other again."""
        return structs.replace(self, recipe=self.recipe.of_file(name)) if self.recipe else self


class Column(Struct, omit_defaults=True):
    name: str
    type: ColumnType
    nulls: int
    integer: bool = False  # a number column of whole numbers
    distinct: int | None = None  # None where there are too many to count cheaply
    min: int | float | str | None = None  # numbers as they are, dates in ISO 8601
    max: int | float | str | None = None
    frequent: list[str] = []  # text, boolean and list columns: up to 20 values, the most frequent first
    counts: list[int] = []  # how often each of those occurs, where every row was counted
    items: ColumnType | None = None  # of a list column
    empty_lists: int = 0
    sketch: bytes = b""  # the least hashes of its distinct values, by which joins are found
    unit: str | None = None  # from a unit row, or a symbol taken off the cells ("%", "£")
    # Why a text column is not what it may seem: its cells are lists, mostly numbers, or ambiguous.
    holds: Literal["lists", "numbers", "ambiguous dates", "ambiguous numbers"] | None = None
    declared: str = ""  # in a database: its type there
    comment: str = ""  # in a database: what the catalogue says of it


class Totals(Struct):
    """Rows that repeat what others hold: totals, result lines, balances and memo rows. A script can still have them.

    They are in an Arrow file with the table's columns, and two more: `TOTAL_AT`, how many of the table's rows come
    before each, and `TOTAL_LABEL`.
    """

    rows: int
    labels: list[str]  # the distinct text cells that only these rows have, up to `MOST_TOTAL_LABELS`


class RawRow(Struct, array_like=True):
    number: int  # as a recipe counts it
    role: str  # as it was read
    cells: list[str]


class Reference(Struct):
    """A foreign key."""

    columns: list[str]
    table: str  # as a statement names it
    keys: list[str]


class Remote(Struct, omit_defaults=True):
    """Of a table that stays in its database. Unless it `is_counted`, its figures are a sample's and an estimate."""

    written: str  # its name in a statement
    is_view: bool = False
    comment: str = ""
    references: list[Reference] = []
    sampled: int | None = None  # rows
    is_counted: bool = False  # the sample had every row


class Table(Struct, omit_defaults=True):
    name: str  # what `load` takes; unique in a data set
    path: str  # an uncompressed Arrow IPC file, ready to be mapped; empty for a remote table until it is fetched
    rows: int
    bytes: int  # size in memory
    columns: list[Column]
    sheet: str | None = None  # the sheet, database table, page or JSON path that it came from
    context: list[str] = []  # text that was set aside: titles, footnotes, total rows
    sample: list[list[str | None]] = []  # the first three rows, or all of a small table
    key: list[str] = []  # the fewest columns that identify a row, where some were found
    repeated_rows: int = 0
    recipe: dict[str, Any] = {}  # each decision of the reader, enough to read another file the same way
    layout: TableRecipe | None = None  # the decisions on its rows, as a user may correct them
    totals: Totals | None = None
    excerpt: list[RawRow] = []  # where its layout is in doubt: a bounded sample of its rows, for the analyzer
    remote: Remote | None = None

    @property
    def is_at_hand(self) -> bool:
        """Whether fixed code may read all of it unasked, as for a replay's checks."""
        return not self.remote or (not self.remote.is_view and self.rows <= MOST_ROWS_AT_HAND)

    @property
    def totals_path(self) -> str:
        return f"{self.path}.totals"


class Note(Struct, frozen=True, omit_defaults=True):
    """Something that a reader converted, assumed or left out."""

    message: Message
    doubt: bool = False  # a number may be wrong; else it is a remark, and nothing is lost
    columns: tuple[str, ...] = ()  # that it is about; none where it is about whole rows
    tables: tuple[int, ...] = ()  # by their places in the file; none where it is about all

    def __str__(self) -> str:
        return str(self.message)


class File(Struct, omit_defaults=True):
    name: str  # a script finds the raw file at data/<name>
    path: str
    kind: str  # "csv", "xlsx", "json", "pdf", "text", …; "unknown" goes to the analyzer agent
    digest: str
    size: int
    tables: list[Table] = []
    text_path: str | None = None  # a document's whole text, as UTF-8
    outline: str | None = None  # the structure of JSON or XML, with no values
    notes: list[Note] = []
    error: Message | None = None  # why it could not be read, and what to do
    product: str = ""  # of a database on a server, such as "PostgreSQL 16.2". Nothing is then at `path`
    dialect: str = ""  # of its SQL, as sqlglot calls it

    def said(self) -> list[Message]:
        return [self.placed(note) for note in self.notes]

    def placed(self, note: Note) -> Message:
        """The note, with the tables that it is about unless that is all."""
        if not note.tables:
            return note.message
        labels = table_labels(self.tables)
        return message("source-of-tables", tables=listed(labels[place] for place in note.tables), note=note.message)


def table_labels(tables: list[Table]) -> list[str]:
    """What tells the tables of one file apart: the sheet, or else a number."""
    taken: set[str] = set()
    return [unique(table.sheet or str(number), taken) for number, table in enumerate(tables, 1)]


def recipe_of(files: list[File]) -> Recipe:
    """How the files were read, as a document that reads them the same way again."""
    entries = []
    for file in (file for file in files if not file.product):
        for table in file.tables:
            columns = tuple(_column_recipe(name, step) for name, step in table.recipe.get("columns", {}).items())
            entry = table.layout or TableRecipe()
            entries.append(structs.replace(entry, file=file.name, sheet=table.sheet, columns=columns))
    return Recipe(1, tuple(entries))


def _column_recipe(name: str, step: dict[str, Any]) -> ColumnRecipe:
    """What is in doubt is left open, so that passing the recipe back unread settles nothing."""
    if step.get("open") or step.get("serial"):
        return ColumnRecipe(name)
    shown = step if step.get("settled") else {}  # whole numbers say nothing of next month's decimal mark
    missing = tuple(step.get("missing", ()))
    return ColumnRecipe(name, step["type"], shown.get("decimal"), shown.get("date_order"), missing)


def unique(name: str, taken: set[str], suffix: str = "") -> str:
    """`name`, or else the first of `name_2`, `name_3`, … that is free. It is then taken."""
    candidate, number = name + suffix, 1
    while candidate in taken:
        number += 1
        candidate = f"{name}_{number}{suffix}"
    taken.add(candidate)
    return candidate
