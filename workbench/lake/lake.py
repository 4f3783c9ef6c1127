"""A data set as a model is told of it."""

from dataclasses import dataclass

from workbench.catalog.schema import File, Table
from workbench.tokens import clip


@dataclass(frozen=True)
class Description:
    text: str
    files: list[str]  # those that are described, alone or by their group; not those that are only listed
    complete: bool  # nothing was left out


class Lake:
    def __init__(self, files: list[File]) -> None:
        self.files = files
        self.tables: dict[str, list[tuple[File, Table]]] = {
            table.name: [(file, table)] for file in files for table in file.tables
        }

    def source_column(self, name: str) -> str:
        """The name of the text column that tells the parts of the group `name` apart."""
        taken = {column.name for _, table in self.tables[name] for column in table.columns}
        column = "source_file"
        while column in taken:
            column += "_"
        return column

    def describe(
        self, question: str, *, tokens: int, values: bool = True, focus: str = "", memory_bytes: int
    ) -> Description:
        lines = []
        for name, [(file, table)] in self.tables.items():
            access = "df" if len(self.tables) == 1 else f'load("{name}")'
            lines.append(f"{access}: {table.rows} rows, from data/{file.name}")
            for column in table.columns:
                shown = f", e.g. {column.frequent[:8]}" if values and column.frequent else ""
                lines.append(f"{column.name!r}: {column.type}{shown}")
        whole = "\n".join(lines)
        text = clip(whole, tokens)
        return Description(text, [file.name for file in self.files], text == whole)
