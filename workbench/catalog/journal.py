"""A database's latest changes may be in a log beside it, which a reader of the one file would silently miss."""

import os
from pathlib import Path

from workbench.messages.message import Message, message

_LOGS = ("-wal", ".wal")  # of SQLite and DuckDB


def pending_changes(path: Path, kind: str) -> Message | None:
    """The error for a database whose log is not empty, else None."""
    if kind not in ("sqlite", "duckdb", "database"):
        return None
    for log in (f"{path}{suffix}" for suffix in _LOGS):
        if os.path.isfile(log) and os.path.getsize(log):
            return message("records-pending-changes", log=os.path.basename(log))
    return None
