"""Whether two scripts gave the same answer, whatever their rounding, order and labels."""

import ast
import calendar
import functools
import math
import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import msgspec

from workbench.checks.fields import parse_fields
from workbench.sandbox.script import Chart, Execution, Series

MOST_PAIRED = 300  # items that are matched each against each; longer lists are sorted
FEW = 8  # items that are quicker to match each against each than to sort


@dataclass
class Record:
    """Values under labels that a script's author chose, so that another author may choose others."""

    fields: dict[str, Any]


def confirms(other: Execution, other_code: str, claim: Execution, claim_code: str) -> bool:
    """Whether `other` gives everything that `claim` gives. It may give more beside it."""
    if claim.declined or other.declined:
        return bool(claim.declined and other.declined)
    drawn, redrawn = _drawn(claim), _drawn(other)
    if claim.contents not in (None, "{}") or (claim.contents and drawn):  # the files are the answer
        pictured = not drawn or _same_picture(claim, other)
        return pictured and _same_contents(claim, other) and _same_aside(claim, claim_code, other, other_code)
    if not (drawn and redrawn) and (claim.value == other.value == "null" or (not drawn and _names_files(claim))):
        return bool(claim.artifacts) and {a.digest for a in claim.artifacts} <= {a.digest for a in other.artifacts}
    if claim.value == other.value and not drawn:
        return True
    ours, theirs = _meaning(claim, claim_code), _meaning(other, other_code)
    if not drawn:
        return _same(ours, theirs) or _same(_cells(ours), theirs) or _same(ours, _cells(theirs))
    numbers, stated = [number for series in drawn for number in series], _numbers(ours)
    if redrawn:
        told_alike = not (stated and _numbers(theirs)) or _same(stated, numbers) or _same(ours, theirs)
        return told_alike and _same_picture(claim, other)
    # The other script computed what the chart should show.
    if _same(numbers, _numbers(theirs)):
        return _labelled_alike(_points(claim), theirs)
    return bool(stated) and _same(ours, theirs)


def _same_contents(claim: Execution, other: Execution) -> bool:
    ours, theirs = (msgspec.json.decode(each.contents or "{}") for each in (claim, other))
    pairs = ([_normal(side.get(name), set(), row=True) for side in (ours, theirs)] for name in ours)
    return claim.contents == other.contents or all(_same(*pair) for pair in pairs)


def _same_aside(claim: Execution, claim_code: str, other: Execution, other_code: str) -> bool:
    """Figures that the answer states beside its files must agree too."""
    value = msgspec.json.decode(claim.value)
    figures = list(value.values()) if isinstance(value, dict) else [value]
    if len(figures) > FEW or not any(_kind(figure) == "number" for figure in figures):
        return True
    ours, shown = _meaning(claim, claim_code), [y for series in _drawn(claim) for y in series]
    filed = _numbers(_normal(msgspec.json.decode(claim.contents or "{}"), set(), row=True))
    return _paired(_numbers(ours), filed + shown, exact=False) or _same(ours, _meaning(other, other_code))


def _same_picture(claim: Execution, other: Execution) -> bool:
    """One script may draw in one series what another draws in several."""
    drawn, redrawn = _drawn(claim), _drawn(other)
    if not (_same(drawn, redrawn) or _same(*([y for series in each for y in series] for each in (drawn, redrawn)))):
        return False
    ours, theirs = (
        [
            Record({"#x": _scalar(x), "#y": y})
            for s in _series(e)
            if s.kind == "scatter"
            for x, y in zip(s.x, s.y, strict=False)
        ]
        for e in (claim, other)
    )
    return _labelled_alike(_points(claim), _points(other)) and (not ours or not theirs or _same(ours, theirs))


def _names_files(execution: Execution) -> bool:
    """Whether the result says no more than that files were made, so that the files are the answer."""
    text = execution.value
    for artifact in execution.artifacts:
        text = text.replace(artifact.name, "")
    return text != execution.value and text.startswith('"') and not re.search(r"\d", text)


def _series(execution: Execution) -> list[Series]:
    return [series for chart in msgspec.json.decode(execution.charts, type=list[Chart]) for series in chart.series]


def _points(execution: Execution) -> list[Record]:
    """The points of its charts that have a text for a label."""
    points = (point for series in _series(execution) for point in zip(series.x, series.y, strict=False))
    return [Record({"#key": _scalar(x), "#": y}) for x, y in points if isinstance(x, str)]


def _labelled_alike(points: list[Record], rows: Any) -> bool:
    """Whether no point has a label that `rows` give to other numbers only."""
    known: dict[str, list[float]] = {}
    for row in rows if isinstance(rows, list) else _rows(rows) if isinstance(rows, Record) else []:
        for label in _flat([row]):
            if isinstance(label, str):
                known.setdefault(label, []).extend(_numbers(row))
    pairs = (point.fields.values() for point in points[:MOST_PAIRED])
    return all(not known.get(label) or any(_same(y, number) for number in known[label]) for label, y in pairs)


def _cells(table: Any) -> Any:
    """A cross table as one row for each filled cell. For anything else, a value that equals nothing."""
    if not isinstance(table, list) or not 0 < len(table) <= MOST_PAIRED:
        return math.nan
    cells = []
    for row in table:
        if not isinstance(row, Record) or len(row.fields) < 3:
            return math.nan
        (_, label), *rest = row.fields.items()
        cells += [Record({"#key": label, "#column": _scalar(name), "#cell": v}) for name, v in rest if v]
    return cells or math.nan


def _rows(record: Record) -> list[Record]:
    return [Record({"#key": _scalar(key), "#": value}) for key, value in record.fields.items()]


