"""What a row's label says of its role. A label alone seldom decides: "Total Recall" is a film, Total an oil company."""

import re
import unicodedata
from enum import IntEnum
from functools import lru_cache


class Says(IntEnum):
    """How firmly a label says that its row is a total; or else, what it says."""

    NOTHING = 0
    STATISTIC = 1
    RATIO = 2  # or a median: a figure about other rows
    BALANCE = 3
    MEMO = 4
    POSSIBLE = 5
    LIKELY = 6
    CERTAIN = 7


LONGEST = 120
# A quick test for Arrow, which every label below passes.
HINT = (
    r"tota|sum|\ball\b|overall|gesamt|zusammen|ensemble|^world$|[計计総全]|합계|итого|^\*+( |$)|balance|saldo|solde"
    r"|forward|\b[bc]/[fd]\b|ergebnis|kontostand|likutis|остаток|余额"
    r"|繰越|残高|再掲|うち|of which|thereof|davon|darunter|change|margin|median|中央値|前[年月期]|構成比|増減率"
)

# These are compared with the bare label: without spaces, brackets and closing punctuation.
_CERTAIN = re.compile(
    r"(grand|sub-?|overall)totals?|[総合小]?計|総合計|総数|総額|全国計?|全国(合計|平均)|insgesamt|zusammen|(gesamt|zwischen)?summe"
    r"|\d*(全国|総数|合計|総計)[a-z]*"  # with a code before it, or its English or a footnote's letter after
    r"|gesamt(ergebnis)?|totalgénéral|totalgeneral|sous-total|合[計计]金?[額额]|合计|总计|小计|합계|итого"
)
_LIKELY = re.compile(
    r"totals?|totale|totaal|sum|all|overall|全体|([都道府県市区町村郡日週月年]|男女)計|ensemble|\*{1,4}"
)
_MEAN = re.compile(r"average|avg|mean|平均値?|durchschnitt|mittelwert")
_STATISTIC = re.compile(
    rf"{_MEAN.pattern}|median|min(imum)?|max(imum)?|s[de]m?|st(an)?d(ard)?(dev(iation)?|error)?|stdev|count|n"
    r"|最[大小高低]値?|中央値|標準偏差|(対?前[年月期]度?(同[月期])?[比差]|構成比|割合|増減[率数]|share|change|anteil)%?"
)
_BALANCE = re.compile(
    r"(opening|closing|beginning|starting|ending|previous)(cash|account|ledger)?balance((as)?(of|at|on).*)?|balance[bc]/[fd]"
    r"|(balance)?(brought|carried)forward|balanceforward|(ancien|nouveau)solde|solde(initial|final|précédent)"
    r"|(anfangs|end|schluss|begin|eind|alg|lõpp|ingående|utgående)saldo|(alter|neuer)(kontostand|saldo)"
    r"|saldo(ini[cz]iale?|finale?|anterior|ac?tual|początkowe|końcowe)|likutis(pradžiai|pabaigai)"
    r"|(входящий|исходящий)остаток|期[初末]余额"
    r"|[前次翌][月期年頁葉]度?(より|へ)?繰越金?|繰越(残高)?|(期首|期末|月初|月末)残高"
)
# These are compared with the whole label. Each has one group, for what the total is the total of.
_WORDED = (
    re.compile(r"(?:(?:sub-?|grand )?total[es]?|sum of|summe|合計|総数|総計|小計)(?: for| of|:)?[ (:](.+)", re.I),
    re.compile(r"(.+?)[ ,(:-]+(?:(?:sub-?)?totals?|insgesamt|zusammen|gesamt|summe|ergebnis)\)?", re.I),
    re.compile(r"(.+?) ?(?:[合小総总][計计]|集計|総数|(?<![時会設統家推温度圧量])計)"),
    re.compile(r"((?:all |合計|総数|総計).+|world)", re.I),
    re.compile(r"\*{1,4} (.+)"),  # as SAP marks them
)
_MEMO = re.compile(r".*再掲.*|累計|\W*(うち[ 、,)一-鿿].*|(of which|thereof|davon|darunter)\b.*)", re.I)
RESULT = (
    r"\b(net|gross|income|profit|loss|earnings|ebit\w*|surplus|r[eé]sult(at|ado)?)\b|利[益润]|損益|差引|収支"
    r"|ergebnis|überschuss|gewinn"
)
_ONLY_A_RESULT = re.compile(r"(gross|net|operating)(profit|income|loss|earnings)|ebit(da)?|(売上総|営業|経常|純)利益")
_SUMMARY = re.compile(
    r"(?<!above )(?<!below )\b(average|avg|mean|median|target|benchmark|(standard|margin of) error|rse|moyenne"
    r"|promedio)\b|confidence interval|durchschnitt|mittelwert|平均|目標|標準誤差"
)
_REMAINDER = re.compile(r"\W*(other|unknown|rest|misc|none|not |no |blank|sonstig|übrig|autre|otro)")
_RATIO = re.compile(
    r"(percent(age)?|%)change.{0,12}|.{0,40}margin\(?%\)?|対?前[年月期]度?(同[月期])?[比差].{0,9}|構成比.{0,9}|増減率.{0,9}"
    r"|median|中央値"
)
_TURNOVER = re.compile(
    r"turnover|umsatz|umsätze|movements?|apyvarta|käive|обороты?|total(debit|credit|deposit|withdrawal|payment)s?"
)
_DECORATION = re.compile(r"\[note ?\d+\]|[⁰¹²³⁴-⁹⁾\s:：.…*％()（）【】〔〕<>\[\]]|\d\)")


