"""Whether a script's answer comes from its inputs, traced through its assignments."""

import ast

from workbench.messages.message import message, sentences
from workbench.runtime.syntax import sets_result
from workbench.sandbox.finding import Finding

SOURCES = frozenset({"df", "load", "sql", "query", "document"})
FILLERS = ("append", "extend", "update", "add", "insert", "setdefault")


def check_lineage(tree: ast.Module, *, read: bool, caught: set[int]) -> list[Finding]:
    """`read` says whether the script was seen to read any input; `caught` has the `except` lines that ran."""
    if not read:
        problem = message("script-read-nothing")
    elif not _Flow(tree).answer_is_derived:
        problem = message("script-written-answer")
    elif any(isinstance(n, ast.ExceptHandler) and n.lineno in caught and _falls_back(n) for n in ast.walk(tree)):
        problem = message("script-fell-back")
    else:
        return []
    return [Finding("inputs_used", sentences(problem, message("script-use-the-data")))]


class _Flow:
    """Errs towards "derived": only a plain top-level assignment makes a name clean again."""

    def __init__(self, tree: ast.Module) -> None:
        self.derived = set(SOURCES)
        self._functions: set[str] = set()
        self.shown = False  # something derived was printed, drawn or written
        self._filled: set[str] = set()  # names whose contents a function changes
        for statement in tree.body:
            self._follow(statement)
        self.answer_is_derived = "result" in self.derived | self._filled or (
            self.shown and (not sets_result(tree) or _draws(tree))
        )

    def _follow(self, statement: ast.stmt) -> None:
        if isinstance(statement, ast.Assign) and all(isinstance(target, ast.Name) for target in statement.targets):
            names = {target.id for target in statement.targets if isinstance(target, ast.Name)}
            if self._touches(statement.value):
                self.derived |= names
                self._note_calls(statement)
                self.shown |= _draws(statement)
            else:
                self.derived -= names
        elif isinstance(statement, ast.FunctionDef | ast.ClassDef):
            self._functions.add(statement.name)
            self.derived.add(statement.name)  # it may read names that are assigned later
            self._filled.update(_filled(statement))
            self.derived.update(n for g in ast.walk(statement) if isinstance(g, ast.Global) for n in g.names)
        elif self._touches(statement):
            self.shown = True
            self._note_calls(statement)

    def _note_calls(self, statement: ast.stmt) -> None:
        for node in ast.walk(statement):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
                self.derived.update(_root(node.func))  # rows.append(…), model.fit(…)
            elif isinstance(node, ast.expr) and isinstance(getattr(node, "ctx", None), ast.Store):
                self.derived.update(_root(node))
            # A function of the script's may fill what it is given.
            elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in self._functions:
                self.derived.update(name for argument in node.args for name in _root(argument))

    def _touches(self, tree: ast.AST) -> bool:
        for node in ast.walk(tree):
            if isinstance(node, ast.Name) and (node.id in self.derived or node.id in self._filled):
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


def _filled(function: ast.AST) -> list[str]:
    """As by `totals[key] = …` or `rows.append(…)`."""
    nodes = list(ast.walk(function))
    stores = [node for node in nodes if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)]
    calls = [node for node in nodes if isinstance(node, ast.Attribute) and node.attr in FILLERS]
    return [name for node in (*stores, *calls) for name in _root(node)]


def _root(node: ast.expr) -> list[str]:
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return [node.id] if isinstance(node, ast.Name) and node.id not in ("pd", "np") else []


def _draws(tree: ast.AST) -> bool:
    """Whether the script makes a file or a figure, so that `result` may be no more than its name."""
    makers: tuple[str, ...] = (
        "to_csv",
        "to_excel",
        "to_json",
        "to_parquet",
        "save",
        "write",
        "dump",
        "plot",
        "bar",
        "hist",
        "show",
    )
    makers += ("scatter", "pie", "boxplot", "imshow", "heatmap", "stackplot", "lineplot", "pcolor", "fill_between")
    return any(isinstance(node, ast.Attribute) and node.attr.startswith(makers) for node in ast.walk(tree))
