"""A script, with plain definitions of all that the sandbox gave it."""

import ast
import base64
import re
import textwrap
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import msgspec

from workbench import runtime
from workbench.checks.outputs import named_outputs
from workbench.errors import InputError
from workbench.export.databases import query_function
from workbench.export.forecasts import forecast_function
from workbench.export.inputs import finding
from workbench.export.wanted import Wanted
from workbench.lake.lake import Lake
from workbench.limits import MB
from workbench.messages.message import Message, message, sentences
from workbench.runner.local import loadables
from workbench.runner.workspace import Workspace
from workbench.runtime.syntax import Changes, last_block, replaced, sets_result

MOST_CARRIED_MB = 30  # of clean tables inside one program

UNPACK = '''\
def unpack(text):
    return zlib.decompress(base64.b64decode(text))


def unchanged(file, digest):
    """What pandas cannot read from a file is carried in this program, so the file must still be the same."""
    if (DATA / file).exists() and hashlib.sha256((DATA / file).read_bytes()).hexdigest() != digest:
        raise SystemExit(f"{file} has changed since this program was written, and it would give the old answer.")'''
# The plain forms of `param`, and of what a script says beside its result.
REMARKS = {
    "assume": """\
def assume(text, otherwise=None):
    print("Assumed:", text)
    if otherwise is not None:
        print("Otherwise:", otherwise)""",
    "param": """\
PARAMETERS = {}  # put a value here, of its default's type, to use it instead


def param(name, default):
    return PARAMETERS.get(name, default)""",
    "correct_premise": "def correct_premise(text):\n    print(text)",
    "cannot_answer": "def cannot_answer(reason):\n    raise SystemExit(reason)",
}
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
    texts = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    remote = [name for name in tables if lake.tables[name][0][1].remote]
    parts = [await _load_function(workspace, tables, code, texts)] if tables else []
    if any(file.product for file in lake.files) and ("query" in used or remote):
        parts.insert(0, query_function(lake.files))
    if "document" in used:
        parts.append(_document_function(lake, code))
    if "forecast" in {getattr(node.func, "id", "") for node in ast.walk(tree) if isinstance(node, ast.Call)}:
        parts.append(forecast_function())
    imports = ["from pathlib import Path", "", "import numpy as np", "import pandas as pd"]
    if any("unpack(" in part for part in parts):
        imports[:0] = ["import base64", "import hashlib", "import json", "import zlib"]
        parts.insert(0, UNPACK)
    if "sql" in used:
        parts.append(_sql_function(tables, lake.main_table))
    parts += [definition for name, definition in REMARKS.items() if name in used]
    ready = []
    if figures or "plt" in used:
        imports.append("import matplotlib.pyplot as plt")
        if not (question + code + str(tables)).isascii():
            imports.append("from matplotlib import font_manager")
            ready.append(FONTS)
    outputs = named_outputs(question, (file.name for file in lake.files))
    for folder in sorted({str(PurePosixPath(name).parent) for name in outputs} - {"."}):
        ready.append(f"Path({folder!r}).mkdir(parents=True, exist_ok=True)")
    if "df" in used and lake.main_table in tables:
        ready.append(f"df = load({lake.main_table!r})")
    names = (file.name for file in lake.files if not file.product)
    folder = finding(names, "\n".join(parts), code) if data == "data" else f"DATA = Path({data!r})"
    setup = "\n\n\n".join(["\n".join([*imports, "", folder]), *parts, "\n".join(ready)])
    if len(setup) > MOST_CARRIED_MB * MB:
        raise _refusal(message("program-too-large", megabytes=MOST_CARRIED_MB))

    script = _moved(_with_result(code, tree) if "print" not in used else code, data)
    left_open = [name for name in figures if re.fullmatch(r"figure_\d+\.png", name) and "figure_" not in code]
    return Program(question, setup.rstrip(), script, left_open, sets_result(ast.parse(script)))


def _refusal(reason: Message) -> InputError:
    return InputError(sentences(reason, message("program-instead")))


def _with_result(code: str, tree: ast.Module) -> str:
    """The last expression as `result`, where that is the answer."""
    block = last_block(tree)
    if sets_result(tree) or not block or not isinstance(block[-1], ast.Expr):
        return code
    return replaced(code, {block[-1]: f"result = {ast.unparse(block[-1])}"}) or code


def _moved(code: str, data: str) -> str:
    """With `data` in place of the folder of inputs, in each path."""
    if data == "data":
        return code
    changes: Changes = {}
    inner: set[ast.AST] = set()
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Constant | ast.JoinedStr) and node not in inner:
            inner.update(ast.walk(node))
            if re.match(r"""f?['"](\./)?data['"/]""", text := ast.unparse(node)):
                changes[node] = re.sub(r"(\./)?data", lambda _: data, text, count=1)
    return replaced(code, changes) or code


def _sql_function(tables: list[str], main: str | None) -> str:
    """The sandbox's own, inside a function so that its names stay apart from the script's."""
    aliases = ({"df": main} if main in tables else {}) | {name.casefold(): name for name in tables}
    files = (Path(runtime.__file__).with_name(name) for name in ("sql.py", "binding.py"))
    source = "\n".join(file.read_text("utf-8").partition("\n\n")[2] for file in files)
    loaders = f"{{alias: lambda name=name: load(name) for alias, name in {aliases!r}.items()}}"
    function = "lambda query, /, **values: database.sql(bind(query, values), sys._getframe(1))"
    body = textwrap.indent(f"{source}\ndatabase = Database({loaders})\nreturn {function}", "    ")
    return f"def _make_sql():\n{body}\n\n\nsql = _make_sql()"


async def _load_function(workspace: Workspace, tables: list[str], code: str, texts: set[str]) -> str:
    lake, wanted = await workspace.source.lake(), {}
    forms = [True, False] if any(map(_loads_totals, ast.walk(ast.parse(code)))) else [False]
    sources, digests = loadables(lake), {file.name: file.digest for file in lake.files}
    lines = ["def load(name, totals=False):"]
    for name in tables:
        if remote := sources[name].remote:
            statement = f"SELECT * FROM {remote}"
            lines += [f"    if name == {name!r}:", f"        return query({statement!r}, {sources[name].files[0]!r})"]
            continue
        if sum(table.bytes for _, table in lake.tables[name]) > workspace.runner.limits.loadable_bytes:
            raise _refusal(message("program-table-too-large", table=name))
        file, table = lake.tables[name][0]
        for totals in forms:
            wanted[name, totals] = Wanted(sources[name], file.kind, table.sheet, table.recipe, code, totals)
    loaders = await workspace.runner.call(
        workspace.source, "workbench.export.loaders:write_loaders", msgspec.to_builtins(list(wanted.values()))
    )
    for (name, totals), loader in zip(wanted, loaders, strict=True):
        if loader is None:
            raise _refusal(message("program-table-unreadable", table=name))
        files = list(dict.fromkeys(sources[name].files))
        aliases = sorted({name} | {text for text in texts if [text.removeprefix("data/")] == files})
        guards = [f"unchanged({file!r}, {digests[file]!r})" for file in files if loader[0].startswith("packed")]
        lines.append(f"    if name in {aliases!r}{' and totals' if totals else ''}:")
        lines += [f"        {line}" for line in [*guards, *loader, "return table"]]
    return "\n".join([*lines, '    raise LookupError(f"This program has no table {name!r}.")'])


def _loads_totals(node: ast.AST) -> bool:
    return (
        isinstance(node, ast.Call) and getattr(node.func, "id", "") == "load" and bool(node.args[1:] or node.keywords)
    )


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
