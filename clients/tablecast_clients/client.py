"""A blocking client on paho-mqtt: the present state of a session and its room, and commands with replies."""

import json
import re
import secrets
import socket
import ssl
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeVar

import paho.mqtt.client as mqtt
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from tablecast_clients.address import locate

T = TypeVar("T")

_RESEND_SECONDS = 2.0
_UNAVAILABLE_SECONDS = 0.5
_KEEPALIVE_SECONDS = 15
_CHAT_LINES = 100
# These carry bare text, which may look like JSON: a player can be called 42.
_TEXT_TOPICS = ("/status", "/turn", "/out", "/snap/winner")


class Refused(Exception):
    """The host refused a command, which changed nothing. `code` is one of the contract's error codes."""

    def __init__(self, reply: dict[str, Any]) -> None:
        super().__init__(reply["error"]["message"])
        self.code: str = reply["error"]["code"]
        self.reply = reply


@dataclass
class _Pending:
    payload: str
    due: float = 0.0  # when to send it, or send it again
    reply: dict[str, Any] | None = None


class Client:
    """One connection to a host, as the player `session` or, without one, as an observer.

    `address` is the host's http(s):// address, or a broker's mqtt(s):// or ws(s):// URL with its `prefix`.
    The first connection registers the session; without a `secret` it gets a random one.
    The network runs on a thread of its own, which also calls `on_change`. Any thread may use the client.
    """

    def __init__(
        self,
        address: str,
        session: str | None = None,
        secret: str | None = None,
        *,
        prefix: str = "",
        tls: ssl.SSLContext | None = None,
        timeout: float = 30.0,
        on_change: Callable[[], None] | None = None,
    ) -> None:
        if session is not None and not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", session):
            raise ValueError("A session id is 1 to 64 letters, digits, hyphens or underscores.")
        if secret is not None and len(secret.encode()) < 16:
            raise ValueError("A secret has 16 bytes or more.")
        self.session = session
        self.secret = secret or secrets.token_urlsafe(24)
        self.timeout = timeout
        self._on_change = on_change
        self._changed = threading.Condition()
        self._topics: dict[str, Any] = {}
        self._chat: deque[dict[str, Any]] = deque(maxlen=_CHAT_LINES)
        self._pending: dict[str, _Pending] = {}
        self._mine = f"sessions/{session}"
        self._followed = {f"{self._mine}/#"} if session else set()
        self._room: str | None = None
        self._online = False
        self._fence: int | None = None
        self._failure: OSError | None = None
        self._endpoint = locate(address, prefix=prefix, tls=tls)
        if session:
            self._endpoint.register(session, self.secret, tls)
        self._mqtt = self._make_mqtt()
        self._connect()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Disconnects. A seat in a running game is kept."""
        with self._changed:
            if self._online and self._tells_presence:
                self._publish("AWAY")
            self._online = False
            self._failure = self._failure or ConnectionError("The client is closed.")
            self._changed.notify_all()
        self._mqtt.disconnect()
        self._mqtt.loop_stop()

    # Commands

    def send(self, command: str, /, **message: Any) -> dict[str, Any]:
        """Sends a command and returns its reply: `send("JOIN", room="K7M2QX")`. Raises Refused."""
        return self.play({"command": command, "message": message})

    def play(self, move: Mapping[str, Any]) -> dict[str, Any]:
        """As `send`, for a whole command such as one of `moves`.

        It is sent again under one `id` until the host answers, so it has its effect once. After a
        TimeoutError the outcome is unknown: give the command an `id` of your own to be able to ask again.
        """
        if not self.session:
            raise PermissionError("An observer sends no commands. Connect with a session id.")
        command = {"id": secrets.token_urlsafe(9), **move}
        key, pending = str(command["id"]), _Pending(json.dumps(command, separators=(",", ":")))
        deadline = time.monotonic() + self.timeout
        with self._changed:
            self._pending[key] = pending
            try:
                while pending.reply is None or not (self.connected or self._failure):
                    now = time.monotonic()
                    if now >= deadline and pending.reply is not None:
                        break
                    if now >= deadline:
                        raise TimeoutError(f"No answer to {move.get('command')} in {self.timeout:g} s.")
                    if now >= pending.due:
                        pending.due = now + _RESEND_SECONDS
                        if self._online and pending.reply is None:
                            self._publish(pending.payload)
                    self._sleep(min(deadline, pending.due) - now)
            finally:
                self._pending.pop(key, None)
        if not pending.reply["ok"]:
            raise Refused(pending.reply)
        return pending.reply

    # State

    @property
    def connected(self) -> bool:
        """Whether the client is online and has caught up with all that it follows."""
        return self._online and self._fence is None

    @property
    def room(self) -> str | None:
        """The code of the room that the session attends."""
        return self._room

    @property
    def status(self) -> str | None:
        """LOBBY, WAIT, TURN, SNAP, WATCH or OVER; None outside any room."""
        status: str | None = self.private("status")
        return status

    @property
    def moves(self) -> list[dict[str, Any]]:
        """The moves that I may make now, for `play`. One that comes too late is refused as `stale`."""
        with self._changed:
            offer = self.private("moves")
            if not offer or not self.connected:
                return []
            return [{**move, "seq": offer["seq"], "room": self._room} for move in offer["moves"]]

    @property
    def chat(self) -> list[dict[str, Any]]:
        """The latest lines of chat in this room, oldest first."""
        with self._changed:
            return list(self._chat)

    def private(self, name: str = "") -> Any:
        """The value of `sessions/{my id}/{name}`, or None."""
        return self.topic(f"{self._mine}/{name}".rstrip("/"))

    def public(self, name: str = "") -> Any:
        """The value of `rooms/{my room}/{name}`, or None. Without a name: the room itself."""
        return self.topic(f"rooms/{self._room}/{name}".rstrip("/"))

    def topic(self, name: str) -> Any:
        """The value of any topic that the client follows, or None."""
        with self._changed:
            return self._topics.get(name)

    def topics(self, pattern: str = "#") -> dict[str, Any]:
        """The known topics that match an MQTT filter, as they are at one moment."""
        with self._changed:
            known = dict(self._topics)
        if pattern == "#":
            return known
        return {name: value for name, value in known.items() if mqtt.topic_matches_sub(pattern, name)}

    def follow(self, *patterns: str) -> None:
        """Keeps more topics, such as `rooms/+`, and returns once their present values are here."""
        with self._changed:
            if self._online and patterns:
                self._subscribe(*patterns)
            self._followed.update(patterns)
        self.wait(lambda: True)

    def wait(self, condition: Callable[[], T | None], timeout: float | None = None) -> T:
        """Returns the first true result of `condition`, which is tried on each change while connected.

        Raises TimeoutError after `timeout` seconds: by default the client's, and never for `math.inf`.
        """
        seconds = self.timeout if timeout is None else timeout
        deadline = time.monotonic() + seconds
        with self._changed:
            while not (self.connected and (result := condition())):
                if (left := deadline - time.monotonic()) <= 0:
                    what = "the condition" if self.connected else "a connection"
                    raise TimeoutError(f"Waited {seconds:g} s for {what}.")
                self._sleep(left)
            return result

    def _sleep(self, seconds: float) -> None:
        if self._failure:
            raise self._failure
        self._changed.wait(min(seconds, 3600))

    # The connection

    @property
    def _tells_presence(self) -> bool:
        return bool(self.session) and not self._endpoint.embedded

    def _make_mqtt(self) -> mqtt.Client:
        endpoint = self._endpoint
        client = mqtt.Client(
            CallbackAPIVersion.VERSION2,
            client_id=secrets.token_hex(10),
            transport="websockets" if endpoint.path else "tcp",
        )
        if endpoint.path:
            client.ws_set_options(endpoint.path)
        if endpoint.tls:
            client.tls_set_context(endpoint.tls)
        if self.session:
            client.username_pw_set(self.session, self.secret)
        if self._tells_presence:
            client.will_set(f"{endpoint.prefix}{self._mine}/command", "AWAY")
        client.reconnect_delay_set(1, 4)
        client.on_socket_open = lambda _c, _u, opened: _send_at_once(opened.fileno())
        client.on_connect = lambda _c, _u, _flags, reason, _p: self._handle(self._connected, reason)
        client.on_disconnect = lambda *_: self._handle(self._disconnected)
        client.on_subscribe = lambda _c, _u, mid, _codes, _p: self._handle(self._subscribed, mid)
        client.on_message = lambda _c, _u, message: self._handle(self._received, message)
        return client

    def _connect(self) -> None:
        host, port = self._endpoint.host, self._endpoint.port
        try:
            self._mqtt.connect(host, port, _KEEPALIVE_SECONDS)
        except OSError as error:
            raise ConnectionError(f"No broker answers at {host}:{port}: {error}") from error
        self._mqtt.loop_start()
        try:
            self.wait(lambda: True)
        except BaseException:
            self.close()
            raise

    def _publish(self, payload: str) -> None:
        self._mqtt.publish(f"{self._endpoint.prefix}{self._mine}/command", payload)

    def _subscribe(self, *patterns: str) -> None:
        prefix = self._endpoint.prefix
        if patterns:
            self._mqtt.subscribe([(prefix + pattern, 0) for pattern in patterns])
        # MQTT does not mark the last retained message, but the answer to a later SUBSCRIBE follows it.
        self._fence = self._mqtt.subscribe(f"{prefix}hosts")[1]

    def _handle(self, handler: Callable[..., None], *arguments: object) -> None:
        with self._changed:
            handler(*arguments)
            self._changed.notify_all()
        if self._on_change:
            self._on_change()

    def _connected(self, reason: ReasonCode) -> None:
        if self._failure or reason == "Server unavailable":
            return
        if reason.is_failure:
            self._failure = PermissionError(
                f"The broker refused {self.session or 'an observer'} ({reason}): "
                "the id has another secret, or registration is closed."
            )
            self._mqtt.disconnect()
            return
        self._topics.clear()
        self._room, self._online = None, True
        self._subscribe(*self._followed)
        if self._tells_presence:
            self._publish("HELLO")
        for pending in self._pending.values():
            pending.due = 0.0

    def _disconnected(self) -> None:
        self._online = False

    def _subscribed(self, mid: int) -> None:
        if mid == self._fence:
            self._fence = None

    def _received(self, message: mqtt.MQTTMessage) -> None:
        topic = message.topic.removeprefix(self._endpoint.prefix)
        if topic == f"{self._mine}/command":
            return  # an external broker echoes it
        value = _decode(topic, message.payload)
        if topic == f"{self._mine}/reply":
            self._answered(value)
        elif topic == f"{self._mine}/chat":
            self._chat.append(value)
        elif value is None:
            self._topics.pop(topic, None)
        elif self._follows(topic):
            self._topics[topic] = value
        if topic == self._mine:
            self._attend(value and value["room"])

    def _follows(self, topic: str) -> bool:
        # A room that I have left still sends until the broker has the UNSUBSCRIBE.
        return (
            not topic.startswith("rooms/")
            or topic.split("/")[1] == self._room
            or any(mqtt.topic_matches_sub(pattern, topic) for pattern in self._followed)
        )

    def _attend(self, room: str | None) -> None:
        left, self._room = self._room, room
        if room == left:
            return
        if left:
            if f"rooms/{left}/#" not in self._followed:
                self._mqtt.unsubscribe(f"{self._endpoint.prefix}rooms/{left}/#")
            self._topics = {name: value for name, value in self._topics.items() if self._follows(name)}
            self._chat.clear()
        if room:
            self._subscribe(f"rooms/{room}/#")

    def _answered(self, reply: dict[str, Any]) -> None:
        code = None if reply["ok"] else reply["error"]["code"]
        pending = self._pending.get(str(reply.get("id")))
        if code == "too_large" and reply.get("id") is None:
            # The host did not read that command, so it could not return its id.
            pending = max(self._pending.values(), key=lambda each: len(each.payload), default=None)
        if pending is None or pending.reply is not None:
            return
        if code == "unavailable":
            pending.due = time.monotonic() + _UNAVAILABLE_SECONDS
        else:
            pending.reply = reply


def _send_at_once(descriptor: int) -> None:
    """Turns off Nagle's algorithm, which holds a second small packet back for up to 40 ms."""
    borrowed = socket.socket(fileno=descriptor)
    try:
        borrowed.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    finally:
        borrowed.detach()


def _decode(topic: str, payload: bytes | bytearray) -> Any:
    text = payload.decode(errors="replace")
    if (topic.count("/") > 1 and topic.endswith(_TEXT_TOPICS)) or topic in ("turn", "snap/winner"):
        return text or None
    try:
        return json.loads(text)
    except ValueError:
        return text or None
