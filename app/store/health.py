"""Whether the store can be used, for `dsstar doctor`."""

import shutil
import tempfile

from app.settings import Settings
from app.store.database import Database, schema_version
from app.store.home import make_home
from workbench.errors import SettingsError
from workbench.messages.message import Message, message


def check(settings: Settings) -> Message:
    """One line on the database and the home folder. Raises `SettingsError`, with how to fix it, if either fails."""
    home = make_home(settings)
    try:
        with tempfile.TemporaryFile(dir=home, buffering=0) as probe:
            probe.write(b"dsstar")
    except OSError as error:
        raise SettingsError("operator-home-unwritable", home=str(home), cause=str(error.strerror)) from error
    database = Database(settings)
    try:
        with database.engine.connect() as connection:
            version = schema_version(connection)
    finally:
        database.close()
    url = database.engine.url
    name = f"PostgreSQL ({url.host or 'localhost'}/{url.database})" if database.shared else "SQLite"
    free = f"{shutil.disk_usage(home).free / 2**30:,.1f}"
    return message("operator-store", database=name, schema=version, free=free, home=str(home))
