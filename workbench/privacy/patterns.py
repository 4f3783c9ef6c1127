"""Private values that show what they are: by their form and check digits, or by a label just before them.

Each pattern starts only at the edge of a run of its characters and never backs into one, so time is linear.
"""

import importlib
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from workbench.privacy.policy import MARKED
from workbench.privacy.spans import Span, narrow

_LOCAL = r"[A-Za-z0-9À-ɏ_%+.-]"
_EMAIL = (
    rf"(?<!{_LOCAL})(?:(?![fbru]'){_LOCAL}{{1,64}}+')?{_LOCAL}++@"
    r"(?:(?:[A-Za-z0-9À-ɏ-]{1,63}+\.){1,8}(?!(?:png|jpe?g|gif|svg|webp)\b)[A-Za-z]{2,24}+|[\w.-]{0,63}?(?=…|\.\.\.)"
    r"|(?<=[^\s]{5})[a-z.-]{0,63}+(?=\n|\Z))"  # the last two were cut short
)
# A number is not the tail or the head of a longer one, of a decimal, or of a code such as INV-2024.
_BEFORE = r"(?<![A-Za-z0-9_+])(?<![0-9]\.)(?<![A-Za-z0-9]-)"
_AFTER = r"(?![A-Za-wyz0-9_]|-[0-9]|\.[0-9]*[1-9])"
_PHONES = (
    r"\+[1-9][0-9]{0,2}(?:[ .-]?\(?[0-9]{1,5}\)?){2,5}",  # international
    r"\(?0[1-9][0-9]{0,3}(?:\) ?|[(-])[0-9]{1,4}[)-][0-9]{3,4}",  # Japan, with an area code
    r"0[1-9][0-9]{0,3} [0-9]{3,4} ?[0-9]{3,4}",  # the same with spaces, and Britain
    r"0[5789]0-?[0-9]{4}-?[0-9]{4}",  # Japan's mobiles
    r"0[1-9](?:[ .][0-9]{2}){4}",  # France
    r"(?:1-|001-)?(?:\([0-9]{3}\) ?[0-9]{3}[ .-]|[0-9]{3}-[0-9]{3}-|[0-9]{3}\.[0-9]{3}\.)[0-9]{4}",  # North America
    r"(?<![0-9] )[2-9][0-9]{2} [2-9][0-9]{2} [0-9]{4}(?! [0-9])",  # the same with spaces
)
_CARD = r"[2-6][0-9]{3}(?:[0-9]{11,12}|(?P<gap>[ -])(?:[0-9]{4}(?P=gap)[0-9]{4}|[0-9]{6})(?P=gap)[0-9]{4,5})"
_ISSUED = re.compile(r"(?:4\d|5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[068]\d{12}")
_TOKENS = (
    r"(?:sk|pk|rk)[-_](?:live|test|proj|ant)[-_][\w-]{8,}+",
    r"sk-[\w-]{20,}+",
    r"(?:gh[pousr]|github_pat|hf|npm|whsec|shpat)_(?=[a-z_]{0,40}[A-Z0-9])\w{20,}+",
    r"(?:xox[abeprs]|glpat|xapp|pypi)-[\w-]{16,}+",
    r"(?:AKIA|ASIA)[A-Z0-9]{16}",
    r"(?:AIza|ya29\.|SG\.)[\w.-]{30,}+",
    r"eyJ[\w-]{10,}+(?:\.[\w-]++){0,4}",  # a JSON Web Token, also where it is cut short
)
_PRIVATE_KEY = r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----\s*+(?P<value>[A-Za-z0-9+/=\s]{16,}+)"
_URL_PASSWORD = r"://[^\s/:@'\"]{0,100}+:(?P<value>[^\s/'\"]{1,200})(?:@|(?=…|\.\.\.))"

_IS = r"""["']? {0,3}(?:[:=#]=?|is\b|は|が)? {0,3}["'「]?"""
_NUMBER = r"(?:[ _]?(?:number|num|no\b\.?)|番号)"
_DIGITS = r"(?P<value>\+?\(?[0-9](?:[ ()-]{0,2}[0-9]){6,18})" + _AFTER
_SECRET_LABEL = (
    r"pass(?:word|wd|phrase|code)|pwd|secret|(?:api|access|account|secret|private|subscription)[ _-]?key"
    r"|(?:api|access|auth|refresh|session|bot)[ _-]?token|(?<=[?&])(?:sig|token|key)|パスワ-ド|暗証番号|APIキ-"
)
_SECRET = (
    rf"""(?i:{_SECRET_LABEL})["'\]]{{0,2}} {{0,3}}(?:[:=]=?|is\b|は) {{0,3}}"""
    r"""(?:"(?P<double>[^"\n]{4,200})"|'(?P<single>[^'\n]{4,200})'|「(?P<corner>[^」\n]{4,200})」"""
    r"""|(?P<value>(?![\w.]{1,60}[(\[])(?![A-Za-z_]{1,40}+[,.?)}\]]{0,9}+(?![!-~]))[!#-%(-:<-~]{3,500}[!#-%(-+/-:<=>@-~]))"""
)
# In a connection string or a file of settings, even a plain word is the secret.
_SETTING = (
    r"(?:(?:(?<=[;_&?])|(?m:^))(?i:password|passwd|pwd|secret)=|(?:PASSWORD|SECRET|TOKEN|API_KEY|ACCESS_KEY)="
    r"|(?m:^ {0,20}(?i:password): (?=\S++$)))(?P<value>[^\s;&'\"]{4,}+)"
)
# The last word of a cell that was cut short, with any groups of digits before it.
_CUT_SHORT = r"(?a)(?<![\w.+@()-])(?:[+(]?\d{1,5}\)? ){0,4}[\w+(][\w.+@()-]{2,80}?(?=…|\.\.\.(?!\.))"


