"""One table's part of a data set's recipe: what has been set for it, and the recipe with that changed."""

from dataclasses import dataclass

from msgspec.structs import replace

from app.store.errors import NotFound
from workbench.catalog.recipe import Recipe, TableRecipe, kind_of
from workbench.catalog.schema import File, Table


def table_named(files: list[File], name: str | None) -> tuple[File, Table]:
    """By default, the first."""
    for file in files:
        for table in file.tables:
            if name in (None, table.name):
                return file, table
    raise NotFound("missing-dataset-table")


@dataclass
class Correction:
    recipe: Recipe | None  # the data set's
    files: list[File]
    file: File
    table: Table

    @property
    def entry(self) -> TableRecipe:
        """What holds for the table now, also where that was set for last month's file."""
        entry = self._of_file().of_sheet(self.table.sheet).get(self._number, TableRecipe())
        return replace(entry, file=None, sheet=None, table=1)

    def changed(self, entry: TableRecipe) -> Recipe | None:
        """None once nothing is set. An entry of its own hides those that were borrowed, so they are copied."""
        name, sheet, own = self.file.name, self.table.sheet, self._of_file()
        on_sheet = own.of_sheet(sheet) | {self._number: entry}
        entries = [replace(each, file=name, sheet=sheet, table=number) for number, each in on_sheet.items()]
        entries += [replace(each, file=name) for each in own.tables if each.sheet != sheet]
        others = {file.name for file in self.files} - {name}
        for each in self._whole().tables:
            if each.file is None:
                if len(self.files) > 1:  # else it is among the file's own by now
                    entries.append(each)
            elif each.file in others or kind_of(each.file) != kind_of(name):
                entries.append(each)
        says_something = any(replace(each, file=None, sheet=None, table=1) != TableRecipe() for each in entries)
        return Recipe(1, tuple(dict.fromkeys(entries))) if says_something else None

    @property
    def _number(self) -> int:
        return self.table.layout.table if self.table.layout else 1

    def _whole(self) -> Recipe:
        return (self.recipe or Recipe(1, ())).for_files([file.name for file in self.files])

    def _of_file(self) -> Recipe:
        return self._whole().of_file(self.file.name) or Recipe(1, ())
