"""What a command needs from the store. The runtime loads all of it first, so no decision waits."""

from collections.abc import Awaitable, Sequence
from typing import Any, Protocol

from msgspec import Struct


class StoredSession(Struct, frozen=True):
    """A session and its receipts. Loading puts them into the world."""

    id: str


class DormantRoom(Struct, frozen=True):
    """A room that is only in the store. Loading wakes it."""

    code: str


class Query(Struct, frozen=True):
    """A read whose answer serves one command. The handler finds it in `change.loaded[query]`."""

    def read(self, store: Any) -> Awaitable[Any]:
        """A subclass narrows `store` to a protocol of the methods that it calls."""
        raise NotImplementedError


Load = StoredSession | DormantRoom | Query


class StoredRecord(Protocol):
    @property
    def header(self) -> bytes: ...

    @property
    def log(self) -> Sequence[bytes]: ...


class _Games(Protocol):
    async def history(self, player_id: str, before: str | None, limit: int) -> list[bytes]: ...

    async def game(self, game_id: str) -> StoredRecord | None: ...


class HistoryPage(Query, frozen=True):
    player_id: str
    before: str | None
    limit: int

    def read(self, store: _Games) -> Awaitable[list[bytes]]:
        return store.history(self.player_id, self.before, self.limit)


class GameRecord(Query, frozen=True):
    game_id: str
    step: int | None = None  # the room's; a step during the load makes it another query, so it is read again

    def read(self, store: _Games) -> Awaitable[StoredRecord | None]:
        return store.game(self.game_id)
