"""An analysis of version 1 was verified on tables as the first release read them. This says where that has changed."""

from app.replay.matching import Matching
from app.replay.saved import Saved
from workbench.messages.message import Message, message


def read_otherwise(saved: Saved, matching: Matching) -> list[Message]:
    if saved.version > 1:
        return []
    found = []
    for place, parts in matching.parts.items():
        needed = saved.inputs[place]
        if needed.use not in ("table", "group"):  # the script reads the raw file
            continue
        for _, table in parts:
            found += [message(f"changed-reading-{how}", table=table.name) for how in table.recipe.get("changed", ())]
        # Such tables were once added to a group for their columns alone.
        columns = {column.name for column in parts[0][1].columns}
        for _, table in matching.beside(place, saved.script) if needed.use == "group" else []:
            if {column.name for column in table.columns} != columns:
                found.append(message("changed-unread", tables=table.name))
    return found
