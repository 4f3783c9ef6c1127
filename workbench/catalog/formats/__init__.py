"""Which reader takes which extension. Readers are named, not imported, so that the main process stays light."""

from pathlib import PurePath
from typing import NamedTuple


class Format(NamedTuple):
    kind: str
    reader: str  # "module:function"


OCR_RESULT = ".azure-layout"  # what Document Intelligence answered, kept in the cache

_DELIMITED = "workbench.catalog.delimited:read"
_WORKBOOK = "workbench.catalog.workbook:read"
_PARQUET = "workbench.catalog.parquet:read"
_JSON = "workbench.catalog.formats.json_file:read"
_DATABASE = "workbench.catalog.formats.database:read"
_HTML = "workbench.catalog.formats.html_file:read"
_MARKDOWN = "workbench.catalog.formats.text:read_markdown"
_TEXT = "workbench.catalog.formats.text:read"
_IMAGE = "workbench.catalog.formats.scan:read_image"

FORMATS: dict[str, Format] = {
    ".csv": Format("csv", _DELIMITED),
    ".tsv": Format("tsv", _DELIMITED),
    ".tab": Format("tsv", _DELIMITED),
    ".psv": Format("csv", _DELIMITED),
    ".xlsx": Format("xlsx", _WORKBOOK),
    ".xlsm": Format("xlsx", _WORKBOOK),
    ".xlsb": Format("xlsb", _WORKBOOK),
    ".xls": Format("xls", _WORKBOOK),
    ".ods": Format("ods", _WORKBOOK),
    ".parquet": Format("parquet", _PARQUET),
    ".pq": Format("parquet", _PARQUET),
    ".json": Format("json", _JSON),
    ".geojson": Format("json", _JSON),
    ".jsonl": Format("jsonl", _JSON),
    ".ndjson": Format("jsonl", _JSON),
    ".sqlite": Format("sqlite", _DATABASE),
    ".sqlite3": Format("sqlite", _DATABASE),
    ".db3": Format("sqlite", _DATABASE),
    ".duckdb": Format("duckdb", _DATABASE),
    ".ddb": Format("duckdb", _DATABASE),
    ".db": Format("database", _DATABASE),
    ".html": Format("html", _HTML),
    ".htm": Format("html", _HTML),
    ".xhtml": Format("html", _HTML),
    ".xml": Format("xml", "workbench.catalog.formats.xml_file:read"),
    ".pdf": Format("pdf", "workbench.catalog.formats.pdf:read"),
    ".docx": Format("docx", "workbench.catalog.formats.word:read"),
    ".md": Format("markdown", _MARKDOWN),
    ".markdown": Format("markdown", _MARKDOWN),
    ".txt": Format("text", _TEXT),
    ".text": Format("text", _TEXT),
    ".rst": Format("text", _TEXT),
    ".log": Format("log", _TEXT),
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".heif"), Format("image", _IMAGE)),
    OCR_RESULT: Format("ocr", "workbench.catalog.formats.scan:read_result"),
}


def format_of(name: str) -> Format | None:
    """The format that a file's name claims, or None where the catalog knows none."""
    return FORMATS.get(PurePath(name).suffix.lower())
