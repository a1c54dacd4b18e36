"""Random faults over a site of four processes in full play: `python -m tests.bench.chaos`."""

import argparse
import math
import random
import signal
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from rich import print as show
from rich.table import Table

from tests.bench.speed.processes import cores_kept_awake, watch_for_theft
from tests.client import Scripts
from tests.faults.audit import RULES, audit, match_ids
from tests.faults.cluster import several_processes
from tests.faults.crowd import ROOM_SIZES, Crowd, accounts
from tests.faults.event import EventHost

LAST_FAULT_BY = 15 * 60  # seconds; every wait after it gives up within a minute
MIX = ["reversi", "duel", "arena", "snake", "reversi", "duel", "arena", "snake", "reversi", "duel"]
EVENT_MEMBERS = 12  # So many of the duel's players are in a tournament, and not in the queue.
PACE = 1  # seconds between a player's moves, on average
DEAF_AFTER = 3  # seconds that a worker plays on without Redis
TARGETS = {"kill a worker": 10, "freeze a worker": 10, "stop a worker": 2}  # seconds to resume


class Chaos:
    """Each fault returns the time that recovery counts from, and the room of each player hit."""

    def __init__(self, cluster, crowd, dice):
        self.cluster, self.crowd, self.dice = cluster, crowd, dice
        self.count = defaultdict(int)
        self.resumed_in = defaultdict(list)  # by kind: seconds until the last player's `room`
        self.lost_ms = defaultdict(list)  # by kind: how far a ticked match went back, at most
        self._to_wake = None
        self._weights = {
            self.kill_a_worker: 2,
            self.freeze_a_worker: 1,
            self.stop_a_worker: 2,
            self.kill_a_web_process: 2,
            self.stop_a_web_process: 2,
            self.restart_redis: 1,
            self.restart_redis_at_once: 0.5,
            self.restart_postgresql: 1,
        }

    def strike(self):
        (fault,) = self.dice.choices(list(self._weights), list(self._weights.values()))
        kind = fault.__name__.replace("_", " ")
        since, hit = fault()
        self.crowd.wait_until(
            lambda player: self._next_room(player, since), f"after: {kind}", list(hit)
        )
        self.count[kind] += 1
        # Whoever had just finished may be off to the queue, whose wait is no part of a recovery.
        room_messages = ((self._next_room(player, since), code) for player, code in hit.items())
        if back := [at for (at, room), code in room_messages if room == code]:
            self.resumed_in[kind].append(max(back) - since)
        if self._to_wake:
            self._to_wake.signal(signal.SIGCONT)
            self._to_wake = None
        for process in self.cluster.processes:
            process.launch()  # the next fault does not wait for it, nor for the countdowns
        time.sleep(self.dice.uniform(0.2, 2))
        self.lost_ms[kind].append(self._take_setbacks())

    def kill_a_worker(self):
        worker, hit = self._busy_worker()
        worker.kill()
        return time.monotonic(), hit

    def freeze_a_worker(self):
        self._to_wake, hit = self._busy_worker()
        self._to_wake.signal(signal.SIGSTOP)
        return time.monotonic(), hit

    def stop_a_worker(self):
        worker, hit = self._busy_worker()
        since = time.monotonic()
        worker.stop()
        return since, hit

    def kill_a_web_process(self):
        web, hit = self._web_process()
        web.kill()
        return time.monotonic(), hit

    def stop_a_web_process(self):
        web, hit = self._web_process()
        since = time.monotonic()
        web.stop()
        return since, hit

    def restart_postgresql(self):
        hit = self._take_down(self.cluster.postgresql)
        time.sleep(self.dice.uniform(0, 6))
        return self._bring_back(self.cluster.postgresql), hit

    def restart_redis(self):
        hit = self._take_down(self.cluster.redis)
        self.crowd.wait_until(lambda each: each.in_outage or not each.frame, "word", list(hit))
        return self._bring_back(self.cluster.redis), hit

    def restart_redis_at_once(self):
        """Too short to pause a room, so there is no recovery to time."""
        self._take_down(self.cluster.redis)
        since = self._bring_back(self.cluster.redis)
        time.sleep(DEAF_AFTER)  # if it does pause one, the next fault must not get the blame
        return since, {}

    def _take_down(self, service):
        self._wait_for(self.cluster.processes)  # one that finds a service missing refuses to start
        service.stop()
        return self._in_a_match()

    def _bring_back(self, service):
        since = time.monotonic()
        service.start()
        return since

    def _busy_worker(self):
        """Chosen by a room, as one that has just started holds none."""
        workers = self._wait_for(self.cluster.workers)
        rooms = [self.cluster.rooms_of(worker) for worker in workers]
        (index,) = self.dice.choices(range(len(workers)), [len(each) + 0.01 for each in rooms])
        return workers[index], self._in_a_match(lambda player: player.code in rooms[index])

    def _web_process(self):
        web = self.dice.choice(self._wait_for(self.cluster.webs))
        return web, self._in_a_match(lambda player: player.port == web.port)

    def _wait_for(self, processes):
        for process in processes:
            process.start()
        return processes

    def _in_a_match(self, chosen=bool):
        return {player: player.code for player in self.crowd if player.frame and chosen(player)}

    def _next_room(self, player, since):
        return next((each for each in list(player.room_messages) if each[0] > since), None)

    def _take_setbacks(self):
        worst = 0
        for player in self.crowd:
            while player.rewinds:
                worst = max(worst, player.rewinds.pop() * 1000 // RULES[player.game].tick_rate)
        return worst


@contextmanager
def gather(cluster, rooms, seed):
    """The queue puts all snakes in one room, so the others have rooms of their own."""
    games = list(islice(cycle(MIX), rooms))
    people = accounts(cluster, sum(ROOM_SIZES[game] for game in games))
    crowd = Crowd(cluster, people, games, seed, PACE)
    tokens, snakes = dict(people), crowd.of("snake")
    for owner, guest in zip(snakes[2::2], snakes[3::2], strict=True):
        room = Scripts(cluster).room(tokens[owner.name], "snake", private=True, seconds=30)
        owner.own_room = guest.own_room = room["socket"]
    for player in crowd:
        player.moves = math.inf
    members = {player: tokens[player.name] for player in crowd.of("duel")[:EVENT_MEMBERS]}
    with EventHost(cluster, accounts(cluster, 1)[0][1], members, seed) as host, crowd:
        yield crowd, host


def report(chaos, found):
    faults = Table("Fault", "Times", "Median to resume", "Worst", "Most play lost")
    for kind, times in sorted(chaos.count.items()):
        waits = chaos.resumed_in[kind]
        figures = [f"{pick(waits):.1f} s" if waits else "-" for pick in (median, max)]
        faults.add_row(kind, str(times), *figures, f"{max(chaos.lost_ms[kind])} ms")
    totals = Table("Count of", "Is")
    for name, value in vars(found).items():
        totals.add_row(name.replace("_", " "), str(value if isinstance(value, int) else len(value)))
    print(file=sys.stderr)
    show(faults, totals)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--rooms", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    began, stolen = time.monotonic(), watch_for_theft()
    with (
        cores_kept_awake(),
        tempfile.TemporaryDirectory() as folder,
        several_processes(Path(folder)) as cluster,
        gather(cluster, options.rooms, options.seed) as (crowd, host),
    ):
        chaos = Chaos(cluster, crowd, random.Random(options.seed))
        try:
            crowd.wait_until(lambda player: player.playing, "the first matches")
            for number in range(1, options.faults + 1):
                if time.monotonic() - began > LAST_FAULT_BY:
                    break
                print(f"\rFault {number} of {options.faults}", end=" ", file=sys.stderr)
                chaos.strike()
            host.wind_up(crowd)
        except AssertionError:
            print(cluster.log(), file=sys.stderr)
            raise
        found = audit(cluster, crowd.players, match_ids(cluster))
        found.event_rounds, found.wrong_events = host.audit()
        log = cluster.log()
    report(chaos, found)
    print(f"{sum(chaos.count.values())} faults in {time.monotonic() - began:.0f} s")
    print(f"The machine's host kept {stolen():.0%} of the CPU.")
    if "Traceback" in log:
        print(log, file=sys.stderr)
    losses = found.losses
    if handed_over := [ms for ms in chaos.lost_ms["stop a worker"] if ms]:
        losses["ms lost at a handover"] = handed_over
    for kind, seconds in TARGETS.items():
        if (worst := max(chaos.resumed_in[kind], default=0)) > seconds:
            losses[f"seconds to resume, of {seconds}, after: {kind}"] = round(worst, 1)
    if (struck := sum(chaos.count.values())) < options.faults:
        losses["faults that there was no time for"] = options.faults - struck
    if losses:
        sys.exit(f"Lost: {losses}")


if __name__ == "__main__":
    main()
