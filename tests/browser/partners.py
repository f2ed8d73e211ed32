"""A game for two teams in which all move at once, and whose rules fail on the last seat's move."""

from dataclasses import dataclass

from tablecast import Move, TableGame, Text, with_seat


class Wave(Move):
    pass


@dataclass(frozen=True)
class Partners(TableGame):
    """Wave to your partner.

    - The last seat must not wave.
    """

    name = "partners"
    title = "Partners"
    commands = (Wave,)
    teams = ("Red", "Blue")
    player_counts = (4, 6)

    waved: tuple[int, ...]

    @classmethod
    def start(cls, table):
        table.whisper(range(0, len(table.players), 2), "role", text="You wave first.")
        return cls((0,) * len(table.players))

    def moves(self, seat):
        last = seat == len(self.waved) - 1
        return [] if self.waved[seat] or (last and not all(self.waved[:-1])) else [Wave()]

    def apply(self, seat, move, table):
        if seat == len(self.waved) - 1:
            raise KeyError("a slip in the rules")
        table.tell("waved", seat, text=f"{table.names[seat]} waved.")
        return Partners(with_seat(self.waved, seat, 1))

    def view(self, seat, table):
        return Text(f"{sum(self.waved)} have waved.")

    def scores(self):
        return list(self.waved)

    def turn(self):
        return None

    def over(self):
        return all(self.waved)
