"""What the operators' commands ask of the store. It has all shards' rooms and players, and memory has not."""

from collections.abc import Awaitable, Collection
from typing import Any, Literal, NamedTuple, Protocol

import orjson

from tablecast.core.commands.loads import Query
from tablecast.core.effects import Notice
from tablecast.core.operators.model import AuditEntry, Player
from tablecast.core.operators.stored_rooms import StoredRoom, read_room
from tablecast.core.snapshot import Snapshot

Only = Literal["banned", "operators"] | None

_ROOMS_A_READ = 250


class _Club(Protocol):
    async def players(self, ids: Collection[str]) -> dict[str, Player]: ...

    async def search(self, text: str, only: Only, after: str, limit: int) -> list[str]: ...

    async def rooms(self, after: str, limit: int) -> list[Snapshot]: ...

    async def games_of(self, player_id: str) -> list[bytes]: ...

    async def audit(self, *, reports: bool, before: str | None, limit: int) -> list[AuditEntry]: ...

    async def count_reports(self, by: str | None = None) -> int: ...

    async def notice(self) -> Notice: ...

    async def size(self) -> int: ...


class _Store(Protocol):
    @property
    def club(self) -> _Club: ...

    async def room(self, code: str) -> Snapshot | None: ...

    async def dormant_codes(self) -> list[str]: ...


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


class RoomWithCode(Query, frozen=True):
    """It does not wake the room."""

    code: str

    async def read(self, store: _Store) -> StoredRoom | None:
        return read_room(await store.room(self.code))


class RoomPage(Query, frozen=True):
    """The text is looked for in a few public fields. A search of the whole snapshot would give cards away."""

    text: str
    status: str | None
    after: str
    limit: int

    async def read(self, store: _Store) -> list[StoredRoom]:
        found: list[StoredRoom] = []
        after = self.after
        while len(found) < self.limit and (snapshots := await store.club.rooms(after, _ROOMS_A_READ)):
            found += (room for room in map(read_room, snapshots) if room and self._matches(room))
            after = snapshots[-1].code
        return found[: self.limit]

    def _matches(self, room: StoredRoom) -> bool:
        if self.status not in (None, room.status, room.dormant and "dormant"):
            return False
        people = (text for seat in room.seats for text in (seat.player_id, seat.name))
        return self.text.casefold() in "\n".join((room.code, room.name, room.game, *people)).casefold()


class PlayedGame(NamedTuple):
    id: str
    room: str
    name: str | None = None  # the player's in its result, if it has one


class GamesOf(Query, frozen=True):
    """The games that the player was ever in, newest first."""

    player_id: str
    only_running: bool = False

    async def read(self, store: _Store) -> list[PlayedGame]:
        listings = map(orjson.loads, await store.club.games_of(self.player_id))
        wanted = (each for each in listings if each["status"] == "playing" or not self.only_running)
        return sorted(map(self._played, wanted), reverse=True)

    def _played(self, listing: dict[str, Any]) -> PlayedGame:
        names = (row["name"] for row in listing["summary"] or () if row["playerID"] == self.player_id)
        return PlayedGame(listing["gameID"], listing["room"], next(names, None))


class AuditPage(Query, frozen=True):
    reports: bool
    before: str
    limit: int

    async def read(self, store: _Store) -> tuple[list[AuditEntry], dict[str, Player]]:
        """With the players whom the entries name."""
        entries = await store.club.audit(reports=self.reports, before=self.before, limit=self.limit)
        named = {player for entry in entries for player in (entry.by, entry.player) if player}
        return entries, await store.club.players(named)


class ReportCount(Query, frozen=True):
    by: str

    def read(self, store: _Store) -> Awaitable[int]:
        return store.club.count_reports(self.by)


class LastNotice(Query, frozen=True):
    def read(self, store: _Store) -> Awaitable[Notice]:
        return store.club.notice()


class Totals(Query, frozen=True):
    async def read(self, store: _Store) -> dict[str, int]:
        return {
            "storeBytes": await store.club.size(),
            "dormant": len(await store.dormant_codes()),
            "reports": await store.club.count_reports(),
        }
