"""A program as a Jupyter notebook, in version 4.5 of that format."""

import json

from workbench.export.program import Program
from workbench.messages.voice import Voice
from workbench.pages.markdown import markdown_text


def notebook(program: Program, status: str, plan: list[str], files: list[str], voice: Voice) -> str:
    guide = voice("program-notebook-guide", status=status, files=markdown_text(", ".join(files)))
    sources = [("markdown", f"# {markdown_text(program.question)}\n\n{guide}"), ("code", program.setup)]
    if plan:
        steps = (f"{number}. {markdown_text(step)}" for number, step in enumerate(plan, 1))
        sources.append(("markdown", "\n".join(steps)))
    sources.append(("code", program.script))
    if program.has_result:
        sources.append(("code", "result"))
    cells: list[dict[str, object]] = [
        {"id": f"cell-{number}", "cell_type": kind, "metadata": {}, "source": source.splitlines(keepends=True)}
        | ({"execution_count": None, "outputs": []} if kind == "code" else {})
        for number, (kind, source) in enumerate(sources, 1)
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    document = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": kernel}, "cells": cells}
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"
