"""A room's events and chat, as lines to read."""

from collections import deque
from string import Formatter

from rich.text import Text

from tablecast_clients.client import Client
from tablecast_clients.terminal.scene import Json, Scene
from tablecast_clients.terminal.text import cleaned
from tablecast_clients.terminal.views import view_of
from tablecast_clients.terminal.views.view import plain

_LINES = 60
# For each event, the first sentence whose facts it has. An empty one keeps it quiet.
_SENTENCES = {
    "created": ["{who} made the room", ""],
    "joined": ["{who} joined"],
    "left": ["{who} left"],
    "watching": ["{who} is watching"],
    "ready": ["{who} is ready"],
    "kicked": ["{who} was removed"],
    "owner": ["{who} owns the room", ""],
    "renamed": [""],
    "presence": [""],
    "started": ["The game began"],
    "finished": ["The game is over"],
    "abandoned": ["The game was abandoned"],
    "timeout": ["{who} ran out of time"],
    "played": [
        "{who} played {card} for {points}",
        "{who} played {effect}",
        "{who} discarded {discard}",
        "{who} played {card}",
    ],
    "drew": ["{who} took {card}", ""],
    "passed": ["{who} passed"],
    "snapped": ["{who} snapped for {points}"],
    "duplicated": ["{who} shares {points}"],
    "riposte": ["Riposte turned up {card}"],
    "expired": ["{effect} ran out"],
    "window_opened": [""],
    "window_closed": [""],
    "final_round": ["The final round begins"],
    "round_began": ["Round {round} begins"],
    "round_ended": ["{winner} won round {round}", "Round {round} is over"],
    "perfect_cut": ["{who} cut perfectly"],
    "went_out": ["{who} went out"],
    "refilled": ["The discards were shuffled"],
    "recorded": ["{by} entered {points} for {who} in round {round}", "{by} changed the cut of round {round}"],
}


class News:
    """`events` holds only the last change, so `collect` must see each message as it comes."""

    def __init__(self) -> None:
        self._items: deque[tuple[int, Json]] = deque(maxlen=_LINES)
        self._count = 0
        self._code: str | None = None
        self._seq = -1
        self._chat: Json | None = None

    def collect(self, client: Client, code: str | None) -> None:
        if code is None:
            return
        if code != self._code:
            self._code, self._seq = code, -1
            self._items.clear()
        change = client.topic(f"rooms/{code}/events")
        if change and change["seq"] != self._seq:
            self._seq = change["seq"]
            self._add(*change["events"])
        if (chat := client.chat) and chat[-1] is not self._chat:
            self._chat = chat[-1]
            self._add({**self._chat, "type": "chat"})

    def _add(self, *items: Json) -> None:
        for item in items:
            self._count += 1
            self._items.append((self._count, cleaned(item)))

    def lines(self, scene: Scene, after: int = 0) -> dict[int, Text]:
        """The lines by their rising numbers."""
        items = self._items.copy() if scene.room.get("code") == self._code else ()
        return {number: line for number, item in items if number > after and (line := _tell(item, scene))}


def _tell(event: Json, scene: Scene) -> Text:
    if event["type"] == "chat":
        return Text.assemble((f"{event['name']}: ", "bold magenta"), (event["text"], "magenta"))
    facts: dict[str, str | Text] = {name: plain(value) for name, value in event.items() if value is not None}
    for fact, key in ("who", "playerID"), ("by", "by"), ("winner", "winner"):
        if isinstance(event.get(key), str):
            facts[fact] = scene.name(event[key])
    if card := event.get("card"):
        facts["card"] = view_of(scene).card(card)
        if isinstance(card, dict) and isinstance(card.get("effect"), dict) and event.get("pile") != "SCORE":
            facts["effect"] = plain(card["effect"].get("name"))
        if event.get("pile") == "DISCARD":
            facts["discard"] = facts["card"]
        if not event.get("points"):
            facts.pop("points", None)
    for sentence in _SENTENCES.get(event["type"], ()):
        parts = [(words, fact) for words, fact, _, _ in Formatter().parse(sentence)]
        if all(fact in facts for _, fact in parts if fact):
            return Text.assemble(
                *(part for words, fact in parts for part in (words, facts.get(fact or "", "")))
            )
    rest = {name: value for name, value in event.items() if name not in ("type", "playerID")}
    return Text(f"{facts.get('who', '')} {event['type'].replace('_', ' ')} {plain(rest)}".strip())
