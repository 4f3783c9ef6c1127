"""What a question's own words say about its answer, in English and Japanese. Where they are unclear, nothing."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

Kind = Literal["yes or no", "count", "number", "name", "list"]

_WORDS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_N = rf"(\d{{1,3}}|{'|'.join(_WORDS)})"
_HIGH = "top|highest|largest|biggest|greatest|most|maximum|longest|heaviest"
_HIGH += "|上位|トップ|最大|最高|最多|(?:最も|一番)(?:高|多|大|売れて[い]?る)"
_LOW = "bottom|lowest|smallest|least|fewest|minimum|shortest|cheapest"
_LOW += "|下位|ワースト|最小|最低|最少|(?:最も|一番)(?:低|少|小|安)"
# Whether these are at the high or the low end depends on the column.
_EITHER = "best|worst|first|last|oldest|youngest|newest|earliest|latest|recent|fastest|slowest|rank|ranked|negative"
# "The biggest drop" is the lowest change or the highest loss, and "the most affordable" has the lowest price.
_EITHER += "|drops?|dropped|declin[a-z]+|decreas[a-z]+|falls?|fell|loss|losses|lost|reduc[a-z]+|shr[aiu]nk[a-z]*|dips?"
_EITHER += (
    "|deficit|shortfall|gap|below|behind|underperform[a-z]*|affordable|inexpensive|economical|efficient|consistent"
)
_EITHER += "|stable|reliable|accurate|punctual|similar|rare|un(?!it|iq|iv|ion)[a-z]{4,20}|closest"
_EITHER += "|減|下落|低下|落ち|赤字|損失|手頃|安定"
_END = r"(?:\w{2,20}est|most|least|high|low|best|worst)"
_ORDER = (
    r"\b(?:rank(?:s|ed|ing)?|sort(?:ed)?(?! of)|order(?:ed)? (?:by|from)|in (?:\w{1,20} )?order)\b"
    r"|ascending|descending|^order\b|順|ランキング|並べ"
    rf"|\b{_END} (?:first\b|(?:\w{{1,20}} )?to (?:the )?{_END}\b)"
)
_CHART = r"""(?<!each )(?<!per )plot(?!["'])|chart|histogram|heatmap|visuali[sz]e|draw|a graph"""
_CHART += "|グラフ|図示|可視化|ヒストグラム|散布図"
_GROUPED = r"\b(?:each|per|every|by|across|respectively|for all|breakdown)\b|各|ごと|毎|別|それぞれ"
_BREAKDOWN = (
    r"\b(?:each|breakdown|trend|over time|^compare|^(?:show |the |me )*(?:dai|week|month|quarter|year)ly)\b"
    r"|(?<!ed)(?<!en) by (?![\d\"'])|^(?!what|how)\D* per \w++\W*+$"
    r"|各|ごと|毎|(?<![性区種個特識])別|それぞれ|推移|内訳|比べて|比較して"
)
_ONE_THING = r"^(?:which|who|when|where)\b|どこ|どれ|どの|誰|いつ"
_EXPLANATION = (
    r"why|explain|interpret|what (?:explains|caused|drove|is behind)"
    r"|なぜ|どうして|説明して|理由を|考察|解釈して|[たる](?:理由|原因|要因)"
)
_SECOND_PART = (
    r"[?？][^?？\n]*+[?？]"
    r"|\b(?:and|also|if so|if yes),? (?:what|which|who|how|is|are|by|list|give|name|tell|show|its|their)\b"
    r"|[?？.。]\s*+(?:also|what|which|list|identify|show|give|report|calculate)\b"
    r"|また|および|さらに|\n"
)


@dataclass(frozen=True)
class Asked:
    kind: Kind | None = None
    count: int | None = None  # of a list's items
    end: Literal["high", "low"] | None = None  # of a ranking
    chart: bool = False
    explanation: bool = False
    several: bool = False  # it has more than one part
    breakdown: bool = False  # it wants a figure for every group


def read_question(question: str) -> Asked:
    text = unicodedata.normalize("NFKC", question).lower().strip()
    chart = _has(_CHART, text)
    explanation = _has(_EXPLANATION, text)
    several = re.search(_SECOND_PART, text) is not None
    if chart or explanation or several:
        return Asked(chart=chart, explanation=explanation, several=several)
    ranking = re.sub(r"at (?:least|most)|top(?= \w+ (?:with|by) the (?:lowest|least|fewest|smallest))", "", text)
    high, low = _has(_HIGH, ranking), _has(_LOW, ranking)
    end: Literal["high", "low"] | None = None if high == low or _has(_EITHER, text) else "high" if high else "low"
    extreme = f"(?:{_HIGH}|{_LOW}|best|worst|oldest|youngest)"
    counted = re.search(
        rf"^(?:list|what are|which are|who are|name|show|give me)(?: the)? (?:{extreme} {_N}\b(?! ?%| percent)|{_N} )"
        r"|(?:上位|下位|トップ|ワースト) ?(\d{1,3})(?![\d%])",
        text,
    )
    kind = _kind(text, grouped=re.search(_GROUPED, text) is not None)
    if counted and kind is None and not re.search(r"\b(?:each|per|every)\b|各|ごと|毎|別|合計|平均|割合", text):
        word = next(group for group in counted.groups() if group)
        return Asked("list", int(word) if word.isdigit() else _WORDS.index(word) + 2, end)
    ranked = high or low or _has(r"best|worst|first|last", text)
    breakdown = not (kind or ranked or re.search(_ONE_THING, text)) and re.search(_BREAKDOWN, text) is not None
    return Asked(kind or ("list" if text.startswith("list ") else None), None, end, breakdown=breakdown)


def asks_for_order(question: str) -> bool:
    return re.search(_ORDER, unicodedata.normalize("NFKC", question).lower().strip()) is not None


def asks_for_share(question: str) -> bool:
    text = unicodedata.normalize("NFKC", question).lower()
    return _has("shares?|proportions?|rates?|割合|率", text) and not re.search(r"percent|%|パーセント|between 0", text)


def _kind(text: str, *, grouped: bool) -> Kind | None:
    alternatives = re.search(r"\bor\b(?! (?:false|no|not|more|less|equal|higher|lower|above|below))", text)
    command = re.match(r"(?:do|have) (?:an?|me|some|this|the following)\b", text) and not text.endswith("?")
    if re.match(r"(?:is|are|was|were|does|do|did|has|have) (?!you\b)", text) and not (alternatives or command):
        return "yes or no"
    if re.search(r"(?:あり|い|存在し)ますか", text) and not re.search(r"何|いく[つら]|ど[のれこち]|誰|いつ", text):
        return "yes or no"
    if grouped:
        return None
    if re.match(r"how many\b|what is the (?:total )?number of\b", text) or re.search(r"何[件人個社回]", text):
        return "count"
    if re.match(r"what(?: is|'s| was) the (?:average|mean|median|sum|total|standard deviation|percentage)\b", text):
        return "number"
    return "name" if re.match(r"who (?:is|was|has|had)\b|which \w+(?: \w+)? (?:is|was|has|had)\b", text) else None


def _has(words: str, text: str) -> bool:
    return re.search(rf"(?<![a-z])(?:{words})(?![a-z])", text) is not None
