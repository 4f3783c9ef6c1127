"""A script, with plain definitions of all that the sandbox gave it."""

import ast
import base64
import re
import textwrap
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import msgspec

from workbench.checks.outputs import named_outputs
from workbench.errors import InputError
from workbench.export.wanted import Wanted
from workbench.lake.lake import Lake
from workbench.limits import MB
from workbench.runner.local import loadables
from workbench.runner.workspace import Workspace
from workbench.runtime.corrections import replaced

MOST_CARRIED_MB = 30  # of clean tables inside one program
INSTEAD = "`dsstar describe --export` writes the clean tables, and `dsstar replay` runs the script."

UNPACK = '''\
def unpack(text):
    return zlib.decompress(base64.b64decode(text))


def unchanged(file, digest):
    """What pandas cannot read from a file is carried in this program, so the file must still be the same."""
    if (DATA / file).exists() and hashlib.sha256((DATA / file).read_bytes()).hexdigest() != digest:
        raise SystemExit(f"{file} has changed since this program was written, and it would give the old answer.")'''
SQL = """\
def sql(query):
    database = duckdb.connect()
    for alias, name in {aliases!r}.items():
        database.register(alias, load(name))
    return database.execute(query).df()"""
ASSUME = """\
def assume(text, otherwise=None):
    print("Assumed:", text, *([] if otherwise is None else ["Otherwise:", otherwise]))"""
FONTS = """\
installed = {font.name for font in font_manager.fontManager.ttflist}
japanese = ["Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic", "Meiryo", "IPAexGothic"]
plt.rcParams["font.family"] = ["DejaVu Sans", *(name for name in japanese if name in installed)]"""


@dataclass
class Program:
    question: str
    setup: str
    script: str
    figures: list[str]  # those that the script leaves open
    has_result: bool

    def text(self) -> str:
        heading = "".join(f"# {line}\n" for line in textwrap.wrap(re.sub(r"[\s\0]+", " ", self.question), 110))
        ending = []
        if self.figures:
            ending.append(f"for name, number in zip({self.figures!r}[::-1], plt.get_fignums()[::-1]):")
            ending.append('    plt.figure(number).savefig(name, bbox_inches="tight")')
        if self.has_result:
            ending.append("print(result.to_string() if isinstance(result, (pd.DataFrame, pd.Series)) else result)")
        # The question starts on the third line: in the first two, "coding: x" would name the file's encoding.
        return f"# Written by dsstar, for this question:\n#\n{heading}{self.setup}\n\n{self.script}\n\n" + "".join(
            f"{line}\n" for line in ending
        )


