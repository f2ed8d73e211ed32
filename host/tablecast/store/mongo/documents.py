"""The documents in MongoDB, to and from the host's values.

JSON is kept as text. As BSON, a game's huge integer or odd key would fail a whole batch.
"""

from tablecast.core.effects import Notice
from tablecast.core.model import Receipt, Session
from tablecast.core.operators.model import AuditEntry, Order, Player
from tablecast.core.records.games import GameEntry, LogEntry
from tablecast.core.records.ratings import Rating
from tablecast.core.snapshot import Snapshot
from tablecast.store.mongo.database import Document


def under(key: str) -> Document:
    """The query for a game's moves, or a room's spectators. Their ids begin with its id and a slash."""
    return {"_id": {"$gt": f"{key}/", "$lt": f"{key}0"}}  # "0" follows "/"


def move_key(entry: LogEntry) -> str:
    """It sorts by game and step, so the busiest collection needs no second index."""
    return f"{entry.game_id}/{entry.step:010}"


def rating_key(game: str, player_id: str) -> str:
    return f"{game}/{player_id}"


def account(session_id: str, secret_hash: str, created_at: int) -> Document:
    return {"_id": session_id, "secretHash": secret_hash, "createdAt": created_at}


def audit_fields(entry: AuditEntry) -> Document:
    fields = entry._asdict() | {"detail": text(entry.detail)}
    del fields["id"]
    return fields


def audit_entry(document: Document) -> AuditEntry:
    key, report, by, player = (document[key] for key in ("_id", "report", "by", "player"))
    return AuditEntry(
        key, report, by, player, int(document["at"]), document["command"], json(document["detail"])
    )


def notice(document: Document) -> Notice:
    return Notice(document["text"], int(document["at"]))


def order(document: Document) -> Order:
    return Order(document["_id"], int(document["shard"]), json(document["step"]))


def player(of_session: Document, of_account: Document) -> Player:
    created_at, seen_at = (of_account.get(key) for key in ("createdAt", "seenAt"))
    stored = session(of_session)
    return Player(
        stored.id,
        stored.name,
        stored.room,
        stored.ban,
        of_account.get("operator", False),
        created_at and int(created_at),
        seen_at and int(seen_at),
    )


def snapshot(document: Document) -> Snapshot:
    return Snapshot(document["_id"], document["dormant"], json(document["snapshot"]))


def spectator(document: Document) -> tuple[str, str, bytes]:
    return document["_id"].partition("/")[0], document["player"], json(document["entry"])


def session(document: Document) -> Session:
    name: str = document.get("name") or document["_id"]
    return Session(document["_id"], name, document.get("room"), document.get("ban"))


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
    players = sorted({*document["players"]}.difference(document.get("former", ())))
    return GameEntry(document["_id"], document["status"], players, listing, header)


def move(document: Document) -> LogEntry:
    game_id, _, step = document["_id"].rpartition("/")
    return LogEntry(game_id, int(step), json(document["entry"]))


def rating(document: Document) -> Rating:
    return Rating(*(document[key] for key in ("game", "player", "mu", "sigma", "rating", "played", "won")))


def json(stored: str | bytes) -> bytes:
    return stored.encode() if isinstance(stored, str) else stored


def text(payload: bytes) -> str | bytes:
    try:
        return payload.decode()
    except UnicodeDecodeError:  # a damaged room is set aside as it is
        return payload
