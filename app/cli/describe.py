"""`dsstar describe`: what was read, and how."""

import argparse
import asyncio
import re
import sys
from pathlib import Path

import msgspec

from app.cli.inputs import read_options
from app.cli.main import BAD_INPUT, DONE
from app.cli.terminal import printable
from app.data.description import describe_files
from app.data.workspaces import Workspaces
from app.settings import Settings
from workbench.catalog.schema import File
from workbench.lake import columns, render
from workbench.messages.voice import ENGLISH


def main(args: argparse.Namespace, settings: Settings) -> int:
    workspaces = Workspaces(settings)
    try:
        files, prompt = asyncio.run(_read(args, settings, workspaces))
    finally:
        workspaces.close()
    exports = _export(files, args.export) if args.export else {}
    if args.json:
        document = {"files": describe_files(files, ENGLISH, exports), **({"prompt": prompt} if args.prompt else {})}
        sys.stdout.buffer.write(msgspec.json.encode(document) + b"\n")
    else:
        print(printable(prompt if args.prompt else "\n\n".join(_text(file, exports) for file in files)))
    if all(file.error for file in files):
        print(printable(f"dsstar: {files[0].name}: {files[0].error}"), file=sys.stderr)
        return BAD_INPUT
    return DONE


async def _read(args: argparse.Namespace, settings: Settings, workspaces: Workspaces) -> tuple[list[File], str]:
    options = read_options(args, settings)
    source = workspaces.open(args.paths, options).source
    files = await source.catalog.read(args.paths, options)
    if not args.prompt:
        return files, ""
    from app.models.choice import profile_of
    from executors.budget import description_tokens

    profile = profile_of(settings)
    tokens = description_tokens(profile, settings.limits)
    told = (await source.lake()).describe(
        args.question,
        tokens=tokens,
        values=settings.dsstar_show_values,
        memory_bytes=settings.limits.loadable_bytes,
        terse=profile.small,
    )
    return files, told.text


def _export(files: list[File], folder: Path) -> dict[str, Path]:
    """Never over an input: a Parquet file may be exported to its own folder."""
    from workbench.catalog.export import export

    folder.mkdir(parents=True, exist_ok=True)
    taken = {str(Path(file.path).resolve()).casefold() for file in files}
    exports = {}
    for table in (table for file in files for table in file.tables):
        stem = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", table.name).lstrip(".").encode()[:200].decode(errors="ignore")
        path, number = folder.resolve() / f"{stem}.parquet", 1
        while str(path).casefold() in taken:
            number += 1
            path = path.with_name(f"{stem}_{number}.parquet")
        taken.add(str(path).casefold())
        export(table, path)
        exports[table.name] = path
    return exports


def _text(file: File, exports: dict[str, Path]) -> str:
    lines = [f"{file.name} ({file.kind}, {file.size:,} bytes)"]
    lines += [f"  Error: {file.error}"] if file.error else []
    lines += [f"  Note: {note}" for note in file.said()]
    if file.text_path:
        with open(file.text_path, encoding="utf-8") as text:
            lines.append(f"  Text: {render.one_line(text.read(1000))}")
    lines += [f"  {line}" for line in (file.outline or "").splitlines()]
    for table in file.tables:
        lines.append(f"  Table {render.quote(table.name)}: {table.rows:,} rows, {len(table.columns)} columns")
        lines += [f"    {line}" for line in columns.every(table, render.Style(True, 0, False, terse=True))]
        lines += [f"    Set aside: {render.one_line(text)}" for text in table.context]
        lines += [f"    Exported to {exports[table.name]}"] if exports else []
    return "\n".join(lines)
