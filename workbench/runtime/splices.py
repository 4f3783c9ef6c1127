"""Keeps a parameter's value data where a script writes it into a query or an expression, as with an f-string."""

import ast
import re
from typing import Any

from workbench.errors import InputError
from workbench.sandbox.parameters import Parameters

GUARD = "__guard__"
_TAKE_SQL = ("sql", "execute", "read_sql", "read_sql_query")
_TAKE_PYTHON = ("eval", "exec", "query")  # pandas' `query`; the function of that name takes SQL
_MARK = "\0"  # no value has it
_PIECES = {
    "sql": re.compile(r"""'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|\0""", re.DOTALL),
    "python": re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|#[^\n]*|\0""", re.DOTALL),
}


def guard_statements(tree: ast.Module) -> None:
    """Pass through `GUARD` each text that the script puts together and has run."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            called = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
            if called in _TAKE_SQL or called in _TAKE_PYTHON:
                is_sql = called in _TAKE_SQL or (called == "query" and isinstance(node.func, ast.Name))
                node.args[:1] = [_guarded(text, is_sql) for text in node.args[:1]]
                for keyword in node.keywords:
                    if keyword.arg in ("text", "query", "expr", "sql"):
                        keyword.value = _guarded(keyword.value, is_sql)


def _guarded(text: ast.expr, is_sql: bool) -> ast.expr:
    if isinstance(text, ast.Constant | ast.Starred):
        return text
    language = ast.Constant("sql" if is_sql else "python")
    return ast.copy_location(ast.Call(ast.Name(GUARD, ast.Load()), [text, language], []), text)


def guard(parameters: Parameters, code: str, statement: Any, language: str) -> Any:
    """`statement` with each value escaped between its quotes. Raises `InputError` for one that stands outside any."""
    if not isinstance(statement, str) or statement in code:
        return statement
    names = {}
    for name, value in parameters.used.items():
        for text in value if isinstance(value, list) else [value]:
            if isinstance(text, str) and _may_be_code(text.strip(), code, name in parameters.given):
                names[text.strip().casefold()] = name, text.strip()
                if language == "sql":  # where Python's own escapes mean nothing
                    names.setdefault(repr(text.strip())[1:-1].casefold(), (name, repr(text.strip())[1:-1]))
    if not names:
        return statement
    longest_first = sorted((text for _, text in names.values()), key=len, reverse=True)
    values = re.compile("|".join(map(_whole, longest_first)), re.IGNORECASE)
    found = iter(values.findall(statement))

    def escaped(piece: re.Match[str]) -> str:
        quote = piece[0][0]

        def one(_: re.Match[str]) -> str:
            text = str(next(found))
            name = names.get(text.casefold(), ("", ""))[0]
            if quote in "'\"" and language == "python":
                return re.sub(r"""[\\'"\n\r]""", lambda mark: f"\\x{ord(mark[0]):02x}", text)
            if quote in "'\"" and "\\" not in text:  # databases disagree on what that means
                return text.replace(quote, 2 * quote)
            if name and name not in parameters.given:
                return text
            raise InputError("parameter-in-statement", name=name, value=f"{text!r:.80}")

        return re.sub(_MARK, one, piece[0])

    return _PIECES[language].sub(escaped, values.sub(_MARK, statement.replace(_MARK, "")))


def _may_be_code(text: str, code: str, is_given: bool) -> bool:
    """Digits are harmless, and words that the script has itself cannot be told from its own."""
    if re.search(r"""['"\\]""", text):
        return True
    is_own = re.fullmatch(r"[\w ]*", text) and re.search(_whole(text), code, re.IGNORECASE)
    return is_given and not is_own and not re.fullmatch(r"-?\d+([.-]\d+)*", text)


def _whole(text: str) -> str:
    before = r"(?<!\w)" if re.match(r"\w", text) else ""
    after = r"(?!\w)" if re.search(r"\w$", text) else ""
    return f"{before}{re.escape(text)}{after}"
