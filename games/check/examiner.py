"""Puts positions to a game's bot, at every level."""

from copy import deepcopy
from time import perf_counter

from games.check.report import FaultError
from games.check.trail import Trail, raised
from games.core.bot import LEVELS, Bot, Level, Sight, decide
from games.core.contract import Action

SHARE = 0.12  # of the check's time, for each level


class Examiner:
    """Its answers are not played, so a match is the same however many there was time for."""

    def __init__(self, bot: type[Bot], trail: Trail, ticked: bool) -> None:
        self.share = SHARE
        self._bot = bot
        self._trail = trail
        self._ticked = ticked
        self._began = perf_counter()
        self._spent = dict.fromkeys(LEVELS, 0.0)

    def levels_due(self) -> list[Level]:
        allowed = self.share * (perf_counter() - self._began)
        return [level for level in LEVELS if self._spent[level] < allowed]

    def ask(self, level: Level, sight: Sight, seed: bytes) -> Action | None:
        self._trail.beat()
        who = f"The {level} bot in seat {sight.seat}"
        began, given = perf_counter(), deepcopy(sight)
        try:
            action = decide(self._bot, level, given, seed)
        except Exception as error:
            raise raised("bad bot", error, f"{who} failed. ") from None
        self._spent[level] += perf_counter() - began
        if action is None and not self._ticked:
            raise FaultError("bad bot", f"{who} chose None, though it is its turn.")
        if given.view != sight.view and not self._bot.thinks:  # one that thinks is sent a copy
            raise FaultError("bad bot", f"{who} changed sight.view, which others are sent too.")
        return action
