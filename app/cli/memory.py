"""`dsstar memory`: list, add and delete what is remembered of some files."""

import argparse
import json
import textwrap

from app.cli.main import DONE
from app.cli.terminal import printable, voice_of
from app.data.workspaces import LOCAL, Workspaces
from app.runs.memory import Entry, Memory
from app.settings import Settings
from workbench.address import paths_among
from workbench.errors import InputError


def main(args: argparse.Namespace, settings: Settings) -> int:
    memory = Memory.of_paths(Workspaces(settings).folder(LOCAL), args.paths, settings.limits)
    missing = next((path for path in paths_among(args.paths) if not path.exists()), None)
    # What is remembered of files that are gone can still be seen and deleted.
    if missing and (args.action == "add" or not memory.entries()):
        raise InputError("cli-no-file", path=str(missing))
    if args.action == "add":
        note = memory.add_note(args.subject)
        print(note.model_dump_json(indent=2) if args.json else note.id)
        return DONE
    if args.action == "delete" and not memory.forget(args.subject):
        raise InputError("cli-memory-no-entry")
    if args.action == "clear":
        memory.clear()
    if args.json:
        items = [entry.model_dump(mode="json") for entry in memory.entries()]
        print(json.dumps({"items": items}, ensure_ascii=False, indent=2))
    elif args.action == "list":
        print(printable("\n\n".join(map(_text, memory.entries())) or voice_of(args)("cli-memory-empty")))
    return DONE


def _text(entry: Entry) -> str:
    body = "\n\n".join(filter(None, [entry.text, entry.code]))
    return f"{entry.id}  {entry.kind}  {entry.created:%Y-%m-%d %H:%M}\n{textwrap.indent(body, '    ')}"
