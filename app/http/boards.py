"""`/v1/boards`: boards, their tiles and their filters."""

import json
from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from app.http import calls
from app.http.bodies import documented_body, received
from app.http.calls import Cursor, Limit, Name, Owner, Page, TheService
from app.http.permits import EditBoard, OwnBoard, ReadBoard
from app.http.problems import documented
from app.http.replays import A_REPLAY, Parameters, Wanted, answer
from app.http.voices import TheVoice
from app.replay.parameters import Parameter
from app.service.boards import Filter, Shown
from app.service.permissions import Caller, Permit, Role
from app.store import boards, ids, sharing
from app.store.errors import Conflict, Forbidden
from executors.record import Run
from workbench.messages.voice import Voice

router = APIRouter(prefix="/v1/boards", tags=["boards"])

WITH_BODY = documented(400, 404, 413, 415, 507)
Size = Annotated[int, Field(ge=1, le=3)]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class NewBoard(_Request):
    name: Name


class BoardChange(_Request):
    name: Name | None = None
    filters: dict[str, Any] | None = Field(default=None, description="All the values that it opens with")


class TileChange(_Request):
    name: Name | None = Field(default=None, description="Null for that of the analysis")
    width: Size = Field(default=1, description="In thirds of the board")
    height: Size = Field(default=1, description="How many rows of the board it spans")
    place: Annotated[int, Field(ge=0, lt=2**31)] | None = Field(default=None, description="Among the tiles, from 0")


class NewTile(TileChange):
    analysis: Name = Field(description="The ID of a saved analysis that has a data set")


class Tile(BaseModel):
    id: str = Field(description="That of its saved analysis")
    name: str
    width: int
    height: int
    owned: bool = Field(description="Whether the analysis is the caller's own")
    run: str | None = Field(description="That it was saved from, if the caller can open that")
    dataset: str | None
    dataset_name: str | None
    parameters: list[Parameter] = Field(description="Without choices; the board's `/filters` has those")
    problem: str | None = Field(description="Why it has no result for this caller")


class BoardSummary(BaseModel):
    id: str
    name: str
    created: datetime
    role: Role = Field(description="The caller's")


class Board(BoardSummary):
    filters: dict[str, Any] = Field(description="The values that it opens with, by parameter")
    tiles: list[Tile] = Field(description="In their order")


class Filters(BaseModel):
    items: list[Filter]


@router.post(
    "",
    summary="Make a board",
    status_code=201,
    responses=documented(400, 413, 415, 507),
    openapi_extra=documented_body(NewBoard, {"name": "Sales"}, None),
)
async def create(request: Request, response: Response, service: TheService, owner: Owner, voice: TheVoice) -> Board:
    async with received(request, service, NewBoard) as (body, _):
        board = boards.Board(ids.new_id(), owner, body.name, "{}")
    await service.database.write(boards.create, board)
    response.headers["Location"] = f"{router.prefix}/{board.id}"
    return await read(service, await service.permissions.require(Caller(owner), "board", board.id), voice)


@router.get("", summary="List boards", response_model=Page[BoardSummary])
async def list_boards(
    service: TheService, owner: Owner, voice: TheVoice, limit: Limit = 50, cursor: Cursor = None
) -> dict[str, Any]:
    """Yours, and those that are shared with you."""
    found = await service.database.read(boards.page, owner, cursor, limit + 1)
    roles = await service.database.read(sharing.roles_of, owner, "board", [board.id for board in found])
    items = [
        _summary(board, "owner" if board.owner == owner else roles.get(board.id, "viewer"), voice) for board in found
    ]
    return calls.paged(items, limit)


@router.get("/{board_id}", summary="Read a board", responses=documented(404))
async def read(service: TheService, permit: ReadBoard, voice: TheVoice) -> Board:
    """No script is run. Each tile's `/replay` has its result."""
    board = await service.database.read(boards.find, permit.id)
    tiles = [_tile(shown, permit, voice) for shown in await service.boards.tiles(permit)]
    # A value may quote the data of a tile that this caller cannot see, or be left from one that was removed.
    known = {parameter.name for tile in tiles for parameter in tile.parameters}
    filters = {name: value for name, value in json.loads(board.filters).items() if name in known}
    return Board(**dict(_summary(board, permit.role, voice)), filters=filters, tiles=tiles)


