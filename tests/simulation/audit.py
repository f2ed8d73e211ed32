"""Puts the checks together. It hears of each commit and each publication as it happens."""

from tablecast.core import snapshot
from tests.simulation import secrecy
from tests.simulation.archive import Archive, attendants
from tests.simulation.ledger import REMEMBERED_MS, Ledger
from tests.simulation.promises import Broken, Promise
from tests.simulation.showing import Showing


def _whole(room):
    return snapshot.dump(room), [*room.spectators]


class Audit:
    def __init__(self, disk, games, policy, seen, now):
        self._disk, self._now = disk, now
        self.archive = Archive(disk, games, policy, seen)
        self.ledger = Ledger(disk, self.archive, games, seen)
        self._showing = None  # until a host has first published

    def restoring(self):
        self.archive.restart(self._now())

    def committing(self):
        """The commit before this one has been published, or dropped."""
        if self._showing is not None:
            self.ledger.balance()
            self._showing.compare(self._now())

    def committed(self, batch):
        self.archive.committed(batch)
        self.ledger.committed(batch)
        if self._showing is not None:
            self._showing.committed(batch)

    def published(self, publications, games):
        if self._showing is None:
            self.ledger.begin()
            self._showing = Showing(self.archive, games)
        secrecy.check_marks(publications)
        self.ledger.published(publications, self._now())
        if self._showing.published(publications):
            self._showing.compare(self._now())

    def host_ended(self):
        self.ledger.host_ended()
        self._showing = None

    def check_answered(self):
        for session, waiting in self.ledger.waiting.items():
            if waiting:
                raise Broken(Promise.ANSWERED, f"{session} has no reply to {waiting[0].payload}")

    def check_everything(self, world, retained, presence, calm_since):
        """For when nothing is under way. `presence(session)` is True, False, or None if either will do."""
        now = self._now()
        self.check_answered()
        self.ledger.balance()
        self._showing.compare(now, punctual=True)
        self._showing.compare_broker(retained, self._disk)
        self.archive.check_clocks(now, calm_since)
        for room in self.archive.live():
            secrecy.check_reshuffled(room, world.games[room.game], now)
            for player, present in attendants(room):
                if presence(player) not in (None, present):
                    raise Broken(Promise.TIMELY, f"{room.code} has {player} with present={present}")
        self._check_memory(world)

    def _check_memory(self, world):
        """A change that was dropped must not linger in memory, to be stored with the next."""
        stored = {room.code: _whole(room) for room in self.archive.live()}
        held = {code: _whole(room) for code, room in world.rooms.items()}
        if held != stored or world.dormant != self.archive.rooms.keys() - stored.keys():
            codes = [code for code in {**stored, **held} if held.get(code) != stored.get(code)]
            raise Broken(Promise.REFUSED, f"memory and disk differ on {codes or 'the dormant rooms'}")
        oldest = self._now() - REMEMBERED_MS  # the store drops older receipts
        for key, session in world.sessions.items():
            receipts = {receipt.id: receipt for receipt in self._disk.receipts[key]}
            held = {
                id: each for id, each in world.receipts[key].items() if id in receipts or each.at > oldest
            }
            if (session, held) != (self._disk.session(key), receipts):
                raise Broken(Promise.REFUSED, f"memory and disk differ on the session {key}")
