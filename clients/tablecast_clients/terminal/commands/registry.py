"""The table of the terminal's commands, and what each of them is given."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from rich.console import RenderableType

from tablecast_clients.client import Client
from tablecast_clients.terminal.preferences import Preferences
from tablecast_clients.terminal.scene import Json, Scene, shown

Outcome = RenderableType | None  # a str is a notice of one line, and anything else is a page
Handler = TypeVar("Handler", bound=Callable[..., Outcome])


class Question(Exception):
    """The command needs a yes or a no. It is run again with the answer."""


@dataclass(frozen=True)
class Context:
    client: Client
    scene: Scene
    preferences: Preferences
    interactive: bool  # a person is typing, and not a script
    answer: bool | None = None

    def ask(self, question: str, in_a_script: bool | None = None) -> bool:
        """The answer to a question. A script is asked only if the question has no answer `in_a_script`."""
        if self.answer is not None:
            return self.answer
        if in_a_script is not None and not self.interactive:
            return in_a_script
        raise Question(f"{question} Type yes or no.")

    def send(self, command: str, /, **message: Any) -> None:
        """Sends a command, without the keys whose value is None."""
        self.client.send(command, **{name: value for name, value in message.items() if value is not None})

    def read(self, command: str, /, **message: Any) -> Json:
        reply: Json = shown(read(self.client, command, **message))
        return reply


def read(client: Client, command: str, /, **message: Any) -> Json:
    """The reply to a command that only reads."""
    # A game's own move wins over a host's command of the same name. With this `seq`, such a move is stale.
    return client.play({"command": command, "message": message, "seq": 0})


@dataclass(frozen=True)
class Command:
    usage: str
    meaning: str
    group: str
    handler: Callable[..., Outcome]

    def arguments(self, text: str) -> list[str] | None:
        """The handler's arguments, of which the last takes the rest of the line; None if they do not fit."""
        parameters = list(inspect.signature(self.handler).parameters.values())[1:]
        words = text.split(maxsplit=max(len(parameters) - 1, 0))
        required = sum(each.default is each.empty for each in parameters)
        return words if required <= len(words) <= len(parameters) else None


COMMANDS: dict[str, Command] = {}


def command(group: str, usage: str, meaning: str) -> Callable[[Handler], Handler]:
    """Adds a command under the first word of its `usage`."""

    def add(handler: Handler) -> Handler:
        COMMANDS[usage.split()[0]] = Command(usage, meaning, group, handler)
        return handler

    return add
