import contextlib

import pytest

from tablecast.store import store_at
from tests.support.mongo import mongo  # noqa: F401


@pytest.fixture
async def opened():
    """Opens a store, and closes it after the test."""
    async with contextlib.AsyncExitStack() as stack:

        async def open_store(url=None, data=None, lease_seconds=60):
            return await stack.enter_async_context(store_at(url, data, lease_seconds))

        yield open_store


@pytest.fixture(params=["sqlite", "mongodb"])
def place(request, tmp_path):
    """The arguments of `store_at` for a new store."""
    return (request.getfixturevalue("mongo").url() if request.param == "mongodb" else None, tmp_path)


@pytest.fixture
async def store(place, opened):
    store = await opened(*place)
    await store.acquire()
    return store
