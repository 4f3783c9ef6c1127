"""An analysis of version 1 was verified on tables as the first release read them. This says where that has changed."""

from app.replay.matching import Matching
from app.replay.saved import Saved
from workbench.messages.message import Message, message

# Readers' notes on conversions that the first release did not make, and that leave a column's type as it was.
_NEW_CONVERSIONS = {
    "typing-words-among-dates",
    "typing-misfits",
    "typing-placeholders",
    "typing-unguarded",
    "workbook-calculated",
    "records-pages-joined",
}


def kept_types(saved: Saved) -> dict[str, str]:
    """Columns that today's reader might type otherwise, such as t and f or 20240101, with the types that they had."""
    inputs = saved.inputs if saved.version == 1 else []
    return {name: kind for needed in inputs for name, kind in needed.columns.items() if kind in ("text", "number")}


def read_otherwise(saved: Saved, matching: Matching) -> list[Message]:
    if saved.version > 1:
        return []
    found = []
    for place, parts in matching.parts.items():
        needed = saved.inputs[place]
        if needed.use not in ("table", "group"):  # the script reads the raw file
            continue
        for file, table in parts:
            notes = [note for note in file.notes if note.message.code in _NEW_CONVERSIONS]
            notes = [note for note in notes if not note.columns or needed.columns.keys() & set(note.columns)]
            found += [message("changed-reading", table=table.name, note=note.message) for note in notes]
            found += [message(f"changed-reading-{how}", table=table.name) for how in table.recipe.get("changed", ())]
        # Such tables were once added to a group for their columns alone.
        columns = {column.name for column in parts[0][1].columns}
        for _, table in matching.beside(place, saved.script) if needed.use == "group" else []:
            if {column.name for column in table.columns} != columns:
                found.append(message("changed-unread", tables=table.name))
    return found