@lru_cache(maxsize=4_096)
def says(label: str) -> Says:
    if len(label) > LONGEST:
        return Says.NOTHING
    bare = _bare(label)
    if _CERTAIN.fullmatch(bare):
        return Says.CERTAIN
    if _LIKELY.fullmatch(bare or label.strip()):
        return Says.LIKELY
    if _BALANCE.fullmatch(bare):
        return Says.BALANCE
    if _MEMO.fullmatch(_plain(label)):
        return Says.MEMO
    if any(pattern.fullmatch(_plain(label)) for pattern in _WORDED):
        return Says.POSSIBLE
    if _RATIO.fullmatch(bare):
        return Says.RATIO
    return Says.STATISTIC if _STATISTIC.fullmatch(bare) else Says.NOTHING


def group_name(label: str) -> str:
    """What a total is the total of: `Income` for `Total for Income`, and nothing for `Subtotal`."""
    firmness = says(label)
    if firmness != Says.POSSIBLE:
        return "" if firmness > Says.POSSIBLE else label
    worded = next(filter(None, (pattern.fullmatch(_plain(label)) for pattern in _WORDED)))
    name = worded[1].strip(" :")
    return name.removesuffix(")") if "(" not in name else name


def may_be_a_name(label: str) -> bool:
    """Whether a label that may be a total's reads as well as a name, like `Total Recall` and `All Saints`."""
    return is_common_word(label) or bool(re.match(r"(?i)(total|all) (?!for |of |[-–:(])|\* |target$", label))


def is_explicit(label: str) -> bool:
    """Whether a label says outright that it is a total, as `Total: Account` does."""
    return not may_be_a_name(label) and bool(re.match(r"(?i)total|.* total$|(合計|総計|summe|gesamt) ?[:：]", label))


def is_common_word(label: str) -> bool:
    """Whether a label that may name a total is as often an ordinary value."""
    return _bare(label) in ("all", "sum", "overall", "world", "ensemble", "全国", "")


def is_grand_total(label: str) -> bool:
    return _bare(label) in ("grandtotal", "総計", "总计", "gesamtergebnis", "totalgénéral", "totalgeneral")


def is_mean(label: str) -> bool:
    return bool(_MEAN.fullmatch(_bare(label)))


def is_summary(label: str) -> bool:
    return len(label) <= LONGEST and bool(_SUMMARY.search(label.lower()))


def is_remainder(label: str) -> bool:
    return bool(_REMAINDER.match(label[:LONGEST].lower()))


def is_only_a_result(label: str) -> bool:
    """Whether a label names a result and never an item, as `Net income` does and `Interest income` does not."""
    return bool(_ONLY_A_RESULT.fullmatch(_bare(label).replace("_", "")))


def is_result(label: str) -> bool:
    return bool(re.search(RESULT, label.replace("_", " "), re.IGNORECASE))


def is_part(label: str) -> bool:
    """Whether a memo row says that it is a part of one above it."""
    return not restates(label) and "累計" not in label


def restates(label: str) -> bool:
    """Whether memo rows under this label repeat rows from anywhere, and not parts of the one above."""
    return "再掲" in label


def is_turnover(label: str) -> bool:
    return bool(_TURNOVER.fullmatch(_bare(label)))


def _bare(label: str) -> str:
    return _DECORATION.sub("", label.lower())


def _plain(label: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", label).split()).rstrip(":")
