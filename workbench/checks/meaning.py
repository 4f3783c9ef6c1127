"""A result as scalars, lists and records, without the spelling and wording that its script happened to choose."""

import ast
import functools
import re
import unicodedata
from dataclasses import dataclass
from typing import Any

import msgspec

from workbench.checks.fields import parse_fields

MOST_READ_CHARS = 5_000  # of a text that is read for the values in it
MOST_PHRASES = 100
_HIGH = re.compile(r"(?<![a-z])(?:top|best|max|most|high|larg|bigg|rose|increas|up\b)|最[大高多]|上位|増")
_LOW = re.compile(r"(?<![a-z])(?:bottom|worst|min(?!ute)|least|low|small|fell|decreas|down\b)|最[小低少]|下位|減")


@dataclass
class Record:
    """Values under labels that a script's author chose, so that another author may choose others."""

    fields: dict[str, Any]


def meaning(result: str, code: str) -> Any:
    """Of `result`, the JSON text that the script `code` gave."""
    value = msgspec.json.decode(result)
    nodes = list(ast.walk(ast.parse(code)))
    if isinstance(value, str) and len(value) <= MOST_READ_CHARS:
        if fields := parse_fields(value):
            return normal(fields, set(fields))
        if (filled := _filled_in(value, nodes)) is not None:
            return filled
    labels = set()
    for node in nodes:
        if isinstance(node, ast.Dict):
            labels |= {str(key.value) for key in node.keys if isinstance(key, ast.Constant)}
        elif isinstance(node, ast.keyword) and node.arg:
            labels.add(node.arg)
        elif isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
            labels.add(str(node.slice.value))
    return normal(value, labels)


def _filled_in(text: str, nodes: list[ast.AST]) -> Any:
    """The values that an f-string or `print` put into `text`, each under the words before it. None if unclear."""
    parts = [part for node in nodes if isinstance(node, ast.JoinedStr) for part in node.values]
    for node in nodes:
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "print" and len(node.args) > 1:
            parts += node.args
    texts = {part.value for part in parts if isinstance(part, ast.Constant) and isinstance(part.value, str)}
    # A lone letter or comma may as well be part of a value.
    phrases = [line for text in texts for line in text.split("\n") if re.search(r"[^\W\d]{2}|[^\0-~]|: | \(", line)]
    phrases = sorted((phrase for phrase in phrases if phrase in text), key=len, reverse=True)[:MOST_PHRASES]
    # Where the script chooses between "rose by" and "fell by", the words are part of the answer.
    if not phrases or {end_of(phrase[:200]) for phrase in texts if phrase not in text} & {1, -1}:
        return None
    rows = []
    for line in text.split("\n"):
        pieces = ["", *re.split(f"({'|'.join(map(re.escape, phrases))})", line)]
        values = (piece.strip().rstrip("%).,;。").lstrip("$€£¥(") for piece in pieces[1::2])
        fields = {f"{words}#{n}": scalar(v) for n, (words, v) in enumerate(zip(pieces[::2], values, strict=True)) if v}
        if sum(isinstance(value, str) for value in fields.values()) > 1:
            return None  # only the words tell which name has which part
        if fields:
            rows.append(fields)
    if all(len(row) == 1 for row in rows) and len({label for row in rows for label in row}) == len(rows):
        rows = [{label: value for row in rows for label, value in row.items()}] if rows else []
    items = [Record(row) if len(row) > 1 else next(iter(row.values())) for row in rows]
    return items[0] if len(items) == 1 else items or None


def normal(value: Any, labels: set[str], row: bool = False) -> Any:
    """Scalars, lists and records. Keys that come from the data are values too: they make rows."""
    if isinstance(value, dict):
        if row or value.keys() <= labels:
            fields = {str(scalar(key)): normal(item, labels) for key, item in value.items()}
            return next(iter(fields.values())) if len(fields) == 1 else Record(fields)
        rows = [(scalar(key), normal(item, labels, row=True)) for key, item in value.items()]
        items: list[Any] = [Record({"#key": k, **(v.fields if isinstance(v, Record) else {"#": v})}) for k, v in rows]
    elif isinstance(value, list):
        table = all(isinstance(item, dict) and item.keys() == value[0].keys() for item in value)
        items = [normal(item, labels, row=table) for item in value]
    else:
        return scalar(value)
    return items[0] if len(items) == 1 else items


def scalar(value: Any) -> Any:
    if isinstance(value, int) and abs(value) > 1e300:
        return hex(value)  # too large for a float
    return _text(value) if isinstance(value, str) and len(value) <= MOST_READ_CHARS else value


@functools.lru_cache(maxsize=256)  # a table repeats its column names in every row
def _text(value: str) -> Any:
    text = unicodedata.normalize("NFKC", value).strip().casefold()
    if re.fullmatch(r"-?(?:0|[1-9]\d{0,2}(?:,\d{3}){1,4}|[1-9]\d{0,14})(?:\.\d+)?(?:e[+-]?\d\d?)?", text):
        return float(text.replace(",", ""))
    text = re.sub(r"^(\d{4})[-/年](\d\d?)月?$", lambda month: f"{month[1]}-{month[2]:0>2}", text)
    text = re.sub(r"^(\d{4})[- 年]?(?:q([1-4])|第([1-4])四半期)$", r"\1q\2\3", text)
    text = re.sub(r"^([月火水木金土日])曜日?$", r"\1", text)
    words = {"true": True, "yes": True, "はい": True, "false": False, "no": False, "いいえ": False}
    return words.get(text, re.sub(r"[t ]00:00:00$", "", text))


@functools.lru_cache(maxsize=256)
def end_of(label: str) -> int:
    """1 for a label of the high end of a ranking, -1 for one of the low end, else 0."""
    return bool(_HIGH.search(label.lower())) - bool(_LOW.search(label.lower()))


def flat(values: list[Any]) -> list[Any]:
    return [
        v for value in values for v in (flat(list(value.fields.values())) if isinstance(value, Record) else [value])
    ]


def numbers_in(value: Any) -> list[float]:
    if isinstance(value, Record | list):
        return [n for item in (value.fields.values() if isinstance(value, Record) else value) for n in numbers_in(item)]
    return [value] if kind_of(value) == "number" else []


def kind_of(value: Any) -> str:
    return "number" if type(value) in (int, float) else type(value).__name__
