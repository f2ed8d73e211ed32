"""When a player may take a move back: only if nobody can have learnt anything from it."""

from dataclasses import replace

from tablecast.kit.game import Game, Table
from tablecast.kit.messages import Move, Refusal
from tablecast.kit.rng import Rng
from tablecast.kit.secrecy import has_reshuffle, heard_by, seen_by, unguarded_secret
from tablecast.kit.steps import advance
from tablecast.kit.traits import traits

# The mover is the one who could gain by a peek, so more deals are tried from that seat.
_MOVERS_DEALS = 32
_OTHERS_DEALS = 6


def prepare_undo(rules: type[Game]) -> None:
    """Does, for the default options, the work that would otherwise hold up the game's first move."""
    for seats in traits(rules).player_counts if traits(rules).undo == "own" else ():
        unguarded_secret(rules, seats, rules.options())


def can_take_back(before: Game, after: Game, seat: int, move: Move, table: Table) -> bool:
    """`table` is the one that the move was made with.

    A move revealed something if a viewer would have seen another result, had the hidden cards lain otherwise.
    """
    if before.turn() != seat or after.over() or table.rng.used or table.secrets:
        return False
    rules, seats = type(before), len(table.players)
    if unguarded_secret(rules, seats, table.options):
        return False
    rng = Rng(b"undo")
    for viewer in (None, *range(seats)) if has_reshuffle(rules) else ():
        shown = None
        for _ in range(_MOVERS_DEALS if viewer == seat else _OTHERS_DEALS):
            other = before.reshuffle(viewer, rng)
            if other == before:
                continue
            shown = shown or (seen_by(after, viewer, table), heard_by(viewer, table))
            blank = replace(table, rng=Rng(b"undo"), events=[], reply={}, secrets=[])
            try:
                other = advance(other, seat, move, blank)
            except Refusal:
                return False
            would_show = seen_by(other, viewer, blank), heard_by(viewer, blank)
            if would_show != shown or blank.reply != table.reply:
                return False
    return True
