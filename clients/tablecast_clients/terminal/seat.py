"""A person's place at the host: the connection, what they see, and the outcome of what they typed."""

import threading

from rich.console import RenderableType

from tablecast_clients.client import Client, Refused
from tablecast_clients.terminal import commands
from tablecast_clients.terminal.identity import Identity
from tablecast_clients.terminal.news import News
from tablecast_clients.terminal.scene import Scene, capture
from tablecast_clients.terminal.text import clean


class Seat:
    """A player's, or without an identity an observer's."""

    def __init__(self, address: str, prefix: str, identity: Identity | None) -> None:
        self.changed = threading.Event()
        self.news = News()
        self.notice = ""
        self.page: RenderableType | None = None
        self.done = False
        self._watched: str | None = None
        self._open = False
        login = (identity.session, identity.secret) if identity else ()
        self.client = Client(address, *login, prefix=prefix, on_change=self._heard)
        self._open = True
        self.client.follow("games/+", "rooms/+")

    def scene(self) -> Scene | None:
        return capture(self.client, self._watched)

    def watch(self, room: str) -> None:
        code = commands.room_code(room)
        if not self.client.topic(f"rooms/{code}"):
            raise ValueError(f"There is no room {code}.")
        self._watched = code
        self.client.follow(f"rooms/{code}/#")

    def enter(self, line: str) -> None:
        """Does what the line says, and leaves a page or a notice."""
        self.notice, self.page = "", None
        word = line.strip().lower()
        try:
            if word in ("quit", "exit", "q"):
                self.done = True
            elif not word:
                pass
            elif self.client.session is None and word == "back":
                self._watched = None
            elif self.client.session is None:
                self.watch(line)
            else:
                self.page = commands.obey(self.client, self.client.wait(self.scene), line)
        except (Refused, ValueError, OSError) as error:
            self.notice = clean(error)
        self.changed.set()

    def _heard(self) -> None:
        if self._open:
            self.news.collect(self.client, self._watched or self.client.room)
        self.changed.set()
