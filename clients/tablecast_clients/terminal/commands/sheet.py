"""The people on a scorekeeper's sheet. Entering points is the game's own business: see its view."""

import re
from functools import partial

from tablecast_clients.terminal.commands.records import recent_games
from tablecast_clients.terminal.commands.registry import Context, command
from tablecast_clients.terminal.commands.rooms import may_go, open_room

GROUP = "At a score sheet"
_sheet = partial(command, GROUP)


@_sheet("guest NAME", "Add a player who has no device")
def _guest(context: Context, name: str) -> None:
    context.send("ADD_GUEST", name=name)


@_sheet("call GUEST NAME", "Correct a guest's name: call #3 Gran")
def _call(context: Context, who: str, name: str) -> None:
    context.send("RENAME", playerID=context.scene.find(who), name=name)


@_sheet("remove GUEST", "Take a guest off the sheet")
def _remove(context: Context, who: str) -> None:
    context.send("REMOVE_GUEST", playerID=context.scene.find(who))


@_sheet("home [WHO]", "Retire a row: its player has stopped for the evening")
def _home(context: Context, who: str | None = None) -> None:
    context.send("GO_HOME", playerID=who and context.scene.find(who))


@_sheet("seat [WHO] [as WHO]", "Bring back a row; seat a newcomer, maybe in another's row")
def _seat(context: Context, text: str = "") -> None:
    scene = context.scene
    who, *row = re.split(r"(?:^|\s+)as\s+", text, maxsplit=1, flags=re.IGNORECASE)
    player = scene.find_anyone(who) if who else scene.me
    context.send("SEAT", playerID=player, row=scene.find(row[0]) if row else None)


@_sheet("refuse WHO", "Turn down a newcomer who asks for a row")
def _refuse(context: Context, who: str) -> None:
    context.send("SEAT", playerID=context.scene.find_anyone(who), refuse=True)


@_sheet("reopen [NUMBER]", "Correct my last finished sheet, or that one in history")
def _reopen(context: Context, number: str | None = None) -> None:
    games = dict(enumerate(recent_games(context), 1))
    sheets = [
        place
        for place, game in games.items()
        if game["status"] != "playing" and not context.scene.games.get(game["game"], {}).get("online", True)
    ]
    chosen = next((place for place in sheets if number is None or number.lstrip("#") == str(place)), None)
    if chosen is None:
        raise ValueError("Type history, and then reopen with the number of a finished score sheet.")
    if may_go(context):
        context.send("REOPEN", gameID=games[chosen]["gameID"])


@_sheet("again", "A new sheet with the rules and guests of my last one")
def _again(context: Context) -> None:
    if not (sheet := context.preferences.sheet):
        raise ValueError("You have kept no score sheet on this device yet.")
    if may_go(context):
        open_room(context.client, sheet["game"], sheet["options"], None)
        for name in sheet["guests"]:
            context.send("ADD_GUEST", name=name)
