"""Numbers as people write them: grouped, with a decimal comma, a currency, a unit or an accountant's minus."""

import re
from decimal import Decimal
from typing import NamedTuple

# The digits of a number under each decimal mark. Arrow's regular expressions use these too.
DIGITS = {
    ".": r"(?:[0-9]+|[1-9][0-9]{0,2}(?:[, '][0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})(?:\.[0-9]*)?|\.[0-9]+",
    ",": r"(?:[0-9]+|[1-9][0-9]{0,2}(?:[. '][0-9]{3})+)(?:,[0-9]+)?|,[0-9]+",
}
GROUPING = {".": ", '", ",": ". '"}
EXACT_IN_FLOAT = 2**53

_CODES = "USD|EUR|GBP|JPY|CHF|CNY|RMB|AUD|CAD|NZD|HKD|SGD|INR|KRW|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|RUB"
CURRENCY = rf"(?:US|AU|CA|NZ|HK|[ACRS])?\$|[£€¥₹₩₽₺₪฿]|{_CODES}"
# A list, because digits before just any letters are as often a code ("12A") or a label ("3rd", "4月").
MEASURE = (
    r"[%‰]|kg|mg|µg|μg|lbs?|oz|km|cm|mm|μm|nm|mi|ft|ml|mL|ha|[kMG]Wh?|[kMG]?Hz|[kKMGT]B|hPa|kPa|kcal|ppm|ms|mins?|sec"
    r"|hrs?|hours?|days?|years?|pcs|units?|km/h|m/s|mph|m[23]|km2|°[CF]?|kr|zł|円|ドル|人|件|個|台|本|枚|冊|歳|世帯|トン"
)
_SCALES = {"k": 3, "K": 3, "m": 6, "M": 6, "bn": 9, "B": 9, "千": 3, "万": 4, "百万": 6, "億": 8, "兆": 12}
_NUMBER = re.compile(
    rf"(?P<sign>[-+▲△]?) ?(?P<prefix>{CURRENCY}|\\)? ?(?P<inner_sign>[-+▲△]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?)(?P<exponent>[eE][-+]?[0-9]{1,3})?"
    r"(?(prefix) ?(?P<short_scale>[kKmMB]|bn)?)(?P<scale>[千万億兆]|百万)?"
    rf"(?P<minus>-?)(?: ?(?P<suffix>{CURRENCY}|{MEASURE})| (?P<letter>[gtmlLshWV]))?"
)
_BRACKETED = re.compile(rf"({CURRENCY})? ?\( ?([^-+()]+?) ?\) ?(%|{CURRENCY})?")
_CLOSING_DASH = re.compile(r"^([¥\\] ?[0-9,]+)-$|(?<=[0-9])[.,]--?(?= ?[^-0-9]*$)")  # ¥500- and 12,- € are no debts
_DIGITS = {mark: re.compile(pattern) for mark, pattern in DIGITS.items()}
_PLAIN = {mark: str.maketrans({**dict.fromkeys(GROUPING[mark]), mark: "."}) for mark in DIGITS}
_LOOK_ALIKES = str.maketrans("−–‐’", "---'")
_SIDE = re.compile(r"(?i)^(dr|cr)\.? |(?<![a-z])\(?(dr|cr)\.?\)?$")
_INFINITY = re.compile(r"[-+]?inf(inity)?", re.IGNORECASE)


class Number(NamedTuple):
    values: dict[str, int | float]  # under each decimal mark that fits
    traits: frozenset[str]
    unit: str | None


def parse_number(text: str) -> Number | None:
    """Reads text that is stripped and in NFKC form. `1.234` has two values, and its column decides between them."""
    traits = set()
    text = text.translate(_LOOK_ALIKES) if not text.isascii() else text
    if side := ("r" in text or "R" in text) and _SIDE.search(text):
        return _sided(_SIDE.sub("", text, 1).strip(), (side[1] or side[2]).title())
    if "-" in text[1:]:
        text = _CLOSING_DASH.sub(lambda closed: closed[1] or "", text)
    if bracketed := "(" in text and _BRACKETED.fullmatch(text):
        text = "-" + "".join(bracketed.groups(""))
        traits.add("accounting")
    match = _NUMBER.fullmatch(text)
    if not match:
        infinite = _INFINITY.fullmatch(text)
        return (
            Number(dict.fromkeys(DIGITS, float(text)), frozenset({"fraction .", "fraction ,"}), None)
            if infinite
            else None
        )
    sign = match["sign"] + match["inner_sign"] + match["minus"]
    units = {match["prefix"], match["suffix"], match["letter"]} - {None}
    if len(sign) > 1 or len(units) > 1:
        return None
    digits = match["digits"]
    scale = _SCALES.get(match["short_scale"] or match["scale"], 0)
    values: dict[str, int | float] = {}
    for mark, pattern in _DIGITS.items():
        if pattern.fullmatch(digits) and len(digits) < 400:
            plain = ("-" if sign not in "+" else "") + digits.translate(_PLAIN[mark]) + (match["exponent"] or "")
            values[mark] = _value(plain, scale)
    if not values:
        return None
    traits |= _digit_traits(digits, sign, values)
    if sign in ("▲", "△") or match["minus"]:
        traits.add("accounting")
    if (match["exponent"] or "")[1:].isdigit() and digits.isdigit() and (len(digits) > 1 or "E" in text):
        traits.add("odd exponent")  # no program writes 12E3 for a number
    if scale:
        traits.add("scaled")
    # Shift-JIS has its yen sign where ASCII has the backslash.
    return Number(values, frozenset(traits), units.pop().replace("\\", "¥") if units else None)


def _sided(amount: str, side: str) -> Number | None:
    """As on a bank's statement, a debit is negative."""
    number = parse_number(amount) if amount and not _SIDE.search(amount) else None
    if not number or min(number.values.values()) < 0:
        return None
    values = {mark: -value if side == "Dr" else value for mark, value in number.values.items()}
    return Number(values, number.traits | {side}, number.unit)


def _value(plain: str, scale: int) -> int | float:
    if scale:
        exact = Decimal(plain).scaleb(scale)
        return int(exact) if exact == exact.to_integral() else float(exact)
    return int(plain) if plain.lstrip("-").isdigit() else float(plain)


def _digit_traits(digits: str, sign: str, values: dict[str, int | float]) -> set[str]:
    traits = set()
    if (sign in "+" and digits[0] == "0" and digits[1:2].isdigit()) or (
        sign == "+" and sum(map(str.isdigit, digits)) > 9 and "." not in digits
    ):
        traits.add("code")  # a postcode or a telephone number
    if digits.isdigit() and len(digits) > 3:
        traits.add("ungrouped")
    elif len(values) == 2 and values["."] != values[","]:
        traits.add("two-faced point" if "." in digits else "two-faced comma")
    for mark, value in values.items():
        if any(separator in digits for separator in GROUPING[mark]):
            traits.add(f"grouped {mark}")
        if isinstance(value, float):
            traits.add(f"fraction {mark}")
        elif abs(value) > EXACT_IN_FLOAT:
            traits.add("long" if abs(value) < 2**63 else "too long")
    return traits
