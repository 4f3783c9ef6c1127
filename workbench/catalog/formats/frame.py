"""What a Python caller's frame says of itself, in the metadata of the Parquet file that `dsstar/frames.py` writes."""

import msgspec
import pyarrow as pa

from workbench.catalog.recipe import ColumnRecipe
from workbench.catalog.schema import Note, ReadOptions
from workbench.catalog.values import native
from workbench.messages.message import listed, message

_TYPED = b"dsstar.typed"
_MOST_CATEGORIES = 30


class _Lost(msgspec.Struct):
    """What its columns could not carry."""

    mixed: list[str] = []
    orders: dict[str, list[str]] = {}
    index: bool = False


def stated_columns(schema: pa.Schema, options: ReadOptions) -> dict[str, ColumnRecipe]:
    """A frame has the types that it means: its text is never taken for numbers, nor those for dates."""
    stated = {}
    for field in schema if _TYPED in (schema.metadata or {}) else ():
        kind = field.type.value_type if pa.types.is_dictionary(field.type) else field.type
        if native.is_text(kind):
            stated[field.name] = ColumnRecipe(field.name, "text")
        elif (pa.types.is_integer(kind) and kind != pa.uint64()) or pa.types.is_floating(kind):
            stated[field.name] = ColumnRecipe(field.name, "number")
    settled = dict(options.columns)  # by the data that a saved analysis or a model was made on
    return {name: column for name, column in stated.items() if name not in settled}


def stated_notes(schema: pa.Schema) -> list[Note]:
    lost = msgspec.json.decode((schema.metadata or {}).get(_TYPED, b"{}"), type=_Lost)
    notes = [
        Note(message("records-ordered", column=name, order=listed(order, _MOST_CATEGORIES)), columns=(name,))
        for name, order in lost.orders.items()
    ]
    if lost.mixed:
        notes.append(Note(message("records-mixed", columns=listed(lost.mixed)), columns=tuple(lost.mixed)))
    if lost.index:
        notes.append(Note(message("records-no-index")))
    return notes
