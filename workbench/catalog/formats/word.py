"""Word documents: their text and tables."""

import zipfile
from collections.abc import Iterator
from pathlib import Path

import mammoth

from workbench.catalog.formats.html_file import html_pieces
from workbench.catalog.formats.unpack import allowed_bytes, too_large
from workbench.catalog.pieces import Piece
from workbench.catalog.schema import Note, ReadOptions
from workbench.errors import InputError
from workbench.limits import Limits
from workbench.messages.message import message


def read(path: Path, options: ReadOptions, limits: Limits) -> Iterator[Piece]:
    if not zipfile.is_zipfile(path):
        raise InputError("document-not-word")
    with zipfile.ZipFile(path) as package:
        parts = package.infolist()
    allowed = allowed_bytes(path.stat().st_size, limits)
    if sum(part.file_size for part in parts) > allowed:
        raise too_large(allowed)
    with path.open("rb") as file:
        markup = mammoth.convert_to_html(file, convert_image=lambda image: [], include_embedded_style_map=False).value
    yield from html_pieces(markup, limits)
    if pictures := sum(part.filename.startswith("word/media/") for part in parts):
        yield Note(message("document-pictures", count=pictures))
