"""What a goal's own words tell, where no language model has read it, or one has named only the column."""

import re
from collections.abc import Iterable
from typing import Any

from workbench.catalog.schema import Column
from workbench.errors import InputError
from workbench.messages.message import listed
from workbench.modeling import tables
from workbench.modeling.records import TrainingOptions

_NUMERALS = (
    "one two three four five six seven eight nine ten eleven twelve",
    "一 二 三 四 五 六 七 八 九 十 十一 十二",
)
_NUMBERS = {word: number for words in _NUMERALS for number, word in enumerate(words.split(), 1)}
_UNITS = {
    "business_day": "(?:business|working) day|営業日",
    "hour": "hour|時間",
    "day": "day|日",
    "week": "week|週",
    "quarter": "quarter|四半期",
    "month": "month|[かヶヵカケ箇]?月",
    "year": "year|年",
}
_UNIT = f"(?P<unit>{'|'.join(_UNITS.values())})"
_COUNT = rf"(?P<count>\d{{1,9}}|{'|'.join(_NUMBERS)})"
_SPANS = (
    rf"\b(?:next|coming|upcoming|following) (?:{_COUNT} )?{_UNIT}s?\b",
    rf"\b{_COUNT} {_UNIT}s? (?:ahead|out|forward|forecast)\b",
    rf"(?:今後|向こう|この先|これから|次|先)の? ?{_COUNT} ?{_UNIT}",
    rf"{_COUNT} ?{_UNIT}間?[先後]",
    rf"[来翌]{_UNIT}",
)
_AHEAD = r"\b(?:next|coming) (?:\w+ ){0,2}?(?:hour|day|week|month|quarter|year)|今後|見通し|来期"
_AHEAD += r"|\bforecast.* (?:future|tomorrow|(?:for|through|until) (?:q[1-4]|20\d\d))\b"
_OF_THINGS = r"\b(?:who|which|whether|likely|probability|risk)\b|誰|どの|かどうか|するか|確率|しそう"
_FORECAST = r"\bforecast|見通し"
_EACH = r"\b(?:each|every|per|by) (?:the )?(.+)|(.+?)(?:ごと|毎|別)|各(.+)"
_MONTHS = {"quarter": 3, "year": 12}


def named(goal: str, columns: Iterable[str]) -> list[str]:
    """The columns that it names as the outcome, and not as what that is to be predicted from."""
    before = re.split(r"(?i)\b(?:from|by|using|based on|with|given|for each|per)\b", goal)[0]
    wanted = re.split(r"から|を(?:使|もと|元|基)|に基づ|ごと|別[にの]", before)[-1]
    found = _among(wanted, columns)
    return _among(without_span(wanted), found) if len(found) > 1 else found


def looks_ahead(goal: str) -> bool:
    """Whether it seems to want periods to come, and not an outcome for each row."""
    text = _words(goal)
    return bool(_span(text) or re.search(_AHEAD, text)) and not re.search(_OF_THINGS, text)


def says_forecast(goal: str) -> bool:
    return looks_ahead(goal) and bool(re.search(_FORECAST, _words(goal)))


def without_span(goal: str) -> str:
    """The 3 months of "the next 3 months" name no column `month`."""
    text = _words(goal)
    return text.replace(span[0], " ") if (span := _span(text)) else text


def picks_rows(goal: str, columns: dict[str, Column]) -> str | None:
    """A category that it names, such as one region. A forecast of the whole column would not answer that."""
    text = without_span(goal)
    for name in _among(text, columns):
        text = text.replace(_words(name), " ")
    values = (value for column in columns.values() if column.type == "text" for value in column.frequent)
    return next(iter(_among(text, (value for value in values if len(value) > 2 or not value.isascii()))), None)


