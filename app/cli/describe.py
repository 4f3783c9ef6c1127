"""`dsstar describe`: what was read, and how."""

import argparse
import asyncio
import re
import sys
from pathlib import Path

import msgspec

from app.cli.inputs import read_options
from app.cli.main import BAD_INPUT, DONE
from app.cli.outputs import Outputs
from app.cli.terminal import complain, printable, voice_of
from app.data.description import describe_files
from app.data.workspaces import Workspaces
from app.settings import Settings
from workbench.catalog.schema import File, Table, recipe_of, unique
from workbench.lake import columns, render
from workbench.messages.voice import Voice
from workbench.runner.workspace import Workspace


def main(args: argparse.Namespace, settings: Settings) -> int:
    voice, outputs = voice_of(args), Outputs(settings, *args.paths, args.recipe)
    outputs.check(folder=args.export)
    workspaces = Workspaces(settings)
    try:
        files, prompt = asyncio.run(_read(args, settings, workspaces))
        exports = _export(files, args.export, outputs) if args.export else {}
    finally:
        workspaces.close()
    if args.show_recipe:
        sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(recipe_of(files))) + b"\n")
    elif args.json:
        document = {"files": describe_files(files, voice, exports), "recipe": recipe_of(files)}
        sys.stdout.buffer.write(msgspec.json.encode(document | ({"prompt": prompt} if args.prompt else {})) + b"\n")
    else:
        print(printable(prompt if args.prompt else "\n\n".join(_text(file, exports, voice) for file in files)))
    if all(file.error for file in files) and (error := files[0].error):
        complain(voice("common-about", subject=files[0].name, text=error))
        return BAD_INPUT
    return DONE


async def _read(args: argparse.Namespace, settings: Settings, workspaces: Workspaces) -> tuple[list[File], str]:
    workspace = workspaces.open(args.paths, read_options(args, settings))
    files = await workspace.source.files()
    await workspace.source.study(args.question)
    for table in (table for file in files for table in file.tables if args.export and table.remote):
        await workspace.source.fetch(table.name)
    return files, await _prompt(args, settings, workspace) if args.prompt else ""


async def _prompt(args: argparse.Namespace, settings: Settings, workspace: Workspace) -> str:
    """What the model that is set up would be told."""
    from app.data.masks import mask_for
    from app.models.choice import profile_of
    from executors.budget import description_tokens

    profile = profile_of(settings)
    told = (await workspace.source.lake()).describe(
        args.question,
        tokens=description_tokens(profile, settings.limits),
        values=settings.dsstar_show_values,
        memory_bytes=settings.limits.loadable_bytes,
        terse=profile.small,
    )
    mask = mask_for(settings, workspace, args.hide_columns, args.show_columns)
    return (await mask.hide([told.text]))[0] if mask else told.text


def _export(files: list[File], folder: Path, outputs: Outputs) -> dict[str, Path]:
    """Never over an input: a Parquet file may be exported to its own folder."""
    from workbench.catalog.export import export

    outputs.protect(Path(file.path) for file in files)
    taken: set[str] = set()
    exports = {}
    for table in (table for file in files for table in file.tables):
        stem = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", table.name).lstrip(".").encode()[:200].decode(errors="ignore")
        number = unique(stem.casefold(), taken).removeprefix(stem.casefold())  # some disks ignore case
        with outputs.writing(folder.resolve() / f"{stem}{number}.parquet") as path:
            export(table, path)
        exports[table.name] = path
    return exports


def _text(file: File, exports: dict[str, Path], voice: Voice) -> str:
    lines = [voice("describe-file", name=file.name, kind=file.kind, size=file.size)]
    if file.product:
        lines = [voice("database-file", name=file.name, product=file.product, count=len(file.tables))]
    lines += ["  " + voice("describe-error", text=file.error)] if file.error else []
    for note in sorted(file.notes, key=lambda note: not note.doubt):
        lines.append("  " + voice("describe-doubt" if note.doubt else "describe-note", text=file.placed(note)))
    if file.text_path:
        with open(file.text_path, encoding="utf-8") as text:
            lines.append("  " + voice("describe-text", text=render.one_line(text.read(1000))))
    lines += [f"  {line}" for line in (file.outline or "").splitlines()]
    for table in file.tables:
        name = render.quote(table.name)
        lines.append("  " + voice("describe-table", name=name, rows=table.rows, columns=len(table.columns)))
        lines += [f"    {line}" for line in _about_remote(table, voice)]
        lines += [f"    {line}" for line in columns.every(table, render.Style(True, 0, False, terse=True))]
        lines += ["    " + voice("describe-set-aside", text=render.one_line(text)) for text in table.context]
        lines += ["    " + voice("describe-exported", path=str(exports[table.name]))] if exports else []
    return "\n".join(lines)


def _about_remote(table: Table, voice: Voice) -> list[str]:
    if not (remote := table.remote):
        return []
    lines = [render.one_line(remote.comment, 600)] if remote.comment else []
    if remote.sampled is None:
        lines.append(voice("database-not-sampled"))
    elif not remote.is_counted:
        lines.append(voice("database-sampled", rows=remote.sampled))
    lines += [f"KEY ({', '.join(table.key)})"] if table.key else []
    for each in remote.references:
        lines.append(f"FOREIGN KEY ({', '.join(each.columns)}) REFERENCES {each.table} ({', '.join(each.keys)})")
    return lines
