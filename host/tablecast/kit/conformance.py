"""What the host relies on in every game, checked by seeded random play."""

import dataclasses
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Literal

import orjson

from tablecast.kit.game import Game
from tablecast.kit.messages import Message, Move, Options, Refusal
from tablecast.kit.playout import Playout, Stuck
from tablecast.kit.rng import Rng
from tablecast.kit.steps import load_position
from tablecast.kit.topics import HOST_COMMANDS, HOSTS_PRIVATE, HOSTS_PUBLIC, name_fault, topic_payload

Check = Literal[
    "definition", "moves", "refusals", "ending", "seed", "purity", "json", "topics", "bot", "hidden"
]

CHECKS: Mapping[Check, str] = {
    "definition": "The class, its commands and its options are well formed.",
    "moves": "Every listed move applies, also when it comes over the wire.",
    "refusals": "A move that is not listed is refused.",
    "ending": "Games end, with a rank for each seat.",
    "seed": "The same seed and moves give the same game.",
    "purity": "A move leaves the old position as it was.",
    "json": "A position survives JSON.",
    "topics": "Topics, scores and events can be published, and take no name of the host's.",
    "bot": "The hard bot makes a listed move, even with no time to think.",
    "hidden": "Dealing the hidden cards anew changes no view and no bot's move.",
}

_HOST_COLUMNS = frozenset({"playerID", "name", "score"})
_NAME = re.compile(r"[a-z0-9_-]{1,40}")

# Examining a position costs many moves, so past the opening only a sample is examined.
_OPENING = 30
_SAMPLE = 20


class Fault(Exception):
    """The game failed a check. An exception that the game raised is the `__cause__`."""

    def __init__(self, check: Check, message: str) -> None:
        super().__init__(message)
        self.check = check


@dataclasses.dataclass
class Tally:
    steps: int = 0
    examined: int = 0
    reshuffled: int = 0  # reshuffles that changed the position: with none, "hidden" has shown nothing


def check_definition(rules: type[Game]) -> None:
    def require(holds: object, message: str) -> None:
        if not holds:
            raise Fault("definition", f"{rules.__name__} {message}.")

    for attribute in ("name", "title", "commands"):
        require(getattr(rules, attribute, None), f"needs `{attribute}`")
    require(not rules.__abstractmethods__, f"lacks {', '.join(sorted(rules.__abstractmethods__))}")
    declared = getattr(rules, "__dataclass_params__", None)
    require(declared and declared.frozen, "must be a @dataclass(frozen=True)")
    require(_NAME.fullmatch(rules.name), "needs a name of 1 to 40 lower-case letters, digits, - and _")
    require(1 <= rules.min_players <= rules.max_players, "needs 1 <= min_players <= max_players")
    moves = all(isinstance(move, type) and issubclass(move, Move) for move in rules.commands)
    require(moves, "needs subclasses of Move as its commands")
    commands = [move.command for move in rules.commands]
    require(len(set(commands)) == len(commands), "has two commands of one name")
    require(not HOST_COMMANDS & {*commands}, f"takes the host's {', '.join(HOST_COMMANDS & {*commands})}")
    base = Options if rules.online else Message
    require(issubclass(rules.options, base), f"needs options that subclass {base.__name__}")
    required = [name for name, field in rules.options.model_fields.items() if field.is_required()]
    require(not required, f"needs a default for the option {', '.join(required)}")


def check_playout(
    rules: type[Game], seats: int, seed: int, tally: Tally, options: Message | None = None
) -> None:
    """Plays one random game, and raises a Fault at the first thing that the host could not live with."""
    _Trial(rules, seats, seed, tally, options).run()


