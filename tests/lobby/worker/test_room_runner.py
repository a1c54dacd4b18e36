from games.core.room.effects import MatchOpened, SeatsChanged, SpectatorsCounted
from lobby.worker.room_runner import Pending


def kept(*records):
    pending = Pending()
    for record in records:
        pending.add(record)
    return pending.records


def test_a_commit_holds_only_the_last_of_a_run_of_seat_changes():
    changes = [(SeatsChanged("waiting", [n]), SpectatorsCounted(n)) for n in range(100)]
    assert kept(*(record for pair in changes for record in pair)) == [*changes[-1]]


def test_seats_are_kept_for_a_match_that_opens_on_them_and_for_each_phase():
    first, second = (SeatsChanged("playing", [n]) for n in range(2))
    records = [first, MatchOpened(None, 1), second, SeatsChanged("finished", [])]
    assert kept(*records) == records
