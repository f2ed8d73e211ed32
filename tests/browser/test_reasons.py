"""Each table says why a score came about, and fits a phone on its side and one with large text."""

import json
import random

import pytest
from playwright.sync_api import expect

from tests.support.player import SECRET, Guests

COLOURS = {"B": "blue", "G": "green", "R": "red", "Y": "yellow"}


@pytest.fixture
def guests(server):
    with Guests(server) as guests:
        yield guests


def play_until(guests, found, game, names, choose, **options):
    """Plays game after game over the wire until `found` takes an event. Returns the room, players and event."""
    while True:
        code, players = guests.table(game, *names, **options)
        for player, name in zip(players, names, strict=True):
            player.do("HELLO", name=name)
        players[0].do("START")
        while players[0].get(f"rooms/{code}")["status"] == "playing":
            mover = next(each for each in players if each.do("HELLO") and each.mine("moves")["moves"])
            move = choose(mover, mover.mine("moves")["moves"])
            mover.do(move["command"], **move.get("message", {}))
            players[0].do("HELLO")  # its reply comes after all that the move published
            for event in filter(found, players[0].get(f"rooms/{code}/events")["events"]):
                if players[0].get(f"rooms/{code}")["status"] == "playing":
                    return code, players, event


def phones(visit, server, code, player):
    """The player's table with large text, and then on its side, where the felt must not be cut off."""
    identity = json.dumps({"id": player.id, "secret": SECRET, "name": player.id.partition("-")[0]})
    for screen in ({"phone": True, "large_text": True}, {"landscape": True}):
        phone = visit(**screen)
        phone.context.add_init_script(f"localStorage['tablecast.identity'] = {json.dumps(identity)}")
        phone.page.goto(f"{server.url}/r/{code}")
        yield phone
        assert phone.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert phone.small_targets() == []


def test_punto_says_who_was_stuck_and_marks_every_line(server, guests, visit):
    rng = random.Random(1)
    code, players, ended = play_until(
        guests,
        lambda event: event.get("reason") == "count",
        "punto",
        ["Ann", "Bob", "Cy", "Di"],
        lambda _, moves: rng.choice(moves),
        recapSeconds=60,
        turnSeconds=30,
    )
    count = ended["count"]
    reader = next(each for each in players if each.id not in (count["stuck"], ended["winner"]))
    why = f"no place for {COLOURS[card[0]]} {card[1]}" if (card := count["card"]) else "no cards left"
    how = {"lines": "with the most lines", "sum": "with the fewest dots"}[count["decidedBy"]]
    sums = [[str(line["sum"]) for line in lines] for lines in count["lines"].values()]
    for phone in phones(visit, server, code, reader):
        verdict = phone.page.locator(".punto-verdict")
        expect(verdict).to_contain_text(f"{count['stuck'].partition('-')[0]} had {why}")
        expect(verdict).to_contain_text(f"won round {ended['round']} {how}")
        expect(verdict.locator("li")).to_contain_text([f"{len(own) or 'no'} line" for own in sums])
        expect(phone.page.locator(".loop")).to_have_text([total for own in sums for total in own])
        expect(phone.page.get_by_role("timer")).to_have_count(0)  # the clock stands meanwhile
    expect(phone.page.get_by_role("group", name="Board")).to_be_in_viewport(ratio=1)
    phone.click("Rules")
    for rule in ("the round is drawn", "Round 10 is the last", "five times in a row"):
        phone.sees(rule)


def test_resnappt_shows_the_sum_and_keeps_its_cards_in_sight(server, guests, visit):
    def choose(player, moves):
        effects = {card["index"]: card["effect"]["name"] for card in player.mine("hand")}
        doubles = [{"card": index, "pile": "EFFECT"} for index, name in effects.items() if name == "Double"]
        return next((move for move in moves if move.get("message") in doubles), moves[0])

    def doubled(event):
        return event.get("pile") == "SCORE" and event["points"] and event["doubles"] == 1

    code, players, played = play_until(
        guests, doubled, "resnappt", ["Ann", "Bob"], choose, cardsPerPlayer=50, snapSeconds=10
    )
    (snapper,) = (each for each in players if each.id != played["playerID"])
    snapper.do("SNAP")
    top, under = (f"{card['rune'].upper()}{card['value']}" for card in (played["card"], played["under"]))
    value = played["card"]["value"]
    for phone in phones(visit, server, code, snapper):
        phone.sees(f"You snapped: +{value}. {top} matched {under}: {value} × 2 ÷ 2 = {value} (Double, snap).")
        cards = phone.page.get_by_role("img", name=f"{top} matched {under}: {value} × 2 = {value * 2}")
        expect(cards).to_contain_text("Double")
        expect(phone.button("Snap")).to_be_in_viewport(ratio=1)
    expect(phone.page.locator(".to-slot").last).to_be_in_viewport(ratio=1)
    phone.click("Rules")
    phone.sees("passed twice")


def test_threes_explains_the_next_deals_perfect_cut(server, guests, visit):
    def choose(player, moves):
        rest = player.mine("melds")["rest"]
        return next((move for move in moves if move["message"].get("card") in rest[-1:]), moves[0])

    code, players, cut = play_until(
        guests,
        lambda event: event["type"] == "perfect_cut",
        "threes",
        ["Ann", "Bob"],
        choose,
        recapSeconds=60,
        cutBonus=15,
        jokers=8,
    )
    dealer = next(each for each in players if each.id == cut["playerID"])
    for phone in phones(visit, server, code, dealer):
        phone.sees(
            f"You cut perfectly when dealing round {cut['round']}, so your total already includes −15."
        )
    expect(phone.page.get_by_role("region", name="Your hand")).to_be_in_viewport(ratio=1)
