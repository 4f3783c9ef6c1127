"""Files that a command is asked to write."""

import os
from collections.abc import Sequence
from pathlib import Path

from workbench.errors import InputError


def check_outputs(files: Sequence[Path | None], inputs: Sequence[Path | None], folder: Path | None) -> None:
    """Refuse, before any work is done, a file that could not be written or that would replace an input."""
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    given = {path.resolve() for path in inputs if path}
    for path in filter(None, files):
        if path.resolve() in given or path.is_dir():
            raise InputError(f"{path} is a folder or one of the inputs. Name another file to write.")
        path.parent.mkdir(parents=True, exist_ok=True)
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise InputError(f"{path} cannot be written. Check the permissions, or name another file.")
