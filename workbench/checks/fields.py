"""Answer formats that fixed code can meet and check: named fields (`@name[value]`), a template, a number or a name."""

import re
from collections import Counter
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

_FIELD = re.compile(r"@(\w++)\[((?:[^\[\]]++|\[[^\[\]]*+\])*+)\]?")
_DIGIT_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_PLACES = re.compile(rf"\b(\d|{'|'.join(_DIGIT_WORDS)}) decimals?\b|小数点?(?:以下)?第?(\d)[桁位]まで", re.IGNORECASE)
_ONE_NUMBER = re.compile(
    r"(?:just |only )?(?:an? |one |the )?(?:single |plain )?(?:number|integer|float)(?: only)?"
    r"(?:,? (?:rounded to|with|to) \w+ decimals?(?: places?)?)?\.?|round(?:ed)? to \w+ decimals?(?: places?)?\.?"
    r"|(?:数値|数字|整数)(?:のみ|だけ)?で?",
    re.IGNORECASE,
)
_ONE_NAME = re.compile(
    r"(?i)(?:just |only )?(?:an? |one |the )?(?:single )?(?:word|name)(?: only)?\.?|名前(?:のみ|だけ)"
)
_EITHER = re.compile(r"(?i)\b(?:if|otherwise|or)\b")
_PLACEHOLDER = re.compile(r"<[^<>]++>|\{\w++\}")


def parse_fields(text: str) -> dict[str, str]:
    """Each `@name[…]` of a format or an answer. The first of a name counts."""
    fields: dict[str, str] = {}
    for name, inside in _FIELD.findall(text):
        fields.setdefault(name, inside)
    return fields


def missing_fields(answer_format: str, value: Any) -> list[str]:
    """The format's fields that `value` lacks. One is enough where the format offers alternatives."""
    wanted = parse_fields(answer_format)
    found = _as_fields(wanted, value)
    alternatives = any(_EITHER.search(text.rpartition("\n")[2]) for text in answer_format.split("@")[:-1])
    return [] if alternatives and found else [name for name in wanted if name not in found]


def fill(answer_format: str, value: Any) -> str | None:
    """`value` in the format, or None where fixed code cannot do that."""
    if wanted := parse_fields(answer_format):
        if missing_fields(answer_format, value):
            return None
        found = _as_fields(wanted, value)
        places = _places_by_field(wanted, answer_format)
        return "\n".join(f"@{name}[{_written(item, places[name])}]" for name, item in found.items())
    if type(value) in (int, float) and _ONE_NUMBER.fullmatch(answer_format.strip()):
        return _written(value, 0 if re.search("(?i)integer|整数", answer_format) else _places(answer_format))
    if isinstance(value, str):
        parts = _PLACEHOLDER.split(answer_format.strip())
        if len(parts) > 1 and any(parts) and _fits(value, parts):
            return value
        if _ONE_NAME.fullmatch(answer_format.strip()) and len(value.split()) == 1:
            return value
    return None


def _as_fields(wanted: dict[str, str], value: Any) -> dict[str, Any]:
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict):
        value = value[0]
    given = parse_fields(value) if isinstance(value, str) else value if isinstance(value, dict) else {}
    given = {key.removeprefix("@"): item for key, item in given.items()}
    counts = Counter(wanted.values())
    unique = {name: inside for name, inside in wanted.items() if counts[inside] == 1}
    found = {name: given[key] for name in wanted for key in (unique.get(name, name), name) if key in given}
    if not found and len(wanted) == 1:
        return dict.fromkeys(wanted, next(iter(given.values())) if len(given) == 1 else value)
    return found


def _fits(text: str, parts: list[str]) -> bool:
    """Whether `text` is `parts` with something between each two of them."""
    if not (text.startswith(parts[0]) and text.endswith(parts[-1])) or text.count("\n") > "".join(parts).count("\n"):
        return False
    end = len(parts[0])
    for part in parts[1:-1]:
        if (start := text.find(part, end + 1)) < 0:
            return False
        end = start + len(part)
    return end < len(text) - len(parts[-1])


def _places_by_field(wanted: dict[str, str], answer_format: str) -> dict[str, int | None]:
    """The decimals of the first clause that names the field or its placeholder; else those that all clauses share."""
    said: dict[str, int | None] = {}
    for clause in re.split(r"[\n;]|\.\s|, (?:and |while )(?=[\"'])", answer_format):
        prose = _FIELD.sub("", clause) if len(parse_fields(clause)) > 1 else clause
        if (places := _places(prose)) is not None:
            words = set(re.findall(r"\w+", prose))
            for name in wanted.keys() - said.keys():
                if name in words or wanted[name] in words or (" " in wanted[name] and wanted[name] in prose):
                    said[name] = places
    return dict.fromkeys(wanted, _places(answer_format)) | said


def _places(text: str) -> int | None:
    said = {(word or digit).lower() for word, digit in _PLACES.findall(text)}
    places = {_DIGIT_WORDS.get(word) or int(word) for word in said}
    return places.pop() if len(places) == 1 else None


def _written(value: Any, places: int | None) -> str:
    if isinstance(value, list):
        return ", ".join(_written(item, places) for item in value)
    if isinstance(value, dict):
        return str(
            {k: round(v, places) if isinstance(v, float) and places is not None else v for k, v in value.items()}
        )
    if isinstance(value, float) and places is not None and abs(value) < 1e15:
        return f"{Decimal(repr(value)).quantize(Decimal(10) ** -places, ROUND_HALF_UP) + 0:f}"
    return str(value)
