"""Shares a few places among callers, so that one caller's backlog does not hold up another."""

import asyncio
from collections import Counter, deque
from dataclasses import dataclass


class Turns:
    """A free place goes to the caller who holds the fewest, and among equals to the one served the longest ago.

    With `newcomers`, a caller who holds none gets one at once, even if all are taken: a place may stay taken for
    minutes. So at most one more than `places` is in use for each further caller.
    """

    def __init__(self, places: int, *, newcomers: bool = True) -> None:
        self._places, self._newcomers = places, newcomers
        self._held: Counter[str] = Counter()
        self._waiting: dict[str, deque[asyncio.Future[None]]] = {}

    def of(self, caller: str) -> "Turn":
        return Turn(self, caller)

    async def take(self, caller: str) -> None:
        given: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(caller, deque()).append(given)
        self._hand_out()
        try:
            await given
        except asyncio.CancelledError:
            if not given.cancelled():  # its turn had just come
                self.give_back(caller)
            raise

    def give_back(self, caller: str) -> None:
        self._held[caller] -= 1
        if caller in self._waiting:
            self._waiting[caller] = self._waiting.pop(caller)  # to the end of the line
        self._hand_out()

    def _hand_out(self) -> None:
        while self._waiting:
            caller = min(self._waiting, key=self._held.__getitem__)
            is_newcomer = self._newcomers and not self._held[caller]
            if self._held.total() >= self._places and not is_newcomer:
                return
            line = self._waiting[caller]
            if not (given := line.popleft()).cancelled():
                self._held[caller] += 1
                given.set_result(None)
            if not line:
                del self._waiting[caller]


@dataclass(frozen=True)
class Turn:
    """Holds one of a caller's places for as long as it is entered. Many tasks may enter it at once."""

    turns: Turns
    caller: str

    async def __aenter__(self) -> None:
        await self.turns.take(self.caller)

    async def __aexit__(self, *_: object) -> None:
        self.turns.give_back(self.caller)
