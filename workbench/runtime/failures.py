"""A script's exception, in words that a debugger can act on."""

import difflib
import platform
import re
import signal
import sys
import traceback

from workbench.messages.message import verbatim
from workbench.runtime.corrections import corrected, missing_names
from workbench.sandbox.script import Execution, Script

SCRIPT_FILE = "<script>"
NOT_FOR_THIS_PROCESSOR = "A library that it uses has no build for this processor."
# What the system's loader says of a compiled library that is for another processor, or lacks a part.
NO_BUILD = (
    r"shared object file|ELF (?:class|header|file|load)|undefined symbol|GLIBC(?:XX)?_|\.so[.\d]*: file too short"
)


def explain(error: BaseException, script: Script, columns: list[str]) -> Execution:
    """The script's own lines of the traceback, the error, and a hint where fixed code has one."""
    code, source = script.code, script.code.splitlines()
    numbers = [n for frame, n in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == SCRIPT_FILE]
    if isinstance(error, SyntaxError) and error.filename == SCRIPT_FILE and error.lineno:
        numbers = [error.lineno]
    lines = [f"Line {n}: {source[n - 1].strip()[:300]}" for n in numbers[-3:] if 0 < n <= len(source)]
    lines.append(f"{type(error).__name__}: {str(error)[:800]}")
    failure = Execution(fault="script", corrected=corrected(error, code, columns, script.sources))
    if isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryException":
        failure.fault = "limit"
        lines.append(f"It ran out of memory; the limit is {script.memory_mb} MB. sql(query) needs far less.")
    elif problem := environment_problem(error):
        failure.fault = "environment"
        lines.append(problem)
    elif isinstance(error, PermissionError):
        lines.append("The sandbox allows reading data/ and writing the current folder; no network and no processes.")
    elif isinstance(error, KeyError):
        for name in dict.fromkeys(missing_names(error, code, columns).values()):
            if near := difflib.get_close_matches(name, dict.fromkeys(columns), n=3, cutoff=0.5):
                lines.append(f"There is no column {name!r}. The nearest are {near}.")
            else:
                failure.lacking.append(name)
    failure.error = verbatim("\n".join(lines))
    return failure


def environment_problem(error: BaseException) -> str | None:
    """What the operator must mend, where the fault is not the script's."""
    if library := _missing_library(error):
        return f"The library {library} is not installed, and scripts cannot install anything."
    if isinstance(error, ImportError | OSError) and re.search(NO_BUILD, str(error)):
        return f"A library is installed, but has no working build for this machine ({platform.machine()})."
    return None


def is_illegal_instruction(message: str) -> bool:
    """Of the sandbox's account of a crash."""
    return message.startswith(f"The process was ended by the signal {signal.strsignal(signal.SIGILL)!r}")


def _missing_library(error: BaseException) -> str | None:
    """Also where pandas reports an optional library as missing. A wrong submodule is the script's own fault."""
    cause = error if isinstance(error, ModuleNotFoundError) else error.__cause__ or error.__context__
    if not isinstance(error, ImportError) or not isinstance(cause, ModuleNotFoundError) or not cause.name:
        return None
    library = cause.name.split(".")[0]
    return None if library in sys.modules else library
