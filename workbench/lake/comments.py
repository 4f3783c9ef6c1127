"""What a database's catalogue says of its tables and columns."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from workbench.lake.lake import Lake


class Comment(NamedTuple):
    table: str
    column: str | None  # None for one on the table
    text: str

    @property
    def subject(self) -> str:
        return f"{self.table}.{self.column}" if self.column else self.table


def comments_on(lake: Lake, tables: Iterable[str]) -> Iterator[Comment]:
    for name in tables:
        for _, table in lake.tables.get(name, []):
            if table.remote and table.remote.comment:
                yield Comment(name, None, table.remote.comment)
            yield from (Comment(name, column.name, column.comment) for column in table.columns if column.comment)