def _listed(record: Record, beside: list[Any]) -> list[Any]:
    """A record's values, with their labels if the list that it is compared with has those labels too."""
    labelled = any(isinstance(value, str) and value in record.fields for value in _flat(beside))
    return _rows(record) if labelled else list(record.fields.values())


def _drawn(execution: Execution) -> list[list[Any]]:
    return [[_scalar(y) for y in series.y] for series in _series(execution) if series.y]


def _meaning(execution: Execution, code: str) -> Any:
    value = msgspec.json.decode(execution.value)
    if isinstance(value, str) and (fields := parse_fields(value)):
        return _normal(fields, set(fields))
    labels = set()
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Dict):
            labels |= {str(key.value) for key in node.keys if isinstance(key, ast.Constant)}
        elif isinstance(node, ast.keyword) and node.arg:
            labels.add(node.arg)
        elif isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
            labels.add(str(node.slice.value))
    return _normal(value, labels)


def _normal(value: Any, labels: set[str], row: bool = False) -> Any:
    """Scalars, lists and records. Keys that come from the data are values too: they make rows."""
    if isinstance(value, dict):
        if row or value.keys() <= labels:
            fields = {str(_scalar(key)): _normal(item, labels) for key, item in value.items()}
            return next(iter(fields.values())) if len(fields) == 1 else Record(fields)
        rows = [(_scalar(key), _normal(item, labels, row=True)) for key, item in value.items()]
        items: list[Any] = [Record({"#key": k, **(v.fields if isinstance(v, Record) else {"#": v})}) for k, v in rows]
    elif isinstance(value, list):
        table = all(isinstance(item, dict) and item.keys() == value[0].keys() for item in value)
        items = [_normal(item, labels, row=table) for item in value]
    else:
        return _scalar(value)
    return items[0] if len(items) == 1 else items


def _scalar(value: Any) -> Any:
    if isinstance(value, int) and abs(value) > 1e300:
        return hex(value)  # too large for a float
    return _text(value) if isinstance(value, str) else value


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


def _same(claim: Any, other: Any) -> bool:
    if isinstance(claim, Record):
        if not isinstance(other, Record):
            return isinstance(other, list) and _paired(_listed(claim, other), other, exact=True)
        shared = claim.fields.keys() & other.fields.keys()
        if not all(_same(claim.fields[key], other.fields[key]) for key in shared):
            return False
        ours, theirs = ([v for k, v in record.fields.items() if k not in shared] for record in (claim, other))
        return _paired(ours, theirs, exact=False) or _paired(_flat(ours), _flat(theirs), exact=False)
    if isinstance(other, Record):
        values = list(other.fields.values())
        if isinstance(claim, list) and _paired(claim, _listed(other, claim), exact=True):
            return True
        # A name may come with its figure. Of several values of its own kind, it is unknown which is the answer.
        alike = [value for value in values if _kind(value) == _kind(claim)]
        return len(alike) == 1 and _same(claim, alike[0])
    if isinstance(claim, list) or isinstance(other, list):
        return isinstance(claim, list) and isinstance(other, list) and _paired(claim, other, exact=True)
    if _kind(claim) == _kind(other) == "number":
        return same_number(claim, other)
    if isinstance(claim, str) and isinstance(other, str):
        return claim == other or _is_month_of(claim, other) or _is_month_of(other, claim)
    return _kind(claim) == _kind(other) and bool(claim == other)


def _is_month_of(month: str, day: str) -> bool:
    """Truncating and resampling name a month by its first or last day."""
    if not (day.startswith(month) and re.fullmatch(r"[12]\d{3}-(?:0[1-9]|1[0-2])", month)):
        return False
    return day in (f"{month}-01", f"{month}-{calendar.monthrange(int(month[:4]), int(month[5:]))[1]}")


def same_number(a: float, b: float) -> bool:
    """Equal, or one is the other rounded. Rounding to under two decimals must change it by under 0.1%."""
    if a == b or (not (float(a).is_integer() and float(b).is_integer()) and math.isclose(a, b, rel_tol=1e-9)):
        return True
    if not abs(a - b) <= 1:
        return False
    places = min(max(0, -int(Decimal(repr(number)).normalize().as_tuple().exponent)) for number in (a, b))
    return abs(a - b) <= 0.5000001 * 10.0**-places and (places >= 2 or math.isclose(a, b, rel_tol=1e-3, abs_tol=1e-12))


def _paired(claims: list[Any], others: list[Any], *, exact: bool) -> bool:
    """Whether each of `claims` has a match of its own among `others`."""
    if len(claims) > len(others) or (exact and len(claims) != len(others)):
        return False
    if all(map(_same, claims, others)):
        return True
    if len(others) > FEW and all(map(_same, sorted(claims, key=_order), sorted(others, key=_order))):
        return True
    if len(others) > MOST_PAIRED:
        return False
    left = list(others)
    for claim in claims:
        match = next((place for place, other in enumerate(left) if _same(claim, other)), None)
        if match is None:
            return False
        del left[match]
    return True


def _order(item: Any) -> tuple[list[str], list[float]]:
    values = _flat([item])
    return sorted(value for value in values if isinstance(value, str)), sorted(_numbers(item))


def _flat(values: list[Any]) -> list[Any]:
    return [
        v for value in values for v in (_flat(list(value.fields.values())) if isinstance(value, Record) else [value])
    ]


def _numbers(value: Any) -> list[float]:
    if isinstance(value, Record | list):
        return [n for item in (value.fields.values() if isinstance(value, Record) else value) for n in _numbers(item)]
    return [value] if _kind(value) == "number" else []


def _kind(value: Any) -> str:
    return "number" if type(value) in (int, float) else type(value).__name__
