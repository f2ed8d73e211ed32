"""Makes players' logins at an external broker, through Mosquitto's dynamic security plugin."""

import asyncio
import contextlib
import logging
import secrets
from dataclasses import replace
from typing import Any

import orjson

from tablecast.link.external.address import BrokerAddress
from tablecast.link.external.connection import PATIENCE_SECONDS, Connection, LoginRefused
from tablecast.link.interface import LoginTaken
from tablecast.store.interface import Unavailable

CONTROL = "$CONTROL/dynamic-security/v1"
PLAYER_ROLE = "tablecast.player"
_RESPONSES = f"{CONTROL}/response"
_GRACE_SECONDS = 0.25

log = logging.getLogger(__name__)


class Logins:
    """It has a connection of its own, so a standby and the command line can register too."""

    def __init__(self, address: BrokerAddress) -> None:
        self._address = address
        self._mark = f"tablecast session {address.prefix}".strip()
        self._connection: Connection | None = None
        self._connecting = asyncio.Lock()
        self._managed = True
        self._asked: dict[str, asyncio.Future[dict[str, Any]]] = {}

    async def connect(self) -> bool:
        """Whether logins can be made at this broker."""
        async with self._connecting:
            if self._connection is None or not self._connection.alive:
                connection = await Connection(self._address).open()
                try:
                    self._managed = await self._has_plugin(connection)
                except BaseException:
                    connection.leave()
                    raise
                self._connection = connection
        return self._managed

    def close(self) -> None:
        if self._connection is not None:
            self._connection.leave()

    async def register(self, session_id: str, secret: str) -> None:
        """Without the plugin it does nothing: logins are then the operator's to make."""
        if session_id == self._address.username:
            raise LoginTaken
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                if await self.connect():
                    await self._register(session_id, secret)
        except TimeoutError:
            raise Unavailable("the broker does not answer") from None

    async def _register(self, session_id: str, secret: str) -> None:
        login = {"username": session_id, "password": secret, "textname": self._mark}
        made = await self._command("createClient", **login, roles=[{"rolename": PLAYER_ROLE}])
        if made.get("error") == "Role not found":  # a broker that was set up by hand
            made = await self._command("createClient", **login)
        # Setting a password disconnects its user, so a second tab must not cause that.
        if "error" not in made or await self._works(session_id, secret):
            return
        found = await self._command("getClient", username=session_id)
        if "error" in found:
            raise _failed(made)
        if found["data"]["client"].get("textname") != self._mark:
            raise LoginTaken
        changed = await self._command("setClientPassword", username=session_id, password=secret)
        if "error" in changed:
            raise _failed(changed)

    async def _works(self, session_id: str, secret: str) -> bool:
        try:
            async with Connection(replace(self._address, username=session_id, password=secret)):
                return True
        except LoginRefused:
            return False

    async def _has_plugin(self, connection: Connection) -> bool:
        """A broker without it says nothing, so this waits until the broker has clearly moved on."""
        connection.on_message = self._heard
        if not await connection.subscribe([_RESPONSES], retained=False):
            return False
        answer = self._send(connection, "getDefaultACLAccess")
        await connection.round_trip()
        await asyncio.wait([answer], timeout=_GRACE_SECONDS)
        await connection.round_trip()
        return not answer.cancel()

    async def _command(self, command: str, **fields: object) -> dict[str, Any]:
        assert self._connection is not None
        answer = self._send(self._connection, command, **fields)
        try:
            return await self._connection.wait(answer)
        finally:
            answer.cancel()

    def _send(self, connection: Connection, command: str, **fields: object) -> asyncio.Future[dict[str, Any]]:
        key = secrets.token_hex(8)
        answer = self._asked[key] = asyncio.get_running_loop().create_future()
        answer.add_done_callback(lambda _: self._asked.pop(key))
        request = {"commands": [{"command": command, "correlationData": key, **fields}]}
        connection.publish([(CONTROL, orjson.dumps(request), False)])
        return answer

    def _heard(self, _topic: str, payload: bytes, _retain: bool) -> None:
        """The answers to every host and administrator come on one topic."""
        with contextlib.suppress(ValueError, KeyError, TypeError):
            for response in orjson.loads(payload)["responses"]:
                answer = self._asked.get(response.get("correlationData"))
                if answer is not None and not answer.done():
                    answer.set_result(response)


def _failed(response: dict[str, Any]) -> Unavailable:
    log.error("The broker would not make a login", extra={"cause": response["error"]})
    return Unavailable(f"the broker said: {response['error']}")