def forecast_in(options: TrainingOptions, columns: dict[str, Column]) -> dict[str, Any] | None:
    """The options of the forecast of `options.target` that the goal asks for; None where a model answers it.

    Raises `InputError` where it asks for one, but leaves its horizon, time or series open.
    """
    goal, target = options.goal or "", columns[options.target or ""]
    is_plain = says_forecast(goal)
    is_quantity = target.type == "number" and (target.distinct or 3) > 2
    is_for_model = options.task or options.metric or options.group or options.split or options.costs
    # A column such as `spend_next_month` already holds each row's future.
    if is_for_model or not is_quantity or not looks_ahead(goal) or re.search("next|future|[来翌]", _words(target.name)):
        return None
    others = {name: column for name, column in columns.items() if name != target.name}
    times = [options.time] if options.time else _times(others)
    rest = without_span(goal).replace(_words(target.name), " ")
    times = _among(rest, times) or times
    groups = _groups(rest, [name for name in others if name not in times])
    if not is_plain and (groups is None or not times or any(_is_entity(others[name]) for name in groups)):
        return None
    if not times:
        raise InputError("forecast-goal-undated")
    if len(times) > 1:
        raise InputError("forecast-goal-which-time", names=listed(map(repr, times), 10))
    if groups is None or not (span := _span(_words(goal))):
        raise InputError("forecast-instead")
    count = span.groupdict().get("count") or "1"
    every = next(name for name, unit in _UNITS.items() if re.fullmatch(unit, span["unit"]))
    how = "mean" if re.search(r"\b(?:average|mean)\b|平均", rest) else "sum"
    found = {"time": times[0], "horizon": _NUMBERS.get(count) or int(count), "every": every, "by": groups, "how": how}
    return by_month(found) or found if re.search(r"\bmonthly\b|(?:each|by|per) month|月[次別ご]", rest) else found


def by_month(asked: dict[str, Any]) -> dict[str, Any] | None:
    """The same quarters or years, as months."""
    months = _MONTHS.get(asked["every"])
    return asked | {"every": "month", "horizon": asked["horizon"] * months} if months else None


def _words(text: str) -> str:
    return re.sub(r"[\s_-]+", " ", tables.plain(text)).replace("half year", "6 months").replace("半年", "6か月")


def _among(text: str, names: Iterable[str]) -> list[str]:
    """The names that the text has. `revenue` does not count within `net revenue`, where both are names."""
    text, found = _words(text), []
    for name in sorted(filter(str.strip, names), key=len, reverse=True):
        text, count = re.subn(rf"(?<![a-z\d]){re.escape(_words(name))}(?![a-z\d])", "\0", text)
        found += [name] if count else []
    return found


def _span(text: str) -> re.Match[str] | None:
    return next(filter(None, (re.search(pattern, text) for pattern in _SPANS)), None)


def _groups(text: str, names: list[str]) -> list[str] | None:
    """The columns of "for each shop"; None where those words name no column. `shop` may stand for `shop_id`."""
    text = re.sub(rf"\b(?:each|every|per|by) {_UNIT}", " ", text)
    text = re.sub(rf"{_UNIT}(?:ごと|毎|別)", " ", text)
    if not (each := re.search(_EACH, text)):
        return []
    stems = {re.sub(r" ?(?:id|name|code|名|コード|番号)$", "", _words(name)): name for name in reversed(names)}
    return _among(each[0], names) or [stems[stem] for stem in _among(each[0], stems)] or None


def _is_entity(column: Column) -> bool:
    """Customers and the like, of which a model predicts each, are many."""
    return column.distinct is None or column.distinct > 50


def _times(columns: dict[str, Column]) -> list[str]:
    """Those of dates; else those of periods such as 2024-03."""
    from workbench.forecasting.times import are_periods

    dated = [name for name, column in columns.items() if column.type == "date" or column.holds == "ambiguous dates"]
    labels = {name: column.frequent for name, column in columns.items() if column.type == "text"}
    for name, column in columns.items():
        if column.integer and re.search("year|month|period|ym|[年月]", _words(name)):
            labels[name] = [str(end).removesuffix(".0") for end in (column.min, column.max)]
    return dated or [name for name, texts in labels.items() if texts and are_periods(texts)]
