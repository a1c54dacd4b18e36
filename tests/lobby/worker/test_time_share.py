import asyncio
import random
from collections import Counter

import pytest

from lobby.worker.time_share import SLICE_SECONDS, TimeShare


class Loop:
    """A made-up event loop and clock. Each owner adds its next job as soon as one has run."""

    def __init__(self, monkeypatch):
        self.now, self.timers, self.used, self.longest = 0.0, [], Counter(), 0.0
        monkeypatch.setattr(asyncio, "get_running_loop", lambda: self)
        self.share = TimeShare(0.25, lambda: self.now)

    def call_later(self, delay, callback):
        self.timers.append((self.now + delay, callback))
        return callback

    def keep_busy(self, cost, overhead=0):
        def job():
            self.now += cost
            self.used[job] += cost + overhead
            self.share.add(job, job, overhead)

        self.share.add(job, job, overhead)
        return job

    def run(self, seconds):
        self.used.clear()
        end = self.now + seconds
        while self.timers and self.now < end:
            ((self.now, callback),) = self.timers
            began, self.timers = self.now, []
            callback()
            self.longest = max(self.longest, self.now - began)


@pytest.fixture
def loop(monkeypatch):
    return Loop(monkeypatch)


@pytest.mark.parametrize("owners", [1, 10, 100])
def test_owners_get_equal_parts_of_the_share_whatever_their_jobs_cost(loop, owners):
    dice = random.Random(owners)
    for _ in range(owners):
        loop.keep_busy(dice.uniform(0.0001, 0.002), dice.choice([0, 0.0005]))
    loop.run(20)
    assert list(loop.used.values()) == pytest.approx([5 / owners] * owners, abs=0.01)
    assert loop.longest <= SLICE_SECONDS + 0.002


def test_a_newcomer_gets_no_more_than_those_who_came_before(loop):
    first = loop.keep_busy(0.001)
    loop.run(10)
    second = loop.keep_busy(0.001)
    loop.run(1)
    assert loop.used[second] == pytest.approx(loop.used[first], abs=0.003)


def test_a_job_during_which_the_process_was_suspended_holds_up_the_next_only_briefly(loop):
    loop.share.add(Loop, lambda: setattr(loop, "now", 3600))
    other = loop.keep_busy(0.001)
    loop.run(3601)
    assert loop.used[other] > 0.1


def test_one_slow_job_does_not_keep_its_owner_waiting_behind_a_crowd(loop):
    for _ in range(100):
        loop.keep_busy(0.001)
    loop.run(1)
    answered = []
    loop.share.add(Loop, lambda: setattr(loop, "now", loop.now + 0.1))  # The machine was busy.
    loop.share.add(Loop, lambda: answered.append(True))
    loop.run(4)
    assert answered


def test_jobs_go_on_after_one_has_failed(loop):
    loop.share.add(Loop, lambda: 1 / 0)
    other = loop.keep_busy(0.001)
    with pytest.raises(ZeroDivisionError):
        loop.run(1)
    loop.run(1)
    assert loop.used[other]
