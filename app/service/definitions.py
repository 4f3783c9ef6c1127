"""Keeping a data set's definitions. `scope` names the data set, in the same way for all who reach it."""

import asyncio
import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from app.definitions.content import Content, standing
from app.definitions.file import check_size
from app.definitions.using import Agreed
from app.store import definitions
from app.store.database import Connection, Database, lock
from app.store.definitions import Stored
from app.store.errors import Conflict, NotFound
from workbench.limits import Limits


class _Identified(Protocol):
    @property
    def id(self) -> str: ...


Named = TypeVar("Named", bound=_Identified)


@dataclass
class Definitions:
    database: Database
    limits: Limits

    async def stored(self, scope: str) -> list[Stored]:
        return await self.database.read(definitions.of, scope)

    async def agreed(self, scope: str) -> Agreed:
        stored = await self.stored(scope)
        if not stored:
            return Agreed({})
        return Agreed(await asyncio.to_thread(lambda: {each.id: content_of(each.body) for each in stored}))

    async def put(self, scope: str, author: str, content: Content, definition: str | None = None) -> str:
        """Add one, or change that `definition`. An analysis is approved anew under the definitions of now."""

        def put(connection: Connection) -> str:
            stored = _locked(connection, scope)
            earlier = find(stored, definition) if definition else None
            rival = next((each for each in stored if content_of(each.body).subject == content.subject), None)
            if rival and rival != earlier:
                is_repeat = content.kind in ("rule", "analysis") or content_of(rival.body) == content
                if earlier or not is_repeat:
                    raise Conflict("definitions-exists", text=content_of(rival.body).statement[:200], id=rival.id)
                earlier = rival
            others = [content_of(each.body) for each in stored if each != earlier]
            check_size([*others, content], self.limits)
            approved = content.model_copy(update={"approved_under": standing(others) if content.analysis else None})
            return definitions.put(connection, scope, author, earlier, _body(approved))

        return await self.database.write(put)

    async def remove(self, scope: str, author: str, definition: str) -> None:
        def remove(connection: Connection) -> None:
            definitions.put(connection, scope, author, find(_locked(connection, scope), definition), None)

        await self.database.write(remove)

    async def replace(self, scope: str, author: str, contents: list[Content]) -> None:
        """Make them these. Only what differs enters the history."""
        bodies = await asyncio.to_thread(lambda: {each.subject: _body(each) for each in contents})

        def replace(connection: Connection) -> None:
            earlier = {content_of(each.body).subject: each for each in _locked(connection, scope)}
            for subject in bodies | earlier:
                definitions.put(connection, scope, author, earlier.get(subject), bodies.get(subject))

        await self.database.write(replace)


@functools.lru_cache(maxsize=4096)
def content_of(body: str) -> Content:
    """Shared between callers, so never changed."""
    return Content.model_validate_json(body)


def _body(content: Content) -> str:
    return content.model_dump_json(exclude_defaults=True)


def _locked(connection: Connection, scope: str) -> list[Stored]:
    lock(connection, f"definitions {scope}")
    return definitions.of(connection, scope)


def find(stored: Sequence[Named], definition: str) -> Named:
    for each in stored:
        if each.id == definition:
            return each
    raise NotFound("definitions-missing")
