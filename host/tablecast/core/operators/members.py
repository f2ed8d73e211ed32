"""INVITE, RESET, BAN and UNBAN: who may log in."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from tablecast.core import effects
from tablecast.core.change import Change
from tablecast.core.commands.loads import DormantRoom, Load
from tablecast.core.commands.row import Loaded
from tablecast.core.model import Session
from tablecast.core.operators.audit import audit, write
from tablecast.core.operators.logins import BAD_ID, MIN_SECRET_BYTES, SESSION_ID, login_path, salted_hash
from tablecast.core.operators.messages import Ban, Invite, Reset, Unban
from tablecast.core.operators.model import NewSecret
from tablecast.core.operators.queries import GamesOf, PlayerWithId
from tablecast.core.operators.roles import known_player
from tablecast.core.operators.steps import SessionStep, Step, notify
from tablecast.core.rooms import seating
from tablecast.core.world import World
from tablecast.kit.messages import Refusal


class CutOff(Step, frozen=True):
    """Closes the connections that were made with the player's old secret."""

    player: str

    def apply(self, change: Change) -> None:
        sentence = "An operator has given you a new login, and this one no longer works"
        notify(change, self.player, "reset", sentence)
        change.effects.append(effects.Cut(self.player))


class SetBan(SessionStep, frozen=True):
    reason: str | None  # None lifts the ban

    def needs(self, world: World, loaded: Loaded) -> Iterable[Load]:
        return () if self.reason is None else LeaveRooms(self.player).needs(world, loaded)

    def apply(self, change: Change) -> None:
        session = change.sessions[self.player] = change.world.sessions[self.player]._replace(ban=self.reason)
        change.effects.append(effects.Ban(self.player, self.reason is not None))
        if self.reason is None:
            return
        notify(change, self.player, "banned", "An operator has banned you from this host", self.reason)
        if (room := change.room_of(session)) is not None:
            seating.leave(change, room, self.player)
        LeaveRooms(self.player).take_on_every_shard(change)


class LeaveRooms(Step, frozen=True):
    """Gives up the seats that the player keeps in rooms that they do not attend."""

    player: str

    def needs(self, world: World, loaded: Loaded) -> Iterator[Load]:
        yield (running := GamesOf(self.player, only_running=True))
        yield from (DormantRoom(game.room) for game in loaded[running])

    def apply(self, change: Change) -> None:
        for room in filter(None, map(change.room, change.world.rooms_of(self.player))):
            if (seat := room.seat_of(self.player)) is not None and seat.kind == "human":
                room = seating.leave(change, room, self.player)
            if room.away_owner == self.player:
                change.keep(replace(room, away_owner=None))


def player_loads(_: World, __: Session, message: Invite | Reset, ___: Loaded) -> Iterator[Load]:
    if message.player_id is not None:
        yield PlayerWithId(message.player_id)


def invite(change: Change, session: Session, message: Invite) -> None:
    player = message.player_id or f"member-{change.entropy()[:6].hex()}"
    if not SESSION_ID.fullmatch(player):
        raise Refusal("bad_message", f'INVITE: "{player}" cannot be an id. {BAD_ID}')
    if change.loaded.get(PlayerWithId(player)) is not None:
        raise Refusal("bad_message", f'A player has the id "{player}" already. RESET gives them a new login.')
    _give_login(change, player, message.name)
    audit(change, session.id, message.command, player)


def reset(change: Change, session: Session, message: Reset) -> None:
    player = known_player(change.loaded, message.player_id)
    if player.ban is not None:
        raise Refusal("bad_message", f"{player.name} is banned, and could not log in. Lift the ban first.")
    _give_login(change, player.id)
    CutOff(player.id).take(change)
    audit(change, session.id, message.command, player.id)


def ban_loads(world: World, _: Session, message: Ban | Unban, loaded: Loaded) -> Iterator[Load]:
    yield PlayerWithId(message.player_id)
    known_player(loaded, message.player_id)
    yield from _setting(message).loads(world, loaded)


def ban(change: Change, session: Session, message: Ban | Unban) -> None:
    player, step = known_player(change.loaded, message.player_id), _setting(message)
    if player.operator and step.reason is not None:
        how = f"On the host, `tablecast sessions revoke {player.id}` takes the role away."
        raise Refusal("bad_message", f"An operator cannot be banned. {how}")
    step.take(change)
    audit(change, session.id, message.command, player.id, reason=step.reason)


def _setting(message: Ban | Unban) -> SetBan:
    return SetBan(message.player_id, message.reason if isinstance(message, Ban) else None)


def _give_login(change: Change, player: str, name: str | None = None) -> None:
    secret, salt = change.entropy()[:MIN_SECRET_BYTES].hex(), change.entropy()[:16]
    write(change, NewSecret(player, salted_hash(secret.encode(), salt), change.wall, name))
    change.extras.update(playerID=player, secret=secret, link=login_path(player, secret))
