"""Names that the question has and the data lacks, and filters that the question never asked for.

This reads the script's text, so it also sees what plain loops compare.
"""

import ast
import calendar
import re
import unicodedata

import pyarrow as pa
import pyarrow.compute as pc

from workbench.messages.message import message
from workbench.runtime.nearness import is_mentioned
from workbench.runtime.tables import LARGE_ROWS, Tables
from workbench.sandbox.finding import Finding
from workbench.sandbox.script import Absent, Execution, Script

MOST_NAMES, MOST_LITERALS, MOST_CHARS = 10, 50, 60
FEW = 3  # values in a column, or letters in a value
_ASKING = re.compile(r"what|which|how|many|much|the|are|was|were|all|for|and|total|sum|number|average|mean|合計|平均")
_WORD = r"[A-ZÀ-Þ][a-zß-ÿ]{2,30}"
_NAME = re.compile(
    rf"\b[a-z]{{2,20}} (?:the )?({_WORD}(?: {_WORD}){{0,3}})\b"
    r"""|(?<!\w)["'“「]([^"'“”「」\n]{2,60})["'”」]"""
    r"|(?<![一-鿿ァ-ー\d])([一-鿿ァ-ー]{2,20})(?=の|で|における)"
)
_PLACE = re.compile(r"\b(?:in|at|from) ([a-z]{3,30})[?.]?$")
_NO_NAMES = {*calendar.month_name, *calendar.month_abbr, *calendar.day_name, "True", "False", "Yes"}
_NO_NAME_JA = re.compile(r"[年月週日期]$|[全各別毎]|合計|平均|売上|金額|件数|データ")
# Which rows count at all is often the team's rule, and goes without saying.
_STATE = re.compile(r"(?i)status|state|stage|flag|type|kind|active|valid|result|状態|状況|区分|種別|ステータス|フラグ")
_QUOTED = re.compile(rf"'%?([^'%\n]{{1,{MOST_CHARS}}})%?'|\"([^\"\n]{{1,{MOST_CHARS}}})\"")


def check_names(script: Script, tree: ast.Module, tables: Tables, execution: Execution) -> None:
    """Add to the execution's `absent` and `findings`."""
    used = list(tables.used.values())
    if not (used or tables.picked) or not script.question or sum(map(len, used)) > LARGE_ROWS:
        return
    headings = " ".join([*tables.sources, *script.files, *tables.columns, *(name for name, _ in tables.picked)])
    cells = [(name, c) for t in used for name, c in zip(t.column_names, t.columns, strict=True) if _is_text(c)]
    cells += [(name, pa.chunked_array([values])) for name, values in tables.picked]
    columns = set(tables.columns)
    literals = [text for text in _literals(tree) if text not in columns][:MOST_LITERALS]
    stated = " ".join([script.question, *(assumption.text for assumption in execution.assumptions)])

    def is_lacking(name: str) -> bool:
        if tables.queried - tables.used.keys():  # their cells are not at hand
            return False
        words = [word.removesuffix("s") for word in name.split()]
        if name.title() in _NO_NAMES or any(word.casefold() in headings.casefold() for word in words):
            return False
        return not any(
            pc.any(pc.match_substring(c, name.removesuffix("s"), ignore_case=True)).as_py() for _, c in cells
        )

    if execution.value in ("0", "0.0", "[]", "{}") and not execution.absent:
        asked = [text for text in literals if len(text) > 1 and text.isalpha() and is_mentioned(text, script.question)]
        execution.absent = [Absent("", text) for text in asked[:MOST_NAMES] if is_lacking(text)]

    unasked = [text for text in literals if not _is_meant(text, stated)]
    filters = [(name, found) for name, column in cells if unasked and (found := _held(column, unasked))]
    if not filters or script.documents.keys() & set(execution.used):  # a document's rules may name any value
        return
    column, values = filters[0]
    # A name that the script itself deals with, as in an assumption or a second filter, was not passed over.
    dealt_with = " ".join([*literals, *(assumption.text for assumption in execution.assumptions)])
    names = [name for name in _names(script.question) if not is_mentioned(name, dealt_with)]
    if values[0].isascii():  # then a word in kanji may well be its translation
        names = [name for name in names if not re.search(r"[一-鿿]", name)]
    if name := next(filter(is_lacking, names), None):
        said = message("filter-other-name", name=name, value=values[0], column=repr(column))
        plain = len(filters) == len(values) == 1 and not _STATE.search(column) and _are_alike(name, values[0])
        execution.findings.append(Finding("filters", said, suspicion=not plain))
        if plain:
            execution.absent.append(Absent(column, name))
    elif script.question.isascii() == values[0].isascii() and not _is_meant(column, stated):
        is_terse = len(values[0]) <= FEW or any(len(c.unique()) <= FEW for name, c in cells if name == column)
        if is_terse and _has_other_words(script.question, " ".join([headings, *literals])):
            return  # as "women" is for 'F', or "left" for 'Yes'
        said = message("filter-unasked", value=values[0], column=repr(column))
        execution.findings.append(Finding("filters", said, suspicion=True))


