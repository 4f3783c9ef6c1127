"""What a workbook says beyond its cells' values: hidden rows, and formulas never calculated."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from lxml import etree

from workbench.limits import MB

Place = tuple[int, int]  # row and column, from 0

_FORMULA = re.compile(
    rb"<(?:\w+:)?c\b(?P<cell>[^<>]*)>\s*<(?:\w+:)?f\b(?P<kind>[^<>]*)>(?P<text>[^<]*+)(?:</(?:\w+:)?f>)?\s*"
    rb"(?:<(?:\w+:)?v\b[^<>]*>(?P<result>[^<]*))?"
)
_ADDRESSES = re.compile(rb'\br(?:ef)?="([A-Z]{1,3})(\d+)(?::([A-Z]{1,3})(\d+))?"')
_QUOTED = re.compile(rb"\"[^\"]*\"|&quot;.*?&quot;|'[^']*'")
_FUNCTION = re.compile(rb"(?<![\w.])([A-Za-z_][\w.]*+)\(")
_ROW = re.compile(rb"<(?:\w+:)?row\b([^<>]*)>")
_HIDDEN = re.compile(rb'\b(?:hidden="(?:1|true)"|ht="0")')
_GROUPED = re.compile(rb'\boutlineLevel="[1-9]')
_NUMBERED = re.compile(rb'\br="(\d+)"')
_PARSER = etree.XMLParser(resolve_entities=False, no_network=True)
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass
class Markup:
    """Of one sheet."""

    errors: bool = True  # whether a cell may hold one
    hidden: list[range] = field(default_factory=list)  # rows, but not the details of a group that is folded up
    uncalculated: list[tuple[Place, Place]] = field(default_factory=list)  # the first and last cell of each formula
    functions: set[str] = field(default_factory=set)  # that those call


def sheet_markup(path: Path) -> dict[str, Markup]:
    """By the sheets' names."""
    if not zipfile.is_zipfile(path):
        return _excel_97(path)
    with zipfile.ZipFile(path) as archive:
        names = set(archive.namelist())
        if "content.xml" in names:
            return _opendocument(archive)
        if "xl/workbook.xml" not in names:
            return {}
        book = etree.fromstring(archive.read("xl/workbook.xml"), _PARSER)
        links = etree.fromstring(archive.read("xl/_rels/workbook.xml.rels"), _PARSER)
        parts = {link.get("Id"): str(PurePosixPath("/xl", link.get("Target", "")))[1:] for link in links}
        # A program that cannot calculate stores 0 for each result, and asks whoever opens the file to do it.
        placeholders = any(found.get("fullCalcOnLoad") in ("1", "true") for found in book.iter("{*}calcPr"))
        return {
            sheet.get("name", ""): _worksheet(archive, parts[link], placeholders)
            for sheet in book.iter("{*}sheet")
            for attribute, link in sheet.items()
            if attribute.endswith("}id") and parts.get(link) in names
        }


def _worksheet(archive: zipfile.ZipFile, part: str, placeholders: bool) -> Markup:
    markup = Markup(errors=False)
    for xml in _whole_rows(archive, part):
        markup.errors |= b't="e"' in xml
        if b'hidden="1' in xml or b'hidden="t' in xml or b' ht="0"' in xml:
            for row in _ROW.findall(xml):
                if _HIDDEN.search(row) and not _GROUPED.search(row) and (number := _NUMBERED.search(row)):
                    markup.hidden.append(range(int(number[1]) - 1, int(number[1])))
        for formula in _FORMULA.finditer(xml) if b"f>" in xml or b"<f " in xml else ():
            blank = not (formula["result"] or b"").strip() and b't="str"' not in formula["cell"]  # "" is a result
            if blank or (placeholders and formula["result"] in (b"0", b"", None)):
                spread = b't="array"' in formula["kind"]
                if address := _ADDRESSES.search(formula["kind" if spread else "cell"]):
                    first = _place(address[1], address[2])
                    markup.uncalculated.append((first, _place(address[3], address[4]) if address[3] else first))
                markup.functions.update(map(bytes.decode, _FUNCTION.findall(_QUOTED.sub(b"", formula["text"]).upper())))
    return markup


def _place(letters: bytes, row: bytes) -> Place:
    column = 0
    for letter in letters:
        column = column * 26 + letter - ord("A") + 1
    return int(row) - 1, column - 1


def _whole_rows(archive: zipfile.ZipFile, part: str) -> Iterator[bytes]:
    with archive.open(part) as member:
        rest = b""
        while block := member.read(max(4 * MB, len(rest))):
            xml, end, rest = (rest + block).rpartition(b"row>")
            yield xml + end


def _opendocument(archive: zipfile.ZipFile) -> dict[str, Markup]:
    sheets: dict[str, Markup] = {}
    markup, first = Markup(), 0
    with archive.open("content.xml") as content:
        tags = f"{_TABLE}table", f"{_TABLE}table-row"
        for _, element in etree.iterparse(content, tag=tags, resolve_entities=False, recover=True):
            if element.tag == tags[0]:
                sheets[element.get(f"{_TABLE}name", "")] = markup
                markup, first = Markup(), 0
            else:
                rows = range(first, first + int(element.get(f"{_TABLE}number-rows-repeated", 1)))
                grouped = element.getparent().tag == f"{_TABLE}table-row-group"
                if element.get(f"{_TABLE}visibility") in ("collapse", "filter") and not grouped:
                    markup.hidden.append(rows)
                first = rows.stop
            element.clear()
    return sheets


def _excel_97(path: Path) -> dict[str, Markup]:
    import xlrd  # few workbooks are this old

    sheets = {}
    try:
        with xlrd.open_workbook(path, logfile=io.StringIO(), formatting_info=True, on_demand=True) as book:
            for name in book.sheet_names():
                rows = book.sheet_by_name(name).rowinfo_map
                hidden = sorted(index for index, row in rows.items() if row.hidden and not row.outline_level)
                sheets[name] = Markup(hidden=[range(index, index + 1) for index in hidden])
                book.unload_sheet(name)
    except Exception:  # it is stricter about formats than calamine, which has read the cells
        return sheets
    return sheets
