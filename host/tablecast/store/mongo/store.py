"""The store on a MongoDB replica set, which hosts share. One is active for each shard."""

import contextlib
from collections.abc import Collection

import pymongo
from pymongo.errors import DuplicateKeyError

from tablecast.core.model import Receipt, Session
from tablecast.core.records.ratings import LEADERBOARD_SIZE, Leader
from tablecast.core.shards import Shard
from tablecast.core.snapshot import Snapshot
from tablecast.errors import UserError
from tablecast.store.interface import Account, Batch, Login, Store, StoredGame
from tablecast.store.mongo import documents
from tablecast.store.mongo.club import MongoClub
from tablecast.store.mongo.commits import Committer
from tablecast.store.mongo.database import (
    FAULTS,
    FORMAT,
    Address,
    Document,
    available,
    create,
    find,
    stored_format,
)
from tablecast.store.mongo.layout import Layout
from tablecast.store.mongo.lease import Lease

_SLOTS = {"$objectToArray": {"$ifNull": ["$receipts", {}]}}  # a session's receipts, as a list of `k` and `v`


class MongoStore(Store):
    def __init__(self, url: str, lease_seconds: float) -> None:
        self._address, self._lease_seconds = Address(url), lease_seconds
        self.location = self._address.location

    async def open(self) -> None:
        self.db = await self._address.connect()
        try:
            with self._address.explained():
                found = await stored_format(self.db, self.location)
                self._admit(found)
                if found is None or found["version"] < FORMAT:
                    await create(self.db)
        except BaseException:
            await self.db.client.close()
            raise
        self._lease = Lease(self.db, self._lease_seconds)
        # One session for all transactions: each ends what the last left open, and a successor can kill it.
        self._session = self.db.client.start_session(causal_consistency=False)
        self._committer = Committer(self.db, self._lease, self._session)
        self.club = MongoClub(self.db)

    def _admit(self, found: Document | None) -> None:
        """May refuse the database by its format document, before anything is written."""
        if found is not None and found.get("copying"):
            raise UserError(f"{self.location} holds an unfinished copy. Run `tablecast migrate` again.")

    async def close(self) -> None:
        await self.release()
        with contextlib.suppress(*FAULTS), pymongo.timeout(1):
            await self._session.end_session()
            await self.db.client.close()

    # The active host

    def reserve(self) -> None:
        """Any number of hosts may stand by."""

    async def share(self, shards: int, games: Collection[str]) -> None:
        await self._lease.agree(Layout.of(shards, games))

    async def acquire(self) -> None:
        await self._lease.acquire(self._session.session_id)
        await self._acquired()

    async def acquire_if_free(self) -> bool:
        if free := await self._lease.acquire_if_free(self._session.session_id):
            await self._acquired()
        return free

    async def _acquired(self) -> None:
        lease = self._lease
        self.shard, self.epoch, self.took_over = (
            Shard(lease.shard, lease.layout.shards),
            lease.epoch,
            lease.took_over,
        )
        with available():  # a newer release, or a copy, may have been here while this host stood by
            self._admit(await stored_format(self.db, self.location))

    async def release(self) -> None:
        await self._lease.release()

    def check(self) -> None:
        self._lease.check()

    async def commit(self, batch: Batch) -> None:
        await self._committer.commit(batch)

    async def outcome(self) -> bool:
        return await self._committer.outcome()

    async def drop_receipts(self, before: int) -> None:
        # Each document is written on its own. A commit that meets one of these writes is tried again.
        kept = {"$filter": {"input": _SLOTS, "cond": {"$gte": ["$$this.v.at", before]}}}
        with available():
            await self.db.sessions.update_many(
                {"receipts": {"$exists": True}, "$expr": {"$lt": [{"$size": kept}, {"$size": _SLOTS}]}},
                [{"$set": {"receipts": {"$arrayToObject": kept}}}],
            )
            await self.db.sessions.delete_many({"receipts": {}, "name": {"$exists": False}})

    async def live_rooms(self) -> list[Snapshot]:
        return [documents.snapshot(each) for each in await find(self.db.rooms, {"dormant": False})]

    async def dormant_codes(self) -> list[str]:
        return [each["_id"] for each in await find(self.db.rooms, {"dormant": True}, "_id")]

    async def room(self, code: str) -> Snapshot | None:
        found = await self._get("rooms", code)
        return documents.snapshot(found) if found else None

    async def spectators(self, code: str | None) -> list[tuple[str, bytes]]:
        found = await find(self.db.spectators, {} if code is None else documents.under(code))
        dormant = {*await self.dormant_codes()} if code is None else ()
        watching = sorted(map(documents.spectator, found))
        return [(room, entry) for room, _, entry in watching if room not in dormant]

    async def session(self, session_id: str) -> tuple[Session, tuple[Receipt, ...]]:
        found = await self._get("sessions", session_id) or {"_id": session_id}
        return documents.session(found), documents.receipts(found)

    async def leaders(self, game: str) -> list[Leader]:
        pipeline: list[Document] = [
            {"$match": {"game": game}},
            {"$sort": {"rating": -1, "player": 1}},
            *_with_session("player"),
            {"$match": {"ban": None}},
            {"$limit": LEADERBOARD_SIZE},
        ]
        return [
            Leader(each["player"], each["name"], each["rating"], each["played"], each["won"])
            for each in await self._aggregate("ratings", pipeline)
        ]

    # Records

    async def history(self, player_id: str | None, before: str | None, limit: int) -> list[bytes]:
        query: Document = {} if player_id is None else {"players": player_id, "former": {"$ne": player_id}}
        if before:
            query["_id"] = {"$lt": before}
        games = await find(self.db.games, query, "listing", last=limit) if limit else []
        return [documents.json(each["listing"]) for each in games]

    async def game(self, game_id: str) -> StoredGame | None:
        # The header first: if it says that the game has ended, every move is there.
        if (found := await self._get("games", game_id)) is None:
            return None
        with available():
            moves = await self.db.moves.find(documents.under(game_id)).sort("_id").to_list()
        log = [documents.json(each["entry"]) for each in moves]
        return StoredGame(found["status"], documents.json(found["header"]), log)

    # Accounts

    async def login(self, session_id: str) -> Login:
        found = await self._aggregate("accounts", [{"$match": {"_id": session_id}}, *_with_session("_id")])
        account = found[0] if found else await self._get("sessions", session_id) or {}
        return Login(account.get("secretHash"), account.get("ban") is not None)

    async def add_account(self, session_id: str, secret_hash: str, now: int) -> bool:
        with available():
            try:
                await self.db.accounts.insert_one(documents.account(session_id, secret_hash, now))
            except DuplicateKeyError:
                return False
        return True

    async def reset_account(self, session_id: str, secret_hash: str) -> bool:
        with available():
            done = await self.db.accounts.update_one(
                {"_id": session_id}, {"$set": {"secretHash": secret_hash}}
            )
        return done.matched_count == 1

    async def accounts(self) -> list[Account]:
        named = await self._aggregate("accounts", [{"$sort": {"_id": 1}}, *_with_session("_id")])
        return [Account(each["_id"], each["name"], int(each["createdAt"])) for each in named]

    async def _get(self, collection: str, key: str) -> Document | None:
        with available():
            return await self.db[collection].find_one({"_id": key})

    async def _aggregate(self, collection: str, pipeline: list[Document]) -> list[Document]:
        with available():
            return await (await self.db[collection].aggregate(pipeline)).to_list()


def _with_session(key: str) -> list[Document]:
    """Stages that give each document the `name` and `ban` of the session whose id is in `key`."""
    name = {"$ifNull": [{"$first": "$name.name"}, f"${key}"]}
    return [
        {"$lookup": {"from": "sessions", "localField": key, "foreignField": "_id", "as": "name"}},
        {"$set": {"name": name, "ban": {"$first": "$name.ban"}}},
    ]
