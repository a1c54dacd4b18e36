"""Phases that the rules end early, and matches that are rebuilt at any moment."""

import random

import pytest

from examples.quips.rules import Quips
from examples.spades.rules import Spades
from games import Offer, Result, TimeControl, TurnGame
from games.core.bot import RandomBot
from games.core.match.creating import new_match
from games.core.match.journal import read_pages
from games.core.match.replay import read_recording
from lobby.rooms import policies
from tests.games.core.room.test_kit import Heist
from tests.games.tables import Room

NAMES = ("ada", "bo", "cy", "di", "ed", "flo")


class Quiz(TurnGame):
    """The first answer ends a question, and so does leaving. Only some questions are timed."""

    slug = title = "quiz"
    players = range(2, 7)
    SECONDS = (40, 40, None, 3, 40, None, 3, 40)

    def __init__(self, seats, options, rng):
        super().__init__(seats, options, rng)
        self.question, self.said = -1, []
        self.deadline_passed()

    @classmethod
    def time_control(cls, options):
        return TimeControl(50_000, shown=True)

    def waiting_on(self):
        return [] if self.seconds == 3 else self.seats

    def legal(self, seat):
        return ["skip", Offer.numbers("guess", range(10))]

    def optional_actions(self, seat):
        return ["wave", Offer.text("shout", 20)]

    def apply(self, seat, action):
        self.said.append(f"{seat} {action} {self.rng.below(100)}")
        if action.startswith(("skip", "guess")):
            self.deadline_passed()

    def leave(self, seat):
        super().leave(seat)
        self.deadline_passed()

    def deadline_passed(self):
        self.question += 1
        self.seconds = self.SECONDS[self.question % len(self.SECONDS)]
        self.set_deadline(self.seconds and self.seconds * 1000)

    def view(self):
        return {"question": self.question, "said": self.said[-3:]}

    def outcome(self):
        if self.question < 20:
            return None
        return {seat: Result(1 + seat % 4, 0) for seat in self.seats + self.left}


class TeamQuiz(Quiz):
    players = range(3, 7)
    team_count = 3

    @classmethod
    def time_control(cls, options):
        return TimeControl(90_000, 1000, per_move=False, shown=True)


class JointQuiz(Quiz):
    team_count = 1


class Chained(Heist):
    """The first seat takes the last along when it leaves."""

    team_count = 0

    @classmethod
    def time_control(cls, options):
        return TimeControl()

    def waiting_on(self):
        return [0, 5] if 0 in self.seats else self.seats

    def leave(self, seat):
        super().leave(seat)
        if seat == 0:
            super().leave(5)


@pytest.mark.parametrize("ending", ["answer", "resign"])
def test_a_move_that_was_meant_for_a_phase_which_ended_early_is_refused(ending):
    room = Room(Quiz).start(*NAMES[:3])
    room.wait(30_000)
    room.move("cy") if ending == "answer" else room.send("cy", "resign")
    assert room.send("bo", "act", action="guess:7", turn=0) == "stale_turn"
    assert room.last("bo", "frame")["clocks"][:2] == [50_000, 50_000]
    assert room.move("bo", "guess:7") is None


def test_the_wait_for_a_first_move_begins_after_the_timed_phases():
    room = Room(Quiz).reserve("ada", "bo")
    for name in ("ada", "bo"):
        room.enter(name)
    room.wait(80_000 + policies.for_queue_match().first_move_ms - 1)
    assert not room.store.closed
    room.wait(1)
    assert room.store.closed


@pytest.mark.parametrize("how", ["abandoned", "timeout"])
def test_leave_is_not_called_for_a_seat_that_the_rules_have_just_put_out(how):
    room = Room(Chained).start(*NAMES)
    for name in ("ada", "flo") if how == "abandoned" else ():
        room.exit(name)
    room.wait(70_000 if how == "abandoned" else 1_800_000)
    assert room.faults == []
    assert room.last("bo", "frame")["waiting_on"] == [1, 2, 3, 4]


def act(room, name, rng):
    frame = room.last(name, "frame") or {}
    actions = [*frame.get("legal", ()), *frame.get("optional", ())]
    values = ["7", " 7", "so: so", "日本語", "", "70"]
    actions += [f"{offer['name']}:{rng.choice(values)}" for offer in frame.get("offers", ())]
    turn = max(0, frame.get("turn", 0) - rng.choice([0, 0, 0, 1]))
    room.send(name, "act", action=rng.choice(actions or ["nonsense"]), turn=turn)


def restart(room, names, rng):
    """Everybody gets the frame that they had. A crash may only give time back."""
    for name in names:
        room.enter(name)
    if clean := rng.random() < 0.5:
        room.suspend()
    was_on = room.store.opened.keys() != room.store.results.keys()
    before = {name: room.last(name, "frame") for name in names}
    room.now += rng.randrange(100_000)
    room.restart()
    for name in names:
        room.inbox[name].clear()
        room.enter(name)
    for name in names if was_on else ():
        old, new = dict(before[name]), dict(room.last(name, "frame"))
        if not clean:
            assert new.pop("deadline", 0) >= old.pop("deadline", 0)
            clocks = zip(new.pop("clocks") or (), old.pop("clocks") or (), strict=True)
            assert all(now >= then for now, then in clocks)
        assert new == old


@pytest.mark.parametrize("rules", [Quips, Spades, Quiz, TeamQuiz, JointQuiz])
@pytest.mark.parametrize("seed", range(6))
def test_restarts_and_pauses_at_any_moment_leave_the_same_frames_and_results(rules, seed):
    rng, room = random.Random(seed), Room(rules, seed)
    room.bot = RandomBot
    names = NAMES[: rules.players[-1] - 1][: rng.randint(3, 5)]
    room.sit(*names).send("ada", "add_bot")
    verbs = ["act"] * 30 + ["wait"] * 10 + ["sit", "ready", "enter"] * 2 + ["restart"] * 2
    verbs += ["pause", "resume", "resume", "resume", "exit", "leave"]
    for verb in ["ready", *rng.choices(verbs, k=150)]:
        name = rng.choice(names)
        if room.store.closed:
            break
        if verb == "wait":
            room.wait(rng.choice([1, 500, 1200, 3000, 8000, 40_000]))
        elif verb == "restart":
            restart(room, names, rng)
        elif verb in ("pause", "resume"):
            room.control(pause="" if verb == "pause" else None)
        elif verb == "exit":
            room.exit(name)
        elif verb == "enter" or name not in room.listening:
            room.enter(name)
        elif verb == "act":
            act(room, name, rng)
        elif verb == "leave":
            room.send(name, rng.choice(["resign", "stand"]))
        elif verb == "sit":
            room.send(name, "sit", seat=rng.randrange(7))
        else:
            for each in sorted(room.listening):
                room.send(each, "sit")
                room.send(each, "ready")
    room.control()
    for name in names:
        room.exit(name)
    room.wait(200_000)

    assert room.faults == []
    assert room.store.results.keys() == room.store.opened.keys() != set()
    for match, result in room.store.results.items():
        again = new_match(rules, room.store.opened[match].setup)
        again.rebuild(read_pages(room.store.pages[match]))
        assert (again.result.standings, again.result.view) == (result.standings, result.view)
        assert read_recording(again.recorder.finish()) == read_recording(room.store.replays[match])
        if rules.team_count and result.standings:
            assert len({(each.team, each.rank) for each in result.standings}) == rules.team_count
