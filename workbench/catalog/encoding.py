"""The one way from bytes to text."""

import codecs
import io
import re
from pathlib import Path
from typing import BinaryIO

import chardet

from workbench.catalog.schema import Note, ReadOptions
from workbench.errors import InputError
from workbench.messages.message import Message

_SAMPLE_BYTES = 64 * 1024
_TELLING_BYTES = 2_000
_CONTROL = re.compile(rb"[\x00-\x08]")
_BETWEEN_CELLS = re.compile(rb"[\x00-\x1f,;]+")  # none of these is ever part of a longer character


def encoding_of(source: Path | bytes, options: ReadOptions) -> str:
    """The codec to read with: the user's, else the likeliest of the candidates."""
    if options.encoding:
        return codecs.lookup(options.encoding).name
    with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
        sample = _telling_part(file)
    # Chardet counts ASCII, a byte order mark and the lack of one as encodings of their own.
    candidates = {*options.encodings, "ascii", "utf-8-sig", "utf-16-le", "utf-16-be"}
    found = chardet.detect(sample, include_encodings=candidates, compat_names=False)["encoding"]
    others = [encoding for encoding in options.encodings if not encoding.startswith("utf")]
    if found is None and len(others) == 1 and not _CONTROL.search(sample):
        found = others[0]  # too little text to judge by, but nothing else to choose from
    if found is None:
        raise InputError("It holds binary data, not text. If it is text, name its encoding with --encoding.")
    return "utf-8" if found == "ascii" else codecs.lookup(found).name


def decode(source: Path | bytes, options: ReadOptions) -> tuple[str, str]:
    """The whole text, with no byte order mark, and the name of its encoding."""
    data = source.read_bytes() if isinstance(source, Path) else source
    encoding = encoding_of(data, options)
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except UnicodeError as error:
        raise undecodable(encoding) from error


def undecodable(encoding: str) -> InputError:
    return InputError(f"Some of its bytes are not valid {encoding} text. Name its encoding with --encoding.")


def encoding_notes(encoding: str) -> list[Note]:
    """States the encoding, unless it is the usual one."""
    return (
        [] if encoding.startswith("utf-8") else [Note(Message(f"Read as {encoding} text; --encoding names another."))]
    )


def _telling_part(file: BinaryIO) -> bytes:
    """The bytes that show an encoding: the cells beyond ASCII, which may be few and lie deep in a file."""
    block = file.read(_SAMPLE_BYTES)
    if block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or len(_CONTROL.findall(block, 0, 1000)) > 3:
        return block  # UTF-16, or no text at all
    declaration = block[:1000].decode("ascii", "ignore").encode() if block.startswith(b"<") else b""  # HTML, XML
    telling: list[bytes] = []
    size = 0
    while block and size < _TELLING_BYTES:
        if not block.isascii():
            block += file.readline(_SAMPLE_BYTES)  # so as not to end within a character
            cells = [cell for cell in _BETWEEN_CELLS.split(block) if not cell.isascii()]
            cells = cells[:-1] if len(cells) > 1 and not block[-1:].isascii() else cells
            telling += cells
            size += sum(map(len, cells))
        block = file.read(_SAMPLE_BYTES)
    return declaration + b"\n".join(telling)
