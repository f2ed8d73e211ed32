"""An ExternalLink with a stand-in for its host."""

import asyncio
import contextlib

from tablecast.link.external.connection import Connection
from tablecast.link.external.link import ExternalLink
from tablecast.store.interface import LeaseLost
from tests.support.server import until

WILL = ("hosts/me", b"gone", True)


class Listener:
    def __init__(self):
        self.commands, self.resyncs, self.gone = [], [], []
        self.deposed = False

    def command(self, session_id, payload):
        self.commands.append((session_id, payload))

    def disconnected(self, session_id):
        self.gone.append(session_id)

    def resync(self, leftovers):
        self.resyncs.append(set(leftovers))

    def guard(self):
        if self.deposed:
            raise LeaseLost


async def has_account(session_id):
    return session_id == "ann"


async def inspect(address, **options):
    async with ExternalLink(address, Listener().guard, has_account, **options):
        pass


@contextlib.asynccontextmanager
async def linked(address):
    listener = Listener()
    link = ExternalLink(address, listener.guard, has_account)
    try:
        await link.open(listener, WILL)
        yield link, listener
    finally:
        await link.__aexit__()


async def eventually(condition):
    await asyncio.to_thread(until, condition)


async def retained(address, *filters):
    found = {}
    async with Connection(address) as connection:
        connection.on_message = lambda topic, payload, _: found.update({topic: payload})
        await connection.subscribe(filters, retained=True)
        await connection.round_trip()
    return found
