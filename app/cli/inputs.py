"""From a command's arguments to a request."""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from app.settings import Settings
from executors.record import Reading, Request, Run
from workbench.catalog.recipe import parse_recipe
from workbench.catalog.schema import ReadOptions
from workbench.errors import InputError

if TYPE_CHECKING:
    from app.data.workspaces import Workspaces

RUN_FILE = "run.json"


def reading_of(args: argparse.Namespace) -> Reading:
    recipe = parse_recipe(args.recipe.read_bytes()) if args.recipe else None
    try:
        return Reading(encoding=args.encoding, date_order=args.date_order, decimal=args.decimal, recipe=recipe)
    except ValidationError:
        raise InputError("cli-long-encoding") from None


def read_options(args: argparse.Namespace, settings: Settings) -> ReadOptions:
    return options_for(reading_of(args), settings)


def options_for(reading: Reading, settings: Settings) -> ReadOptions:
    return settings.read_options(**dict(reading))


def request_from(args: argparse.Namespace, **fields: Any) -> Request:
    """A field that is None stays unset, so that a follow-up takes its parent's."""
    return Request(
        files=[os.fsencode(str(path)).decode(errors="replace") for path in args.paths],
        reading=reading_of(args),
        hide_columns=args.hide_columns,
        show_columns=args.show_columns,
        **{name: value for name, value in fields.items() if value is not None},
    )


def question_from(args: argparse.Namespace, **fields: Any) -> Request:
    return request_from(args, query=args.question, effort=args.effort, memory=args.memory, **fields)


def parent_file(path: Path | None) -> Path | None:
    """Of a folder, the run that was written last: one that follows up in place is not named run.json."""
    if path is None or not path.is_dir():
        return path
    written = [*path.glob(RUN_FILE), *path.glob("run.new*.json")]
    if not written:
        raise InputError("cli-parent-not-a-run", path=str(path))
    return max(written, key=os.path.getmtime)


def read_parent(path: Path) -> Run:
    try:
        return Run.model_validate_json(path.read_bytes())
    except ValidationError:
        raise InputError("cli-parent-not-a-run", path=str(path)) from None


def read_script(path: Path | None) -> str | None:
    try:
        return path.read_text("utf-8-sig") if path else None
    except UnicodeError:
        raise InputError("cli-script-not-text", path=str(path)) from None


async def read_knowledge(path: Path | None, workspaces: "Workspaces", settings: Settings) -> str | None:
    """The text of a document as the catalog reads it, so that Word and PDF work too; else the file as text."""
    if path is None:
        return None
    if path.is_dir():
        raise InputError("cli-knowledge-is-folder", path=str(path))
    file, *_ = await workspaces.open([]).source.catalog.read([path], settings.read_options())
    if file.error:
        raise InputError("common-about", subject=file.name, text=file.error)
    if file.text_path:
        return Path(file.text_path).read_text("utf-8")
    try:
        return path.read_text("utf-8-sig")
    except UnicodeError:
        raise InputError("cli-knowledge-not-text", path=str(path)) from None
