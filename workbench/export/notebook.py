"""A program as a Jupyter notebook, in version 4.5 of that format."""

import json

from workbench.export.program import Program
from workbench.pages.markdown import markdown_text

GUIDE = (
    "Status: **{status}**. Put these files in a folder `data` beside this notebook, and run all cells: {files}",
    "状態: **{status}**。次のファイルをこのノートブックの隣の `data` フォルダーに置き、"
    "すべてのセルを実行してください: {files}",
)


def notebook(program: Program, status: str, plan: list[str], files: list[str], japanese: bool) -> str:
    guide = GUIDE[japanese].format(status=status, files=markdown_text(", ".join(files)))
    steps = "\n".join(f"{number}. {markdown_text(step)}" for number, step in enumerate(plan, 1))
    sources = [
        ("markdown", f"# {markdown_text(program.question)}\n\n{guide}"),
        ("code", program.setup),
        *[("markdown", steps)] * bool(steps),
        ("code", program.script),
        *[("code", "result")] * program.has_result,
    ]
    cells: list[dict[str, object]] = [
        {"id": f"cell-{number}", "cell_type": kind, "metadata": {}, "source": source.splitlines(keepends=True)}
        | ({"execution_count": None, "outputs": []} if kind == "code" else {})
        for number, (kind, source) in enumerate(sources, 1)
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    document = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}, "cells": cells}
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"
