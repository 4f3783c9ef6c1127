"""Puts values in place of a script's stand-ins, each written as its place requires."""

import ast
import io
import itertools
import re
import tokenize

from workbench.privacy.standins import NAME, StandIns

UNPARSED = (SyntaxError, ValueError, RecursionError, MemoryError, tokenize.TokenError)
_PLAIN = re.compile(r"[\w@.+/ -]*")  # the same in every kind of string
_NUMBER = re.compile(r"(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:e[+-][0-9]+)?")
_MARK = r"([`~])(?=[`~]{2})|(<)(?=/?(?i:think|reason|thought))"  # what opens a fence or a tag, in a reply
_SQL = re.compile(
    r"""(?is)[a-z]{0,2}["'\s]++(?:select|with)\s.*\bfrom\s|.*\bwhere\s++[\w."]++\s*+(?:=|in\b|i?like\b)"""
)
_TAKE_PATTERNS = ("contains", "match", "fullmatch", "search", "findall", "compile", "extract")
_CONVERSIONS = {ord("r"): "repr", ord("s"): "str", ord("a"): "ascii"}


def as_prose(value: str) -> str:
    """On one line, and with nothing that the reading of a reply takes for a fence or a tag."""
    return re.sub(_MARK, "\\g<0>\u200b", " ".join(value.splitlines()))


def without_fences(literal: str) -> str:
    return re.sub(_MARK, lambda mark: f"\\u{ord(mark[0]):04x}", literal)


def _as_pattern(value: str) -> str:
    return re.sub(r"[\\.^$*+?()[\]{}|]", r"\\\g<0>", value)


def in_script(code: str, standins: StandIns) -> str:
    """A script that cannot be parsed keeps its stand-ins, and fails as it would have."""
    starts = [0, *itertools.accumulate(map(len, io.StringIO(code)))]
    pieces, end = [], 0
    try:
        tokens = list(tokenize.generate_tokens(io.StringIO(code).readline))
        for place, token in enumerate(tokens):
            if NAME.search(token.string):
                pieces += [code[end : starts[token.start[0] - 1] + token.start[1]], _token(tokens, place, standins)]
                end = starts[token.end[0] - 1] + token.end[1]
    except UNPARSED:
        return code
    return "".join(pieces) + code[end:]


def _token(tokens: list[tokenize.TokenInfo], place: int, standins: StandIns) -> str:
    text = tokens[place].string
    if tokens[place].type == tokenize.COMMENT:
        return standins.put(text, as_prose)
    tree = ast.parse(text, mode="eval")
    language = _language(tokens, place)
    values = [standins.value(name) or "" for name in NAME.findall(text)]
    if isinstance(tree.body, ast.Constant) and not language and all(map(_PLAIN.fullmatch, values)):
        return standins.put(text)
    return without_fences(ast.unparse(_Revealer(standins, language).visit(tree)))


def _language(tokens: list[tokenize.TokenInfo], place: int) -> str:
    """In which a string is read again, if any: `sql`, `duckdb`, `python` or `regex`."""
    first = place
    while first > max(0, place - 100) and tokens[first - 1].type in (tokenize.STRING, tokenize.NL, tokenize.COMMENT):
        first -= 1
    before = "".join(token.string for token in tokens[max(0, first - 3) : first])
    after = "".join(token.string for token in tokens[place + 1 : place + 16]).partition(")")[0]
    if before.endswith((".query(", ".eval(")):
        return "python"
    if before.endswith("sql("):
        return "duckdb"
    if before.endswith("query(") or _SQL.match(tokens[place].string):
        return "sql"
    if before.endswith(tuple(f".{name}(" for name in _TAKE_PATTERNS)) and "regex=False" not in after:
        return "regex"
    return ""


class _Revealer(ast.NodeTransformer):
    def __init__(self, standins: StandIns, language: str) -> None:
        self._standins, self._language = standins, language
        self._quote = ""  # that is open in SQL, from one part of an f-string to the next

    def visit_Name(self, node: ast.Name) -> ast.expr:
        value = self._standins.value(node.id) if node.id[0].isupper() else None
        if value is None:
            return node
        number = value.replace(",", "")
        return ast.Constant(ast.literal_eval(number) if _NUMBER.fullmatch(number) else value)

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if not isinstance(node.value, str):
            return node
        if self._language == "python":
            return ast.Constant(in_script(node.value, self._standins))
        if self._language in ("sql", "duckdb"):
            return ast.Constant("".join(map(self._in_sql, re.split("(['\"])", node.value))))
        return ast.Constant(self._standins.put(node.value, _as_pattern if self._language else str))

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.expr:
        """As a call where a field has a stand-in, since Python 3.11 allows no backslash there."""
        fields = [part for part in node.values if isinstance(part, ast.FormattedValue)]
        if not any(NAME.search(ast.unparse(field)) for field in fields):
            return ast.JoinedStr([part if part in fields else self.visit(part) for part in node.values])
        parts = [self.visit(part) for part in node.values]
        return ast.Call(ast.Attribute(ast.Constant(""), "join"), [ast.List(parts)], [])

    def visit_FormattedValue(self, node: ast.FormattedValue) -> ast.expr:
        inner = _Revealer(self._standins, "")
        value = inner.visit(node.value)
        if node.conversion in _CONVERSIONS:
            value = ast.Call(ast.Name(_CONVERSIONS[node.conversion]), [value], [])
        form = inner.visit(node.format_spec) if node.format_spec else ast.Constant("")
        return ast.Call(ast.Attribute(ast.Constant("{:{}}"), "format"), [value, form], [])

    def _in_sql(self, piece: str) -> str:
        """A quote, or what is between two."""
        if piece in ("'", '"') and self._quote in ("", piece):
            self._quote = "" if self._quote else piece
        return self._standins.put(piece, self._as_sql)

    def _as_sql(self, value: str) -> str:
        if self._language == "sql" and self._standins.backslashes:
            value = value.replace("\\", "\\\\")
        if self._quote:
            return value.replace(self._quote, 2 * self._quote)
        return value if _NUMBER.fullmatch(value) else "'{}'".format(value.replace("'", "''"))
