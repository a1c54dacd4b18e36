"""This process's copy of the site's branding, which spares each page a query."""

from time import monotonic

from django.db import Error

from lobby.models import Branding

KEPT_FOR_SECONDS = 1.5  # A change then shows on the other processes within two seconds.
RETRY_AFTER_SECONDS = 15  # In an outage, each attempt can hold up its page for seconds.


class BrandingCache:
    def __init__(self) -> None:
        self.last_read = self._with_earlier_accent = Branding()
        self.expires_at = 0.0

    def get(self) -> Branding:
        return self.refresh() if monotonic() >= self.expires_at else self.last_read

    def refresh(self) -> Branding:
        try:
            stored = Branding.current()
        except Error:  # An error page must be drawn during an outage too.
            self.expires_at = monotonic() + RETRY_AFTER_SECONDS
            return self.last_read
        if stored.accent != self.last_read.accent:
            self._with_earlier_accent = self.last_read
        self.last_read, self.expires_at = stored, monotonic() + KEPT_FOR_SECONDS
        return stored

    def style_sources(self) -> str:
        """A page may have been drawn just before another thread read a new colour."""
        return f"{self.last_read.style_source} {self._with_earlier_accent.style_source}".strip()


branding_cache = BrandingCache()
