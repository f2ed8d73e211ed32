"""A step of the wall clock, in either direction, changes no wait and expires nothing."""

import pytest

from tests.simulation.rig import virtual
from tests.simulation.script import Script

HOUR = 3_600_000
steps = pytest.mark.parametrize("step", [-HOUR, 48 * HOUR, -20 * 365 * 24 * HOUR])


def told(rig, code):
    return [event["type"] for event in rig.events(code)]


@steps
@virtual
async def test_a_snap_window_keeps_its_length(step):
    async with Script(audited=False) as rig:
        code = await rig.begin("resnappt", "ann", "bob", snapSeconds=2)
        await rig.do("ann", rig.move("ann"))
        rig.clock_error = step
        shown = []
        for seconds in (0.9, 0.2, 1):
            await rig.sleep(seconds)
            shown.append(rig.text(f"rooms/{code}/snap/timer"))
        assert shown == ["2", "1", "0"]


@steps
@virtual
async def test_a_turn_keeps_its_length_and_its_deadline_follows_the_new_time(step):
    async with Script(audited=False) as rig:
        code = await rig.begin("punto", "ann", "bob", turnSeconds=30)
        deadline = rig.json(f"rooms/{code}/deadline")
        rig.clock_error = step
        await rig.sleep(29.9)
        assert rig.json(f"rooms/{code}/deadline") == deadline + step
        assert told(rig, code)[-1] == "clock_set"
        await rig.sleep(0.2)
        assert "timeout" in told(rig, code)


@steps
@virtual
async def test_a_quick_match_starts_and_a_player_is_gone_on_time(step):
    async with Script(audited=False, presence_seconds=0, quick_turn_seconds=0) as rig:
        (code,) = {(await rig.do(player, "JOIN", game="punto"))["room"] for player in ("ann", "bob")}
        rig.clock_error = step
        await rig.sleep(2.9)
        assert "started" not in told(rig, code)
        await rig.sleep(0.2)
        assert "started" in told(rig, code)
        rig.disconnect("bob")
        rig.clock_error = 0
        await rig.sleep(59.9)
        assert "gone" not in told(rig, code)
        await rig.sleep(0.2)
        assert "gone" in told(rig, code)


@steps
@pytest.mark.parametrize("restart", [False, True])
@virtual
async def test_a_room_expires_neither_sooner_nor_later_and_an_id_is_remembered(step, restart):
    create = {"id": "once", "command": "CREATE", "message": {"game": "punto"}}
    async with Script(audited=False, idle_room_seconds=100) as rig:
        code = (await rig.do("ann", create))["room"]
        rig.clock_error = step
        await rig.sleep(10)
        assert (await rig.do("ann", create))["room"] == code
        if restart:
            await rig.restart()
        await rig.sleep(89)
        assert rig.topics(code)
        await rig.sleep(2)
        assert not rig.topics(code)
