"""What is kept of a game beyond its room: a line of history, and the record."""

import csv
import io
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

import orjson

from tablecast.core.model import Event, Match, Room, kind_of
from tablecast.kit.messages import Move
from tablecast.kit.topics import to_json

RECORD_FORMAT = 1


class GameEntry(NamedTuple):
    game_id: str  # sorts by the time of the start
    status: str
    players: Sequence[str]  # the sessions in whose history it stands
    listing: bytes  # its line of history, as JSON
    header: bytes  # its record without the moves, as JSON. The seed in it is secret while the game runs.


class LogEntry(NamedTuple):
    game_id: str
    step: int
    entry: bytes  # JSON


def summary(match: Match) -> list[dict[str, Any]] | None:
    if match.status != "finished":
        return None
    rows = zip(match.players, match.position.scores(), match.names, match.position.ranks(), strict=True)
    ranked = sorted(rows, key=lambda row: row[3])
    return [
        {"playerID": player, "score": score, "name": name, "rank": rank}
        for player, score, name, rank in ranked
    ]


def game_entry(room: Room, match: Match) -> GameEntry:
    listing = {
        "gameID": match.game_id,
        "room": room.code,
        "game": room.game,
        "name": room.name,
        "status": match.status,
        "startedAt": match.started_at,
        "finishedAt": match.finished_at,
        "summary": summary(match),
    }
    header = {
        "format": RECORD_FORMAT,
        **listing,
        "rulesVersion": match.rules_version,
        "options": room.options.plain,
        "seats": [
            {"playerID": player, "name": name, "kind": kind_of(player), "rounds": match.position.rounds(seat)}
            for seat, (player, name) in enumerate(zip(match.players, match.names, strict=True))
        ],
        "seed": match.seed,
        "commitment": match.commitment,
    }
    humans = [player for player in match.players if kind_of(player) == "human"]
    return GameEntry(match.game_id, match.status, humans, orjson.dumps(listing), orjson.dumps(header))


def log_entry(match: Match, seat: int | None, move: Move, events: Sequence[Event], now: int) -> LogEntry:
    player = None if seat is None else match.players[seat]
    entry = to_json({"at": now, "playerID": player, **move.wire, "events": events})
    return LogEntry(match.game_id, match.step, entry)


def record(header: bytes, log: Iterable[bytes]) -> dict[str, Any]:
    return {**orjson.loads(header), "moves": [orjson.loads(entry) for entry in log]}


def score_sheet(header: bytes) -> bytes:
    """CSV for a spreadsheet. Excel needs the byte-order mark to read UTF-8."""
    game = orjson.loads(header)
    results = {row["playerID"]: row for row in game["summary"] or ()}
    rounds = range(1, 1 + max(len(seat["rounds"]) for seat in game["seats"]))
    text = io.StringIO()
    sheet = csv.writer(text)
    sheet.writerow(["playerID", "name", *(f"round {number}" for number in rounds), "score", "rank"])
    for seat in game["seats"]:
        result = results.get(seat["playerID"], {})
        points = [points for _, points in zip_longest(rounds, seat["rounds"])]
        sheet.writerow(
            [_cell(seat["playerID"]), _cell(seat["name"]), *points, result.get("score"), result.get("rank")]
        )
    return text.getvalue().encode("utf-8-sig")


def _cell(text: str) -> str:
    """Keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
