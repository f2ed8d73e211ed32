"""Punto in the terminal."""

from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from tablecast_clients.terminal.scene import Json
from tablecast_clients.terminal.views.view import View, key
from tablecast_clients.terminal.views.wording import TIMEOUTS, counted

Cell = tuple[int, int]

_COLORS = {
    "B": "bright_white on dodger_blue2",
    "G": "bright_white on green4",
    "R": "bright_white on red3",
    "Y": "black on gold1",
}
_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_SIDE = 6
_REACH = 5
_LAST_ROUND = 10
_WINS = {
    "line": "with a line",
    "lines": "with the most lines that are one card short",
    "sum": "with the fewest dots, as the number of lines was level",
    "count": "on the count of lines",  # a game from an earlier release says no more
}
_RULES = (
    "Lay your card beside any card, corners included, or on one of lower value. All must fit in 6 × 6.",
    "A straight line of one of your colours wins the round: five cards with two players, four with more.",
    "If the player in turn has no card or no place, the most lines that are one card short win the round.",
    "If those are level, the line with the fewest dots wins, then the next. Failing that, it is a draw.",
    "Two rounds win the game. It ends after round 10 in any case, and the most rounds won then decide it.",
    TIMEOUTS,
)


def cell_name(x: int, y: int) -> str:
    """As on a chessboard, from a1 to k11. The centre is f6."""
    return f"{chr(ord('a') + x + _REACH)}{y + _REACH + 1}"


def _chip(label: str) -> Text:
    return Text.assemble((f" {label} ", f"bold {_COLORS.get(label[0], '')}"))


def _span(start: int, size: int) -> range:
    """The columns or rows that hold a card or may take the next."""
    margin = size < _SIDE
    return range(start - margin, start + max(size, 1) + margin)


class Punto(View):
    def draw(self, typed: str) -> RenderableType:
        public = self.scene.public
        round, result, card = public.get("round"), public.get("result"), public.get("card")
        if not round:
            return ""
        heading = Text(f"Round {round['number']}: {round['line']} in a line win", "dim")
        if round["neutral"]:
            heading.append(f", {round['neutral']} is neutral")
        board = public.get("board") or {"x": 0, "y": 0, "rows": []}
        # The next round is dealt at once, so the last one stays in view until its first card is down.
        if result and not (self.scene.playing and board["rows"]):
            heading = self._recap(result)
            lines = [line for own in result.get("count", {}).get("lines", {}).values() for line in own]
            cells = [*result["cells"], *(cell for line in lines for cell in line["cells"])]
            grid = self._grid(result["board"], {(x, y) for x, y in cells}, {}, typed)
        else:
            events = public.get("events", {}).get("events", ())
            last = {(event["x"], event["y"]) for event in events if event["type"] == "played"}
            grid = self._grid(board, last, self._places(), typed)
        if not card:
            return Group(heading, grid)
        whose = "Your" if public.get("turn") == self.scene.me else f"{self.scene.name(public.get('turn'))}'s"
        left = (f"  {public.get('deck', 0)} more face down", "dim")
        return Group(heading, Text.assemble(f"{whose} card ", self.card(card), left), grid)

    def _recap(self, result: Json) -> Text:
        lines = [Text(self._verdict(result), "bold")]
        if count := result.get("count"):
            lines.append(self._stuck(count))
            for player, own in count["lines"].items():
                sums = " and ".join(str(line["sum"]) for line in own)
                tally = f"{counted(len(own), 'line')}, with {sums} dots" if own else "no lines"
                lines.append(Text.assemble(self.marks(player), f" {self.scene.name(player)}: {tally}"))
        if self.scene.room.get("status") == "finished" and result["round"] == _LAST_ROUND:
            lines.append(Text(f"Round {_LAST_ROUND} is the last, so the most rounds won decide the game."))
        return Text("\n").join(lines)

    def _verdict(self, result: Json) -> str:
        number, count = result["round"], result.get("count")
        if result["winner"]:
            how = _WINS[count["decidedBy"] if count else result["reason"]]
            return f"{self.scene.name(result['winner'])} won round {number} {how}."
        if not count:
            return f"Nobody won round {number}."
        level = "the best lines were level" if any(count["lines"].values()) else "no line was one card short"
        return f"Nobody won round {number}: {level}."

    def _stuck(self, count: Json) -> Text:
        why = ("had no place for ", _chip(count["card"])) if count["card"] else ("had no cards left",)
        return Text.assemble(f"{self.scene.name(count['stuck'])} ", *why, ".")

    def tell(self, event: Json) -> Text | str | None:
        match event["type"]:
            case "played":
                who, cell = self.scene.name(event["playerID"]), cell_name(event["x"], event["y"])
                return Text.assemble(f"{who} played ", self.card(event["card"]), f" at {cell}")
            case "round_ended" if "count" in event:
                return Text.assemble(self._stuck(event["count"]), " ", self._verdict(event))
            case "round_ended":
                return self._verdict(event)
            case "round_began":
                return f"Round {event['round']} begins"
        return None

    def rules(self) -> list[str]:
        return [*_RULES]

    def _grid(self, board: Json, marked: set[Cell], places: dict[Cell, Json], typed: str) -> Text:
        left, top, rows = board["x"], board["y"], board["rows"]
        cards = {(x, y): label for y, row in enumerate(rows, top) for x, label in enumerate(row, left)}
        columns = _span(left, len(rows[0]) if rows else 0)
        grid = Text(no_wrap=True, overflow="crop")
        for y in _span(top, len(rows)):
            faces, names = Text(), Text()
            for x in columns:
                label, name = cards.get((x, y)), cell_name(x, y)
                before, after = "><" if (x, y) in marked else "  "
                offer = Text.assemble(" ", key(name, typed)) if (x, y) in places else Text()
                face = _chip(label) if label else offer or Text(" ·", "dim")
                faces += Text.assemble((before, "bold"), face, " " * (4 - len(face)), (after, "bold"))
                names += Text.assemble(" ", offer, " " * (5 - len(offer))) if label else " " * 6
            grid += Text.assemble("\n" if grid else "", faces, "\n", names)
        return grid

    def _places(self) -> dict[Cell, Json]:
        return {(move["message"]["x"], move["message"]["y"]): move for move in self.scene.moves}

    def choices(self) -> dict[str, Json]:
        return {cell_name(*cell): move for cell, move in self._places().items()}

    def hint(self) -> str:
        if len(self.scene.moves) == 1:
            return f"Type {next(iter(self.choices()))}, the one place for your card, or press Tab."
        return (
            "Type a place's name, or pick it with the arrows. A name under a card covers it."
            if self.scene.moves
            else ""
        )

    def step(self, typed: str, key: str) -> str:
        cells = {cell_name(*cell): cell for cell in self._places()}
        if typed not in cells or key not in _ARROWS:
            return super().step(typed, key)
        (x, y), (dx, dy) = cells[typed], _ARROWS[key]
        ahead = [
            (along + 3 * abs((cx - x) * dy + (cy - y) * dx), name)
            for name, (cx, cy) in cells.items()
            if (along := (cx - x) * dx + (cy - y) * dy) > 0
        ]
        return min(ahead)[1] if ahead else typed

    def card(self, card: Any) -> Text:
        return _chip(f"{card['color']}{card['value']}")

    def marks(self, player: str) -> Text:
        colors = self.scene.public.get("round", {}).get("colors", {}).get(player, ())
        return Text().join(map(_chip, colors))
