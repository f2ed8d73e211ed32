"""What the host needs of a broker, and what it hears from one."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Protocol

from tablecast.core.topics.views import Publication


class LoginTaken(Exception):
    """The broker has a user of that name that is not one of ours."""


class Listener(Protocol):
    """The host. Every call is made on its event loop."""

    def command(self, session_id: str, payload: bytes) -> None:
        """A message on `sessions/{session_id}/command`."""

    def connected(self, session_id: str) -> None: ...

    def disconnected(self, session_id: str) -> None: ...

    def resync(self, leftovers: Iterable[str]) -> None:
        """The broker may lack any retained topic. Those of `leftovers` that are not current get cleared."""


class Link(ABC):
    sees_connections: bool  # False: it never calls `connected` or `disconnected`, and presence rests on AWAY

    @abstractmethod
    async def open(self, listener: Listener, will: Publication) -> None:
        """Calls `listener.resync` now and after every reconnection. `will` says that this host is gone."""

    @abstractmethod
    def publish(self, publications: Sequence[Publication]) -> None:
        """In order, without waiting."""

    @abstractmethod
    async def close(self) -> None:
        """Sends what is still unsent. It is safe to call after a failed `open`."""

    @abstractmethod
    async def register(self, session_id: str, secret: str) -> None:
        """Lets an account that the store has accepted log in. Raises Unavailable or LoginTaken."""

    @property
    @abstractmethod
    def location(self) -> str:
        """The broker's URL, for the operator, without credentials."""

    @property
    @abstractmethod
    def up(self) -> bool:
        """Whether commands can reach the host."""
