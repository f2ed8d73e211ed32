"""Plays a record again from its seed, to show that no card and no move was changed."""

from collections.abc import Mapping
from hashlib import sha256
from typing import Any

import orjson
from pydantic import ConfigDict, Field

from tablecast.core.records.games import RECORD_FORMAT
from tablecast.kit.game import Game
from tablecast.kit.messages import Message, Refusal
from tablecast.kit.steps import HOST_STEPS, Arrive, advance, moves_of, table_for


class Mismatch(Exception):
    """The record is not what its seed and the rules give."""


class _Part(Message):
    model_config = ConfigDict(extra="ignore")


class RecordedSeat(_Part):
    player_id: str = Field(alias="playerID")
    name: str
    rounds: list[int | None]


class RecordedMove(_Part):
    player_id: str | None = Field(alias="playerID")
    command: str
    message: dict[str, Any] = Field(default_factory=dict)
    events: list[dict[str, Any]]


class Standing(_Part):
    player_id: str = Field(alias="playerID")
    name: str
    score: int
    rank: int


class Record(_Part):
    format: int = Field(le=RECORD_FORMAT)
    game: str
    rules_version: int
    options: dict[str, Any]
    seats: list[RecordedSeat]
    seed: str = Field(pattern="^[0-9a-fA-F]{64}$")
    commitment: str
    moves: list[RecordedMove]
    summary: list[Standing] | None


def replay(record: Record, rules: type[Game]) -> Game:
    """The last position. Raises a Mismatch that names the first thing that differs."""
    seed = bytes.fromhex(record.seed)
    if sha256(seed).hexdigest() != record.commitment.lower():
        raise Mismatch("The seed is not the one of the commitment.")
    players, names = [seat.player_id for seat in record.seats], [seat.name for seat in record.seats]
    seated = len(players) - sum(move.command == Arrive.command for move in record.moves)
    if not rules.min_players <= seated <= len(players) <= rules.max_players:
        raise Mismatch(f"{rules.title} cannot begin with {seated} players.")
    try:
        options = rules.options.read(record.options, "The options")
    except Refusal as refusal:
        raise Mismatch(refusal.message) from None
    kinds = {**moves_of(rules), **HOST_STEPS}
    position = rules.start(table_for(seed, 0, players[:seated], names[:seated], options))
    for number, move in enumerate(record.moves, 1):
        which = f"Move {number} ({move.player_id or 'the host'}: {_shown(move.command, move.message)})"
        seated += move.command == Arrive.command
        if move.command not in kinds or move.player_id not in (None, *players[:seated]):
            raise Mismatch(f"{which} is not a move of this game and its players.")
        table = table_for(seed, number, players[:seated], names[:seated], options)
        seat = None if move.player_id is None else players.index(move.player_id)
        try:
            position = advance(position, seat, kinds[move.command].read(move.message, move.command), table)
        except Refusal as refusal:
            raise Mismatch(f"{which} is refused: {refusal.message}") from None
        # Another version of the rules may tell the same move differently.
        events = orjson.loads(orjson.dumps(table.events))
        if events != move.events and record.rules_version == rules.rules_version:
            raise Mismatch(
                f"{which} differs: it gives {_json(events)}, and the record has {_json(move.events)}."
            )
    _check_result(record, position)
    return position


def _check_result(record: Record, position: Game) -> None:
    if position.over() != (record.summary is not None):
        state = "over" if position.over() else "not over"
        raise Mismatch(f"After move {len(record.moves)}, the last, the game is {state}.")
    for number, seat in enumerate(record.seats):
        if seat.rounds != (rounds := [*position.rounds(number)]):
            raise Mismatch(f"The rounds of {seat.player_id} are {_json(rounds)}, not {_json(seat.rounds)}.")
    if record.summary is not None:
        results = zip(record.seats, position.scores(), position.ranks(), strict=True)
        played = sorted((seat.player_id, seat.name, score, rank) for seat, score, rank in results)
        recorded = sorted((row.player_id, row.name, row.score, row.rank) for row in record.summary)
        if played != recorded:
            raise Mismatch(f"The scores and ranks are {_json(played)}, and the record has {_json(recorded)}.")


def _shown(command: str, message: Mapping[str, Any]) -> str:
    return f"{command} {_json(message)}" if message else command


def _json(value: object) -> str:
    return orjson.dumps(value).decode()
