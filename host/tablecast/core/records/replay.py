"""Plays a record again from its seed: to show that no card or move was changed, and to go back a step."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import orjson
from pydantic import ConfigDict, Field

from tablecast.core.labels import labels
from tablecast.core.records.games import RECORD_FORMAT, bonuses_of
from tablecast.core.records.results import ranks
from tablecast.kit.game import Event, Game, Table
from tablecast.kit.messages import Message, Refusal
from tablecast.kit.rng import commitment
from tablecast.kit.sheets import ScoreSheet
from tablecast.kit.steps import Arrive, Remove, advance, moves_of, steps_of, table_for
from tablecast.kit.traits import traits

# Steps that the rules never see.
UNDO = "UNDO"
TAKE_ROW = "TAKE_ROW"


class Mismatch(Exception):
    """The record is not what its seed and the rules give."""


class _Part(Message):
    model_config = ConfigDict(extra="ignore")


class RecordedSeat(_Part):
    player_id: str = Field(alias="playerID")
    name: str
    rounds: list[int | None]
    bonuses: dict[str, int] | None = None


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
    left: bool = False
    kicked: bool = False
    gone: bool = False
    claimed: bool = False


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


class Stage(NamedTuple):
    """The game after one step. Step 0 is the deal."""

    step: int
    position: Game
    players: tuple[str, ...]
    names: tuple[str, ...]
    move: RecordedMove | None = None

    @property
    def summary(self) -> dict[str, Any]:
        """The step as the `undo` topic shows it."""
        assert self.move is not None
        told = {"step": self.step, "playerID": self.move.player_id, "command": self.move.command}
        about_rows = self.move.message if self.move.command in (TAKE_ROW, Remove.command) else {}
        return {**told, "events": self.move.events, **about_rows}


def replay(record: Record, rules: type[Game]) -> Game:
    """The last position. Raises a Mismatch that names the first thing that differs."""
    if commitment(bytes.fromhex(record.seed)) != record.commitment.lower():
        raise Mismatch("The seed is not the one of the commitment.")
    last = stages(record, rules, check_events=compares_events(record, rules))[-1]
    if last.players != tuple(seat.player_id for seat in record.seats):
        raise Mismatch(f"The game ends with the players {_json(last.players)}, and the record has others.")
    _check_result(record, last.position)
    return last.position


def compares_events(record: Record, rules: type[Game]) -> bool:
    """Another version of the rules may tell the same move differently."""
    return record.rules_version == rules.rules_version


def stages(
    record: Record, rules: type[Game], *, check_events: bool, tables: dict[int, Table] | None = None
) -> list[Stage]:
    """The way from the deal to the last position, without the steps that were undone.

    `tables` collects what each step told, also the steps that were undone.
    """
    try:
        options = rules.options.read(record.options, "The options")
    except Refusal as refusal:
        raise Mismatch(refusal.message) from None
    seed, kinds, is_sheet = bytes.fromhex(record.seed), steps_of(rules), issubclass(rules, ScoreSheet)
    rows = _first_rows(record, rules)
    if not rules.min_players <= len(rows) <= rules.max_players:
        raise Mismatch(f"{rules.title} cannot begin with {len(rows)} players.")
    last_names = {seat.player_id: seat.name for seat in record.seats}
    players, names = (*rows,), (*rows.values(),)
    deal = table_for(seed, 0, players, labels(players, names), options, record.rules_version)
    way = [Stage(0, rules.start(deal), players, names)]

    for step, move in enumerate(record.moves, 1):
        which = f"Move {step} ({move.player_id or 'the host'}: {_shown(move.command, move.message)})"
        if _is_undo(move, rules):
            if len(way) == 1 or move.message.get("step") != way.pop().step:
                raise Mismatch(f"{which} does not take back the last step.")
            continue
        _, position, players, names, _ = way[-1]
        player, row = move.player_id or "", move.message.get("row")
        name = last_names.get(player) or _name_when_removed(record, player)
        if is_sheet and move.command == TAKE_ROW and row in players:
            names = tuple(name if each == row else it for each, it in zip(players, names, strict=True))
            way.append(
                Stage(step, position, tuple(player if it == row else it for it in players), names, move)
            )
            continue
        if move.command == Arrive.command and player not in players and len(players) < rules.max_players:
            players, names = (*players, player), (*names, name)
        if move.command not in kinds or move.player_id not in (None, *players):
            raise Mismatch(f"{which} is not a move of this game and its players.")
        table = table_for(seed, step, players, labels(players, names), options, record.rules_version)
        seat, removes = players.index(player) if player else None, kinds[move.command] is Remove
        try:
            made = Remove() if removes else kinds[move.command].read(move.message, move.command)
            position = advance(position, seat, made, table)
        except Refusal as refusal:
            raise Mismatch(f"{which} is refused: {refusal.message}") from None
        if tables is not None:
            tables[step] = table
        if check_events and _facts(events := orjson.loads(orjson.dumps(table.events))) != _facts(move.events):
            raise Mismatch(
                f"{which} differs: it gives {_json(events)}, and the record has {_json(move.events)}."
            )
        if removes and seat is not None:
            players, names = players[:seat] + players[seat + 1 :], names[:seat] + names[seat + 1 :]
        way.append(Stage(step, position, players, names, move))
    return way


def _is_undo(move: RecordedMove, rules: type[Game]) -> bool:
    return move.command == UNDO and traits(rules).undo != "none" and UNDO not in moves_of(rules)


def _first_rows(record: Record, rules: type[Game]) -> dict[str, str]:
    """The players at the deal, by id and name. The record has those at the end, so this goes backwards."""
    rows, undone = [(seat.player_id, seat.name) for seat in record.seats], 0
    is_sheet = issubclass(rules, ScoreSheet)
    for move in reversed(record.moves):
        player, message = move.player_id or "", move.message
        if _is_undo(move, rules):
            undone += 1
        elif undone:
            undone -= 1
        elif move.command == Arrive.command:
            rows = rows[:-1]
        elif is_sheet and move.command == Remove.command and type(message.get("seat")) is int:
            rows.insert(message["seat"], (player, str(message.get("name", player))))
        elif is_sheet and move.command == TAKE_ROW:
            old = str(message.get("row"))
            rows = [(old, str(message.get("name", old))) if row[0] == player else row for row in rows]
    return dict(rows)


def _name_when_removed(record: Record, player: str) -> str:
    """The name of a guest who came late and has no row at the end."""
    if not player.startswith("guest."):
        return player
    messages = (move.message for move in record.moves if player in (move.player_id, move.message.get("row")))
    return next((str(message["name"]) for message in messages if "name" in message), player)


def _facts(events: list[Event]) -> list[Event]:
    """A sentence has the players' names, which may have changed since."""
    return [{key: value for key, value in each.items() if key != "text"} for each in events]


