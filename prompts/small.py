"""How the embedded model is asked."""

import re
from dataclasses import dataclass, field
from typing import Any

from prompts.render import render

REPAIRS = 1


@dataclass
class Wording:
    system: str
    task: str
    prefill: str = ""
    stop: list[str] = field(default_factory=list)
    max_tokens: int = 512


def wording(role: str, query: str, variables: dict[str, Any]) -> Wording:
    if role == "finalizer":
        return Wording(render("small/system"), render(role, **variables))
    return Wording(render("small/system"), render(role, **variables), "```python\n", ["```"])


def stated_plan(code: str) -> str:
    match = re.search(r"(?m)^# Plan: (.+)", code)
    return match[1] if match else ""
