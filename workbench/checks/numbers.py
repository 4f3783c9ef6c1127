"""Whether every number in a model's prose comes from a result, with its sign."""

import bisect
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

NEARBY = 60  # characters on each side of a number that can qualify it
ROUGHEST = 0.1  # the share by which "about 400" may be off

_DIGITS = r"(?:\d{1,3}(?:,\d{3}){1,9}(?!\d)|\d+)(?:\.\d+)?(?:e[+-]?\d{1,2}(?!\d))?"
_NUMBER = re.compile(
    rf"({_DIGITS})( ?(?:(?:percent|thousand|million|billion|bn|k|m)(?![a-z])|%|[百千]?[万萬億亿]|千|兆))?"
)
_SCALES = {"": 1, "%": 0.01, "percent": 0.01, "k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6, "bn": 1e9}
_SCALES |= {"billion": 1e9, "百": 1e2, "千": 1e3, "万": 1e4, "萬": 1e4, "億": 1e8, "亿": 1e8, "兆": 1e12}
_UNITS = ("", "%", "percent", "m", "k")  # a result may be in percent, metres or kelvin already

# A hyphen after a word or a number joins, as in 2024-03, 10%-20% and S-01.
_MINUS = re.compile(r"(?:(?<![a-z\d%-])[-–]|[−▲△]|minus |negative |マイナス|负)[$€£¥]?$")
_ABOUT = r"about|around|roughly|approximately|approx\.|some|close to|~|≈|約|约|およそ|ほぼ|大概"
_OVER, _UNDER = r"over|more than|above|at least|超过", r"nearly|almost|under|less than|近"
_LEAD = rf"(?:(?:{_ABOUT}|{_OVER}|{_UNDER}) ?)?[$€£¥]?$"  # what may stand between a word and its number
_TRAIL = r"^ ?(?:円|元|件|人|個|ドル|ポイント)?"
_DOWN = (
    r"\b(?:loss(?:es)?|lost|deficit|shortfall|fell|fall(?:s|en|ing)?|drop(?:s|ped)?|declin(?:e[ds]?|ing)|down"
    r"|decreas(?:e[ds]?|ing)|shr[aiu]nk|lower|less|fewer|below)\b|赤字|損失|[減减]少?|低下|下落|下降|亏损|虧損"
)
_UP = (
    r"\b(?:profits?|gain(?:s|ed)?|surplus|rose|ris(?:es?|en|ing)|gr[eo]w(?:s|n|th)?|increas(?:e[ds]?|ing)|up"
    r"|higher|above|positive)\b|黒字|利益|[増增][加长]?|上[昇升]|盈利|利润"
)
_SIGNLESS = r"negativ|invers|differ|\bgap\b|\bapart\b|[負负差]|下回|[低少下]"  # the words carry the sign, or need none
_LEVEL = rf"\b(?:to|from|at) {_LEAD}|[至到]$"
_CLAUSE_END = r"[;。、\n]|[.,](?!\d)|\b(?:and|while|whereas|but)\b"


@dataclass(frozen=True)
class _Written:
    """A number in a text, with the rest of its clause."""

    text: str
    digits: str  # of its last part: the 8000 of 43万8000
    unit: str
    leading: float  # what its other parts come to
    before: str
    after: str

    @property
    def scale(self) -> float:
        return _SCALES.get(self.unit) or _SCALES[self.unit[0]] * _SCALES[self.unit[1]]

    @property
    def size(self) -> float:
        return self.leading + float(self.digits) * self.scale


def foreign_numbers(prose: str, *sources: str) -> list[str]:
    """The numbers in `prose` that are in none of `sources`, even rounded, as a percentage or in millions.

    A number has the sign that it is written with, or that its words imply: "a loss of 5" is -5, "a profit of 5" is not.
    """
    text = re.sub(r"(?m)^[ \t]*\d+[.)] ", "", _plain(prose))  # a list's own numbering
    if not (written := list(_numbers(text))):
        return []
    source = _plain("\n".join(sources))
    known = sorted(set(_values(source)))
    units = {*_UNITS, *(unit for unit in {each.unit for each in written} if unit in source)}
    counts_losses = bool(re.search(_DOWN, source.replace("_", " ")))

    def is_known(number: _Written) -> bool:
        ranges = [_range(number, number.scale)]
        if number.unit in units and not number.leading:
            ranges.append(_range(number, 1))
        signed = (sorted((sign * low, sign * high)) for sign in _signs(number, counts_losses) for low, high in ranges)
        return any(bisect.bisect_left(known, low) < bisect.bisect_right(known, high) for low, high in signed)

    return [number.text for number in written if not is_known(number)]


def _values(source: str) -> Iterator[float]:
    for match in _NUMBER.finditer(source):
        start, value = match.start(), float(match[1].replace(",", ""))
        # The first test only saves time: a result may hold a million numbers.
        signed = source[start - 1 : start] not in " [:," and _MINUS.search(source, max(0, start - 2), start)
        yield -value if signed else value
        if match[2] and match[2].strip() not in _UNITS:
            yield (-1 if signed else 1) * _Written("", str(value), match[2].strip(), 0, "", "").size


def _numbers(text: str) -> Iterator[_Written]:
    start, leading = None, 0.0
    for match in _NUMBER.finditer(text):
        start = match.start() if start is None else start
        before = re.split(_CLAUSE_END, text[max(0, start - NEARBY) : start].replace("approx.", "about"))[-1]
        after = re.split(_CLAUSE_END, text[match.end() : match.end() + NEARBY])[0]
        unit = (match[2] or "").strip()
        number = _Written(text[start : match.end(1)], match[1].replace(",", ""), unit, leading, before, after)
        if not unit.isascii() and after[:1].isdecimal():  # 43万8000 goes on
            leading = number.size
        else:
            yield number
            start, leading = None, 0.0


def _signs(number: _Written, counts_losses: bool) -> tuple[int, ...]:
    """Those that the number may have in the result. A result that `counts_losses` may give one as a positive amount."""
    before, after = number.before, number.after

    def is_said_to_be(words: str) -> bool:
        return bool(
            re.search(rf"(?:{words})(?: of | by | |は|が|了|为)?{_LEAD}", before)
            or re.search(rf"{_TRAIL}の?(?:{words})", after)
        )

    if _MINUS.search(before):
        return (-1,)
    if re.search(_LEVEL, before):  # "fell to 5"
        return (1,)
    if is_said_to_be(_DOWN):
        # "Less than 5" and "below 5" compare; they say nothing of a sign.
        return (-1, 1) if counts_losses or re.search(r"(?:less than|below) \W?$", before) else (-1,)
    if is_said_to_be(_UP) and "negativ" not in before:
        return (1,)
    return (-1, 1) if re.search(f"{_DOWN}|{_SIGNLESS}", f"{before} {after}") else (1,)


def _range(number: _Written, scale: float) -> tuple[float, float]:
    """The values of which the number is an honest rounding."""
    mantissa, _, exponent = number.digits.partition("e")
    size = number.leading + float(number.digits) * scale
    slack = 0.5000001 * 10.0 ** (int(exponent or 0) - len(mantissa.partition(".")[2])) * scale
    significant = mantissa.rstrip("0")
    zeros = len(mantissa) - len(significant) if number.digits.isdecimal() else 0
    step = 2 * slack * 10.0 ** min(zeros, 15)

    def is_hedged(before: str, after: str) -> bool:
        return bool(re.search(rf"(?:{before}) ?\W{{0,2}}$", number.before) or re.search(_TRAIL + after, number.after))

    below = above = 0.0
    if is_hedged(_OVER, "(?:超|以上|余|強|多)"):
        above = step
    elif is_hedged(_UNDER, "(?:弱|近く)"):
        below = step
    elif is_hedged(_ABOUT, "(?:ほど|程度|前後|左右)"):
        below = above = step / 2
    elif (len(significant) >= 3 or number.leading) and not re.fullmatch(r"(?:19|20)\d0", number.text):
        below = above = step / 2  # 438,000 is plainly rounded; 20 and the year 2020 are not
    return size - max(slack, min(below, ROUGHEST * size)), size + max(slack, min(above, ROUGHEST * size))


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()
