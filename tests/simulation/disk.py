"""A database in memory, and the store's reads of it."""

from collections import defaultdict, deque

from tablecast.core.effects import Notice
from tablecast.core.model import Session
from tablecast.core.operators import model as club
from tablecast.core.policy import RECEIPTS
from tablecast.core.records.ratings import LEADERBOARD_SIZE, Leader, rate
from tablecast.store.interface import StoredGame


class Disk:
    """What outlives a host."""

    def __init__(self):
        self.rooms, self.sessions, self.games = {}, {}, {}
        self.spectators = {}  # by room, then by playerID
        self.receipts = defaultdict(lambda: deque(maxlen=RECEIPTS))
        self.log = defaultdict(list)
        self.ratings = defaultdict(dict)
        self.played = defaultdict(set)  # by playerID: the games that they were ever in
        self.accounts, self.operators = set(), set()
        self.audit, self.orders, self.notice = {}, {}, Notice("", 0)

    def write(self, batch):
        for (code, player), row in batch.spectators.items():
            rows = self.spectators.setdefault(code, {})
            rows[player] = row
            if row is None:
                del rows[player]
        for code, snapshot in batch.rooms.items():
            if snapshot is None:
                self.rooms.pop(code, None)
                self.spectators.pop(code, None)
            else:
                self.rooms[code] = snapshot
        self.sessions.update(batch.sessions)
        self.games.update(batch.games)
        for game in batch.games.values():
            for player in game.players:
                self.played[player].add(game.game_id)
        for receipt in batch.receipts:
            self.receipts[receipt.session].append(receipt)
        for entry in batch.log:
            self.log[entry.game_id].append(entry.entry)
        for result in batch.results:
            ratings = self.ratings[result.game]
            ratings.update({each.player_id: each for each in rate(result, ratings.values())})
        for write in batch.club:
            self._write_club(write)

    def _write_club(self, write):
        match write:
            case club.AuditEntry():
                self.audit[write.id] = write
            case club.Dismissal():
                self.audit.pop(write.id, None)
            case club.NewSecret():
                self.accounts.add(write.player)
            case Notice():
                self.notice = write
            case club.Erasure(player):
                for table in (self.sessions, self.receipts, *self.spectators.values()):
                    table.pop(player, None)
                self.accounts.discard(player)
            case club.Unrating(player):
                for ratings in self.ratings.values():
                    ratings.pop(player, None)
            case club.Redaction(player, game_id, log):
                self.played[player].discard(game_id)
                for entry in log:
                    self.log[game_id][entry.step - 1] = entry.entry
            case club.Order():
                self.orders[write.id] = write
            case club.OrderDone():
                self.orders.pop(write.id, None)

    def session(self, session_id):
        return self.sessions.get(session_id) or Session(session_id, session_id)

    def leaders(self, game):
        rated = (each for each in self.ratings[game].values() if self.session(each.player_id).ban is None)
        best = sorted(rated, key=lambda each: (-each.rating, each.player_id))
        return [
            Leader(each.player_id, self.session(each.player_id).name, each.rating, each.played, each.won)
            for each in best[:LEADERBOARD_SIZE]
        ]


class Reads:
    """The methods of a store and of its `club` that only read. Here each answers at once."""

    def __init__(self, disk):
        self._disk, self.club = disk, self

    def answer(self, query):
        """For a test that has no event loop."""
        try:
            query.read(self).send(None)
        except StopIteration as done:
            return done.value
        raise AssertionError(f"{query} waits")

    async def _read(self, look):
        return look(self._disk)

    async def live_rooms(self):
        return await self._read(lambda disk: [each for each in disk.rooms.values() if not each.dormant])

    async def dormant_codes(self):
        return await self._read(lambda disk: [each.code for each in disk.rooms.values() if each.dormant])

    async def room(self, code):
        return await self._read(lambda disk: disk.rooms.get(code))

    async def spectators(self, code):
        def look(disk):
            codes = [code] if code else [each.code for each in disk.rooms.values() if not each.dormant]
            return [(each, row) for each in codes for row in disk.spectators.get(each, {}).values()]

        return await self._read(look)

    async def session(self, session_id):
        return await self._read(lambda disk: (disk.session(session_id), tuple(disk.receipts[session_id])))

    async def history(self, player_id, before, limit):
        def look(disk):
            games = (disk.games[key] for key in sorted(disk.played[player_id], reverse=True))
            mine = (it for it in games if player_id in it.players and it.game_id < (before or "~"))
            return [game.listing for game in mine][:limit]

        return await self._read(look)

    async def game(self, game_id):
        def look(disk):
            game = disk.games.get(game_id)
            return game and StoredGame(game.status, game.header, [*disk.log[game_id]])

        return await self._read(look)

    async def leaders(self, game):
        return await self._read(lambda disk: disk.leaders(game))

    # The club's

    async def players(self, ids):
        def look(disk):
            known = (key for key in ids if key in disk.sessions or key in disk.accounts)
            return {key: club.Player(*disk.session(key), key in disk.operators) for key in known}

        return await self._read(look)

    async def search(self, text, only, after, limit):
        return await self._read(
            lambda disk: sorted(it for it in disk.sessions if it > after and text in it)[:limit]
        )

    async def rooms(self, after, limit):
        return await self._read(
            lambda disk: [disk.rooms[code] for code in sorted(disk.rooms) if code > after][:limit]
        )

    async def games_of(self, player_id):
        return await self._read(
            lambda disk: [disk.games[key].listing for key in sorted(disk.played[player_id])]
        )

    async def audit(self, *, reports, before, limit):
        def look(disk):
            found = (it for it in disk.audit.values() if it.report == reports and it.id < (before or "~"))
            return sorted(found, reverse=True)[:limit]

        return await self._read(look)

    async def count_reports(self, by=None):
        return await self._read(
            lambda disk: sum(it.report and by in (None, it.by) for it in disk.audit.values())
        )

    async def notice(self):
        return await self._read(lambda disk: disk.notice)

    async def size(self):
        return await self._read(lambda disk: 0)

    async def orders(self, shard, limit):
        def look(disk):
            return sorted(it for it in disk.orders.values() if it.shard % shard.total == shard.number)[:limit]

        return await self._read(look)
