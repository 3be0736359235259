"""Resetting a password by e-mail, on a site that can send it."""

from typing import Any
from unicodedata import normalize

from django import forms
from django.conf import settings
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.auth.views import PasswordResetConfirmView
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.http import require_http_methods

from bayesquiz.accounts import limits
from bayesquiz.accounts.signed_in import UserRequest, signed_in
from bayesquiz.accounts.views import PasswordPage


@require_http_methods(["GET", "POST"])
def ask_for_reset(request: HttpRequest) -> HttpResponse:
    """The reply is the same whether or not the address is known."""
    if not settings.SENDS_EMAIL:
        raise Http404
    form = PasswordResetForm(request.POST or None)
    if sent := form.is_valid():
        limits.RESETS.spend(limits.address_of(request))
        limits.RESET_MAILS.spend(normalize("NFKC", form.cleaned_data["email"]).casefold())
        form.save(
            domain_override=settings.PUBLIC_URL,
            subject_template_name="accounts/reset_subject.txt",
            email_template_name="accounts/reset_email.txt",
        )
    return render(
        request, "accounts/reset.html", {"form": form, "sent": sent, "button": "Send a link"}
    )


class ChoosePassword(PasswordPage, PasswordResetConfirmView):  # type: ignore[misc]
    template_name = "accounts/reset.html"
    success_url = reverse_lazy("arrive")
    post_reset_login = True
    extra_context = {"button": "Set the password"}

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        self.request.session.set_expiry(0)
        return response


@signed_in("POST")
def set_email(request: UserRequest) -> HttpResponse:
    """The address is a way into the account, so changing it takes the password."""
    limits.PASSWORD_CHECKS.spend(request.user.pk)
    if not request.user.check_password(request.POST.get("password", "")):
        raise PermissionDenied("That is not your password, so the address is unchanged.")
    try:
        request.user.email = forms.EmailField(required=False, max_length=254).clean(
            request.POST.get("email")
        )
    except forms.ValidationError:
        raise PermissionDenied("That is not an e-mail address, so nothing has changed.") from None
    request.user.save(update_fields=["email"])
    return redirect("account_change_password")
