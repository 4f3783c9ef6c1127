"""The table of predictions: the model's columns, then the input's, so that each line says whose it is."""

import json
from collections.abc import Sequence
from typing import BinaryIO

import msgspec
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.catalog.schema import unique
from workbench.modeling.frames import Floats
from workbench.modeling.metrics import decide
from workbench.modeling.model import Card
from workbench.text.spreadsheets import inert, written

BATCH_CELLS = 500_000  # that are turned into text at once
_PLAIN = r"^(?:[\pL\pN][^\",\r\n]*|-\d+(?:\.\d+)?|)$"  # needs neither quotes nor an apostrophe


def predictions(card: Card, output: Floats, cells: pa.Table, reasons: Sequence[pa.Array] = ()) -> pa.Table:
    # Digits past these differ with the order in which a processor adds.
    numbers = [np.array([float(f"{number:.10g}") for number in column.tolist()]) for column in output.T]
    if card.classes:
        names = ["prediction", *(f"probability_{name}" for name in card.classes)]
        columns = [pa.array(card.classes).take(decide(output, np.array(card.favour))), *numbers]
    else:
        names, columns = ["prediction"], numbers
    numbered = [f"reason_{number}" for number in range(1, len(reasons) + 1)]
    own = _apart(cells.column_names, numbered)
    return pa.table([*columns, *reasons, *map(plainly, cells.columns)], [*names, *numbered, *own])


def write_csv(table: pa.Table, file: BinaryIO) -> None:
    file.write(f"{','.join(map(_field, table.column_names))}\n".encode())
    for batch in _batches(table):
        lines = pc.binary_join_element_wise(*map(_fields, batch.columns), ",")
        file.write("".join(f"{line}\n" for line in lines.to_pylist()).encode())


def write_json(table: pa.Table, file: BinaryIO) -> None:
    """A list with an object for each row."""
    for number, batch in enumerate(_batches(table)):
        file.write(b"," if number else b"[")
        file.write(msgspec.json.encode(batch.to_pylist())[1:-1])
    file.write(b"]")


def _batches(table: pa.Table) -> list[pa.RecordBatch]:
    return [batch for batch in table.to_batches(BATCH_CELLS // table.num_columns + 1) if len(batch)]


def _apart(names: list[str], reasons: list[str]) -> list[str]:
    """The input's names. One that could pass for the model's, now or with other classes, begins with `input_`."""
    ours = [
        name for name in names if name.lower() in ("prediction", *reasons) or name.lower().startswith("probability_")
    ]
    taken = set(names)
    return [unique(f"input_{name}", taken) if name in ours else name for name in names]


def plainly(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """What a file such as a workbook stores as a date or a time becomes text, with no more digits than it needs."""
    if not pa.types.is_temporal(column.type):
        return column
    if pa.types.is_duration(column.type):
        return pa.chunked_array([[None if cell is None else str(cell) for cell in column.to_pylist()]], pa.string())
    text = pc.replace_substring_regex(column.cast(pa.string()), r"\.0+($|[Z+-])", r"\1")
    if pc.all(pc.ends_with(text, " 00:00:00")).as_py():
        return pc.utf8_slice_codeunits(text, 0, -len(" 00:00:00"))
    return text


def _fields(column: pa.Array) -> pa.Array:
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type) or pa.types.is_boolean(column.type):
        return column.cast(pa.string()).fill_null("")
    if not (pa.types.is_string(column.type) or pa.types.is_large_string(column.type)):
        cells = msgspec.to_builtins(column.to_pylist())  # a list stays JSON, so that a program can read it again
        texts = (
            json.dumps(each, ensure_ascii=False) if isinstance(each, list | dict) else written(each) for each in cells
        )
        column = pa.array(texts, pa.string())
    column = column.cast(pa.string()).fill_null("")
    odd = pc.invert(pc.match_substring_regex(column, _PLAIN))
    return pc.replace_with_mask(column, odd, pa.array(map(_field, column.filter(odd).to_pylist()), pa.string()))


def _field(text: str) -> str:
    """Inert, and quoted only where it must be, which Arrow's own writer cannot do."""
    text = inert(text)
    if any(mark in text for mark in '",\r\n'):
        return '"{}"'.format(text.replace('"', '""'))
    return text
