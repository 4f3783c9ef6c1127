"""Reading and rewriting a script's text."""

import ast

Changes = dict[ast.expr | ast.stmt, str]


def last_block(tree: ast.Module) -> list[ast.stmt]:
    """The statements that a script ends with: its own, or those under `if __name__ == "__main__"`."""
    match tree.body:
        case [*_, ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]), body)]:
            return body
    return tree.body


def sets_result(node: ast.AST) -> bool:
    """As a global."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda):
        return any(isinstance(inner, ast.Global) and "result" in inner.names for inner in ast.walk(node))
    stored = isinstance(node, ast.Name) and node.id == "result" and isinstance(node.ctx, ast.Store)
    return stored or any(map(sets_result, ast.iter_child_nodes(node)))


def replaced(code: str, changes: Changes) -> str | None:
    """`code` with other text in place of some nodes, which must not overlap. None if there are no changes."""
    text = code.encode()  # the parser counts columns in bytes
    starts = [0]
    for line in text.splitlines(keepends=True):
        starts.append(starts[-1] + len(line))
    pieces, done = [], 0
    for node in sorted(changes, key=lambda node: (node.lineno, node.col_offset)):
        pieces += [text[done : starts[node.lineno - 1] + node.col_offset], changes[node].encode()]
        done = starts[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0)
    return b"".join([*pieces, text[done:]]).decode() if changes else None
