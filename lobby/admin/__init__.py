"""The admin site."""

from django.contrib import admin
from django.utils.translation import gettext_lazy as _

from lobby.admin.matches import MatchAdmin, ResultAdmin
from lobby.admin.rooms import RoomAdmin
from lobby.admin.users import AdminLoginForm, UserAdmin
from lobby.models import Match, Result, Room, User

admin.site.site_header = admin.site.site_title = "Playhall"
admin.site.index_title = _("Administration")
admin.site.login_form = AdminLoginForm

admin.site.register(User, UserAdmin)
admin.site.register(Room, RoomAdmin)
admin.site.register(Match, MatchAdmin)
admin.site.register(Result, ResultAdmin)
