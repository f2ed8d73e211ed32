"""Rooms with an owner, and the commands that arrange them.

Such a room has an owner exactly when a human has a seat in it.
"""

from tablecast.core.change import Change, event
from tablecast.core.commands.messages import AddBot, AddGuest, Kick, Rename, Start, Transfer
from tablecast.core.model import Room, Seat, Session, kind_of
from tablecast.core.rooms import play, seating
from tablecast.core.rooms.seating import attended, seated
from tablecast.kit.messages import Refusal
from tablecast.kit.steps import Retire


def start(change: Change, session: Session, message: Start) -> None:
    room = _owned(change, session)
    if room.status == "playing":
        raise Refusal("wrong_phase", "The game has already begun.")
    room = seating.reopen(change, room)
    rules = change.rules(room)
    if len(room.seats) < rules.min_players:
        raise Refusal("too_few_players", f"{rules.title} needs at least {rules.min_players} players.")
    if message.order is not None:
        seats = {seat.player_id: seat for seat in room.seats}
        if sorted(message.order) != sorted(seats):
            raise Refusal("bad_message", f'START: "order" should list each of {", ".join(seats)} once.')
        room = change.edit(room, seats=tuple(seats[player] for player in message.order))
    play.start(change, room)


def add_bot(change: Change, session: Session, message: AddBot) -> None:
    room = _owned(change, session)
    if not change.rules(room).online:
        raise Refusal("unknown_command", f"{change.rules(room).title} has no bots. Use ADD_GUEST.")
    level, number = message.level or "easy", room.ids_made + 1
    name = f"{level.capitalize()} bot {number}"
    _add(change, room, Seat(f"bot.{number}", name, "bot", ready=True, attending=False, level=level))


def add_guest(change: Change, session: Session, message: AddGuest) -> None:
    room = attended(change, session)
    if change.rules(room).online:
        raise Refusal("unknown_command", f"{change.rules(room).title} has no guests. Use ADD_BOT.")
    seated(room, session)
    _add(change, room, Seat(f"guest.{room.ids_made + 1}", message.name, "guest", ready=True, attending=False))


def kick(change: Change, session: Session, message: Kick) -> None:
    room, player = _owned(change, session), message.player_id
    seat, rules = room.seat_of(player), change.rules(room)
    if player == session.id:
        raise Refusal("bad_message", "You cannot kick yourself. Use LEAVE.")
    if seat is None and room.spectator(player) is None:
        raise Refusal("bad_message", f'KICK: there is no player "{player}" in this room.')
    if kind_of(player) == "bot" and room.status == "playing":
        raise Refusal("wrong_phase", "A bot plays its game to the end.")
    if player not in room.banned and (kind_of(player) == "human" or room.running):
        room = change.edit(room, banned=(*room.banned, player))
    room = seating.leave(change, room, player, "kicked")
    if seat is not None and room.running is not None and not rules.online:
        play.step(change, room, room.running, room.running.players.index(player), Retire())


def transfer(change: Change, session: Session, message: Transfer) -> None:
    room = _owned(change, session)
    if all(seat.player_id != message.player_id for seat in room.humans):
        raise Refusal("bad_message", f'TRANSFER: "{message.player_id}" is not a human with a seat here.')
    if message.player_id != room.owner:
        seating.hand_over(change, room, message.player_id)


def rename(change: Change, session: Session, message: Rename) -> None:
    room = _owned(change, session)
    if message.name != room.name:
        play.update_history(change, change.edit(room, event("renamed", name=message.name), name=message.name))


def reconcile(change: Change, room: Room) -> Room:
    rules, humans = change.rules(room), room.humans
    if room.owner is None and humans:
        room = seating.hand_over(change, room, humans[0].player_id)
    agreed = humans and all(seat.ready for seat in humans)
    if room.status == "waiting" and rules.online and agreed and len(room.seats) >= rules.min_players:
        return play.start(change, room)
    return room


def _add(change: Change, room: Room, seat: Seat) -> None:
    rules = change.rules(room)
    if room.status != "waiting" and (rules.online or room.status != "playing"):
        raise Refusal(
            "wrong_phase", "The game has begun." if room.running else "The game is over. Send READY first."
        )
    if not seating.has_free_seat(change, room):
        raise Refusal("room_full", f"{rules.title} has {rules.max_players} seats, and all are taken.")
    change.extras["playerID"] = seat.player_id
    seating.sit(change, change.edit(room, ids_made=room.ids_made + 1), seat)


def _owned(change: Change, session: Session) -> Room:
    room = attended(change, session)
    if room.owner != session.id:
        owner = room.seat_of(room.owner or "")
        raise Refusal(
            "not_owner", f"Only {owner.name}, the owner, can do that." if owner else "This room has no owner."
        )
    return room
