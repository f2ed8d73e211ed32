"""Takes a player's id and names out of a game's record, so that the record still replays.

Events hold ids and names wherever a game chose to put them, and an id such as "red" or "QS" may also be one
of the game's own words. So the game is replayed under the alias, and tells its events anew. Only a record
that this host cannot replay has its events searched for the id instead.
"""

import re
from typing import Any, NamedTuple

import orjson
from msgspec import Struct

from tablecast.core.commands.loads import StoredRecord
from tablecast.core.labels import MAX_NAME, label_key, labels
from tablecast.core.model import HOUSE, kind_of
from tablecast.core.operators.stored_rooms import entry_of
from tablecast.core.records.games import GameEntry, LogEntry
from tablecast.core.records.replay import TAKE_ROW, Record, stages
from tablecast.kit.game import Game, Table
from tablecast.kit.topics import to_json

ERASED_NAME = "Erased player"

Json = dict[str, Any]

_ID_KEYS = ("playerID", "row")  # of the messages that the host and the built-in games know


def new_alias(entropy: bytes) -> str:
    """Like a bot's id it has a dot, so nobody can register it, and it gets no rating or history."""
    return f"erased.{entropy[:6].hex()}"


class Erased(Struct, frozen=True):
    id: str
    alias: str
    names: tuple[str, ...]

    def known_as(self, *names: str) -> "Erased":
        return Erased(self.id, self.alias, tuple(dict.fromkeys((*self.names, *names))))

    def swap(self, player_id: Any) -> Any:
        return self.alias if player_id == self.id else player_id

    def out_of_title(self, title: str) -> str:
        """A room may be called "Ann's table"."""
        names = sorted(self.names, key=len, reverse=True)
        pattern = "|".join(rf"(?<!\w){re.escape(name)}(?!\w)" for name in names)
        return re.sub(pattern, ERASED_NAME, title, flags=re.IGNORECASE)[:MAX_NAME] if names else title

    def out_of(self, value: Any) -> Any:
        """JSON without the id and names. An event loses its sentence, which may hold an earlier name."""
        if isinstance(value, list):
            return [*map(self.out_of, value)]
        if not isinstance(value, dict):
            return ERASED_NAME if value in self.names and value != self.id else self.swap(value)
        if "type" not in value:
            return {self.swap(key): self.out_of(each) for key, each in value.items()}
        return {key: it if key == "type" else self.out_of(it) for key, it in value.items() if key != "text"}


class Redacted(NamedTuple):
    entry: GameEntry
    log: list[LogEntry]  # only the entries that changed
    position: Game | None  # the last one, if the record replays


def redact(stored: StoredRecord, erased: Erased, rules: type[Game] | None) -> Redacted:
    header = orjson.loads(stored.header)
    erased = erased.known_as(*(seat["name"] for seat in header["seats"] if seat["playerID"] == erased.id))
    header, original = _header(header, erased), [*map(orjson.loads, stored.log)]
    position = None
    for anywhere in (False, True):
        log = [_entry(each, erased, anywhere=anywhere) for each in original]
        if rules is not None and (position := _retell(header, log, rules)) is not None:
            break
    changed = [
        LogEntry(header["gameID"], step, to_json(after))
        for step, (before, after) in enumerate(zip(original, log, strict=True), 1)
        if after != before
    ]
    return Redacted(entry_of(header), changed, position)


def _header(header: Json, erased: Erased) -> Json:
    anonymous = {"playerID": erased.alias, "name": ERASED_NAME}
    seats = [
        seat | anonymous | {"kind": kind_of(erased.alias)} if seat["playerID"] == erased.id else seat
        for seat in header["seats"]
    ]
    players = tuple(seat["playerID"] for seat in seats)
    shown = dict(zip(players, labels(players, tuple(seat["name"] for seat in seats)), strict=True))

    def standing(row: Json) -> Json:
        row = {key: it for key, it in row.items() if key != "label"}
        row |= anonymous if row["playerID"] == erased.id else {}
        return row | label_key(row["name"], shown[row["playerID"]])

    name = header["name"] if header["room"] == HOUSE else erased.out_of_title(header["name"])
    summary = header["summary"] and [*map(standing, header["summary"])]
    return header | {"name": name, "seats": seats, "summary": summary}


def _entry(entry: Json, erased: Erased, *, anywhere: bool) -> Json:
    """With `anywhere`, the id is replaced under every key of the move's message."""
    entry = entry | {"playerID": erased.swap(entry["playerID"]), "events": erased.out_of(entry["events"])}
    if "secrets" in entry:
        entry["secrets"] = [{key: erased.out_of(it) for key, it in each.items()} for each in entry["secrets"]]
    if message := entry.get("message"):
        only_id = Erased(erased.id, erased.alias, ())
        entry["message"] = {
            key: only_id.out_of(it) if anywhere or key in _ID_KEYS else it for key, it in message.items()
        }
        if entry["command"] == TAKE_ROW and entry["playerID"] == erased.alias and "name" in message:
            entry["message"]["name"] = ERASED_NAME  # the guest's row that was kept for them
    return entry


def _retell(header: Json, log: list[Json], rules: type[Game]) -> Game | None:
    """If the log gives the recorded scores, puts the game's events in it and returns the last position."""
    tables: dict[int, Table] = {}
    try:
        record = Record.read(header | {"moves": log}, "The record")
        position = stages(record, rules, check_events=False, tables=tables)[-1].position
        if record.summary and sorted(position.scores()) != sorted(row.score for row in record.summary):
            return None
    except Exception:  # the rules may have changed, and may raise anything
        return None
    for step, table in tables.items():
        secrets = [{"to": [table.players[seat] for seat in to], "event": it} for to, it in table.secrets]
        log[step - 1] |= orjson.loads(
            to_json({"events": table.events} | ({"secrets": secrets} if secrets else {}))
        )
    return position
