"""Fetches those values of some columns that a person's text may hold, for whoever watches the session's results."""

import re

from sqlglot import exp

from workbench.databases.database import Database
from workbench.databases.structure import Field, Relation
from workbench.text.cleaning import clean

MOST_ROWS = 100_000  # of a larger table, only the values that are in the text are fetched
_DAY_CHARS = 10


async def look_up(database: Database, relation: Relation, fields: list[Field], text: str, head: int) -> None:
    """A long value is known by its first `head` characters. Raises `InputError` as a query does."""
    dialect, most = database.structure.dialect, min(MOST_ROWS, database.limits.max_query_rows)
    table = exp.table_(relation.name, relation.schema, quoted=True)
    columns = [exp.column(field.name, quoted=True) for field in fields]
    first = await database.query(exp.select(*columns).from_(table).limit(most).sql(dialect))
    if len(first.rows) == most:
        for field, column in zip(fields, columns, strict=True):
            if condition := _is_in(text, field, column, head):
                await database.query(exp.select(column).distinct().from_(table).where(condition).sql(dialect))


def _is_in(text: str, field: Field, column: exp.Column, head: int) -> exp.Expr | None:
    if field.kind == "number" and "money" not in field.declared:
        figures = dict.fromkeys(re.findall(r"[0-9]{1,30}(?:\.[0-9]+)?", f"{text} {text.replace(',', '')}"))
        return exp.Abs(this=column).isin(*map(exp.Literal.number, figures)) if figures else None
    if field.kind not in ("text", "date") or field.declared.startswith("json"):
        return None
    length = exp.Literal.number(_DAY_CHARS if field.kind == "date" else head)
    start = exp.Substring(this=exp.Trim(this=exp.cast(column, "text")), start=exp.Literal.number(1), length=length)
    return exp.StrPosition(this=exp.Lower(this=exp.Literal.string(clean(text))), substr=exp.Lower(this=start)) > 0
