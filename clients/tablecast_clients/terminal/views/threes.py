from collections.abc import Sequence
from typing import Any

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from tablecast_clients.terminal.scene import Json
from tablecast_clients.terminal.views.view import View

RANKS = dict(enumerate(["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"], 1))
_SUITS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}


def _word(card: Json) -> str:
    return f"{RANKS[card['rank']]}{card['suit']}".lower()


class Threes(View):
    def draw(self, typed: str) -> RenderableType:
        public, melds = self.scene.public, self.scene.private.get("melds")
        if not (round := public.get("round")):
            return ""
        lines: list[RenderableType] = [self.heading(round), ""]
        if self.scene.playing:
            top = self._face(card, round["wild"]) if (card := public.get("pile/discard")) else "empty"
            lines.append(Text.assemble(("Pile ", "dim"), top, (f"  {public.get('deck')} in the deck", "dim")))
            if out := public.get("out"):
                lines.append(Text(f"{self.scene.name(out)} went out: one last turn each.", "bold yellow"))
            if melds:
                *groups, rest = self._hand()
                lines += ["", Text(f"Your hand, which would score {melds['points']}", "dim")]
                lines.append(self._cards(groups, rest, round["wild"], typed.lower()))
            lines.append("")
        if result := public.get("result"):
            hands = Table.grid(padding=(0, 1))
            hands.add_column(max_width=10, no_wrap=True)
            hands.add_column(justify="right")
            for hand in result["hands"]:
                cards = self._cards(hand["melds"], hand["rest"], result["round"] + 2)
                hands.add_row(self.scene.name(hand["playerID"]), str(hand["points"]), cards)
            lines += [Text(f"Round {result['round']} ended with", "dim"), hands]
        return Group(*lines)

    def heading(self, round: Json) -> Text:
        wild = (f"{RANKS[round['wild']]}s are wild", "bold")
        return Text.assemble(
            f"Round {round['number']}: ", wild, f", {self.scene.name(round['dealer'])} deals"
        )

    def _hand(self) -> list[list[Json]]:
        """My melds, and last the rest."""
        cards = {card["index"]: card for card in self.scene.private.get("hand", ())}
        best = self.scene.private.get("melds") or {"melds": [], "rest": list(cards)}
        return [
            [cards[index] for index in group if index in cards] for group in (*best["melds"], best["rest"])
        ]

    def _cards(self, melds: Sequence[list[Json]], rest: list[Json], wild: int, typed: str = "") -> Text:
        def row(cards: list[Json]) -> Text:
            return Text(" ").join(self._face(card, wild, _word(card) == typed) for card in cards)

        return Text(" ").join([*(Text.assemble("[", row(meld), "]") for meld in melds), row(rest)])

    def _face(self, card: Json, wild: int | None, picked: bool = False) -> Text:
        ink = "red3" if card["suit"] in "DH" else "grey0"
        paper = "bright_cyan underline" if picked else "gold1" if card["rank"] == wild else "grey93"
        face = RANKS[card["rank"]] + _SUITS[card["suit"]] + ("*" if card["rank"] == wild else "")
        return Text.assemble((face, f"bold {ink} on {paper}"))

    def choices(self) -> dict[str, Json]:
        move = self.scene.move
        offers = {"deck": move("DRAW", pile="DECK"), "pile": move("DRAW", pile="DISCARD")}
        # Of two equal cards, the later is the unmelded one.
        for card in (card for group in self._hand() for card in group):
            offers[_word(card)] = move("PLAY", card=card["index"], pile="DISCARD")
        return {word: offer for word, offer in offers.items() if offer}

    def interpret(self, line: str) -> Json | None:
        return super().interpret({"d": "deck", "p": "pile"}.get(line.lower(), line))

    def hint(self) -> str:
        choices = self.choices()
        if "deck" in choices:
            return "Draw: type d for the deck, or p for the pile."
        return (
            f"Discard: type a card, such as {[*choices][-1]}, or pick it with the arrows." if choices else ""
        )

    def card(self, card: Any) -> Text:
        return self._face(card, None)
