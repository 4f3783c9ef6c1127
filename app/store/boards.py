"""Boards and their tiles in the database. A tile goes with its board, and with its analysis."""

from typing import Any, NamedTuple

from app.store import ids, sharing
from app.store.database import Connection, lock, sql
from app.store.errors import Conflict, NotFound

_ONE_TILE = "WHERE board = :board AND analysis = :analysis"


class Board(NamedTuple):
    id: str
    owner: str
    name: str
    filters: str  # JSON: the values that it opens with, by parameter


class Tile(NamedTuple):
    board: str
    analysis: str  # a board shows each only once, so this is the tile's ID too
    name: str | None = None  # else that of the analysis
    width: int = 1
    height: int = 1


def create(connection: Connection, board: Board) -> None:
    statement = """INSERT INTO boards (id, owner, name, filters) VALUES (:id, :owner, :name, :filters)
        ON CONFLICT DO NOTHING"""
    sql(connection, statement, **board._asdict())


def find(connection: Connection, board: str) -> Board:
    statement = "SELECT id, owner, name, filters FROM boards WHERE id = :board"
    row = sql(connection, statement, board=board).first() if ids.is_id(board) else None
    if row is None:
        raise NotFound("sharing-no-board")
    return Board(*row)


def page(connection: Connection, person: str, before: str | None, limit: int) -> list[Board]:
    """The person's own, and those that are shared with them."""
    shared = f"SELECT thing FROM members WHERE kind = 'board' AND member IN {sharing.AS_MEMBER}"
    statement = f"""SELECT id, owner, name, filters FROM boards WHERE (owner = :person OR id IN ({shared}))
        {"AND id < :before" if before else ""} ORDER BY id DESC LIMIT :limit"""
    return [Board(*row) for row in sql(connection, statement, person=person, before=before, limit=limit)]


def change(connection: Connection, board: str, name: str | None, filters: str | None) -> None:
    """What is not given stays."""
    statement = """UPDATE boards SET name = coalesce(:name, name), filters = coalesce(:filters, filters)
        WHERE id = :board"""
    sql(connection, statement, board=board, name=name, filters=filters)


def delete(connection: Connection, board: str) -> None:
    lock(connection, board)
    sharing.forget(connection, "board", board)
    sql(connection, "DELETE FROM boards WHERE id = :board", board=board)


def tiles(connection: Connection, board: str) -> list[Tile]:
    """In their order."""
    statement = "SELECT board, analysis, name, width, height FROM tiles WHERE board = :board ORDER BY place"
    return [Tile(*row) for row in sql(connection, statement, board=board)]


def find_tile(connection: Connection, board: str, analysis: str) -> Tile:
    for tile in tiles(connection, board):
        if tile.analysis == analysis:
            return tile
    raise NotFound("board-missing-tile")


def add_tile(connection: Connection, tile: Tile, place: int | None, most: int) -> bool:
    """By default as the last. If the board shows that analysis already, nothing changes, and this returns False."""
    lock(connection, tile.board)
    find(connection, tile.board)
    present = [other.analysis for other in tiles(connection, tile.board)]
    if tile.analysis in present:
        return False
    if len(present) >= most:
        raise Conflict("board-full", most=most)
    statement = """INSERT INTO tiles (board, analysis, name, width, height, place)
        SELECT :board, id, :name, :width, :height, 0 FROM analyses WHERE id = :analysis"""
    if not sql(connection, statement, **tile._asdict()).rowcount:
        raise NotFound("missing-analysis")
    _move(connection, tile, len(present) if place is None else place)
    return True


def change_tile(connection: Connection, board: str, analysis: str, changes: dict[str, Any], place: int | None) -> None:
    lock(connection, board)
    tile = find_tile(connection, board, analysis)._replace(**changes)
    sql(connection, f"UPDATE tiles SET name = :name, width = :width, height = :height {_ONE_TILE}", **tile._asdict())
    if place is not None:
        _move(connection, tile, place)


def delete_tile(connection: Connection, board: str, analysis: str) -> None:
    sql(connection, f"DELETE FROM tiles {_ONE_TILE}", **find_tile(connection, board, analysis)._asdict())


def _move(connection: Connection, tile: Tile, place: int) -> None:
    """`place` counts from 0; past the end, it is the last."""
    order = [other for other in tiles(connection, tile.board) if other.analysis != tile.analysis]
    order.insert(place, tile)
    for number, each in enumerate(order, 1):
        sql(connection, f"UPDATE tiles SET place = :place {_ONE_TILE}", place=number, **each._asdict())
