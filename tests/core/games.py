"""Small games for the host's side of the kit."""

from dataclasses import dataclass, replace

from tablecast import Game, Move, TableGame, Text, with_seat


class Step(Move):
    size: int = 1


@dataclass(frozen=True)
class Race(Game):
    """The seats take turns to step, and the first to reach 3 wins."""

    name = title = "race"
    commands = (Step,)
    max_players = 4

    places: tuple[int, ...]
    steps: int = 0

    @classmethod
    def start(cls, table):
        return cls((0,) * len(table.players))

    def moves(self, seat):
        return [Step()] if seat == self.turn() else []

    def apply(self, seat, move, table):
        return replace(
            self, places=with_seat(self.places, seat, self.places[seat] + move.size), steps=self.steps + 1
        )

    def public(self, players):
        return {"places": self.places}

    def scores(self):
        return self.places

    def turn(self):
        return self.steps % len(self.places)

    def over(self):
        return max(self.places) >= 3


@dataclass(frozen=True)
class Relay(Race, TableGame):
    """A race in teams, in which each seat is whispered a word at the start, and another for a long step."""

    name = title = "relay"
    teams = ("Red", "Blue")
    player_counts = (4, 6)
    undo = True

    @classmethod
    def start(cls, table):
        for seat in range(len(table.players)):
            table.whisper(seat, "word", word=f"word{seat}")
        return super().start(table)

    def moves(self, seat):
        return [Step(), Step(size=2)] if seat == self.turn() else []

    def apply(self, seat, move, table):
        table.tell("stepped", seat)
        if move.size == 2:
            table.whisper(seat, "word", word="long")
        return super().apply(seat, move, table)

    def reshuffle(self, seat, rng):
        return self  # its position hides nothing

    def view(self, seat, table):
        return Text(str(self.places))


class Vote(Move):
    yes: bool


@dataclass(frozen=True)
class Ballot(Game):
    """All seats vote at once and in secret, twice. It tells no events."""

    name = title = "ballot"
    commands = (Vote,)
    max_players = 3

    voted: tuple[bool, ...]
    round: int = 1

    @classmethod
    def start(cls, table):
        return cls((False,) * len(table.players))

    def moves(self, seat):
        return [] if self.voted[seat] else [Vote(yes=True), Vote(yes=False)]

    def apply(self, seat, move, table):
        voted = with_seat(self.voted, seat, True)
        return Ballot((False,) * len(voted), self.round + 1) if all(voted) else replace(self, voted=voted)

    def public(self, players):
        return {"round": self.round}

    def scores(self):
        return [0] * len(self.voted)

    def turn(self):
        return None

    def over(self):
        return self.round > 2
