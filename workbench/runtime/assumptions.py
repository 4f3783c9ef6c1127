"""A script's `assume` and `correct_premise`. What it computes only for another reading is not checked."""

import ast
from collections import Counter
from typing import Any

import msgspec

from workbench.runtime.values import Labelled, to_json
from workbench.sandbox.script import Assumption

ASIDE = "__aside__"  # calls its argument unwatched
MOST_ASSUMPTIONS = 5
MOST_TEXT_CHARS = 500
MOST_VALUE_BYTES = 20_000  # a longer result is left out, since a part of it would pass for the whole
MOST_STEPS_BACK = 20  # assignments that lead one to another


class Remarks:
    """What a script says beside its result."""

    def __init__(self, labelled: Labelled) -> None:
        self._labelled = labelled
        self.corrections: list[str] = []
        self.stated: dict[str, Assumption] = {}

    def assume(self, text: str, otherwise: Any = None) -> None:
        text = str(text).strip()[:MOST_TEXT_CHARS]
        value = msgspec.json.encode(to_json(otherwise, self._labelled))
        if text and (text in self.stated or len(self.stated) < MOST_ASSUMPTIONS):
            self.stated[text] = Assumption(text, value.decode() if len(value) <= MOST_VALUE_BYTES else "null")

    def correct_premise(self, text: str) -> None:
        text = str(text).strip()[:MOST_TEXT_CHARS]
        if text and text not in self.corrections and len(self.corrections) < MOST_ASSUMPTIONS:
            self.corrections.append(text)


def set_aside(tree: ast.Module) -> None:
    """Wrap in `ASIDE` each `otherwise`, and the value of each variable that serves nothing else."""
    nodes = list(ast.walk(tree))
    aside: list[ast.expr] = []
    for node in nodes:
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "assume":
            aside += [*node.args[1:], *(keyword.value for keyword in node.keywords if keyword.arg == "otherwise")]
            node.args[1:] = map(_wrapped, node.args[1:])
            for keyword in node.keywords:
                keyword.value = _wrapped(keyword.value) if keyword.arg == "otherwise" else keyword.value
    reads = _reads([tree])
    for _ in range(MOST_STEPS_BACK if aside else 0):
        only_aside = {name for name, count in _reads(aside).items() if count == reads[name]} - {"result"}
        found = [node for node in nodes if isinstance(node, ast.Assign) and _sets_only(node, only_aside)]
        if not found:
            break
        for assignment in found:
            aside.append(assignment.value)
            assignment.value = _wrapped(assignment.value)
        done = set(found)
        nodes = [node for node in nodes if node not in done]


def _sets_only(assignment: ast.Assign, names: set[str]) -> bool:
    return all(isinstance(target, ast.Name) and target.id in names for target in assignment.targets)


def _reads(trees: list[Any]) -> Counter[str]:
    nodes = (node for tree in trees for node in ast.walk(tree))
    return Counter(node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load))


def _wrapped(value: ast.expr) -> ast.expr:
    if any(isinstance(node, ast.NamedExpr | ast.Yield | ast.Await | ast.Starred) for node in ast.walk(value)):
        return value  # it would mean something else inside a lambda
    later = ast.Lambda(ast.arguments([], [], None, [], [], None, []), value)
    return ast.copy_location(ast.Call(ast.Name(ASIDE, ast.Load()), [later], []), value)
