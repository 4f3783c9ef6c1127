"""Dates as people write them: in any order, with month names, 年月日 or an imperial era, with or without a time."""

import re
from datetime import datetime, timedelta
from typing import NamedTuple

from workbench.catalog.values.zones import ZONE, shift_of

ORDERS = ("ymd", "dmy", "mdy")

_ERA_STARTS = {"明治": 1868, "大正": 1912, "昭和": 1926, "平成": 1989, "令和": 2019}
_ERAS = {
    spelling: start
    for (name, start), letter in zip(_ERA_STARTS.items(), "MTSHR", strict=True)
    for spelling in (name, name[0], letter)
}
ERA = "|".join(sorted(_ERAS, key=len, reverse=True))
_MONTH_NAMES = (  # English, German, French and Spanish
    "jan january januar jän janvier janv enero ene",
    "feb february februar février févr febrero",
    "mar march märz mär mrz mars marzo",
    "apr april avril avr abril abr",
    "may mai mayo",
    "jun june juni juin junio",
    "jul july juli juillet juil julio",
    "aug august août agosto ago",
    "sep sept september septembre septiembre",
    "oct october okt oktober octobre octubre",
    "nov november novembre noviembre",
    "dec december dez dezember décembre déc diciembre dic",
)
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_LAST_SHORT_YEAR = 68  # POSIX: 68 is 2068 and 69 is 1969

_WEEKDAY = re.compile(
    r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? | ?\([月火水木金土日祝・曜]+\)| ?[月火水木金土日]曜日?", re.I
)
_AFTERNOON = ("pm", "午後", "下午", "오후")
_HALF = "午前|午後|上午|下午|오전|오후"
_CLOCK = re.compile(
    rf"(?:T|,? (?:at )?|(?<=日))(?:(?P<half>{_HALF}) ?)?(?P<hour>\d\d?)[:時](?P<minute>\d\d?)分?"
    rf"(?::?(?P<second>\d\d?)(?:[.,](?P<fraction>\d{{1,9}}))?秒?)? ?(?P<meridiem>[AaPp]\.? ?[Mm]\.?|{_HALF})?"
    rf" ?(?:\(?(?P<zone>{ZONE})\)?(?: [A-Z]{{3,4}}| \(\D+\))?)?$",
    re.ASCII,
)
_RESPELLED = [
    (re.compile(r"  +| - (?=\d\d?:)|(?<=/\d{4}):(?=\d\d:)"), " "),
    (re.compile(r"( \d\d?)(?= ?[AaPp][Mm]\b)"), r"\1:00"),
    (re.compile(r"(?:Z|[-+]\d\d:\d\d)\[(\w+/[\w/]+)\]$"), r" \1"),
    (re.compile(r" ([ECMP])(?:astern|entral|ountain|acific) ([SD])(?:tandard|aylight) Time$"), r" \1\2T"),
    (re.compile(r" ET$"), " America/New_York"),
    (re.compile(r" PT$"), " America/Los_Angeles"),
    (re.compile(r"^(\d{4})(?:년|\.) ?(\d\d?)(?:월|\.) ?(\d\d?)[일.](?= |$)"), r"\1-\2-\3"),
    (re.compile(r"^(Mo|Di|Mi|Do|Fr|Sa|So)\.?,? | Uhr$"), ""),
    (re.compile(r"(\d時)$"), r"\g<1>0分"),
    (re.compile(r"^([A-Za-z]{3} +\d\d?) (\d\d:\d\d:\d\d(?: \S+)?) (\d{4})$"), r"\1 \3 \2"),  # C's ctime
    (re.compile(r" (\d\d)\.(\d\d)\.(\d\d(?:\.\d+)?(?: [AP]M)?)$"), r" \1:\2:\3"),
]
_TWO_FIGURES = re.compile(r"\d\D+\d")  # every date has them, and few codes do
_NUMERIC = re.compile(r"(\d{4}|\d\d?)([-/.])\2? ?(\d\d?)\2 ?(\d{4}|\d\d?)", re.ASCII)
_JAPANESE = re.compile(rf"(?:({ERA})\.? *(\d\d?|元)|(\d{{4}})) *[-/.年] *(\d\d?) *[-/.月] *(\d\d?) *日?", re.ASCII)
_DAY, _MONTH, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-zäéû]{3,10})", r"(?P<year>\d{4}|\d\d)"
_NAMED = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        rf"{_DAY}[-/. ]*{_MONTH}[-/., ]*{_YEAR}",
        rf"{_MONTH}[-/. ]+{_DAY}[-/., ]+{_YEAR}",
        rf"(?P<year>\d{{4}})[-/. ]{_MONTH}[-/. ]{_DAY}",
    )
]

