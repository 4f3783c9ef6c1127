"""Whether two scripts gave the same answer: their results, their charts and their files."""

import re
from typing import Any

import msgspec

from workbench.checks.likeness import FEW, MOST_PAIRED, cells_of, paired, rows_of, same
from workbench.checks.meaning import Record, flat, kind_of, meaning, normal, numbers_in, scalar
from workbench.checks.order import ranks_alike
from workbench.sandbox.script import Chart, Execution, Series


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
    ours, theirs = meaning(claim.value, claim_code), meaning(other.value, other_code)
    if not drawn:
        forms = [(ours, theirs), (cells_of(ours), theirs), (ours, cells_of(theirs))]
        if "null" in claim.value or "null" in other.value:
            forms.append((_without_gaps(ours), _without_gaps(theirs)))
        if claim.share or other.share:
            forms += [(_in_percent(ours), theirs), (ours, _in_percent(theirs))]
        codes, ranked = (claim_code, other_code), claim.ranked or other.ranked
        return any(same(*form) and ranks_alike(*form, codes, ranked=ranked) for form in forms)
    numbers, stated = [number for series in drawn for number in series], numbers_in(ours)
    if redrawn:
        told_alike = not (stated and numbers_in(theirs)) or same(stated, numbers) or same(ours, theirs)
        return told_alike and _same_picture(claim, other)
    # The other script computed what the chart should show.
    if same(numbers, numbers_in(theirs)):
        return _labelled_alike(_points(claim), theirs)
    points = [Record({"#key": scalar(x), "#": y}) for s in _series(claim) for x, y in zip(s.x, s.y, strict=False)]
    if len(points) == len(numbers) and same(_without_gaps(points), _without_gaps(theirs)):  # labels may be numbers
        return True
    return bool(stated) and same(ours, theirs)


def _without_gaps(rows: Any) -> Any:
    """Less the rows that have a label and no value, as the first year of a growth, which a script may drop."""

    def is_gap(row: Any) -> bool:
        return isinstance(row, Record) and all(value is None for value in list(row.fields.values())[1:])

    if not isinstance(rows, list):
        return rows
    kept = [row for row in rows if not is_gap(row)] or rows
    return kept[0] if len(kept) == 1 else kept


def _in_percent(value: Any) -> Any:
    if isinstance(value, Record):
        return Record({label: _in_percent(item) for label, item in value.fields.items()})
    if isinstance(value, list):
        return list(map(_in_percent, value))
    return round(value * 100, 10) if isinstance(value, float) and abs(value) <= 1 else value


def _same_contents(claim: Execution, other: Execution) -> bool:
    ours, theirs = (msgspec.json.decode(each.contents or "{}") for each in (claim, other))
    pairs = ([normal(side.get(name), set(), row=True) for side in (ours, theirs)] for name in ours)
    return claim.contents == other.contents or all(same(*pair) for pair in pairs)


def _same_aside(claim: Execution, claim_code: str, other: Execution, other_code: str) -> bool:
    """Figures that the answer states beside its files must agree too."""
    value = msgspec.json.decode(claim.value)
    figures = list(value.values()) if isinstance(value, dict) else [value]
    if len(figures) > FEW or not any(kind_of(figure) == "number" for figure in figures):
        return True
    ours, shown = meaning(claim.value, claim_code), [y for series in _drawn(claim) for y in series]
    filed = numbers_in(normal(msgspec.json.decode(claim.contents or "{}"), set(), row=True))
    return paired(numbers_in(ours), filed + shown, exact=False) or same(ours, meaning(other.value, other_code))


def _same_picture(claim: Execution, other: Execution) -> bool:
    """One script may draw in one series what another draws in several."""
    drawn, redrawn = _drawn(claim), _drawn(other)
    if not (same(drawn, redrawn) or same(*([y for series in each for y in series] for each in (drawn, redrawn)))):
        return False
    ours, theirs = (
        [
            Record({"#x": scalar(x), "#y": y})
            for s in _series(e)
            if s.kind == "scatter"
            for x, y in zip(s.x, s.y, strict=False)
        ]
        for e in (claim, other)
    )
    return _labelled_alike(_points(claim), _points(other)) and (not ours or not theirs or same(ours, theirs))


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
    return [Record({"#key": scalar(x), "#": y}) for x, y in points if isinstance(x, str)]


def _labelled_alike(points: list[Record], rows: Any) -> bool:
    """Whether no point has a label that `rows` give to other numbers only."""
    known: dict[str, list[float]] = {}
    for row in rows if isinstance(rows, list) else rows_of(rows) if isinstance(rows, Record) else []:
        for label in flat([row]):
            if isinstance(label, str):
                known.setdefault(label, []).extend(numbers_in(row))
    pairs = (point.fields.values() for point in points[:MOST_PAIRED])
    return all(not known.get(label) or any(same(y, number) for number in known[label]) for label, y in pairs)


def _drawn(execution: Execution) -> list[list[Any]]:
    return [[scalar(y) for y in series.y] for series in _series(execution) if series.y]
