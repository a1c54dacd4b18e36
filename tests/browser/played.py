"""Short matches, played to their ends by scripts. Each function returns the `result` message."""

from tests.games.builtin.reversi.samples import squares


def reversi(scripts, tokens, transcript):
    _, players = scripts.start_match("reversi", tokens[:2])
    for turn, square in enumerate(squares(transcript)):
        [seat] = players[0].until("frame", turn=turn)["waiting_on"]
        players[seat].send("act", action=square, turn=turn)
    return players[0].until("result")


def duel(scripts, tokens):
    """Also returns the frames that each seat was sent."""
    _, players = scripts.start_match("duel", tokens[:2], rules="clash")
    frames = [[player.until("frame")] for player in players]
    while waiting := frames[0][-1]["waiting_on"]:
        players[waiting[0]].send("act", action="auto", turn=frames[0][-1]["turn"])
        for player, sent in zip(players, frames, strict=True):
            sent.append(player.until("frame"))
    return players[0].until("result"), frames


def arena(scripts, tokens):
    """The first runs for a second, and then the second resigns."""
    _, (first, second) = scripts.start_match("arena", tokens[:2], seconds=30)
    first.until("frame")
    first.send("act", action="ne", seq=1)
    _let_run(first, 66, lambda frame: frame["acks"])
    second.send("resign")
    return first.until("result")


def snake(scripts, tokens):
    """The second joins, and then both leave, which aborts the round."""
    room = scripts.room(tokens[0], "snake", seconds=30)
    players = [scripts.enter(room, token) for token in tokens[:2]]
    for player in players:
        player.send("sit")
        player.until("room", lambda room, name=player.name: name in str(room["seats"]))
        player.send("act", action="e", seq=1)
        _let_run(player, 6)
    for player in players:
        player.send("stand")
    return players[0].until("result")


def _let_run(player, ticks, has_begun=lambda frame: True):
    due = player.until("frame", has_begun)["tick"] + ticks
    player.until("frame", lambda frame: frame["tick"] >= due)
