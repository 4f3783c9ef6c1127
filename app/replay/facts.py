"""Has the sandbox count what an analysis relies on in its tables: when it is saved, and again at each replay."""

import ast
import functools
import json
import re
from dataclasses import dataclass

import msgspec
from msgspec import Struct

from app.replay.matching import Matching, whole
from workbench.checks.usage import named_columns
from workbench.lake.lake import Lake
from workbench.runner.local import loadables
from workbench.runner.workspace import Workspace

COUNTER_VERSION = 1  # raise it when `workbench.runtime.facts` counts otherwise
_LONGEST_VALUE = 100  # a longer text in a script is no cell's value
_MOST_VALUES = 200
_QUOTED = re.compile(r"'([^'\n]{1,100})'|\"([^\"\n]{1,100})\"")
_IGNORES_CASE = re.compile(r"(?i)\b(?:lower|upper|casefold|title|capitalize|ilike)\b|case=False")

Link = tuple[int, str, int, str]  # an input's place and its column, then those of the key that this refers to


class ColumnCounts(Struct):
    """A period is a part of a group, or else a month. The one named "" is the whole table."""

    blank: int
    blank_periods: list[str]  # in which half of it or more is blank
    quartiles: tuple[float, float] | None = None  # of its sizes, without zeros
    medians: dict[str, float] = {}  # by period
    distinct: int = 0
    respelt: int = 0  # rows whose value is another spelling of a usual one
    spellings: list[str] = []  # such a spelling, and the usual one
    sought: dict[str, int] = {}  # the rows of each value that the script names
    lapses: dict[str, dict[str, int]] = {}  # the periods that have a new value in its place, with their rows


class TableCounts(Struct):
    rows: int
    repeats: dict[str, int]  # in each key
    ordered: list[str]  # the keys that are sorted
    missing_months: list[str]
    columns: dict[str, ColumnCounts]
    repeated_rows: int = 0
    copied_rows: int = 0  # those of them that come in blocks


class JoinCounts(Struct):
    rows: int
    unmatched: int
    parent_rows: int
    parent_unmatched: int
    repeats: int
    together: bool  # the rows of each parent follow one another


class Counts(Struct):
    tables: list[TableCounts]
    joins: list[JoinCounts | None]  # None where a column is gone


@dataclass(frozen=True)
class Wanted:
    place: int  # of the input
    columns: list[str]
    keys: list[str]


async def count(
    workspace: Workspace, matching: Matching, script: str, wanted: list[Wanted], links: list[Link]
) -> Counts:
    """Raises `InputError` if the sandbox cannot finish."""
    lake = Lake([])
    lake.tables = {str(each.place): matching.parts[each.place] for each in wanted}
    caseless = "\n".join(line for line in script.splitlines() if _IGNORES_CASE.search(line))
    tables = []
    for each, (name, source) in zip(wanted, loadables(lake).items(), strict=True):
        dates = [column.name for column in whole(lake.tables[name]).columns if column.type == "date"]
        table = {
            "source": msgspec.to_builtins(source),
            "columns": each.columns,
            "keys": each.keys,
            "date": min(dates, key=lambda date: date not in each.columns, default=None),
            "caseless": sorted(named_columns(each.columns, caseless, None)),
        }
        tables.append(table)
    order = {each.place: at for at, each in enumerate(wanted)}
    payload = {
        "tables": tables,
        "joins": [(order[place], column, order[parent], key) for place, column, parent, key in links],
        "texts": texts_in(script),
        "memory_mb": workspace.source.limits.script_memory_mb,
    }
    # A table's path tells its content, so the same data is counted once, whatever the parameters.
    learnt, subject = workspace.source.learnt, f"facts {COUNTER_VERSION} {json.dumps(payload)}"
    if (counted := learnt.get(subject)) is None:
        counted = json.dumps(await workspace.runner.call(workspace.source, "workbench.runtime.facts:measure", payload))
        if not any(parts[0][1].remote for parts in lake.tables.values()):  # which has no path
            learnt.put(subject, counted)
    return msgspec.json.decode(counted, type=Counts)


@functools.lru_cache(maxsize=256)
def texts_in(script: str) -> tuple[str, ...]:
    """The script's string literals, and those within them, as in SQL."""
    try:
        nodes = list(ast.walk(ast.parse(script)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # running it reports that
        return ()
    texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    texts += [single or double for text in texts for single, double in _QUOTED.findall(text)]
    values = (text for text in texts if len(text) <= _LONGEST_VALUE and text.isprintable())
    return tuple(dict.fromkeys(values))[:_MOST_VALUES]
