"""Turns the stand-ins of a reply back into values. A value is data: it never ends a string, a comment or a fence."""

import ast
import json
import re
from collections.abc import Iterator
from typing import Any

from workbench.privacy.scripts import UNPARSED, as_prose, in_script, without_fences
from workbench.privacy.standins import NAME, StandIns

_CODE_FIELDS = ("code", "script")
_FENCE = re.compile(r"(`{3,}+|~{3,}+)[ \t]*+([\w+-]*+)")


def reveal(reply: str, standins: StandIns) -> str:
    """Of prose, of a script, of prose with fenced scripts, or of JSON with any of these in its strings."""
    if not standins or not NAME.search(reply):
        return reply
    if (document := _json(reply)) is not None:
        return json.dumps(reveal_fields(document, standins), ensure_ascii=False)
    if _is_script(reply := standins.without_forms(reply)):
        return in_script(reply, standins)
    return "".join(_in_block(block, language, standins) for block, language in _blocks(reply))


def reveal_fields(document: Any, standins: StandIns, field: str = "") -> Any:
    """Of parsed JSON, such as a tool's arguments."""
    if isinstance(document, dict):
        return {reveal(key, standins): reveal_fields(item, standins, key) for key, item in document.items()}
    if isinstance(document, list):
        return [reveal_fields(item, standins, field) for item in document]
    if not isinstance(document, str):
        return document
    if field in _CODE_FIELDS and not _FENCE.match(document.lstrip()):
        return in_script(standins.without_forms(document), standins)
    return reveal(document, standins)


def _json(text: str) -> Any:
    try:
        return json.loads(text) if text.lstrip().startswith(("{", "[")) else None
    except UNPARSED:
        return None


def _is_script(text: str) -> bool:
    try:
        return any(isinstance(node, ast.Call | ast.Assign) for node in ast.walk(ast.parse(text.strip())))
    except UNPARSED:
        return False


def _blocks(text: str) -> Iterator[tuple[str, str | None]]:
    """All of the text in pieces: each fenced block with its language, and what is between with None."""
    start, opening = 0, None
    for fence in _FENCE.finditer(text):
        if opening is None:
            opening = fence
            yield text[start : fence.end()], None
            start = fence.end()
        elif fence[1].startswith(opening[1]) and text[fence.end() : fence.end() + 1] in ("", "\n", "\r"):
            yield text[start : fence.start()], opening[2].lower()
            start, opening = fence.start(), None
    yield text[start:], opening[2].lower() if opening else None


def _in_block(block: str, language: str | None, standins: StandIns) -> str:
    if language is None:
        return standins.put(block, as_prose)
    if _json(block) is not None:
        return f"\n{without_fences(reveal(block, standins))}\n"
    if language.startswith("py") or _is_script(block) or (not language and _is_script(f"if 1:{block}")):
        return in_script(block, standins)
    return standins.put(block, as_prose)
