"""The page for the site's name, logo, accent colour and line of welcome."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils import translation
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from lobby.admin.editing import EditForm
from lobby.branding.cache import branding_cache
from lobby.branding.forms import ColourField, LogoField, OptionalLineField, site_name_field
from lobby.branding.logos import Logo
from lobby.models import Branding, LogoFile
from lobby.models.branding import WELCOME_LENGTH

TEXT_FIELDS = ("name", "welcome", "accent")


class BrandingForm(EditForm):
    name = site_name_field()
    welcome = OptionalLineField(
        label=_("Line of welcome"),
        help_text=_("The hall and the big screen show it."),
        max_length=WELCOME_LENGTH,
    )
    accent = ColourField(
        label=_("Accent colour"),
        help_text=_(
            "For buttons and links. The site makes it darker or lighter where text would be hard "
            "to read. Leave it empty for the usual orange."
        ),
    )
    logo = LogoField(
        label=_("Logo"),
        help_text=_("A PNG, JPEG, WebP, GIF or AVIF picture. A square one makes the best icon."),
    )
    remove_logo = forms.BooleanField(label=_("Remove the logo"), required=False)

    class Meta:
        model = Branding
        fields = TEXT_FIELDS

    def full_clean(self) -> None:
        super().full_clean()
        if self.errors and self.cleaned_data.get("logo"):  # No page can fill in a file field.
            self.add_error("logo", gettext("Choose the picture again."))

    def changes(self) -> dict[str, Any]:
        """Return the fields to store. A new picture counts even if "Remove" is ticked too."""
        given = self.cleaned_data
        edited = {name: given[name] for name in TEXT_FIELDS if given[name] != self.initial[name]}
        if given["logo"] or given["remove_logo"]:
            edited["logo"] = given["logo"] or Logo()
        return edited


class BrandingAdmin(admin.ModelAdmin[Branding]):
    """Has one page of its own. Django's page would decode the picture inside a transaction, which
    on SQLite holds up every match.
    """

    def get_urls(self) -> list[URLPattern]:
        return [path("", self.admin_site.admin_view(self.edit), name="lobby_branding_changelist")]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def edit(self, request: HttpRequest) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        sent = (request.POST, request.FILES) if request.method == "POST" else ()
        form = BrandingForm(*sent, instance=Branding.current())
        if form.is_valid():
            self._save(request, form)
            return redirect(request.path)
        branding_cache.refresh()  # Another process may have just saved the form.
        context = {"title": gettext("Name and logo"), "form": form, "opts": self.opts}
        context |= self.admin_site.each_context(request)
        return TemplateResponse(request, "admin/lobby/branding/edit.html", context)

    def _save(self, request: HttpRequest, form: BrandingForm) -> None:
        if not (changes := form.changes()):
            messages.info(request, gettext("Nothing was changed."))
            return
        with translation.override(None):  # The log is translated when it is read.
            labels = [str(form[name].label) for name in changes]
        logo: Logo | None = changes.pop("logo", None)
        if logo is not None:
            for fact in ("digest", "width", "height", "backdrop"):
                changes[f"logo_{fact}"] = getattr(logo, fact)
        with transaction.atomic():
            # This locks the row, so the files of two uploads cannot mix.
            branding, _is_new = Branding.objects.update_or_create(pk=1, defaults=changes)
            if logo is not None:
                LogoFile.objects.all().delete()
                files = [LogoFile(name, logo.digest, png) for name, png in logo.files.items()]
                LogoFile.objects.bulk_create(files)
            self.log_change(request, branding, [{"changed": {"fields": labels}}])
        branding_cache.refresh()
        messages.success(
            request, gettext("Saved. Pages show the change when they are next opened.")
        )
