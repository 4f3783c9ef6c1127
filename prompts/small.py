"""How the embedded model is asked: with worked examples, and with the start of its reply written for it."""

import re
from dataclasses import dataclass, field
from typing import Any

from prompts.render import render
from prompts.tips import choose_tips
from workbench.checks.asked import is_japanese, read_question

REPAIRS = 1
SHORT_LINES = 2
LOOKUP_TOKENS, SCRIPT_TOKENS = 200, 500  # a longer reply has nearly always begun to repeat itself
FENCE = "```python\n"


@dataclass
class Wording:
    system: str
    task: str
    prefill: str = ""
    stop: list[str] = field(default_factory=list)
    max_tokens: int = SCRIPT_TOKENS


@dataclass(frozen=True)
class Method:
    """Resampling one prompt repeats its mistakes; different methods make different ones."""

    instruction: str
    opening: str  # of the script, after its answer type


PLANNED = Method("", "# Plan:")
ONE_LINE = Method("", "result =")
QUERY = Method("Answer with one SQL query.", 'result = sql("""SELECT')
LINKED = Method("First say which column each phrase of the question means.", '# "')
STEPWISE = Method("Use a variable for each step.", "# Step 1:")
PLAIN = Method("Write the shortest script, with no comments.", "")
REPAIR = Method("", "# Fix:")

# The checks' methods, in the order of use. Statistics and answers of several parts fit neither one line nor a query.
FOR_LOOKUPS = (ONE_LINE, QUERY, LINKED, STEPWISE)
FOR_THE_REST = (PLAIN, STEPWISE, LINKED, ONE_LINE)

ANSWER_TYPES = {"yes or no": "True or False", "count": "one number", "number": "one number"}


def wording(role: str, query: str, description: str, variables: dict[str, Any]) -> Wording:
    system = render("small/statistics") if variables["fields"] else render("small/system", japanese=is_japanese(query))
    if role not in ("coder", "checker", "debugger"):
        prefill, stop = (FENCE, ["```"]) if role == "analyzer" else ("", [])
        return Wording(system, render(role, **variables), prefill, stop)
    asked = read_question(query)
    several = bool(variables["fields"]) or asked.several
    methods = FOR_THE_REST if several or asked.chart else FOR_LOOKUPS
    method = methods[variables["method"] % len(methods)] if role == "checker" else PLANNED
    given = {"remembered": [], "problem": None, **variables}
    if given["problem"] and len(re.findall(r"(?m)^[^#\n]", given["code"])) > SHORT_LINES:
        method = REPAIR
    elif given["problem"]:  # shown a short script, it copies the mistake
        given["code"], method = None, PLANNED if method is QUERY else method
    task = render("small/coder", **given, tips=choose_tips(query, description), instruction=method.instruction)
    known = "a chart" if asked.chart else "several values" if several else ANSWER_TYPES.get(asked.kind or "")
    opening = method.opening
    if not variables["fields"]:
        opening = f"# Answer type: {known}\n{opening}" if known else "# Answer type:" if method is PLANNED else opening
    stop = ["```", *(['"""'] if method is QUERY else [])]
    return Wording(system, task, FENCE + opening, stop, LOOKUP_TOKENS if methods is FOR_LOOKUPS else SCRIPT_TOKENS)


def glossary_wording(table: str, columns: list[str], short: list[str]) -> Wording:
    task = render("small/glossary", table=table, columns=", ".join(columns[:60]), short=", ".join(short))
    return Wording("You know the usual names in data tables.", task, f"{short[0]}:", ["\n\n"], 14 * len(short))


def completed(code: str) -> str:
    """A query's reply is cut at its closing quotes. And by `df[condition].any()` this model means the condition's."""
    code = re.sub(r"(?m)^result = df\[((?:\(|df\[).*[<>=].*)\]\.any\(\)$", _any_row, code)
    return f"{code}).squeeze()" if re.search(r'(?s)result = sql\("""SELECT.*"""$', code) else code


def _any_row(match: re.Match[str]) -> str:
    return match[0] if "][" in match[1] else f"result = ({match[1]}).any()"


def stated_plan(code: str) -> str:
    match = re.search(r"(?m)^# Plan: (.+)", code)
    return match[1] if match else ""
