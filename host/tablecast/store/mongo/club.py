"""What operators read and write in MongoDB, apart from batches."""

import re
from collections.abc import Collection, Sequence
from functools import partial
from typing import Literal

from pymongo import UpdateOne
from pymongo.asynchronous.client_session import AsyncClientSession
from pymongo.errors import BulkWriteError

from tablecast.core.effects import Notice
from tablecast.core.operators.model import AuditEntry, ClubWrite, Order, Player
from tablecast.core.shards import Shard
from tablecast.core.snapshot import Snapshot
from tablecast.store.interface import ClubStore, IdTaken
from tablecast.store.mongo import documents
from tablecast.store.mongo.database import Database, Document, available, find, in_transaction
from tablecast.store.mongo.writes import PERSONAL, Writes

_DUPLICATE_KEY = 11000
_IDS_A_TRANSACTION = 1000


class MongoClub(ClubStore):
    def __init__(self, db: Database) -> None:
        self._db = db

    async def players(self, ids: Collection[str]) -> dict[str, Player]:
        query = {"_id": {"$in": [*ids]}}
        accounts = {each["_id"]: each for each in await find(self._db.accounts, query)}
        named = await find(self._db.sessions, query | {"name": {"$exists": True}}, "name", "room", "ban")
        sessions = {each["_id"]: each for each in named}
        return {
            key: documents.player(sessions.get(key, {"_id": key}), accounts.get(key, {}))
            for key in (*accounts, *sessions)
        }

    async def search(
        self, text: str, only: Literal["banned", "operators"] | None, after: str, limit: int
    ) -> list[str]:
        matches = {"$regex": re.escape(text), "$options": "i"}
        by_id: Document = {"_id": {"$gt": after, **matches}}
        by_either: Document = {
            "_id": {"$gt": after},
            "name": {"$exists": True},
            "$or": [{"_id": matches}, {"name": matches}],
        }
        if only == "operators":
            by_id["operator"] = True
            operators = await find(self._db.accounts, {"operator": True}, "_id")
            by_either["_id"]["$in"] = [each["_id"] for each in operators]
        if only == "banned":
            found = await find(
                self._db.sessions, by_either | {"ban": {"$type": "string"}}, "_id", first=limit
            )
        else:
            found = await find(self._db.sessions, by_either, "_id", first=limit)
            found += await find(self._db.accounts, by_id, "_id", first=limit)
        return sorted({each["_id"] for each in found})[:limit]

    async def rooms(self, after: str, limit: int) -> list[Snapshot]:
        return [*map(documents.snapshot, await find(self._db.rooms, {"_id": {"$gt": after}}, first=limit))]

    async def games_of(self, player_id: str) -> list[bytes]:
        games = await find(self._db.games, {"players": player_id}, "listing")
        return [documents.json(each["listing"]) for each in games]

    async def audit(self, *, reports: bool, before: str | None, limit: int) -> list[AuditEntry]:
        query: Document = {"report": reports} | ({"_id": {"$lt": before}} if before else {})
        return [documents.audit_entry(each) for each in await find(self._db.audit, query, last=limit)]

    async def count_reports(self, by: str | None = None) -> int:
        with available():
            return await self._db.audit.count_documents({"report": True} | ({"by": by} if by else {}))

    async def notice(self) -> Notice:
        found = await find(self._db.notices, {"_id": "notice"})
        return documents.notice(found[0]) if found else Notice("", 0)

    async def size(self) -> int:
        with available():
            return int((await self._db.command("dbStats"))["totalSize"])

    async def enrol(self, members: Sequence[tuple[str, str, str]], now: int) -> None:
        accounts = [documents.account(player, secret_hash, now) for player, _, secret_hash in members]
        named = [
            UpdateOne({"_id": player}, {"$setOnInsert": {"name": name}}, upsert=True)
            for player, name, _ in members
            if name != player
        ]

        async def write(session: AsyncClientSession) -> None:
            try:
                await self._db.accounts.insert_many(accounts, session=session)
            except BulkWriteError as error:
                if any(each["code"] == _DUPLICATE_KEY for each in error.details["writeErrors"]):
                    raise IdTaken from None
                raise
            if named:
                await self._db.sessions.bulk_write(named, session=session)

        if accounts:
            await in_transaction(self._db, write)

    async def write(self, writes: Sequence[ClubWrite]) -> None:
        operations = [each for write in writes for each in Writes(self._db.name).of_club(write)]
        await in_transaction(self._db, lambda session: self._db.client.bulk_write(operations, session))

    async def mark_seen(self, ids: Collection[str], at: int) -> None:
        with available():
            await self._db.accounts.update_many({"_id": {"$in": [*ids]}}, {"$set": {"seenAt": at}})

    async def unused_accounts(self, before: int) -> list[str]:
        with available():
            return await self._unused({}, before, None)

    async def remove_unused(self, ids: Sequence[str], before: int) -> list[str]:
        async def remove(some: Sequence[str], session: AsyncClientSession) -> list[str]:
            unused = await self._unused({"_id": {"$in": [*some]}}, before, session)
            for collection, field in PERSONAL.items():
                await self._db[collection].delete_many({field: {"$in": unused}}, session=session)
            return unused

        removed = []
        for start in range(0, len(ids), _IDS_A_TRANSACTION):
            removed += await in_transaction(
                self._db, partial(remove, ids[start : start + _IDS_A_TRANSACTION])
            )
        return removed

    async def orders(self, shard: Shard, limit: int) -> list[Order]:
        query = {"shard": {"$mod": [shard.total, shard.number]}}
        return [*map(documents.order, await find(self._db.orders, query, first=limit))]

    async def _unused(self, among: Document, before: int, session: AsyncClientSession | None) -> list[str]:
        old = {"operator": {"$ne": True}, "$expr": {"$lt": [{"$ifNull": ["$seenAt", "$createdAt"]}, before]}}
        accounts = await self._db.accounts.find(among | old, ["_id"], session=session).sort("_id").to_list()
        unused = []
        for start in range(0, len(accounts), _IDS_A_TRANSACTION):
            ids = [each["_id"] for each in accounts[start : start + _IDS_A_TRANSACTION]]
            banned = {"_id": {"$in": ids}, "ban": {"$type": "string"}}
            used = {
                *await self._db.games.distinct("players", {"players": {"$in": ids}}, session),
                *await self._db.sessions.distinct("_id", banned, session),
            }
            unused += [each for each in ids if each not in used]
        return unused
