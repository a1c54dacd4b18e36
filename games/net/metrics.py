"""What a process reports to Prometheus."""

from prometheus_client import Counter, Gauge, Histogram

_SECONDS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)

ROOMS = Gauge("playhall_rooms", "Rooms that this process's worker holds")
SOCKETS = Gauge("playhall_sockets", "Open sockets")
TICK_LATENESS = Histogram(
    "playhall_tick_lateness_seconds", "How late the scheduler woke", buckets=_SECONDS
)
COMMIT_TIME = Histogram("playhall_commit_seconds", "How long a commit took", buckets=_SECONDS)
DROPS = Counter("playhall_drops", "Messages, sockets and rooms that were dropped", ["what"])
