"""Stores the rows that were set aside from a table, typed as its own are."""

from typing import Any

import numpy as np
import pyarrow as pa

from workbench.catalog.layout.rows import to_figures
from workbench.catalog.pieces import SetAside
from workbench.catalog.schema import TOTAL_AT, TOTAL_LABEL, Table, Totals
from workbench.catalog.values.cells import SPACES, meaning


def store_totals(aside: SetAside, table: Table, schema: pa.Schema) -> Totals:
    """Writes `table.totals_path`. A cell that does not fit its column, such as a label among dates, is missing."""
    steps, names = table.recipe.get("columns", {}), aside.cells.column_names
    columns = {}
    for field in schema:
        if field.name in names:
            columns[field.name] = _typed(aside.cells[field.name], field.type, steps.get(field.name, {}))
        else:
            columns[field.name] = pa.nulls(len(aside.cells), field.type)
    arrays = [*columns.values(), pa.array(aside.before, pa.int64()), pa.array(aside.labels, pa.large_string())]
    totals = pa.table(arrays, names=[*columns, TOTAL_AT, TOTAL_LABEL])
    with pa.OSFile(table.totals_path, "wb") as file, pa.ipc.new_file(file, totals.schema) as writer:
        writer.write_table(totals)
    return Totals(len(totals), aside.own_labels)


def _typed(cells: pa.ChunkedArray, kind: pa.DataType, step: dict[str, Any]) -> pa.Array | pa.ChunkedArray:
    if pa.types.is_integer(kind) or pa.types.is_floating(kind):
        figures = to_figures(cells, step.get("decimal", "."))
        numbers = pa.array(figures, mask=np.isnan(figures))
        known = figures[~np.isnan(figures)]
        return numbers.cast(kind) if (known % 1 == 0).all() and (np.abs(known) < 2**53).all() else numbers
    if pa.types.is_large_string(kind):
        texts = cells.cast(kind).to_pylist()
        return pa.array([(text and text.strip(SPACES)) or None for text in texts], kind)
    if pa.types.is_timestamp(kind) and pa.types.is_large_string(cells.type):
        order = step.get("date_order", "ymd")
        return pa.array([meaning(text or "").values.get(order) for text in cells.to_pylist()], kind)
    if cells.type == kind or (pa.types.is_timestamp(kind) and pa.types.is_date(cells.type)):
        return cells.cast(kind)
    return pa.nulls(len(cells), kind)
