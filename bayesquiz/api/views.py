"""The pages for API tokens, and the owner's switch that closes the API for an exam."""

from datetime import timedelta
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from bayesquiz.accounts import limits
from bayesquiz.accounts.models import User
from bayesquiz.accounts.signed_in import UserRequest, signed_in
from bayesquiz.api.tokens import MAX_TOKENS, make_token
from bayesquiz.assignments.forms import MomentField
from bayesquiz.attempts import closing
from bayesquiz.courses.forms import NewCourseForm

_LONGEST_EXAM = timedelta(days=14)


class TokenForm(forms.Form):
    name = forms.CharField(
        label=_("What will use it?"), help_text=_("For example, “Marks notebook”."), max_length=60
    )
    password = forms.CharField(
        label=_("Your password, to confirm"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, data: QueryDict | None) -> None:
        super().__init__(data)
        self.taken = list(user.api_tokens.values_list("name", flat=True))
        self.user = user
        if not user.has_usable_password():  # an account that an LMS signs in
            del self.fields["password"]

    def clean_password(self) -> None:
        """A token outlasts the session, so a browser left signed in is not enough."""
        limits.PASSWORD_CHECKS.spend(self.user.pk)
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError(_("That is not your password."))

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if name in self.taken:  # so that reloading the page makes no second token
            raise forms.ValidationError(
                _("You have a token of that name. Revoke it, or use another.")
            )
        if len(self.taken) >= MAX_TOKENS:
            raise forms.ValidationError(
                _("You have {most} tokens. Revoke one first.").format(most=MAX_TOKENS)
            )
        return name


@signed_in("GET", "POST")
def tokens(request: UserRequest) -> HttpResponse:
    user, secret = request.user, ""
    if "revoke" in request.POST:
        for token in user.api_tokens.all():
            if str(token.pk) == request.POST["revoke"]:
                token.delete()
        return redirect(f"{request.path}?revoked")
    form = TokenForm(user, request.POST or None)
    if form.is_valid():
        secret = make_token(user, form.cleaned_data["name"], timezone.localdate())
        form = TokenForm(user, None)
    context = {"form": form, "secret": secret, "tokens": user.api_tokens.all()}
    return render(request, "api/tokens.html", context)


class ExamForm(forms.Form):
    ends_at = MomentField(label=_("Reopen at"))
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=lambda: NewCourseForm.base_fields["time_zone"].choices,  # type: ignore[attr-defined]
        widget=forms.Select({"data-browser-zone": ""}),
    )

    def full_clean(self) -> None:
        """The time is read in the zone that came with it."""
        zone = self.data.get("time_zone", "")
        known = self.fields["time_zone"].valid_value(zone)  # type: ignore[attr-defined]
        with timezone.override(zone if known else None):
            super().full_clean()

    def clean_ends_at(self) -> Any:
        wait = self.cleaned_data["ends_at"] - timezone.now()
        if wait <= timedelta(0):
            raise forms.ValidationError(
                _("That time has passed. Check the date and the time zone.")
            )
        if wait > _LONGEST_EXAM:
            raise forms.ValidationError(
                _("Choose a time within {days} days.").format(days=_LONGEST_EXAM.days)
            )
        return self.cleaned_data["ends_at"]


@signed_in("GET", "POST")
def exam(request: UserRequest) -> HttpResponse:
    if not request.user.is_owner:
        raise PermissionDenied(_("Only the site’s owner can close the calculator."))
    if "reopen" in request.POST:
        closing.reopen()
        return redirect("exam")
    form = ExamForm(request.POST or None)
    if form.is_valid():
        closing.close_until(**form.cleaned_data)
        return redirect("exam")
    return render(
        request, "api/exam.html", {"form": form, "exam": closing.current_exam(timezone.now())}
    )
