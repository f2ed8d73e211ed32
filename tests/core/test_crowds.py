"""Cost grows in step with the work. Lines of Python run are counted, so a busy machine changes nothing."""

import sys

import pytest

from tests.support.decisions import Hall


def work(hall, action):
    """The lines that the action runs, and the bytes that it stores and publishes."""
    lines, before = 0, hall.bytes

    def count(*_):
        nonlocal lines
        lines += 1
        return count

    usual = sys.gettrace()
    sys.settrace(count)
    try:
        action()
    finally:
        sys.settrace(usual)
    return lines, hall.bytes - before


def table(place):
    hall = Hall(checked=False)
    if place == "owned":
        return hall, hall.begin("resnappt", "ann", "bob")
    hall.do("ann", "READY")
    hall.do("bob", "READY")
    hall.wait(3)
    return hall, "HOUSE"


@pytest.mark.parametrize("place", ["owned", "house"])
def test_with_2000_spectators_a_visit_and_a_move_cost_no_more_than_with_few(place):
    def enter(session):
        hall.do(session, "JOIN", room=code)
        hall.do(session, "BOOK" if code == "HOUSE" else "HELLO")

    def visit():
        enter("visitor")
        hall.do("visitor", "LEAVE")

    def first_move(audience):
        nonlocal hall, code
        hall, code = table(place)
        visits = []
        for number in range(1, audience + 1):
            enter(f"w{number}")
            if number in (200, audience):
                visit()
                visits.append(work(hall, visit))
        hall.wait(1)
        assert hall.get(f"rooms/{code}")["spectators"] == audience
        return work(hall, lambda: hall.do("ann", "PASS")), visits

    hall = code = None
    first_move(0)  # fills the caches
    (alone, _), (watched, (few, many)) = first_move(0), first_move(2000)
    assert watched == pytest.approx(alone, rel=0.02)
    assert many == pytest.approx(few, rel=0.02)


def test_a_crowd_tells_no_event_for_a_spectator_and_is_counted_once_a_second():
    hall = Hall(crowd_size=2)
    code = hall.room("punto", "ann")
    seqs = [hall.do(f"w{number}", "JOIN", room=code, spectate=True)["seq"] for number in range(5)]
    assert (seqs, hall.get("sessions/w4/status"), hall.get(f"rooms/{code}")["spectators"]) == (
        [2, 3, 3, 3, 3],
        "WATCH",
        2,
    )
    hall.wait(1)
    assert hall.get(f"rooms/{code}")["spectators"] == 5
