import re

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from tablecast_clients.terminal.scene import Json
from tablecast_clients.terminal.views.threes import Threes

_CARDS = re.compile(r"((10|[2-9atjqk])[cdhs♠-♧]\W*)+$", re.IGNORECASE)


class Scorekeeper(Threes):
    wide = True

    def draw(self, typed: str) -> RenderableType:
        if not (round := self.scene.public.get("round")):
            return ""
        rounds = range(1, round["number"] + 1)
        sheet = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=0, header_style="dim")
        sheet.add_column("", max_width=14, no_wrap=True)
        for heading in "Total", *map(str, rounds):
            sheet.add_column(heading, justify="right", min_width=3, no_wrap=True)
        for seat, row in enumerate(self.scene.scoreboard, 1):
            points = dict(enumerate(row["rounds"], 1))
            cells = [
                ("·" if points.get(number) is None else str(points[number]))
                + "*" * (number in row["perfectCuts"])
                for number in rounds
            ]
            style = "strike dim" if row.get("retired") else ""
            sheet.add_row(f"#{seat} {row['name']}", Text(str(row["score"]), "bold"), *cells, style=style)
        cut = Text(f"{round['cards']} cards each. A perfect cut (*) is {round['cut']} cards.", "dim")
        return Group(self.heading(round), cut, "", sheet)

    def hint(self) -> str:
        return "[WHO] POINTS or CARDS · cut [WHO] · next · fix ROUND [WHO] POINTS · help"

    def interpret(self, line: str) -> Json | None:
        if not (round := self.scene.public.get("round")):
            return None
        return self._command(line.split(), round["number"])

    def _command(self, words: list[str], round: int) -> Json | None:
        match words[0].lower(), words[1:]:
            case "next", []:
                return {"command": "NEXT_ROUND", "message": {"round": round}}
            case "finish", []:
                return {"command": "FINISH"}
            case "fix", [number, first, *rest] if number.isdecimal():
                return self._command([first, *rest], int(number))
            case (("cut" | "uncut") as verb, who):
                return self._record(who, round=round, perfectCut=verb == "cut")
        if words[-1].isdecimal():
            return self._record(words[:-1], round=round, points=int(words[-1]))
        for split in range(len(words)):
            if _CARDS.match(cards := " ".join(words[split:])):
                return self._record(words[:split], round=round, cards=cards)
        return None

    def _record(self, who: list[str], **message: object) -> Json:
        player = {"playerID": self.scene.find(" ".join(who))} if who else {}
        return {"command": "RECORD", "message": {**player, **message}}
