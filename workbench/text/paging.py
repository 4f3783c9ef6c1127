"""Pages, sorts and exports a result's tables. This runs in the sandbox, so that a large one never holds up the server.

The result is parsed once, into lines of JSON: for each table a heading, then its rows. After that, only the column to
sort by is ever in memory.
"""

import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, Literal

import msgspec
from msgspec import Struct

from workbench.errors import InputError
from workbench.messages.message import Message
from workbench.text.spreadsheets import Sheet, headed, one_table, sheets_of, write_csv, write_workbook, written


class Extract(Struct):
    """Which rows are wanted, and in which form."""

    number: int | None  # None for the whole result as one table, which only a file can be
    format: Literal["json", "csv", "xlsx"]
    sort: int | None
    descending: bool
    offset: int
    limit: int
    bom: bool = True  # without this mark at its start, Excel reads UTF-8 as the computer's own code page


class Order(Struct):
    extract: Extract
    run: str | None  # the path of the run as JSON, if `lines` is still to be made from it
    lines: str
    out: str


class Outcome(Struct):
    name: str = ""  # of the table
    refused: Message | None = None


class _Result(Struct):
    value: Any
    headings: dict[str, list[str]] = {}


class _Heading(Struct):
    name: str
    columns: list[str]
    total: int


def extract(payload: Any) -> Any:
    order = msgspec.convert(payload, Order)
    if order.run:
        _split(Path(order.run), Path(order.lines), whole=order.extract.number is None)
    try:
        with open(order.lines, "rb") as lines:
            outcome = Outcome(_write(lines, order.extract, Path(order.out)))
    except InputError as error:
        outcome = Outcome(refused=error.message)
    return msgspec.to_builtins(outcome)


def _split(run: Path, target: Path, *, whole: bool) -> None:
    result = msgspec.json.decode(run.read_bytes(), type=_Result)
    if whole:
        header, *rows = one_table(result.value, result.headings)
        sheets = [Sheet("", header, rows)]
    else:
        sheets = sheets_of(result.value, result.headings)
    with target.open("wb") as lines:
        for sheet in sheets:
            heading = _Heading(sheet.name, sheet.columns, len(sheet.rows))
            lines.writelines(msgspec.json.encode(line) + b"\n" for line in itertools.chain([heading], sheet.rows))


def _write(lines: BinaryIO, wanted: Extract, out: Path) -> str:
    heading = _go_to(lines, wanted.number or 0)
    if wanted.sort is None:
        chosen: Iterator[bytes] = itertools.islice(lines, heading.total)
    elif wanted.sort < len(heading.columns):
        starts = _sorted_starts(lines, heading.total, wanted.sort, wanted.descending)
        chosen = _lines_at(lines, starts)
    else:
        raise InputError("missing-column")
    if wanted.format == "json":
        page = [
            msgspec.Raw(line.rstrip()) for line in itertools.islice(chosen, wanted.offset, wanted.offset + wanted.limit)
        ]
        out.write_bytes(msgspec.json.encode(msgspec.structs.asdict(heading) | {"rows": page}))
        return heading.name
    rows = headed(heading.columns, map(msgspec.json.decode, chosen), heading.total)
    if wanted.format == "xlsx":
        write_workbook(heading.name, rows, heading.total + 1, out)
    else:
        with out.open("w", encoding="utf-8-sig" if wanted.bom else "utf-8", newline="") as file:
            write_csv(rows, file)
    return heading.name


def _go_to(lines: BinaryIO, number: int) -> _Heading:
    """Leaves `lines` at the table's first row."""
    for place, line in enumerate(lines):
        heading = msgspec.json.decode(line, type=_Heading)
        if place == number:
            return heading
        for _ in range(heading.total):
            lines.readline()
    raise InputError("missing-table")


def _sorted_starts(lines: BinaryIO, total: int, column: int, descending: bool) -> list[int]:
    """Where each row begins. Numbers come before text, and empty cells last either way."""
    numbers: dict[int, float] = {}
    texts: dict[int, str] = {}
    empty, start = [], lines.tell()
    for line in itertools.islice(lines, total):
        cell = msgspec.json.decode(line)[column]
        if cell is None:
            empty.append(start)
        elif isinstance(cell, int | float):
            numbers[start] = cell
        else:
            texts[start] = written(cell).casefold()
        start += len(line)
    by_number = sorted(numbers, key=numbers.__getitem__, reverse=descending)
    return by_number + sorted(texts, key=texts.__getitem__, reverse=descending) + empty


def _lines_at(lines: BinaryIO, starts: Iterable[int]) -> Iterator[bytes]:
    for start in starts:
        lines.seek(start)
        yield lines.readline()
