"""Going into a room and out of it, and what its owner may do."""

import contextlib
from functools import partial

from tablecast_clients.client import Client, Refused
from tablecast_clients.terminal.commands.registry import Context, Outcome, command, read
from tablecast_clients.terminal.commands.words import game_named, room_code, typed_settings
from tablecast_clients.terminal.scene import Json
from tablecast_clients.terminal.tables import table

_rooms = partial(command, "Rooms")
_owner = partial(command, "As the owner")


def open_room(
    client: Client, game: str, options: Json, key: str | None, bots: int = 0, hard: bool = False
) -> None:
    client.send("CREATE", game=game, options=options, **({"key": key} if key else {}))
    for _ in range(bots):
        client.send("ADD_BOT", level="hard" if hard else "easy")
    if bots:
        client.send("START")


def join_room(client: Client, code: str, key: str | None) -> None:
    """Takes a seat. A waiting room that was mine is mine again, and needs no key."""
    mine = False
    with contextlib.suppress(Refused):  # an older host has no such command
        mine = any(room["code"] == code for room in read(client, "MY_ROOMS")["rooms"])
    client.send("JOIN", room=code, **({"key": key} if key else {}), **({"reclaim": True} if mine else {}))


def may_go(context: Context, to: str | None = None) -> bool:
    """Asks an owner before they walk out on their waiting room."""
    room = context.scene.room
    if not (context.scene.owning and room["status"] == "waiting" and room["code"] != to):
        return True
    return context.ask(f"Go away from your waiting room? join {room['code']} brings you back.", True)


@_rooms("play GAME", "Quick match with whoever comes")
def _play(context: Context, game: str) -> None:
    game = game_named(context.scene, game)
    if may_go(context):
        context.send("JOIN", game=game)


@_rooms("solo GAME [hard]", "Play against a bot")
def _solo(context: Context, game: str, level: str = "easy") -> None:
    scene = context.scene
    game = game_named(scene, game)
    if not scene.games[game]["online"]:
        raise ValueError(f"{scene.title(game)} has no bots. Type: create {game}")
    if level.lower() not in ("easy", "hard"):
        raise ValueError("A bot is easy or hard.")
    if may_go(context):
        bots = max(1, scene.games[game]["minPlayers"] - 1)
        open_room(context.client, game, {}, None, bots, level.lower() == "hard")


@_rooms("create GAME [NAME=VALUE…]", "Make a room, with options; key=WORD locks it")
def _create(context: Context, game: str, pairs: str = "") -> None:
    game, options = game_named(context.scene, game), typed_settings(pairs)
    key = options.pop("key", None)
    if may_go(context):
        open_room(context.client, game, options, key)


@_rooms("join CODE [KEY]", "Take a seat in a room, or go back to mine")
def _join(context: Context, code: str, key: str | None = None) -> None:
    if may_go(context, room_code(code)):
        join_room(context.client, room_code(code), key)


@_rooms("watch CODE [KEY]", "Look on in a room")
def _watch(context: Context, code: str, key: str | None = None) -> None:
    if may_go(context):
        context.send("JOIN", room=room_code(code), spectate=True, key=key)


@_rooms("ready", "Be ready for the start, the next round or a rematch")
def _ready(context: Context) -> None:
    context.send("READY")


@_rooms("book", "Book a seat in the house table's next game, or take a free one where I watch")
def _book(context: Context) -> None:
    context.send("BOOK")


@_rooms("unbook", "Give that seat up, and watch")
def _unbook(context: Context) -> None:
    context.send("BOOK", cancel=True)


