"""The retained topics that show a room, and what to publish when it changes.

Nothing leaves the host but what is listed here, and only `sessions/` topics get a game's private view.
"""

from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import Any

import orjson
from msgspec import Struct

from tablecast.core.model import HOUSE, Match, Room, Seat
from tablecast.core.records.games import summary
from tablecast.core.topics import names
from tablecast.core.topics.names import ROOT_TOPICS, Publication
from tablecast.core.topics.topic import Topic, TopicGroup
from tablecast.kit.game import Game
from tablecast.kit.topics import HOSTS_PRIVATE, HOSTS_PUBLIC

__all__ = ["Publication", "Update", "View", "catalogue", "render", "retained"]

_ROOT_OF = {names.room(HOUSE, name): name for name in ROOT_TOPICS}
_IDLE = {"waiting": b"LOBBY", "playing": b"WAIT", "finished": b"OVER", "abandoned": b"OVER"}
_OFFER = b'{"seq":%d,"moves":[%b]}'
_PAYLOAD = attrgetter("payload")


class Update(Struct):
    """What one change publishes. `status` and `moves` come last: whoever acts on them has the rest."""

    state: list[Publication] = []
    events: list[Publication] = []
    prompts: list[Publication] = []

    def publications(self, rooms: int = 1) -> list[Publication]:
        publications = self.state + self.events + self.prompts
        if (
            rooms > 1
        ):  # a session's topics have moved with it: what the new room shows, the old must not clear
            shown = {topic for topic, payload, _ in publications if payload}
            publications = [each for each in publications if each[1] or each[0] not in shown]
        return publications


class _Reader:
    """The private topics of a session that attends the room."""

    __slots__ = ("hand", "idle", "idle_since", "moves", "place", "score", "seat", "status")

    def __init__(self, player_id: str) -> None:
        root = names.session(player_id)
        self.place, self.score = Topic(root), Topic(f"{root}/score")
        self.status, self.moves = Topic(f"{root}/status"), Topic(f"{root}/moves")
        self.hand = TopicGroup(f"{root}/", HOSTS_PRIVATE)
        self.idle = b""  # the status while it has no move
        self.seat = self.idle_since = 0

    def leave_game(self, update: Update) -> None:
        self.hand.show({}, update.state)
        self.score.show(None, update.state)
        self.moves.show(None, update.prompts)

    def leave_room(self, update: Update) -> None:
        self.place.show(None, update.state)
        self.status.show(None, update.prompts)
        self.leave_game(update)


