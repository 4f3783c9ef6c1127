"""Reading each role's reply. A reply that cannot be read is never taken for approval."""

import ast
import re
import textwrap
import unicodedata

_TAGS = "think|thinking|reasoning|thought"
_FENCE = re.compile(
    r"^(?:[^\n`]*?)(`{3,}|~{3,})[ \t]*([\w+-]*)[^\n`]*\n(.*?)(?:\1[ \t`]*$|`*\Z)", re.DOTALL | re.MULTILINE
)
_LEAD = r"[\s*_`#>\"'「\[(-]*"


def plain(reply: str) -> str:
    """The reply without its reasoning, also where only the opening or the closing tag is there."""
    reply = re.sub(rf"(?is)<({_TAGS})>.*?</\1>", "", reply)
    reply = re.split(rf"(?im)</(?:{_TAGS})>", reply)[-1]
    return re.split(rf"(?im)^\s*<(?:{_TAGS})>", reply)[0].strip()


def prose(reply: str) -> str:
    """Text for a person, out of the fence that a model may have put around all of it."""
    text = plain(reply)
    whole = _FENCE.fullmatch(text)
    return whole[3].strip() if whole else text


def step(reply: str) -> str:
    return re.sub(rf"(?i)^{_LEAD}(?:(?:next )?step|ステップ) ?\d*[*]*[:：.][*\s]*|^\d+[.)] ", "", prose(reply))


def code(reply: str) -> str:
    """The script in a reply, or "" if it has none."""
    text = plain(reply).replace("\r\n", "\n")
    fenced = [(match[2].lower(), textwrap.dedent(match[3]).strip()) for match in _FENCE.finditer(text)]
    blocks = [body for language, body in fenced if language.startswith("py")] or [b for lang, b in fenced if not lang]
    if answering := [block for block in blocks if re.search(r"(?m)^\s*result\s*=", block)]:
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
    text = prose(reply)
    label = rf"(?:(?:final )?(?:answer|verdict|sufficient|判定|回答)[*\"]*[:：]{_LEAD})?"
    word = r"(?:(yes|はい)|(no|いいえ))"
    # "No problems found" and "Yes or No" open with a word that is not the verdict.
    opening = re.match(
        rf"(?i){_LEAD}{label}{word}(?=[*_`\"'」\])]*(?:\s*(?:$|[\n.,:;!、。：（(–—-])| (?:the|it|this)\b))", text
    )
    lines = list(re.finditer(rf"(?im)^{_LEAD}{label}{word}[*_`\"'」\]).!。 ]*$", text))
    said = {bool(match[1]) for match in (opening, *lines) if match}
    reason = text[opening.end() :].lstrip("*_`\"'」]) \n.,:;!、。：–—-") if opening else text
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


def examination(reply: str) -> tuple[int | None, str]:
    """Which answer the examiner found right (0 or 1), and why."""
    text = prose(reply)
    verdicts = list(re.finditer(rf"(?im)^{_LEAD}verdict[*]*[:：]{_LEAD}(?:answer )?(\w+)[*`.]*\s*$", text))
    if not verdicts:
        return None, ""
    return {"A": 0, "B": 1}.get(verdicts[-1][1].upper()), text[: verdicts[-1].start()].strip()


def score(reply: str) -> float | None:
    """The judge's last score, if it is from 0 to 100."""
    found = re.findall(r"(?i)score[\]*]*[:：][\s*`]*(\d+(?:\.\d+)?)(?!\d|\.\d|\s*/\s*10\b)", prose(reply))
    return float(found[-1]) if found and float(found[-1]) <= 100 else None


def marks(reply: str) -> dict[int, bool]:
    """The grader's Yes or No, by the number of the item."""
    found = re.findall(r"(?im)^\W*(?:item )?(\d{1,4})\W+(yes|no)\b", prose(reply))
    return {int(number): word.lower() == "yes" for number, word in found}
