"""XML, read as the nested records that it spells. No entity is expanded and nothing is fetched."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from workbench.catalog.encoding import codec_named
from workbench.catalog.formats.shape import too_deep
from workbench.catalog.formats.tree import object_pieces
from workbench.catalog.pieces import Piece
from workbench.catalog.schema import ReadOptions
from workbench.errors import InputError
from workbench.limits import Limits

_SHIFT_JIS = re.compile(rb"<\?xml[^>]*encoding=.(?:shift.jis|x-sjis|windows-31j)", re.IGNORECASE)
_NAMED_FIELDS = {"field", "column", "col", "cell", "property", "attribute"}  # as in <field name="year">1960</field>
_NIL = "{http://www.w3.org/2001/XMLSchema-instance}"  # such attributes describe the markup, not the data


def read(path: Path, options: ReadOptions, limits: Limits) -> Iterator[Piece]:
    try:
        name, value = _parse(path, options, limits)
    except etree.XMLSyntaxError as error:
        raise InputError("records-invalid-xml", cause=error.msg) from error
    while isinstance(value, dict) and len(value) == 1 and isinstance(inner := next(iter(value.values())), dict):
        value = inner  # an envelope
    yield from object_pieces(value if isinstance(value, dict) else {name: value} if value else {}, limits)


def _parse(path: Path, options: ReadOptions, limits: Limits) -> tuple[str, Any]:
    """The root's name and value. Each element is emptied once read, so the tree is never held beside its values."""
    with path.open("rb") as file:
        # What Windows calls Shift_JIS has characters that the standard one lacks.
        declared = "cp932" if _SHIFT_JIS.match(file.peek(200)) else None
        encoding = codec_named(options.encoding) if options.encoding else declared
        events = etree.iterparse(
            file,
            events=("start", "end"),
            encoding=encoding,
            resolve_entities=False,
            load_dtd=False,
            no_network=True,
            remove_comments=True,
            remove_pis=True,
        )
        open_elements: list[list[tuple[str, Any]]] = [[]]  # the children read so far of each
        for event, element in events:
            if event == "end":
                children = open_elements.pop()
                open_elements[-1].append(_entry(element, children))
                element.clear(keep_tail=True)
                continue
            if len(open_elements) == 1:
                _refuse_entities(element)
            if len(open_elements) > limits.max_nesting:
                raise too_deep(limits)
            open_elements.append([])
    return open_elements[0][0]


def _refuse_entities(root: Any) -> None:
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise InputError("records-xml-entities")


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _entry(element: Any, children: list[tuple[str, Any]]) -> tuple[str, Any]:
    """The name and value of an element: its text, or an object of its attributes, children and text."""
    tag = _local(element.tag)
    attributes = {_local(name): value for name, value in element.items() if not name.startswith(_NIL)}
    text = _own_text(element)
    records = any(isinstance(value, dict) and len(value) > 1 and "text" not in value for _, value in children)
    if text and children and not records:  # prose with inline markup
        text, children = _own_text(element, [value for _, value in children]), []
    if tag.lower() in _NAMED_FIELDS and "name" in attributes and not children:
        tag = attributes.pop("name")
    if not attributes and not children:
        return tag, text or None
    grouped: dict[str, list[Any]] = {}
    for name, value in children:
        grouped.setdefault(name, []).append(value)
    record = {f"@{name}" if name in grouped else name: value for name, value in attributes.items()}
    record |= {name: values if len(values) > 1 else values[0] for name, values in grouped.items()}
    if text:
        record["#text" if "text" in record else "text"] = text
    return tag, record


def _own_text(element: Any, inline: list[Any] | None = None) -> str:
    """The text directly in an element, with the values of its children in their places where they are given."""
    values = iter(inline or ())
    parts = [element.text or ""]
    for child in element:
        parts.append(html.unescape(child.text) if child.tag is etree.Entity else _words(next(values, None)))
        parts.append(child.tail or "")
    return "".join(parts).strip()


def _words(value: Any) -> str:
    if isinstance(value, dict | list):
        return " ".join(map(_words, value.values() if isinstance(value, dict) else value))
    return value or ""
