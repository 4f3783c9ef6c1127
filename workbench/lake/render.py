"""How the parts of a description are worded and fitted to a budget."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from workbench.lake.joins import Key
from workbench.text.tokens import estimate

_LINE_CHARS = 240


@dataclass(frozen=True)
class Style:
    values: bool  # whether anything taken from cells may be shown
    memory_bytes: int  # a larger table is to be queried, not loaded
    only_table: bool  # the script has it as `df`
    terse: bool = False  # the lines that the embedded model was tuned on, and nothing on how a table was read


def quote(name: str) -> str:
    """`name` as a Python string literal in double quotes."""
    return json.dumps(name, ensure_ascii=False)


def one_line(text: str, chars: int = _LINE_CHARS) -> str:
    line = " ".join(text[: chars * 4].split())
    return line if len(line) <= chars else line[: chars - 1] + "…"


def cost(texts: Sequence[str]) -> int:
    """With a separator after each."""
    return sum(estimate(text) + 1 for text in texts)


def first_that_fit(texts: Sequence[str], tokens: float) -> list[str]:
    """The longest start of `texts` that fits in `tokens`, with a separator after each."""
    for count, text in enumerate(texts):
        tokens -= estimate(text) + 1
        if tokens < 0:
            return list(texts[:count])
    return list(texts)


def listing(names: Sequence[str], tokens: float, separator: str = ", ") -> str:
    """As many of `names` as fit, and the number of the others."""
    shown = first_that_fit(names, tokens)
    others = [f"… {len(names) - len(shown)} more"] if len(shown) < len(names) else []
    return separator.join(shown + others)


def join(keys: list[Key], style: Style) -> str:
    mixed = len({key.type for key in keys}) > 1

    def side(key: Key) -> str:
        facts = ["unique"] if key.unique else []
        if mixed:
            facts.append(key.type)
        if key.found is not None and not style.terse:
            facts.append(f"{key.found:.0%} of its values match")
        return f"{quote(key.table)}[{key.column!r}]" + (f" ({', '.join(facts)})" if facts else "")

    return " = ".join(map(side, keys))
