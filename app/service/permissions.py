"""The one place that decides what a caller may do with a data set, a conversation, a run, an analysis or a board.

Each decision is read from the database, and none is remembered, so the end of a share acts at once on every server.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from app.store import sharing
from app.store.database import Connection, Database
from app.store.errors import Forbidden, NotFound
from app.store.sharing import Kind, Thing

Role = Literal["viewer", "editor", "owner"]
RANKS: dict[Role, int] = {"viewer": 1, "editor": 2, "owner": 3}
MISSING: dict[Kind, str] = {
    "dataset": "missing-dataset",
    "conversation": "sharing-no-conversation",
    "run": "missing-run",
    "analysis": "missing-analysis",
    "board": "sharing-no-board",
}


class TokenScope(NamedTuple):
    id: str  # of the token
    kind: Kind
    thing: str


@dataclass(frozen=True)
class Caller:
    """A person or a key; or, with a `token`, whoever holds a read-only token that this person made."""

    id: str  # what the store calls an owner
    token: TokenScope | None = None


@dataclass(frozen=True)
class Permit:
    caller: Caller
    kind: Kind
    id: str
    owner: str  # under whose name it is stored
    role: Role
    dataset: str | None = None  # that it shows, by the ID that its owner knows
    scope: str = ""  # of a data set: the same for all who reach it, and unlike that of any other
    result_only: bool = False  # the caller may not see the data set: no samples, script, or other data


class Permissions:
    def __init__(self, database: Database, served: Collection[tuple[str, str]]) -> None:
        """`served` has the owner and name of each of the server's own data sets; one for all has an empty owner."""
        self._database, self._served = database, served

    async def require(
        self, caller: Caller, kind: Kind, thing: str, role: Role = "viewer", *, board: Permit | None = None
    ) -> Permit:
        """Raises `NotFound` if the caller may not know of the thing, and `Forbidden` if they may but not do this.

        With `board`, the thing is an analysis that is known to be on that board, and is seen as its tile.
        """
        return await self._database.read(self.decide, caller, kind, thing, role, board=board)

    def decide(
        self,
        connection: Connection,
        caller: Caller,
        kind: Kind,
        thing: str,
        role: Role = "viewer",
        *,
        board: Permit | None = None,
    ) -> Permit:
        """`require`, within a transaction."""
        if caller.token and not board and (caller.token.kind, caller.token.thing) != (kind, thing):
            raise Forbidden("sharing-token-only")
        permit = self._permit(connection, caller, kind, thing, board)
        if permit is None:
            raise NotFound(MISSING[kind])
        if caller.token:
            permit = replace(permit, role="viewer")
        if RANKS[permit.role] < RANKS[role]:
            raise Forbidden("sharing-role-needed", role=role)
        return permit

    def dataset(self, connection: Connection, person: str, dataset: str) -> Permit | None:
        caller = Caller(person)
        if found := sharing.find(connection, "dataset", dataset):
            role = self._role(connection, person, "dataset", dataset, found.owner)
            return Permit(caller, "dataset", dataset, found.owner, role, dataset, dataset) if role else None
        owners = [owner for owner, name in self._served if name == dataset]
        # Of several with one name, the person's own comes first, and then the one for all.
        for owner in sorted(owners, key=lambda owner: (owner != person, owner)):
            scope = f"{owner}/{dataset}" if owner else dataset
            role = self._role(connection, person, "dataset", scope, owner)
            if not owner:
                role = role or self._role_of_everyone(connection, scope)
            if role:
                return Permit(caller, "dataset", dataset, owner or person, role, dataset, scope)
        return None

    def _permit(
        self, connection: Connection, caller: Caller, kind: Kind, thing: str, board: Permit | None
    ) -> Permit | None:
        if kind == "dataset":
            return self.dataset(connection, caller.id, thing)
        if (found := sharing.find(connection, kind, thing)) is None:
            return None
        if kind == "run":
            role = self._role_in_conversation(connection, caller.id, found)
        else:
            role = self._role(connection, caller.id, kind, thing, found.owner)
        if board:
            role = role or "viewer"
        if role is None:
            return None
        permit = Permit(caller, kind, thing, found.owner, role, found.dataset)
        if kind in ("conversation", "board") or (role == "owner" and not caller.token and not board):
            return permit
        return self._as_far_as_data_allows(connection, permit, found)

    def _as_far_as_data_allows(self, connection: Connection, permit: Permit, found: Thing) -> Permit:
        """A run or an analysis is for those who may see its data. Its owner can publish what they may still see."""
        shown = [(found.owner, found.dataset)]
        if found.conversation:  # a follow-up quotes what came before it
            shown = sharing.data_so_far(connection, found.conversation, permit.id)
        if not self._sees(connection, found.owner, shown):
            raise Forbidden("sharing-owner-lost-data")
        if self._sees(connection, permit.caller.id, shown):
            return permit
        if sharing.is_published(connection, permit.id) and not permit.caller.token:
            return replace(permit, role="viewer", result_only=True)
        raise Forbidden("sharing-data-not-shared")

    def _sees(self, connection: Connection, person: str, shown: list[tuple[str, str | None]]) -> bool:
        """Files that were sent with a question are in no data set, and so are their sender's alone."""
        for owner, dataset in shown:
            if dataset is None:
                if owner != person:
                    return False
                continue
            mine, theirs = self.dataset(connection, person, dataset), self.dataset(connection, owner, dataset)
            if mine is None or theirs is None or mine.scope != theirs.scope:
                return False
        return True

    def _role(self, connection: Connection, person: str, kind: Kind, thing: str, owner: str) -> Role | None:
        return "owner" if person == owner else sharing.role_of(connection, person, kind, thing)

    def _role_in_conversation(self, connection: Connection, person: str, run: Thing) -> Role | None:
        if person == run.owner:
            return "owner"
        first = sharing.find(connection, "conversation", run.conversation) if run.conversation else None
        if first is None or run.conversation is None:
            return None
        role = self._role(connection, person, "conversation", run.conversation, first.owner)
        return "editor" if role == "owner" else role

    def _role_of_everyone(self, connection: Connection, scope: str) -> Role:
        """All edit a data set of the server that is for all, until editors have been named for it."""
        named = any(each.role == "editor" for each in sharing.members(connection, "dataset", scope))
        return "viewer" if named else "editor"
