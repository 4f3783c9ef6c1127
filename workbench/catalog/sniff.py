"""Checks the format that a file's name claims against its content."""

import re
from pathlib import Path, PurePath

from workbench.catalog.dialect import SPACES, detect, unwrap
from workbench.catalog.encoding import encoding_of
from workbench.catalog.formats import FORMATS, Format, format_of
from workbench.catalog.formats.logs import is_log
from workbench.catalog.layout.sheet import VALUES, Sheet
from workbench.catalog.schema import ReadOptions
from workbench.errors import InputError

_HEAD_BYTES = 32 * 1024
_WORKBOOKS = ("xlsx", "xlsb", "xls", "ods")
_DELIMITED = ("csv", "tsv")
_TABLE_OR_TEXT = (".txt", ".dat", ".data", ".lst", ".asc", "")
_SIGNATURES = {b"PK\x03\x04": ".xlsx", b"\xd0\xcf\x11\xe0": ".xls", b"PAR1\x15": ".parquet", b"%PDF-": ".pdf"}
_HTML = re.compile(
    r"\s*(<\?xml[^>]*>\s*)?(?><!--.*?-->\s*)*+<(!doctype html|html|head|body|table|meta|style|div)\b", re.I | re.S
)


def true_format(path: Path, name: str, options: ReadOptions) -> Format | None:
    """The format to read the file as, or None where the catalog has no reader for it."""
    claimed = format_of(name)
    kind = claimed.kind if claimed else None
    open_ended = PurePath(name).suffix.lower() in _TABLE_OR_TEXT
    if not (open_ended or kind in _WORKBOOKS or kind in _DELIMITED):
        return claimed
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if signed := next((suffix for start, suffix in _SIGNATURES.items() if head.startswith(start)), None):
        fits = kind in _WORKBOOKS and signed in (".xlsx", ".xls")
        return claimed if fits or open_ended else FORMATS.get(signed)
    if kind in _DELIMITED and not head.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"<"):
        return claimed
    try:
        text = head.decode(encoding_of(head, options), errors="replace").removeprefix("\ufeff")
    except InputError:
        return claimed
    if _HTML.match(text) and not open_ended:
        return FORMATS.get(".html")
    if kind in _WORKBOOKS and text.lstrip().startswith("<"):
        raise InputError("workbook-is-xml")
    whole_lines = text if len(head) < _HEAD_BYTES else text[: text.rfind("\n") + 1]
    return FORMATS[".csv"] if kind in _DELIMITED or _is_table(whole_lines) else claimed


def _is_table(text: str) -> bool:
    """Whether text is delimited evenly. Prose has commas and logs have fields, so more is asked than of a .csv."""
    text, declared = unwrap(text)
    if not text.strip() or is_log(text):
        return False
    dialect, evenness = detect(text, declared)
    rows = [row for row in dialect.split(text) if any(row)]
    if evenness < 0.6 or len(rows) < 2 or text.lstrip().startswith(("{", "[", "<", "|")):
        return False
    sheet = Sheet(rows)
    shape = sheet.shape(range(len(rows)))
    values = sum(found in VALUES for found in shape.kinds.values())
    if dialect.delimiter == SPACES:
        return 2 * values >= len(shape.kinds)
    short_names = all(len(cell) < 40 and not cell.endswith((".", "。")) for cell in rows[0])
    spaced = text.count(dialect.delimiter + " ") > text.count(dialect.delimiter) / 2
    headed = short_names and not shape.fit(sheet.rows[0])[0]
    return 2 * values >= len(shape.kinds) > 1 or (headed and (values > 0 or (evenness > 0.95 and not spaced)))
