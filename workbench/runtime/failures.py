"""A script's exception, in words that a debugger can act on."""

import difflib
import platform
import re
import sys
import traceback

from workbench.errors import DSStarError
from workbench.messages.message import Message, message, sentences, verbatim
from workbench.runtime.corrections import corrected, missing_names
from workbench.sandbox.script import Execution, Script

SCRIPT_FILE = "<script>"
# What the system's loader says of a compiled library that is for another processor, or lacks a part.
NO_BUILD = (
    r"shared object file|ELF (?:class|header|file|load)|undefined symbol|GLIBC(?:XX)?_|\.so[.\d]*: file too short"
)


def explain(error: BaseException, script: Script, columns: list[str]) -> Execution:
    """The script's own lines of the traceback, the error, and a hint where fixed code has one."""
    if isinstance(error, DSStarError):
        return Execution(fault="script", error=error.message)
    code, source = script.code, script.code.splitlines()
    numbers = [n for frame, n in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == SCRIPT_FILE]
    if isinstance(error, SyntaxError) and error.filename == SCRIPT_FILE and error.lineno:
        numbers = [error.lineno]
    said = [
        message("script-line", line=str(number), text=_clipped(source[number - 1].strip(), 300))
        for number in numbers[-3:]
        if 0 < number <= len(source)
    ]
    said.append(verbatim(f"{type(error).__name__}: {_clipped(str(error), 800)}"))
    # Without a line, the script did not even compile.
    failure = Execution(fault="script", corrected=corrected(error, code, columns, script.sources) if numbers else None)
    if isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryException":
        failure.fault = "limit"
        said.append(sentences(message("sandbox-memory", megabytes=script.memory_mb), message("script-use-sql")))
    elif problem := environment_problem(error):
        failure.fault = "environment"
        said.append(problem)
    elif isinstance(error, PermissionError):
        said.append(message("script-not-permitted"))
    elif isinstance(error, KeyError):
        for name in list(dict.fromkeys(missing_names(error, code, columns).values()))[:10]:
            if near := difflib.get_close_matches(name[:200], dict.fromkeys(columns), n=3, cutoff=0.5):
                said.append(message("script-no-column", column=repr(name[:200]), near=tuple(map(repr, near))))
            else:
                failure.lacking.append(name)
    failure.error = lines(*said)
    return failure


def lines(first: Message | None, *rest: Message) -> Message:
    """Each on a line of its own."""
    assert first
    return message("script-lines", first=first, rest=lines(*rest)) if rest else first


def environment_problem(error: BaseException) -> Message | None:
    """What the operator must mend, where the fault is not the script's."""
    if library := _missing_library(error):
        return message("script-no-library", library=library)
    if isinstance(error, ImportError | OSError) and re.search(NO_BUILD, str(error)[:2_000]):
        return message("script-no-build", machine=platform.machine())
    return None


def _clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]}…"


def _missing_library(error: BaseException) -> str | None:
    """Also where pandas reports an optional library as missing. A wrong submodule is the script's own fault."""
    cause = error if isinstance(error, ModuleNotFoundError) else error.__cause__ or error.__context__
    if not isinstance(error, ImportError) or not isinstance(cause, ModuleNotFoundError) or not cause.name:
        return None
    library = cause.name.split(".")[0]
    return None if library in sys.modules else library
