"""Whether a script mixes made-up data into the real data."""

import ast
import re

from workbench.messages.message import Message, message

_CHANCE = re.compile(
    r"(?i)random|simulat|sampl|bootstrap|permut|shuffl|noise|monte|synthe|split|jitter"
    r"|乱数|ランダム|無作為|シミュレ|サンプ|ブートストラップ|ノイズ|モンテ|ダミー|分割"
)
_DRAW = re.compile(r"^(?:random|rng)\.(?:uniform|normal|rand|randn|randint|integers|random|choice)$")


def invented(question: str, code: str) -> Message | None:
    """The problem, where rows or columns come from neither the files nor the question."""
    nodes = list(ast.walk(ast.parse(code)))
    assignments = [node for node in nodes if isinstance(node, ast.Assign)]
    named = {a.targets[0].id: a.value for a in assignments if isinstance(a.targets[0], ast.Name)}
    by_chance = _CHANCE.search(question)
    added: set[ast.expr] = set()
    for node in nodes:
        match node:
            case ast.Assign([ast.Subscript(_, ast.Call(ast.Name("len"))), *_], row):
                added.add(row)
            case ast.Assign([ast.Subscript(_, ast.Constant(str() as column)), *_], ast.Call(function)):
                if _DRAW.search(_name(function)) and not by_chance:
                    return message("script-random-column", column=repr(column[:200]))
            case ast.Call(function, [ast.List(parts) | ast.Tuple(parts), *_], options) if (
                _name(function) == "pd.concat"
            ):
                if not any(option.arg == "axis" and getattr(option.value, "value", 0) for option in options):
                    added.update(named.get(part.id, part) if isinstance(part, ast.Name) else part for part in parts)
    given = {float(number) for number in re.findall(r"\d+(?:\.\d+)?", question.replace(",", ""))}
    if any(_literal_numbers(rows) - given - {0, 1, 100} for rows in added):  # these three fill gaps and total rows
        return message("script-added-rows")
    return None


def _name(function: ast.expr) -> str:
    """Its last two parts, as in `random.normal`."""
    match function:
        case ast.Attribute(ast.Name(owner) | ast.Attribute(_, owner), name):
            return f"{owner}.{name}"
    return ""


def _literal_numbers(rows: ast.expr) -> set[float]:
    """The numbers of a table or row that is wholly written out in the script."""
    if isinstance(rows, ast.Call) and _name(rows.func) not in ("pd.DataFrame", "pd.Series"):
        return set()
    nodes = list(ast.walk(rows))
    if any(isinstance(n, ast.Name) and n.id not in ("pd", "np") for n in nodes):
        return set()
    return {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, int | float)}
