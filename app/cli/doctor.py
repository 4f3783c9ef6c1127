"""`dsstar doctor`: tries each part for real, and says how to fix those that fail."""

import argparse
import asyncio
import contextlib
import functools
import itertools
import json
import os
import tempfile
import threading
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from urllib.parse import urlsplit

from app.cli.main import DONE, FAILED
from app.cli.terminal import voice_of
from app.data.workspaces import LOCAL, Workspaces
from app.models.embedded import EmbeddedModel
from app.runs.analyst import Analyst
from app.service.places import server_places
from app.settings import Settings
from app.store import disk, health
from executors.model import reply_to
from workbench.address import Address, Place
from workbench.buckets.remote import Changed, Remote
from workbench.errors import DSStarError, InputError, SettingsError
from workbench.messages.message import Message, message, sentences
from workbench.runner import folders
from workbench.runner.copying import OPENS, TRIAL, LocalSandbox

TRIED_FILES = 200
GUARDS = """
import socket
result = []
for name, attempt in (("file", lambda: open({private!r})), ("socket", socket.socket)):
    try:
        attempt()
        result.append(name)
    except OSError:
        pass
"""
LIBRARIES = """\
import lightgbm, openpyxl, scipy.stats, sklearn.linear_model, statsmodels.api, xgboost
result = sql('SELECT * FROM df')"""
FONTS = "import warnings\nwarnings.filterwarnings('error', 'Glyph')\nplt.bar(['売上'], df['n'][:1])"


def main(args: argparse.Namespace, settings: Settings) -> int:
    voice = voice_of(args)
    checks = [(name, ok, voice.say(said)) for name, ok, said in asyncio.run(_examine(settings, args.paths))]
    if args.json:
        print(json.dumps({"checks": [{"name": n, "passed": ok, "detail": text} for n, ok, text in checks]}))
    else:
        print("\n".join(f"{'ok  ' if ok else 'FAIL'}  {name:<10} {text}" for name, ok, text in checks))
    return DONE if all(ok for _, ok, _ in checks) else FAILED


async def _examine(settings: Settings, given: list[Place]) -> list[tuple[str, bool, Message]]:
    workspaces = Workspaces(settings)
    in_pool = settings.dsstar_sandbox == "azure"
    parts: dict[str, Callable[[], Awaitable[Message]]] = {
        "model": lambda: _model(settings),
        "sandbox": lambda: _sandbox(workspaces, settings.azure_session_pool_endpoint if in_pool else None),
        "libraries": lambda: _script(workspaces, LIBRARIES, message("doctor-libraries")),
        "fonts": lambda: _script(workspaces, FONTS, message("doctor-fonts")),
        "store": lambda: asyncio.to_thread(health.check, settings),
    }
    if settings.dsstar_oidc_issuer or settings.dsstar_oidc_audience:
        parts["sign-in"] = lambda: _sign_in(settings)
    for number, path in enumerate(given, 1):
        parts[f"path {number}"] = functools.partial(_place, workspaces, settings, path)
    checks = []
    try:
        for owner, name, place in server_places(settings):
            parts[f"data {owner}{'/' if owner else ''}{name}"] = functools.partial(_place, workspaces, settings, place)
    except DSStarError as error:
        checks.append(("data", False, error.message))
    try:
        for name, part in parts.items():
            try:
                checks.append((name, True, await part()))
            except DSStarError as error:
                checks.append((name, False, error.message))
    finally:
        workspaces.close()
    return checks


async def _model(settings: Settings) -> Message:
    analyst = Analyst(settings, Workspaces(settings))
    model = analyst.model
    try:
        if isinstance(model, EmbeddedModel) and not model.ready():
            return message("doctor-model-absent", name=model.profile.name)
        await analyst.prepare()
        started = time.perf_counter()
        await reply_to(model, "doctor", "Say OK.", max_tokens=4)
        return message("doctor-model", name=model.profile.name, seconds=f"{time.perf_counter() - started:.1f}")
    finally:
        await analyst.close()


async def _sign_in(settings: Settings) -> Message:
    from app.http.oidc import Provider

    keys = await Provider(settings).check()
    return message("doctor-sign-in", issuer=str(settings.dsstar_oidc_issuer), keys=keys)


async def _sandbox(workspaces: Workspaces, pool: str | None) -> Message:
    if not workspaces.scripts.confined:
        return message("doctor-sandbox-off")
    with tempfile.NamedTemporaryFile() as private:
        if escapes := json.loads(await _run(workspaces, GUARDS.format(private=private.name))):
            raise SettingsError("doctor-sandbox-open", could="both" if len(escapes) > 1 else escapes[0])
    if pool:
        return message("doctor-pool", host=urlsplit(pool).hostname or "")
    return sentences(message("doctor-sandbox"), await _mount(workspaces, Path.cwd()))


async def _place(workspaces: Workspaces, settings: Settings, place: Place) -> Message:
    if isinstance(place, Path):
        if not place.exists():
            raise InputError("cli-no-file", path=str(place))
        return sentences(message("doctor-folder", path=str(place)), await _mount(workspaces, place))
    if place.kind == "bucket":
        return await asyncio.to_thread(_bucket, settings, place)
    lake = await workspaces.open([place]).source.lake()
    return message("doctor-database", address=str(place), tables=len(lake.tables))


def _bucket(settings: Settings, address: Address) -> Message:
    """Listing and reading are granted apart."""
    remote = Remote(address, settings.cloud_variables, settings.limits)
    objects = [listed for listed in remote.list() if listed.is_wanted]
    with tempfile.TemporaryDirectory() as folder, contextlib.suppress(Changed):
        remote.fetch(min(objects, key=lambda listed: listed.size), Path(folder, "object"), threading.Event())
    return message("doctor-bucket", address=str(address), objects=len(objects))


async def _mount(workspaces: Workspaces, folder: Path) -> Message | None:
    """Has confined code open a small file of the folder. Says so if that takes a copy."""
    sandbox = workspaces.readers
    found = [folder.absolute(), *itertools.islice(folder.absolute().rglob("[!.]*"), TRIED_FILES)]
    readable = [path for path in found if os.path.isfile(path) and os.access(path, os.R_OK)]
    path = min(readable, key=os.path.getsize, default=None)
    if not (path and isinstance(sandbox, LocalSandbox) and sandbox.confined):
        return None
    with folders.empty(workspaces.scratch) as work:
        outcome = await sandbox.call(OPENS, str(path), reads=[path], folder=work, budget=TRIAL)
    if not outcome.value:
        raise SettingsError("doctor-mount-closed", folder=str(folder))
    return (
        message("doctor-mount-copied", folder=str(folder)) if await sandbox.copies.uncovered([path], sandbox) else None
    )


async def _script(workspaces: Workspaces, code: str, success: Message) -> Message:
    await _run(workspaces, code)
    return success


async def _run(workspaces: Workspaces, code: str) -> str:
    table = workspaces.folder(LOCAL) / "doctor.csv"  # always there, so that a pool spends one session on all checks
    disk.write_whole(table, "name,n\na,1\nb,2\n", synced=False)
    workspace = workspaces.open([table])
    execution = await workspace.runner.execute(workspace.source, code)
    if execution.error:
        raise SettingsError("doctor-reinstall", problem=str(execution.error).splitlines()[-1])
    return execution.value
