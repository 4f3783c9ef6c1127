"""The data sets that the operator names: folders and buckets in DSSTAR_DATA_FOLDERS, and DSSTAR_DATABASES."""

import re
from pathlib import Path
from typing import NamedTuple

from app.settings import Settings, listed, reveal
from app.store import ids
from workbench.address import Address, Place, place
from workbench.buckets.location import locate
from workbench.databases.target import NamedAddress
from workbench.errors import SettingsError

NAME = r"[A-Za-z0-9][A-Za-z0-9_.@-]{0,63}"  # of an owner or a server's data set; it becomes the name of a folder
_ENTRY = re.compile(rf"(?:(?:({NAME})/)?({NAME})=)?(.+)", re.DOTALL)
_NEXT_DATABASE = re.compile(r",\s*(?=(?:[^\s,=:]+=)?[\w+]+://)")  # a password, or a list of hosts, may have commas


class ServerPlace(NamedTuple):
    owner: str  # empty where all may use it
    name: str
    place: Place


def server_places(settings: Settings) -> list[ServerPlace]:
    """Raises `SettingsError`, which quotes no password or signature. Nothing is connected to."""
    databases = _NEXT_DATABASE.split((reveal(settings.dsstar_databases) or "").strip(", "))
    return [
        *(_folder(entry, settings.home.resolve()) for entry in listed(settings.dsstar_data_folders)),
        *(_database(entry.strip(), number) for number, entry in enumerate(databases, 1) if entry.strip()),
    ]


def _folder(entry: str, home: Path) -> ServerPlace:
    owner, name, where = _parsed(entry)
    if isinstance(where, Address):
        bucket = locate(where)
        name = name or bucket.name
    elif (where := where.expanduser().resolve()).is_dir():
        name = name or where.name
        if home.is_relative_to(where) or where.is_relative_to(home):
            raise SettingsError("operator-folder-in-home", path=str(where))
    else:
        name = ""
    if not _is_name(name):
        if address := re.search(r"\w+://.*", entry):
            raise SettingsError("places-no-name", address=str(Address(address[0])))
        raise SettingsError("operator-no-folder", entry=entry)
    return ServerPlace(owner, name, where)


def _database(entry: str, number: int) -> ServerPlace:
    owner, name, where = _parsed(entry)
    if not (isinstance(where, Address) and where.kind == "database" and _is_name(name)):
        raise SettingsError("places-no-database", number=number)
    return ServerPlace(owner, name, NamedAddress(where.url, name))


def _parsed(entry: str) -> ServerPlace:
    found = _ENTRY.fullmatch(entry)
    assert found
    return ServerPlace(found[1] or "", found[2] or "", place(found[3]))


def _is_name(name: str) -> bool:
    return re.fullmatch(NAME, name) is not None and not ids.is_id(name)