Fields = dict[str, tuple[int, int, int]]  # year, month and day under each order that may be meant


class Date(NamedTuple):
    values: dict[str, datetime]  # under each order that fits; in UTC where there is a zone
    traits: frozenset[str]
    zone: str | None  # as it is written


def parse_date(text: str) -> Date | None:
    """Reads text that is stripped and in NFKC form. `03/04/2024` has two values, and its column decides."""
    if not _TWO_FIGURES.search(text):
        return None
    traits: set[str] = set()
    if not _NUMERIC.fullmatch(text):
        text = _respelled(_WEEKDAY.sub("", text))
    since_midnight, zone = timedelta(), None
    if clock := _CLOCK.search(text):
        if (time := _time(clock)) is None:
            return None
        text = text[: clock.start()]
        since_midnight, zone = time, clock["zone"]
        if (clock["fraction"] or "")[6:].strip("0"):
            traits.add("nanoseconds")
    values = {}
    for order, (year, month, day) in _fields(text, traits).items():
        try:
            moment = datetime(year, month, day) + since_midnight
            values[order] = moment - shift_of(zone, moment) if zone and 1 < year < 9999 else moment
        except (ValueError, OverflowError, KeyError):
            continue
    return Date(values, frozenset(traits), zone) if values else None


def _respelled(text: str) -> str:
    for pattern, usual in _RESPELLED if not _NUMERIC.fullmatch(text) else ():
        text = pattern.sub(usual, text)
    return text


def _time(clock: re.Match[str]) -> timedelta | None:
    hour, minute, second = int(clock["hour"]), int(clock["minute"]), int(clock["second"] or 0)
    if (half := clock["meridiem"] or clock["half"]) and hour <= 12:
        hour = hour % 12 + (12 if re.sub("[. ]", "", half.lower()) in _AFTERNOON else 0)
    if hour > 24 or minute > 59 or second > 59:  # weather records end their day at 24:00
        return None
    microsecond = int((clock["fraction"] or "").ljust(6, "0")[:6])
    return timedelta(hours=hour, minutes=minute, seconds=second, microseconds=microsecond)


def _fields(text: str, traits: set[str]) -> Fields:
    if numeric := _NUMERIC.fullmatch(text):
        return _numeric_fields(numeric, traits)
    if japanese := _JAPANESE.fullmatch(text):
        era, era_year, year, month, day = japanese.groups()
        if era:
            traits.add("era")
            year = _ERAS[era] - 1 + (1 if era_year == "元" else int(era_year))
        return dict.fromkeys(ORDERS, (int(year), int(month), int(day)))
    for pattern in _NAMED:
        if (named := pattern.fullmatch(text.lower())) and named["month"] in _MONTHS:
            return dict.fromkeys(ORDERS, (_year(named["year"], traits), _MONTHS[named["month"]], int(named["day"])))
    return {}


def _numeric_fields(numeric: re.Match[str], traits: set[str]) -> Fields:
    first, separator, middle, last = numeric.groups()
    if len(first) == 4:
        return dict.fromkeys(ORDERS, (int(first), int(middle), int(last)))
    if separator == ".":
        if len(last) < 4 and len(first + middle + last) < 6:
            return {}  # a version or a section: 1.2.10
        traits.add("dotted")
    traits.add("ordered")
    fields = {}
    if len(first) == 2 and len(last) <= 2:
        fields["ymd"] = (_year(first, traits), int(middle), int(last))
    if len(last) > 1:
        year = _year(last, traits)
        fields |= {"dmy": (year, int(middle), int(first)), "mdy": (year, int(first), int(middle))}
    return fields


def _year(digits: str, traits: set[str]) -> int:
    if len(digits) == 4:
        return int(digits)
    traits.add("short year")
    return int(digits) + (2000 if int(digits) <= _LAST_SHORT_YEAR else 1900)
