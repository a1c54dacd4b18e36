"""The admin site's pages for importing a class list: the upload, and the preview."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.models import ADDITION, CHANGE, LogEntry
from django.contrib.auth.models import Group
from django.core import signing
from django.core.exceptions import BadRequest, ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from lobby.admin.log_summaries import Summary
from lobby.admin.printing import show_cards
from lobby.form_fields import OneLineField
from lobby.models import LoginCard
from lobby.roster import cards, files
from lobby.roster.columns import ClassList, read_names
from lobby.roster.plan import Entry, State, find_group, make_plan, rename
from lobby.text import labelled

# The server takes no request over 256 KiB. The preview sends back its rows and all the names.
MAX_UPLOAD_BYTES = 250_000
MAX_PACKED_BYTES = 100_000
TOO_LARGE = _("The list is larger than 250 kB. Delete the columns and sheets that hold no names.")
LIMITED = {"data-limit": MAX_UPLOAD_BYTES, "data-too-large": TOO_LARGE}  # upload.js reads these.
SALT = "class list"


class GroupForm(forms.Form):
    group = OneLineField(
        label=_("Group"),
        help_text=_("A new or an existing group, such as “Class 7b”."),
        widget=forms.TextInput({"autocomplete": "off", "dir": "auto", "list": "groups"}),
    )

    def __init__(self, request: HttpRequest, *args: Any) -> None:
        super().__init__(*args)
        self._request = request

    def clean_group(self) -> Group:
        group = find_group(self.cleaned_data["group"])
        if not group.pk and not self._request.user.has_perm("auth.add_group"):
            raise ValidationError(gettext("No group has this name, and you may not add one."))
        return group


class UploadForm(GroupForm):
    text = forms.CharField(
        label=_("Paste the names"),
        help_text=_("One pupil on each line, or cells copied from a spreadsheet. At most 500."),
        required=False,
        strip=False,
        widget=forms.Textarea({"dir": "auto", "rows": 12, "spellcheck": "false", **LIMITED}),
    )
    file = forms.FileField(
        label=_("Or choose a file"),
        help_text=_("An Excel workbook (.xlsx), or CSV or text in UTF-8. At most 250 kB."),
        required=False,
        widget=forms.FileInput(LIMITED),
    )
    sheet = forms.CharField(
        label=_("Sheet"), help_text=_("Needed only if the workbook has several."), required=False
    )

    def clean(self) -> None:
        text, file = self.cleaned_data.get("text", ""), self.cleaned_data.get("file")
        if self.errors:
            return
        if bool(text.strip()) == bool(file):
            raise ValidationError(gettext("Either paste the names or choose a file."))
        if (file.size if file else len(text.encode())) > MAX_UPLOAD_BYTES:
            raise ValidationError(TOO_LARGE)
        sheet = self.cleaned_data["sheet"]
        self.rows = files.read_file(file.read(), sheet) if file else files.read_text(text)
        read_names(self.rows)
        # The page carries the rows, so that nothing is stored before it is confirmed.
        self.packed = signing.dumps(self.rows, salt=SALT, compress=True)
        if len(self.packed) > MAX_PACKED_BYTES:
            message = gettext(
                "The list holds too much else. Delete the columns that hold no names."
            )
            raise ValidationError(message)


class ColumnsForm(forms.Form):
    LABELS = [_("Given name, or whole name"), _("Family name"), _("Second family name")]

    def __init__(self, found: ClassList) -> None:
        super().__init__()
        columns = [(column, labelled(column + 1, label)) for column, label in found.labels.items()]
        for place, label in enumerate(self.LABELS[: len(columns)]):
            self.fields[f"column{place}"] = forms.ChoiceField(
                label=label,
                choices=[("", _("None")), *columns] if place else columns,
                initial=found.columns[place] if place < len(found.columns) else "",
                required=False,
            )


def import_list(request: HttpRequest) -> HttpResponse:
    if "rows" in request.POST:
        return _review(request)
    form = UploadForm(request, request.POST or None, request.FILES or None)
    if form.is_valid():
        group, found = form.cleaned_data["group"], read_names(form.rows)
        return _preview(request, form.packed, group, found, make_plan(found.names, group))
    return _upload(request, form)


def _upload(request: HttpRequest, form: UploadForm) -> HttpResponse:
    groups = Group.objects.filter(permissions=None).order_by("name")
    return _page(request, "upload", gettext("Import a class list"), form=form, groups=groups)


def _review(request: HttpRequest) -> HttpResponse:
    """Handle the preview's form, which either changes how the list is read or confirms it."""
    sent, form = request.POST, GroupForm(request, request.POST)
    if not form.is_valid():
        return _upload(request, UploadForm(request, sent))
    group, join = form.cleaned_data["group"], "join" in sent
    try:
        rows = [files.Row(*row) for row in signing.loads(sent["rows"], salt=SALT)]
        chosen = [sent.get(f"column{place}") for place in range(len(ColumnsForm.LABELS))]
        found = read_names(rows, [int(column) for column in dict.fromkeys(chosen) if column])
    except (signing.BadSignature, ValueError) as error:
        raise BadRequest from error
    except ValidationError as error:
        messages.error(request, error.messages[0])
        found = read_names(rows)
    entries = make_plan(found.names, group, join=join)
    # The typed names belong to the reading that was shown. Another reading must be seen first.
    if sent.get("shown") == _reading(found, join=join):
        rename(entries, {place: sent.get(f"name{place}", "") for place in range(len(entries))})
        if any(entry.error for entry in entries):
            messages.error(request, gettext("Nothing was made. Mend the names that are marked."))
        elif "confirm" in sent:
            try:
                return _confirm(request, entries, group)
            except IntegrityError:
                messages.error(request, gettext("A name was taken meanwhile. Nothing was made."))
    elif "confirm" in sent:
        messages.warning(request, gettext("The list now reads differently. Check it once more."))
    return _preview(request, sent["rows"], group, found, entries, join=join)


