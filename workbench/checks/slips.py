"""Checks for the slips that only the embedded model makes. A hosted model's scripts never meet them."""

import re
from typing import Any

import msgspec

from workbench.catalog.schema import Column
from workbench.checks.fields import parse_fields
from workbench.checks.glimpse import glimpse
from workbench.checks.review import checked
from workbench.checks.usage import named_columns
from workbench.lake.lake import Lake
from workbench.messages.message import Message, message
from workbench.sandbox.finding import Finding
from workbench.sandbox.script import Execution

MOST_IN_A_FIELD = 30
_ROW_NUMBER = re.compile(r"result = df(?:\.loc)?\[[^()]*\]\.idx(?:max|min)\(\)")
_QUANTITY = re.compile(
    r"\b(?:average|mean|median|total|sum of|maximum|minimum|highest|lowest|standard deviation of) (?:the )?"
    r"((?:[a-z]{3,30} ){0,2}?[a-z]{3,30})(?=[?.,]| (?:of|in|for|by|per|among|across|is|was|and)\b|$)"
)
_NO_QUANTITY = re.compile(r"number|count|sum|value|amount|frequen|occur|percent|share|proportion|differen|rows|entries")


def checked_for_slips(query: str, code: str, execution: Execution, answer_format: str | None, lake: Lake) -> Execution:
    """As `checked`, with the findings on the embedded model's slips as well."""
    execution = checked(query, code, execution, answer_format, lake)
    if execution.error or execution.declined:
        return execution
    value = glimpse(execution.value)
    columns = [column for name in execution.loaded for column in lake.tables[name][0][1].columns]
    problems = [
        _row_number(query, code, value),
        _long_field(answer_format or "", value),
        _other_quantity(query, code, columns),
    ]
    findings = [Finding("result", problem, suspicion=True) for problem in problems if problem]
    return msgspec.structs.replace(execution, findings=[*execution.findings, *findings])


def _row_number(question: str, code: str, value: Any) -> Message | None:
    ends_with_one = _ROW_NUMBER.fullmatch(code.rstrip().rpartition("\n")[2])
    if type(value) is int and ends_with_one and not re.search(r"(?i)\brow|index|行", question + code):
        return message("result-row-number")
    return None


def _long_field(answer_format: str, value: Any) -> Message | None:
    for name in parse_fields(answer_format) if isinstance(value, dict) and "list" not in answer_format else []:
        if isinstance(item := value.get(name), list) and len(item) > MOST_IN_A_FIELD:
            return message("result-long-field", field=repr(name), count=len(item))
    return None


def _other_quantity(question: str, code: str, columns: list[Column]) -> Message | None:
    """The quantity is in no column's name or values, and the question names no column of numbers that is used."""
    text = question.lower()
    quantity = lacking_quantity(text, columns)
    used = named_columns([column.name for column in columns if column.type == "number"], code, None) if quantity else []
    if quantity and used and not any(word[:4] in text for name in used for word in _words(name)):
        return message("result-other-quantity", quantity=quantity, column=repr(min(used)))
    return None


def lacking_quantity(question: str, columns: list[Column]) -> str | None:
    found = _QUANTITY.search(question)
    if not found or _NO_QUANTITY.search(found[1]) or not all(column.name.isascii() for column in columns):
        return None
    known = " ".join(text.lower() for column in columns for text in (column.name, *column.frequent))
    words = found[1].split()
    if any(word[:4] in known for word in words):
        return None
    initials = "".join(word[0] for word in words)
    for name in {word for column in columns for word in _words(column.name)}:
        if (len(words) > 1 and initials in name) or any(_abbreviates(name, word) for word in words):
            return None
    return found[1]


def _abbreviates(short: str, word: str) -> bool:
    """As "qty" does "quantity"."""
    letters = iter(word)
    return short[0] == word[0] and all(letter in letters for letter in short)


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}", name) if len(word) > 2]
