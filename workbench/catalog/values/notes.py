"""Says what typing did to a table: one sentence for each kind of conversion, naming the columns."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from workbench.catalog.values.cells import DATE_WAYS, NUMBER_WAYS, SPACES, SPREADSHEET_ERROR, meaning
from workbench.catalog.values.rules import COMPOSED, TRIMMED, Candidate, Rule

_NAMED = 6
_ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_BY_TRAIT = {
    "accounting": "Brackets, ▲ or a trailing minus were read as negative in {}.",
    "scaled": "Abbreviations such as K, M, 万 and 億 were multiplied out in {}.",
    "flagged": "Flags beside figures, such as p for provisional, were taken off in {}; the raw file has them.",
    "full-width": "Full-width digits were read as numbers in {}.",
    "era": "Japanese era years were converted in {}.",
    "short year": "Two-digit years were read as 1969 to 2068 in {}.",
    "nanoseconds": "Times were cut to microseconds in {}.",
}
_TIDIED = {
    TRIMMED: "Spaces around text were trimmed, and blank text is missing, in {}.",
    COMPOSED: "Accents stored as separate characters were joined to their letters in {}.",
}
_BY_DOUBT = {
    "ambiguous dates": "Ambiguous dates were kept as text, since the order of day, month and year cannot be told: {}. "
    "Settle it with --date-order dmy|mdy|ymd (HTTP: date_order).",
    "ambiguous numbers": "Ambiguous numbers were kept as text, since the separator may mark thousands or decimals: {}. "
    "Settle it with --decimal . or --decimal , (HTTP: decimal).",
    "codes": "Codes with leading zeros or a leading + were kept as text in {}.",
    "long": "Whole numbers too long to hold exactly were kept as text in {}.",
    "units": "Numbers in more than one unit were kept as text in {}.",
    "zones": "Times with and without a time zone were kept as text in {}.",
    "mixed": "Kept as text, since not every cell is a number or a date of the same kind: {}.",
}


def typing_notes(columns: Sequence[Candidate], rules: Sequence[Rule], lost: Sequence[Counter[str]]) -> list[str]:
    """`lost` holds, for each column, the marks that its text lost, and how it was tidied."""
    subjects: dict[str, list[str]] = defaultdict(list)
    for column, rule, marks in zip(columns, rules, lost, strict=True):
        for sentence, detail in _remarks(column, rule, marks):
            subjects[sentence].append(f"{column.name} ({detail})" if detail else column.name)
    return [sentence.format(listed(names)) for sentence, names in subjects.items()]


def listed(items: Iterable[object], most: int = _NAMED) -> str:
    names = [str(item) for item in items]
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def quoted(text: str) -> str:
    text = " ".join(text.strip(SPACES).split())
    return f'"{text[:40]}…"' if len(text) > 40 else f'"{text}"'


def _remarks(column: Candidate, rule: Rule, lost: Counter[str]) -> Iterator[tuple[str, str]]:
    evidence = column.evidence
    marks = (
        evidence.marks if rule.way else Counter({mark: count for mark, count in lost.items() if mark not in _TIDIED})
    )
    errors = {mark for mark in marks if SPREADSHEET_ERROR.fullmatch(mark)}
    for sentence, chosen in (("Spreadsheet errors", errors), ("Marks", marks.keys() - errors)):
        if chosen:
            counts = (f"{marks[mark]:,} × {quoted(mark)}" for mark in sorted(chosen, key=lambda m: (-marks[m], m)))
            yield sentence + " were read as missing values in {}.", listed(counts, 4)
    yield from ((sentence, "") for change, sentence in _TIDIED.items() if lost[change])
    if rule.doubt:
        shown = {"mixed": evidence.misfit, "ambiguous dates": evidence.example, "ambiguous numbers": evidence.example}
        cell = shown.get(rule.doubt)
        yield _BY_DOUBT[rule.doubt], quoted(cell) if cell else ""
    if rule.way:
        yield from ((sentence, "") for trait, sentence in _BY_TRAIT.items() if trait in evidence.traits)
    if rule.way in NUMBER_WAYS:
        yield from _number_remarks(column, rule)
    if rule.way in DATE_WAYS:
        yield from _date_remarks(column, rule)


def _number_remarks(column: Candidate, rule: Rule) -> Iterator[tuple[str, str]]:
    traits, example = column.evidence.traits, column.evidence.example or ""
    if rule.serial:
        yield "Spreadsheet serial numbers were read as dates in {}.", ""
    if f"grouped {rule.way}" in traits:
        yield "Thousands separators were removed in {}.", ""
    if rule.way == "," and rule.fraction:
        yield "A decimal comma was read in {}.", ""
    if rule.assumed:
        read = f"{quoted(example)} is {meaning(example).values.get(rule.way or '')}"
        yield "The decimal mark was inferred for {}; --decimal sets it.", read
    if rule.unit == "%":
        yield "Percent signs were taken off, so 12% is 12, in {}.", ""
    elif rule.unit:
        yield "Currency or unit symbols were taken off in {}.", rule.unit


def _date_remarks(column: Candidate, rule: Rule) -> Iterator[tuple[str, str]]:
    order = _ORDERS[rule.way or ""]
    if rule.assumed:
        yield (
            f"Dates were taken to be {order}, from their form or neighbours, in {{}}; --date-order sets it.",
            "",
        )
    elif "ordered" in column.evidence.traits:
        yield f"Dates were read {order} in {{}}.", ""
    else:
        yield "Text was read as dates in {}.", ""
    if len(column.evidence.units) > 1:
        yield "Times with different offsets were converted to UTC in {}.", ""
