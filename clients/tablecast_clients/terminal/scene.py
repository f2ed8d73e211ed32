"""What one frame is drawn from."""

from dataclasses import dataclass, field
from typing import Any

from tablecast_clients.client import Client
from tablecast_clients.terminal.text import cleaned

Json = dict[str, Any]

_LOBBY_ROOMS = 12
_LOBBY_ORDER = {"waiting": 0, "playing": 1}


@dataclass(frozen=True)
class Scene:
    """The topics at one moment. All their text is clean, except in `moves`, which go back to the host."""

    me: str | None = None
    games: dict[str, Json] = field(default_factory=dict)
    lobby: list[Json] = field(default_factory=list)
    more_rooms: int = 0
    room: Json = field(default_factory=dict)
    public: Json = field(default_factory=dict)
    private: Json = field(default_factory=dict)
    moves: list[Json] = field(default_factory=list)

    @property
    def players(self) -> list[Json]:
        return list(self.room.get("players", ()))

    @property
    def scoreboard(self) -> list[Json]:
        return list(self.public.get("scoreboard", ()))

    @property
    def seated(self) -> bool:
        return self.private.get("status") not in (None, "WATCH")

    @property
    def playing(self) -> bool:
        return self.room.get("status") == "playing"

    def name(self, player: str | None) -> str:
        rows = (*self.players, *self.scoreboard)
        return str(next((row["name"] for row in rows if row["playerID"] == player), player))

    def find(self, who: str) -> str:
        """The playerID for a seat's number, a name, or the start of one."""
        wanted, seats = who.casefold(), list(enumerate(self.players, 1))
        found = (
            [row for seat, row in seats if wanted == f"#{seat}"]
            or [row for _, row in seats if wanted == row["name"].casefold()]
            or [row for _, row in seats if row["name"].casefold().startswith(wanted)]
        )
        if len(found) != 1:
            how_many = "More than one player" if found else "No player here"
            raise ValueError(f"{how_many} is called {who}. A seat's number will do, such as #2.")
        return str(found[0]["playerID"])

    def title(self, game: str) -> str:
        return str(self.games.get(game, {}).get("title", game))

    def move(self, command: str, **message: object) -> Json | None:
        """That move, if I may make it."""
        wanted = command, message
        return next(
            (move for move in self.moves if (move["command"], move.get("message") or {}) == wanted), None
        )


def capture(client: Client, watched: str | None) -> Scene | None:
    """The scene in the room that the client attends or watches; None while it catches up."""

    def read() -> tuple[Json, list[Json], str | None]:
        return client.topics(), client.moves, watched or client.room

    try:
        topics, moves, code = client.wait(read, timeout=0)
    except TimeoutError:
        return None

    def under(prefix: str) -> Json:
        return {name[len(prefix) :]: value for name, value in topics.items() if name.startswith(prefix)}

    room = topics.get(f"rooms/{code}", {})
    lobby = [] if room else [each for name, each in under("rooms/").items() if "/" not in name]
    lobby.sort(key=lambda each: (_LOBBY_ORDER.get(each["status"], 2), -len(each["players"]), each["code"]))
    return Scene(
        client.session,
        cleaned({name: game for name, game in sorted(under("games/").items()) if "/" not in name}),
        cleaned(lobby[:_LOBBY_ROOMS]),
        len(lobby[_LOBBY_ROOMS:]),
        cleaned(room),
        cleaned(under(f"rooms/{code}/")),
        cleaned(under(f"sessions/{client.session}/")),
        moves,
    )
