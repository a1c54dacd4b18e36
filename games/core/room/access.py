"""Who owns a room, and who may come in."""

from games.core.match.journal import Player
from games.core.messages import Message
from games.core.room.commands import Enter
from games.core.room.records import AccessChanged, SavedRoom
from games.core.room.seating import Seating

OWNER_AWAY_MS = 60_000


class Access:
    """The room's maker owns it. While the maker is away, the person who has sat longest does."""

    def __init__(self, saved: SavedRoom) -> None:
        self.maker = saved.owner
        self.maker_leaves_at: int | None = None  # The maker has gone, and owns the room until then.
        self._maker_is_away = False
        self._has_owner = saved.policy.has_owner
        self._barred_users = set(saved.barred_users)
        self._barred_browsers = dict(saved.access.barred_browsers)
        self._locked_to = saved.access.locked_to
        self._browser_of = {user: browser for browser, user in saved.access.browsers.items()}

    @property
    def locked(self) -> bool:
        return self._locked_to is not None

    def record(self, seating: Seating) -> AccessChanged:
        seated = {browser: user for user, browser in self._browser_of.items() if seating.of(user)}
        return AccessChanged(self._locked_to, dict(self._barred_browsers), seated)

    def is_maker(self, user: int | None) -> bool:
        return self.maker is not None and self.maker.user == user

    def owner(self, seating: Seating) -> Player | None:
        if not self._has_owner:
            return None
        present = [each for each in seating.people() if each.connected and self._maker_is_away]
        return min(present, key=lambda each: each.sat_down).player if present else self.maker

    def note_maker(self, now: int, *, present: bool) -> None:
        self._maker_is_away &= not present
        self.maker_leaves_at = None if present or not self._has_owner else now + OWNER_AWAY_MS

    def step(self, now: int) -> bool:
        """Return True if the maker has just lost the room."""
        if due := self.maker_leaves_at is not None and self.maker_leaves_at <= now:
            self.maker_leaves_at, self._maker_is_away = None, True
        return due

    def admit(self, enter: Enter) -> Message | None:
        """Return the reason why the socket may not enter, if there is one."""
        person = enter.player or enter.viewer
        user = person.user if person else None
        if user in self._barred_users:
            return Message.REMOVED
        if not self.is_maker(user):
            if enter.browser in self._barred_browsers:
                return Message.REMOVED
            if enter.player and self._locked_to is not None and user not in self._locked_to:
                return Message.LOCKED
        if user and enter.browser:
            self._browser_of[user] = enter.browser
        return None

    def bar(self, user: int) -> None:
        """The user's browser is barred too, as a guest could log out and come back as another."""
        self._barred_users.add(user)
        if browser := self._browser_of.get(user):
            self._barred_browsers[browser] = user

    def unbar(self, user: int) -> None:
        self._barred_users.discard(user)
        self._barred_browsers = {key: of for key, of in self._barred_browsers.items() if of != user}

    def lock_to(self, users: list[int] | None) -> None:
        self._locked_to = users