def _check_result(record: Record, position: Game) -> None:
    claimed = any(row.claimed for row in record.summary or ())
    if position.over() != (record.summary is not None and not claimed):
        state = "over" if position.over() else "not over"
        raise Mismatch(f"After move {len(record.moves)}, the last, the game is {state}.")
    for number, seat in enumerate(record.seats):
        if seat.rounds != (rounds := [*position.rounds(number)]):
            raise Mismatch(f"The rounds of {seat.player_id} are {_json(rounds)}, not {_json(seat.rounds)}.")
        if seat.bonuses not in (None, bonuses := bonuses_of(position, number)):
            raise Mismatch(
                f"The bonuses of {seat.player_id} are {_json(bonuses)}, not {_json(seat.bonuses)}."
            )
    if record.summary is not None:
        marked = {row.player_id: row.model_dump(exclude_defaults=True) for row in record.summary}
        marks = [marked.get(seat.player_id, {}) for seat in record.seats]
        results = zip(record.seats, position.scores(), ranks(position, marks), strict=True)
        played = sorted((seat.player_id, seat.name, score, rank) for seat, score, rank in results)
        recorded = sorted((row.player_id, row.name, row.score, row.rank) for row in record.summary)
        if played != recorded:
            raise Mismatch(f"The scores and ranks are {_json(played)}, and the record has {_json(recorded)}.")


def _shown(command: str, message: Mapping[str, Any]) -> str:
    return f"{command} {_json(message)}" if message else command


def _json(value: object) -> str:
    return orjson.dumps(value).decode()
