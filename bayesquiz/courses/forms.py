from collections.abc import Sequence
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from bayesquiz.courses.models import Course, Member, Role


def _zones() -> list[tuple[str, str]]:
    places = sorted(name for name in available_timezones() if "/" in name and name[:4] != "Etc/")
    return [(name, name.replace("_", " ")) for name in ("UTC", *places)]


def _languages() -> list[tuple[str, Any]]:
    named = [(code, capfirst(name)) for code, name in settings.LANGUAGES]
    return [("", _("Each person’s own")), *named]


class NewCourseForm(forms.ModelForm):  # type: ignore[type-arg]
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=_zones,
        help_text=_("Every date in the course is shown in this zone."),
        widget=forms.Select({"data-browser-zone": ""}),
    )

    class Meta:
        model = Course
        fields = ["title", "time_zone"]
        labels = {"title": _("Course title")}


class CourseForm(forms.ModelForm):  # type: ignore[type-arg]
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=_zones,
        help_text=_("Changing it changes how deadlines are shown, not when they fall."),
    )
    language = forms.ChoiceField(
        label=_("Language"),
        choices=_languages,
        required=False,
        help_text=_(
            "The language of the course’s pages and of the bank’s problems in its sets. "
            "Your own scenarios stay in the language that they are written in."
        ),
    )

    class Meta:
        model = Course
        fields = ["title", "time_zone", "language", "open_to_join", "asks_for"]
        labels = {
            "title": _("Title"),
            "open_to_join": _("Students can join with the code"),
            "asks_for": _("Ask students for"),
        }
        help_texts = {
            "asks_for": _(
                "An LMS needs one of these to match the grades that you download. "
                "Students who joined without it are asked when they open a set."
            )
        }


class DetailsForm(forms.Form):
    """What a course asks its students for, so that an LMS can match their grades."""

    def __init__(self, course: Course, asked: Sequence[str], data: Any) -> None:
        super().__init__(data)
        self.course, self.asked = course, asked
        fields = {
            "student_id": forms.CharField(label=_("Your student ID"), max_length=150),
            "email": forms.EmailField(label=_("Your school e-mail address"), max_length=150),
            "login": forms.CharField(label=_("Your login at your school"), max_length=150),
        }
        self.fields |= {name: fields[name] for name in asked}

    def clean(self) -> None:
        """Two students with one ID would overwrite each other's grades in the LMS."""
        others = self.course.members.filter(role=Role.STUDENT)
        for name in self.asked:
            given = self.cleaned_data.get(name)
            if given and others.filter(**{f"{name}__iexact": given}).exists():
                self.add_error(
                    name,
                    _(
                        "Somebody in this course has that already. If it is you, use your sign-in "
                        "slip or your earlier account, or ask your teacher."
                    ),
                )


class JoinForm(DetailsForm):
    name = forms.CharField(label=_("Your name, as your teacher knows it"), max_length=150)

    def __init__(self, course: Course, data: Any) -> None:
        super().__init__(course, course.asks_for.split(), data)
        if sections := course.sections:
            choices = [("", _("I do not know")), *((name, name) for name in sections)]
            self.fields["section"] = forms.ChoiceField(
                label=_("Section"), choices=choices, required=False
            )


class StudentForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Member
        fields = [
            "name",
            "family_name",
            "student_id",
            "login",
            "email",
            "section",
        ]
        labels = {
            "name": _("Name"),
            "family_name": _("Family name"),
            "section": _("Section"),
            "student_id": _("Student ID"),
            "login": _("Login in your LMS"),
            "email": _("E-mail"),
        }
