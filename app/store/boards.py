"""Boards and their tiles in the database. A tile goes with its board, and with its analysis."""

from typing import Any, NamedTuple

from app.store import ids, sharing
from app.store.database import Connection, lock, sql
from app.store.errors import Conflict, NotFound


class Board(NamedTuple):
    id: str
    owner: str
    name: str
    filters: str  # JSON: the values that it opens with, by parameter


class Tile(NamedTuple):
    id: str
    board: str
    analysis: str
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
    statement = f"SELECT {', '.join(Tile._fields)} FROM tiles WHERE board = :board ORDER BY place, id"
    return [Tile(*row) for row in sql(connection, statement, board=board)]


def find_tile(connection: Connection, board: str, tile: str) -> Tile:
    for found in tiles(connection, board):
        if found.id == tile:
            return found
    raise NotFound("board-missing-tile")


def add_tile(connection: Connection, tile: Tile, most: int) -> Tile:
    """As the last. If the board already shows that analysis, nothing is added, and that tile is returned."""
    lock(connection, tile.board)
    find(connection, tile.board)
    present = tiles(connection, tile.board)
    for other in present:
        if other.analysis == tile.analysis:
            return other
    if len(present) >= most:
        raise Conflict("board-full", most=most)
    statement = """INSERT INTO tiles (id, board, analysis, name, width, height, place)
        SELECT :id, :board, analyses.id, :name, :width, :height,
            (SELECT coalesce(max(place), 0) + 1 FROM tiles WHERE board = :board)
        FROM analyses WHERE analyses.id = :analysis"""
    if not sql(connection, statement, **tile._asdict()).rowcount:
        raise NotFound("missing-analysis")
    return find_tile(connection, tile.board, tile.id)


def change_tile(connection: Connection, board: str, tile: str, changes: dict[str, Any], place: int | None) -> Tile:
    """`place` counts from 0; past the end, it is the last."""
    lock(connection, board)
    changed = find_tile(connection, board, tile)._replace(**changes)
    statement = "UPDATE tiles SET name = :name, width = :width, height = :height WHERE id = :id"
    sql(connection, statement, **changed._asdict())
    if place is not None:
        order = [other.id for other in tiles(connection, board) if other.id != tile]
        order.insert(place, tile)
        for number, each in enumerate(order, 1):
            sql(connection, "UPDATE tiles SET place = :place WHERE id = :tile", place=number, tile=each)
    return changed


def delete_tile(connection: Connection, board: str, tile: str) -> None:
    sql(connection, "DELETE FROM tiles WHERE id = :tile", tile=find_tile(connection, board, tile).id)
