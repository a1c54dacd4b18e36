"""How actions are offered, permitted, logged and reported, on a list and on a record's own page."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import PermissionDenied, ValidationError
from django.core.validators import ProhibitNullCharactersValidator
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.template.response import TemplateResponse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from lobby.admin.lists import ListAdmin, M
from lobby.admin.log_summaries import summary_text
from lobby.text import fill, joined, labelled

NAMED_AT_MOST = 10
NOTHING_CHANGED = gettext_lazy("That applies to none of these, so nothing was changed.")


def named(records: Sequence[object]) -> str:
    names = joined(records[:NAMED_AT_MOST])
    if count := len(records[NAMED_AT_MOST:]):
        words = ngettext("%(names)s and %(count)d more", "%(names)s and %(count)d more", count)
        return fill(words, names=names, count=count)
    return names


def report(request: HttpRequest, level: int, words: str, records: Sequence[object]) -> None:
    messages.add_message(request, level, labelled(words, named(records)))


def only_one(chosen: QuerySet[M]) -> M:
    records = list(chosen[:2])
    if len(records) != 1:
        raise ValidationError(_("Choose exactly one for this action."))
    return records[0]


def answers(request: HttpRequest) -> QueryDict | None:
    """Return what was typed on the page that `ask` showed, if this request comes from there."""
    return request.POST if "answered" in request.POST else None


class ActionAdmin(ListAdmin[M]):
    """An action refuses by raising a ValidationError, whose message is shown."""

    def actions_for(self, request: HttpRequest, record: M) -> list[str]:
        """Return the actions that make sense for the record as it stands."""
        return []

    def has_operate_permission(self, request: HttpRequest) -> bool:
        """This is Django's `change` permission, even where no form can change anything."""
        return admin.ModelAdmin.has_change_permission(self, request)

    def carry_out(
        self, request: HttpRequest, records: Iterable[M], act: Callable[[M], object], summary: str
    ) -> None:
        """The summary is a `Summary`, with its facts filled in."""
        records = list(records)
        for record in records:
            with transaction.atomic():  # One long transaction would hold up the worker.
                act(record)
                self.log_change(request, record, f"{summary}.")
        if records:
            report(request, messages.SUCCESS, summary_text(summary), records)
        else:
            messages.warning(request, NOTHING_CHANGED)

    def ask(
        self,
        request: HttpRequest,
        records: Sequence[M],
        title: str,
        form: forms.BaseForm,
        **context: object,
    ) -> HttpResponse:
        """Show a page that sends the same action and selection again, with the form's answers."""
        repeated = ("action", "select_across", ACTION_CHECKBOX_NAME)
        chosen = [(name, value) for name in repeated for value in request.POST.getlist(name)]
        context |= {"title": title, "names": named(records), "form": form, "opts": self.opts}
        context |= {"chosen": chosen, "back": self._back(request)}
        context |= self.admin_site.each_context(request)
        return TemplateResponse(request, "admin/ask.html", context)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        # Django would only say that no action was selected.
        action = request.POST.get("action")
        if action and action not in self.get_actions(request):
            raise PermissionDenied
        return super().changelist_view(request, extra_context)

    def response_action(self, request: HttpRequest, queryset: QuerySet[M]) -> Any:
        try:
            for key in request.POST.getlist(ACTION_CHECKBOX_NAME):
                ProhibitNullCharactersValidator()(key)
                self.opts.pk.clean(key, None)
            response = super().response_action(request, queryset)
        except ValidationError as refusal:
            messages.error(request, " ".join(refusal.messages))
            return HttpResponseRedirect(self._back(request))
        to_the_list = getattr(response, "url", None) == request.get_full_path()
        return HttpResponseRedirect(self._back(request)) if to_the_list else response

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if record := context["original"]:
            permitted: dict[str, Any] = self.get_actions(request)
            offered = [name for name in self.actions_for(request, record) if name in permitted]
            context["buttons"] = {name: permitted[name][2] for name in offered}
        return super().render_change_form(request, context, *args, **kwargs)

    def _back(self, request: HttpRequest) -> str:
        """Return the address of the page that the action was chosen on."""
        back = request.POST.get("back", "")
        is_ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, None)
        return back if is_ours else request.get_full_path()
