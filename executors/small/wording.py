"""How the embedded model is asked: with worked examples, and with the start of its reply written for it."""

import re
from dataclasses import dataclass, field
from typing import Any

from executors.small.tips import choose_tips
from prompts.render import render
from workbench.checks.asked import Asked, read_question
from workbench.checks.fields import parse_fields
from workbench.checks.outputs import named_columns

SHORT_LINES = 2
FIRST_PART_CHARS = 300
LOOKUP_TOKENS, SCRIPT_TOKENS = 200, 500  # a longer reply has nearly always begun to repeat itself
FENCE = "```python\n"
CHOOSE = "Which one table, described or only listed, best holds what the question needs?"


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
WITHOUT_QUERY = (ONE_LINE, LINKED, STEPWISE, PLAIN)  # asked for yes or no, its queries give rows or counts
_BEYOND_ITS_SQL = r"(?i)\bshare\b|percent|proportion|median|correlat|割合|比率|中央値|相関"
FOR_THE_REST = (PLAIN, STEPWISE, LINKED, ONE_LINE)

FOR_TABLES = (PLAIN, Method("", 'table = load("'), LINKED, STEPWISE)

FOR_FILES = (Method("", "# Formula:"), STEPWISE, PLAIN, LINKED)


ANSWER_TYPES = {"yes or no": "True or False", "count": "one number", "number": "one number"}


def wording(role: str, query: str, description: str, variables: dict[str, Any]) -> Wording:
    """The model copies its examples closely, so each kind of question has its own."""
    asked, japanese = read_question(query), variables["language"] == "Japanese"
    one_table = _one_table(description)
    lookup = is_lookup(query, variables["format"], description, variables["outputs"])
    if variables["outputs"]:
        examples, methods = "files", FOR_FILES
    elif not one_table:
        examples, methods = "tables", FOR_TABLES
    elif variables["fields"]:
        examples, methods = "statistics", FOR_THE_REST
    elif asked.breakdown:
        examples, methods = "breakdowns", FOR_LOOKUPS
    else:
        examples, methods = "lookups", FOR_LOOKUPS if lookup else FOR_THE_REST
    if lookup and (asked.kind == "yes or no" or re.search(_BEYOND_ITS_SQL, query)):
        methods = WITHOUT_QUERY
    system = render(f"small/{examples}", japanese=japanese, several=asked.several or asked.chart)
    if role == "planner":
        return Wording(system, CHOOSE, 'load("', ['")', "\n"], 60)
    if role not in ("coder", "checker", "debugger"):
        prefill, stop = (FENCE, ["```"]) if role == "analyzer" else ("", [])
        return Wording(system, render(role, **variables), prefill, stop)

    method = methods[variables["method"] % len(methods)] if role == "checker" else PLANNED
    given = {"remembered": [], "base": None, "problem": None, "several": asked.several, **variables}
    given |= {"japanese": japanese, "columns": named_columns(query) if variables["outputs"] else []}
    if examples == "files" and method is PLANNED:  # it drops conditions unless it goes through the task's own words
        first = re.split(r"(?<=[.?!])\s|[。\n]", query.strip())[0].rstrip(".")[:FIRST_PART_CHARS]
        method = Method("", f"# {first}\n#")
    if given["problem"] and len(re.findall(r"(?m)^[^#\n]", given["code"])) > SHORT_LINES:
        method = REPAIR
    elif given["problem"]:  # shown a short script, it copies the mistake
        given["code"], method = None, PLANNED if method is QUERY else method
    tips = choose_tips(query, description)
    if examples == "files" and not one_table:
        tips.insert(0, 'Get each table with load("name").')
    task = render("small/coder", **given, tips=tips, instruction=method.instruction)
    opening = _typed(method, asked) if examples == "lookups" else method.opening
    stop = ["```", '"""'] if method is QUERY else ["```"]
    return Wording(system, task, FENCE + opening, stop, LOOKUP_TOKENS if lookup else SCRIPT_TOKENS)


def is_lookup(query: str, answer_format: str | None, description: str, outputs: list[str]) -> bool:
    """Whether it asks for one thing from one table."""
    asked = read_question(query)
    more = asked.several or asked.chart or outputs or parse_fields(answer_format or "")
    return _one_table(description) and not more


def _one_table(description: str) -> bool:
    return re.search(r"(?m)^df: ", description) is not None


def _typed(method: Method, asked: Asked) -> str:
    """The opening, after the answer's type where the question's words give it. Else the planner names the type."""
    known = "a chart" if asked.chart else "several values" if asked.several else ANSWER_TYPES.get(asked.kind or "")
    if known:
        return f"# Answer type: {known}\n{method.opening}"
    return "# Answer type:" if method is PLANNED else method.opening
