"""The one place that decides what a caller may do with a data set, a conversation, a run, an analysis or a board.

Each decision is read from the database, and none is remembered, so the end of a share acts at once on every server.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from app.service.people import People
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
    conversation: str | None = None  # of a run


class Permissions:
    def __init__(self, database: Database, people: People, served: Collection[tuple[str, str]]) -> None:
        """`served` has the owner and name of each of the server's own data sets; one for all has an empty owner."""
        self._database, self.people, self._served = database, people, served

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
        # Of several with one name, the person's own comes first, and then the one for all.
        for owner in sorted(self._owners_of(dataset), key=lambda owner: (owner != person, owner)):
            scope = f"{owner}/{dataset}" if owner else dataset
            role = self._role(connection, person, "dataset", scope, owner)
            if not owner:
                is_admin = self.people.is_admin(connection, person)
                role = "owner" if is_admin else self._role_of_everyone(connection, scope, role)
            if role:
                return Permit(caller, "dataset", dataset, owner or person, role, dataset, scope)
        return None

    def dataset_roles(self, connection: Connection, person: str, datasets: list[str]) -> dict[str, Role]:
        """For a list: the person's role in each of these data sets in which they have one."""
        owners = sharing.owners_of_datasets(connection, datasets)
        roles: dict[str, Role] = {**sharing.roles_of(connection, person, "dataset", list(owners))}
        roles |= {dataset: "owner" for dataset, owner in owners.items() if owner == person}
        served = [self.dataset(connection, person, name) for name in datasets if self._owners_of(name)]
        return roles | {permit.id: permit.role for permit in served if permit}

    def conversation_of(self, connection: Connection, caller: Caller, run: str) -> Permit:
        """The conversation that has this run. Whoever asked it keeps a view of their own part."""
        found = sharing.find(connection, "run", run)
        if found and found.conversation:
            if permit := self._permit(connection, caller, "conversation", found.conversation, None):
                return permit
            if found.owner == caller.id:
                return Permit(caller, "conversation", found.conversation, caller.id, "viewer")
        raise NotFound("missing-run")

    def served(self, connection: Connection, person: str) -> list[Permit]:
        """The server's data sets that the person may use."""
        names = dict.fromkeys(name for _, name in self._served)
        return [permit for name in names if (permit := self.dataset(connection, person, name))]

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
        permit = Permit(caller, kind, thing, found.owner, role, found.dataset, conversation=found.conversation)
        if kind in ("conversation", "board"):
            return permit
        if role == "owner" and not caller.token and not board:
            return replace(permit, result_only=kind == "run" and self._was_taken_away(connection, found))
        return self._as_far_as_data_allows(connection, permit, found)

    def _as_far_as_data_allows(self, connection: Connection, permit: Permit, found: Thing) -> Permit:
        """A run or an analysis is for those who may see its data. Its owner can publish what they may still see."""
        shown = own = [(found.owner, found.dataset)]
        if found.conversation:  # a follow-up quotes what came before it
            shown = sharing.data_so_far(connection, found.conversation, permit.id)
        sees = self._sees(connection, permit.caller.id, shown)
        if sees and permit.kind == "run":
            return permit
        if not self._sees(connection, found.owner, own):  # an analysis is replayed in its owner's name
            raise Forbidden("sharing-owner-lost-data")
        if sees:
            return permit
        if sharing.is_published(connection, permit.id) and not permit.caller.token:
            return replace(permit, role="viewer", result_only=True)
        raise Forbidden("sharing-data-not-shared")

    def _sees(self, connection: Connection, person: str, shown: list[tuple[str, str | None]]) -> bool:
        for asker, dataset in shown:
            if dataset is None:  # files that were sent with a question are their sender's alone
                if asker != person:
                    return False
                continue
            mine = self.dataset(connection, person, dataset)
            if mine is None:
                return False
            if len(self._owners_of(dataset)) > 1:
                theirs = self.dataset(connection, asker, dataset)
                if theirs is None or theirs.scope != mine.scope:
                    return False
        return True

    def _was_taken_away(self, connection: Connection, run: Thing) -> bool:
        """Whether its data set is still there, but no longer shared with whoever asked."""
        if run.dataset is None or self.dataset(connection, run.owner, run.dataset):
            return False
        return bool(self._owners_of(run.dataset) or sharing.find(connection, "dataset", run.dataset))

    def _owners_of(self, name: str) -> list[str]:
        """Of the server's data sets with this name."""
        return [owner for owner, served in self._served if served == name]

    def _role(self, connection: Connection, person: str, kind: Kind, thing: str, owner: str) -> Role | None:
        return "owner" if person == owner else sharing.roles_of(connection, person, kind, [thing]).get(thing)

    def _role_in_conversation(self, connection: Connection, person: str, run: Thing) -> Role | None:
        if person == run.owner:
            return "owner"
        first = sharing.find(connection, "conversation", run.conversation) if run.conversation else None
        if first is None or run.conversation is None:
            return None
        role = self._role(connection, person, "conversation", run.conversation, first.owner)
        return "editor" if role == "owner" else role

    def _role_of_everyone(self, connection: Connection, scope: str, given: Role | None) -> Role:
        """All edit a data set of the server that is for all, until editors have been named for it."""
        named = any(each.role == "editor" for each in sharing.members(connection, "dataset", scope))
        return (given or "viewer") if named or given else "editor"
