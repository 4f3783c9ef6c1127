"""`dsstar doctor`: tries each part for real, and says how to fix those that fail."""

import argparse
import asyncio
import json
import tempfile
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from app.cli.main import DONE, FAILED
from app.data.workspaces import Workspaces
from app.models.embedded import EmbeddedModel
from app.runs.analyst import Analyst
from app.settings import Settings
from app.store import health
from executors.model import ModelRequest, Turn
from workbench.errors import DSStarError, SettingsError

GUARDS = """
import socket
result = []
for name, attempt in (("read a private file", lambda: open({private!r})), ("open a socket", socket.socket)):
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
    checks = asyncio.run(_examine(settings))
    if args.json:
        print(json.dumps({"checks": [{"name": n, "passed": ok, "detail": text} for n, ok, text in checks]}))
    else:
        print("\n".join(f"{'ok  ' if ok else 'FAIL'}  {name:<10} {text}" for name, ok, text in checks))
    return DONE if all(ok for _, ok, _ in checks) else FAILED


async def _examine(settings: Settings) -> list[tuple[str, bool, str]]:
    workspaces = Workspaces(settings)
    parts: dict[str, Callable[[], Awaitable[str]]] = {
        "model": lambda: _model(settings),
        "sandbox": lambda: _sandbox(workspaces),
        "libraries": lambda: _script(
            workspaces, LIBRARIES, "pandas, SciPy, scikit-learn, the boosters and DuckDB work."
        ),
        "fonts": lambda: _script(workspaces, FONTS, "Charts can show Japanese."),
        "store": lambda: asyncio.to_thread(health.check, settings),
    }
    checks = []
    try:
        for name, part in parts.items():
            try:
                checks.append((name, True, await part()))
            except DSStarError as error:
                checks.append((name, False, str(error)))
    finally:
        workspaces.close()
    return checks


async def _model(settings: Settings) -> str:
    analyst = Analyst(settings, Workspaces(settings))
    model = analyst.model
    try:
        if isinstance(model, EmbeddedModel) and not model.ready():
            return f"{model.profile.name} (embedded) is not here yet. The first question downloads it."
        await analyst.prepare()
        started = time.perf_counter()
        await model.complete(ModelRequest(role="doctor", messages=[Turn(role="user", content="Say OK.")], max_tokens=4))
        return f"{model.profile.name} replied in {time.perf_counter() - started:.1f} s."
    finally:
        await analyst.close()


async def _sandbox(workspaces: Workspaces) -> str:
    if not workspaces.scripts.confined:
        return "Off (DSSTAR_SANDBOX=off): scripts run with all your rights. Keep it off only on an isolated host."
    with tempfile.NamedTemporaryFile() as private:
        if escapes := json.loads(await _run(workspaces, GUARDS.format(private=private.name))):
            raise SettingsError(f"A script could {' and '.join(escapes)}. Do not use this host; use the container.")
    return "Landlock and seccomp keep scripts from private files and the network."


async def _script(workspaces: Workspaces, code: str, success: str) -> str:
    await _run(workspaces, code)
    return success


async def _run(workspaces: Workspaces, code: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        (table := Path(folder, "probe.csv")).write_text("name,n\na,1\nb,2\n")
        workspace = workspaces.open([table])
        execution = await workspace.runner.execute(workspace.source, code)
    if execution.error:
        raise SettingsError(f"{str(execution.error).splitlines()[-1]} Reinstall dsstar with its dependencies.")
    return execution.value
