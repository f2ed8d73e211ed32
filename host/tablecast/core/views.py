"""The retained topics that show a room, and what to publish when it changes.

Nothing leaves the host but what is listed here, and only `sessions/` topics get a game's private view.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import orjson

from tablecast.core.model import HOUSE, Match, Room, Seat
from tablecast.core.policy import ROOT_TOPICS
from tablecast.core.records import summary
from tablecast.games.game import Game
from tablecast.games.steps import topic_payload

Topics = dict[str, bytes]
Publication = tuple[str, bytes, bool]  # topic, payload, retain

_PUBLIC_NAME = re.compile(r"(?!(turn|deadline|scoreboard|summary|events|players/.*)$)[\w-]+(/[\w-]+)*")
_PRIVATE_NAME = re.compile(r"(?!(score|status|moves|reply|chat|command)$)[\w-]+(/[\w-]+)*")


class Part(NamedTuple):
    source: object  # all that the topics depend on; while it stays equal they are not rendered again
    topics: Topics


View = tuple[Part, ...]  # in the order of publication

_NOTHING = Part(None, {})
_NO_VIEW = (_NOTHING,) * 7


def render(room: Room, now: int, before: View | None = None) -> View:
    old, match = before or _NO_VIEW, room.match
    people = (room.seats, room.spectators, room.status, match and match.game_id)
    places = _part(old[0], people, _places, room)
    lobby = _part(old[4], (people, room.name, room.owner, room.starts_at), _lobby, room)
    if match is None:
        hands = table = scores = _NOTHING
        holders: Sequence[tuple[int, str]] = ()
    else:
        position, holders = match.position, _holders(room, match)
        columns = [position.columns(seat) for seat in range(len(match.players))]
        ranks = position.ranks() if match.status == "finished" else None
        hands = Part(None, _hands(position, holders))
        table = Part(None, _table(room, match, now))
        scores = _part(old[3], (people, match.names, [*position.scores()], columns, ranks), _scores, room)
    events = {
        f"rooms/{room.code}/events": orjson.dumps(
            {"seq": room.seq, "at": room.changed_at, "events": room.events}
        )
    }
    return places, hands, table, scores, lobby, Part(None, events), Part(None, _prompts(room, holders))


def difference(before: Sequence[View], after: Sequence[View], again: str | None = None) -> list[Publication]:
    """What turns some rooms' topics into their new ones. Session `again` also gets its unchanged topics.

    Rooms are compared together because a session's topics move with it from one to another.
    """
    publications: list[Publication] = []
    mine = f"sessions/{again}/"
    for index in range(len(_NO_VIEW)):
        old, new = _merged(before, index), _merged(after, index)
        if old is new and again is None:
            continue
        for topic, payload in new.items():
            if old.get(topic, b"") != payload or (again and payload and f"{topic}/".startswith(mine)):
                publications.append((topic, payload, True))
        if old.keys() != new.keys():
            publications += [
                (topic, b"", True) for topic, payload in old.items() if payload and topic not in new
            ]
    return publications


def retained(view: View) -> Iterator[Publication]:
    return ((topic, payload, True) for part in view for topic, payload in part.topics.items() if payload)


def catalogue(games: Iterable[type[Game]]) -> Topics:
    return {
        f"games/{game.name}": orjson.dumps(
            {
                "game": game.name,
                "title": game.title,
                "minPlayers": game.min_players,
                "maxPlayers": game.max_players,
                "online": game.online,
                "options": game.options.model_json_schema(),
            }
        )
        for game in games
    }


def _merged(views: Sequence[View], index: int) -> Topics:
    if len(views) == 1:
        return views[0][index].topics
    return {topic: payload for view in views for topic, payload in view[index].topics.items()}


def _part(old: Part, source: object, build: Callable[[Room], Topics], room: Room) -> Part:
    return old if old.source == source else Part(source, build(room))


def _holders(room: Room, match: Match) -> list[tuple[int, str]]:
    """Who gets which seat's private view. It stays on show after the game, until the next one."""
    if match.status == "playing":
        return [(number, seat.player_id) for number, seat in enumerate(room.seats) if seat.attending]
    return [(number, player) for number, player in enumerate(match.players) if room.attended_by(player)]