def digits(text: str) -> str:
    return re.sub(r"[^0-9]", "", text)


def passes(scheme: str, number: str) -> bool:
    """Whether the check digits are right. Each of python-stdnum's modules is loaded when a number first needs it."""
    return bool(importlib.import_module(f"stdnum.{scheme}").is_valid(number))


def _is_phone(text: str) -> bool:
    count = len(digits(text))
    if text.startswith("+"):
        return 10 <= count <= 15 and text.count(".") != 1 and (count > 10 or not text[1:].isdigit())
    return count in (10, 11) or text.startswith("001-")


def _is_card(text: str) -> bool:
    return bool(_ISSUED.fullmatch(digits(text))) and passes("luhn", digits(text))


def _is_twelve_digit_id(text: str) -> bool:
    years = all(group.startswith(("19", "20")) for group in re.split("[ -]", text))
    return not years and (passes("jp.in_", digits(text)) or passes("in_.aadhaar", digits(text)))


@dataclass(frozen=True)
class Rule:
    kind: str
    pattern: str  # the value is the named group that closes last, or else all of it
    check: Callable[[str], bool] = bool
    labelled: bool = False  # the value alone would not be recognised


def _whole(pattern: str) -> str:
    return f"{_BEFORE}(?P<value>{pattern}){_AFTER}"


def _labelled(kind: str, label: str, value: str = _DIGITS) -> Rule:
    return Rule(kind, rf"(?<![A-Za-z])(?i:{label}){_IS}{value}", labelled=True)


RULES = (
    Rule("secret", _URL_PASSWORD, labelled=True),
    Rule("secret", _PRIVATE_KEY),
    Rule("secret", rf"(?a)(?<![\w-])(?:{'|'.join(_TOKENS)})"),
    Rule("secret", r"(?a)\b(?:Bearer|Basic) (?P<value>(?=[A-Za-z]{0,40}[0-9=_])[\w.~+/=-]{16,}+)", labelled=True),
    Rule("secret", _SECRET, labelled=True),
    Rule("secret", _SETTING, labelled=True),
    Rule("email", _EMAIL),
    Rule("card", _whole(_CARD), _is_card),
    Rule("account", _whole(r"[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?"), lambda n: passes("iban", n)),
    Rule("id", _whole(r"[0-9]{3}-[0-9]{2}-[0-9]{4}")),  # a Social Security number has no check digit
    Rule("id", _whole(r"(?<![0-9] )[0-9]{4}[ -][0-9]{4}[ -][0-9]{4}(?! [0-9]{4})"), _is_twelve_digit_id),
    Rule("id", _whole(r"[A-CEGHJ-PR-TW-Z]{2}(?: ?[0-9]{2}){3} ?[A-D]")),  # British National Insurance
    Rule("id", _whole(r"[0-9]{3}\.[0-9]{3}\.[0-9]{3}-[0-9]{2}"), lambda n: passes("br.cpf", n)),
    Rule("id", _whole(r"[1-8][0-9]{5}(?:19|20)[0-9]{9}[0-9X]"), lambda n: passes("cn.ric", n)),
    Rule("id", _whole(r"[0-9]{6}-[1-4][0-9]{6}"), lambda n: passes("kr.rrn", n)),
    *(Rule("phone", _whole(pattern), _is_phone) for pattern in _PHONES),
    _labelled("phone", rf"(?:(?:tele)?phone|tel\b\.?|fax|電話){_NUMBER}?|(?:mobile|cell|携帯){_NUMBER}"),
    _labelled("card", rf"(?:card|カ-ド){_NUMBER}|credit[ _]card"),
    _labelled("account", rf"(?:account|acct|routing){_NUMBER}|bank[ _]account|口座(?:番号)?|普通|当座"),
    _labelled("id", rf"ssn|social[ _]security{_NUMBER}|my[ _]?number|national[ _]id|マイナンバ-|個人番号"),
    _labelled("id", rf"(?:passport|旅券|パスポ-ト){_NUMBER}?", r"(?P<value>[A-Z]{0,2}[0-9]{7,9})" + _AFTER),
    Rule("ip", _whole(r"(?:(?:25[0-5]|2[0-4][0-9]|1?[0-9]{1,2})\.){3}(?:25[0-5]|2[0-4][0-9]|1?[0-9]{1,2})")),
    Rule("ip", r"(?<![\w:])(?=[0-9a-f:]{0,30}::|(?:[0-9a-f]{1,4}:){7})[0-9a-f]{4}(?::[0-9a-f]{0,4}){2,7}(?![\w:])"),
)


def matches(text: str, kinds: Collection[str]) -> Iterator[tuple[Span, Rule]]:
    """They may overlap."""
    text = narrow(text)
    for rule in RULES:
        if rule.kind in kinds:
            for match in re.finditer(rule.pattern, text):
                group = match.lastgroup or 0
                if rule.check(match[group]):
                    yield Span(*match.span(group), rule.kind), rule


def cut_short(text: str) -> Iterator[Span]:
    """What may be the beginning of a private value, of which too little is left to tell."""
    return (Span(*match.span(), MARKED) for match in re.finditer(_CUT_SHORT, narrow(text)))
