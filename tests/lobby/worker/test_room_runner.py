from games.core.room.records import (
    MatchOpened,
    PageWritten,
    PhaseChanged,
    SeatsChanged,
    SpectatorsCounted,
    UsersPlaying,
)
from lobby.worker.room_runner import PendingCommit


def kept(*records):
    commit = PendingCommit()
    for record in records:
        commit.add(record, 0)
    return list(commit.records.values())


def test_a_commit_holds_only_the_last_of_a_run_of_seat_changes():
    changes = [(SeatsChanged([n]), SpectatorsCounted(n)) for n in range(100)]
    assert kept(*(record for pair in changes for record in pair)) == [*changes[-1]]


def test_a_commit_keeps_who_played_and_every_page_of_a_match_that_is_over_already():
    page = PageWritten("match", b"[]")
    records = [MatchOpened(None, 1), UsersPlaying([1]), page, PageWritten("match", b"[]")]
    assert kept(PhaseChanged("playing"), *records, PhaseChanged("finished")) == [
        *records,
        PhaseChanged("finished"),
    ]
