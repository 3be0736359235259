from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from bayesquiz.accounts.models import User


class PasswordForm(forms.Form):
    password = forms.CharField(
        label=_("Your password, to confirm"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data)
        self.user = user

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("That is not your password. Nothing has been deleted."))


class TypedForm(forms.Form):
    typed = forms.CharField(widget=forms.TextInput({"autocomplete": "off"}))

    def __init__(self, wanted: str, data: Any) -> None:
        super().__init__(data)
        self.wanted = wanted
        self.fields["typed"].label = _("Type “{words}” to confirm").format(words=wanted)

    def clean_typed(self) -> None:
        if _letters(self.cleaned_data["typed"]) != _letters(self.wanted):
            raise forms.ValidationError(_("That does not match. Nothing has been deleted."))


def _letters(text: str) -> str:
    """A title may have a dash or a curly quote that no keyboard offers."""
    return "".join(filter(str.isalnum, text.casefold())) or text
