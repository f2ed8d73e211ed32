"""The parts of a frame, from a scene."""

import time
from collections.abc import Sequence

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.layout import Layout
from rich.padding import Padding
from rich.segment import Segment
from rich.table import Table
from rich.text import Text

from tablecast_clients.terminal.scene import Json, Scene
from tablecast_clients.terminal.views import view_of
from tablecast_clients.terminal.views.view import plain

_SIDE_WIDTH = 32
_NARROW = 76


def heading(scene: Scene) -> Text:
    room = scene.room
    if not room:
        return Text("tablecast", "bold")
    title = scene.title(room["game"])
    notes = [f"room {room['code']}", "" if room["name"] == title else room["name"], "locked" * room["locked"]]
    notes.append(f"{room['spectators']} watching" if room["spectators"] else "")
    return Text.assemble((title, "bold"), *(f" · {note}" for note in notes if note))


def state(scene: Scene, clock: bool) -> Text:
    """Whose turn it is, or how the game ended."""
    status, public = scene.room.get("status"), scene.public
    if status == "finished":
        winners = [row["name"] for row in public.get("summary", ()) if row["rank"] == 1]
        return Text(f"Game over: {' and '.join(winners)} won.", "bold green")
    if status == "abandoned":
        return Text("The game was abandoned.", "bold")
    if status != "playing" or not public.get("turn"):
        return Text()
    line = (
        Text(" Your move ", "bold reverse green")
        if scene.moves
        else Text(f"{scene.name(public['turn'])}'s turn")
    )
    if clock and public.get("deadline"):
        line.append(f" {max(0, public['deadline'] / 1000 - time.time()):.0f} s ")
    return line


def hint(scene: Scene) -> str:
    room = scene.room
    if scene.me is None:
        return "back · quit" if room else "Type a room's code to watch it, or quit."
    if not room:
        return "play GAME · solo GAME · create GAME · join CODE · name NAME · help · quit"
    if not scene.seated:
        return "You are watching. say TEXT · leave" + (" · ready" if room["code"] == "HOUSE" else "")
    if scene.playing:
        return view_of(scene).hint() or "say TEXT · help"
    if room["status"] != "waiting":
        return "ready (for a rematch) · say TEXT · leave · quit"
    online, owner = scene.games.get(room["game"], {}).get("online", True), room["owner"] == scene.me
    words = [
        "ready" * online,
        "start" * owner,
        "bot [hard]" * (owner and online),
        "guest NAME" * (not online),
    ]
    return " · ".join(filter(None, [*words, "say TEXT", "leave", "help"]))


def table(scene: Scene, typed: str) -> RenderableType:
    if not scene.room:
        return _lobby(scene)
    if scene.room["status"] == "waiting":
        return _waiting(scene)
    return view_of(scene).draw(typed)


def scores(scene: Scene) -> RenderableType:
    """The scoreboard; in a waiting room, that of the last game."""
    view, waiting = view_of(scene), scene.room.get("status") == "waiting"
    if not scene.scoreboard or (view.wide and not waiting):
        return Group()
    seats = {row["playerID"]: row for row in scene.players}
    grid = Table.grid(padding=(0, 1))
    grid.add_column()
    grid.add_column(max_width=16, no_wrap=True)
    grid.add_column(justify="right")
    for row in scene.scoreboard:
        player = row["playerID"]
        away = scene.playing and seats.get(player, {}).get("kind") == "human" and not seats[player]["present"]
        name = Text.assemble((row["name"], "bold" if player == scene.me else ""), (" (away)" * away, "dim"))
        arrow = "▶" if player == scene.public.get("turn") else " "
        grid.add_row(arrow, name, str(row["score"]), view.marks(player))
    return Group(*([Text("Last game", "dim")] if waiting else []), grid, "")


def body(scene: Scene, typed: str, news: Sequence[Text], width: int) -> RenderableType:
    """The table, with the scores and news beside it, or below it where there is no room."""
    main = table(scene, typed)
    if not scene.room:
        return main
    if width < _NARROW or view_of(scene).wide:
        return _Above(Group(main, "", scores(scene)), news)
    layout = Layout()
    layout.split_row(
        Layout(Padding(main, (0, 1, 0, 0))), Layout(_Above(scores(scene), news), size=_SIDE_WIDTH)
    )
    return layout


class _Above:
    """Something, and under it as many of the latest lines as fit."""

    def __init__(self, top: RenderableType, lines: Sequence[Text]) -> None:
        self.top, self.lines = top, lines

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        free = options.reset_height()
        rows = console.render_lines(self.top, free)
        if (room := (options.height or console.height) - len(rows)) > 0:
            rows += console.render_lines(Group(*self.lines[-room:]), free)[-room:]
        for row in rows:
            yield from row
            yield Segment.line()


def _lobby(scene: Scene) -> RenderableType:
    games = Table("Game", "", "Players", box=None, header_style="dim", pad_edge=False)
    for name, game in scene.games.items():
        least, most = game["minPlayers"], game["maxPlayers"]
        games.add_row(
            Text(name, "bold cyan"), game["title"], f"{least} to {most}" if least < most else str(most)
        )
    rooms = Table("Room", "Game", "", "Players", box=None, header_style="dim", pad_edge=False)
    for room in scene.lobby:
        names = Text(", ".join(row["name"] for row in room["players"]), no_wrap=True, overflow="ellipsis")
        status = room["status"] + ", locked" * room["locked"]
        rooms.add_row(Text(room["code"], "bold cyan"), scene.title(room["game"]), status, names)
    for column, width in zip(rooms.columns, (6, 18, 17), strict=False):
        column.no_wrap, column.max_width = True, width
    more = Text(f"and {scene.more_rooms:,} more" if scene.more_rooms else "", "dim")
    return Group(games, "", rooms, more) if scene.me else Group(rooms, more)


def _waiting(scene: Scene) -> RenderableType:
    room = scene.room
    seats = Table.grid(padding=(0, 2))
    for seat, row in enumerate(scene.players, 1):
        name = Text(row["name"], "bold" if row["playerID"] == scene.me else "")
        seats.add_row(Text(f"#{seat}", "dim"), name, Text(", ".join(_notes(row, scene)), "dim"))
    invitation = Text.assemble("Others join with the code ", (room["code"], "bold cyan"))
    return Group(invitation, "", seats, "", Text(plain(room["options"]), "dim"))


def _notes(row: Json, scene: Scene) -> list[str]:
    if row["kind"] != "human":
        return [f"{row.get('level') or ''} {row['kind']}".strip()]
    notes = {
        "you": row["playerID"] == scene.me,
        "owner": row["playerID"] == scene.room["owner"],
        "ready ✓": row["ready"],
        "away": not row["present"],
    }
    return [note for note, holds in notes.items() if holds]
