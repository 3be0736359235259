from typing import Any

from allauth.account.forms import LoginForm
from django import forms
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from bayesquiz.accounts.models import User
from bayesquiz.assignments.forms import CopyForm, MomentField, NewSetForm
from bayesquiz.assignments.models import Preset
from bayesquiz.assignments.ready_made import CHOICES
from bayesquiz.courses.models import Course, Role
from bayesquiz.lti import linking
from bayesquiz.lti.addresses import validate_addresses
from bayesquiz.lti.models import Platform


class PlatformForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Platform
        fields = [
            "name", "issuer", "client_id", "deployments", "login_url", "token_url", "keys_url",
            "other_addresses", "audience", "enabled",
        ]  # fmt: skip
        widgets = dict.fromkeys(("deployments", "other_addresses"), forms.Textarea({"rows": 2}))
        labels = {
            "name": _("Name"),
            "issuer": _("Issuer"),
            "client_id": _("Client ID"),
            "deployments": _("Deployment IDs"),
            "login_url": _("Authentication request URL"),
            "token_url": _("Access token URL"),
            "keys_url": _("Public keyset URL"),
            "other_addresses": _("Other addresses"),
            "audience": _("Token audience"),
            "enabled": _("Accept launches and send scores"),
        }
        help_texts = {
            "name": _("What your teachers and students call it."),
            "issuer": _("Moodle calls it the platform ID."),
            "deployments": _("One a line. A launch from any other is refused, and shows its ID."),
            "other_addresses": _(
                "One a line: where people open the LMS, if that is not above. "
                "Canvas, Blackboard and Brightspace need this."
            ),
            "audience": _("For Brightspace, its OAuth2 audience. Otherwise leave it blank."),
        }


class AddressForm(forms.Form):
    address = forms.CharField(
        label=_("Your Moodle’s address"), max_length=250, validators=[validate_addresses]
    )


def _taught_by(teacher: User) -> QuerySet[Course]:
    taught = teacher.memberships.filter(role=Role.TEACHER, dropped=False).values("course")
    return Course.objects.filter(pk__in=taught).order_by("-pk")


class EarlierTermForm(CopyForm):
    source = forms.ModelChoiceField(Course.objects.none(), label=_("Copy from"), empty_label=None)
    field_order = ["source"]

    def __init__(self, teacher: User, data: Any, title: str) -> None:
        super().__init__(data, initial={"title": title}, auto_id="copy_%s")
        self.fields["source"].queryset = self.courses = _taught_by(teacher)  # type: ignore[attr-defined]


class ExistingCourseForm(forms.Form):
    """A course that the teacher teaches, or one whose code they have."""

    course = forms.ModelChoiceField(
        Course.objects.none(), label=_("A course that you teach here"), required=False
    )
    code = forms.CharField(
        label=_("Linking code"),
        help_text=_(
            "Sign in to bayesquiz in another window. The code is in the course’s settings, "
            "under “Connection to an LMS”."
        ),
        max_length=200,
        required=False,
    )

    def __init__(self, teacher: User, data: Any) -> None:
        super().__init__(data)
        if courses := _taught_by(teacher).filter(lms=None, archived_at=None):
            self.fields["course"].queryset = courses  # type: ignore[attr-defined]
        else:
            del self.fields["course"]
        self.fields["code"].widget.attrs["autocomplete"] = "off"

    def clean_code(self) -> Course | None:
        if not self.cleaned_data["code"]:
            return None
        if course := linking.course_with_code(self.cleaned_data["code"]):
            return course
        raise forms.ValidationError(_("That code is wrong, used, or over an hour old."))

    def clean(self) -> None:
        self.chosen = self.cleaned_data.get("code") or self.cleaned_data.get("course")
        if not (self.chosen or self.errors):
            raise forms.ValidationError(_("Say which course to link."))


class QuickSetForm(NewSetForm):
    """A set that can be published as it stands, without leaving the LMS."""

    opens_at = MomentField(label=_("Opens (blank means at once)"), required=False)
    field_order = ["ready_made", "preset", "title", "opens_at"]

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.fields["ready_made"].choices = CHOICES  # type: ignore[attr-defined]

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("preset") == Preset.QUIZ and "due_at" in data and not data["due_at"]:
            self.add_error("due_at", _("A quiz needs a due date."))
        if data.get("due_at") and data["due_at"] < timezone.now():
            self.add_error("due_at", _("That time has passed, so every student would get 0."))
        if data.get("opens_at") and data.get("due_at") and data["due_at"] <= data["opens_at"]:
            self.add_error("due_at", _("It must be due after it opens."))


class OtherAccountForm(LoginForm):  # type: ignore[misc]
    """Checks a password as signing in does, under the same limits."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        del self.fields["remember"]
        for field in self.fields.values():
            field.help_text = ""
            field.widget.attrs.pop("placeholder", None)
            field.widget.attrs["autocapitalize"] = "none"
