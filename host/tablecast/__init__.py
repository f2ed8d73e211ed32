"""What a game's author needs. Every other module of this package is private and may change."""

from tablecast.kit.game import Game, Table, Timer
from tablecast.kit.messages import IllegalMove, Move, Options, Refusal
from tablecast.kit.rng import Rng

__all__ = ["Game", "IllegalMove", "Move", "Options", "Refusal", "Rng", "Table", "Timer"]
