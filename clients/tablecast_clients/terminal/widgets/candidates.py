"""Which of my moves still agree with my taps. A tap fills fields of a move, so no rules are needed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from tablecast_clients.terminal.scene import Json


@dataclass(frozen=True)
class Candidate:
    """A listed move, or a form, with what the taps so far have filled in."""

    command: str
    known: Json  # the fields whose values the host gave
    move: Json | None = None
    form: Json | None = None
    filled: Json = field(default_factory=dict)
    gathered: frozenset[str] = frozenset()  # the filled fields that are lists, with an entry for each tap

    @property
    def fields(self) -> list[Json]:
        return list(self.form["fields"]) if self.form else []

    def after(self, taps: Iterable[Json]) -> Self | None:
        """This candidate after a tap on an item that has these taps, or None if that rules it out."""
        for tap in taps:
            if tap["command"] != self.command or any(key not in self.filled for key in tap.get("after", ())):
                continue
            many, fill = tap.get("many", False), tap["fill"]
            if many:
                fill = {key: [*self.filled.get(key, ()), value] for key, value in fill.items()}
            if all((many or key not in self.filled) and self._allows(key, fill[key], many) for key in fill):
                gathered = self.gathered.union(fill if many else ())
                return replace(self, filled=self.filled | fill, gathered=gathered)
        return None

    def _allows(self, key: str, value: Any, many: bool) -> bool:
        match next((each for each in self.fields if each["key"] == key), None):
            case None:
                return _within(value, self.known.get(key)) if many else bool(value == self.known.get(key))
            case {"type": "pick", "choices": choices, "max": most}:
                return len(value) <= most and _within(value, choices)
            case {"type": "choice", "choices": choices}:
                return value in choices
            case {"type": "number", "min": low, "max": high}:
                return bool(low <= value <= high)
        return True

    def tapped_keys(self, taps: Iterable[Json]) -> set[str]:
        """The keys of the fields that these taps fill."""
        return {key for tap in taps if tap["command"] == self.command for key in tap["fill"]}

    def is_complete(self, taps: Sequence[Json]) -> bool:
        """Whether it needs none of the table's taps any more."""
        if not self.form:
            return not self.after(tap for tap in taps if tap["fill"]) and all(
                len(self.filled[key]) == len(self.known[key]) for key in self.gathered
            )
        tapped = self.tapped_keys(taps)
        return all(
            len(self.filled.get(each["key"], ())) >= each["min"]
            if each["type"] == "pick"
            else each["key"] in self.filled
            for each in self.fields
            if each["key"] in tapped
        )

    def to_send(self, typed: Json) -> Json:
        nothing_picked: Json = {each["key"]: [] for each in self.fields if each["type"] == "pick"}
        return self.move or {
            "command": self.command,
            "message": self.known | nothing_picked | self.filled | typed,
        }


def _within(some: list[Any], pool: object) -> bool:
    """Whether the pool holds each value, as often as `some` does."""
    return isinstance(pool, list) and all(some.count(value) <= pool.count(value) for value in some)


def all_candidates(moves: Iterable[Json], forms: Sequence[Json], defaults: Json) -> list[Candidate]:
    examples = [(form["command"], form["example"].get("message")) for form in forms]
    listed = [
        Candidate(move["command"], defaults.get(move["command"], {}) | (move.get("message") or {}), move)
        for move in moves
        if (move["command"], move.get("message")) not in examples
    ]
    return listed + [Candidate(form["command"], form.get("fixed", {}), form=form) for form in forms]
