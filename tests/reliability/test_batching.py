"""Commands are decided and committed together, and none is reordered, dropped or held back for it."""

import asyncio

from tests.simulation.rig import virtual
from tests.simulation.script import Script, code_of


async def scorekeeper(rig):
    """A room in which any command of these players is a change."""
    return await rig.begin("threes-scorekeeper", "ann", "bob", "cat")


@virtual
async def test_commands_of_one_moment_keep_their_order_when_a_session_sends_several():
    senders = ["bob", "ann", "ann", "cat", "bob", "ann"]
    async with Script() as rig:
        await scorekeeper(rig)
        sent = [rig.post(sender, "RECORD", points=points) for points, sender in enumerate(senders)]
        await rig.sleep(0.5)
        seqs = {reply["id"]: reply["seq"] for replies in rig.replies.values() for reply in replies}
        first = seqs[sent[0]["id"]]
        assert [seqs[each["id"]] for each in sent] == [*range(first, first + len(senders))]


@virtual
async def test_a_flood_is_decided_as_it_comes_so_that_the_broker_can_pace_it():
    async with Script() as rig:
        code = await scorekeeper(rig)
        before = rig.host.world.rooms[code].seq
        for points in range(10):
            rig.post("ann", "RECORD", points=points)
        assert rig.host.world.rooms[code].seq >= before + 9


@virtual
async def test_a_command_that_came_just_before_a_stop_is_answered():
    async with Script() as rig:
        await scorekeeper(rig)
        sent = rig.post("bob", "RECORD", points=7)
        await rig.stop()
        reply = rig.replies["bob"][-1]
        assert (reply["id"], code_of(reply)) == (sent["id"], "ok")
        await rig.start()


@virtual
async def test_an_endless_stream_shares_commits_and_holds_none_back():
    async with Script(command_rate=0) as rig:
        await scorekeeper(rig)
        rig.replies.clear()
        for _ in range(20):  # a burst shows the host that it is under load
            rig.post("bob", "RECORD", points=0)
        answered = []
        for points in range(100):
            rig.post("ann", "RECORD", points=points)
            await asyncio.sleep(0)
            answered.append(len(rig.replies["ann"]))
        assert 5 <= len(set(answered)) <= 15
        assert answered[-1] >= 75
