"""The one way from bytes to text."""

import codecs
import io
import re
from pathlib import Path
from typing import BinaryIO

import chardet
from chardet import EncodingEra

from workbench.catalog.schema import Note, ReadOptions
from workbench.errors import InputError
from workbench.messages.message import message

_SAMPLE_BYTES = 64 * 1024
_FEWEST_BYTES = 4  # beyond ASCII, to tell an encoding that is not expected
_TELLING_BYTES = 2_000
# In Chardet's confidence. A few Japanese or Western words often score a little higher as Chinese or Cyrillic.
_CLEAR_LEAD, _DOUBTFUL_LEAD = 0.06, 0.025
# What people call by the first name is written by Windows, with characters that the standard lacks.
_MEANT = {"shift_jis": "cp932", "euc_kr": "cp949", "gb2312": "gb18030", "gbk": "gb18030"}
_NOT_KATAKANA = re.compile("[^\0-\x7f･-ﾟ]|(?<![ｳｶ-ﾄﾊ-ﾎ])ﾞ|(?<![ﾊ-ﾎ])ﾟ|(?<![ｦ-ﾟ])[ｧ-ｰ]")
_UNITS = re.compile("(?<=[0-9万千])[年月日時分秒週期円万千億個件人名台本枚点回歳]+|令和|平成|昭和")
_QUOTES = re.compile(rb"[\x91-\x97](?=[\0-\x7f])")  # and dashes, in cp1252; with the next letter, each is also a kanji
_CONTROL = re.compile(rb"[\x00-\x08]")
_BETWEEN_CELLS = re.compile(rb"[\x00-\x1f,;]+")  # none of these is ever part of a longer character


def codec_named(name: str) -> str:
    codec = codecs.lookup(name).name
    return _MEANT.get(codec, codec)


def encoding_of(source: Path | bytes, options: ReadOptions) -> str:
    """The codec to read with: the user's, else the likeliest."""
    return codec_named(options.encoding) if options.encoding else _guess(source, options)[0]


def _guess(source: Path | bytes, options: ReadOptions) -> tuple[str, str | None]:
    """The likeliest of the expected encodings, unless another of the library's is clearly likelier; and its rival."""
    with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
        sample = _telling_part(file)
    expected = list(map(codec_named, options.encodings))
    # Chardet counts ASCII, a byte order mark and the lack of one as encodings of their own.
    candidates = {*expected, "ascii", "utf-8-sig", "utf-16-le", "utf-16-be"}
    found = chardet.detect(sample, include_encodings=candidates, compat_names=False, no_match_encoding=None)
    usual, confidence = found["encoding"], found["confidence"]
    if usual and usual.startswith(("ascii", "utf")):
        return "utf-8" if usual == "ascii" else codec_named(usual), None
    other = chardet.detect(sample, encoding_era=EncodingEra.MODERN_WEB, compat_names=False, no_match_encoding=None)
    rival, lead = other["encoding"] and codec_named(other["encoding"]), other["confidence"] - confidence
    if "cp932" in expected and (_is_katakana(sample, other["confidence"]) or _is_counted(sample)):
        return "cp932", None
    if usual == "cp932" and "cp1252" in expected and _QUOTES.sub(b"", sample).isascii():
        return "cp1252", usual
    enough = rival in expected or len(sample) - len(sample.decode("ascii", "ignore")) >= _FEWEST_BYTES
    if rival and enough and lead >= _CLEAR_LEAD:
        return rival, None
    if usual:
        differs = rival and sample.decode(rival, "replace") != sample.decode(usual, "replace")
        return codec_named(usual), rival if differs and lead >= _DOUBTFUL_LEAD else None
    # With too little text to judge by, bytes that pair up into characters are seldom chance.
    texts = {codec: sample.decode(codec, "replace") for codec in expected if not codec.startswith("utf")}
    lengths = {codec: len(text) for codec, text in reversed(texts.items()) if "\ufffd" not in text}
    if not lengths or _CONTROL.search(sample):
        raise InputError("file-binary")
    ranked = sorted(lengths, key=lengths.__getitem__)
    return ranked[0], ranked[-1] if lengths[ranked[0]] < lengths[ranked[-1]] else None


def _is_katakana(sample: bytes, confidence: float) -> bool:
    """Chardet does not know the half-width katakana of banks' files. `confidence` is what it has in anything else."""
    text = sample.decode("cp932", "replace")
    if _NOT_KATAKANA.search(text) or not re.search("[ｦ-ﾟ]{3}", text):
        return False
    return "ﾞ" in text or confidence < _CLEAR_LEAD


def _is_counted(sample: bytes) -> bool:
    """Whether all beyond ASCII is Japanese units, as in 2021年1月 and 1,237円. Chardet takes so few for Western."""
    return _UNITS.sub("", sample.decode("cp932", "replace")).isascii()


def decode(source: Path | bytes, options: ReadOptions) -> tuple[str, str]:
    """The whole text, with no byte order mark, and the name of its encoding."""
    data = source.read_bytes() if isinstance(source, Path) else source
    encoding = encoding_of(data, options)
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except UnicodeError as error:
        raise undecodable(encoding) from error


def undecodable(encoding: str) -> InputError:
    return InputError("file-undecodable", encoding=encoding)


def encoding_notes(encoding: str, source: Path, options: ReadOptions) -> list[Note]:
    """States the encoding, unless it is the usual one. It is a doubt where the source's bytes fit another as well."""
    if encoding.startswith("utf-8"):
        return []
    if not options.encoding and (rival := _guess(source, options)[1]):
        return [Note(message("file-unsure-encoding", encoding=encoding, rival=rival), doubt=True)]
    return [Note(message("file-encoding", encoding=encoding))]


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
