"""Form fields that read a figure exactly, in any spelling that a typed answer may have."""

from fractions import Fraction
from typing import TYPE_CHECKING, Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from problems.notation.expressions import UnreadableError
from problems.notation.parse import AnswerFormat, read_answer

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

MAX_COUNT = 10**9


class _ExactField(forms.Field):
    form: AnswerFormat

    def __init__(self, label: "StrOrPromise", **options: Any) -> None:
        attrs = {"autocomplete": "off", "data-figure": self.form.value}
        super().__init__(label=label, widget=forms.TextInput(attrs), **options)
        self.error_messages["required"] = gettext_lazy("This needs a figure.")

    def to_python(self, value: str | None) -> Fraction | None:
        try:
            return read_answer(value, self.form).value if value and value.strip() else None
        except UnreadableError as error:
            raise forms.ValidationError(str(error)) from None


class RateField(_ExactField):
    form = AnswerFormat.PROBABILITY


class CountField(_ExactField):
    form = AnswerFormat.COUNT

    def __init__(self, label: "StrOrPromise", most: int = MAX_COUNT) -> None:
        super().__init__(label)
        self.most = most

    def validate(self, value: Fraction | None) -> None:
        super().validate(value)
        if value is not None and (value.denominator != 1 or value > self.most):
            raise forms.ValidationError(
                _("Give a whole number from 0 to {most:,}.").format(most=self.most)
            )
