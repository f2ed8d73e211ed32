"""The Threes scorekeeper in the terminal."""

import re
from collections.abc import Iterator
from typing import ClassVar

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from tablecast_clients.terminal.scene import Json
from tablecast_clients.terminal.views.threes import Threes
from tablecast_clients.terminal.views.wording import counted

# The host reads the cards. These only find where a player's name ends and their hand begins.
_RANK = "ace|two|three|four|five|six|seven|eight|nine|ten|jack|queen|king|10|[2-9atjqk]"
_SUIT = "clubs?|diamonds?|hearts?|spades?|[cdhs♠-♧❤]"
_CARD = rf"(?:(?:{_RANK})[ -]*(?:of[ -]*)?(?:{_SUIT})|(?:{_SUIT})\ufe0f?[ -]*(?:{_RANK})|joker|jkr?|🃏)"
_WHOLE_HAND = re.compile(rf"(?:{_CARD}\W*(?:and )?){{3,}}$", re.IGNORECASE)
_LIKE_A_HAND = re.compile(rf"{_CARD}(?:\W|$|{_CARD})", re.IGNORECASE)


class Scorekeeper(Threes):
    wide = True
    help: ClassVar[dict[str, str]] = {
        "[WHO] POINTS": "Enter points for this round. WHO is a name, its start, or #2; without it, you.",
        "[WHO] CARDS": "Score a hand, such as 5h qs kd, or 4 of hearts, queen spades, joker",
        "clear [WHO]": "Clear an entry",
        "cut, uncut [WHO]": "Give or take back the perfect cut",
        "fix ROUND …": "Any of those for an earlier round, as in: fix 2 gran 7",
        "next": "End the round",
        "finish": "End the game early",
    }

    def draw(self, typed: str) -> RenderableType:
        if not (round := self.scene.public.get("round")):
            return ""
        rounds = range(1, round["number"] + 1)
        sheet = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=0, header_style="dim")
        sheet.add_column("Round", max_width=14, no_wrap=True)
        for heading in "Total", *map(str, rounds):
            sheet.add_column(heading, justify="right", min_width=3, no_wrap=True)
        for seat, row in enumerate(self.scene.scoreboard, 1):
            cells = [_cell(row, number) for number in rounds]
            style = "strike dim" if row.get("retired") else ""
            sheet.add_row(
                Text(f"#{seat} {row['name']}"), Text(str(row["score"]), "bold"), *cells, style=style
            )
        cut = f"A perfect cut (*) is {round['cut']} cards, for {-self.options['cutBonus']}."
        notes = (Text(note, "dim") for note in self._notes(round["number"]))
        return Group(
            self.heading(round), Text(f"{round['cards']} cards each. {cut}", "dim"), "", sheet, *notes
        )

    def _notes(self, last: int) -> Iterator[str]:
        """What the marks on the sheet mean."""
        rows = self.scene.scoreboard
        if late := [row["name"] for row in rows if row.get("given")]:
            yield f"~ marks a missed round, which counts as its highest points: {', '.join(late)}."
        if retired := [row["name"] for row in rows if row.get("retired")]:
            yield f"Stopped playing, and so placed last: {', '.join(retired)}."
        if any("uncounted" in row for row in rows):
            playing = [row for row in rows if not row.get("retired")]
            missing = [row["name"] for row in playing if row.get("uncounted", {}).get("points") is None]
            yield f"( ) Round {last} does not count until there are points for {', '.join(missing)}."

    def tell(self, event: Json) -> Text | str | None:
        who = self._name(event.get("playerID"))
        match event:
            case {"type": "recorded"}:
                return self._entry(event, who)
            case {"type": "round_ended", "round": number}:
                return f"{who} ended round {number}"
            case {"type": "ended_early", "rounds": rounds}:
                return f"{who} ended the game after {counted(rounds, 'round')}"
            case {"type": "arrived" | "came_back" as how}:
                came = "came late" if how == "arrived" else "came back"
                return f"{who} {came}, and gets the highest points of each round missed"
            case {"type": "retired"}:
                return f"{who} stopped playing"
            case {"type": "removed"}:
                return f"{who} was taken off the sheet"
        return super().tell(event)

    def _name(self, player: str | None) -> str:
        """The log has no name for a row that left the sheet before I came."""
        name = self.scene.name(player)
        listed = any(row["playerID"] == player for row in self.scene.scoreboard)
        return name if listed or name != player else "(a former player)"

    def _entry(self, event: Json, who: str) -> Text:
        name, deeds = self._name, []
        if "points" in event:
            deeds.append(f"entered {event['points']} for {who}")
        if event.get("cleared"):
            deeds.append(f"cleared {who}'s points")
        if "cutFrom" in event:
            deeds.append(f"moved the perfect cut from {name(event['cutFrom'])} to {who}")
        elif "perfectCut" in event:
            deeds.append(
                f"gave {who} the perfect cut" if event["perfectCut"] else f"gave {who} no perfect cut"
            )
        line = Text(f"{name(event['by'])} {' and '.join(deeds)} in round {event['round']}")
        if "melds" in event:
            line += Text.assemble(": ", self.cards(event["melds"], event["rest"], event["round"] + 2))
        if "waitsFor" in event:
            line.append(f". It counts once there are points for {', '.join(map(name, event['waitsFor']))}")
        return line

    def rules(self) -> list[str]:
        return [
            *self.house_rules(),
            "Whoever misses a round gets its highest points. Whoever stops playing is placed last.",
            "After an early finish, the last round counts only if everyone has points in it.",
        ]

    def hint(self) -> str:
        return "[WHO] POINTS or CARDS · cut [WHO] · next · fix ROUND … · help"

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
            case "clear", who:
                return self._record(who, round=round, clear=True)
            case "uncut", who:
                return self._record(who, round=round, perfectCut=False)
            case "cut", who:
                return self._give_cut(who, round)
        # A hand may end in a number too (hearts 4), and a name and points may look like a card (d 5).
        if hand := self._typed_hand(words, _WHOLE_HAND, round):
            return hand
        if words[-1].isdecimal():
            return self._record(words[:-1], round=round, points=int(words[-1]))
        return self._typed_hand(words, _LIKE_A_HAND, round)  # the host says what is wrong with it

    def _typed_hand(self, words: list[str], pattern: re.Pattern[str], round: int) -> Json | None:
        for split in range(len(words)):
            if pattern.match(cards := " ".join(words[split:])):
                return self._record(words[:split], round=round, cards=cards)
        return None

    def _give_cut(self, who: list[str], round: int) -> Json:
        move = self._record(who, round=round, perfectCut=True)
        if self.cutter(round) not in (None, move["message"].get("playerID", self.scene.me)):
            holder = self.scene.name(self.cutter(round))
            raise ValueError(
                f"{holder} has round {round}'s perfect cut. First type: fix {round} uncut {holder}"
            )
        return move

    def _record(self, who: list[str], **message: object) -> Json:
        player = {"playerID": self.scene.find(" ".join(who))} if who else {}
        return {"command": "RECORD", "message": {**player, **message}}


def _cell(row: Json, number: int) -> str:
    if number == len(row["rounds"]) and (entry := row.get("uncounted")):
        return f"({_points(entry['points'], entry['perfectCut'])})"
    points = row["rounds"][number - 1] if number <= len(row["rounds"]) else None
    return "~" * (number in row.get("given", ())) + _points(points, number in row["perfectCuts"])


def _points(points: int | None, cut: bool) -> str:
    return ("·" if points is None else str(points)) + "*" * cut
