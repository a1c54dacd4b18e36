"""Players who steer as the arena's bot does, but use the dash badly or not at all."""

from games.builtin.arena.bot import ArenaBot
from games.builtin.arena.hits import FLIGHT_TICKS


class NeverDashes(ArenaBot):
    """It sees the game as if it had no dash, apart from the coins that are about to land."""

    def choose(self, sight):
        flying = [coin for hit in sight.view["h"] if hit[0] < FLIGHT_TICKS for coin in hit[6:]]
        view = {"p": sight.view["p"] + flying, "s": sight.view["s"]}
        return super().choose(sight._replace(view=view))


class MashesDash(NeverDashes):
    """It presses the key in every frame in which it does not turn."""

    def choose(self, sight):
        return super().choose(sight) or "dash"
