"""How the rest of the site learns what has happened in rooms."""

from django.dispatch import Signal

# It is sent inside the worker's transaction, so a receiver's changes are stored with the rooms' or
# not at all. Its two arguments map rooms' keys to users' keys:
#   playing: the users who now sit in a running match in that room.
#   closed: the room has closed. If its match was called off, these users were not to blame for
#     that. Otherwise the value is None.
rooms_changed = Signal()
