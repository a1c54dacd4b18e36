"""The admin site."""

from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.utils.translation import gettext_lazy as _

from lobby.admin import overview
from lobby.admin.forms import AdminLoginForm
from lobby.admin.matches import MatchAdmin, ResultAdmin
from lobby.admin.rooms import RoomAdmin
from lobby.admin.sitewide import LogAdmin, NoticeAdmin, SiteSettingsAdmin
from lobby.admin.users import UserAdmin
from lobby.models import Match, Notice, Result, Room, SiteSettings, User

admin.site.site_header = admin.site.site_title = "Playhall"
admin.site.index_title = _("Administration")
admin.site.login_form = AdminLoginForm
admin.site.index_template = "admin/overview.html"
admin.site.index = overview.front_page  # type: ignore[method-assign, assignment]

admin.site.register(User, UserAdmin)
admin.site.register(Room, RoomAdmin)
admin.site.register(Match, MatchAdmin)
admin.site.register(Result, ResultAdmin)
admin.site.register(Notice, NoticeAdmin)
admin.site.register(SiteSettings, SiteSettingsAdmin)
admin.site.register(LogEntry, LogAdmin)
