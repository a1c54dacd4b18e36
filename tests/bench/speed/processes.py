"""Pins a server's processes to one core, and counts their CPU and memory. It needs Linux."""

import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import Event, Thread

import psutil

CORES = sorted(os.sched_getaffinity(0))
GENERATOR_CORE, SERVER_CORE = CORES[0], CORES[-1]
PROFILE_FORMATS = {".svg": "flamegraph", ".json": "speedscope"}
MOST_STOLEN = 0.05  # of the CPU time that was wanted; above it, a timing is of the host
SPIN = """
import os
parent = os.getppid()
while os.getppid() == parent:
    for _ in range(1_000_000):
        pass
"""


@contextmanager
def on_server_core():
    """Processes started inside this block stay on the server's core. This one then leaves it."""
    os.sched_setaffinity(0, {SERVER_CORE})
    try:
        yield
    finally:
        os.sched_setaffinity(0, {GENERATOR_CORE})


@contextmanager
def cores_kept_awake():
    """Keeps both cores busy, because a virtual core that halts is lent out and comes back late.

    It is Linux's `idle=poll`, without a reboot: any other process displaces a spinner at once.
    """
    with ExitStack() as spinners:
        for core in {GENERATOR_CORE, SERVER_CORE}:
            spinner = spinners.enter_context(subprocess.Popen([sys.executable, "-c", SPIN]))
            spinners.callback(spinner.kill)
            os.sched_setaffinity(spinner.pid, {core})
            os.sched_setscheduler(spinner.pid, os.SCHED_IDLE, os.sched_param(0))
        yield


def watch_for_theft():
    """Gives a function for the share of wanted CPU time that a virtual machine's host has kept."""

    def totals():
        times = psutil.cpu_times()
        return times.steal, sum(times) - times.idle - times.iowait

    stolen, wanted = totals()

    def share():
        stolen_now, wanted_now = totals()
        return (stolen_now - stolen) / (wanted_now - wanted)

    return share


def family(pids):
    roots = [psutil.Process(pid) for pid in pids]
    return [each for root in roots for each in (root, *root.children(recursive=True))]


def cpu_seconds(pids):
    """Of these processes and all their descendants, also those that have exited."""
    while True:
        # A child that exits during the count moves into its parent's figure: so count again.
        with suppress(psutil.NoSuchProcess, OSError):
            counted = family(pids)
            total = sum(map(_own_and_reaped, counted))
            if set(counted) == set(family(pids)):
                return total
        if not all(map(psutil.pid_exists, pids)):
            raise RuntimeError("A server process has died.")


def _own_and_reaped(process):
    times = process.cpu_times()
    clock = (~process.pid << 3) | 2  # clock_getcpuclockid(3), which is finer than /proc's 10 ms
    return time.clock_gettime(clock) + times.children_user + times.children_system


def resident_bytes(pids):
    """Pages that processes share, as PostgreSQL's do, count once among them."""
    total = 0
    for process in family(pids):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss
    return total


class Peaks:
    """Samples the memory and threads of processes and their children, every 20 ms of a block.

    It kills them if they take half of the machine's memory.
    """

    def __init__(self, pids):
        self._pids = list(pids)
        self._limit = psutil.virtual_memory().total // 2
        self._done, self._thread = Event(), Thread(target=self._watch)
        self.most_bytes = self.most_threads = 0

    def __enter__(self):
        self._sample(family(self._pids))
        self.first_bytes = self.most_bytes
        self._thread.start()
        return self

    def __exit__(self, *error):
        self._done.set()
        self._thread.join()
        if self.most_bytes > self._limit:
            raise RuntimeError(f"The server was killed at {self.most_bytes / 1e9:.1f} GB.")
        self._sample(family(self._pids))

    def _watch(self):
        with suppress(psutil.NoSuchProcess):
            while self.most_bytes <= self._limit:
                members = family(self._pids)  # This is too slow to do for each sample.
                for _ in range(25):
                    if self._done.wait(0.02):
                        return
                    self._sample(members)
            for member in members:
                member.kill()

    def _sample(self, members):
        size = threads = 0
        for member in members:
            with suppress(psutil.NoSuchProcess):
                size += member.memory_info().rss
                threads += member.num_threads()
        self.most_bytes = max(self.most_bytes, size)
        self.most_threads = max(self.most_threads, threads)


def move_to_generator_core(pids):
    for process in family(pids):
        with suppress(psutil.NoSuchProcess, ProcessLookupError):
            for thread in process.threads():
                os.sched_setaffinity(thread.id, {GENERATOR_CORE})


@contextmanager
def profiled(pid, file):
    """py-spy writes a flame graph to .svg, speedscope to .json, and otherwise folded stacks."""
    command = [Path(sys.executable).with_name("py-spy"), "record", "--pid", str(pid)]
    command += ["--output", file, "--format", PROFILE_FORMATS.get(file.suffix, "raw")]
    command += ["--rate", "199"]  # out of step with the ticks
    command += ["--nonblocking", "--threads", "--gil"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as spy:
        if not spy.stdout.readline():
            raise RuntimeError("py-spy could not attach. It needs the right to trace processes.")
        try:
            yield
        finally:
            spy.send_signal(signal.SIGINT)
            spy.communicate()
