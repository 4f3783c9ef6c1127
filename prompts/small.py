"""How the embedded model is asked: with worked examples, and with the start of its reply written for it."""

import re
from dataclasses import dataclass, field
from typing import Any

from prompts.render import render
from prompts.tips import choose_tips
from workbench.checks.asked import read_question

REPAIRS = 1
FENCE = "```python\n"


@dataclass
class Wording:
    system: str
    task: str
    prefill: str = ""
    stop: list[str] = field(default_factory=list)
    max_tokens: int = 600


@dataclass(frozen=True)
class Method:
    """Resampling one prompt repeats its mistakes; different methods make different ones."""

    instruction: str
    opening: str  # of the script, after its answer type


PLANNED = Method("", "# Plan:")
METHODS = [
    Method("", "result ="),
    Method("Use a variable for each step.", "# Columns needed:"),
    Method("Answer with one DuckDB query.", 'result = sql("""SELECT'),
]
ANSWER_TYPES = {"yes or no": "True or False", "count": "one number", "number": "one number"}


def wording(role: str, query: str, description: str, variables: dict[str, Any]) -> Wording:
    if role not in ("coder", "checker", "debugger"):
        prefill, stop = (FENCE, ["```"]) if role == "analyzer" else ("", [])
        return Wording(render("small/system"), render(role, **variables), prefill, stop)
    method = METHODS[variables["method"] % len(METHODS)] if role == "checker" else PLANNED
    if variables.get("problem"):
        method = Method("", "# Fix:")
    given = {"remembered": [], "problem": None, **variables}
    task = render("small/coder", **given, tips=choose_tips(query, description), instruction=method.instruction)
    known = "several values" if variables["fields"] else ANSWER_TYPES.get(read_question(query).kind or "")
    opening = f"# Answer type: {known}\n{method.opening}" if known else method.opening
    if method is PLANNED and not known:
        opening = "# Answer type:"
    stop = ["```", "\n# Answer type", "\n# Explanation", *(['"""'] if "SELECT" in opening else [])]
    return Wording(render("small/system"), task, FENCE + opening, stop)


def completed(code: str) -> str:
    """A script without the stop text that ended it. A query is cut at its closing quotes."""
    code = re.sub(r"\n+# (?:Answer type|Explanation)$", "", code)
    return f"{code}).squeeze()" if re.search(r'(?s)result = sql\("""SELECT.*"""$', code) else code


def stated_plan(code: str) -> str:
    match = re.search(r"(?m)^# Plan: (.+)", code)
    return match[1] if match else ""
