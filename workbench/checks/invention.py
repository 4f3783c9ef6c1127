"""Whether a script mixes made-up data into the real data."""

import ast
import re

_CHANCE = re.compile(
    r"(?i)random|simulat|sampl|bootstrap|permut|shuffl|noise|monte|synthe|split|jitter"
    r"|乱数|ランダム|無作為|シミュレ|サンプ|ブートストラップ|ノイズ|モンテ|ダミー|分割"
)
_DRAW = re.compile(r"(?:\w+\.)*(?:random|rng)\.(?:uniform|normal|rand|randn|randint|integers|random|choice)")


def invented(question: str, code: str) -> str | None:
    """The problem in words, where rows or columns come from neither the files nor the question."""
    nodes = list(ast.walk(ast.parse(code)))
    assignments = [node for node in nodes if isinstance(node, ast.Assign)]
    named = {a.targets[0].id: a.value for a in assignments if isinstance(a.targets[0], ast.Name)}
    added = []
    for assignment in assignments:
        if not isinstance(target := assignment.targets[0], ast.Subscript):
            continue
        place = ast.unparse(target.slice)
        if place.startswith("len("):
            added.append(assignment.value)
        elif place.startswith("'") and _is_call(assignment.value, _DRAW) and not _CHANCE.search(question):
            return f"The column {place} is filled with random numbers. If the files lack it, call cannot_answer."
    for node in nodes:
        if isinstance(node, ast.Call) and _is_call(node, r"pd\.concat") and "axis=1" not in ast.unparse(node):
            parts = getattr(node.args[0], "elts", []) if node.args else []
            added += [named.get(part.id, part) if isinstance(part, ast.Name) else part for part in parts]
    given = {float(number) for number in re.findall(r"\d+(?:\.\d+)?", question.replace(",", ""))}
    if any(_literal_numbers(rows) - given - {0, 1, 100} for rows in added):  # these three fill gaps and total rows
        return "The script adds rows of its own to the data. Use only the rows of the files."
    return None


def _is_call(node: ast.expr, function: str | re.Pattern[str]) -> bool:
    return isinstance(node, ast.Call) and re.fullmatch(function, ast.unparse(node.func)) is not None


def _literal_numbers(rows: ast.expr) -> set[float]:
    """The numbers of a table or row that is wholly written out in the script."""
    nodes = list(ast.walk(rows))
    if any(isinstance(n, ast.Name) and n.id not in ("pd", "np") for n in nodes):
        return set()
    if isinstance(rows, ast.Call) and not _is_call(rows, r"pd\.(?:DataFrame|Series)"):
        return set()
    return {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, int | float)}
