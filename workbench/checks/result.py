"""Checks of a result against its question: empty, missing, out of range, of the wrong shape or from the wrong end."""

import re
from typing import Any

import msgspec

from workbench.checks.asked import Asked, read_question
from workbench.checks.direction import wrong_end
from workbench.checks.fields import parse_fields
from workbench.checks.invention import invented
from workbench.checks.mentions import is_number
from workbench.messages.message import Message
from workbench.sandbox.finding import Finding
from workbench.sandbox.script import Chart, Execution

# What a label or a question calls a number, and the range that such a number must lie in.
RANGES = (
    (r"p[-_ ]?value|p値", "A p-value", 0, 1),
    (r"correlation[_ ]coefficient|^correlation$|what is the (?:\w+ )?correlation|相関係数", "A correlation", -1, 1),
    (r"what (?:percentage|percent|share|proportion|fraction) of|占める割合", "A share", 0, 100),
)
# Words by which a question picks out what may well not exist.
ABSENCE = r"(?i)\b(?:never|without|no|not|missing|duplicated?|if any)\b|ない|なし|重複|欠損"
BOUND = r"(?i)\b(?:than|above|below|over|under|exceed\w*|at least|at most)\b|以上|以下|未満|超え|より"
MOST_IN_A_FIELD = 30
ROW_NUMBER = r"(?m)^result = df(?:\.loc)?\[[^()\n]*\]\.idx(?:max|min)\(\)\s*\Z"
MEDIAN = r"(?i)median(?!\w* FROM)|quantile|percentile|50%|sort"


def check_result(question: str, code: str, execution: Execution, answer_format: str | None = None) -> list[Finding]:
    asked = read_question(question)
    value = msgspec.json.decode(execution.value)
    charts = msgspec.json.decode(execution.charts, type=list[Chart])
    findings = []
    if any(not any(s.kind == "other" or any(y is not None for y in s.y) for s in c.series) for c in charts):
        findings.append(
            Finding("outputs", Message("A saved figure is blank. Draw the data, and save before closing it."))
        )
    if problem := invented(question, code):
        findings.append(Finding("inputs_used", Message(problem), suspicion=True))
    if asked.end and (problem := wrong_end(code, asked.end)):
        findings.append(Finding("direction", Message(problem), suspicion=True))
    if value is None and execution.artifacts and (execution.contents or not asked.kind):
        return findings  # the files are the answer
    asked = Asked() if execution.contents else asked  # the shape that its words ask for is the file's
    truly_empty = value in ([], {}) and not execution.unmatched and _may_be_empty(question, asked, code)
    if not truly_empty and (problem := _missing(value) or _out_of_range(question, value) or _wrong_shape(asked, value)):
        findings.append(Finding("result", Message(problem), suspicion=sole(value) is not None))
    for text, sentence in execution.unmatched.items() if not sole(value) else []:
        if re.search(r"\w\w", text) and text.casefold() not in question.casefold():
            findings.append(
                Finding("filters", Message(f"{sentence} The question does not name that value either."), suspicion=True)
            )
    for name in parse_fields(answer_format or "") if isinstance(value, dict) else []:
        if (
            isinstance(item := value.get(name), list)
            and len(item) > MOST_IN_A_FIELD
            and "list" not in str(answer_format)
        ):
            findings.append(
                Finding("result", Message(f"{name!r} should be one value, but is {len(item)} values."), suspicion=True)
            )
    if re.search(r"(?i)what (?:is|was) the median\b|の中央値", question) and not re.search(MEDIAN, code):
        findings.append(
            Finding("result", Message("The question asks for a median, but the script computes none."), suspicion=True)
        )
    if type(value) is int and re.search(ROW_NUMBER, code) and not re.search(r"(?i)\brow|index|行", question + code):
        advice = "Give what is asked for in that row: df.loc[row, column]."
        findings.append(
            Finding(
                "result", Message(f"The result is only a row's number, from idxmax or idxmin. {advice}"), suspicion=True
            )
        )
    return findings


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


def _missing(value: Any) -> str | None:
    inner = sole(value)
    if inner is None or (isinstance(inner, str) and inner.strip().lower() == "nan"):
        return "The result is missing (None or NaN). Set `result`; check for empty selections and missing values."
    if inner in ("", [], {}) or (isinstance(inner, str) and inner.startswith(("Empty DataFrame", "Series([]"))):
        return "The result is empty. Check each filter against the values that the columns really hold."
    if isinstance(inner, str) and inner.startswith(("<bound method", "<pandas.", "<function", "Traceback (most")):
        return f"The result is not an answer but {inner[:60]!r}. Finish the computation, and catch no errors."
    if isinstance(value, dict):
        gaps = [key for key, item in value.items() if item is None]
        if gaps and (len(value) <= 6 or len(gaps) == len(value)):
            return f"The result has NaN or None for {gaps[:6]}. Handle missing values before computing it."
    if isinstance(inner, list) and all(item is None for item in inner):
        return "Every item of the result is NaN or None. Handle missing values before computing it."
    return None


def _out_of_range(question: str, value: Any) -> str | None:
    labelled = value.items() if isinstance(value, dict) and len(value) <= 20 else []
    for label, number in [*labelled, (question if len(question) < 150 else "", sole(value))]:
        for pattern, name, low, high in RANGES:
            if is_number(number) and re.search(pattern, label.lower()) and not low - 1e-9 <= number <= high + 1e-9:
                return f"{name} lies between {low} and {high}, but the result is {number}."
    return None


def _wrong_shape(asked: Asked, value: Any) -> str | None:
    inner = sole(value)
    many = isinstance(inner, list) or (isinstance(inner, dict) and len(inner) > 6)
    got = f"{len(inner)} items" if many else repr(inner)[:60]
    by_column = isinstance(inner, dict) and len(inner) > 1 and all(isinstance(v, bool) for v in inner.values())
    if asked.kind == "yes or no" and (many or by_column or (is_number(inner) and inner not in (0, 1))):
        return f"The question asks for yes or no, but the result is {got}. Make it one True or False."
    if asked.kind in ("count", "number") and ((many and asked.kind == "count") or isinstance(inner, bool)):
        return f"The question asks for one number, but the result is {got}."
    if asked.kind == "count" and is_number(inner) and inner < 0:
        return f"The question asks for a count, but the result is {inner}."
    if asked.count and asked.count > 1:
        if isinstance(inner, list) and len(inner) > asked.count:
            return f"The question asks for {asked.count} items, but the result has {len(inner)}."
        if isinstance(value, int | float):
            return f"The question asks for {asked.count} items, but the result is the single value {value}."
    return None
