"""How the rest of the site learns what has happened in rooms."""

from django.dispatch import Signal

# It is sent inside the worker's transaction, so a receiver's changes are stored with the rooms' or
# not at all. Its two arguments map rooms' keys to users' keys:
#   playing: the users who now sit in a running match in that room.
#   closed: the room has closed. These users were not to blame for a match that was called off.
rooms_changed = Signal()
