"""Talking to others, and my own account."""

from functools import partial

from rich.text import Text

from tablecast_clients.terminal.commands.registry import Context, Outcome, command
from tablecast_clients.terminal.commands.words import typed_settings
from tablecast_clients.terminal.tables import table
from tablecast_clients.terminal.text import cleaned
from tablecast_clients.terminal.views.view import plain

_people = partial(command, "Others and me")
_IN_EVERY_REPLY = ("id", "command", "ok", "room", "seq")


class Erased(Exception):
    """My account is gone, so the program ends."""


@_people("say TEXT", "Chat")
def _say(context: Context, text: str) -> None:
    context.send("SAY", text=text)


@_people("mute [WHO]", "Hide someone's chat on this device; without a name, list the muted")
def _mute(context: Context, who: str | None = None) -> Outcome:
    preferences = context.preferences
    if who is None:
        return f"Muted: {', '.join(preferences.muted.values()) or 'nobody'}."
    player = context.scene.find_anyone(who)
    preferences.muted[player] = name = context.scene.name(player)
    preferences.save()
    return f"{name} is muted. To hear them again, type: unmute {name}"


@_people("unmute WHO", "Show their chat again")
def _unmute(context: Context, who: str) -> Outcome:
    preferences = context.preferences
    muted = [{"playerID": player, "name": name} for player, name in preferences.muted.items()]
    name = preferences.muted.pop(context.scene.find_anyone(who, muted), None)
    preferences.save()
    return f"{name} is no longer muted." if name else f"{who} was not muted."


@_people("report WHO[: REASON]", "Tell the host's operators, with that player's last lines of chat")
def _report(context: Context, text: str) -> Outcome:
    who, _, reason = text.partition(":")
    player = context.scene.find_anyone(who.strip())
    context.send("REPORT", playerID=player, reason=reason.strip() or None)
    return f"The operators have your report about {context.scene.name(player)}."


@_people("name NAME", "Change my name")
def _name(context: Context, name: str) -> None:
    context.send("HELLO", name=name)


@_people("whoami", "My id and secret")
def _whoami(context: Context) -> Outcome:
    login = [("Id", str(context.client.session)), ("Secret", context.client.secret)]
    return table([*login, ("", Text("Whoever has both can play as you.", "dim"))])


@_people("erase me", "Remove my account, ratings and name from this host, for good")
def _erase(context: Context, whom: str) -> Outcome:
    if whom.lower() != "me":
        raise ValueError("You can erase only yourself. Type: erase me")
    if not context.ask("Erase your account, your ratings and your name from all games? It cannot be undone."):
        return "Nothing was erased."
    context.send("ERASE")
    raise Erased


@_people("send COMMAND [NAME=VALUE…]", 'Any other command, and its reply: send SAY text="good game"')
def _send(context: Context, name: str, pairs: str = "") -> Outcome:
    reply = cleaned(context.client.send(name, **typed_settings(pairs)))
    rows = [
        (Text(key, "dim"), Text(plain(item), overflow="fold"))
        for key, value in reply.items()
        if key not in _IN_EVERY_REPLY
        for item in (value if isinstance(value, list) and value else [value])
    ]
    return table(rows) if rows else None
