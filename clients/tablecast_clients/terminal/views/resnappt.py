"""ReSnappt in the terminal."""

from typing import Any

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from tablecast_clients.terminal.scene import Json
from tablecast_clients.terminal.views.view import View, key
from tablecast_clients.terminal.views.wording import TIMEOUTS

_RUNES = {
    "a": "bright_white on red3",
    "b": "bright_white on dodger_blue2",
    "c": "bright_white on green4",
    "d": "black on gold1",
}
_EFFECTS = {
    "Guard": "no snapping",
    "Double": "scores double",
    "Prism": "{rune} matches all",
    "Ward": "{rune} matches none",
    "Blockade": "fills a slot",
    "Riposte": "flips a card",
    "Duplication": "shares points",
}
_SLOTS = 3
_ENDINGS = {"final_round": "Everyone has had their last turn", "passes": "Everyone has passed twice in a row"}
_RULES = (
    "You start each turn with three cards. Put any into free effect slots, where they hold for everyone.",
    "Then play one to the pile, or pass. If its rune matches the card under it, you earn its value.",
    "The others may then snap. On a match, the first earns half of the card's worth, rounded up.",
    "A wrong snap costs as much, unless the room has turned that off.",
    "Once the deck is empty, everyone has one last turn, and a snap earns the full worth.",
    "The game also ends when everyone has passed twice since a card was last played.",
    "The highest score wins.",
    TIMEOUTS,
)


def _effect(card: Json) -> Text:
    name, turns = card["effect"]["name"], card["effect"]["duration"]
    return Text.assemble(f"{name} {turns}", (": " + _EFFECTS.get(name, "").format(rune=card["rune"]), "dim"))


class ReSnappt(View):
    def draw(self, typed: str) -> RenderableType:
        public, choices = self.scene.public, self.choices()
        if not (top := public.get("pile/score")):
            return ""
        deck = f"{public['deck']} in the deck" if public.get("deck") else "Final Countdown: snaps pay 100%"
        table = Table.grid(padding=(0, 1))
        table.add_row(Text("Pile", "dim"), self.card(top), Text(deck, "dim"))
        under = public.get("pile/under")
        table.add_row(*((Text("Under it", "dim"), self.card(under)) if under else ()))
        table.add_row()
        effects = public.get("pile/effect", [])
        for slot in range(_SLOTS):
            cells = (self.card(effects[slot]), _effect(effects[slot])) if slot < len(effects) else (" ·",)
            table.add_row(Text("" if slot else "Effects", "dim"), *cells)
        table.add_row()
        for place, card in enumerate(self.scene.private.get("hand", ()), 1):
            words = Text(" ").join(key(word, typed) for word in (f"{place}", f"e{place}") if word in choices)
            table.add_row(words or Text("Hand" if place == 1 else "", "dim"), self.card(card), _effect(card))
        return Group(table, "", self._window())

    def _window(self) -> Text:
        public = self.scene.public
        if seconds := public.get("snap/timer"):
            call = (" SNAP? ", "bold black on gold1") if "snap" in self.choices() else ("Snap window", "dim")
            return Text.assemble(call, f" {'███' * seconds} {seconds}")
        winner = public.get("snap/winner")
        return Text(f"{self.scene.name(winner)} won the last snap." if winner else "", "dim")

    def tell(self, event: Json) -> Text | str | None:
        who = self.scene.name(event.get("playerID"))
        match event:
            case {"type": "played", "pile": "EFFECT", "card": card}:
                return f"{who} played {card['effect']['name']}"
            case {"type": "played", "card": card, "points": points}:
                earned = f" for {points}" if points else ""
                return Text.assemble(f"{who} played ", self.card(card), earned, self._sum(event, points > 0))
            case {"type": "snapped", "right": right, "points": points}:
                return Text.assemble(f"{who} snapped for {points}", self._sum(event, right))
            case {"type": "passed"}:
                return f"{who} passed" + (" with an empty hand" if event.get("emptyHand") else "")
            case {"type": "duplicated", "points": points}:
                return f"{who} also gets {points}, by Duplication"
            case {"type": "riposte", "card": card}:
                return Text.assemble("Riposte turned up ", self.card(card))
            case {"type": "expired", "card": card}:
                return f"{card['effect']['name']} ran out"
            case {"type": "final_round"}:
                return "The final round begins"
            case {"type": "game_ended", "reason": reason}:
                return _ENDINGS.get(reason, "")
            case {"type": "drew" | "window_opened" | "window_closed"}:
                return ""
        return None

    def _sum(self, event: Json, matched: bool) -> Text:
        """Why a card or a snap earned what it did, such as ". b6 matched b3: 6 × 2 (Double) = 12"."""
        if "under" not in event:  # a game from an earlier release
            return Text()
        verb = " matched " if matched else " did not match "
        text = Text.assemble(". ", self.card(event["card"]), verb, self.card(event["under"]))
        if effect := event.get("effect"):
            text.append(f" ({effect['effect']['name']} on {effect['rune']})")
        steps = " × 2 (Double)" * event["doubles"]
        if event.get("halved"):
            steps += " ÷ 2 (snap" + (", rounded up)" if event["card"]["value"] % 2 and not steps else ")")
        if steps and event["points"]:
            text.append(f": {event['card']['value']}{steps} = {abs(event['points'])}")
        return text

    def rules(self) -> list[str]:
        effects = (f"{name}: {meaning.format(rune='its rune')}." for name, meaning in _EFFECTS.items())
        return [*_RULES, *effects]

    def choices(self) -> dict[str, Json]:
        hand, move = self.scene.private.get("hand", ()), self.scene.move
        plays = {
            f"{letter}{place}": move("PLAY", card=card["index"], pile=pile)
            for letter, pile in (("", "SCORE"), ("e", "EFFECT"))
            for place, card in enumerate(hand, 1)
        }
        offers = {**plays, "pass": move("PASS"), "snap": move("SNAP")}
        return {word: offer for word, offer in offers.items() if offer}

    def hint(self) -> str:
        choices = self.choices()
        if "snap" in choices:
            return "Press the space bar if the top two cards match."
        effect = "e1 plays it as an effect, " if "e1" in choices else ""
        return f"1 plays your first card to the pile, {effect}pass plays none." if choices else ""

    def card(self, card: Any) -> Text:
        return Text.assemble((f" {card['rune']}{card['value']} ", f"bold {_RUNES.get(card['rune'], '')}"))
