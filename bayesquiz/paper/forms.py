from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bayesquiz.assignments.models import Assignment
from bayesquiz.courses.models import Member
from bayesquiz.paper.models import Version

MAX_SPARES = 500


class PrintForm(forms.Form):
    who = forms.ChoiceField(label=gettext_lazy("A named sheet for"))
    spares = forms.IntegerField(
        label=gettext_lazy("Spare sheets"),
        help_text=gettext_lazy("These have a line for the name."),
        min_value=0,
        max_value=MAX_SPARES,
        initial=3,
    )

    def __init__(self, assignment: Assignment, *args: Any) -> None:
        super().__init__(*args)
        students = list(assignment.course.students)
        versions = Version.objects.filter(printing__assignment=assignment)
        served = set(versions.values_list("member", flat=True))
        groups: dict[str, tuple[str, list[Member]]] = {}
        if served:
            groups["new"] = _("Students who have none"), [s for s in students if s.pk not in served]
        groups["all"] = _("Every student"), students
        for name in assignment.course.sections:
            groups[f"section:{name}"] = (
                _("Section {name}").format(name=name),
                [s for s in students if s.section == name],
            )
        groups["none"] = _("Nobody"), []
        self._groups = groups
        self.fields["who"].choices = [  # type: ignore[attr-defined]
            (value, label if value == "none" else f"{label} ({len(members)})")
            for value, (label, members) in groups.items()
        ]

    @property
    def students(self) -> list[Member]:
        return self._groups[self.cleaned_data["who"]][1]
