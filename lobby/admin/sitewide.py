"""Notices and the site's switches."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone, translation
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from lobby.admin.actions import ActionAdmin
from lobby.admin.editing import EditAdmin, EditForm
from lobby.admin.forms import NoticeForm
from lobby.admin.log_summaries import Summary, summaries_text
from lobby.models import Notice, SiteSettings
from lobby.text import isolated


class NoticeAdmin(ActionAdmin[Notice]):
    list_display = ["words", "is_shown", "posted_at", "shown_until"]
    ordering = ["-pk"]
    actions = ["take_down"]

    @admin.display(description=_("text"))
    def words(self, notice: Notice) -> str:
        return isolated(notice.text)

    @admin.display(description=_("shown"), boolean=True)
    def is_shown(self, notice: Notice) -> bool:
        return notice.shown_until > timezone.now()

    def has_change_permission(self, request: HttpRequest, obj: Notice | None = None) -> bool:
        return False  # The log must show every notice exactly as people saw it.

    def get_form(self, request: HttpRequest, obj: Any = None, *args: Any, **kwargs: Any) -> Any:
        return super().get_form(request, obj, *args, **kwargs) if obj else NoticeForm

    def get_fields(self, request: HttpRequest, obj: Notice | None = None) -> list[Any]:
        return ["text", "posted_at", "shown_until"] if obj else ["text", "minutes"]

    def save_model(self, request: HttpRequest, obj: Notice, form: Any, change: bool) -> None:
        now = timezone.now()  # Earlier notices end now, or they would come back after this one.
        Notice.objects.filter(shown_until__gt=now).update(shown_until=now)
        obj.save()

    def actions_for(self, request: HttpRequest, record: Notice) -> list[str]:
        return ["take_down"] if self.is_shown(record) else []

    @admin.action(description=_("Take down"), permissions=["operate"])
    def take_down(self, request: HttpRequest, notices: QuerySet[Notice]) -> None:
        now = timezone.now()

        def end(notice: Notice) -> None:
            Notice.objects.filter(pk=notice.pk).update(shown_until=now)

        self.carry_out(request, notices.filter(shown_until__gt=now), end, Summary.TAKEN_DOWN)


class SwitchesForm(EditForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in "challenges", "online_list":  # The front page's chat button sends neither.
            if name in self.fields:
                self.fields[name].disabled = self.is_bound and not self.data.get(name)


class SiteSettingsAdmin(EditAdmin[SiteSettings]):
    """Has one page in place of a list. The row is made when it is first saved."""

    form = SwitchesForm

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("lobby.view_switches") or self.has_change_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("lobby.change_switches")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: SiteSettings | None = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:lobby_sitesettings_change", SiteSettings.current().pk)

    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> SiteSettings:
        return SiteSettings.current()

    def construct_change_message(self, request: HttpRequest, form: Any, *args: Any) -> Any:
        now: SiteSettings = form.instance
        with translation.override(None):  # The log is translated when it is read.
            summaries = {
                "chat": Summary.CHAT_ON if now.chat else Summary.CHAT_OFF,
                "challenges": Summary.CHALLENGES % {"audience": now.get_challenges_display()},
                "online_list": Summary.ONLINE_LIST % {"audience": now.get_online_list_display()},
            }
        return " ".join(f"{summaries[name]}." for name in form.changed_data)

    def log_change(self, request: HttpRequest, obj: SiteSettings, message: Any) -> Any:
        if not message:
            return messages.info(request, gettext("Nothing was changed."))
        messages.success(request, summaries_text(message))
        return super().log_change(request, obj, message)

    def response_change(self, request: HttpRequest, obj: SiteSettings) -> HttpResponse:
        return redirect("admin:index")
