"""ReSnappt's cards, and what they are worth under the effects in play."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from tablecast.kit.rng import Rng

RUNES = "abcd"
HAND_SIZE = 3
SLOTS = 3

# The least and the most turns that each effect lasts.
DURATIONS = {
    "Guard": (3, 3),
    "Double": (2, 2),
    "Prism": (3, 3),
    "Ward": (3, 3),
    "Blockade": (2, 8),
    "Riposte": (4, 4),
    "Duplication": (1, 1),
}


@dataclass(frozen=True)
class Effect:
    name: str
    duration: int


@dataclass(frozen=True)
class Card:
    effect: Effect
    index: int
    rune: str
    value: int

    def aged(self) -> "Card":
        return Card(Effect(self.effect.name, self.effect.duration - 1), self.index, self.rune, self.value)

    def json(self) -> dict[str, Any]:
        effect = {"name": self.effect.name, "duration": self.effect.duration}
        return {"effect": effect, "index": self.index, "rune": self.rune, "value": self.value}


def random_card(index: int, rng: Rng) -> Card:
    name = rng.choice(list(DURATIONS))
    return Card(Effect(name, rng.between(*DURATIONS[name])), index, rng.choice(RUNES), rng.between(1, 9))


def active(name: str, effects: Sequence[Card]) -> list[Card]:
    return [card for card in effects if card.effect.name == name]


def deciding_effect(one: Card, other: Card, effects: Sequence[Card]) -> Card | None:
    """The Prism that makes two cards match, or the Ward that stops them. None if their runes alone decide."""
    runes = {one.rune, other.rune}
    ward = next((card for card in active("Ward", effects) if {card.rune} == runes), None)
    if len(runes) == 1 and ward is None:
        return None
    return next((card for card in active("Prism", effects) if card.rune in runes), ward)


def match(one: Card, other: Card, effects: Sequence[Card]) -> bool:
    if effect := deciding_effect(one, other, effects):
        return effect.effect.name == "Prism"
    return one.rune == other.rune


def worth(card: Card, effects: Sequence[Card]) -> int:
    return card.value << len(active("Double", effects))


def snap_worth(card: Card, effects: Sequence[Card], *, countdown: bool) -> int:
    full = worth(card, effects)
    return full if countdown else (full + 1) // 2