@_rooms("leave [CODE]", "Give up my place here, or in another of my games")
def _leave(context: Context, code: str | None = None) -> Outcome:
    scene = context.scene
    if code and room_code(code) != scene.room.get("code"):
        context.send("LEAVE", room=room_code(code))
        return f"You left room {room_code(code)}."
    if scene.playing and scene.seated:
        others = [row for row in scene.players if row["kind"] == "human" and row["playerID"] != scene.me]
        retired = any(row["playerID"] == scene.me and row.get("retired") for row in scene.scoreboard)
        if scene.scorekeeper:
            stopped = "Have you stopped playing? If not, your row stays for the others to fill in."
            if not retired and context.ask(stopped, False):
                context.send("GO_HOME")
        elif others and not context.ask("Leave the game? A bot plays on for you, and you come last.", True):
            return None
    context.send("LEAVE")
    return None


@_rooms("standin WHO", "Let a bot play for someone who is gone")
def _stand_in(context: Context, who: str) -> None:
    context.send("STAND_IN", playerID=context.scene.find(who))


@_rooms("claim", "Take the win when every opponent has left or is gone")
def _claim(context: Context) -> None:
    context.send("CLAIM")


@_rooms("abandon", "End a game that has a fault, unrated")
def _abandon(context: Context) -> None:
    context.send("ABANDON")


@_rooms("undo", "Take back the last move or entry, where the game allows it")
def _undo(context: Context) -> None:
    step = context.scene.undo
    context.send("UNDO", step=step and step["step"])  # without a step, the host says why there is none


@_owner("start", "Start now. While the owner is gone, anyone seated may")
def _start(context: Context) -> None:
    context.send("START")


@_owner("bot [hard]", "Add a bot")
def _bot(context: Context, level: str = "easy") -> None:
    context.send("ADD_BOT", level=level.lower())


@_owner("order WHO, WHO…", "Put these first in the order of seats, which also sets the teams")
def _order(context: Context, names: str) -> None:
    scene = context.scene
    first = [scene.find(who.strip()) for who in names.split("," if "," in names else None) if who.strip()]
    context.send("ORDER", order=list(dict.fromkeys([*first, *(row["playerID"] for row in scene.players)])))


@_owner("kick WHO", "Remove a player, a spectator, or someone who has just left")
def _kick(context: Context, who: str) -> None:
    scene = context.scene
    seated = who.startswith("#") or any(row["name"].casefold() == who.casefold() for row in scene.players)
    others = _onlookers(context) if scene.owning and not seated else []
    context.send("KICK", playerID=scene.find_anyone(who, others) if others else scene.find(who))


@_owner("spectators", "List who is watching")
def _spectators(context: Context) -> Outcome:
    def note(row: Json) -> str:
        if "present" not in row:
            return "has left"
        return ", ".join(filter(None, ["away" * (not row["present"]), "removed" * bool(row.get("kicked"))]))

    rows = [(row["name"], row["playerID"], note(row)) for row in _onlookers(context)]
    return table(rows, "Spectator", "Id", "") if rows else "Nobody is watching."


@_owner("owner WHO", "Hand the room over")
def _transfer(context: Context, who: str) -> None:
    context.send("TRANSFER", playerID=context.scene.find(who))


@_owner("rename NAME", "Rename the room")
def _rename(context: Context, name: str) -> None:
    context.send("RENAME", name=name)


@_owner("lock [KEY]", "Set or change the room's key; without one, show it")
def _lock(context: Context, key: str | None = None) -> Outcome:
    scene = context.scene
    if key:
        context.send("LOCK", key=key)
        return None
    if scene.place.get("key"):
        return f"The key is: {scene.place['key']}"
    if scene.room.get("locked") and not scene.owning:
        return "Only the owner can see the key."
    return "To set a new key, type: lock KEY"


@_owner("unlock", "Remove the key")
def _unlock(context: Context) -> None:
    context.send("LOCK")


def _onlookers(context: Context) -> list[Json]:
    """Every spectator, and then those who have lately left."""
    reply = context.read("SPECTATORS")
    found = list(reply["spectators"])
    while reply["more"]:
        reply = context.read("SPECTATORS", after=found[-1]["playerID"])
        found += reply["spectators"]
    return [*found, *reply["departed"]]
