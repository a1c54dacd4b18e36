"""Holds what players were shown against what the database has, once every match is over."""

import json
from collections import defaultdict
from dataclasses import dataclass, field

from games.builtin.arena.rules import Arena
from games.builtin.duel.rules import Duel
from games.builtin.reversi.rules import Reversi
from games.builtin.snake.rules import Snake
from games.core.match.creating import new_match
from games.core.match.journal import Acted, Setup, read_pages
from games.core.match.line import final_line
from games.core.match.replay import read_recording

RULES = {rules.slug: rules for rules in (Arena, Snake, Reversi, Duel)}
FIRST_RATING = 1500
LAST_SNAKE_LEFT = "everybody_left"  # A round of snake ends so when its players go home.


@dataclass
class Audit:
    seen_turns: int = 0
    matches: int = 0
    rating_changes: int = 0
    event_rounds: int = 0
    wrong_events: list = field(default_factory=list)
    lost_turns: list = field(default_factory=list)
    wrong_results: list = field(default_factory=list)  # doubled, missing or not as shown
    wrong_ratings: list = field(default_factory=list)
    wrong_journals: list = field(default_factory=list)  # they do not play out as the replay
    aborted: list = field(default_factory=list)
    unexpected: list = field(default_factory=list)

    @property
    def losses(self):
        return {name: it for name, it in vars(self).items() if isinstance(it, list) and it}


def match_ids(cluster):
    return {match for (match,) in cluster.query("select id from lobby_match")}


def audit(cluster, players, matches):
    report = Audit(unexpected=[each for player in players for each in player.unexpected])
    chunks = cluster.query("select match_id, data from lobby_replaychunk order by id")
    replays = {
        match: read_recording(b"".join([*(part for of, part in chunks if of == match), data]))
        for match, data in cluster.query("select match_id, data from lobby_replay")
        if match in matches
    }
    _check_turns(report, replays, players)
    _check_journals(report, replays, cluster)
    _check_results(report, cluster, players, matches)
    _check_ratings(report, cluster)
    return report


def _shown(frames):
    frames = (json.loads(bytes(frame)) for frame in frames)
    return [(frame.get("turn", frame.get("tick")), frame["view"]) for frame in frames]


def _check_turns(report, replays, players):
    seen = defaultdict(list)
    for player in players:
        for frame in player.turns:
            seen[frame["match"]].append((frame["turn"], frame["view"]))
    for match, turns in seen.items():
        kept = _shown(replays[match].frames) if match in replays else []
        report.seen_turns += len({turn for turn, _ in turns})
        report.lost_turns += {(match, each[0]) for each in turns if each not in kept}


def _pages(cluster):
    pages = defaultdict(list)
    for match, page in cluster.query("select match_id, entries from lobby_journalpage order by id"):
        pages[match].append(bytes(page))
    return pages


def _everybody_moved(pages):
    start, *entries = read_pages(pages)
    return len({each.seat for each in entries if isinstance(each, Acted)}) == len(start.players)


def _check_journals(report, replays, cluster):
    """A write by a worker that had lost the room would show here."""
    pages = _pages(cluster)
    rows = cluster.query("select id, game, seed, cast(options as text) from lobby_match")
    for match, game, seed, options in (row for row in rows if row[0] in replays):
        journal = read_pages(pages[match])
        again = new_match(RULES[game], Setup(match, bytes(seed), json.loads(options)))
        again.rebuild(final_line(journal))
        frames = _shown(frame.public.encode() for frame in again.new_frames)
        times = [entry.at for entry in journal]
        if frames != _shown(replays[match].frames) or times != sorted(times):
            report.wrong_journals.append(match)


def _check_results(report, cluster, players, matches):
    standings = defaultdict(list)
    results = "select match_id, seat, name, rank, score from lobby_result order by rank, seat"
    for match, *standing in cluster.query(results):
        standings[match].append(dict(zip(("seat", "name", "rank", "score"), standing, strict=True)))
    stored = {}
    rows = cluster.query("select id, game, reason, detail_key from lobby_match")
    for match, game, reason, detail in (row for row in rows if row[0] in matches):
        report.matches += 1
        stored[match] = (reason, [each for each in standings[match] if each["rank"]])
        if not reason or not standings[match]:
            report.wrong_results.append(f"{match} has no result")
        elif reason == "aborted" and (game, detail) != ("snake", LAST_SNAKE_LEFT):
            report.aborted.append(f"{match}: {detail}")
    report.wrong_results += {
        f"{result['match']} was shown with another result"
        for player in players
        for result in player.results
        if stored.get(result["match"])
        != ((result["reason"], result["standings"]) if result["stored"] else None)
    }


def _check_ratings(report, cluster):
    """Each of the queue's matches must count once, from the rating that the one before left."""
    histories, pages = defaultdict(list), _pages(cluster)
    for user, game, *change in cluster.query(
        "select user_id, m.game, match_id, reason, rating_before, rating_after from lobby_result r "
        "join lobby_match m on m.id = match_id join lobby_room on lobby_room.id = room_id "
        "where owner_id is null and m.game != 'snake' and reason != 'aborted' order by r.id"
    ):
        histories[user, game].append(change)
    stats = {
        (user, game): tuple(figures)
        for user, game, *figures in cluster.query(
            "select user_id, game, rating, rated_matches, wins + draws + losses "
            "from lobby_playerstats"
        )
    }
    for player, history in histories.items():
        rating, rated = FIRST_RATING, 0
        for match, reason, before, after in history:
            counts = reason == "finished" or _everybody_moved(pages[match])
            if before != (rating if counts else None) or (after is not None) != counts:
                report.wrong_ratings.append(f"{match} took {rating} from {before} to {after}")
            if counts:
                rating, rated = after, rated + 1
        report.rating_changes += rated
        if stats.get(player) != (rating, rated, len(history)):
            report.wrong_ratings.append(f"{player} is {stats.get(player)} after {history}")
