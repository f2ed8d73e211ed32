"""The Threes scorekeeper, for real cards on a real table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from tablecast.games.threes.cards import RANKS
from tablecast.games.threes.melds import arrange
from tablecast.games.threes.sheet import ROUNDS, Round, SheetGame, hand_size
from tablecast.games.threes.typed import read_hand
from tablecast.kit.game import Table
from tablecast.kit.messages import Blank, IllegalMove, Message, Move, Refusal, Word
from tablecast.kit.seats import with_seat

_CARDS_HINT = 'should be a text such as "5H QS KD", or a list of cards'


def _typed(card: object) -> str:
    match card:
        case str():
            return card
        case {"rank": int(rank), "suit": str(suit)} if 1 <= rank <= len(RANKS):
            return RANKS[rank - 1] + suit
    raise ValueError(_CARDS_HINT)


class Record(Move):
    player_id: Word | None = Field(default=None, alias="playerID")
    round: Annotated[int | None, Blank] = Field(default=None, ge=1, le=ROUNDS)
    points: Annotated[int | None, Blank] = None
    cards: Annotated[str | None, Blank] = None
    perfect_cut: bool | None = None

    @field_validator("cards", mode="before")
    @classmethod
    def _as_one_text(cls, cards: object) -> object:
        if isinstance(cards, list):
            return ",".join(map(_typed, cards))
        if cards is None or isinstance(cards, str):
            return cards
        raise ValueError(_CARDS_HINT)

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        if self.points is not None and self.cards is not None:
            raise ValueError('give "points" or "cards", not both')
        if self.points is None and self.cards is None and self.perfect_cut is None:
            raise ValueError('give "points", "cards" or "perfectCut"')
        return self


class NextRound(Move):
    round: int | None = Field(default=None, ge=1, le=ROUNDS)


class Finish(Move):
    pass


class ScorekeeperOptions(Message):
    pass


@dataclass(frozen=True)
class Scorekeeper(SheetGame):
    name = "threes-scorekeeper"
    title = "Threes scorekeeper"
    commands = (Record, NextRound, Finish)
    options = ScorekeeperOptions
    online = False

    retired: tuple[bool, ...]

    @classmethod
    def start(cls, table: Table) -> Self:
        seats = len(table.players)
        return cls((Round(0, (None,) * seats),), False, (False,) * seats)

    def apply(self, seat: int, move: Record | NextRound | Finish, table: Table) -> Self:
        if isinstance(move, Record):
            return self._record(seat, move, table)
        named = move.round if isinstance(move, NextRound) else None
        if named is not None and (named < self.number or (self.ended and named == self.number)):
            raise Refusal("stale", f"Round {named} is already over.")
        if self.ended:
            raise Refusal("wrong_phase", "The game is over.")
        if isinstance(move, Finish):
            table.tell("ended_early", seat, rounds=self.number - bool(self._missing(self.sheet[-1])))
            return replace(self, ended=True)
        self._begun(named)
        return self._next_round(seat, table)

    def _begun(self, number: int | None) -> int:
        if number is not None and number > self.number:
            raise IllegalMove(f"Round {number} has not begun: this is round {self.number}.")
        return number or self.number

    def _record(self, sender: int, move: Record, table: Table) -> Self:
        if move.player_id is not None and move.player_id not in table.players:
            raise Refusal("bad_message", f'RECORD: "playerID" should be one of {", ".join(table.players)}.')
        seat = sender if move.player_id is None else table.players.index(move.player_id)
        number = self._begun(move.round)
        round, points, size = self.sheet[number - 1], move.points, hand_size(number)
        facts: dict[str, object] = {"by": table.players[sender], "round": number}
        if move.cards is not None:
            hand = read_hand(move.cards)
            if len(hand) != size:
                raise IllegalMove(f"A hand in round {number} has {size} cards, not {len(hand)}.")
            best = arrange(hand, size)
            points = best.points
            table.reply.update(best.face_up())
            facts.update(best.face_up())
        if points is not None:
            if not 0 <= points <= len(RANKS) * size:
                raise IllegalMove(f"A hand in round {number} scores from 0 to {len(RANKS) * size} points.")
            round = replace(round, points=with_seat(round.points, seat, points))
            facts["points"] = points
        if move.perfect_cut is not None:
            facts["perfectCut"] = move.perfect_cut
            if move.perfect_cut:
                round = replace(round, dealer=seat, perfect_cut=True)
            elif round.perfect_cut and round.dealer == seat:
                in_rotation = self._after(self.sheet[number - 2].dealer) if number > 1 else 0
                round = replace(round, dealer=in_rotation, perfect_cut=False)
        table.tell("recorded", seat, **facts)
        return replace(self, sheet=(*self.sheet[: number - 1], round, *self.sheet[number:]))

    def _next_round(self, sender: int, table: Table) -> Self:
        if missing := self._missing(self.sheet[-1]):
            names = ", ".join(table.names[seat] for seat in missing)
            raise IllegalMove(f"Round {self.number} still needs points for {names}.")
        table.tell("round_ended", sender, round=self.number)
        if self.number == ROUNDS:
            return replace(self, ended=True)
        dealer = self._after(self.sheet[-1].dealer)
        table.tell("round_began", round=self.number + 1, dealer=table.players[dealer])
        return replace(self, sheet=(*self.sheet, Round(dealer, (None,) * len(self.retired))))

    def _missing(self, round: Round) -> list[int]:
        return [seat for seat, points in enumerate(round.points) if points is None and not self.retired[seat]]

    def _after(self, seat: int) -> int:
        """The next seat that still plays."""
        later = [*range(seat + 1, len(self.retired)), *range(seat)]
        return next((other for other in later if not self.retired[other]), seat)

    def arrive(self, table: Table) -> Self:
        if self.ended:
            raise Refusal("wrong_phase", "The game is over.")
        # A round that everyone has scored was missed, even if nobody has sent NEXT_ROUND yet.
        points = [
            None if self._missing(round) else max(filter(None, round.points), default=0)
            for round in self.sheet
        ]
        table.tell("arrived", len(self.retired), rounds=points)
        sheet = (replace(r, points=(*r.points, p)) for r, p in zip(self.sheet, points, strict=True))
        return replace(self, sheet=tuple(sheet), retired=(*self.retired, False))

    def retire(self, seat: int, table: Table) -> Self:
        if self.ended:
            return self
        table.tell("retired", seat)
        round = self.sheet[-1]
        if round.dealer == seat and round == round.blank():
            round = replace(round, dealer=self._after(seat))
        return replace(self, sheet=(*self.sheet[:-1], round), retired=with_seat(self.retired, seat, True))

    def counted(self) -> Sequence[Round]:
        # An unfinished last round is kept, so that it counts once corrections complete it.
        if self.ended and self._missing(self.sheet[-1]):
            return (*self.sheet[:-1], self.sheet[-1].blank())
        return self.sheet

    def moves(self, seat: int) -> Sequence[Move]:
        """A sample, for the checks to play with. The host publishes no moves for a scorekeeper."""
        if not (missing := self._missing(self.sheet[-1])):
            return [NextRound(round=self.number), Record(perfect_cut=True)]
        if seat not in missing:
            return [Record(round=1, points=0)]
        return [Record(points=points) for points in (0, 7, 22)]

    def public(self, players: Sequence[str]) -> Mapping[str, object]:
        return {"round": self.round_topic(players, self.retired.count(False))}

    def columns(self, seat: int) -> Mapping[str, object]:
        return {**super().columns(seat), "retired": True} if self.retired[seat] else super().columns(seat)

    def ranks(self) -> Sequence[int]:
        standings = list(zip(self.retired, self.scores(), strict=True))
        return [1 + sum(other < standing for other in standings) for standing in standings]

    def turn(self) -> None:
        return None
