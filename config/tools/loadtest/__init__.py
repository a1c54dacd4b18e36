"""The load tester: scripted players and spectators, and a report of what they measure.

`run` carries out the command with a `load`, which opens rooms on a `site` and fills them with
a `player` for each socket.
"""
