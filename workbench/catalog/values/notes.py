"""Says what typing did to a table: one note for each kind of conversion, naming the columns."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from workbench.catalog.schema import Note
from workbench.catalog.values.candidate import Candidate
from workbench.catalog.values.cells import DATE_WAYS, NUMBER_WAYS, SPACES, SPREADSHEET_ERROR, meaning
from workbench.catalog.values.placeholders import day_number
from workbench.catalog.values.rules import COMPOSED, TRIMMED, UNGUARDED, Rule
from workbench.catalog.values.zones import zone_name
from workbench.messages.message import Message, listed, message

Said = tuple[str, str | Message | None]  # a note's code, and a detail on one column

_NAMED = 6
_YEARS_AHEAD = 20  # a two-digit year that is read as further off may be of the last century
_BY_TRAIT = {
    "accounting": "typing-negatives",
    "scaled": "typing-scaled",
    "flagged": "typing-flags",
    "full-width": "typing-full-width",
    "era": "typing-eras",
    "short year": "typing-short-years",
    "nanoseconds": "typing-nanoseconds",
}
_TIDIED = {TRIMMED: "typing-trimmed", COMPOSED: "typing-composed", UNGUARDED: "typing-unguarded"}
_KEPT_AS_TEXT = {
    "ambiguous dates": "typing-ambiguous-dates",
    "ambiguous numbers": "typing-ambiguous-numbers",
    "codes": "typing-codes",
    "identifiers": "typing-identifiers",
    "rounded": "typing-rounded-identifiers",
    "periods": "typing-periods",
    "long": "typing-long",
    "units": "typing-several-units",
    "zones": "typing-some-zones",
    "mixed": "typing-mixed",
    "unread dates": "typing-unread-dates",
}
_DOUBTS = {
    "typing-ambiguous-dates",
    "typing-ambiguous-numbers",
    "typing-several-units",
    "typing-some-zones",
    "typing-mixed",
    "typing-unread-dates",
    "typing-broken-formulas",
    "typing-misfits",
    "typing-rounded-identifiers",
    "typing-far-date",
    "typing-century",
    "typing-some-sides",
}


def typing_notes(columns: Sequence[Candidate], rules: Sequence[Rule], lost: Sequence[Counter[str]]) -> list[Note]:
    """`lost` holds, for each column, the marks that its text lost, and how it was tidied."""
    subjects: dict[str, dict[str, str | Message]] = defaultdict(dict)
    for column, rule, marks in zip(columns, rules, lost, strict=True):
        for code, detail in _said_of(column, rule, marks):
            name = column.name
            subjects[code][name] = message("typing-detail", column=name, detail=detail) if detail else name
    return [
        Note(message(code, columns=listed(named.values(), _NAMED)), code in _DOUBTS, tuple(named))
        for code, named in subjects.items()
    ]


def _quoted(text: str) -> str:
    text = " ".join(text.strip(SPACES).split())
    return f'"{text[:40]}…"' if len(text) > 40 else f'"{text}"'


def _said_of(column: Candidate, rule: Rule, lost: Counter[str]) -> Iterator[Said]:
    evidence = column.evidence
    marks = evidence.marks if rule.way else {mark: count for mark, count in lost.items() if mark not in _TIDIED}
    counted: dict[str, list[str]] = defaultdict(list)
    for mark in sorted(marks, key=lambda mark: (-marks[mark], mark)):
        counted[_code_of_mark(mark, column)].append(f"{marks[mark]:,} × {_quoted(mark)}")
    yield from ((code, listed(counts, 4)) for code, counts in counted.items())
    yield from ((code, None) for change, code in _TIDIED.items() if lost[change])
    if rule.doubt:
        cell = evidence.misfit or evidence.example or next(iter(column.sample), "")
        yield _KEPT_AS_TEXT[rule.doubt], _quoted(cell) if _KEPT_AS_TEXT[rule.doubt] in _DOUBTS else None
    if rule.way:
        yield from ((code, None) for trait, code in _BY_TRAIT.items() if trait in evidence.traits)
        yield from _of_odd_cells(column, rule)
    if rule.way in NUMBER_WAYS:
        yield from _of_numbers(column, rule)
    if rule.way in DATE_WAYS:
        yield from _of_dates(column, rule)


def _code_of_mark(mark: str, column: Candidate) -> str:
    if not SPREADSHEET_ERROR.fullmatch(mark) or mark in column.stated.missing:
        return "typing-marks"
    return "typing-errors" if mark in ("#N/A", "#NV", "#DIV/0!") else "typing-broken-formulas"


def _of_odd_cells(column: Candidate, rule: Rule) -> Iterator[Said]:
    evidence = column.evidence
    if evidence.odd:
        # A word among dates says that there is none yet. Anything else may be a value that was not understood.
        words = rule.way in DATE_WAYS and "odd digits" not in evidence.traits
        cells = listed(map(_quoted, evidence.odd_cells), 3)
        detail = message("typing-odd-detail", count=evidence.odd, cells=cells, kept=column.text_name)
        yield "typing-words-among-dates" if words else "typing-misfits", detail
    if "placeholders" in evidence.traits:
        yield "typing-placeholders", message("typing-kept-detail", kept=column.text_name)


def _of_numbers(column: Candidate, rule: Rule) -> Iterator[Said]:
    traits, example = column.evidence.traits, column.evidence.example or ""
    if rule.serial:
        yield "typing-serial-dates", None
    if f"grouped {rule.way}" in traits:
        yield "typing-thousands", None
    if rule.way == "," and rule.fraction:
        yield "typing-decimal-comma", None
    if rule.assumed:
        yield "typing-inferred-decimal", f"{_quoted(example)} = {meaning(example).values.get(rule.way or '')}"
    if rule.credits_negative:
        yield "typing-credits", None
    elif {"Dr", "Cr"} <= traits and column.has_unsided() and not column.stated.type:
        yield "typing-some-sides", None
    elif {"Dr", "Cr"} & traits:
        yield "typing-debits", None
    if rule.unit == "%":
        yield "typing-percent", None
    elif rule.unit:
        yield "typing-symbols", rule.unit


def _of_dates(column: Candidate, rule: Rule) -> Iterator[Said]:
    evidence = column.evidence
    if rule.assumed:
        yield f"typing-assumed-{rule.way}", None
    elif "ordered" in evidence.traits:
        yield f"typing-order-{rule.way}", None
    elif "stored" not in evidence.traits:
        yield "typing-dates", None
    if rule.zone == "UTC" and any(zone and zone_name(zone) != "UTC" for zone in evidence.units):
        yield "typing-utc", None
    if column.stated.type:
        return
    if evidence.far_date:
        yield "typing-far-date", evidence.far_date
    _, last = evidence.spans.get(rule.way or "", (0, 0))
    if "short year" in evidence.traits and last > day_number(date.today().year + _YEARS_AHEAD, 1, 1):
        yield "typing-century", None
