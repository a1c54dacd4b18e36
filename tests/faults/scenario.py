"""What every test of a fault does before it, and checks after it."""

import signal
from contextlib import contextmanager

from tests.faults.audit import RULES, audit, match_ids
from tests.faults.cluster import PASSWORD, SECRET_KEY
from tests.faults.crowd import Crowd
from tests.site import eventually

TURN_GAMES, TICKED_GAMES = ("reversi", "duel"), ("arena", "snake")
MAX_LOG_LINES = 6  # One process may log so many lines about one fault.


@contextmanager
def four_games(cluster, people, meanwhile=lambda: None):
    """A match of each game is under way. Afterwards they must go on, and nothing may be lost."""
    for process in cluster.processes:
        process.clear_log()
    earlier = match_ids(cluster)
    try:
        with Crowd(cluster, people) as crowd:
            crowd.wait_until(lambda player: player.room, "the queues to find rooms")
            meanwhile()
            play_on(crowd)
            matches = {player.room["match"] for player in crowd}
            codes = {player.code for player in crowd}
            assert len(matches) == len(codes) == 4
            yield crowd
            play_on(crowd)
            crowd.leave()
    finally:
        print(cluster.log())  # pytest shows this if the test fails.
        cluster.close_rooms("owner_id is null")
    assert audit(cluster, crowd.players, match_ids(cluster) - earlier).losses == {}
    _check_endings(cluster, matches)
    _check_logs(cluster, [token for _, token in people] + list(codes))
    left_open = "select 1 from lobby_room where owner_id is null and closed_at is null"
    eventually(lambda: not cluster.query(left_open), "the queue's rooms to close")


def allow_a_turn(crowd):
    for player in crowd.of(*TURN_GAMES):
        player.moves = 1


def play_on(crowd):
    """Every player of a turn game takes a turn, and the ticked games run past where they were."""
    reached = {player: player.moment for player in crowd}
    allow_a_turn(crowd)

    def has_gone_on(player):
        if player.game in TURN_GAMES:
            return player.playing and player.has_moved
        return player.playing and player.moment > reached[player] + 2

    crowd.wait_until(has_gone_on, "play to go on")


def wait_for_takeover(crowd, since):
    """Waits for a new `room` message, which is the first that a worker sends after a takeover."""
    crowd.wait_until(lambda player: player.room_messages[-1][0] > since, "every room to answer")


def check_rewinds(crowd):
    """A crash may lose this second's journal page, and the one that was still being stored."""
    for player in crowd.of(*TICKED_GAMES):
        assert max(player.rewinds, default=0) <= 3 * RULES[player.game].tick_rate


@contextmanager
def long_outage(cluster, crowd):
    """Checks an outage that takes two minutes by the workers' clocks, with one player away."""
    stayer, absent = crowd.of("reversi")
    absent.away = True
    crowd.wait_until(_misses_somebody, "the grace period to start", [stayer])
    present = [player for player in crowd if player is not absent]
    match, clocks = stayer.room["match"], stayer.frame["clocks"]

    def skip_two_minutes():
        turns = _latest_turns(crowd)
        allow_a_turn(crowd)
        crowd.wait_until(lambda player: player.in_outage, "players to be told", present)
        for worker in cluster.workers:
            worker.signal(signal.SIGUSR1)
        assert _latest_turns(crowd) == turns

    pids = [process.pid for process in cluster.processes]
    yield skip_two_minutes
    crowd.wait_until(lambda player: player.room and not player.in_outage, "its end", present)
    absent.away = False
    crowd.wait_until(lambda player: player.playing, "the absent player's seat", [absent])
    assert absent.room["match"] == match
    assert sum(clocks) - sum(absent.frame["clocks"]) < 60_000  # That is half the outage.
    assert all(frame["view"]["missed"] == [0, 0] for frame in crowd.of("duel")[0].turns)
    assert [process.pid for process in cluster.processes if process.running] == pids
    check_rewinds(crowd)


def _latest_turns(crowd):
    return [max(player.moment for player in crowd.of(game)) for game in TURN_GAMES]


def _misses_somebody(player):
    return not all(seat["connected"] for seat in player.room["seats"])


def _check_endings(cluster, matches):
    ended = {
        game: (reason, bool(rated))
        for match, game, reason, rated in cluster.query(
            "select id, game, reason, rated from lobby_match"
        )
        if match in matches
    }
    # Even low cards may finish a duel before its players resign.
    assert ended.pop("duel") in {("resigned", True), ("finished", True)}
    assert ended == {
        "reversi": ("resigned", True),
        "arena": ("resigned", True),
        "snake": ("aborted", False),  # A round is aborted when its last player leaves.
    }


def _check_logs(cluster, secrets):
    seeds = [bytes(seed) for (seed,) in cluster.query("select seed from lobby_match")]
    for process in cluster.processes:
        log = process.log()
        assert "Traceback" not in log
        assert sum(line[:1].isdigit() for line in log.splitlines()) <= MAX_LOG_LINES
        for secret in (SECRET_KEY, PASSWORD, *secrets, *map(bytes.hex, seeds), *map(repr, seeds)):
            assert secret not in log
