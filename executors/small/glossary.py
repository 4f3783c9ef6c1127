"""Abbreviated column names, spelt out for the embedded model.

Asked outright, it knows what most abbreviations mean. While it writes a script, it does not think of that.
"""

import re
from dataclasses import dataclass, field

from executors.node import NodeContext, Reply
from prompts.prompt import Prompt
from prompts.render import render

MOST_NAMES = 30
FAMILIAR = {"ID", "URL", "USD", "EUR", "JPY", "NO", "AGE", "SEX", "DAY", "END", "MAX", "SUM", "TAX", "NET", "PER"}


@dataclass
class Glossary:
    meanings: dict[str, str] = field(default_factory=dict)  # by column name


async def study(ctx: NodeContext, reply: Reply | None) -> Prompt | None:
    """One call for each table that has abbreviated column names, then never again."""
    lake, learnt = await ctx.seams.source.lake(), ctx.seams.source.learnt
    if lake.main_table is None:
        return None
    columns = [column.name for column in lake.tables[lake.main_table][0][1].columns]
    if not (short := abbreviated(columns)):
        return None
    task = render("small/glossary", table=lake.main_table, columns=", ".join(columns[:60]), short=", ".join(short))
    identity = f"{ctx.seams.model.profile.name} {task}"
    if reply and not reply.failure:
        learnt.put(identity, reply.text)
    if (text := reply.text if reply else learnt.get(identity)) is None:
        system = "You know the usual names in data tables."
        return Prompt("analyzer", system, task, f"{short[0]}:", ["\n\n"], 14 * len(short))
    ctx.kept(Glossary).meanings = meanings(text, short)
    return None


def abbreviated(columns: list[str]) -> list[str]:
    """The names with a short run of capitals, unless there is just one: a question can then hardly mean another."""
    short = [
        name for name in columns if set(re.findall(r"(?<![A-Za-z])[A-Z][A-Z\d]{1,4}(?![A-Za-z])", name)) - FAMILIAR
    ]
    return short[:MOST_NAMES] if len(short) > 1 else []


def meanings(reply: str, names: list[str]) -> dict[str, str]:
    """What the reply says of each name, where that is more than the name again."""
    found = {}
    for name in names:
        line = re.search(rf"(?m)^\W*{re.escape(name)}['\"*]* ?[:=] *([^\n(]{{3,60}})", reply)
        if line and (meaning := line[1].strip(" .'\"").lower()) != name.lower().replace("_", " "):
            found[name] = meaning
    return found


def annotate(description: str, glossary: dict[str, str]) -> str:
    for name, meaning in glossary.items():
        description = description.replace(f"\n{name!r}: ", f"\n{name!r} ({meaning}): ")
    return description
