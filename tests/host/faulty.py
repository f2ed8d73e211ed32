"""A game with a fault on request, and a hard bot that never answers."""

import os
import threading
from dataclasses import dataclass

from tablecast import Game, Move


class Count(Move):
    fault: str = ""


@dataclass(frozen=True)
class Faulty(Game):
    name = "faulty"
    title = "Faulty"
    commands = (Count,)

    count: int = 0
    fault: object = ""

    @classmethod
    def start(cls, table):
        return cls()

    def apply(self, seat, move, table):
        if move.fault == "apply":
            raise KeyError("the hidden card")
        while move.fault == "loop":
            pass
        return Faulty(self.count + 1, {1} if move.fault == "snapshot" else move.fault)

    def moves(self, seat):
        return [Count()] if seat == self.turn() else []

    def public(self, players):
        if self.fault == "view":
            raise ZeroDivisionError
        return {"summary" if self.fault == "topic" else "count": self.count}

    def scores(self):
        return [0, 0]

    def turn(self):
        return self.count % 2

    def over(self):
        return self.count == 4

    def think(self, seat, rng, out_of_time):
        print(f"Thinking in process {os.getpid()}", flush=True)
        threading.Event().wait()
