"""The parts of a frame, from a scene."""

from collections.abc import Sequence

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.layout import Layout
from rich.padding import Padding
from rich.segment import Segment
from rich.table import Table
from rich.text import Text

from tablecast_clients.terminal import lobby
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


def announcement(scene: Scene) -> list[Text]:
    """The operators' notice, if there is one."""
    return [Text(f"Notice: {scene.announcement}", "bold black on gold1")] if scene.announcement else []


def table(scene: Scene, typed: str, height: int = 24) -> RenderableType:
    if not scene.room:
        return lobby.draw(scene, height)
    if scene.room["status"] == "waiting":
        return _waiting(scene)
    return view_of(scene).draw(typed)


def scores(scene: Scene) -> RenderableType:
    """The scoreboard; in a waiting room, that of the last game."""
    view, waiting = view_of(scene), scene.room.get("status") == "waiting"
    if not scene.scoreboard or (view.wide and not waiting):
        return Group()
    grid = Table.grid(padding=(0, 1))
    grid.add_column()
    grid.add_column(max_width=16, no_wrap=True)
    grid.add_column(justify="right")
    for row in scene.scoreboard:
        player = row["playerID"]
        seat = {} if waiting else scene.seat(player)
        notes = ", ".join(filter(None, [row.get("team"), _absence(seat) * scene.playing]))
        arrow = "▶" if player == scene.public.get("turn") else " "
        marks = Text(" ").join(filter(None, [view.marks(player), Text(notes, "dim")]))
        grid.add_row(arrow, Text(row["name"], "bold" if player == scene.me else ""), str(row["score"]), marks)
    return Group(*([Text("Last game", "dim")] if waiting else []), grid, "")


def body(scene: Scene, typed: str, news: Sequence[Text], width: int, height: int) -> RenderableType:
    """The table, with the scores and news beside it, or below it where there is no room."""
    main = table(scene, typed, height)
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


def _waiting(scene: Scene) -> RenderableType:
    room = scene.room
    seats = Table.grid(padding=(0, 2))
    for seat, row in enumerate(scene.players, 1):
        name = Text(row["name"], "bold" if row["playerID"] == scene.me else "")
        notes = ", ".join(filter(None, [row.get("team"), *_notes(row, scene)]))
        seats.add_row(Text(f"#{seat}", "dim"), name, Text(notes, "dim"))
    invitation = Text.assemble("Others join with the code ", (room["code"], "bold cyan"))
    if key := scene.place.get("key"):
        invitation += Text.assemble(" and the key ", (key, "bold cyan"))
    options = {name: value for name, value in room["options"].items() if value is not None}
    return Group(invitation, "", seats, "", Text(plain(options), "dim"))


def _notes(row: Json, scene: Scene) -> list[str]:
    if row["kind"] != "human":
        return [f"{row.get('level') or ''} {row['kind']}".strip()]
    notes = {
        "you": row["playerID"] == scene.me,
        "owner": row["playerID"] == scene.room["owner"],
        "ready ✓": row["ready"],
    }
    return [*(note for note, holds in notes.items() if holds), _absence(row)]


def _absence(row: Json) -> str:
    """Why this seat's player is not at the table."""
    if row.get("left"):
        return "left, bot plays"
    if row.get("standIn"):
        return "gone, bot plays"
    if row.get("gone"):
        return "gone"
    return "away" if row.get("kind") == "human" and not row["present"] else ""
