"""The admin site."""

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.admin.templatetags import admin_list
from django.contrib.auth.models import Group, Permission
from django.db.models import DateTimeField
from django.template.defaultfilters import yesno
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _

from lobby.admin import overview, times
from lobby.admin.branding import BrandingAdmin
from lobby.admin.cards import CardAdmin
from lobby.admin.events import EventAdmin
from lobby.admin.forms import AdminLoginForm
from lobby.admin.log import LogAdmin
from lobby.admin.log_summaries import entry_subject
from lobby.admin.matches import MatchAdmin, ResultAdmin
from lobby.admin.permissions import permission_text
from lobby.admin.rooms import RoomAdmin
from lobby.admin.sitewide import NoticeAdmin, SiteSettingsAdmin
from lobby.admin.users import GroupAdmin, UserAdmin
from lobby.branding.cache import branding_cache
from lobby.models import Branding, Event, LoginCard, Match, Notice, Result, Room, SiteSettings, User
from lobby.text import isolated


def _site_name() -> str:
    return isolated(branding_cache.get().shown_name)


admin.site.site_header = admin.site.site_title = lazy(_site_name, str)()
admin.site.index_title = _("Administration")
admin.site.login_form = AdminLoginForm
admin.site.index_template = "admin/overview.html"
admin.site.index = overview.front_page  # type: ignore[method-assign, assignment]
admin.site.admin_view = times.admin_view  # type: ignore[method-assign, assignment]
# Django would name these records in the English that it has stored.
LogEntry.__str__ = entry_subject  # type: ignore[method-assign, assignment]
Permission.__str__ = permission_text  # type: ignore[method-assign, assignment]
# Django would show an icon, and describe it as "True" or "False" in every language.
admin_list._boolean_icon = yesno  # type: ignore[attr-defined]
admin.FieldListFilter.register(
    lambda field: isinstance(field, DateTimeField), times.PeriodFilter, take_priority=True
)

admin.site.unregister(Group)
admin.site.register(Group, GroupAdmin)
admin.site.register(User, UserAdmin)
admin.site.register(Event, EventAdmin)
admin.site.register(LoginCard, CardAdmin)
admin.site.register(Room, RoomAdmin)
admin.site.register(Match, MatchAdmin)
admin.site.register(Result, ResultAdmin)
admin.site.register(Notice, NoticeAdmin)
admin.site.register(SiteSettings, SiteSettingsAdmin)
admin.site.register(Branding, BrandingAdmin)
admin.site.register(LogEntry, LogAdmin)
