"""Boards: saved analyses side by side as tiles, with one filter for each parameter that any of them has.

A permit for a board shows nothing by itself. Each tile is decided again, since its data may be someone else's.
"""

import asyncio
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from app.replay.parameters import Parameter, declared, settled
from app.service.permissions import Caller, Permissions, Permit
from app.service.replays import Replays, saved_in
from app.store import analyses, boards, datasets, ids, sharing
from app.store.analyses import Kept
from app.store.boards import Tile
from app.store.database import Connection, Database, lock
from app.store.errors import Conflict, Forbidden, NotFound
from workbench.errors import InputError
from workbench.limits import Limits
from workbench.messages.message import Message, listed, message

QUOTED_CHARS = 80


@dataclass(frozen=True)
class Shown:
    """A tile as one caller may see it."""

    tile: Tile
    kept: Kept | None  # None if they may not
    problem: Message | None = None  # why it has no result for them
    result_only: bool = False
    dataset_name: str | None = None
    run: str | None = None  # that it was saved from, if they can open that

    @property
    def parameters(self) -> list[Parameter]:
        return declared(saved_in(self.kept)) if self.kept else []


class Filter(Parameter):
    """The parameter of this name, in all the tiles that have it."""

    tiles: list[str] = Field(description="Their IDs")
    mixed: bool = Field(description="Whether their defaults differ. `default` is then null")


@dataclass
class Boards:
    limits: Limits
    database: Database
    permissions: Permissions
    replays: Replays

    async def tiles(self, board: Permit) -> list[Shown]:
        def read(connection: Connection) -> list[Shown]:
            return [self._shown(connection, board, tile) for tile in boards.tiles(connection, board.id)]

        return await self.database.read(read)

    async def tile(self, board: Permit, tile: str) -> Shown:
        def read(connection: Connection) -> Shown:
            return self._shown(connection, board, boards.find_tile(connection, board.id, tile))

        return await self.database.read(read)

    async def add(self, board: Permit, tile: Tile, place: int | None) -> bool:
        """False if the board shows that analysis already."""

        def write(connection: Connection) -> bool:
            permit = self.permissions.decide(connection, board.caller, "analysis", tile.analysis)
            if permit.role != "owner":  # a board passes its tiles on to all its members
                raise Forbidden("board-not-your-analysis")
            if problem := self._shown(connection, board, tile).problem:
                raise Conflict(problem)
            return boards.add_tile(connection, tile, place, self.limits.max_tiles)

        return await self.database.write(write)

    async def filters(self, board: Permit) -> list[Filter]:
        """With the choices that the data has now."""

        async def parameters(shown: Shown) -> list[Parameter]:
            if shown.kept is None or shown.result_only:
                return shown.parameters
            return await self.replays.parameters(shown.kept)

        tiles = await self.tiles(board)
        by_name: dict[str, dict[str, Parameter]] = {}
        for shown, found in zip(tiles, await asyncio.gather(*map(parameters, tiles)), strict=True):
            for parameter in found:
                by_name.setdefault(parameter.name, {})[shown.tile.analysis] = parameter
        return [_joined(by_tile) for by_tile in by_name.values()]

    async def change(self, board: Permit, name: str | None, filters: Mapping[str, Any] | None) -> None:
        """`filters` replace those that the caller can see. The values for tiles that are hidden from them stay."""
        await self.check(board, filters or {})

        def write(connection: Connection) -> None:
            lock(connection, board.id)
            tiles = [self._shown(connection, board, tile) for tile in boards.tiles(connection, board.id)]
            known = {parameter.name for shown in tiles for parameter in shown.parameters}
            hidden = any(shown.kept is None for shown in tiles)
            stored = json.loads(boards.find(connection, board.id).filters)
            unseen = {name: value for name, value in stored.items() if hidden and name not in known}
            boards.change(connection, board.id, name, None if filters is None else json.dumps(unseen | dict(filters)))

        await self.database.write(write)

    async def check(self, board: Permit, values: Mapping[str, Any]) -> None:
        """Raises `InputError` for a name that no tile has, or a value that one of them cannot take."""
        parameters = [parameter for shown in await self.tiles(board) for parameter in shown.parameters]
        known = dict.fromkeys(parameter.name for parameter in parameters)
        if unknown := [name for name in values if name not in known]:
            code = "board-unknown-filter" if known else "board-no-filters"
            raise InputError(code, name=unknown[0][:QUOTED_CHARS], known=listed(known, len(known)))
        for parameter in parameters:
            if parameter.name in values:
                settled([parameter], {parameter.name: values[parameter.name]})

    async def values(self, board: Permit, shown: Shown, given: Mapping[str, Any]) -> dict[str, Any]:
        """Of the tile's own parameters: what the caller gave, or else what the board opens with."""
        own = {parameter.name for parameter in shown.parameters}
        if others := {name: value for name, value in given.items() if name not in own}:
            await self.check(board, others)
        kept = json.loads((await self.database.read(boards.find, board.id)).filters)
        return {name: value for name, value in (kept | dict(given)).items() if name in own}

    def _shown(self, connection: Connection, board: Permit, tile: Tile) -> Shown:
        found = sharing.find(connection, "analysis", tile.analysis)
        through = None if found and Caller(found.owner) == board.caller else board  # its owner sees it with no data too
        try:
            permit = self.permissions.decide(connection, board.caller, "analysis", tile.analysis, board=through)
        except (Forbidden, NotFound) as refusal:
            return Shown(tile, None, refusal.message)
        kept = analyses.find(connection, permit.owner, permit.id)
        if permit.result_only:
            return Shown(tile, kept, result_only=True)
        run = kept.run if kept.run and self._opens(connection, board, kept.run) else None
        if kept.dataset is None:
            return Shown(tile, kept, message("board-no-dataset"), run=run)
        data = self.permissions.dataset(connection, kept.owner, kept.dataset)
        if data is None:
            return Shown(tile, kept, message("board-dataset-gone"), run=run)
        name = datasets.find(connection, data.owner, data.id).name if ids.is_id(data.id) else data.id
        return Shown(tile, kept, dataset_name=name, run=run)

    def _opens(self, connection: Connection, board: Permit, run: str) -> bool:
        try:
            self.permissions.decide(connection, board.caller, "run", run)
        except (Forbidden, NotFound):
            return False
        return True


def _joined(by_tile: dict[str, Parameter]) -> Filter:
    """It takes a list only if all of them do, and offers choices only if all have some."""
    first, *others = parameters = list(by_tile.values())
    mixed = any((each.default, each.relative) != (first.default, first.relative) for each in others)
    same_type = all(each.type == first.type for each in others)
    choices = None
    if same_type and all(each.choices is not None for each in parameters):
        choices = list(dict.fromkeys(choice for each in parameters for choice in each.choices or ()))
    return Filter(
        name=first.name,
        type=first.type if same_type else "text",
        many=all(each.many for each in parameters),
        default=None if mixed else first.default,
        relative=first.relative and not mixed,
        column=first.column,
        choices=choices,
        tiles=list(by_tile),
        mixed=mixed,
    )
