"""The documents in MongoDB, to and from the host's values.

JSON is kept as text. As BSON, a game's huge integer or odd key would fail a whole batch.
"""

from collections import defaultdict
from collections.abc import Iterable

from pymongo import DeleteOne, InsertOne, ReplaceOne, UpdateOne

from tablecast.core.model import Receipt, Session
from tablecast.core.policy import RECEIPTS
from tablecast.core.records.games import GameEntry, LogEntry
from tablecast.core.records.ratings import Rating
from tablecast.core.snapshot import Snapshot
from tablecast.store.interface import Batch
from tablecast.store.mongo.database import Document

Write = InsertOne[Document] | ReplaceOne[Document] | UpdateOne | DeleteOne


def writes(database: str, batch: Batch, ratings: Iterable[Rating]) -> list[Write]:
    """Each update is an upsert, so it counts as one document matched or made."""
    sessions: dict[str, Document] = defaultdict(dict)
    for session in batch.sessions.values():
        sessions[session.id] |= {"name": session.name, "room": session.room}
    for receipt in batch.receipts:
        sessions[receipt.session][f"receipts.{receipt.number % RECEIPTS}"] = {
            "number": receipt.number,
            "id": _text(receipt.id),
            "fingerprint": receipt.fingerprint,
            "reply": _text(receipt.reply),
            "at": receipt.at,
        }

    def update(collection: str, key: str, change: Document) -> Write:
        return UpdateOne({"_id": key}, change, upsert=True, namespace=f"{database}.{collection}")

    return [
        *(
            update("rooms", code, {"$set": {"dormant": room.dormant, "snapshot": _text(room.text)}})
            if room
            else DeleteOne({"_id": code}, namespace=f"{database}.rooms")
            for code, room in batch.rooms.items()
        ),
        *(update("sessions", key, {"$set": fields}) for key, fields in sessions.items()),
        *(InsertOne(_move(entry), namespace=f"{database}.moves") for entry in batch.log),
        *(update("games", game.game_id, _game_change(game)) for game in batch.games.values()),
        *(
            update("ratings", rating_key(each.game, each.player_id), {"$set": _rating_fields(each)})
            for each in ratings
        ),
    ]


def rating_key(game: str, player_id: str) -> str:
    return f"{game}/{player_id}"


def moves_of(game_id: str) -> Document:
    return {"_id": {"$gt": f"{game_id}/", "$lt": f"{game_id}0"}}  # "0" follows "/"


def _move(entry: LogEntry) -> Document:
    """The key sorts by game and step, so the busiest collection needs no second index."""
    return {"_id": f"{entry.game_id}/{entry.step:010}", "entry": _text(entry.entry)}


def _game_change(game: GameEntry) -> Document:
    return {
        "$set": {"status": game.status, "listing": _text(game.listing), "header": _text(game.header)},
        "$addToSet": {"players": {"$each": list(game.players)}},
    }


def _rating_fields(rating: Rating) -> Document:
    fields = rating._asdict()
    fields["player"] = fields.pop("player_id")
    return fields


def account(session_id: str, secret_hash: str, created_at: int) -> Document:
    return {"_id": session_id, "secretHash": secret_hash, "createdAt": created_at}


def snapshot(document: Document) -> Snapshot:
    return Snapshot(document["_id"], document["dormant"], json(document["snapshot"]))


def session(document: Document) -> Session:
    name: str = document.get("name") or document["_id"]
    return Session(document["_id"], name, document.get("room"))


def receipts(document: Document) -> tuple[Receipt, ...]:
    slots = sorted(document.get("receipts", {}).values(), key=lambda slot: slot["number"])
    return tuple(
        Receipt(
            document["_id"],
            int(slot["number"]),
            json(slot["id"]),
            slot["fingerprint"],
            json(slot["reply"]),
            int(slot["at"]),
        )
        for slot in slots
    )


def game(document: Document) -> GameEntry:
    listing, header = json(document["listing"]), json(document["header"])
    return GameEntry(document["_id"], document["status"], sorted(document["players"]), listing, header)


def move(document: Document) -> LogEntry:
    game_id, _, step = document["_id"].rpartition("/")
    return LogEntry(game_id, int(step), json(document["entry"]))


def rating(document: Document) -> Rating:
    return Rating(*(document[key] for key in ("game", "player", "mu", "sigma", "rating", "played", "won")))


def json(stored: str | bytes) -> bytes:
    return stored.encode() if isinstance(stored, str) else stored


def _text(payload: bytes) -> str | bytes:
    try:
        return payload.decode()
    except UnicodeDecodeError:  # a damaged room is set aside as it is
        return payload
