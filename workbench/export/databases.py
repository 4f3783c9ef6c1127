"""An exported program's `query`. It takes the database's address from the environment, and so holds no password."""

import re
import textwrap
from pathlib import Path

from workbench import databases
from workbench.catalog.schema import File

QUERY = """
import functools
import os
import uuid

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
    if url.drivername == "postgresql+psycopg":
        from psycopg.types.string import TextLoader

        for kind in ("json", "jsonb", "inet", "cidr"):
            opened.adapters.register_loader(kind, TextLoader)
    if dialect == "mysql":
        opened.cursor().execute("SET SESSION group_concat_max_len = 1073741824")
    return opened

def amount(text):
    # Money comes in the server's locale: "-$1,234.50", "1.234,50 €" or "¥1,234".
    whole, cents = re.fullmatch(r"(.*?)(?:[.,]([0-9]{2})[^0-9]*)?", text).groups("0")
    return float(re.sub("[^0-9]", "", whole) + "." + cents) * (-1 if re.search("[-(]", text) else 1)

# By dialect and the type's code: money, text that is padded to its width, and bits.
CONVERTED = {("postgres", 790): amount, ("postgres", 1042): lambda text: text.rstrip(" ")}
CONVERTED["mysql", 16] = lambda bits: int.from_bytes(bits, "big")

def column(cells, convert):
    cells = pd.Series([convert(cell) if convert and cell is not None else cell for cell in cells], dtype=object)
    kinds = set(map(type, cells.dropna()))
    if kinds == {uuid.UUID}:
        return cells.map(str, na_action="ignore")
    if kinds == {int} and cells.hasnans and 2**53 <= cells.dropna().abs().max() < 2**63:
        return cells.astype("Int64")
    if kinds == {decimal.Decimal}:
        is_whole = not cells.hasnans and all(cell.as_tuple().exponent == 0 for cell in cells)
        return cells.map(int) if is_whole else cells.astype(float)
    return pd.to_datetime(cells) if kinds == {datetime.date} else pd.Series(list(cells))

def query(text, source=None, **values):
    name = source or next(iter(DATABASES))
    cursor = connection(name).cursor()
    dialect = DATABASES[name][1]
    cursor.execute(bound(text, values, dialect))
    rows = cursor.fetchall()
    converters = [CONVERTED.get((dialect, each[1])) for each in cursor.description]
    columns = [column([row[place] for row in rows], convert) for place, convert in enumerate(converters)]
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
