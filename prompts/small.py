"""How the embedded model is asked: with worked examples, and with the start of its reply written for it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from prompts.render import render
from prompts.tips import choose_tips
from workbench.checks.asked import Asked, read_question
from workbench.checks.fields import parse_fields
from workbench.checks.outputs import named_columns
from workbench.messages.language import is_japanese

REPAIRS = 1
SHORT_LINES = 2
FIRST_PART_CHARS = 300
LOOKUP_TOKENS, SCRIPT_TOKENS = 200, 500  # a longer reply has nearly always begun to repeat itself
USUAL_DOUBT = 1.5  # of a short script; each as much again halves its vote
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

# Where no text would be of use: alone in a function, selected by itself, or on the left of a condition
_NAME_AS_TEXT = re.compile(
    r"""((?:MIN|MAX|SUM|AVG)\(|\b(?:SELECT|WHERE|AND|OR|BY) )'([^'"]+)'"""
    r"(?:(?<!\d')(?=\))|(?= ?[<>=!]| (?:IN|LIKE|BETWEEN|IS|FROM|DESC|ASC)\b))"
)

ANSWER_TYPES = {"yes or no": "True or False", "count": "one number", "number": "one number"}


def wording(role: str, query: str, description: str, variables: dict[str, Any]) -> Wording:
    """The model copies its examples closely, so each kind of question has its own."""
    asked = read_question(query)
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
    system = render(f"small/{examples}", japanese=is_japanese(query), several=asked.several or asked.chart)
    if role == "planner":
        return Wording(system, CHOOSE, 'load("', ['")', "\n"], 60)
    if role not in ("coder", "checker", "debugger"):
        prefill, stop = (FENCE, ["```"]) if role == "analyzer" else ("", [])
        return Wording(system, render(role, **variables), prefill, stop)

    method = methods[variables["method"] % len(methods)] if role == "checker" else PLANNED
    given = {"remembered": [], "base": None, "problem": None, "several": asked.several, **variables}
    given |= {"japanese": is_japanese(query), "columns": named_columns(query) if variables["outputs"] else []}
    if examples == "files" and method is PLANNED:  # it drops conditions unless it goes through the task's own words
        first = re.split(r"(?<=[.?!])\s|[。\n]", query.strip())[0].rstrip(".")[:FIRST_PART_CHARS]
        method = Method("", f"# {first}\n#")
    if given["problem"] and len(re.findall(r"(?m)^[^#\n]", given["code"])) > SHORT_LINES:
        method = REPAIR
    elif given["problem"]:  # shown a short script, it copies the mistake
        given["code"], method = None, PLANNED if method is QUERY else method
    tips = ['Get each table with load("name").'] * (examples == "files" and not one_table) + choose_tips(
        query, description
    )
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


def sureness(doubts: Sequence[tuple[str, float]]) -> float:
    """From 0 to 2, by how probable the model found the names and values in its code.

    Comments, punctuation and how a line begins are matters of style, and do not count.
    """
    line, total = "", 0.0
    for piece, doubt in doubts:
        if line.strip() and "#" not in line and re.search(r"[\w\ufffd]", piece):  # a piece may be part of a character
            total += doubt
        line = (line + piece).rpartition("\n")[2]
    return round(2 ** (1 - total / USUAL_DOUBT), 2)


def _typed(method: Method, asked: Asked) -> str:
    """The opening, after the answer's type where the question's words give it. Else the planner names the type."""
    known = "a chart" if asked.chart else "several values" if asked.several else ANSWER_TYPES.get(asked.kind or "")
    if known:
        return f"# Answer type: {known}\n{method.opening}"
    return "# Answer type:" if method is PLANNED else method.opening


def glossary_wording(table: str, columns: list[str], short: list[str]) -> Wording:
    task = render("small/glossary", table=table, columns=", ".join(columns[:60]), short=", ".join(short))
    return Wording("You know the usual names in data tables.", task, f"{short[0]}:", ["\n\n"], 14 * len(short))


def completed(code: str) -> str:
    """The script without this model's tics, and with the end of a query, whose reply is cut at its closing quotes.

    It changes the case of a label that it has found, drops a series' names by `to_dict`, and by
    `df[condition].any()` it means the condition's. In a query, it quotes a column's name as if it were a text.
    """
    code = re.sub(r"(\.idx(?:max|min)\(\))\.(?:lower|title|capitalize)\(\)", r"\1", code)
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
