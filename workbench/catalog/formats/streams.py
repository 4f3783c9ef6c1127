"""A text file as a stream."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from workbench.catalog.encoding import undecodable


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    """Lines end in a line feed and a byte order mark is skipped. Invalid bytes raise `InputError`."""
    try:
        with path.open(encoding=encoding) as file:
            if file.read(1) != "\ufeff":
                file.seek(0)
            yield file
    except UnicodeDecodeError as error:
        raise undecodable(encoding) from error


def first_lines(path: Path, encoding: str) -> list[str]:
    """Up to 100 lines that are not blank, from which to tell a file's layout."""
    with open_text(path, encoding) as file:
        return [line for line in file.read(256 * 1024).split("\n") if line.strip()][:100]
