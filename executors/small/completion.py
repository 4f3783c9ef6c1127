"""Mends the embedded model's tics in a script, and reads the plan that it states there."""

import re

# Where no text would be of use: alone in a function, selected by itself, or on the left of a condition
_NAME_AS_TEXT = re.compile(
    r"""((?:MIN|MAX|SUM|AVG)\(|\b(?:SELECT|WHERE|AND|OR|BY) )'([^'"]+)'"""
    r"(?:(?<!\d')(?=\))|(?= ?[<>=!]| (?:IN|LIKE|BETWEEN|IS|FROM|DESC|ASC)\b))"
)


def completed(code: str) -> str:
    """The script without this model's tics, and with the end of a query, whose reply is cut at its closing quotes.

    It changes the case of a label that it has found, or asks for its name, drops a series' names by `to_dict`, and by
    `df[condition].any()` it means the condition's. In a query, it quotes a column's name as if it were a text.
    """
    code = re.sub(r"(\.idx(?:max|min)\(\))\.(?:(?:lower|title|capitalize)\(\)|name\b)", r"\1", code)
    code = re.sub(r"(?m)^(result = df\.groupby\([^()]*\)\[[^][]*\]\.\w+\(\))\.to_dict\(\)$", r"\1", code)
    code = re.sub(r"(?m)^result = df\[((?:\(|df\[).*[<>=].*)\]\.any\(\)$", _any_row, code)
    if query := re.search(r'(?s)(?<=result = sql\(""")SELECT.*(?="""$)', code):
        quoted = _NAME_AS_TEXT.sub(r'\1"\2"', query[0])
        return code[: query.start()] + quoted + '""").squeeze()'
    return code


def _any_row(match: re.Match[str]) -> str:
    return match[0] if "][" in match[1] else f"result = ({match[1]}).any()"


def stated_plan(code: str) -> str:
    match = re.search(r"(?m)^# Plan: (.+)", code)
    return match[1] if match else ""