def _reading(found: ClassList, *, join: bool) -> str:
    return f"{found.columns} {join}"


def _preview(
    request: HttpRequest,
    packed: str,
    group: Group,
    found: ClassList,
    entries: list[Entry],
    *,
    join: bool = False,
) -> HttpResponse:
    states = [entry.state for entry in entries]
    return _page(
        request,
        "preview",
        gettext("Check the class list"),
        rows=packed,
        group=group,
        found=found,
        entries=entries,
        counts={state.label: states.count(state) for state in State if state in states},
        columns=ColumnsForm(found),
        could_join=sum(entry.could_join for entry in entries),
        join=join,
        shown=_reading(found, join=join),
    )


def _confirm(request: HttpRequest, entries: list[Entry], group: Group) -> HttpResponse:
    is_new = not group.pk
    joining = [entry.account for entry in entries if entry.state == State.JOINING]
    users, batch = cards.enrol(entries, group)

    def log(records: list[Any], flag: int, words: str) -> None:
        if records:
            words = f"{words}." % {"group": group}
            LogEntry.objects.log_actions(request.user.pk, records, flag, words)  # type: ignore[arg-type]

    with transaction.atomic():
        log([group] if is_new and group.pk else [], ADDITION, Summary.MADE_GROUP)
        log(users, ADDITION, Summary.MADE_PUPIL)
        log(joining, CHANGE, Summary.ADDED_PUPIL)
    if users:
        return show_cards(request, batch)
    words = gettext("No account had to be made. Pupils added to the group: %(count)d.")
    messages.success(request, words % {"count": len(joining)})
    return redirect("admin:lobby_logincard_changelist")


def _page(request: HttpRequest, name: str, title: str, **context: object) -> HttpResponse:
    context |= {**admin.site.each_context(request), "title": title, "opts": LoginCard._meta}
    return TemplateResponse(request, f"admin/lobby/logincard/{name}.html", context)
