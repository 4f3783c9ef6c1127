"""An exported program's `query`. It takes the database's address from the environment, and so holds no password."""

import re
import textwrap
from pathlib import Path

from workbench import databases
from workbench.catalog.schema import File

QUERY = """
import functools
import os

import sqlalchemy

DRIVERS = {"postgres": "postgresql+psycopg", "postgresql": "postgresql+psycopg", "mysql": "mysql+pymysql"}
DRIVERS |= {"mariadb": "mysql+pymysql", "mssql": "mssql+mssqlpython", "sqlserver": "mssql+mssqlpython"}

@functools.cache
def connection(name):
    variable, dialect = DATABASES[name]
    if not os.environ.get(variable):
        raise SystemExit(f"Set {variable} to the address of the database {name}, with its user and password.")
    url = sqlalchemy.make_url(os.environ[variable])
    url = url.set(drivername=DRIVERS.get(url.drivername, url.drivername))
    url = url.difference_update_query(["schemas", "tables", "exclude_tables", "read_only_login"])
    opened = sqlalchemy.create_engine(url).raw_connection()
    if dialect in ("postgres", "mysql"):
        opened.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
    if dialect == "mysql":
        opened.cursor().execute("SET SESSION group_concat_max_len = 1073741824")
    return opened

def column(cells):
    cells = pd.Series(cells, dtype=object)
    kinds = set(map(type, cells.dropna()))
    if kinds == {decimal.Decimal}:
        is_whole = not cells.hasnans and all(cell.as_tuple().exponent == 0 for cell in cells)
        return cells.map(int) if is_whole else cells.astype(float)
    return pd.to_datetime(cells) if kinds == {datetime.date} else pd.Series(list(cells))

def query(text, source=None, **values):
    name = source or next(iter(DATABASES))
    cursor = connection(name).cursor()
    cursor.execute(bound(text, values, DATABASES[name][1]))
    rows = cursor.fetchall()
    columns = [column([row[place] for row in rows]) for place in range(len(cursor.description))]
    return pd.concat(columns, axis=1).set_axis([each[0] for each in cursor.description], axis=1)

return query"""


def query_function(files: list[File]) -> str:
    """Inside a function, so that its names stay apart from the script's."""
    given = [file for file in files if file.product]
    variables = {file.name: (_variable(file.name if len(given) > 1 else ""), file.dialect) for file in given}
    binding = Path(databases.__file__).with_name("statement.py").read_text("utf-8").partition("\n\n")[2]
    return (
        f"DATABASES = {variables!r}  # the variable that has each one's address, and its dialect\n\n\n"
        f"def _make_query():\n{textwrap.indent(binding + QUERY, '    ')}\n\n\nquery = _make_query()"
    )


def _variable(name: str) -> str:
    return f"DATABASE_URL_{re.sub(r'[^A-Z0-9]', '_', name.upper())}" if name else "DATABASE_URL"
