"""Commits that fail, hang or leave their outcome open, at the worst moments."""

import pytest

from tests.simulation.fakes import Fate
from tests.simulation.rig import virtual
from tests.simulation.script import Script, code_of


@virtual
async def test_a_failed_commit_takes_back_all_that_rested_on_it():
    async with Script() as rig:
        code = await rig.begin("punto", "ann", "bob")
        before = {topic: rig.retained[topic] for topic in rig.topics(code)}
        rig.weather.latency = 0.1
        rig.weather.fates.append(Fate.FAILED)
        move = rig.post("ann", rig.move("ann"))
        await rig.sleep(0.05)
        rig.post("ann", "PLAY", x=1, y=0)  # `not_your_turn`, had the first counted
        rig.post("bob", "PLAY", x=1, y=0)
        await rig.sleep(1)
        assert [code_of(reply) for reply in rig.replies["ann"][-2:] + rig.replies["bob"][-1:]] == [
            "unavailable"
        ] * 3
        assert {topic: rig.retained[topic] for topic in rig.topics(code)} == before
        await rig.do("ann", move)


@pytest.mark.parametrize(
    ("fate", "answer"), [(Fate.UNKNOWN_WRITTEN, "ok"), (Fate.UNKNOWN_FAILED, "unavailable")]
)
@virtual
async def test_a_commit_of_unknown_outcome_is_not_answered_until_the_store_says_which(fate, answer):
    async with Script() as rig:
        await rig.begin("punto", "ann", "bob")
        rig.replies.clear()
        rig.weather.fates.append(fate)
        rig.weather.down = True
        rig.post("ann", rig.move("ann"))
        await rig.sleep(30)
        assert not rig.replies["ann"] and not rig.host.serving
        rig.weather.down = False
        await rig.sleep(1)
        assert [code_of(reply) for reply in rig.replies["ann"]] == [answer]


@virtual
async def test_a_move_committed_just_before_a_crash_counts_once_when_it_is_sent_again():
    async with Script() as rig:
        code = await rig.begin("punto", "ann", "bob")
        rig.weather.fates.append(Fate.CRASH_AFTER)
        rig.replies.clear()
        move = rig.post("ann", rig.move("ann"))
        await rig.sleep(1)
        assert not rig.replies["ann"]
        await rig.start()
        await rig.do("ann", move)
        assert [event["type"] for event in rig.events(code)].count("played") == 1
        assert rig.text(f"rooms/{code}/turn") == "bob"


@virtual
async def test_a_restart_gives_an_open_turn_its_full_time():
    async with Script() as rig:
        code = await rig.begin("punto", "ann", "bob", turnSeconds=30)
        await rig.sleep(29)
        await rig.restart(downtime=600)
        assert rig.json(f"rooms/{code}/deadline") - rig.now() == pytest.approx(30_000, abs=100)
        await rig.sleep(29)
        await rig.do("ann", rig.move("ann"))


@virtual
async def test_a_player_who_lapses_while_a_leave_is_failing_is_shown_as_absent():
    async with Script(presence_seconds=0.05) as rig:
        code = await rig.begin("punto", "ann", "bob")
        rig.weather.latency = 0.1
        rig.weather.fates.append(Fate.FAILED)
        rig.post("bob", "LEAVE")
        rig.disconnect("bob")
        await rig.sleep(5)
        assert code_of(rig.replies["bob"][-1]) == "unavailable"
        assert not rig.seats(code)["bob"]["present"]


@virtual
async def test_a_resync_during_a_games_last_commit_keeps_the_new_leaderboard():
    async with Script(embedded=False) as rig:
        await rig.begin("resnappt", "ann", "bob")
        for player in ("ann", "bob", "ann"):
            await rig.do(player, "PASS")
        rig.weather.latency = 0.1
        rig.post("bob", "PASS")
        await rig.sleep(0.05)
        rig.link.resync()
        await rig.sleep(2)
        assert [row["played"] for row in rig.json("games/resnappt/leaderboard")] == [1, 1]


@virtual
async def test_an_accepted_command_is_not_rate_limited_while_its_session_loads():
    async with Script(command_burst=3) as rig:
        hello = rig.post("ann", "HELLO", name="Ann")
        await rig.sleep(1)
        await rig.restart()
        rig.weather.latency = 0.1
        for _ in range(5):
            rig.post("ann", hello)
        await rig.sleep(2)
        assert rig.replies["ann"] == rig.replies["ann"][:1] * 6


@virtual
async def test_a_stop_answers_what_the_host_has_taken_in():
    async with Script() as rig:
        rig.weather.latency = 0.2
        for number in range(10):
            rig.post(f"p{number}", "CREATE", game="punto")
        await rig.stop()
        assert [code_of(reply) for (reply,) in rig.replies.values()] == ["ok"] * 10
        assert rig.json("hosts/sim")["online"] is False