class View:
    """One room's topics. If `show` raises, the view is spoilt and must be rendered afresh."""

    def __init__(self, code: str) -> None:
        prefix = names.room(code, "")
        self.at = 0  # the time that it shows
        self._is_house = code == HOUSE
        self._lobby, self._events = Topic(names.room(code)), Topic(f"{prefix}events")
        self._deadline, self._turn = Topic(f"{prefix}deadline"), Topic(f"{prefix}turn")
        self._table, self._scores = TopicGroup(prefix, HOSTS_PUBLIC), TopicGroup(prefix)
        self._readers: dict[str, _Reader] = {}
        self._holders: list[_Reader] = []  # those who get a seat's private view
        # What the parts that seldom change were last made from.
        self._people: object = None
        self._standing: object = None

    def show(self, room: Room, now: int, update: Update) -> None:
        self.at, match, first = now, room.match, len(update.state)
        people = (
            room.seats,
            room.spectators,
            room.status,
            room.name,
            room.owner,
            room.starts_at,
            match and match.game_id,
        )
        regrouped = people != self._people
        if regrouped:
            self._people, self._standing = people, None
            self._regroup(room, update)
        if match is not None:
            self._show_table(match, now, update.state)
            self._show_scores(room, match, update.state)
            self._prompt(match, update.prompts)
        if regrouped:
            self._lobby.show(_lobby(room), update.state)
        self._events.show({"seq": room.seq, "at": room.changed_at, "events": room.events}, update.events)
        if self._is_house:
            update.state += _at_the_root(update.state[first:])

    def clear(self, update: Update) -> None:
        update.state += [(topic, b"", True) for topic, _, _ in retained(self)]

    def forget(self, player_id: str) -> None:
        """Makes the next `show` publish all of a session's topics again."""
        self._readers.pop(player_id, None)
        self._people = None

    def topics(self) -> list[Topic]:
        readers = self._readers.values()
        return [
            *(topic for each in readers for topic in (each.place, *each.hand.topics, each.score)),
            *(
                *self._table.topics,
                self._deadline,
                self._turn,
                *self._scores.topics,
                self._lobby,
                self._events,
            ),
            *(topic for each in readers for topic in (each.status, each.moves)),
        ]

    def _regroup(self, room: Room, update: Update) -> None:
        where, match = {"room": room.code, "game": room.game}, room.match
        watching: dict[str, Any] = {"type": "SPECTATOR", **where}
        places = {each.player_id: (watching, b"WATCH") for each in room.spectators}
        for number, seat in enumerate(room.seats):
            if seat.attending:
                places[seat.player_id] = {"type": "PLAYER", "turn": number, **where}, _IDLE[room.status]
        for player in [player for player in self._readers if player not in places]:
            self._readers.pop(player).leave_room(update)
        self._holders = []
        for player, (place, idle) in places.items():
            reader = self._readers.get(player) or self._readers.setdefault(player, _Reader(player))
            reader.place.show(place, update.state)
            reader.idle, reader.idle_since = idle, 0
            # A seat's view stays on show after the game. While it runs, one who left sees none of it.
            if (
                match is not None
                and player in match.players
                and not (match.status == "playing" and place is watching)
            ):
                reader.seat = match.players.index(player)
                self._holders.append(reader)
            else:
                reader.leave_game(update)
                reader.status.show(idle, update.prompts)

    def _show_table(self, match: Match, now: int, out: list[Publication]) -> None:
        position = match.position
        for reader in self._holders:
            reader.hand.show(position.private(reader.seat), out)
        values = position.public(match.players)
        if match.timer_ends is not None and (timer := position.timer()) and timer.countdown:
            # Never 0 while the timer runs: 0 says that it is over, which only a stored step can.
            values = {**values, timer.countdown: max(1, -((now - match.timer_ends) // 1000))}
        self._table.show(values, out)
        self._deadline.show(match.deadline, out)
        turn = position.turn() if match.status == "playing" else None
        self._turn.show(
            None if turn is None else match.players[turn], out
        )  # last: a simple client acts on it

    def _show_scores(self, room: Room, match: Match, out: list[Publication]) -> None:
        position = match.position
        scores, columns = position.scores(), [*map(position.columns, range(len(match.players)))]
        standing = scores, columns, match.names, match.status == "finished" and position.ranks()
        if standing == self._standing:
            return
        self._standing = standing
        for reader in self._holders:
            reader.score.show(scores[reader.seat], out)
        rows = [
            {"playerID": player, "name": name, "score": score}
            for player, name, score in zip(match.players, match.names, scores, strict=True)
        ]
        values: dict[str, object] = {
            f"players/{seat}": {"room": room.code, "game": room.game, **row} for seat, row in enumerate(rows)
        }
        values["scoreboard"] = [{**row, **own} for row, own in zip(rows, columns, strict=True)]
        values["summary"] = summary(match)
        self._scores.show(values, out)

    def _prompt(self, match: Match, out: list[Publication]) -> None:
        position = match.position
        for reader in self._holders:
            since = match.idle_since[reader.seat]
            if not since:
                reader.status.show(position.status(reader.seat), out)
                reader.moves.show(
                    _OFFER % (match.step_seq, b",".join(map(_PAYLOAD, position.moves(reader.seat)))), out
                )
            elif since != reader.idle_since:
                reader.status.show(reader.idle, out)
                reader.moves.show(_OFFER % (since, b"") if position.online else None, out)
            reader.idle_since = since


def render(room: Room, now: int) -> View:
    view = View(room.code)
    view.show(room, now, Update())
    return view


def retained(view: View) -> list[Publication]:
    shown = [(topic.name, topic.payload, True) for topic in view.topics() if topic.payload]
    return shown + _at_the_root(shown)


def catalogue(games: Iterable[type[Game]]) -> Mapping[str, bytes]:
    return {
        names.game(game.name): orjson.dumps(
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


def _at_the_root(publications: Iterable[Publication]) -> list[Publication]:
    return [(_ROOT_OF[topic], payload, True) for topic, payload, _ in publications if topic in _ROOT_OF]


def _lobby(room: Room) -> dict[str, object]:
    return {
        "code": room.code,
        "game": room.game,
        "name": room.name,
        "status": room.status,
        "owner": room.owner,
        "locked": room.key_hash is not None,
        "quick": room.quick,
        "options": room.options.plain,
        "players": [_player(seat) for seat in room.seats],
        "spectators": sum(spectator.absent_since is None for spectator in room.spectators),
        "startsAt": room.starts_at,
        "gameID": room.match and room.match.game_id,
        "commitment": room.match and room.match.commitment,
    }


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
