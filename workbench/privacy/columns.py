"""Which columns hold private values: by a mark, by name and the shape of their values, or by the values alone."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from workbench.catalog.schema import Column, File
from workbench.errors import InputError
from workbench.messages.message import listed
from workbench.privacy.patterns import digits, matches, passes
from workbench.privacy.policy import MARKED, Policy
from workbench.privacy.spans import Searched, narrow

SHOWN = "shown"  # the kind of a column whose values are sent even where they look private
PLACEHOLDER = re.compile(r"(?i)n/?a|nan|none|null|unknown|missing|yes|no|true|false|なし|無し?|不明|未登録|[\W0]*")

_LONG = 40  # characters, past which a description or a printout may cut a cell short
_MAY_HOLD = re.compile(r"[@=]|\d{3}\D\d{3}|\d{7}")
_NUMBER = r" ?(?:number|num\b|no\b|nr\b|#|番号)"
_DATE = r"(?!(?:19|20)\d\d[-/.]\d\d?[-/.]\d\d?$|\d\d?[-/.]\d\d?[-/.](?:19|20)\d\d$|\d+\.\d+$)"
# A name with one of these words is of a figure about the thing, such as `phone_sales` or `password_length`.
_ABOUT = re.compile(
    r"\b(?:count|total|sum|amount|balance|sales|revenue|price|cost|spend|bill|charges?|fees?|limit|value|users|subs\w*"
    r"|length|strength|score|type|status|policy|date|time|at|changed|reset|expir\w*|has|is|number of)\b"
    r"|数|額|料|率|残高|売上|日時|日$|種別|区分|有無"
)
_OF_THINGS = re.compile(
    r"order|invoice|transaction|tracking|product|item|part|serial|sku|isbn|\bjan\b|\bean\b|zip|post|amount|total"
    r"|注文|受注|伝票|請求|取引|追跡|商品|品番|型番|郵便|法人|金額"
)


def _number(least: int, most: int) -> str:
    return rf"{_DATE}[^\d]{{0,4}}(?:\d[ ()./*-]{{0,3}}){{{least},{most}}}(?:\D.{{0,15}})?"


_RANDOM = r"(?=.*\d)(?=.*[A-Za-z])\S{8,}"
# Each kind, with words of a column's name, and the shape that its values must then have. A vaguer word needs more.
_NAMED = (
    ("email", r"mail|メール|メアド", r"[^@]+@.+"),
    ("phone", rf"phone|\btel\b|\bfax\b|msisdn|(?:mobile|cell|contact|tel){_NUMBER}|電話|ファックス", _number(7, 15)),
    ("phone", r"\b(?:mobile|cell|contact|whatsapp|caller|callee)\b|携帯|連絡先", _number(9, 13)),
    ("card", r"card|\b(?:pan|cc|ccn)\b|カード|クレジット|クレカ", _number(12, 19)),
    ("account", rf"iban|(?:account|acct|acc|routing){_NUMBER}|bank ?acc|口座", r"(?=(?:\D*\d){6}).{6,42}"),
    ("account", r"^(?:account|acct|routing)$", _number(8, 18)),
    (
        "id",
        r"\b(?:ssn|nino?|tin|sin|cpf|dni|nric)\b|social ?security|my ?number|national ?(?:id|insurance)"
        r"|tax ?(?:payer )?id|passport|driv\w+ (?:s )?licen|aadhaar|(?:nhs|resident) (?:number|no)"
        r"|マイナンバー|個人番号|旅券|パスポート|免許証"
        r"|免許番号|保険証|被保険者|年金番号|在留カード",
        rf"{_DATE}(?=(?:\D*\d){{6}})[A-Za-z\d .-]{{6,24}}",
    ),
    (
        "secret",
        r"pass ?(?:word|wd|phrase|code)|\bpwd\b|(?:api|access|secret|private|license) ?key|client ?secret"
        r"|(?:api|access|auth|refresh|session) ?token|conn\w* ?str|パスワード|暗証|秘密鍵|apiキー|接続文字列",
        r"(?s).{3,}",
    ),
    ("secret", r"\b(?:pass|pw|secret|token|credentials?)\b|トークン|シークレット", _RANDOM),
    ("secret", r"^(?:card )?(?:pin|cvv|cvc)(?: 2)?$|セキュリティコード", r"\d{3,6}"),
    (
        "name",
        r"^name$|(?:first|last|full|given|family|middle|sur|user|customer|client|employee|patient|contact|holder) ?name"
        r"|氏名|名前|姓|名義|顧客名|担当者|社員名|患者名|フリガナ|ふりがな",
        r"\D.*",
    ),
    ("address", r"(?<!mail )(?<!ip )(?:address|\baddr\b)|street|住所|番地", r".{5,}"),
)


@dataclass(frozen=True)
class Columns:
    private: list[Searched]
    shown: list[Searched]  # marked so, or full of long numbers of which one may pass for a card by chance
    names: frozenset[str]  # of all tables and columns, in lower case
    in_prose: bool  # long cells of other columns have private values within them


def classify(files: Sequence[File], policy: Policy) -> Columns:
    """Raises `InputError` for a mark that names no column, since a slip there would send the values."""
    paths: dict[tuple[str, str], list[str]] = {}
    names: set[str] = set()
    prose: list[str] = []
    for table in (table for file in files for table in file.tables):
        for place, column in enumerate(table.columns):
            names |= _called(table.name, column.name)
            samples = samples_of(column, [row[place] for row in table.sample])
            if kind := kind_of(table.name, column.name, samples, policy):
                paths.setdefault((column.name, kind), []).extend([] if table.remote else [table.path])
            else:
                prose += samples
    if unknown := [mark for mark in policy.expected if _folded(mark) not in names]:
        every = dict.fromkeys(column.name for file in files for table in file.tables for column in table.columns)
        raise InputError("privacy-unknown-column", marks=listed(unknown), columns=listed(every, 20))
    names |= {_folded(table.name) for file in files for table in file.tables}
    searched = [Searched(name, kind, each) for (name, kind), each in paths.items()]
    private = [column for column in searched if column.kind != SHOWN]
    shown = [column for column in searched if column.kind == SHOWN]
    return Columns(private, shown, frozenset(names), holds_prose(prose, policy))


def kind_of(table: str, column: str, samples: list[str], policy: Policy) -> str | None:
    """Of private value, or `SHOWN`, or None for any other column."""
    called, kind = _called(table, column), _kind(column, samples, policy.kinds)
    if any(_folded(mark) in called for mark in policy.hide):
        return kind or MARKED
    if any(_folded(mark) in called for mark in policy.show) or (not kind and _are_long_numbers(samples)):
        return SHOWN
    return kind


def holds_prose(samples: list[str], policy: Policy) -> bool:
    """Whether long cells have private values within them."""
    prose = [sample for sample in samples if len(sample) > _LONG and _MAY_HOLD.search(sample)]
    return any(matches("\n".join(prose), policy.kinds))


def _called(table: str, column: str) -> set[str]:
    """A database's table also goes by its name without its schema."""
    return {_folded(name) for name in (column, f"{table}.{column}", f"{re.split('[./]', table)[-1]}.{column}")}


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().lower()


