"""Threes online in the terminal, and what the scorekeeper shares with it."""

from collections.abc import Sequence
from typing import Any

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from tablecast_clients.terminal.scene import Json
from tablecast_clients.terminal.views.view import View
from tablecast_clients.terminal.views.wording import TIMEOUTS, counted

RANKS = dict(enumerate(["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"], 1))
_SUITS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
_JOKER = 0  # its rank
# A room from an earlier release has none of these options.
_STANDARD: Json = {"rounds": 11, "acePoints": 1, "jokers": 0, "cutBonus": 20}


def _word(card: Json) -> str:
    return "joker" if card["rank"] == _JOKER else f"{RANKS[card['rank']]}{card['suit']}".lower()


class Threes(View):
    @property
    def options(self) -> Json:
        return {**_STANDARD, **self.scene.room.get("options", {})}

    def draw(self, typed: str) -> RenderableType:
        public, melds = self.scene.public, self.scene.private.get("melds")
        if not (round := public.get("round")):
            return ""
        lines: list[RenderableType] = [self.heading(round)]
        if cutter := self.cutter(round["number"]):
            lines.append(Text(f"{self._cut(cutter, round['number'])}, already in the score.", "yellow"))
        lines.append("")
        if self.scene.playing:
            top = self._face(card, round["wild"]) if (card := public.get("pile/discard")) else "empty"
            lines.append(Text.assemble(("Pile ", "dim"), top, (f"  {public.get('deck')} in the deck", "dim")))
            if out := public.get("out"):
                lines.append(Text(f"{self.scene.name(out)} went out: one last turn each.", "bold yellow"))
            if melds:
                *groups, rest = self._hand()
                lines += ["", Text(f"Your hand, which would score {melds['points']}", "dim")]
                lines.append(self.cards(groups, rest, round["wild"], typed.lower()))
            lines.append("")
        if result := public.get("result"):
            hands = Table.grid(padding=(0, 1))
            hands.add_column(max_width=10, no_wrap=True)
            hands.add_column(justify="right")
            for hand in result["hands"]:
                cards = self.cards(hand["melds"], hand["rest"], result["round"] + 2)
                hands.add_row(self.scene.name(hand["playerID"]), str(hand["points"]), cards)
            lines += [Text(self._ending(result), "dim"), hands]
        return Group(*lines)

    def _ending(self, result: Json) -> str:
        if "out" in result:
            return f"Round {result['round']} ended after {self.scene.name(result['out'])} went out"
        stopped = all(hand["rest"] for hand in result["hands"])
        return f"Round {result['round']} ended " + ("at the limit of 30 turns each" if stopped else "with")

    def cutter(self, number: int) -> str | None:
        """The playerID that has that round's perfect cut."""
        return next((row["playerID"] for row in self.scene.scoreboard if number in row["perfectCuts"]), None)

    def _cut(self, player: str, number: int) -> str:
        return f"{self.scene.name(player)} cut perfectly for round {number}: {-self.options['cutBonus']}"

    def tell(self, event: Json) -> Text | str | None:
        who = self.scene.name(event.get("playerID"))
        match event:
            case {"type": "drew", "card": card}:
                return Text.assemble(f"{who} took ", self.card(card))
            case {"type": "drew"}:
                return ""
            case {"type": "played", "card": card}:
                return Text.assemble(f"{who} discarded ", self.card(card))
            case {"type": "went_out"}:
                return f"{who} went out"
            case {"type": "refilled"}:
                return "The discards were shuffled into a new deck"
            case {"type": "perfect_cut", "playerID": player, "round": number}:
                return self._cut(player, number)
            case {"type": "round_began", "round": number}:
                return f"Round {number} begins"
            case {"type": "round_ended", "round": number, "points": scored}:
                points = ", ".join(f"{self.scene.name(player)} {each}" for player, each in scored.items())
                return f"Round {number} is over: {points}"
        return None

    def rules(self) -> list[str]:
        return [*self.house_rules(), "A round stops after 30 turns each, even if nobody is out.", TIMEOUTS]

    def house_rules(self) -> list[str]:
        options = self.options
        face, wild = options.get("facePoints"), options.get("wildPoints")
        costs = [
            f"an ace costs {options['acePoints']}",
            "J, Q and K cost " + ("11, 12 and 13" if face is None else f"{face} each"),
            *([] if wild is None else [f"a wild costs {wild}"]),
            *([f"a joker costs {options['jokerPoints']}"] if options["jokers"] else []),
        ]
        jokers = f" The pack has {counted(options['jokers'], 'joker')}, always wild." * bool(
            options["jokers"]
        )
        aces = "Aces are high or low: Q, K, A is a run." if options.get("acesHigh") else "Aces are only low."
        return [
            f"The lowest total after {counted(options['rounds'], 'round')} wins.",
            f"Round 1 has three cards each and 3s wild, round 2 four cards and 4s wild, and so on.{jokers}",
            "Draw a card, then discard one. Meld your whole hand to go out; the others get one more turn.",
            f"A meld is three or more cards: of one rank, or a run in one suit. {aces}",
            f"Outside a meld, 2 to 10 cost their number; {'; '.join(costs)}.",
            f"A dealer who cuts exactly the cards for the deal gets {options['cutBonus']} points off.",
        ]

    def heading(self, round: Json) -> Text:
        wild = (f"{RANKS[round['wild']]}s{' and jokers' * bool(self.options['jokers'])} are wild", "bold")
        number, dealer = f"{round['number']} of {self.options['rounds']}", self.scene.name(round["dealer"])
        return Text.assemble(f"Round {number}: ", wild, f", {dealer} deals")

    def _hand(self) -> list[list[Json]]:
        """My melds, and last the rest."""
        cards = {card["index"]: card for card in self.scene.private.get("hand", ())}
        best = self.scene.private.get("melds") or {"melds": [], "rest": list(cards)}
        return [
            [cards[index] for index in group if index in cards] for group in (*best["melds"], best["rest"])
        ]

    def cards(self, melds: Sequence[list[Json]], rest: list[Json], wild: int, typed: str = "") -> Text:
        def row(cards: list[Json]) -> Text:
            return Text(" ").join(self._face(card, wild, _word(card) == typed) for card in cards)

        return Text(" ").join([*(Text.assemble("[", row(meld), "]") for meld in melds), row(rest)])

    def _face(self, card: Json, wild: int | None, picked: bool = False) -> Text:
        ink = "red3" if card["suit"] in "DH" else "grey0"
        is_wild = card["rank"] in (wild, _JOKER)
        paper = "bright_cyan underline" if picked else "gold1" if is_wild else "grey93"
        face = "Joker" if card["rank"] == _JOKER else RANKS[card["rank"]] + _SUITS[card["suit"]]
        return Text.assemble((face + "*" * is_wild, f"bold {ink} on {paper}"))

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
