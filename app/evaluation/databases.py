"""The databases of a suite: those that DSSTAR_DATABASES names, and else its dumps, in a PostgreSQL of its own."""

import contextlib
import glob
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from app.service.places import server_places
from app.settings import Settings
from workbench.address import Address
from workbench.databases.target import NamedAddress
from workbench.errors import InputError, SettingsError


@contextlib.contextmanager
def suite_databases(names: Iterable[str], folder: Path, settings: Settings) -> Iterator[dict[str, Address]]:
    """By name. The dump of `name` is `name.sql` in `folder`."""
    wanted = sorted(set(names))
    named = {each.name: each.place for each in server_places(settings)} if wanted else {}
    addresses = {name: place for name in wanted if isinstance(place := named.get(name), Address)}
    dumps = {name: folder / f"{name}.sql" for name in wanted if name not in addresses}
    if lacking := [dump for dump in dumps.values() if not dump.is_file()]:
        raise InputError("eval-no-database", name=lacking[0].stem, path=str(lacking[0]))
    with contextlib.ExitStack() as stack:
        socket = stack.enter_context(temporary_postgres()) if dumps else ""
        yield addresses | {name: _loaded(name, dump, socket) for name, dump in dumps.items()}


def _loaded(name: str, dump: Path, socket: str) -> Address:
    """By an owner who is no superuser, since a dump could else run programs."""
    import psycopg
    from psycopg import sql

    with psycopg.connect(host=socket, user="postgres", autocommit=True) as connection:
        connection.execute(sql.SQL("CREATE USER {}").format(owner := sql.Identifier(f"{name}_owner")))
        connection.execute(sql.SQL("CREATE DATABASE {} OWNER {}").format(sql.Identifier(name), owner))
    try:
        with psycopg.connect(host=socket, user=f"{name}_owner", dbname=name) as connection:
            connection.execute(dump.read_bytes())
    except psycopg.Error as error:
        raise InputError("eval-bad-dump", path=str(dump), cause=str(error)) from None
    return NamedAddress(f"postgresql://{quote(name)}_owner@/{quote(name)}?host={quote(socket)}", name)


@contextlib.contextmanager
def temporary_postgres() -> Iterator[str]:
    """The folder of its socket, which only this user can enter. PostgreSQL refuses to run as root."""
    initdb = shutil.which("initdb") or max(glob.glob("/usr/lib/postgresql/*/bin/initdb"), default=None)
    if not initdb:
        raise SettingsError("eval-no-postgres", cause="initdb")
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="dsstar-eval-") as folder:

        def run(program: str, *arguments: str) -> None:
            command = [str(Path(initdb).resolve().with_name(program)), *arguments, "-D", folder]
            if (ran := subprocess.run(command, user=user, cwd=folder, capture_output=True, text=True)).returncode:
                raise SettingsError("eval-no-postgres", cause=ran.stderr.strip())

        if user:
            shutil.chown(folder, user)
        run("initdb", "--no-sync", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--locale=C.UTF-8")
        options = f"-c listen_addresses='' -c unix_socket_directories='{folder}' -c fsync=off -c max_connections=300"
        run("pg_ctl", "start", "--wait", "--log", f"{folder}/log", "-o", options)
        try:
            yield folder
        finally:
            run("pg_ctl", "stop", "--wait", "--mode=immediate")
