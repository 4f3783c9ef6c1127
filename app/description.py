"""What was read from files, as callers see it: the same over HTTP and from `describe --json`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from workbench.catalog.schema import File


def describe_files(files: list[File], exports: Mapping[str, Path] | None = None) -> list[dict[str, Any]]:
    """With no path of this machine, but those of `exports`, by table name."""
    exports = exports or {}
    return [
        {
            "name": file.name,
            "kind": file.kind,
            "size": file.size,
            "notes": file.notes,
            "error": file.error,
            "outline": file.outline,
            "tables": [
                {
                    "name": table.name,
                    "sheet": table.sheet,
                    "rows": table.rows,
                    "export": str(exports[table.name]) if table.name in exports else None,
                    "columns": msgspec.to_builtins(table.columns),
                    "context": table.context,
                    "sample": table.sample,
                    "recipe": table.recipe,
                }
                for table in file.tables
            ],
        }
        for file in files
    ]
