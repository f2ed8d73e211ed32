"""A MongoDB database as either end of `tablecast migrate`."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable, Iterable
from typing import Any

from tablecast.errors import UserError
from tablecast.store import LEASE_SECONDS
from tablecast.store.interface import Batch
from tablecast.store.mongo import documents
from tablecast.store.mongo.database import COLLECTIONS, Document, available, stored_format
from tablecast.store.mongo.store import MongoStore
from tablecast.store.transfer import CHUNK, KINDS, AccountRow, GameRow, Rows, in_use, not_empty


def _account(document: Document) -> AccountRow:
    player = documents.player(document, document)
    return AccountRow(
        player.id, document["secretHash"], player.created_at or 0, player.operator, player.seen_at
    )


_READERS: dict[str, Callable[[Document], Iterable[Any]]] = {
    "accounts": lambda each: [_account(each)],
    "sessions": lambda each: [documents.session(each)] if "name" in each else [],
    "receipts": documents.receipts,
    "rooms": lambda each: [documents.snapshot(each)],
    "spectators": lambda each: [documents.spectator(each)],
    "games": lambda each: [GameRow(documents.game(each), sorted(each.get("former", ())))],
    "moves": lambda each: [documents.move(each)],
    "ratings": lambda each: [documents.rating(each)],
    "audit": lambda each: [documents.audit_entry(each)],
    "notices": lambda each: [documents.notice(each)],
    "orders": lambda each: [documents.order(each)],
}
_BATCHES: dict[str, Callable[[Rows], Batch]] = {
    "sessions": lambda rows: Batch(sessions={each.id: each for each in rows}),
    "receipts": lambda rows: Batch(receipts=[*rows]),
    "rooms": lambda rows: Batch(rooms={each.code: each for each in rows}),
    "spectators": lambda rows: Batch(spectators={(room, player): entry for room, player, entry in rows}),
    "games": lambda rows: Batch(games={game.game_id: game for game, _ in rows}),
    "moves": lambda rows: Batch(log=[*rows]),
    "audit": lambda rows: Batch(club=[*rows]),
    "notices": lambda rows: Batch(club=[*rows]),
    "orders": lambda rows: Batch(club=[*rows]),
}
_WAIT_SECONDS = LEASE_SECONDS + 2


class MongoEnd(MongoStore):
    def __init__(self, url: str, *, receives: bool) -> None:
        super().__init__(url, LEASE_SECONDS)
        self._receives = receives

    def _admit(self, found: Document | None) -> None:
        if self._receives:
            return
        if found is None:
            raise UserError(f"There is no tablecast database at {self.location}.")
        super()._admit(found)

    async def take(self) -> None:
        """Holds the lease, so that no host starts meanwhile. It waits for a killed host's lease to expire."""
        deadline = time.monotonic() + _WAIT_SECONDS
        while not await self.acquire_if_free():
            if time.monotonic() > deadline:
                raise in_use(self.location)
            await asyncio.sleep(0.2)

    async def count(self, kind: str) -> int:
        with available():
            if kind != "receipts":
                query = {"name": {"$exists": True}} if kind == "sessions" else {}
                return await self.db[kind].count_documents(query)
            slots = {"$size": {"$objectToArray": {"$ifNull": ["$receipts", {}]}}}
            cursor = await self.db.sessions.aggregate([{"$group": {"_id": None, "count": {"$sum": slots}}}])
            return sum([each["count"] async for each in cursor])

    async def rows(self, kind: str) -> AsyncIterator[Rows]:
        with available():
            async with self.db["sessions" if kind == "receipts" else kind].find(batch_size=CHUNK) as cursor:
                while found := await cursor.to_list(CHUNK // 10 if kind == "receipts" else CHUNK):
                    if rows := [row for each in found for row in _READERS[kind](each)]:
                        yield rows

    async def insert(self, kind: str, rows: Rows) -> None:
        if kind == "accounts":
            accounts = [
                documents.account(*row[:3]) | {"operator": row.operator, "seenAt": row.seen_at}
                for row in rows
            ]
            with available():
                await self.db.accounts.insert_many(accounts)
        elif kind == "ratings":
            await self._committer.commit(Batch(), rows)
        else:
            if kind == "games":  # written with its former players first, a game then counts them as former
                earlier = {game.game_id: game._replace(players=former) for game, former in rows if former}
                await self.commit(Batch(games=earlier))
            await self.commit(_BATCHES[kind](rows))

    async def begin(self) -> None:
        """Clears an earlier copy that was never finished, and marks this one so."""
        with available():
            found = await stored_format(self.db, self.location)
            if found is not None and found.get("copying"):
                for name in COLLECTIONS:
                    while keys := await self.db[name].find({}, ["_id"]).limit(50 * CHUNK).to_list():
                        await self.db[name].delete_many({"_id": {"$in": [each["_id"] for each in keys]}})
            elif any([await self.count(kind) for kind in KINDS]):
                raise not_empty(self.location)
            await self.db.meta.update_one({"_id": "format"}, {"$set": {"copying": True}})

    async def finish(self) -> None:
        with available():
            await self.db.meta.update_one({"_id": "format"}, {"$unset": {"copying": ""}})


@contextlib.asynccontextmanager
async def source(url: str) -> AsyncIterator[MongoEnd]:
    async with MongoEnd(url, receives=False) as end:
        await end.take()
        yield end


@contextlib.asynccontextmanager
async def target(url: str) -> AsyncIterator[MongoEnd]:
    async with MongoEnd(url, receives=True) as end:
        await end.take()
        await end.begin()
        yield end
