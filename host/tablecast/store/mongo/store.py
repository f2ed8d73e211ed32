"""The store on a MongoDB replica set, which several hosts share: one is active, and the rest stand by."""

import contextlib
from collections.abc import Iterable, Sequence

import pymongo
from pymongo import ReadPreference, ReturnDocument, UpdateOne
from pymongo.errors import DuplicateKeyError
from pymongo.read_concern import ReadConcern

from tablecast.core.model import Receipt, Session
from tablecast.core.records.ratings import LEADERBOARD_SIZE, Leader, Rating, Result, rate
from tablecast.core.snapshot import Snapshot
from tablecast.errors import UserError
from tablecast.store.interface import Account, Batch, LeaseLost, OutcomeUnknown, Store, StoredGame
from tablecast.store.mongo import documents
from tablecast.store.mongo.database import (
    DURABLE,
    FAULTS,
    FORMAT,
    Address,
    Document,
    available,
    cause,
    create,
    stored_format,
)
from tablecast.store.mongo.lease import Lease


class MongoStore(Store):
    def __init__(self, url: str, lease_seconds: float) -> None:
        self._address, self._lease_seconds = Address(url), lease_seconds
        self.location = self._address.location
        self._batch = 0  # the number of the last transaction that was tried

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

    async def acquire(self) -> None:
        await self._lease.acquire(self._session.session_id)
        with available():  # a newer release, or a copy, may have been here while this host stood by
            self._admit(await stored_format(self.db, self.location))

    async def release(self) -> None:
        await self._lease.release()

    def check(self) -> None:
        self._lease.check()

    async def commit(self, batch: Batch) -> None:
        await self._commit(batch, await self._rated(batch.results) if batch.results else ())

    async def _commit(self, batch: Batch, ratings: Iterable[Rating]) -> None:
        """Two round trips: every write behind the fence's, then the commit."""
        self.check()
        self._batch += 1
        writes = documents.writes(self.db.name, batch, ratings)
        fence = UpdateOne(
            {"_id": "fence", "epoch": self._lease.epoch, "tried": {"$lt": self._batch}},
            {"$set": {"tried": self._batch, "committed": self._batch}},
            namespace=f"{self.db.name}.meta",
        )
        await self._abort()  # one that was cancelled half-way
        try:
            with available():
                await self._session.start_transaction(ReadConcern("local"), DURABLE, ReadPreference.PRIMARY)
                done = await self.db.client.bulk_write([fence, *writes], self._session)
            if done.matched_count + done.upserted_count <= sum(type(each) is UpdateOne for each in writes):
                raise self._deposed()
            self.check()
        except Exception:
            await self._abort()
            raise
        try:
            await self._session.commit_transaction()
        except FAULTS as error:
            raise OutcomeUnknown(cause(error)) from error

    async def _abort(self) -> None:
        if self._session.in_transaction:
            with contextlib.suppress(*FAULTS), pymongo.timeout(0.5):
                await self._session.abort_transaction()

    async def outcome(self) -> bool:
        self.check()
        with available():
            # Raising `tried` shuts out a late commit. `asked` makes it a write, which a majority confirms.
            fence = await self.db.meta.find_one_and_update(
                {"_id": "fence", "epoch": self._lease.epoch},
                {"$max": {"tried": self._batch}, "$inc": {"asked": 1}},
                return_document=ReturnDocument.AFTER,
                session=self._session,
            )
        if fence is None:
            raise self._deposed()
        return bool(fence["committed"] == self._batch)

    def _deposed(self) -> LeaseLost:
        self._lease.abandon()
        return LeaseLost("another host has taken over")

    async def _rated(self, results: Sequence[Result]) -> Iterable[Rating]:
        """Read before the transaction: only the active host writes ratings, and the fence shows who is."""
        keys = [documents.rating_key(result.game, player) for result in results for player in result.ranks]
        known = map(documents.rating, await self._find("ratings", {"_id": {"$in": keys}}))
        ratings = {(each.game, each.player_id): each for each in known}
        for result in results:
            before = [rating for player in result.ranks if (rating := ratings.get((result.game, player)))]
            ratings |= {(each.game, each.player_id): each for each in rate(result, before)}
        return ratings.values()

    # Reading

    async def live_rooms(self) -> list[Snapshot]:
        return [documents.snapshot(each) for each in await self._find("rooms", {"dormant": False})]

    async def dormant_codes(self) -> list[str]:
        return [each["_id"] for each in await self._find("rooms", {"dormant": True}, "_id")]

    async def room(self, code: str) -> Snapshot | None:
        found = await self._get("rooms", code)
        return documents.snapshot(found) if found else None

    async def session(self, session_id: str) -> tuple[Session, tuple[Receipt, ...]]:
        found = await self._get("sessions", session_id) or {"_id": session_id}
        return documents.session(found), documents.receipts(found)

    async def history(self, player_id: str | None, before: str | None, limit: int) -> list[bytes]:
        query: Document = {} if player_id is None else {"players": player_id}
        if before:
            query["_id"] = {"$lt": before}
        with available():
            games = await self.db.games.find(query, ["listing"]).sort("_id", -1).limit(limit).to_list()
        return [documents.json(each["listing"]) for each in games] if limit else []

    async def game(self, game_id: str) -> StoredGame | None:
        # The header first: if it says that the game has ended, every move is there.
        if (found := await self._get("games", game_id)) is None:
            return None
        with available():
            moves = await self.db.moves.find(documents.moves_of(game_id)).sort("_id").to_list()
        log = [documents.json(each["entry"]) for each in moves]
        return StoredGame(found["status"], documents.json(found["header"]), log)

    async def leaders(self, game: str) -> list[Leader]:
        top: list[Document] = [
            {"$match": {"game": game}},
            {"$sort": {"rating": -1, "player": 1}},
            {"$limit": LEADERBOARD_SIZE},
        ]
        return [
            Leader(each["player"], each["name"], each["rating"], each["played"], each["won"])
            for each in await self._named("ratings", top, "player")
        ]

    # Accounts

    async def secret_hash(self, session_id: str) -> str | None:
        found = await self._get("accounts", session_id)
        return found["secretHash"] if found else None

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
        named = await self._named("accounts", [{"$sort": {"_id": 1}}], "_id")
        return [Account(each["_id"], each["name"], int(each["createdAt"])) for each in named]

    async def _get(self, collection: str, key: str) -> Document | None:
        with available():
            return await self.db[collection].find_one({"_id": key})

    async def _find(self, collection: str, query: Document, *fields: str) -> list[Document]:
        with available():
            return await self.db[collection].find(query, fields or None).to_list()

    async def _named(self, collection: str, stages: Sequence[Document], key: str) -> list[Document]:
        """Gives each document the present name of the session whose id is in `key`."""
        lookup = {"from": "sessions", "localField": key, "foreignField": "_id", "as": "name"}
        name = {"$ifNull": [{"$first": "$name.name"}, f"${key}"]}
        with available():
            pipeline = [*stages, {"$lookup": lookup}, {"$set": {"name": name}}]
            return await (await self.db[collection].aggregate(pipeline)).to_list()
