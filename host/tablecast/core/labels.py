"""Players' names: which are acceptable, and how two players with one name are told apart."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import count

import regex

MAX_NAME = 40

# Controls, line breaks, and the marks that would reverse the text after a name.
_DISRUPTIVE = regex.compile(
    r"[\p{Cc}\p{Zl}\p{Zp}\p{bc=LRE}\p{bc=RLE}\p{bc=LRO}\p{bc=RLO}\p{bc=PDF}\p{bc=LRI}\p{bc=RLI}\p{bc=FSI}\p{bc=PDI}]"
)
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{White_Space}\p{Cf}]")
_MARK = regex.compile(r"\p{M}")
# Unicode has no property for a symbol that is drawn with no ink, and says so only in its name.
_INKLESS = regex.compile(r" (BLANK|NULL NOTEHEAD)$")


def checked_name(name: str) -> str:
    if not 1 <= len(name) <= MAX_NAME:
        raise ValueError(f"should have 1 to {MAX_NAME} characters")
    if _DISRUPTIVE.search(name):
        raise ValueError("should be one line without control characters")
    if not _MARK.sub("", _visible(name)):
        raise ValueError("should have a visible character")
    return name


@lru_cache(maxsize=16_384)
def labels(players: tuple[str, ...], names: tuple[str, ...]) -> tuple[str, ...]:
    """The names, numbered where they look alike. It goes by playerID, so a new seat order changes none."""
    shown = list(names)
    order = sorted(range(len(players)), key=players.__getitem__)
    firsts: dict[str, int] = {}
    twins = [seat for seat in order if firsts.setdefault(_look(names[seat]), seat) != seat]
    for seat in twins:
        shown[seat] = label_beside(names[seat], shown)
    return tuple(shown)


def label_beside(name: str, taken: Sequence[str]) -> str:
    looks = {_look(each) for each in taken}
    candidates = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return next(each for each in candidates if _look(each) not in looks)


def label_key(name: str, label: str) -> dict[str, str]:
    """A payload has `label` only where it differs from `name`."""
    return {} if label == name else {"label": label}


def _visible(name: str) -> str:
    letters = _INVISIBLE.sub("", name)
    return "".join(each for each in letters if not _INKLESS.search(unicodedata.name(each, "")))


@lru_cache(maxsize=16_384)
def _look(name: str) -> str:
    return unicodedata.normalize("NFKC", _visible(name)).casefold()
