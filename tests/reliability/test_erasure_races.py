"""An erasure that meets other commands, or a broker that is away."""

import asyncio

import pytest

from tests.simulation.fakes import Fate
from tests.simulation.rig import virtual
from tests.simulation.script import Script, code_of


@pytest.mark.parametrize("fate", [Fate.WRITTEN, Fate.FAILED])
@virtual
async def test_a_command_that_comes_with_its_senders_erasure_is_refused(fate):
    async with Script() as rig:
        code = (await rig.do("bob", "CREATE", game="punto"))["room"]
        await rig.do("ann", "HELLO", name="Ann")
        rig.weather.latency = 0.1
        rig.weather.fates.append(fate)
        rig.post("ann", "ERASE")
        join = rig.post("ann", "JOIN", room=code)
        await rig.sleep(3)
        assert (rig.replies["ann"][-1]["id"], code_of(rig.replies["ann"][-1])) == (join["id"], "unavailable")
        assert [each["playerID"] for each in rig.json(f"rooms/{code}")["players"]] == ["bob"]
        if fate is Fate.FAILED:
            await rig.do("ann", join)


@pytest.mark.parametrize("pause", [0.1, 0.3, 0.5])
@virtual
async def test_a_game_that_begins_while_an_erasure_loads_is_erased_in_the_same_commit(pause):
    async with Script() as rig:
        code = (await rig.do("ann", "CREATE", game="resnappt"))["room"]
        await rig.do("bob", "JOIN", room=code)
        await rig.do("olga", "HELLO", name="Olga")
        rig.disk.operators.add("olga")
        rig.weather.latency = 0.1
        erasing = asyncio.create_task(rig.do("olga", "ERASE", playerID="ann"))
        await rig.sleep(pause)
        for player, command in ("ann", "START"), ("ann", "PASS"), ("bob", "PASS"), ("ann", "PASS"):
            rig.post(player, command)
        await erasing
        moves = [entry for log in rig.disk.log.values() for entry in log]
        assert moves and not any(b'"ann"' in entry for entry in moves)


@virtual
async def test_a_player_who_is_erased_while_their_holder_is_cut_off_leaves_no_topics():
    async with Script(shards=2) as rig:
        shard = rig.nodes[0].shard
        owner, guest = (
            next(it for it in map("p{}".format, range(99)) if shard.home(it) == n) for n in (0, 1)
        )
        await rig.begin("punto", owner, guest)
        assert rig.text(f"sessions/{guest}")
        rig.weather.latency = 0.1
        rig.post(guest, "ERASE")
        await rig.sleep(0.05)
        rig.nodes[0].link.cut_off()
        await rig.sleep(5)
        assert guest not in rig.disk.sessions
        rig.nodes[0].link.resync()
        await rig.sleep(5)
        assert [topic for topic in rig.retained if topic.startswith(f"sessions/{guest}")] == []


@pytest.mark.parametrize("seed", range(25))
@virtual
async def test_an_erasure_during_a_hand_over_is_not_undone_by_it(seed):
    async with Script(seed, shards=2) as rig:
        shard = rig.nodes[0].shard
        (olga, near, *_), (ann, far, *_) = (
            [it for it in map("p{}".format, range(99)) if shard.home(it) == n] for n in (0, 1)
        )
        here, there = [(await rig.do(it, "CREATE", game="punto"))["room"] for it in (near, far)]
        await rig.do(ann, "JOIN", room=here)
        await rig.do(olga, "HELLO", name="Olga")
        rig.disk.operators.add(olga)
        rig.weather.latency, rig.weather.lag = 0.1, 1
        rig.post(ann, "JOIN", room=there)
        rig.post(olga, "ERASE", playerID=ann)
        await rig.sleep(10)  # the audit checks who writes the session
        assert rig.replies[ann][-1]["command"] == "JOIN" and len(rig.replies[ann]) == 2
        assert code_of(rig.replies[olga][-1]) == "ok"
