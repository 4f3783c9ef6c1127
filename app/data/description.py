"""What was read from files, as callers see it: the same over HTTP and from `describe --json`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from workbench.catalog.schema import Column, File, Note, Table
from workbench.messages.voice import Voice


def describe_files(files: list[File], voice: Voice, exports: Mapping[str, Path] | None = None) -> list[dict[str, Any]]:
    """With no path of this machine, but those of `exports`, by table name."""
    exports = exports or {}
    return [
        {
            "name": file.name,
            "kind": file.kind,
            "size": file.size,
            "notes": [voice.say(note) for note in file.said()],
            "doubts": [_doubt(file, note, voice) for note in file.notes if note.doubt],
            "error": file.error and voice.say(file.error),
            "outline": file.outline or file.product or None,
            "tables": [
                {
                    "name": table.name,
                    "sheet": table.sheet,
                    "rows": table.rows,
                    "export": str(exports[table.name]) if table.name in exports else None,
                    "columns": [_column(column) for column in table.columns],
                    "context": table.context,
                    "sample": table.sample[:3],
                    "recipe": table.recipe,
                    **_of_a_database(table),
                }
                for table in file.tables
            ],
        }
        for file in files
    ]


def _of_a_database(table: Table) -> dict[str, Any]:
    if not (remote := table.remote):
        return {}
    return {
        "comment": remote.comment,
        "view": remote.is_view,
        "key": table.key,
        "references": msgspec.to_builtins(remote.references),
        "rows_estimated": not remote.is_counted,
        "sampled_rows": remote.sampled,
    }


def _column(column: Column) -> Any:
    return msgspec.to_builtins(msgspec.structs.replace(column, sketch=b""))


def _doubt(file: File, note: Note, voice: Voice) -> dict[str, Any]:
    tables = [file.tables[place] for place in note.tables] or file.tables
    return {
        "code": note.message.code,
        "text": voice.say(note.message),
        "tables": [table.name for table in tables],
        "columns": note.columns,
    }
