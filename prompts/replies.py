"""Reading each role's reply. A reply that cannot be read is never taken for approval."""

import ast
import re
import textwrap
import unicodedata
from dataclasses import dataclass

_TAGS = "think|thinking|reasoning|thought"
_FENCE = re.compile(
    r"^(?>[^\n`]*?(`{3,8}+|~{3,8}+))[ \t]*+([\w+-]*+)[^\n`]*+\n(.*?)(?:\1[ \t`]{0,40}$|`{0,8}\Z)",
    re.DOTALL | re.MULTILINE,
)
_LEAD = r"[\s*_`#>\"'「\[(-]{0,20}"
_TAKEN_BACK = re.compile(r"(?is)(?:but|however|except|ただし|しかし).{0,300}?(?:wrong|incorrect|誤って|間違って)")
_FACT = re.compile(rf"(?im)^{_LEAD}fact[*]*[:：][*]*(.+)")
_USES = re.compile(r"(?im)[*`]*\buses[*]*[:：][*` ]*(none|D\d{1,4}(?:(?:,|、|,? and)? ?D\d{1,4})*)[*`. ]*$")
# Alone, or before a colon: "Step 1 uses the wrong column" is a reason, and leaves the route to the router.
_ROUTE = re.compile(
    rf"(?im)(?:^|(?<=[.。;]))(?:{_LEAD}route[*\"]*[:：])?{_LEAD}"
    rf"(?:add (?:a )?step|ステップを?追加|(?:replace )?(?:step|ステップ) ?(?P<step>\d{{1,4}}))"
    rf"(?: \(\w+\))?[*`\"]*(?:[:：.。]|[ \t]*$| [–—-] )"
)


def plain(reply: str) -> str:
    """The reply without its reasoning, also where only the opening or the closing tag is there."""
    reply = re.sub(rf"(?is)<({_TAGS})>(?:(?!<\1>).)*?</\1>", "", reply)
    reply = re.split(rf"(?im)</(?:{_TAGS})>", reply)[-1]
    return re.split(rf"(?im)^[ \t]*<(?:{_TAGS})>", reply)[0].strip()


def prose(reply: str) -> str:
    """Text for a person, out of the fence that a model may have put around all of it."""
    text = plain(reply)
    whole = _FENCE.fullmatch(text)
    return whole[3].strip() if whole else text


def step(reply: str) -> str:
    return re.sub(rf"(?i)^{_LEAD}(?:(?:next )?step|ステップ) ?\d*[*]*[:：.][*\s]*|^\d+[.)] ", "", prose(reply))


def step_and_script(reply: str) -> tuple[str, str]:
    """The planner's step in words, and its script if it gave one."""
    text = plain(reply).replace("\r\n", "\n")
    if not any(match[2].lower().startswith("py") or "result" in match[3] for match in _FENCE.finditer(text)):
        return step(_FACT.sub("", text)), ""
    return step(_words(text)), code(text)


def route_and_fix(reason: str, steps: int) -> tuple[int | None, str, str]:
    """What may follow a verifier's No: the first step to drop (one past the last adds a step), its words, a script."""
    words, script = _words(reason), code(reason) if _FENCE.search(reason) else ""
    if not (found := _ROUTE.search(words)):
        # A script that mends the step which the reason blames takes that step's place.
        is_blamed = script and re.search(r"(?i)step \d{1,4} is (?:wrong|incorrect)", words)
        return wrong_step(words, steps) if is_blamed else None, words, script
    route = int(found["step"]) if found["step"] and 1 <= int(found["step"]) <= steps else steps + 1
    return route, f"{words[: found.start()].strip()}\n{words[found.end() :].strip()}".strip(), script


def facts(reply: str) -> list[str]:
    """What an agent says that it has found out about the data."""
    return [fact.strip() for fact in _FACT.findall(plain(reply))]


def definitions_used(reply: str) -> tuple[list[int] | None, str]:
    """The numbers of the definitions that a verifier names, or None if it does not say; and the rest of its reply."""
    found = _USES.findall(unicodedata.normalize("NFKC", plain(reply)))
    return [int(number) for number in re.findall(r"\d{1,4}", found[-1])] if found else None, _USES.sub("", reply)


def _words(text: str) -> str:
    """All but its scripts and its facts."""
    unfenced = _FENCE.sub(lambda block: block[0][: block.start(1) - block.start()], text)
    return _FACT.sub("", unfenced).strip()


