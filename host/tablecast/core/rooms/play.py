"""A game in a room: its start, its steps and its end.

Each step adds one entry to the game's log, in the same change, so the log always has `match.step` entries.
"""

from msgspec.structs import replace

from tablecast.core.change import Change, event
from tablecast.core.model import Match, Room, Status, kind_of
from tablecast.core.policy import TIMEOUTS_TO_ABANDON, ms
from tablecast.core.records.games import game_entry, log_entry
from tablecast.core.records.ratings import Result
from tablecast.kit.game import Game
from tablecast.kit.messages import Move, Options, Refusal
from tablecast.kit.steps import TimeOut, advance, table_for


def start(change: Change, room: Room) -> Room:
    rules, seed = change.rules(room), change.entropy()
    players = tuple(seat.player_id for seat in room.seats)
    names = tuple(seat.name for seat in room.seats)
    table = table_for(seed, 0, players, names, room.options)
    position, seq = rules.start(table), change.seq(room)
    match = Match(
        game_id=f"{change.now:011x}{change.entropy()[:5].hex()}",
        seed=seed.hex(),
        rules_version=rules.rules_version,
        position=position,
        players=players,
        names=names,
        started_at=change.now,
        step_seq=seq,
        timeouts=(0,) * len(players),
        idle_since=_idle_since(position, (0,) * len(players), seq),
    )
    match = with_full_time(room, match, change.now)
    told = event("started", gameID=match.game_id)
    room = change.edit(
        room, told, *table.events, status="playing", match=match, starts_at=None, active_at=change.now
    )
    if position.over():
        return end(change, room, match, "finished")
    change.games.append(game_entry(room, match))
    return room


def open_match(change: Change, room: Room) -> Match:
    """The game that takes moves now. A scorekeeper takes corrections after its end."""
    match = room.match
    if match is None or room.status == "waiting" or (room.status != "playing" and match.position.online):
        raise Refusal("wrong_phase", "No game is running in this room.")
    return match


def step(change: Change, room: Room, match: Match, seat: int | None, move: Move) -> Room:
    table = table_for(bytes.fromhex(match.seed), match.step + 1, match.players, match.names, room.options)
    position, seq = advance(match.position, seat, move, table), change.seq(room)
    deadline, timer_ends = _waits(room, position, change.now)
    if deadline and match.deadline and type(move) is not TimeOut and position.mid_turn():
        deadline = match.deadline
    if timer_ends and seat is not None and position.timer() == match.position.timer():
        timer_ends = match.timer_ends
    match = replace(
        match,
        position=position,
        step=match.step + 1,
        step_seq=seq,
        deadline=deadline,
        timer_ends=timer_ends,
        timeouts=_timeouts(match.timeouts, seat, move),
        idle_since=_idle_since(position, match.idle_since, seq),
    )
    change.log.append(log_entry(match, seat, move, table.events, change.now))
    change.extras.update(table.reply)
    events = table.events or [event("moved", None if seat is None else match.players[seat])]
    room = change.edit(room, *events, match=match, active_at=change.now)
    if match.status == "finished":  # a correction at a scorekeeper
        change.games.append(game_entry(room, match))
    elif position.over():
        return end(change, room, match, "finished")
    elif type(move) is TimeOut and _all_asleep(room, match):
        return end(change, room, match, "abandoned")
    return room


def end(change: Change, room: Room, match: Match, status: Status) -> Room:
    seq = change.seq(room)
    match = replace(
        match,
        status=status,
        finished_at=change.now,
        deadline=None,
        timer_ends=None,
        idle_since=tuple(since or seq for since in match.idle_since),
    )
    change.games.append(game_entry(room, match))
    if status == "finished" and match.position.online:
        _rate(change, room, match)
    seats = tuple(replace(seat, ready=False) if seat.kind == "human" else seat for seat in room.seats)
    told = event(status, gameID=match.game_id)
    return change.edit(
        room, told, status=status, match=match, seats=seats, deserted_at=None, active_at=change.now
    )


def update_history(change: Change, room: Room) -> Room:
    if room.match is not None and room.status != "waiting":
        change.games.append(game_entry(room, room.match))
    return room


def with_full_time(room: Room, match: Match, now: int) -> Match:
    deadline, timer_ends = _waits(room, match.position, now)
    return replace(match, deadline=deadline, timer_ends=timer_ends)


def _waits(room: Room, position: Game, now: int) -> tuple[int | None, int | None]:
    """When a turn that begins now times out, and when a timer that begins now ends. One is None at least."""
    timer = position.timer()
    if timer is not None:
        return None, now + ms(timer.seconds)
    if isinstance(room.options, Options) and room.options.turn_seconds:
        return now + ms(room.options.turn_seconds), None
    return None, None


def _timeouts(counts: tuple[int, ...], seat: int | None, move: Move) -> tuple[int, ...]:
    if seat is None:
        return counts
    count = counts[seat] + 1 if type(move) is TimeOut else 0
    return counts if count == counts[seat] else (*counts[:seat], count, *counts[seat + 1 :])


def _idle_since(position: Game, before: tuple[int, ...], seq: int) -> tuple[int, ...]:
    live = position.online and not position.over()
    return tuple([0 if live and position.moves(seat) else since or seq for seat, since in enumerate(before)])


def _all_asleep(room: Room, match: Match) -> bool:
    counts = zip(room.seats, match.timeouts, strict=True)
    return all(count >= TIMEOUTS_TO_ABANDON for seat, count in counts if seat.kind == "human")


def _rate(change: Change, room: Room, match: Match) -> None:
    last = len(room.seats) + 1
    ranks = {
        seat.player_id: last if seat.left else rank
        for seat, rank in zip(room.seats, match.position.ranks(), strict=True)
        if kind_of(seat.player_id) == "human"
    }
    if len(ranks) >= 2:
        change.results.append(Result(room.game, ranks))