def _names(question: str) -> list[str]:
    if question[1:].islower() and (place := _PLACE.search(question)) and not _ASKING.fullmatch(place[1]):
        question = f"{question[: place.start(1)]}{place[1].title()}"  # typed without capitals
    found = ("".join(groups) for groups in _NAME.findall(unicodedata.normalize("NFKC", question)))
    return [name for name in dict.fromkeys(found) if not _NO_NAME_JA.search(name)][:MOST_NAMES]


def _literals(tree: ast.Module) -> list[str]:
    """The short texts that may pick rows, those quoted in a query among them. Labels and options are left out."""
    skipped: set[ast.AST | None] = set()
    texts: list[str] = []
    for node in ast.walk(tree):
        if node in skipped:
            skipped.update(ast.iter_child_nodes(node))
        elif isinstance(node, ast.Dict):
            skipped.update(part for part in (*node.keys, *node.values) if isinstance(part, ast.Constant | ast.List))
        elif isinstance(node, ast.keyword) and isinstance(node.value, ast.Constant):
            skipped.add(node.value)
        elif isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") == "result":
            skipped.add(node.value if isinstance(node.value, ast.Constant) else None)
        elif isinstance(node, ast.IfExp):
            skipped.update(part for part in (node.body, node.orelse) if isinstance(part, ast.Constant))
        elif isinstance(node, ast.Call) and _called(node) in ("assume", "fillna", "replace", "split", "strip", "load"):
            skipped.update([*node.args, *node.keywords])
        elif isinstance(node, ast.Call) and _called(node) in ("query", "sql"):  # its keywords are values, not options
            given = [each.value.value for each in node.keywords if isinstance(each.value, ast.Constant)]
            texts += [value for value in given if isinstance(value, str)]
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            texts += ["".join(groups) for groups in _QUOTED.findall(node.value)] or [node.value]
    return [text for text in dict.fromkeys(texts) if len(text) <= MOST_CHARS and re.search(r"[^\W\d]", text)]


def _called(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", None) or getattr(call.func, "id", ""))


def _is_meant(text: str, question: str) -> bool:
    """Whether the question has it in any form: a word's stem, or its initials."""
    words, asked = re.findall(r"[^\W_]+", text.casefold()), unicodedata.normalize("NFKC", question).casefold()
    if any(re.search(rf"(?<![a-z]){re.escape(word[: 4 if word.isascii() else 2])}", asked) for word in words):
        return True
    initials = "".join(word[0] for word in words)
    return len(words) > 1 and is_mentioned(initials, question)


def _has_other_words(question: str, known: str) -> bool:
    words = set(re.findall(r"[a-z]{3,}|[一-鿿ァ-ー]{2,}", question.casefold()))
    return any(word[:4] not in known.casefold() for word in words if not _ASKING.fullmatch(word))


def _are_alike(name: str, value: str) -> bool:
    """Both are names in one writing system, so that neither is a code or a translation of the other."""
    if re.search(r"[一-鿿ァ-ー]", name + value):
        return all(re.fullmatch(r"[一-鿿ァ-ー]{2,}", text) for text in (name, value))
    return len(value) > 3 and value.istitle() and name.istitle()


def _is_text(column: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def _held(column: pa.ChunkedArray, texts: list[str]) -> list[str]:
    return list(column.filter(pc.is_in(column, pa.array(texts, column.type))).unique().to_pylist())