def code(reply: str) -> str:
    """The script in a reply, or "" if it has none."""
    text = plain(reply).replace("\r\n", "\n")
    fenced = [(match[2].lower(), textwrap.dedent(match[3]).strip()) for match in _FENCE.finditer(text)]
    blocks = [body for language, body in fenced if language.startswith("py")] or [b for lang, b in fenced if not lang]
    if answering := [block for block in blocks if re.search(r"(?m)^[ \t]*result\s*=", block)]:
        # Several blocks are either drafts, of which the last counts, or the parts of one script.
        return answering[-1] if len(answering) > 1 else "\n".join(blocks[: blocks.index(answering[0]) + 1])
    if blocks:
        return "\n".join(blocks)
    text = text.strip("`").removeprefix("python").strip()
    try:
        tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ""
    return text if any(isinstance(node, ast.Call | ast.Assign) for node in ast.walk(tree)) else ""


def verdict(reply: str) -> tuple[bool | None, str]:
    """Yes, no or unreadable, and the words around it."""
    text = prose(reply).removeprefix("{").strip()  # some models answer in JSON, unasked
    label = rf"(?:(?:final )?(?:answer|verdict|sufficient|判定|回答)[*\"]*[:：]{_LEAD})?"
    word = r"(?:(yes|はい)|(no|いいえ))"
    # "No problems found" and "Yes or No" open with a word that is not the verdict.
    opening = re.match(
        rf"(?i){_LEAD}{label}{word}(?=[*_`\"'」\])]*(?:\s*(?:$|[\n.,:;!、。：（(}}✅❌–—-])| (?:the|it|this)\b))", text
    )
    lines = list(re.finditer(rf"(?im)^{_LEAD}{label}{word}[*_`\"'」\]).!。 ]*$", text))
    said = {bool(match[1]) for match in (opening, *lines) if match}
    reason = re.sub(r"^`(?!`)", "", text[opening.end() :]).lstrip("*_\"'」]) \n.,:;!、。：–—-") if opening else text
    if said == {True} and _TAKEN_BACK.match(reason):
        return False, reason
    return said.pop() if len(said) == 1 else None, reason


def wrong_step(reply: str, steps: int) -> int | None:
    """The number of the step to drop; None to add one, which is also the safe reading of anything unclear."""
    text = unicodedata.normalize("NFKC", prose(reply))
    choices = list(re.finditer(r"(?i)(add (?:a |another |new )*step)|(?:step|ステップ) ?#?(\d{1,4})", text))
    if not choices:
        return None
    opens = re.fullmatch(_LEAD, text[: choices[0].start()]) and not re.match(
        r" (?:is|was) (?!wrong|inc)", text[choices[0].end() :]
    )
    choice = choices[0] if opens else choices[-1]
    return int(choice[2]) if choice[2] and 1 <= int(choice[2]) <= steps else None


@dataclass(frozen=True)
class Examination:
    verdict: str  # A, B, both or neither
    cause: str = ""
    readings: tuple[str, str] = ("", "")  # that A and B took


def examination(reply: str) -> Examination:
    text = _FACT.sub("", prose(reply))
    verdicts = list(re.finditer(rf"(?im)^{_LEAD}verdict[*]*[:：]{_LEAD}(?:answer )?(\w+)[*`.]*[ \t]*$", text))
    if not verdicts:
        return Examination("neither")
    text = text[: verdicts[-1].start()] + text[verdicts[-1].end() :]
    reading = re.compile(rf"(?m)^{_LEAD}([AB]) reads[*]*[:：][*]*(.*)")
    said = {name: words.strip() for name, words in reading.findall(text)}
    verdict = {"a": "A", "b": "B", "both": "both"}.get(verdicts[-1][1].lower(), "neither")
    return Examination(verdict, reading.sub("", text).strip(), (said.get("A", ""), said.get("B", "")))


def score(reply: str) -> float | None:
    """The judge's last score, if it is from 0 to 100."""
    found = re.findall(r"(?i)score[\]*]*[:：][\s*`]*(\d+(?:\.\d+)?)(?!\d|\.\d|\s*/\s*10\b)", prose(reply))
    return float(found[-1]) if found and float(found[-1]) <= 100 else None


def marks(reply: str) -> dict[int, bool]:
    """The grader's Yes or No, by the number of the item."""
    found = re.findall(r"(?im)^\W{0,20}(?:item )?(\d{1,4})\W+(yes|no)\b", prose(reply))
    return {int(number): word.lower() == "yes" for number, word in found}
