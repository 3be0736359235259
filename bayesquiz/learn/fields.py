"""AnswerFormat fields that read a figure exactly, in any spelling that a typed answer may have."""

from fractions import Fraction
from typing import Any

from django import forms

from problems.notation.expressions import UnreadableError
from problems.notation.parse import AnswerFormat, read_answer

MAX_COUNT = 10**9


class _ExactField(forms.Field):
    form: AnswerFormat

    def __init__(self, label: str, **options: Any) -> None:
        attrs = {"autocomplete": "off", "data-figure": self.form.value}
        super().__init__(label=label, widget=forms.TextInput(attrs), **options)
        self.error_messages["required"] = "This needs a figure."

    def to_python(self, value: str | None) -> Fraction | None:
        try:
            return read_answer(value, self.form).value if value and value.strip() else None
        except UnreadableError as error:
            raise forms.ValidationError(str(error)) from None


class RateField(_ExactField):
    form = AnswerFormat.PROBABILITY


class CountField(_ExactField):
    form = AnswerFormat.COUNT

    def __init__(self, label: str, most: int = MAX_COUNT) -> None:
        super().__init__(label)
        self.most = most

    def validate(self, value: Fraction | None) -> None:
        super().validate(value)
        if value is not None and (value.denominator != 1 or value > self.most):
            raise forms.ValidationError(f"Give a whole number from 0 to {self.most:,}.")
