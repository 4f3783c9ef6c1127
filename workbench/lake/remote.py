"""How a model is told of a database, and of a table that stays in it."""

from workbench.catalog.schema import File, Note, Table
from workbench.lake import render
from workbench.lake.joins import Key
from workbench.lake.render import Style
from workbench.lake.subjects import TableSubject

_COMMENT_CHARS = 600
_MANY_ROWS = 500_000  # a small model loads a table of fewer, as it does a file's


class RemoteSubject(TableSubject):
    def __init__(self, file: File, table: Table) -> None:
        super().__init__(file, table)
        assert table.remote
        self._remote = table.remote
        self.names = {table.name, table.name.rpartition(".")[2]}

    def fields(self) -> tuple[str, str, str, str]:
        _, _, columns, content = super().fields()
        comments = " ".join(column.comment for column in self.table.columns)
        return self.table.name, self._remote.comment, columns, f"{comments} {content}"

    def _heading(self, style: Style, *about: str) -> str:
        table, remote = self.table, self._remote
        facts = [] if remote.is_view else [f"{table.rows} rows" if remote.is_counted else f"about {table.rows} rows"]
        if style.terse and table.rows < _MANY_ROWS and table.bytes <= style.memory_bytes:
            heading = f"{'df' if style.only_table else f'load({render.quote(table.name)})'}: {', '.join(facts)}"
        elif style.terse:
            heading = f"query({f'SELECT … FROM {remote.written}'!r}): {facts[0]}. Too large to load: aggregate in SQL"
        else:
            facts += [f"one per {' + '.join(map(repr, table.key))}"] if table.key else []
            facts += ["no values sampled"] if remote.sampled is None else []
            facts += [f"load({render.quote(table.name)})"] if table.name != remote.written else []
            kind = "View" if remote.is_view else "Table"
            heading = f"{kind} {remote.written} in {render.quote(self.files[0].name)}: {', '.join(facts)}"
        return f"{heading}\nComment: {render.one_line(remote.comment, _COMMENT_CHARS)}" if remote.comment else heading

    def _notes(self) -> list[Note]:
        return []

    def _remarks(self, style: Style) -> list[str]:
        references = [
            f"{' + '.join(map(repr, each.columns))} refers to {each.table} ({', '.join(each.keys)})"
            for each in self._remote.references
        ]
        return [f"Keys: {render.listing(references, 200, '; ')}"] if references else []


def introductions(files: list[File]) -> list[str]:
    return [f"Database {render.quote(file.name)}: {file.product}" for file in files if file.product]


def declared_joins(files: list[File]) -> list[list[Key]]:
    """Each foreign key, after the key to which it refers."""
    joins = []
    for file in (file for file in files if file.product):
        names = {table.remote.written: table.name for table in file.tables if table.remote}
        for table in file.tables:
            for each in table.remote.references if table.remote else ():
                joins.append(
                    [Key(names[each.table], each.keys[0], "", True), Key(table.name, each.columns[0], "", False)]
                )
    return joins


def not_to_guess(files: list[File]) -> set[tuple[str, str]]:
    """By table and column: foreign keys, which their tables tell of; and timestamps, which only share their names."""
    tables = (table for file in files for table in file.tables if table.remote)
    moments = {(table.name, each.name) for table in tables for each in table.columns if "time" in each.declared.lower()}
    return moments | {(key.table, key.column) for _, key in declared_joins(files)}
