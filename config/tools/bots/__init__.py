"""The commands that play bots from people's own files: `contest` and `connect`.

Both run a bot in a `process`, whose code is `child`. A `contest` plays a `match` for each pair of
its `entrants`, and can write `pages` on which to watch them. `connect` follows a queue, a room or
an event over a `link`, and takes a `seat` in each room.
"""
