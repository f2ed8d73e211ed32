"""Who gets which shard, and what keeps hosts that disagree apart."""

import asyncio
import contextlib
from collections import Counter

import pytest
from pymongo import MongoClient

from tablecast.core.model import HOUSE
from tablecast.core.shards import Shard
from tablecast.errors import UserError
from tablecast.settings import load_settings
from tablecast.store import store_at
from tablecast.store.interface import Batch, LeaseLost
from tests.stores.samples import room

GAMES = ("punto", "resnappt")


@pytest.fixture
def url(mongo):
    return mongo.url()


@pytest.fixture
async def host(url, tmp_path):
    """Opens the database as a host with that many shards would."""
    async with contextlib.AsyncExitStack() as stack:

        async def opened(shards, games=GAMES, lease_seconds=600):
            store = await stack.enter_async_context(store_at(url, tmp_path, lease_seconds))
            await store.share(shards, games)
            return store

        yield opened


def expire_leases(url):
    with MongoClient(url) as client:
        past = [{"$set": {"until": {"$subtract": ["$$NOW", 1]}}}]
        client.get_default_database().meta.update_many({"_id": {"$regex": "^lease"}}, past)


@pytest.mark.parametrize("total", [2, 3, 4, 16])
def test_numbered_ids_are_spread_evenly(total):
    homes = Counter(Shard(0, total).home(f"player{number}") for number in range(200 * total))
    assert sorted(homes) == [*range(total)]
    assert max(homes.values()) < 250


def test_the_house_table_is_with_resnappts_quick_matches():
    assert all(Shard(0, n).of_room(HOUSE) == Shard(0, n).of_game("resnappt") for n in range(1, 20))


@pytest.mark.parametrize("flags", [{}, {"store": "mongodb://127.0.0.1/x"}, {"broker": "mqtt://127.0.0.1"}])
def test_shards_need_mongodb_and_an_external_broker(flags):
    with pytest.raises(UserError, match=r"--shards needs MongoDB \(--store\) and an external broker"):
        load_settings({"shards": 2, **flags})


async def test_each_host_takes_a_shard_and_a_standby_takes_any(host):
    stores = [await host(3) for _ in range(3)]
    await asyncio.gather(*(store.acquire() for store in stores))
    assert sorted(store.shard for store in stores) == [(0, 3), (1, 3), (2, 3)]
    standby = await host(3)
    assert not await standby.acquire_if_free()
    await stores[1].release()
    await standby.acquire()
    assert (standby.shard, standby.epoch) == (stores[1].shard, stores[1].epoch + 1)
    for store in stores[0], stores[2], standby:
        await store.commit(Batch())


async def test_a_host_that_disagrees_is_refused(host):
    await (await host(2, lease_seconds=10)).acquire()
    with pytest.raises(UserError, match="The running hosts have --shards 2, and this one has 3"):
        await host(3)
    with pytest.raises(UserError, match="have the games punto, resnappt, and this one has punto"):
        await host(2, ["punto"])


async def test_a_standby_that_was_left_running_does_not_join_hosts_with_another_number(host):
    forgotten = await host(3)
    await (await host(2, lease_seconds=10)).acquire()
    with pytest.raises(UserError, match="--shards 2"):
        await forgotten.acquire()


async def test_one_host_may_hand_over_to_one_with_other_games(host):
    await (await host(1)).acquire()
    assert not await (await host(1, ["punto"])).acquire_if_free()


async def test_a_tool_gets_the_database_only_while_no_shard_is_active(host, url, tmp_path):
    first, second = await host(2), await host(2)
    await first.acquire()
    await second.acquire()
    await first.release()
    async with store_at(url, tmp_path, 600) as tool:
        assert not await tool.acquire_if_free()
        await second.release()
        assert await tool.acquire_if_free()
        assert not await first.acquire_if_free()


@pytest.mark.parametrize(("before", "after"), [(3, 2), (2, 1), (1, 2)])
async def test_frozen_hosts_commit_nothing_once_the_number_has_changed(host, url, before, after):
    frozen = [await host(before) for _ in range(before)]
    for store in frozen:
        await store.acquire()
    expire_leases(url)
    new = await host(after)
    await new.acquire()
    for store in frozen:
        with pytest.raises(LeaseLost):
            await store.commit(room("AAAAAA"))
    assert await new.live_rooms() == []
    await new.commit(Batch())
