"""Who sits at a table, and how long their seats are kept."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from games.core.contract import Level, Seat
from games.core.match.journal import Player

TOGETHER_MS = 5000  # Players who lose their connections within this time lost them together.


def bot_player(level: Level, beside: Collection[Player]) -> Player:
    """Make a bot with an unused name. No account has such a name, as it holds brackets."""
    taken = {player.name.partition(" (")[0] for player in beside}
    names = (f"Bot {number}" if number > 1 else "Bot" for number in count(1))
    return Player(f"{next(name for name in names if name not in taken)} ({level})", None, level)


@dataclass(eq=False)
class Occupant:
    player: Player
    seat: Seat
    colour: str
    sat_down: int  # Occupants are numbered in the order in which they sat down.
    ready: bool = False
    playing: bool = False
    gone_since: int | None = None
    quiet: bool = False  # The socket is open, but has stopped answering.

    @property
    def connected(self) -> bool:
        return self.gone_since is None

    @property
    def cut_off(self) -> bool:
        return self.quiet or not self.connected


class Seating:
    def __init__(
        self, colours: Sequence[str], grace_ms: int, teams_to_choose: int, *, keep_colours: bool
    ) -> None:
        self.teams_to_choose = teams_to_choose  # If it is above 0, people choose their seats.
        self._colours = colours
        self._grace_ms = grace_ms
        self._keep_colours = keep_colours  # If false, a colour belongs to a seat's number.
        self._occupants: list[Occupant] = []
        self._serials = count()

    def __iter__(self) -> Iterator[Occupant]:
        return iter(self._occupants)

    def __len__(self) -> int:
        return len(self._occupants)

    def of(self, user: int | None) -> Occupant | None:
        for occupant in self._occupants:
            if user is not None and occupant.player.user == user:
                return occupant
        return None

    def at(self, seat: Seat) -> Occupant | None:
        return next((occupant for occupant in self if occupant.seat == seat), None)

    def people(self) -> list[Occupant]:
        return [occupant for occupant in self._occupants if not occupant.player.bot]

    def bots(self) -> list[Occupant]:
        return [occupant for occupant in self._occupants if occupant.player.bot]

    def present(self) -> list[Player]:
        return [occupant.player for occupant in self if occupant.connected]

    def free_seat(self) -> Seat:
        if self.teams_to_choose:
            return next(seat for seat in count() if not self.at(seat))
        return len(self)

    def free_colour(self) -> str:
        taken = [occupant.colour for occupant in self]
        return min(self._colours, key=taken.count)

    def playing(self) -> list[Occupant]:
        return [occupant for occupant in self if occupant.playing]

    def all_cut_off(self) -> bool:
        """Return True if people are playing, and none of them can see the match."""
        people = [each for each in self.people() if each.playing]
        return bool(people) and all(each.cut_off for each in people)

    def add(self, player: Player, seat: Seat, colour: str) -> Occupant:
        occupant = Occupant(player, seat, colour, next(self._serials), ready=bool(player.bot))
        self._occupants.append(occupant)
        self._arrange()
        return occupant

    def move(self, occupant: Occupant, seat: Seat) -> None:
        if bot := self.at(seat):
            bot.seat = occupant.seat
        occupant.seat, occupant.ready = seat, False
        self._arrange()

    def are_even_teams(self, occupants: Sequence[Occupant]) -> bool:
        """True if the occupants can have the first seats, each in the team that they chose."""
        teams = self.teams_to_choose or 1
        chosen = sorted(each.seat % teams for each in occupants)
        return chosen == sorted(seat % teams for seat in range(len(occupants)))

    def remove(self, occupant: Occupant) -> None:
        self._occupants.remove(occupant)

    def rotate(self, teams: int) -> None:
        """Give the next player the first seat, unless that would break up teams of unequal size."""
        if len(self) % (teams or 1) == 0:
            self.renumber()
            for occupant in self:
                occupant.seat = (occupant.seat - 1) % len(self)
            self._occupants.append(self._occupants.pop(0))

    def renumber(self) -> None:
        """Close the gaps between the seats. Everybody stays in the team that they chose."""
        teams = self.teams_to_choose or 1
        seats = [count(team, teams) for team in range(teams)]
        for occupant in self:
            occupant.seat = next(seats[occupant.seat % teams])
        self._arrange()
        self._colour_by_seat()

    def _arrange(self) -> None:
        if self.teams_to_choose:
            self._occupants.sort(key=lambda occupant: occupant.seat)
            self._colour_by_seat()

    def _colour_by_seat(self) -> None:
        for occupant in () if self._keep_colours else self._occupants:
            occupant.colour = self._colours[occupant.seat % len(self._colours)]

    def grace_ends(self) -> list[tuple[int, Occupant]]:
        """When each absent occupant loses the seat.

        If all players were cut off together, they all get the last one's time. Otherwise a network
        that they share would give the match to whoever it failed a moment later.
        """
        ends = [(o.gone_since + self._grace_ms, o) for o in self if o.gone_since is not None]
        times = [end for end, occupant in ends if occupant.playing]
        if not times or len(times) < len(self.playing()) or max(times) - min(times) > TOGETHER_MS:
            return ends
        return [(max(times) if occupant.playing else end, occupant) for end, occupant in ends]
