"""An event, as a line to read."""

from string import Formatter

from rich.text import Text

from tablecast_clients.terminal.scene import Json, Scene
from tablecast_clients.terminal.views import view_of
from tablecast_clients.terminal.views.view import plain

# For each of the host's events, the first sentence whose facts it has. An empty one keeps it quiet.
_SENTENCES = {
    "created": ["{who} made the room", ""],
    "joined": ["{who} joined"],
    "left": ["{who} left"],
    "watching": ["{who} is watching"],
    "ready": ["{who} is ready"],
    "kicked": ["{who} was removed"],
    "owner": ["{who} owns the room", ""],
    "renamed": ["The room is now called {name}"],
    "presence": [""],
    "gone": ["{who} is gone"],
    "stood_in": ["{by} asked a bot to stand in for {who}", "A bot stands in for {who}"],
    "returned": ["{who} is back, and has the seat again"],
    "claimed": ["{who} claimed the win"],
    "ordered": ["The order of the seats changed"],
    "took_row": ["{who} took over a row"],
    "fault": ["The game has a fault, and cannot go on"],
    "closed": ["An operator closed the room: {reason}", "An operator closed the room"],
    "started": ["The game began"],
    "finished": ["The game is over"],
    "abandoned": ["The game was abandoned"],
    "timeout": ["{who} ran out of time", "Time ran out"],
    "resumed": ["The host was held up, so the turn has its full time again"],
    "erased": ["A player's account was erased"],
    "pause_ended": [""],
    "woke": [""],
    "clock_set": [""],
    "moved": ["{who} moved", ""],
}
_UNDONE = {
    "NEXT_ROUND": "the end of the round",
    "FINISH": "the end of the game",
    "ARRIVE": "an arrival",
    "RETIRE": "going home",
    "COME_BACK": "coming back",
    "REMOVE": "the removal of a guest",
    "TAKE_ROW": "the handing over of a row",
}


def tell(event: Json, scene: Scene) -> Text:
    """The game's own words if it has any, else ours, else the bare facts."""
    # A game without a table may have a fact called `text` that is no sentence.
    if scene.game.get("table") and isinstance(event.get("text"), str):
        return Text(event["text"])
    if (own := view_of(scene).tell(event)) is not None:
        return Text.assemble(own)
    who = scene.name(event.get("playerID"))
    match event:
        case {"type": "locked", "locked": bool(locked)}:
            return Text("The room has a new key" if locked else "The room needs no key now")
        case {"type": "renamed", "playerID": str(), "name": str(name)}:
            return Text(f"A player is now called {name}")
        case {"type": "booked", "booked": bool(booked)}:
            return Text(f"{who} {'booked' if booked else 'gave up'} a seat in the next game")
        case {"type": "turned_over", "summary": list(rows)}:  # the next game may have begun already
            places = ", ".join(f"{row['rank']}. {row['name']} {row['score']}" for row in rows)
            return Text(f"The result: {places}", "bold green")
        case {"type": "turned_over"}:
            return Text()
        case {"type": "undone", "events": list()}:
            return Text.assemble(f"{who} undid: ", undone(event, scene))
    return _from_the_table(event, scene)


def undone(step: Json, scene: Scene) -> Text:
    """What an undo takes back, from the `undo` topic or the event `undone`."""
    command = step.get("command", "")  # only a score sheet's step has one
    if command in ("NEXT_ROUND", "FINISH"):
        return Text(_UNDONE[command])
    lines = [line for event in step["events"] if (line := tell(event, scene))]
    return lines[0] if lines else Text(_UNDONE.get(command, "the last move"))


def _from_the_table(event: Json, scene: Scene) -> Text:
    facts = _facts(event, scene)
    for sentence in _SENTENCES.get(event["type"], ()):
        if all(fact in facts for _, fact, _, _ in Formatter().parse(sentence) if fact):
            return Text(sentence.format_map(facts))
    rest = {name: value for name, value in event.items() if name not in ("type", "playerID")}
    return Text(f"{facts.get('who', '')} {event['type'].replace('_', ' ')} {plain(rest)}".strip())


def _facts(event: Json, scene: Scene) -> dict[str, str]:
    facts = {name: plain(value) for name, value in event.items() if value is not None}
    for fact, key in ("who", "playerID"), ("by", "by"):
        if isinstance(event.get(key), str):
            facts[fact] = scene.name(event[key])
    return facts
