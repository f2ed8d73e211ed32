"""From the command line's wishes to a seat on a screen."""

import contextlib
import re
import signal
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console

from tablecast_clients.client import Client
from tablecast_clients.terminal import commands, identity, keyboard
from tablecast_clients.terminal.displays import FullScreen, Lines
from tablecast_clients.terminal.seat import Seat


@dataclass(frozen=True)
class Wish:
    """Where to begin. Without `what`, that is wherever I last was."""

    what: str | None  # a game, or a room's code or link
    name: str | None
    create: bool
    bots: int
    hard: bool
    options: Sequence[str]
    key: str | None


def play(address: str, prefix: str, file: Path | None, wish: Wish, plain: bool) -> None:
    address = _linked_host(wish.what) or address
    file = file or identity.default_file(address)
    new = not file.exists()
    seat = Seat(address, prefix, identity.load(file))
    with seat.client as client:
        if wish.name is not None:
            client.send("HELLO", name=wish.name)
        elif new:
            seat.notice = "Welcome! To choose the name that others see, type: name Ann"
        _begin(client, wish)
        _sit(seat, plain)


def watch(address: str, prefix: str, room: str | None, plain: bool) -> None:
    seat = Seat(_linked_host(room) or address, prefix, None)
    with seat.client:
        if room:
            seat.watch(room)
        _sit(seat, plain)


def _linked_host(text: str | None) -> str | None:
    link = re.fullmatch(r"(https?://[^/]+)/(r|tv)/\w+/?", text or "")
    return link[1] if link else None


def _begin(client: Client, wish: Wish) -> None:
    games = {game["game"]: game for game in client.topics("games/+").values()}
    game = games.get((wish.what or "").lower())
    bots = wish.bots or int(wish.hard)
    new_room = wish.create or bots or wish.options
    if game and bots and not (game["online"] and game["minPlayers"] <= bots + 1 <= game["maxPlayers"]):
        room_for = f"{game['minPlayers'] - 1} to {game['maxPlayers'] - 1}" if game["online"] else "no"
        raise ValueError(f"{game['title']} takes {room_for} bots.")
    if game and (new_room or wish.key or not game["online"]):
        commands.open_room(client, game["game"], commands.settings(wish.options), wish.key, bots, wish.hard)
    elif game:
        client.send("JOIN", game=game["game"])
    elif new_room or (wish.what and not re.fullmatch(r"(.*/)?(\w{6}|(?i:house))/?", wish.what)):
        raise ValueError(f"Name one of the games: {', '.join(sorted(games))}.")
    elif wish.what:
        client.send("JOIN", room=commands.room_code(wish.what), **({"key": wish.key} if wish.key else {}))


def _sit(seat: Seat, plain: bool) -> None:
    console = Console(markup=False, emoji=False, highlight=False)
    full = not plain and keyboard.available() and console.is_interactive
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the terminal is put back
    with contextlib.suppress(KeyboardInterrupt):
        (FullScreen if full else Lines)(seat, console).run()
