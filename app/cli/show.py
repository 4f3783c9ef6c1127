"""A finished run: on standard output, in a folder, and as an exit status."""

import argparse
import filecmp
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from app.cli.inputs import RUN_FILE
from app.cli.main import BAD_INPUT, DONE, FAILED, UNVERIFIED
from app.cli.outputs import Outputs
from app.cli.terminal import complain, printable
from app.store import disk
from executors.record import Run
from workbench.address import paths_among
from workbench.errors import InputError
from workbench.limits import MB

if TYPE_CHECKING:
    from app.replay.saved import Saved

MOST_COPIED_BYTES = 256 * MB  # a larger input is linked to


def keep_analysis(saved: "Saved | None", run: Run, path: Path, outputs: Outputs) -> None:
    if saved is None:
        complain(run.voice("cli-nothing-to-save", path=str(path)))
        return
    with outputs.writing(path) as place:
        disk.write_whole(place.resolve(), saved.text(as_json=path.suffix.lower() == ".json"))


def write_exports(
    texts: dict[str, str], inputs: dict[str, Path], run: Run, args: argparse.Namespace, outputs: Outputs
) -> None:
    """The program and the notebook, and under `data` the inputs that they read. No file there is replaced."""
    for name, text in texts.items():
        outputs.write(args.out / name, text)
    for name in run.files:
        copy, given = args.out / "data" / name, inputs.get(name)
        if given is None or (copy.exists() and filecmp.cmp(copy, given, shallow=False)):
            continue
        # Inside a folder that is asked about, a copy would be read as more data the next time.
        among_inputs = any(copy.resolve().is_relative_to(path.resolve()) for path in paths_among(args.paths))
        if copy.exists() or copy.is_symlink() or among_inputs:
            run.notes.append(run.voice("cli-input-not-copied", name=name, path=str(copy)))
        elif given.stat().st_size > MOST_COPIED_BYTES:
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.symlink_to(given.resolve())
        else:
            outputs.copy(given, copy)


def note_no_exports(run: Run, error: InputError) -> None:
    run.notes.append(run.voice("cli-no-exports", cause=error.message))


def deliver(run: Run, store: Path, args: argparse.Namespace, outputs: Outputs) -> int:
    """Write and print the run, and return its exit status. `store` holds its artifacts by digest."""
    outputs.protect(path / name for path in paths_among(args.paths) for name in run.files)
    out = args.out if run.artifacts or run.kind == "analysis" else None
    written = []
    if run.artifacts and (out or not args.json):
        folder = out or Path(tempfile.mkdtemp(prefix="dsstar-"))
        written = [outputs.copy(store / artifact.digest, folder / artifact.name) for artifact in run.artifacts]
    if out and run.code and out / "script.py" not in written:
        outputs.write(out / "script.py", f"{run.code}\n")
    run_file = outputs.free(out / RUN_FILE) if out and out / RUN_FILE not in written else None
    run.notes += map(run.voice.say, outputs.notes)
    if run_file:
        outputs.write(run_file, f"{run.model_dump_json(indent=2)}\n")
    print(run.model_dump_json(indent=2) if args.json else printable(_text(run, written)))
    if run.status not in ("verified", "unverified"):
        complain(" ".join(run.reasons) or run.status)
        return BAD_INPUT if run.fault in ("input", "settings") else FAILED
    return DONE if run.status == "verified" else UNVERIFIED


def _text(run: Run, files: list[Path]) -> str:
    voice = run.voice
    files = [file for file in files if run.kind != "report" or file.stem == "report"]
    parts = [run.answer, voice("cli-heading-status", status=run.status)]
    for heading, items, numbered in (
        ("cli-heading-reasons", run.reasons, False),
        ("cli-heading-notes", run.notes, False),
        ("cli-heading-files", files, False),
        ("cli-heading-plan", run.plan, True),
        ("cli-heading-path", run.execution_path, True),
    ):
        lines = [_item(f"{number}." if numbered else "-", str(item)) for number, item in enumerate(items, 1)]
        if lines:
            parts.append("\n".join([voice(heading), *lines]))
    return "\n\n".join(parts)


def _item(mark: str, text: str) -> str:
    return f"{mark:>4} {text}".replace("\n", "\n     ")
