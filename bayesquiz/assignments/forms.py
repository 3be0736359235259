"""Dates in these forms are read in the active time zone, which the views set to the course's."""

from datetime import datetime
from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from bayesquiz.assignments.models import MAX_TRIES, Assignment, Item, Preset, approach_choices
from bayesquiz.assignments.ready_made import CHOICES, READY_MADE
from bayesquiz.assignments.windows import end_of_minute
from bayesquiz.common.points import points_shown
from bayesquiz.courses.models import Member

MAX_EXTRA_TIME = 300
_YEARS = range(2000, 2200)


class PointsField(forms.DecimalField):
    """A browser's number field would go by the browser's language, and not the page's."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(localize=True, widget=forms.TextInput({"inputmode": "decimal"}), **kwargs)

    def to_python(self, value: Any) -> Any:
        return super().to_python(value.replace(",", ".") if isinstance(value, str) else value)


class MomentField(forms.DateTimeField):
    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")
    default_error_messages = {"invalid": _("Give a date and a time.")}

    def to_python(self, value: Any) -> datetime | None:
        try:
            return super().to_python(value)
        except forms.ValidationError as error:
            if error.code != "ambiguous_timezone":
                raise
            raise forms.ValidationError(
                _(
                    "The clocks change then, so that time happens twice or not at all. "
                    "Choose another."
                )
            ) from None

    def validate(self, value: datetime | None) -> None:
        super().validate(value)
        if value and value.year not in _YEARS:
            raise forms.ValidationError(_("Check the year."))


class DeadlineField(MomentField):
    def clean(self, value: Any) -> datetime | None:
        moment = super().clean(value)
        return moment and end_of_minute(moment)


class NewSetForm(forms.Form):
    ready_made = forms.ChoiceField(
        label=_("Start from five ready-made problems on"),
        choices=[
            *CHOICES,
            ("-", _("Nothing: I will pick from the bank")),
        ],
        initial=next(iter(READY_MADE)),
        widget=forms.RadioSelect,
    )
    preset = forms.ChoiceField(
        label=_("Kind of set"), choices=Preset, initial=Preset.HOMEWORK, widget=forms.RadioSelect
    )
    title = forms.CharField(label=_("Title (optional)"), max_length=100, required=False)
    due_at = DeadlineField(label=_("Due (a quiz needs this)"), required=False)


class SettingsForm(forms.ModelForm):  # type: ignore[type-arg]
    approach = forms.ChoiceField(
        label=_("Method that hints start with"),
        help_text=_("For solutions too, wherever it fits. Students can switch."),
        choices=approach_choices,
        required=False,
    )

    class Meta:
        model = Assignment
        fields = [
            "title", "opens_at", "due_at", "late_until", "late_penalty", "minutes", "tries",
            "fresh_on_retry", "retry_choices", "hints", "hint_cost", "close_credit",
            "method_marks", "requires_working", "final_number", "approach", "feedback_held", "keys",
        ]  # fmt: skip
        field_classes = {
            "opens_at": MomentField,
            "due_at": DeadlineField,
            "late_until": DeadlineField,
        }
        labels = {"title": _("Title")}
        widgets = {"keys": forms.RadioSelect}
        help_texts = {
            "keys": _("What students have already been shown stays open to them."),
            "opens_at": _("Leave blank to open it as soon as it is published."),
            "late_until": _("Leave blank to take no late work."),
            "late_penalty": _("Taken only from points that are gained late."),
            "minutes": _("Leave blank for none. Each student’s clock starts when they choose."),
            "tries": _("Leave blank for no limit. A typo costs no try."),
            "hint_cost": _("Taken once from a problem, if any hint or example was opened first."),
            "close_credit": _("For an answer that is rounded too far, or nearly right."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.is_mastery:
            for name in (
                "minutes",
                "tries",
                "fresh_on_retry",
                "retry_choices",
                "hint_cost",
                "close_credit",
                "method_marks",
                "requires_working",
                "feedback_held",
            ):
                del self.fields[name]

    def clean(self) -> None:
        """A deadline that is left as it was shown keeps its seconds."""
        for name in ("due_at", "late_until"):
            stored = getattr(self.instance, name)
            if stored and end_of_minute(stored) == self.cleaned_data.get(name):
                self.cleaned_data[name] = stored


class PointsForm(forms.Form):
    points = PointsField(label=_("Points"), min_value=0, max_value=999, decimal_places=2)


class TriesForm(forms.Form):
    tries = forms.IntegerField(
        label=_("Tries at this problem"),
        help_text=_(
            "Leave blank to follow the set’s rules. A number here holds for a multiple-choice "
            "question too, where a student could then try each option. Answers already marked "
            "keep their marks."
        ),
        min_value=1,
        max_value=MAX_TRIES,
        required=False,
    )


class MarkForm(forms.Form):
    points = PointsField(
        label=_("Points"),
        help_text=_("Leave blank to use the calculated mark."),
        min_value=0,
        max_digits=5,
        decimal_places=2,
        required=False,
    )
    reason = forms.CharField(
        label=_("Reason, for the log (optional)"), max_length=200, required=False
    )

    def __init__(self, item: Item, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.item = item

    def clean_points(self) -> Decimal | None:
        points: Decimal | None = self.cleaned_data["points"]
        if points and points > self.item.points:
            most = points_shown(self.item.points)
            raise forms.ValidationError(_("This problem is out of {points}.").format(points=most))
        return points


class AcceptanceForm(forms.Form):
    sent_at = forms.DateTimeField()


class OverrideForm(forms.Form):
    override = PointsField(
        label=_("Override the score with"),
        help_text=_("Leave blank to use the calculated score. Regrading keeps an override."),
        min_value=0,
        max_value=99_999,
        decimal_places=2,
        required=False,
    )
    excused = forms.BooleanField(
        label=_("Excused: leave this set out of the total"), required=False
    )
    reason = forms.CharField(
        label=_("Reason, for the log (optional)"), max_length=200, required=False
    )


class ExtensionForm(forms.Form):
    until = DeadlineField(
        label=_("New due date"),
        help_text=_(
            "It replaces the extension of anyone you tick. Others in a section keep a later "
            "one. Nobody’s deadline comes before the set’s own."
        ),
    )
    section = forms.ChoiceField(label=_("For a whole section"), required=False)
    members = forms.ModelMultipleChoiceField(
        Member.objects.none(), required=False, widget=forms.MultipleHiddenInput
    )

    new_clock = forms.BooleanField(
        label=_("Give a new clock to those who have started"), required=False
    )

    def __init__(self, assignment: Assignment, data: Any) -> None:
        super().__init__(data)
        self.course = course = assignment.course
        if assignment.minutes is None:
            del self.fields["new_clock"]
        self.fields["members"].queryset = course.students  # type: ignore[attr-defined]
        if sections := course.sections:
            choices = [("", _("None")), *zip(sections, sections, strict=True)]
            self.fields["section"].choices = choices  # type: ignore[attr-defined]
        else:
            del self.fields["section"]

    def in_section(self) -> list[Member]:
        """A section means those in it now, so moving a student later changes no past deadline."""
        section = self.cleaned_data.get("section")
        return list(self.course.students.filter(section=section)) if section else []

    def clean(self) -> None:
        if not (self.cleaned_data.get("section") or self.cleaned_data.get("members")):
            raise forms.ValidationError(_("Choose a section, or tick at least one student."))


class ExtraTimeForm(forms.Form):
    extra_time_percent = forms.IntegerField(
        label=_("Extra time on every timed set, in per cent"), min_value=0, max_value=MAX_EXTRA_TIME
    )


class CopyForm(forms.Form):
    title = forms.CharField(label=_("Title of the new course"), max_length=100)
    days = forms.IntegerField(
        label=_("Move every date by this many days"),
        help_text=_("364 is the same weekday a year on. Times of day stay as they are."),
        initial=364,
        min_value=-3660,
        max_value=3660,
    )
