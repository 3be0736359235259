from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bayesquiz.exports.formats import FORMATS

MAX_QUESTIONS = 2000
_MAX_VARIANTS = 200
_USUAL_VARIANTS = 20


class ExportForm(forms.Form):
    format = forms.ChoiceField(
        label=gettext_lazy("Platform"),
        choices=[(name, kind.platform) for name, kind in FORMATS.items()],
        initial="moodle",
        widget=forms.RadioSelect,
    )

    def __init__(self, data: Any, problems: int) -> None:
        super().__init__(data)
        most = max(1, min(_MAX_VARIANTS, MAX_QUESTIONS // max(problems, 1)))
        self.fields["count"] = forms.IntegerField(
            label=_("Variants of each problem"),
            help_text=_("Up to {most}. Each student gets one of them.").format(most=most),
            min_value=1,
            max_value=most,
            initial=min(_USUAL_VARIANTS, most),
        )
