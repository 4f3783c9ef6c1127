"""Whether a script's answer comes from its inputs, traced through its assignments."""

import ast

from workbench.messages.message import Message
from workbench.sandbox.finding import Finding

SOURCES = frozenset({"df", "load", "sql", "document"})


def check_lineage(tree: ast.Module, *, read: bool, caught: set[int]) -> list[Finding]:
    """`read` says whether the script was seen to read any input; `caught` has the `except` lines that ran."""
    if not read:
        problem = "The script never read its inputs."
    elif not _Flow(tree).answer_is_derived:
        problem = "The answer does not depend on the inputs: it comes from values that are written in the script."
    elif any(isinstance(n, ast.ExceptHandler) and n.lineno in caught and _falls_back(n) for n in ast.walk(tree)):
        problem = "The script caught an error and went on with values that are written in it. Catch no errors."
    else:
        return []
    return [Finding("inputs_used", Message(f"{problem} Compute it from the given data, and make up no rows."))]


class _Flow:
    """Errs towards "derived": only a plain top-level assignment makes a name clean again."""

    def __init__(self, tree: ast.Module) -> None:
        self.derived = set(SOURCES)
        self.shown = False  # something derived was printed, drawn or written
        for statement in tree.body:
            self._follow(statement)
        assigned = any(isinstance(n, ast.Name) and n.id == "result" for n in ast.walk(tree))
        self.answer_is_derived = "result" in self.derived or (self.shown and (not assigned or _draws(tree)))

    def _follow(self, statement: ast.stmt) -> None:
        if isinstance(statement, ast.Assign) and all(isinstance(target, ast.Name) for target in statement.targets):
            names = {target.id for target in statement.targets if isinstance(target, ast.Name)}
            self.derived = self.derived | names if self._touches(statement.value) else self.derived - names
        elif isinstance(statement, ast.FunctionDef | ast.ClassDef):
            self.derived.add(statement.name)  # it may read names that are assigned later
            self.derived.update(n for g in ast.walk(statement) if isinstance(g, ast.Global) for n in g.names)
        elif self._touches(statement):
            self.shown = True
            for node in ast.walk(statement):
                if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
                    self.derived.update(_root(node.func))  # rows.append(…), model.fit(…)
                elif isinstance(node, ast.expr) and isinstance(getattr(node, "ctx", None), ast.Store):
                    self.derived.update(_root(node))

    def _touches(self, tree: ast.AST) -> bool:
        for node in ast.walk(tree):
            if isinstance(node, ast.Name) and node.id in self.derived:
                return True
            if isinstance(node, ast.Constant) and (node.value == "data" or "data/" in str(node.value)):
                return True
        return False


def _falls_back(handler: ast.ExceptHandler) -> bool:
    """Whether the branch sets the result, or makes a table that has rows, from nothing but literals."""
    for node in handler.body:
        if isinstance(node, ast.Assign):
            parts = list(ast.walk(node.value))
            literal = all(part.id in ("pd", "np") for part in parts if isinstance(part, ast.Name))
            table = ast.unparse(node.value).startswith(("pd.DataFrame({", "pd.DataFrame([["))
            if literal and (table or ast.unparse(node.targets[0]) == "result") and "data/" not in ast.unparse(node):
                return True
    return False


def _root(node: ast.expr) -> list[str]:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return [node.id] if isinstance(node, ast.Name) and node.id not in ("pd", "np") else []


def _draws(tree: ast.Module) -> bool:
    """Whether the script makes a file or a figure, so that `result` may be no more than its name."""
    makers = ("to_csv", "to_excel", "to_json", "to_parquet", "save", "write", "dump", "plot", "bar", "hist", "show")
    return any(isinstance(node, ast.Attribute) and node.attr.startswith(makers) for node in ast.walk(tree))
