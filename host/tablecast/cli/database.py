"""Opens the store for a command, whether or not a server is running on it."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

import orjson

from tablecast.cli.printing import remark
from tablecast.errors import UserError
from tablecast.settings import Settings
from tablecast.store import DATABASE_FILE, store_at
from tablecast.store.interface import LeaseLost, OutcomeUnknown, Store, Unavailable

T = TypeVar("T")

_PATIENCE_SECONDS = 10  # for a host that makes no progress
_LOOKS = 100


def using(
    settings: Settings, job: Callable[[Store], Awaitable[T]], *, create: bool = False, named: bool = True
) -> T:
    """With `named` it says which database it uses, in case --data was forgotten."""
    new = not (settings.store or (settings.data / DATABASE_FILE).exists())
    if new and not create:
        raise UserError(f"There is no database in {settings.data}. Give the server's folder with --data.")

    async def run() -> T:
        async with store_at(settings.store, settings.data) as store:
            result = await job(store)
            if new or named:  # afterwards, so that an error is the only line
                remark(f"{'Made a new database:' if new else 'Database:'} {store.location}")
            return result

    try:
        return asyncio.run(run())
    except (Unavailable, OutcomeUnknown, LeaseLost) as error:
        raise UserError(f"The store is unavailable: {error}.") from error


async def order(store: Store, command: str, messages: list[dict[str, object]]) -> bool:
    """Has the running host carry out operators' commands. False if none takes them."""
    await store.club.add_orders([orjson.dumps({"command": command, "message": each}) for each in messages])
    oldest, patience = await store.club.orders(1), _LOOKS
    while oldest and patience:
        await asyncio.sleep(_PATIENCE_SECONDS / _LOOKS)
        before, oldest = oldest, await store.club.orders(1)
        patience = patience - 1 if oldest == before else _LOOKS
    return not oldest
