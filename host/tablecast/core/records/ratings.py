"""Ratings among the humans of an online game, by openskill's Plackett-Luce model."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import orjson
from openskill.models import PlackettLuce

LEADERBOARD_SIZE = 20

_MODEL = PlackettLuce()


class Result(NamedTuple):
    game: str
    ranks: Mapping[str, int]  # by playerID; lower is better

    @property
    def players(self) -> list[str]:
        """Whose ratings `rate` needs."""
        return [*self.ranks]


class Rating(NamedTuple):
    game: str
    player_id: str
    mu: float
    sigma: float
    rating: int
    played: int
    won: int


class Leader(NamedTuple):
    player_id: str
    name: str
    rating: int
    played: int
    won: int


def rate(result: Result, known: Iterable[Rating]) -> list[Rating]:
    """The players' ratings after the game, from those that they had. A draw of all is nobody's win."""
    by_player = {rating.player_id: rating for rating in known}
    before = [
        by_player.get(player) or Rating(result.game, player, _MODEL.mu, _MODEL.sigma, 0, 0, 0)
        for player in result.ranks
    ]
    ranks = list(result.ranks.values())
    after = _MODEL.rate([[_MODEL.rating(old.mu, old.sigma)] for old in before], ranks=[*ranks])
    return [
        old._replace(
            mu=new.mu,
            sigma=new.sigma,
            rating=round(1000 + 40 * new.ordinal()),
            played=old.played + 1,
            won=old.won + (rank == min(ranks) < max(ranks)),
        )
        for old, (new,), rank in zip(before, after, ranks, strict=True)
    ]


def leaderboard(leaders: Iterable[Leader]) -> bytes:
    return orjson.dumps(
        [
            {
                "playerID": each.player_id,
                "name": each.name,
                "rating": each.rating,
                "played": each.played,
                "won": each.won,
            }
            for each in leaders
        ]
    )