@router.patch(
    "/{board_id}",
    summary="Rename a board, or set the filters that it opens with",
    responses=WITH_BODY,
    openapi_extra=documented_body(BoardChange, {"filters": {"region": "North"}}, None),
)
async def change(request: Request, service: TheService, permit: EditBoard, voice: TheVoice) -> Board:
    async with received(request, service, BoardChange) as (body, _):
        await service.boards.change(permit, body.name, body.filters)
    return await read(service, permit, voice)


@router.delete("/{board_id}", summary="Remove a board", status_code=204, responses=documented(404))
async def delete(service: TheService, permit: OwnBoard) -> None:
    """With its tiles, members and tokens. The saved analyses stay."""
    with service.reserve.spent():
        await service.database.write(boards.delete, permit.id)
        await service.database.scrub()


@router.get("/{board_id}/filters", summary="List a board's filters, with their choices", responses=documented(404))
async def filters(service: TheService, permit: ReadBoard) -> Filters:
    return Filters(items=await service.boards.filters(permit))


@router.post(
    "/{board_id}/tiles",
    summary="Put a saved analysis on a board",
    status_code=201,
    responses={200: {"description": "It was there already", "model": Tile}} | WITH_BODY | documented(409),
    openapi_extra=documented_body(NewTile, {"analysis": calls.EXAMPLE_ID}, None),
)
async def add_tile(
    request: Request, response: Response, service: TheService, permit: EditBoard, voice: TheVoice
) -> Tile:
    async with received(request, service, NewTile) as (body, _):
        tile = boards.Tile(permit.id, **body.model_dump(exclude={"place"}))
    response.status_code = 201 if await service.boards.add(permit, tile, body.place) else 200
    return _tile(await service.boards.tile(permit, tile.analysis), permit, voice)


@router.patch(
    "/{board_id}/tiles/{tile_id}",
    summary="Rename, move or resize a tile",
    responses=WITH_BODY,
    openapi_extra=documented_body(TileChange, {"place": 0, "width": 2}, None),
)
async def change_tile(request: Request, service: TheService, permit: EditBoard, voice: TheVoice, tile_id: str) -> Tile:
    """A field that is left out stays."""
    async with received(request, service, TileChange) as (body, _):
        changes = body.model_dump(exclude_unset=True, exclude={"place"})
    await service.database.write(boards.change_tile, permit.id, tile_id, changes, body.place)
    return _tile(await service.boards.tile(permit, tile_id), permit, voice)


@router.delete("/{board_id}/tiles/{tile_id}", summary="Remove a tile", status_code=204, responses=documented(404))
async def delete_tile(service: TheService, permit: EditBoard, tile_id: str) -> None:
    """Its saved analysis stays."""
    await service.database.write(boards.delete_tile, permit.id, tile_id)


@router.get(
    "/{board_id}/tiles/{tile_id}/replay",
    summary="Get a tile's result",
    response_model=Run,
    responses=A_REPLAY | documented(404, 409),
)
async def replay(
    request: Request,
    service: TheService,
    permit: ReadBoard,
    voice: TheVoice,
    tile_id: str,
    wanted: Annotated[Wanted, Query()],
    parameters: Parameters,
) -> Response:
    """As the replay of its analysis. It takes any of the board's filters, and uses those that it has."""
    shown = await service.boards.tile(permit, tile_id)
    if shown.kept is None or shown.problem:
        raise (Conflict if shown.kept else Forbidden)(shown.problem or "sharing-no-board")
    values = await service.boards.values(permit, shown, parameters)
    replayed = await service.replays.get(shown.kept, values, way=voice.way, result=wanted.result)
    name = shown.tile.name or shown.kept.name
    return await answer(request, service, replayed, wanted, name, result_only=shown.result_only)


def _summary(board: boards.Board, role: Role, voice: Voice) -> BoardSummary:
    return BoardSummary(id=board.id, name=board.name or voice("board-first"), created=ids.created(board.id), role=role)


def _tile(shown: Shown, permit: Permit, voice: Voice) -> Tile:
    tile, kept = shown.tile, shown.kept
    return Tile(
        id=tile.analysis,
        name=(tile.name or kept.name) if kept else voice("board-hidden-tile"),
        width=tile.width,
        height=tile.height,
        owned=kept is not None and Caller(kept.owner) == permit.caller,
        run=shown.run,
        dataset=kept.dataset if kept and shown.dataset_name else None,
        dataset_name=shown.dataset_name,
        parameters=shown.parameters,
        problem=voice.say(shown.problem) if shown.problem else None,
    )
