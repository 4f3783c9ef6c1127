"""A finished run: on standard output, in a folder, and as an exit status."""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from app.cli.main import BAD_INPUT, DONE, FAILED, UNVERIFIED
from app.cli.terminal import printable
from app.store import disk
from executors.record import Run
from workbench.messages.language import is_japanese

if TYPE_CHECKING:
    from app.replay.saved import Saved

HEADINGS = {
    "Status": "状態",
    "Reasons": "理由",
    "Notes": "注記",
    "Files": "ファイル",
    "Plan": "計画",
    "Execution path": "実行パス",
}


def keep_analysis(saved: "Saved | None", path: Path) -> None:
    if saved:
        disk.write_whole(path.resolve(), saved.text(as_json=path.suffix.lower() == ".json"))
    else:
        print(printable(f"dsstar: The run has no answer, so {path} was not written."), file=sys.stderr)


def deliver(run: Run, store: Path, args: argparse.Namespace) -> int:
    """Print the run and return its exit status. `store` holds its artifacts by digest."""
    out, as_json, written = args.out if run.artifacts or run.kind == "analysis" else None, args.json, []
    if run.artifacts and (out or not as_json):
        written = _copy_artifacts(run, store, out or Path(tempfile.mkdtemp(prefix="dsstar-")), args.paths)
    if out:
        for name, text in (("run.json", run.model_dump_json(indent=2)), ("script.py", run.code)):
            if text and out / name not in written:
                (out / name).write_text(f"{text}\n", "utf-8")
    print(run.model_dump_json(indent=2) if as_json else printable(_text(run, written)))
    if run.status not in ("verified", "unverified"):
        print(printable(f"dsstar: {' '.join(run.reasons) or run.status}"), file=sys.stderr)
        return BAD_INPUT if run.fault in ("input", "settings") else FAILED
    return DONE if run.status == "verified" else UNVERIFIED


def _copy_artifacts(run: Run, store: Path, folder: Path, given: list[Path]) -> list[Path]:
    inputs = {place.resolve() for path in given for place in (path, *(path / name for name in run.files))}
    written = []
    for artifact in run.artifacts:
        path = folder / artifact.name
        while path.resolve() in inputs:
            path = path.with_suffix(f".new{path.suffix}")
            run.notes.append(f"{artifact.name} is an input, so the new file was written as {path.name}.")
        path.parent.mkdir(parents=True, exist_ok=True)
        written.append(Path(shutil.copyfile(store / artifact.digest, path)))
    return written


def _text(run: Run, files: list[Path]) -> str:
    japanese = is_japanese(run.query)

    def heading(name: str) -> str:
        return HEADINGS[name] if japanese else name

    parts = [run.answer, f"{heading('Status')}: {run.status}"]
    for name, items, numbered in (
        ("Reasons", run.reasons, False),
        ("Notes", run.notes, False),
        ("Files", [file for file in files if run.kind != "report" or file.stem == "report"], False),
        ("Plan", run.plan, True),
        ("Execution path", run.execution_path, True),
    ):
        marked = (f"{f'{n}.' if numbered else '-':>4} {item}" for n, item in enumerate(items, 1))
        lines = [line.replace("\n", "\n     ") for line in marked]
        parts += ["\n".join([f"{heading(name)}:", *lines])] if lines else []
    return "\n\n".join(parts)
