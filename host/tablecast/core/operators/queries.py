"""What the operators' commands ask of the store. Roles are read for each command, so a change is immediate."""

from collections.abc import Awaitable, Collection
from typing import Literal, Protocol

from tablecast.core.commands.loads import Query
from tablecast.core.operators.model import AuditEntry, Player
from tablecast.core.snapshot import Snapshot

Only = Literal["banned", "operators"] | None


class _Club(Protocol):
    async def players(self, ids: Collection[str]) -> dict[str, Player]: ...

    async def search(self, text: str, only: Only, after: str, limit: int) -> list[str]: ...

    async def running_games(self, player_id: str | None) -> list[bytes]: ...

    async def audit(self, *, reports: bool, before: str | None, limit: int) -> list[AuditEntry]: ...

    async def count_reports(self, by: str | None = None) -> int: ...

    async def size(self) -> int: ...


class _Store(Protocol):
    @property
    def club(self) -> _Club: ...

    async def room(self, code: str) -> Snapshot | None: ...


class PlayerWithId(Query, frozen=True):
    id: str

    async def read(self, store: _Store) -> Player | None:
        return (await store.club.players([self.id])).get(self.id)


class PlayerPage(Query, frozen=True):
    text: str
    only: Only
    after: str
    limit: int

    async def read(self, store: _Store) -> list[Player]:
        ids = await store.club.search(self.text, self.only, self.after, self.limit)
        return sorted((await store.club.players(ids)).values())


class AuditPage(Query, frozen=True):
    reports: bool
    before: str
    limit: int

    async def read(self, store: _Store) -> tuple[list[AuditEntry], dict[str, Player]]:
        """With the players whom the entries name."""
        entries = await store.club.audit(reports=self.reports, before=self.before, limit=self.limit)
        named = {player for entry in entries for player in (entry.by, entry.player) if player}
        return entries, await store.club.players(named)


class RunningGames(Query, frozen=True):
    player_id: str

    def read(self, store: _Store) -> Awaitable[list[bytes]]:
        return store.club.running_games(self.player_id)


class ReportCount(Query, frozen=True):
    by: str | None = None

    def read(self, store: _Store) -> Awaitable[int]:
        return store.club.count_reports(self.by)


class StoreSize(Query, frozen=True):
    def read(self, store: _Store) -> Awaitable[int]:
        return store.club.size()


class RoomSnapshot(Query, frozen=True):
    """It does not wake the room."""

    code: str

    def read(self, store: _Store) -> Awaitable[Snapshot | None]:
        return store.room(self.code)
