"""The Threes scorekeeper, for real cards on a real table.

Under rules version 1 a latecomer's points are fixed on arrival, and `recorded` carries no warnings.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from tablecast.games.threes.entries import Finish, NextRound, Record
from tablecast.games.threes.house import HouseOptions, costs
from tablecast.games.threes.melds import Arrangement, arrange
from tablecast.games.threes.sheet import Round, SheetGame, decks_for, hand_size
from tablecast.games.threes.typed import read_hand
from tablecast.kit.game import Table
from tablecast.kit.messages import IllegalMove, Move, Refusal
from tablecast.kit.seats import with_seat
from tablecast.kit.sheets import ScoreSheet, SheetOptions


class ScorekeeperOptions(HouseOptions, SheetOptions):
    pass


@dataclass(frozen=True)
class Scorekeeper(SheetGame, ScoreSheet):
    name = "threes-scorekeeper"
    title = "Threes scorekeeper"
    commands = (Record, NextRound, Finish)
    options = ScorekeeperOptions
    rules_version = 2

    retired: tuple[bool, ...]

    @classmethod
    def start(cls, table: Table) -> Self:
        seats = len(table.players)
        return cls((Round(0, (None,) * seats),), False, (False,) * seats, house=table.options.house())

    def apply(self, seat: int, move: Record | NextRound | Finish, table: Table) -> Self:
        if isinstance(move, Record):
            return self._record(seat, move, table)
        named = move.round if isinstance(move, NextRound) else None
        if named is not None and (named < self.number or (self.ended and named == self.number)):
            raise Refusal("stale", f"Round {named} is already over.")
        self._require_running()
        if isinstance(move, Finish):
            table.tell("ended_early", seat, rounds=self.number - bool(self._missing(self.sheet[-1])))
            return replace(self, ended=True)
        self._begun(named)
        return self._next_round(seat, table)

    def _require_running(self) -> None:
        if self.ended:
            raise Refusal("wrong_phase", "The game is over.")

    def _begun(self, number: int | None) -> int:
        if number is not None and number > self.number:
            raise IllegalMove(f"Round {number} has not begun: this is round {self.number}.")
        return number or self.number

    # Entries

    def _record(self, sender: int, move: Record, table: Table) -> Self:
        if move.player_id is not None and move.player_id not in table.players:
            raise Refusal("bad_message", f'RECORD: "playerID" should be one of {", ".join(table.players)}.')
        seat = sender if move.player_id is None else table.players.index(move.player_id)
        number = self._begun(move.round)
        round, points = self.sheet[number - 1], move.points
        facts: dict[str, object] = {"by": table.players[sender], "round": number}
        warnings: dict[str, object] = {}
        if move.cards is not None:
            best = self._score_hand(move.cards, number)
            points = best.points
            table.reply.update(best.face_up())
            facts.update(best.face_up())
        if points is not None:
            most = self._most_points(number)
            if not 0 <= points <= most:
                raise IllegalMove(f"A hand in round {number} scores from 0 to {most} points.")
            round = round.with_points(seat, points)
            facts["points"] = points
        if move.clear:
            if round.points[seat] is None:
                raise IllegalMove(f"No points are entered for {table.names[seat]} in round {number}.")
            round = round.with_points(seat, None)
            facts["cleared"] = True
        if move.perfect_cut is not None:
            facts["perfectCut"] = move.perfect_cut
            if move.perfect_cut:
                if round.perfect_cut and round.dealer != seat:
                    warnings["cutFrom"] = table.players[round.dealer]
                round = replace(round, dealer=seat, perfect_cut=True)
            elif round.cut_by(seat):
                in_rotation = self._after(self.sheet[number - 2].dealer) if number > 1 else 0
                round = replace(round, dealer=in_rotation, perfect_cut=False)
        if self.ended and number == self.number and (missing := self._missing(round)):
            warnings["waitsFor"] = [table.players[other] for other in missing]
        table.reply.update(warnings)
        table.tell("recorded", seat, **facts, **(warnings if table.rules_version > 1 else {}))
        return replace(self, sheet=(*self.sheet[: number - 1], round, *self.sheet[number:]))

    def _score_hand(self, typed: str, number: int) -> Arrangement:
        hand = read_hand(typed, decks_for(number, len(self.retired)), self.house.jokers)
        size = hand_size(number)
        if len(hand) != size:
            raise IllegalMove(f"A hand in round {number} has {size} cards, not {len(hand)}.")
        return arrange(hand, size, self.house)

    def _most_points(self, number: int) -> int:
        size = hand_size(number)
        return size * max(costs(size, self.house))

    # Rounds

    def _next_round(self, sender: int, table: Table) -> Self:
        for number, round in enumerate(self.sheet, 1):  # an earlier round too, if an entry was cleared
            if missing := self._missing(round):
                names = ", ".join(table.names[seat] for seat in missing)
                raise IllegalMove(f"Round {number} still needs points for {names}.")
        table.tell("round_ended", sender, round=self.number)
        if self.number == table.options.rounds:
            return replace(self, ended=True)
        dealer = self._after(self.sheet[-1].dealer)
        table.tell("round_began", round=self.number + 1, dealer=table.players[dealer])
        return replace(self, sheet=(*self.sheet, Round(dealer, (None,) * len(self.retired))))

    def _missing(self, round: Round) -> list[int]:
        """The seats that still play, and have no points in that round."""
        return [seat for seat, gone in enumerate(self.retired) if not gone and round.scored(seat) is None]

    def _after(self, seat: int) -> int:
        """The next seat that still plays."""
        later = [*range(seat + 1, len(self.retired)), *range(seat)]
        return next((other for other in later if not self.retired[other]), seat)

    def _last_round_counts(self) -> bool:
        """An unfinished last round is kept after the end, and counts once corrections complete it."""
        return not (self.ended and self._missing(self.sheet[-1]))

    def counted(self) -> Sequence[Round]:
        return self.sheet if self._last_round_counts() else (*self.sheet[:-1], self.sheet[-1].blank())

    # Rows

    def arrive(self, table: Table) -> Self:
        seat = len(self.retired)
        sheet = tuple(replace(round, points=(*round.points, None)) for round in self.sheet)
        game = replace(self, sheet=sheet, retired=(*self.retired, True))._let_in(seat, table)
        if table.rules_version == 1:
            game = replace(game, sheet=tuple(round.fixed(seat) for round in game.sheet))
        table.tell("arrived", seat, rounds=game.rounds(seat))
        return game

    def come_back(self, seat: int, table: Table) -> Self:
        game = self._let_in(seat, table)
        table.tell("came_back", seat, rounds=game.rounds(seat))
        return game

    def _let_in(self, seat: int, table: Table) -> Self:
        """Lets a retired row play, and marks the rounds that it has missed."""
        self._require_running()
        *over, present = self.sheet
        # A round that all the others have scored was missed, even if nobody has sent NEXT_ROUND yet.
        entered = any(points is not None for points in present.points)
        scored = not self._missing(present) and (entered or table.rules_version == 1)
        sheet = (*(round.missed_by(seat) for round in over), present.missed_by(seat) if scored else present)
        return replace(self, sheet=sheet, retired=with_seat(self.retired, seat, False))

    def retire(self, seat: int, table: Table) -> Self:
        if self.ended:
            return self
        table.tell("retired", seat)
        round = self.sheet[-1]
        if round.dealer == seat and round == round.blank():
            round = replace(round, dealer=self._after(seat))
        return replace(self, sheet=(*self.sheet[:-1], round), retired=with_seat(self.retired, seat, True))

    def is_retired(self, seat: int) -> bool:
        return self.retired[seat]

    def remove(self, seat: int, table: Table) -> Self:
        if len(self.retired) == 1:
            raise IllegalMove("A sheet needs at least one row.")
        table.tell("removed", seat)
        sheet = tuple(round.without(seat, self._after(seat)) for round in self.sheet)
        return replace(self, sheet=sheet, retired=self.retired[:seat] + self.retired[seat + 1 :])

    # What the host shows

    def moves(self, seat: int) -> Sequence[Move]:
        """A sample, for the checks to play with. The host publishes no moves for a scorekeeper."""
        if not (missing := self._missing(self.sheet[-1])):
            return [NextRound(round=self.number), Record(perfect_cut=True)]
        if seat not in missing:
            return [Record(round=1, points=0)]
        return [Record(points=points) for points in (0, 7, 22) if points <= self._most_points(self.number)]

    def public(self, players: Sequence[str]) -> Mapping[str, object]:
        return {"round": self.round_topic(players, self.retired.count(False))}

    def columns(self, seat: int) -> Mapping[str, object]:
        columns, last = {**super().columns(seat)}, self.sheet[-1]
        if self.retired[seat]:
            columns["retired"] = True
        if given := [number for number, round in enumerate(self.counted(), 1) if round.given(seat)]:
            columns["given"] = given
        if not self._last_round_counts() and (last.scored(seat) is not None or last.cut_by(seat)):
            columns["uncounted"] = {"points": last.scored(seat), "perfectCut": last.cut_by(seat)}
        return columns

    def ranks(self) -> Sequence[int]:
        standings = list(zip(self.retired, self.scores(), strict=True))
        return [1 + sum(other < standing for other in standings) for standing in standings]

    def turn(self) -> None:
        return None
