"""Recipes that a model proposed for layouts in doubt: tried, accepted only on the file's own evidence, and kept."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from workbench.catalog.recipe import LAYOUT_DOUBTS, Recipe, TableRecipe, kind_of
from workbench.catalog.schema import File, Note, Table
from workbench.messages.message import Message, listed, message, sentences
from workbench.source.source import Source


@dataclass(frozen=True)
class Doubted:
    """A table whose layout is in doubt."""

    file: File
    place: int  # among the file's tables

    @property
    def table(self) -> Table:
        return self.file.tables[self.place]

    @property
    def doubts(self) -> list[Note]:
        about_it = (note for note in self.file.notes if self.place in note.tables or not note.tables)
        return [note for note in about_it if note.doubt and note.message.code in LAYOUT_DOUBTS]

    @property
    def fillable(self) -> set[str]:
        """The columns whose blanks were filled down, or in which the reader saw signs that they should be."""
        doubted = (note.columns for note in self.doubts if note.message.code == "layout-blank-labels")
        filled = self.table.layout.fill_down if self.table.layout else None
        return set(filled or ()).union(*doubted)

    @property
    def layout(self) -> str:
        """What next month's file has in common with this one."""
        names = [kind_of(column.name) for column in self.table.columns]
        return f"layout {self.file.kind} {self.table.recipe['header_rows']} {names}"

    @property
    def content(self) -> str:
        return f"layout of {self.file.digest} {self.place}"


def doubted(source: Source, files: list[File]) -> Iterator[Doubted]:
    """A table that already has a recipe is left as that says."""
    for file in files:
        recipe = source.options.of_file(file.name).recipe
        for place, table in enumerate(file.tables):
            entry = recipe.of_sheet(table.sheet).get(table.layout.table) if recipe and table.layout else None
            if table.excerpt and (not entry or _is_empty(entry)):
                yield Doubted(file, place)


async def reuse(source: Source, case: Doubted) -> bool:
    """Whether a recipe that was accepted for this layout holds here too. The source is then read by it."""
    kept = source.learnt.get(case.content) or source.learnt.get(case.layout)
    return bool(kept) and not await propose(source, case, msgspec.json.decode(kept or "", type=TableRecipe))


async def reuse_all(source: Source) -> None:
    """Reads the source as an earlier run did, without a model."""
    for case in list(doubted(source, (await source.lake()).files)):
        await reuse(source, case)


def was_given_up(source: Source, case: Doubted) -> bool:
    return source.learnt.get(case.content) == ""


def give_up(source: Source, case: Doubted) -> None:
    """No later question on the same content pays for another try."""
    source.learnt.put(case.content, "")


async def propose(source: Source, case: Doubted, proposal: TableRecipe) -> Message | None:
    """Why the proposal is refused; or None, and the source is read by it from now on.

    Of the proposal, only what can be checked counts: it cannot declare a doubt harmless, or type a column.
    """
    if any(rule.at for rule in proposal.rows):
        return message("analyzer-rows-by-number")
    if unasked := set(proposal.fill_down or ()) - case.fillable:
        return message("analyzer-unasked-fill", columns=listed(sorted(unasked)))
    entry = TableRecipe(
        header_rows=proposal.header_rows,
        unit_row=proposal.unit_row,
        first_row=proposal.first_row,
        rows=proposal.rows,
        fill_down=proposal.fill_down,
    )
    while True:  # another run on the same source may accept a recipe meanwhile
        options, files = source.options, (await source.lake()).files
        recipe = _with_entry(options.recipe, files, case, entry)
        trial = dataclasses.replace(source, options=replace(options, recipe=recipe), read=None)
        [file] = (file for file in await trial.files() if file.name == case.file.name)
        if fault := _fault(case, file):
            return fault
        await trial.lake()
        if source.options is options:
            source.options, source.read = trial.options, trial.read
            break
    for subject in case.content, case.layout:
        source.learnt.put(subject, msgspec.json.encode(entry).decode())
    return None


def _fault(case: Doubted, file: File) -> Message | None:
    if file.error:
        return file.error
    if len(file.tables) != len(case.file.tables):
        return message("analyzer-tables-lost")
    after = Doubted(file, case.place)
    if unchecked := after.table.recipe.get("unchecked_rows"):
        return message("analyzer-unchecked-rows", count=unchecked)
    if case.table.totals and not after.table.totals:
        return message("analyzer-totals-lost")
    return sentences(*(note.message for note in after.doubts)) if after.doubts else None


def _with_entry(recipe: Recipe | None, files: list[File], case: Doubted, entry: TableRecipe) -> Recipe:
    """An entry would also reach files and sheets with like names, so those get entries that keep them as they are."""
    assert case.table.layout
    entries = [replace(entry, file=case.file.name, sheet=case.table.sheet, table=case.table.layout.table)]
    entries += recipe.tables if recipe else ()
    for file in (file for file in files if kind_of(file.name) == kind_of(case.file.name)):
        own = recipe.of_file(file.name) if recipe else None
        for sheet in dict.fromkeys(table.sheet for table in file.tables):
            as_now = own.of_sheet(sheet).values() if own else ()
            entries += [replace(each, file=file.name, sheet=sheet) for each in as_now or [TableRecipe()]]
    firsts: dict[tuple[str | None, str | None, int], TableRecipe] = {}
    for each in entries:
        firsts.setdefault((each.file, each.sheet, each.table), each)
    return Recipe(1, tuple(sorted(firsts.values(), key=_is_empty)))


def _is_empty(entry: TableRecipe) -> bool:
    return entry == TableRecipe(file=entry.file, sheet=entry.sheet, table=entry.table)
