"""What a typed line does."""

import json
import re
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from tablecast_clients.client import Client
from tablecast_clients.terminal.scene import Json, Scene
from tablecast_clients.terminal.text import cleaned
from tablecast_clients.terminal.views import view_of

_HELP = {
    "play GAME": "Quick match with whoever comes",
    "solo GAME [hard]": "Play against a bot",
    "create GAME [NAME=VALUE…]": "Make a room, with options; key=WORD locks it",
    "join, watch CODE [KEY]": "Take a seat in a room, or look on",
    "ready, leave": "Be ready (after a game: for a rematch); give up my place",
    "start, bot [hard]": "Owner: start now; add a bot",
    "kick, owner WHO": "Owner: remove a player; hand the room over",
    "rename NAME": "Owner: rename the room",
    "say TEXT, name NAME": "Chat; change my name",
    "history, top GAME, whoami": "My games; a leaderboard; my id and secret",
    "[WHO] POINTS or CARDS": "Scorekeeper: 12, ann 12, #2 5h qs kd",
    "cut, uncut [WHO]": "Scorekeeper: give or take back the perfect cut",
    "fix ROUND …": "Scorekeeper: one of those, for an earlier round",
    "guest NAME, next, finish": "Scorekeeper: add a player; end the round; end early",
    "send COMMAND [NAME=VALUE…]": "Any other command",
    "quit": "Exit, keeping my seat in a running game",
}
_ONE_TEXT = {
    "say": ("SAY", "text"),
    "name": ("HELLO", "name"),
    "rename": ("RENAME", "name"),
    "guest": ("ADD_GUEST", "name"),
}


def settings(pairs: Sequence[str]) -> Json:
    """NAME=VALUE pairs, in which a value is JSON or else text."""
    values = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not (name and equals):
            raise ValueError(f"Expected NAME=VALUE, not {pair}.")
        try:
            values[name] = text if name == "key" else json.loads(text)
        except ValueError:
            values[name] = text
    return values


def room_code(text: str) -> str:
    """A room's code, from itself or its link."""
    code = text.strip().rstrip("/").rpartition("/")[2].upper()
    if not re.fullmatch(r"[A-Z0-9]+", code):
        raise ValueError(f"{text} is not a room's code.")
    return code


def open_room(
    client: Client, game: str, options: Json, key: str | None, bots: int = 0, hard: bool = False
) -> None:
    client.send("CREATE", game=game, options=options, **({"key": key} if key else {}))
    for _ in range(bots):
        client.send("ADD_BOT", level="hard" if hard else "easy")
    if bots:
        client.send("START")


def obey(client: Client, scene: Scene, line: str) -> RenderableType | None:
    """Does what a line says, and returns a page to show, if any. Raises Refused or ValueError."""
    first, *words = line.split()
    verb, text = first.lower().lstrip("/"), line.strip()[len(first) :].strip()
    match verb, words:
        case "help" | "?", _:
            return _table([(Text(usage, "bold cyan"), what) for usage, what in _HELP.items()])
        case "play", [game]:
            client.send("JOIN", game=_game(scene, game))
        case "solo", [game, *level] if level in ([], ["easy"], ["hard"]):
            game = _game(scene, game)
            if not scene.games[game]["online"]:
                raise ValueError(f"{scene.title(game)} has no bots. Type: create {game}")
            open_room(client, game, {}, None, max(1, scene.games[game]["minPlayers"] - 1), level == ["hard"])
        case "create", [game, *pairs]:
            options = settings(pairs)
            key = options.pop("key", None)
            open_room(client, _game(scene, game), options, key)
        case "join" | "watch", [code, *_]:
            key = text[len(code) :].strip()
            client.send(
                "JOIN", room=room_code(code), spectate=verb == "watch", **({"key": key} if key else {})
            )
        case "ready" | "start" | "leave", []:
            client.send(verb.upper())
        case "bot", [] | [_]:
            client.send("ADD_BOT", level=text.lower() or "easy")
        case "kick" | "owner", [_, *_]:
            client.send("KICK" if verb == "kick" else "TRANSFER", playerID=scene.find(text))
        case _, [_, *_] if verb in _ONE_TEXT:
            command, field = _ONE_TEXT[verb]
            client.send(command, **{field: text})
        case "send", [command, *pairs]:
            client.send(command, **settings(pairs))
        case "history", []:
            return _history(scene, cleaned(client.send("HISTORY", limit=15)["games"]))
        case "top", [game]:
            topic = f"games/{_game(scene, game)}/leaderboard"
            client.follow(topic)
            return _leaderboard(cleaned(client.topic(topic) or []))
        case "whoami", []:
            login = [("Id", str(client.session)), ("Secret", client.secret)]
            return _table([*login, ("", Text("Whoever has both can play as you.", "dim"))])
        case _:
            _move(client, scene, line.strip(), verb)
    return None


def _move(client: Client, scene: Scene, line: str, verb: str) -> None:
    view = view_of(scene)
    if move := view.interpret(line):
        client.play(move)
    elif usage := next((usage for usage in _HELP if verb in re.findall(r"\b[a-z]+\b", usage)), None):
        raise ValueError(f"Type it as: {usage}")
    elif choices := view.choices():
        raise ValueError(f"{line} is not one of your moves: {' '.join(choices)}")
    elif scene.playing and scene.seated and scene.public.get("turn"):
        raise ValueError("You have no move now. Type help for the commands.")
    else:
        raise ValueError(f"{line} is no command. Type help for the list.")


def _game(scene: Scene, text: str) -> str:
    """A game by its name, or the start of it."""
    names = sorted((name for name in scene.games if name.startswith(text.lower())), key=len)
    if not names or not all(name.startswith(names[0]) for name in names):
        raise ValueError(f"Name one of the games: {', '.join(scene.games)}.")
    return names[0]


def _table(rows: Sequence[Sequence[Any]], *headings: str) -> Table:
    table = Table(*headings, box=None, show_header=bool(headings), header_style="dim", pad_edge=False)
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else Text(str(cell)) for cell in row))
    return table


def _history(scene: Scene, games: list[Json]) -> RenderableType:
    rows = [
        (
            f"{datetime.fromtimestamp(game['startedAt'] / 1000):%d %b %H:%M}",
            scene.title(game["game"]),
            game["room"],
            ", ".join(f"{row['name']} {row['score']}" for row in game["summary"] or ()) or game["status"],
        )
        for game in games
    ]
    return _table(rows, "Began", "Game", "Room", "Result") if rows else "You have played no game yet."


def _leaderboard(leaders: list[Json]) -> RenderableType:
    rows = [(n, row["name"], row["rating"], row["played"], row["won"]) for n, row in enumerate(leaders, 1)]
    return _table(rows, "", "Player", "Rating", "Played", "Won") if rows else "Nobody is rated yet."
