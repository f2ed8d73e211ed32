"""`tablecast play` and `tablecast watch`."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tablecast.errors import UserError

_LOCAL = "http://127.0.0.1:8080"
Url = Annotated[str, Option(help="The host's http:// address, or an mqtt:// or ws:// URL.")]
Plain = Annotated[bool, Option("--plain", help="Print line by line, as for a screen reader.")]
Prefix = Annotated[str, Option(help="The topic prefix behind an mqtt:// or ws:// URL.")]
IdentityFile = Annotated[
    Path | None, Option(help="The file of my id and secret.", show_default="~/.config/tablecast/HOST.json")
]


def play(
    what: Annotated[
        str | None, Argument(metavar="[GAME|CODE|LINK]", help="A game, a room to join, or a login link.")
    ] = None,
    url: Url = _LOCAL,
    name: Annotated[str | None, Option(help="The name that others see. The host remembers it.")] = None,
    create: Annotated[bool, Option("--create", help="Make a room for friends, not a quick match.")] = False,
    bots: Annotated[int, Option(min=0, help="Play against this many bots.")] = 0,
    hard: Annotated[bool, Option("--hard", help="Make them hard bots.")] = False,
    option: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="An option of the new room. May be repeated.")
    ] = None,
    key: Annotated[str | None, Option(help="The key that locks the new room, or opens this one.")] = None,
    identity: IdentityFile = None,
    plain: Plain = False,
    topic_prefix: Prefix = "",
) -> None:
    """Play in the terminal."""
    from tablecast_clients.terminal import app

    with _one_line_errors():
        wish = app.Wish(what, name, create, bots, hard, option or [], key)
        app.play(url, topic_prefix, identity, wish, plain)


def watch(
    room: Annotated[
        str | None, Argument(metavar="[CODE|LINK]", help="The room. Without one: the list of rooms.")
    ] = None,
    url: Url = _LOCAL,
    identity: IdentityFile = None,
    plain: Plain = False,
    topic_prefix: Prefix = "",
) -> None:
    """Watch a room, or the list of rooms, as an observer."""
    from tablecast_clients.terminal import app

    with _one_line_errors():
        app.watch(url, topic_prefix, identity, room, plain)


@contextlib.contextmanager
def _one_line_errors() -> Iterator[None]:
    from tablecast_clients import Refused
    from tablecast_clients.terminal.text import clean

    try:
        yield
    except (Refused, OSError, ValueError) as error:
        raise UserError(clean(error)) from error
