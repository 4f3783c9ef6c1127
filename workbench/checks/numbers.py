"""Whether every number in a model's prose comes from a result."""

import bisect
import re
import unicodedata

_NUMBER = re.compile(r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:e[+-]?\d+)?")
_SCALES = {
    "%": 0.01,
    "k": 1e3,
    "thousand": 1e3,
    "m": 1e6,
    "million": 1e6,
    "billion": 1e9,
    "千": 1e3,
    "万": 1e4,
    "億": 1e8,
}
_SCALE = re.compile(rf" ?({'|'.join(sorted(_SCALES, key=len, reverse=True))})(?![a-z])")


def foreign_numbers(prose: str, *sources: str) -> list[str]:
    """The numbers in `prose` that are in none of `sources`, even rounded, as a percentage or in millions."""
    known = sorted({float(n.replace(",", "")) for source in sources for n in _NUMBER.findall(_plain(source))})
    text = re.sub(r"(?m)^\s*\d+[.)] ", "", _plain(prose))  # a list's own numbering
    foreign = []
    for match in _NUMBER.finditer(text):
        number = float(match[0].replace(",", ""))
        slack = 0.5000001 * 10.0 ** -len(match[0].partition(".")[2])
        suffix = _SCALE.match(text, match.end())
        # A result may be in percent, metres or kelvin already; in millions only if it says so.
        as_it_is = not suffix or suffix[1] in ("%", "m", "k") or any(suffix[1] in _plain(each) for each in sources)
        scales = [1.0] * as_it_is + ([_SCALES[suffix[1]]] if suffix else [])
        ranges = [((number - slack) * scale, (number + slack) * scale) for scale in scales]
        if not any(bisect.bisect_left(known, low) < bisect.bisect_right(known, high) for low, high in ranges):
            foreign.append(match[0])
    return foreign


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()