def samples_of(column: Column, first: list[str | None]) -> list[str]:
    if column.type not in ("text", "number", "list"):
        return []
    cells = [*column.frequent, column.min, column.max, *first]
    texts = (narrow(str(cell)).strip().removesuffix(".0") for cell in cells if cell is not None)
    if column.type == "list":
        texts = (text.strip("[]").partition(",")[0].strip("'") for text in texts)
    return [text for text in dict.fromkeys(texts) if not PLACEHOLDER.fullmatch(text)]


def _kind(name: str, samples: list[str], kinds: Collection[str]) -> str | None:
    if not samples or not kinds:
        return None
    words = re.sub(r"[\s_.'-]+", " ", _folded(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)", " ", name[:200])))
    if not _ABOUT.search(words):
        for kind, named, shape in _NAMED:
            if re.search(named, words) and 2 * sum(bool(re.fullmatch(shape, s)) for s in samples) >= len(samples):
                return kind if kind in kinds else None
    if _OF_THINGS.search(words):
        kinds = {"email", "secret"} & set(kinds)
    return _kind_of_values(samples, kinds)


def _kind_of_values(samples: list[str], kinds: Collection[str]) -> str | None:
    """Nearly all must be of the kind, since one number in ten has a right check digit."""
    if "id" in kinds and len(samples) > 3 and all(len(s) == 12 and passes("jp.in_", s) for s in samples):
        return "id"
    telling = [sample for sample in samples if "@" in sample or len(digits(sample)) > 6]
    if len(telling) < 0.8 * len(samples):
        return None
    whole = {
        (sample, span.kind)
        for sample in telling
        for span, _ in matches(sample, kinds)
        if span.end - span.start == len(sample)
    }
    found = [kind for _, kind in whole]
    return next((kind for kind in sorted(set(found)) if found.count(kind) >= 0.8 * len(samples)), None)


def _are_long_numbers(samples: list[str]) -> bool:
    return len(samples) > 1 and all(re.fullmatch(r"[\d -]+", s) for s in samples) and max(map(len, samples)) >= 10
