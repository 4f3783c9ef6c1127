"""How an exported program finds its input files."""

import ast
import itertools
import re
from collections.abc import Iterable

MOST_NAMED = 20  # a group may have thousands of files; these show whether it is there

FIND = """\
def folder_with(files, folders):
    for folder in map(Path, folders):
        if all((folder / file).exists() for file in files):
            return folder
    where = Path(folders[0]).absolute()
    raise SystemExit(f"This program needs {', '.join(files)}. Put that in {where}, and run it again.")"""


def finding(names: Iterable[str], loaders: str, code: str) -> str:
    """Lines that set `DATA`: to the folder `data`, or else to where the program is or is run from.

    A script that spells out paths has only the former.
    """
    texts = [node.value for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Constant)]
    has_paths = any(isinstance(text, str) and re.search(r"(?<![\w/])data(/|$)", text) for text in texts)
    read = "\n".join(line for line in loaders.splitlines() if "DATA / " in line or "files = " in line)
    carried = "\n".join(line for line in loaders.splitlines() if "unchanged(" in line)
    every = (name for name in names if repr(name) in read or (name in code and repr(name) not in carried))
    needed = list(itertools.islice(every, MOST_NAMED))
    if not needed:
        return 'DATA = Path("data") if Path("data").is_dir() else Path(".")'
    folders = '["data"]' if has_paths else '["data", ".", HERE / "data", HERE]'
    here = "" if has_paths else 'HERE = Path(globals().get("__file__", "program.py")).parent\n'
    return f"\n{FIND}\n\n\n{here}DATA = folder_with({needed!r}, {folders})"
