"""What a new version of a data set lacks that the one before it had."""

from collections.abc import Iterator

from workbench.catalog.recipe import kind_of
from workbench.catalog.schema import File, Table
from workbench.messages.message import Message, listed, message

MOST_LOSSES = 10


def losses(before: list[File], after: list[File]) -> list[Message]:
    """The gravest first."""
    found = [*_unreadable(before, after), *_of_tables(_tables(before), _tables(after))]
    if len(found) > MOST_LOSSES:
        return [*found[:MOST_LOSSES], message("version-more-losses", count=len(found) - MOST_LOSSES)]
    return found


def _tables(files: list[File]) -> list[Table]:
    return [table for file in files for table in file.tables]


def _unreadable(before: list[File], after: list[File]) -> Iterator[Message]:
    known = {(file.name, file.digest) for file in before if file.error}
    for file in after:
        if file.error and (file.name, file.digest) not in known:
            yield message("version-unreadable", file=file.name, error=file.error)


def _of_tables(before: list[Table], after: list[Table]) -> Iterator[Message]:
    """A table may come back under another name, as next month's file does."""
    if before and not after:
        yield message("version-no-tables", tables=listed(table.name for table in before))
        return
    earlier = {table.name for table in before}
    by_name = {table.name: table for table in after}
    arrived = [table for table in after if table.name not in earlier]
    by_columns = {_names(table): table for table in arrived}
    by_kind = {kind_of(table.name): table for table in arrived}
    only = after[0] if len(before) == len(after) == 1 else None
    pairs = [
        (old, by_name.get(old.name) or by_columns.get(_names(old)) or by_kind.get(kind_of(old.name)) or only)
        for old in before
    ]
    if gone := [old.name for old, new in pairs if new is None]:
        yield message("version-lost-tables", tables=listed(gone))
    yield from dict.fromkeys(loss for old, new in pairs if new for loss in _of_columns(old, new))


def _of_columns(old: Table, new: Table) -> Iterator[Message]:
    if old.rows and not new.rows:
        yield message("version-no-rows", table=new.name)
        return
    types = {column.name: column.type for column in new.columns}
    if lost := [column.name for column in old.columns if column.name not in types]:
        yield message("version-lost-columns", table=new.name, columns=listed(lost))
    typed = [column.name for column in old.columns if column.type in ("number", "date")]
    if retyped := [name for name in typed if types.get(name) in ("text", "empty")]:
        yield message("version-retyped-columns", table=new.name, columns=listed(retyped))


def _names(table: Table) -> frozenset[str]:
    return frozenset(column.name for column in table.columns)
