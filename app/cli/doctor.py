"""`dsstar doctor`: tries each part for real, and says how to fix those that fail."""

import argparse
import asyncio
import json
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from app.cli.main import DONE, FAILED
from app.cli.terminal import voice_of
from app.data.workspaces import Workspaces
from app.models.embedded import EmbeddedModel
from app.runs.analyst import Analyst
from app.settings import Settings
from app.store import health
from executors.model import reply_to
from workbench.errors import DSStarError, SettingsError
from workbench.messages.message import Message, message

GUARDS = """
import socket
result = []
for name, attempt in (("file", lambda: open({private!r})), ("socket", socket.socket)):
    try:
        attempt()
        result.append(name)
    except PermissionError:
        pass
"""
LIBRARIES = """\
import lightgbm, openpyxl, scipy.stats, sklearn.linear_model, statsmodels.api, xgboost
result = sql('SELECT * FROM df')"""
FONTS = "import warnings\nwarnings.filterwarnings('error', 'Glyph')\nplt.bar(['売上'], df['n'][:1])"


def main(args: argparse.Namespace, settings: Settings) -> int:
    voice = voice_of(args)
    checks = [(name, ok, voice.say(said)) for name, ok, said in asyncio.run(_examine(settings))]
    if args.json:
        print(json.dumps({"checks": [{"name": n, "passed": ok, "detail": text} for n, ok, text in checks]}))
    else:
        print("\n".join(f"{'ok  ' if ok else 'FAIL'}  {name:<10} {text}" for name, ok, text in checks))
    return DONE if all(ok for _, ok, _ in checks) else FAILED


async def _examine(settings: Settings) -> list[tuple[str, bool, Message]]:
    workspaces = Workspaces(settings)
    parts: dict[str, Callable[[], Awaitable[Message]]] = {
        "model": lambda: _model(settings),
        "sandbox": lambda: _sandbox(workspaces),
        "libraries": lambda: _script(workspaces, LIBRARIES, message("doctor-libraries")),
        "fonts": lambda: _script(workspaces, FONTS, message("doctor-fonts")),
        "store": lambda: asyncio.to_thread(health.check, settings),
    }
    checks = []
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


async def _sandbox(workspaces: Workspaces) -> Message:
    if not workspaces.scripts.confined:
        return message("doctor-sandbox-off")
    with tempfile.NamedTemporaryFile() as private:
        if escapes := json.loads(await _run(workspaces, GUARDS.format(private=private.name))):
            raise SettingsError("doctor-sandbox-open", could="both" if len(escapes) > 1 else escapes[0])
    return message("doctor-sandbox")


async def _script(workspaces: Workspaces, code: str, success: Message) -> Message:
    await _run(workspaces, code)
    return success


async def _run(workspaces: Workspaces, code: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        (table := Path(folder, "probe.csv")).write_text("name,n\na,1\nb,2\n")
        workspace = workspaces.open([table])
        execution = await workspace.runner.execute(workspace.source, code)
    if execution.error:
        raise SettingsError("doctor-reinstall", problem=str(execution.error).splitlines()[-1])
    return execution.value
