"""Checks of a result against its question: empty, missing, out of range, of the wrong shape or from the wrong end."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from workbench.checks.asked import Asked, read_question
from workbench.checks.direction import wrong_end
from workbench.checks.glimpse import glimpse
from workbench.checks.invention import invented
from workbench.messages.message import Message, listed, message, sentences
from workbench.sandbox.finding import CheckName, Finding
from workbench.sandbox.script import Chart, Execution
from workbench.text.cells import is_number

# What a label or a question calls a number, and the range that such a number must lie in.
RANGES = (
    (r"(?<![a-z])p[-_ ]?value|p値", "p", 0, 1),
    (r"correlation[_ ]coefficient|^correlation$|what is the (?:\w+ )?correlation|相関係数", "correlation", -1, 1),
    (r"what (?:percentage|percent|share|proportion|fraction) of|占める割合", "share", 0, 100),
)
# Words by which a question picks out what may well not exist.
ABSENCE = r"(?i)\b(?:never|without|no|not|missing|duplicated?|if any)\b|ない|なし|重複|欠損"
BOUND = r"(?i)\b(?:than|above|below|over|under|exceed\w*|at least|at most)\b|以上|以下|未満|超え|より"
MEDIAN = r"(?i)median|quantile|percentile|50%|sort"
FROM_A_NEIGHBOUR = r"(?i)pct_change|\.diff\(|\.shift\(|rolling|\b(?:lag|lead)\(|prev"  # the first row has none


def check_result(question: str, code: str, execution: Execution) -> list[Finding]:
    """A blank figure and a result that is none are vetoes. The rest are guesses from words, and so suspicions."""
    asked = read_question(question)
    value = glimpse(execution.value)
    charts = msgspec.json.decode(execution.charts, type=list[Chart])
    findings = []
    if any(not any(s.kind == "other" or any(y is not None for y in s.y) for s in c.series) for c in charts):
        findings.append(Finding("outputs", message("output-blank-figure")))
    guesses: list[tuple[CheckName, Message | None]] = [
        ("inputs_used", invented(question, code)),
        ("direction", wrong_end(code, asked.end) if asked.end else None),
    ]
    files_are_the_answer = value is None and execution.artifacts and (execution.contents or not asked.kind)
    if not files_are_the_answer and (problem := _no_answer(value)):
        findings.append(Finding("result", problem))
    elif not files_are_the_answer:
        guesses += _against_the_words(question, Asked() if execution.contents else asked, code, execution, value)
    return findings + [Finding(check, guess, suspicion=True) for check, guess in guesses if guess]


def _against_the_words(
    question: str, asked: Asked, code: str, execution: Execution, value: Any
) -> Iterator[tuple[CheckName, Message | None]]:
    if sole(value) not in ("", [], {}):
        yield "result", _gaps(value, code) or _out_of_range(question, value) or _wrong_shape(asked, value)
    elif not execution.absent and not _may_be_empty(question, asked, code):
        yield "result", message("result-empty")
    for absent in execution.absent if not sole(value) else []:
        if absent.value.casefold()[:5] not in question.casefold():
            yield "filters", sentences(absent.said, absent.hint, message("filter-not-in-question"))
    if re.search(r"(?i)what (?:is|was) the median\b|の中央値", question) and not re.search(MEDIAN, code):
        yield "result", message("result-no-median")


def sole(value: Any) -> Any:
    """The one value inside labels and lists of one, else `value`."""
    while isinstance(value, list | dict) and len(value) == 1:
        [value] = value.values() if isinstance(value, dict) else value
    return value


def _may_be_empty(question: str, asked: Asked, code: str) -> bool:
    """Whether "none" is a fair answer: a list of what lacks something, or is past a bound that the script has too."""
    if asked.kind not in (None, "list") or asked.count or asked.end or asked.chart or asked.several:
        return False
    numbers = set(re.findall(r"\d+", question.replace(",", "")))
    bounded = numbers and re.search(BOUND, question)
    return bool(bounded or re.search(ABSENCE, question)) and numbers <= set(re.findall(r"\d+", code.replace("_", "")))


def _no_answer(value: Any) -> Message | None:
    inner = sole(value)
    if inner is None or (isinstance(inner, str) and inner.strip().lower() == "nan"):
        return message("result-missing")
    if isinstance(inner, str) and inner.startswith(("<bound method", "<pandas.", "<function", "Traceback (most")):
        return message("result-unfinished", start=f"{inner[:40]}…")
    items = inner.values() if isinstance(inner, dict) else inner if isinstance(inner, list) else []
    return message("result-missing") if items and all(item is None for item in items) else None


def _gaps(value: Any, code: str) -> Message | None:
    if isinstance(value, str) and value.startswith(("Empty DataFrame", "Series([]")):
        return message("result-empty")
    if not isinstance(value, dict) or len(value) > 6:
        return None
    gaps = [key for key, item in value.items() if item is None]
    at_an_end = gaps in ([*value][:1], [*value][-1:])
    if not gaps or (at_an_end and re.search(FROM_A_NEIGHBOUR, code)):
        return None
    return message("result-gaps", labels=listed(repr(key[:80]) for key in gaps))


def _out_of_range(question: str, value: Any) -> Message | None:
    labelled = value.items() if isinstance(value, dict) and len(value) <= 20 else []
    for label, number in [*labelled, (question, sole(value))]:
        for pattern, kind, low, high in RANGES if is_number(number) and len(label) < 150 else []:
            if re.search(pattern, label.lower()) and not low - 1e-9 <= number <= high + 1e-9:
                return message("result-out-of-range", kind=kind, low=low, high=high, value=str(number))
    return None


def _wrong_shape(asked: Asked, value: Any) -> Message | None:
    inner = sole(value)
    many = isinstance(inner, list) or (isinstance(inner, dict) and len(inner) > 6)
    got = message("result-items", count=len(inner)) if isinstance(inner, list | dict) else str(inner)[:60]
    by_column = isinstance(inner, dict) and len(inner) > 1 and all(isinstance(v, bool) for v in inner.values())
    if asked.kind == "yes or no" and (many or by_column or (is_number(inner) and inner not in (0, 1))):
        return message("result-wants-yes-or-no", got=got)
    if asked.kind in ("count", "number") and ((many and asked.kind == "count") or isinstance(inner, bool)):
        return message("result-wants-number", got=got)
    if asked.kind == "count" and is_number(inner) and inner < 0:
        return message("result-wants-count", got=got)
    too_many = isinstance(inner, list) and len(inner) > (asked.count or 0)
    if asked.count and asked.count > 1 and (too_many or isinstance(value, int | float)):
        return message("result-wants-items", count=asked.count, got=got)
    return None
