"""A script's exception, in words that a debugger can act on."""

import ast
import difflib
import re
import sys
import traceback
import unicodedata

import pandas as pd

from workbench.sandbox.script import Execution

SCRIPT_FILE = "<script>"


def explain(error: BaseException, code: str, frames: list[pd.DataFrame], memory_mb: int) -> Execution:
    """The script's own lines of the traceback, the error, and a hint where fixed code has one."""
    source = code.splitlines()
    numbers = [n for frame, n in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == SCRIPT_FILE]
    if isinstance(error, SyntaxError) and error.filename == SCRIPT_FILE and error.lineno:
        numbers = [error.lineno]
    lines = [f"Line {n}: {source[n - 1].strip()[:300]}" for n in numbers[-3:] if 0 < n <= len(source)]
    lines.append(f"{type(error).__name__}: {str(error)[:800]}")
    failure = Execution(fault="script")
    if isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryException":
        failure.fault = "limit"
        lines.append(f"It ran out of memory; the limit is {memory_mb} MB. sql(query) needs far less than pandas.")
    elif library := _missing_library(error):
        failure.fault = "environment"
        lines.append(f"The library {library} is not installed, and scripts cannot install anything.")
    elif isinstance(error, PermissionError):
        lines.append("The sandbox allows reading data/ and writing the current folder; no network and no processes.")
    elif isinstance(error, KeyError):
        columns = [column for frame in frames for column in frame.columns if isinstance(column, str)]
        failure.corrected, hints = _respell(str(error), code, columns)
        lines += hints
    failure.error = "\n".join(lines)
    return failure


def _missing_library(error: BaseException) -> str | None:
    """Also where pandas reports an optional library as missing. A wrong submodule is the script's own fault."""
    cause = error if isinstance(error, ModuleNotFoundError) else error.__cause__ or error.__context__
    if not isinstance(error, ImportError) or not isinstance(cause, ModuleNotFoundError) or not cause.name:
        return None
    library = cause.name.split(".")[0]
    return None if library in sys.modules else library


def _respell(message: str, code: str, columns: list[str]) -> tuple[str | None, list[str]]:
    """Put right the names that differ from one column only in case, width, spaces or marks; hint at the others."""
    tree = ast.parse(code)
    texts = [node for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    lines = code.encode().splitlines()
    hints, changed = {}, False
    for node in sorted(texts, key=lambda node: -node.col_offset):
        name = str(node.value)
        if name in columns or not (repr(name) in message or message.endswith(f": {name}'")):
            continue
        same = {column for column in columns if _letters(column) == _letters(name)}
        if len(same) == 1 and node.lineno == node.end_lineno:
            line = lines[node.lineno - 1]
            lines[node.lineno - 1] = line[: node.col_offset] + repr(same.pop()).encode() + line[node.end_col_offset :]
            changed = True
        elif near := difflib.get_close_matches(name, set(columns), n=3, cutoff=0.5):
            hints[name] = f"There is no column {name!r}. The nearest are {near}."
    return b"\n".join(lines).decode() if changed else None, list(hints.values())


def _letters(name: str) -> str:
    return re.sub(r"[\s_.'\-]", "", unicodedata.normalize("NFKC", name).casefold())
