"""Keeps the value of a parameter data where a script writes it into a query, an expression or a pattern."""

import ast
import re
from collections import defaultdict
from typing import Any

from workbench.errors import InputError
from workbench.sandbox.parameters import Parameters, calls

GUARD = "__guard__"
_TAKE_SQL = ("sql", "execute", "read_sql", "read_sql_query")
_TAKE_PYTHON = ("eval", "exec", "query")  # pandas' `query`; the function of that name takes SQL
_TAKE_PATTERNS = ("contains", "match", "fullmatch", "count")  # of pandas' `str`
_MARK = "\0"  # no value has it
_PIECES = {
    "sql": re.compile(r"""'[^']*'|"[^"]*"|--[^\n]*|/\*.*?\*/|\0""", re.DOTALL),
    "python": re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|#[^\n]*|\0""", re.DOTALL),
}


def guard_statements(tree: ast.Module) -> None:
    """Pass through `GUARD` each text that the script puts together and has run."""
    origins = _Origins(tree)

    def guarded(text: ast.expr, language: str) -> ast.expr:
        if isinstance(text, ast.Constant | ast.Starred):
            return text
        made_of = ast.Tuple([ast.Constant(name) for name in sorted(origins.of(text))], ast.Load())
        call = ast.Call(ast.Name(GUARD, ast.Load()), [text, ast.Constant(language), made_of], [])
        return ast.copy_location(call, text)

    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and (language := _language(node)):
            node.args[:1] = [guarded(text, language) for text in node.args[:1]]
            for keyword in node.keywords:
                if keyword.arg in ("text", "query", "expr", "sql", "pat"):
                    keyword.value = guarded(keyword.value, language)


def _language(call: ast.Call) -> str | None:
    """Of the text that the call takes, if it is code."""
    match call.func:
        case ast.Attribute(ast.Attribute(_, "str"), method) if method in _TAKE_PATTERNS:
            return None if "regex=False" in map(ast.unparse, call.keywords) else "pattern"
        case ast.Name("query"):
            return "sql"
        case ast.Name(called) | ast.Attribute(_, called):
            return "sql" if called in _TAKE_SQL else "python" if called in _TAKE_PYTHON else None
    return None


class _Origins:
    """Which parameters a text may be made of, as far as the script's assignments show."""

    def __init__(self, tree: ast.Module) -> None:
        self._calls = calls(tree)
        self._assigned: dict[str, list[ast.expr]] = defaultdict(list)
        for node in ast.walk(tree):
            match node:
                case (
                    ast.Assign([target, *_], value)
                    | ast.AugAssign(target, _, value)
                    | ast.AnnAssign(target, _, ast.expr() as value)
                    | ast.For(target, value)
                    | ast.comprehension(target, value)
                    | ast.Call(ast.Attribute(target, "append" | "extend"), [value])
                ):
                    for name in getattr(target, "elts", [target]):
                        self._assigned[getattr(name, "id", "")].append(value)

    def of(self, text: ast.expr) -> set[str]:
        found, seen = set(), set()
        waiting: list[ast.AST] = [text]
        while waiting:
            if (node := waiting.pop()) in seen:
                continue
            seen.add(node)
            match node:
                case ast.Call() if node in self._calls:
                    found.add(self._calls[node][0])
                case ast.Name(name):
                    waiting += self._assigned[name]
                case ast.Subscript(part) | ast.ListComp(part) | ast.GeneratorExp(part):
                    waiting.append(part)
                case ast.Compare() | ast.Call(ast.Name("len" | "sql" | "query")):
                    pass  # what comes of these is the data's
                case _:
                    waiting += ast.iter_child_nodes(node)
        return found


def guard(parameters: Parameters, code: str, statement: Any, language: str, made_of: tuple[str, ...]) -> Any:
    """`statement` with each value escaped. Raises `InputError` for one that cannot be."""
    if not isinstance(statement, str):
        return statement
    given = [(name, text) for name in made_of if name in parameters.given for text in _texts(parameters.used.get(name))]
    if language == "pattern":
        plain = {
            text for name, text in given if not re.search(r"[|^$*\\[]", "".join(_texts(parameters.defaults[name])))
        }
        return _literally(statement, plain)
    if statement in code:
        return statement
    for name, text in given:
        # The script has cut or changed the value, so its quotes cannot be told from the statement's own.
        forms = [text, repr(text)[1:-1], *([] if "\\" in text else [text.replace("'", "''")])]
        is_whole = any(re.search(_whole(form), statement, re.IGNORECASE) for form in forms)
        if not is_whole and set("'\"\\") & set(text) & set(statement):
            raise InputError("parameter-in-statement", name=name, value=f"{text!r:.80}")
    return _quoted(parameters, code, statement, language)


def _texts(value: Any) -> list[str]:
    return [text.strip() for text in (value if isinstance(value, list) else [value]) if isinstance(text, str)]


def _literally(pattern: str, texts: set[str]) -> str:
    """So that `C++` finds itself. A script may have seen to that."""
    bare = [text for text in texts if re.escape(text) not in pattern]
    if not bare:
        return pattern
    found = "|".join(map(re.escape, sorted(bare, key=len, reverse=True)))
    return re.sub(found, lambda text: re.sub(r"[][(){}|^$*+?.\\]", r"\\\g<0>", text[0]), pattern, flags=re.IGNORECASE)


def _quoted(parameters: Parameters, code: str, statement: str, language: str) -> str:
    """Each value is escaped between its quotes, and refused outside any."""
    names = {}
    for name, value in parameters.used.items():
        for text in _texts(value):
            if _may_be_code(text, code, name in parameters.given):
                names[text] = names[text.upper()] = names[text.lower()] = name  # a letter may become two
                if language == "sql":  # where Python's own escapes mean nothing
                    names.setdefault(repr(text)[1:-1], name)
    if not names:
        return statement
    longest_first = sorted(names, key=len, reverse=True)
    values = re.compile("|".join(map(_whole, longest_first)), re.IGNORECASE)
    found = iter(values.findall(statement))

    def escaped(piece: re.Match[str]) -> str:
        quote = piece[0][0]

        def one(_: re.Match[str]) -> str:
            text = str(next(found))
            name = names.get(text.lower(), names.get(text, ""))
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
