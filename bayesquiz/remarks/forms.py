"""Reading what the forms send."""

from django import forms
from django.core.exceptions import BadRequest, ValidationError
from django.http import HttpRequest
from django.utils.text import normalize_newlines
from django.utils.translation import gettext_lazy as _

from bayesquiz.remarks.models import MAX_LENGTH

_TEXT = forms.CharField(
    max_length=MAX_LENGTH,
    error_messages={
        "required": _("Write something first."),
        "max_length": _("That has %(show_value)d characters. The most is %(limit_value)d."),
    },
)
_ID = forms.IntegerField(min_value=0, max_value=2**63 - 1)


def text_in(request: HttpRequest) -> str:
    """Raise ValidationError if it is empty or too long."""
    # A browser counts a line's end as one character, and then sends two.
    return str(_TEXT.clean(normalize_newlines(request.POST.get("text", ""))))


def id_in(request: HttpRequest, name: str) -> int:
    try:
        return int(_ID.clean(request.POST.get(name)))
    except ValidationError as error:
        raise BadRequest from error
