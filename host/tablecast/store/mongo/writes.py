"""A batch as MongoDB's write operations, which one command carries out in order."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from pymongo import DeleteMany, DeleteOne, InsertOne, ReplaceOne, UpdateMany, UpdateOne

from tablecast.core.effects import Notice
from tablecast.core.operators import model as club
from tablecast.core.policy import RECEIPTS
from tablecast.core.records.games import GameEntry
from tablecast.core.records.ratings import Rating
from tablecast.store.interface import Batch
from tablecast.store.mongo import documents
from tablecast.store.mongo.database import Document
from tablecast.store.mongo.documents import text

Write = InsertOne[Document] | ReplaceOne[Document] | UpdateOne | UpdateMany | DeleteOne | DeleteMany

# Each collection that has documents under a player's id, with the field.
PERSONAL = {"accounts": "_id", "sessions": "_id", "spectators": "player"}


class Writes:
    """For one database. Each update in `of_batch` is an upsert, so it counts once as matched or made."""

    def __init__(self, database: str) -> None:
        self._database = database

    def of_batch(self, batch: Batch, ratings: Iterable[Rating]) -> Iterator[Write]:
        """All but the batch's `club`."""
        for (code, player), entry in batch.spectators.items():
            key = f"{code}/{player}"
            if entry is None:
                yield self._delete("spectators", {"_id": key})
            else:
                yield self._set("spectators", key, {"player": player, "entry": text(entry)})
        for code, room in batch.rooms.items():
            if room:
                yield self._set("rooms", code, {"dormant": room.dormant, "snapshot": text(room.text)})
            else:
                yield self._delete("rooms", {"_id": code})
                yield self._delete("spectators", documents.under(code))
        yield from self._sessions(batch)
        for move in batch.log:
            yield InsertOne(
                {"_id": documents.move_key(move), "entry": text(move.entry)}, namespace=self._in("moves")
            )
        yield from map(self._game, batch.games.values())
        for rating in ratings:
            fields = rating._asdict()
            fields["player"] = fields.pop("player_id")
            yield self._set("ratings", documents.rating_key(rating.game, rating.player_id), fields)

    def of_club(self, write: club.ClubWrite) -> Iterator[Write]:
        match write:
            case club.AuditEntry():
                yield self._set("audit", write.id, documents.audit_fields(write))
            case club.Dismissal():
                yield self._delete("audit", {"_id": write.id, "report": True})
            case club.NewSecret(player, secret_hash, at, name):
                change = {"$set": {"secretHash": secret_hash}, "$setOnInsert": {"createdAt": at}}
                yield self._upsert("accounts", player, change)
                if name is not None:
                    yield self._upsert("sessions", player, {"$setOnInsert": {"name": name}})
            case club.NewRole(player, operator):
                yield self._update("accounts", {"_id": player}, {"$set": {"operator": operator}})
            case Notice():
                yield self._set("notices", "notice", write._asdict())
            case club.Erasure(player, alias):
                yield from self._erasure(player, alias)
            case club.Unrating(player):
                yield self._delete("ratings", {"player": player})
            case club.Redaction(player, game_id, log):
                yield self._update(
                    "games", {"_id": game_id}, {"$pull": {"players": player, "former": player}}
                )
                for move in log:
                    yield self._set("moves", documents.move_key(move), {"entry": text(move.entry)})
            case club.Order():
                yield self._set("orders", write.id, {"shard": write.shard, "step": text(write.step)})
            case club.OrderDone():
                yield self._delete("orders", {"_id": write.id})

    def _sessions(self, batch: Batch) -> Iterator[Write]:
        """A session's receipts are in its document, so that loading it is one read."""
        changes: dict[str, Document] = defaultdict(dict)
        for session in batch.sessions.values():
            changes[session.id] |= {"name": session.name, "room": session.room, "ban": session.ban}
        for receipt in batch.receipts:
            changes[receipt.session][f"receipts.{receipt.number % RECEIPTS}"] = {
                "number": receipt.number,
                "id": text(receipt.id),
                "fingerprint": receipt.fingerprint,
                "reply": text(receipt.reply),
                "at": receipt.at,
            }
        return (self._set("sessions", key, fields) for key, fields in changes.items())

    def _game(self, game: GameEntry) -> Write:
        """`players` has all who were ever in it, for erasing. Those in `former` no longer see it."""
        values = {"status": game.status, "listing": text(game.listing), "header": text(game.header)}
        present = {"$literal": [*game.players]}
        ever = {"$setUnion": [{"$ifNull": ["$players", []]}, present]}
        fields = {name: {"$literal": value} for name, value in values.items()}
        players = {"players": ever, "former": {"$setDifference": [ever, present]}}
        return self._upsert("games", game.game_id, [{"$set": fields | players}])

    def _erasure(self, player: str, alias: str) -> Iterator[Write]:
        for collection, field in PERSONAL.items():
            yield self._delete(collection, {field: player})
        yield self._delete("audit", {"report": True, "$or": [{"by": player}, {"player": player}]})
        yield self._update("audit", {"by": player}, {"$set": {"by": alias}})
        yield self._update("audit", {"player": player}, {"$set": {"player": alias, "detail": "{}"}})

    def _update(self, collection: str, query: Document, change: Document) -> Write:
        return UpdateMany(query, change, namespace=self._in(collection))

    def _set(self, collection: str, key: str, fields: Document) -> Write:
        return self._upsert(collection, key, {"$set": fields})

    def _upsert(self, collection: str, key: str, change: Document | list[Document]) -> Write:
        return UpdateOne({"_id": key}, change, upsert=True, namespace=self._in(collection))

    def _delete(self, collection: str, query: Document) -> Write:
        return DeleteMany(query, namespace=self._in(collection))

    def _in(self, collection: str) -> str:
        return f"{self._database}.{collection}"