class _Trial:
    def __init__(
        self, rules: type[Game], seats: int, seed: int, tally: Tally, options: Message | None
    ) -> None:
        self.rules, self.tally = rules, tally
        self.where = f"{seats} players, seed {seed}"
        self.rng = Rng(b"%d/%d" % (seed, seats), "trial")
        self.steps = 0
        self.seen: dict[bytes, Move] = {}  # by payload, every move listed so far
        with self.checking("moves"):
            self.playout = Playout(rules, seats, b"check/%d/" % seed, options)
            self.twin = Playout(rules, seats, b"check/%d/" % seed, options)

    def fault(self, check: Check, message: str) -> Fault:
        return Fault(check, f"{message} ({self.where}, after {self.steps} steps).")

    @contextmanager
    def checking(self, check: Check) -> Iterator[None]:
        """Blames the check for whatever the game raises meanwhile."""
        try:
            yield
        except Fault:
            raise
        except Stuck as error:
            raise self.fault("ending", str(error).capitalize()) from None
        except Exception as error:
            reason = " ".join(str(error).split())[:300].rstrip(".")
            raise self.fault(check, f"{type(error).__name__}: {reason}") from error

    def run(self) -> None:
        while True:
            with self.checking("ending"):
                running = self.playout.running()
            before = self.snapshot(self.playout.game)
            self.same_seed(before)
            if not running or self.steps < _OPENING or self.rng.below(_SAMPLE) == 0:
                self.examine(running)
            if not running:
                return
            old = self.playout.game
            with self.checking("moves"):
                step = self.playout.random_step(self.rng)
                self.playout.take(*step)
            self.unchanged(old, before)
            with self.checking("seed"):
                self.twin.take(*step)
            self.steps += 1
            self.tally.steps += 1

    def examine(self, running: bool) -> None:
        game = self.playout.game
        self.tally.examined += 1
        with self.checking("topics"):
            self.topics(game)
        with self.checking("json"):
            self.survives_json(game)
        if not running:
            with self.checking("ending"):
                self.ranked(game)
            return
        with self.checking("moves"):
            self.listed_moves_apply(game)
        if game.online:
            with self.checking("refusals"):
                self.other_moves_are_refused(game)
            with self.checking("bot"):
                self.bot_plays(game)
        with self.checking("hidden"):
            self.hides(game)

    def snapshot(self, game: Game) -> bytes:
        with self.checking("json"):
            return orjson.dumps(game)

    def unchanged(self, game: Game, before: bytes) -> None:
        if self.snapshot(game) != before:
            raise self.fault("purity", "A move changed the position that it was applied to")

    def same_seed(self, snapshot: bytes) -> None:
        with self.checking("topics"):
            same_events = orjson.dumps(self.playout.events) == orjson.dumps(self.twin.events)
        if not same_events or self.snapshot(self.twin.game) != snapshot:
            raise self.fault("seed", "Two games with one seed differ: take all chance from table.rng")

    def survives_json(self, game: Game) -> None:
        loaded = load_position(self.rules, orjson.loads(self.snapshot(game)), self.rules.rules_version)
        for field in dataclasses.fields(game):  # type: ignore[arg-type]
            if field.compare and getattr(loaded, field.name) != getattr(game, field.name):
                raise self.fault("json", f"`{field.name}` comes back changed: does it match its annotation?")
        if any(self.view(loaded, seat) != self.view(game, seat) for seat in self.playout.seats):
            raise self.fault("json", "A stored position looks different: keep all state in its fields")

    def topics(self, game: Game) -> None:
        public = game.public(self.playout.players)
        private = [topic for seat in self.playout.seats for topic in game.private(seat)]
        for topics, reserved in ((public, HOSTS_PUBLIC), (private, HOSTS_PRIVATE)):
            for topic in topics:
                if fault := name_fault(topic, reserved):
                    raise self.fault("topics", fault)
        timer = game.timer()
        if timer and timer.countdown is not None and timer.countdown not in public:
            raise self.fault("topics", f"`public` must list the countdown {timer.countdown!r}")
        if [type(score) for score in game.scores()] != [int for _ in self.playout.seats]:
            raise self.fault("topics", "`scores` must give one int for each seat")
        for seat in self.playout.seats:
            if taken := _HOST_COLUMNS & game.columns(seat).keys():
                raise self.fault("topics", f"The column {min(taken)!r} is the host's")
            self.view(game, seat)

    def ranked(self, game: Game) -> None:
        ranks = list(game.ranks())
        if len(ranks) != len(self.playout.seats) or any(r != 1 + sum(o < r for o in ranks) for r in ranks):
            raise self.fault("ending", f"{ranks} does not rank the seats from 1, skipping after a tie")

    def listed_moves_apply(self, game: Game) -> None:
        turn, before = game.turn(), self.snapshot(game)
        if turn is not None and game.timer() is None and not game.moves(turn):
            raise self.fault("moves", f"Seat {turn} is in turn but has no move")
        for seat in self.playout.seats:
            for move in game.moves(seat):
                text = move.payload.decode()
                if type(move) not in self.rules.commands:
                    raise self.fault("moves", f"{text} is listed but is not one of `commands`")
                try:
                    sent = type(move).read(orjson.loads(text).get("message", {}), move.command)
                    self.playout.attempt(game, seat, sent)
                except Refusal as refusal:
                    reason = refusal.message.rstrip(".")
                    raise self.fault("moves", f"{text} is listed but refused: {reason}") from refusal
                if sent.model_dump() != move.model_dump():
                    raise self.fault("moves", f"{text} is read as a different move")
                self.unchanged(game, before)
                self.seen[move.payload] = move

    def other_moves_are_refused(self, game: Game) -> None:
        known, before = list(self.seen.values()), self.snapshot(game)
        for seat in self.playout.seats if known else ():
            listed = {move.payload for move in game.moves(seat)}
            for move in (self.rng.choice(known) for _ in range(4)):
                if move.payload in listed:
                    continue
                try:
                    self.playout.attempt(game, seat, move)
                except Refusal:
                    self.unchanged(game, before)
                else:
                    raise self.fault("refusals", f"{move.payload.decode()} is not listed but is accepted")

    def bot_plays(self, game: Game) -> None:
        for seat in self.playout.seats:
            listed = {move.payload for move in game.moves(seat)}
            if not listed:
                continue
            for move in (self.thought(game, seat), game.think(seat, self.rng, lambda: True)):
                if move is None and game.timer() is None:
                    raise self.fault("bot", "`think` gave no move although no timer runs")
                if move is not None and move.payload not in listed:
                    raise self.fault("bot", f"`think` gave {move.payload.decode()}, which is not listed")

    def hides(self, game: Game) -> None:
        for seat in (None, *self.playout.seats):
            other = game.reshuffle(seat, self.rng)
            if other == game:
                continue
            self.tally.reshuffled += 1
            ours, theirs = self.view(game, seat), self.view(other, seat)
            if leaks := [topic for topic in ours | theirs if ours.get(topic) != theirs.get(topic)]:
                viewer = "an observer" if seat is None else f"seat {seat}"
                raise self.fault("hidden", f"The {leaks[0]} tells {viewer} of what is hidden")
            if seat is None or not game.online or not game.moves(seat):
                continue
            if self.thought(game, seat) != self.thought(other, seat):
                raise self.fault("hidden", f"The hard bot in seat {seat} looks at what is hidden")

    def thought(self, game: Game, seat: int) -> Move | None:
        return game.think(seat, Rng(self.playout.seed, f"bot/{self.steps}"), lambda: False)

    def view(self, game: Game, seat: int | None) -> dict[str, bytes]:
        """All that the host would show that seat, or an observer."""
        timer = game.timer()
        shown: dict[str, object] = {
            "turn": game.turn(),
            "scoreboard": [list(game.scores()), [dict(game.columns(row)) for row in self.playout.seats]],
            "timer": timer and timer.seconds,
        }
        shown |= {f"public topic {name!r}": v for name, v in game.public(self.playout.players).items()}
        if seat is not None:
            shown |= {f"private topic {name!r}": value for name, value in game.private(seat).items()}
            if not game.over() and (moves := game.moves(seat)):
                shown |= {"list of moves": [move.wire for move in moves], "status": game.status(seat)}
        return {name: topic_payload(value) for name, value in shown.items()}