async def export(
    workspace: Workspace, question: str, code: str, tables: list[str], figures: list[str], data: str = "data"
) -> Program:
    """`tables` are those that the script loaded. The program finds its inputs under `data`.

    Raises `InputError` where plain code cannot give one of them.
    """
    lake, tree = await workspace.source.lake(), ast.parse(code)
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    texts = [node for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    parts = [await _load_function(workspace, tables, {str(text.value) for text in texts})] if tables else []
    if "document" in used:
        parts.append(_document_function(lake, code))
    if "sql" in used:
        aliases = {name: name for name in tables} | ({"df": lake.main_table} if lake.main_table in tables else {})
        parts.append(SQL.format(aliases=aliases))
    if "assume" in used:
        parts.append(ASSUME)
    if "cannot_answer" in used:
        parts.append("def cannot_answer(reason):\n    raise SystemExit(reason)")
    carries, draws = any("unpack(" in part for part in parts), bool(figures) or "plt" in used
    wide = draws and not (question + code + str(tables)).isascii()
    imports = ["import base64", "import hashlib", "import json", "import zlib"] * carries + [
        "from pathlib import Path",
        "",
    ]
    imports += ["import duckdb"] * ("sql" in used) + ["import matplotlib.pyplot as plt"] * draws
    imports += ["import numpy as np", "import pandas as pd", *["from matplotlib import font_manager"] * wide]
    outputs = named_outputs(question, (file.name for file in lake.files))
    folders = sorted({str(PurePosixPath(name).parent) for name in outputs} - {"."})
    ready = [FONTS] * wide + [f"Path({folder!r}).mkdir(parents=True, exist_ok=True)" for folder in folders]
    ready += [f"df = load({lake.main_table!r})"] * ("df" in used and lake.main_table in tables)
    setup = "\n\n\n".join(
        ["\n".join([*imports, "", f"DATA = Path({data!r})"]), *[UNPACK] * carries, *parts, "\n".join(ready)]
    )
    if len(setup) > MOST_CARRIED_MB * MB:
        raise InputError(f"The program would carry over {MOST_CARRIED_MB} MB that pandas cannot read itself. {INSTEAD}")

    changes: dict[ast.expr | ast.stmt, str] = {}
    if not _sets_result(tree) and "print" not in used and tree.body and isinstance(last := tree.body[-1], ast.Expr):
        code = replaced(code, {last: f"result = {ast.unparse(last)}"}) or code
    for node in ast.walk(ast.parse(code)) if data != "data" else []:
        if isinstance(node, ast.Constant | ast.JoinedStr) and re.match(
            r"""f?['"](\./)?data['"/]""", text := ast.unparse(node)
        ):
            changes.setdefault(node, re.sub(r"(\./)?data", lambda _: data, text, count=1))
    inner = {part for node in changes if isinstance(node, ast.JoinedStr) for part in node.values}
    script = replaced(code, {node: text for node, text in changes.items() if node not in inner}) or code
    left_open = [name for name in figures if re.fullmatch(r"figure_\d+\.png", name) and "figure_" not in code]
    return Program(question, setup.rstrip(), script, left_open, _sets_result(ast.parse(script)))


def _sets_result(node: ast.AST) -> bool:
    """As a global."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda):
        return any(isinstance(inner, ast.Global) and "result" in inner.names for inner in ast.walk(node))
    stored = isinstance(node, ast.Name) and node.id == "result" and isinstance(node.ctx, ast.Store)
    return stored or any(map(_sets_result, ast.iter_child_nodes(node)))


async def _load_function(workspace: Workspace, tables: list[str], texts: set[str]) -> str:
    lake, wanted = await workspace.source.lake(), []
    sources, digests = loadables(lake), {file.name: file.digest for file in lake.files}
    for name in tables:
        if sum(table.bytes for _, table in lake.tables[name]) > workspace.runner.limits.loadable_bytes:
            raise InputError(f"The table {name!r} is too large for plain pandas. {INSTEAD}")
        file, table = lake.tables[name][0]
        wanted.append(Wanted(sources[name], file.kind, table.sheet, table.recipe))
    loaders = await workspace.runner.call(
        workspace.source, "workbench.export.loaders:write_loaders", msgspec.to_builtins(wanted)
    )
    lines = ["def load(name):"]
    for name, loader in zip(tables, loaders, strict=True):
        if loader is None:
            raise InputError(f"Plain pandas cannot give the table {name!r} as dsstar read it. {INSTEAD}")
        files = list(dict.fromkeys(sources[name].files))
        aliases = sorted({name} | {text for text in texts if [text.removeprefix("data/")] == files})
        guards = [f"unchanged({file!r}, {digests[file]!r})" for file in files if loader[0].startswith("packed")]
        lines += [f"    if name in {aliases!r}:", *(f"        {line}" for line in [*guards, *loader, "return table"])]
    return "\n".join([*lines, '    raise LookupError(f"This program has no table {name!r}.")'])


def _document_function(lake: Lake, code: str) -> str:
    documents = [file for file in lake.files if file.text_path]
    lines = ["def document(name):", '    name = name.removeprefix("data/")']
    for file in [file for file in documents if file.name in code] or documents:
        text = Path(str(file.text_path)).read_bytes()
        if len(text) != file.size or text != Path(file.path).read_bytes():
            packed = base64.b64encode(zlib.compress(text)).decode()
            lines += [f"    if name == {file.name!r}:", f"        unchanged(name, {file.digest!r})"]
            lines += [f'        return unpack({packed!r}).decode("utf-8")']
    return "\n".join([*lines, '    return (DATA / name).read_text("utf-8")'])