def _places(room: Room) -> Topics:
    where = {"room": room.code, "game": room.game}
    topics = dict.fromkeys(
        (f"sessions/{spectator.player_id}" for spectator in room.spectators),
        orjson.dumps({"type": "SPECTATOR", **where}),
    )
    for number, seat in enumerate(room.seats):
        if seat.attending:
            topics[f"sessions/{seat.player_id}"] = orjson.dumps({"type": "PLAYER", "turn": number, **where})
    return topics


def _hands(position: Game, holders: Iterable[tuple[int, str]]) -> Topics:
    return {
        f"sessions/{player}/{_checked(name, _PRIVATE_NAME)}": topic_payload(value)
        for seat, player in holders
        for name, value in position.private(seat).items()
    }


def _table(room: Room, match: Match, now: int) -> Topics:
    position = match.position
    values = {_checked(name, _PUBLIC_NAME): value for name, value in position.public(match.players).items()}
    if match.timer_ends is not None and (timer := position.timer()) and timer.countdown:
        # Never 0 while the timer runs: 0 says that it is over, which only a stored step can.
        values[_checked(timer.countdown, _PUBLIC_NAME)] = max(1, -((now - match.timer_ends) // 1000))
    turn = position.turn() if match.status == "playing" else None
    values["deadline"] = match.deadline
    values["turn"] = None if turn is None else match.players[turn]  # last: a simple client acts on it
    return _in_room(room, values)


def _scores(room: Room) -> Topics:
    match = room.match
    assert match is not None
    scores = match.position.scores()
    rows = [
        {"playerID": player, "name": name, "score": score}
        for player, name, score in zip(match.players, match.names, scores, strict=True)
    ]
    values: dict[str, object] = {
        f"players/{seat}": {"room": room.code, "game": room.game, **row} for seat, row in enumerate(rows)
    }
    values["scoreboard"] = [{**row, **match.position.columns(seat)} for seat, row in enumerate(rows)]
    values["summary"] = summary(match)
    mine = {f"sessions/{player}/score": topic_payload(scores[seat]) for seat, player in _holders(room, match)}
    return mine | _in_room(room, values)


def _lobby(room: Room) -> Topics:
    shown = {
        "code": room.code,
        "game": room.game,
        "name": room.name,
        "status": room.status,
        "owner": room.owner,
        "locked": room.key_hash is not None,
        "quick": room.quick,
        "options": room.options.model_dump(mode="json"),
        "players": [_player(seat) for seat in room.seats],
        "spectators": sum(spectator.absent_since is None for spectator in room.spectators),
        "startsAt": room.starts_at,
        "gameID": room.match and room.match.game_id,
        "commitment": room.match and room.match.commitment,
    }
    return {f"rooms/{room.code}": orjson.dumps(shown)}


def _player(seat: Seat) -> dict[str, object]:
    level = {"level": seat.level} if seat.level else {}
    return {
        "playerID": seat.player_id,
        "name": seat.name,
        "kind": seat.kind,
        "ready": seat.ready,
        "present": seat.present,
        **level,
    }


def _prompts(room: Room, holders: Iterable[tuple[int, str]]) -> Topics:
    """`status` and `moves`, which come last so that whoever acts on them has the rest."""
    topics = {f"sessions/{spectator.player_id}/status": b"WATCH" for spectator in room.spectators}
    idle = b"LOBBY" if room.status == "waiting" else b"WAIT" if room.status == "playing" else b"OVER"
    for seat in room.seats:
        if seat.attending:
            topics[f"sessions/{seat.player_id}/status"] = idle
    match = room.match
    if match is None or not match.position.online:
        return topics
    for number, player in holders:
        seq, moves = match.idle_since[number], b""
        if not seq:
            seq, moves = match.step_seq, b",".join([move.payload for move in match.position.moves(number)])
            topics[f"sessions/{player}/status"] = match.position.status(number).encode()
        topics[f"sessions/{player}/moves"] = b'{"seq":%d,"moves":[%b]}' % (seq, moves)
    return topics


def _in_room(room: Room, values: Mapping[str, object]) -> Topics:
    prefix = f"rooms/{room.code}/"
    topics = {prefix + name: topic_payload(value) for name, value in values.items()}
    if room.code == HOUSE:
        topics |= {name: topics[prefix + name] for name in ROOT_TOPICS if name in values}
    return topics


@lru_cache(maxsize=1024)
def _checked(name: str, pattern: re.Pattern[str]) -> str:
    if not pattern.fullmatch(name):
        raise ValueError(f"A game cannot have the topic {name!r}.")
    return name
