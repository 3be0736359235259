"""Signing up, in and out, passwords, and invitations."""

from typing import Any
from unicodedata import normalize

from allauth.account import views as allauth
from allauth.account.forms import ChangePasswordForm, SignupForm
from django.conf import settings
from django.contrib.auth.forms import PasswordResetForm
from django.contrib.auth.views import PasswordResetConfirmView
from django.core.exceptions import NON_FIELD_ERRORS, PermissionDenied, ValidationError
from django.forms import BooleanField, EmailField, Form
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from bayesquiz.accounts import browsers, invitations, limits, students, switching
from bayesquiz.accounts.models import Invitation, User
from bayesquiz.accounts.signed_in import UserRequest, public_url, signed_in
from bayesquiz.config.addresses import is_only_here

_WORDING: dict[str, tuple[Any, Any]] = {
    "email": (_("E-mail, for resetting a password"), _("Empty it if this address is not yours.")),
    "username": (_("Username"), _("Letters and digits, with no spaces.")),
    "remember": (_("Stay signed in on this device"), ""),
    "oldpassword": (_("Current password"), ""),
    "password1": (_("Choose a password"), _("At least 8 characters, and not a common one.")),
    "new_password1": (_("Choose a password"), _("At least 8 characters, and not a common one.")),
    "new_password2": (_("Type it again"), ""),
    "password2": (_("Type it again"), ""),
}


class PasswordPage:
    """A form that takes a password, with short labels and hints in place of placeholders."""

    request: HttpRequest

    def form_valid(self, form: Any) -> HttpResponse:
        response: HttpResponse = super().form_valid(form)  # type: ignore[misc]
        if isinstance(self.request.user, User):
            browsers.remember(self.request, response, self.request.user)
            switching.welcome(response, self.request.user)
            if "remember" in form.fields:
                stays = form.cleaned_data["remember"]
                self.request.session.set_expiry(settings.REMEMBERED_SESSION_AGE if stays else 0)
        return response

    def get_form(self, *args: Any) -> Form:
        form: Form = super().get_form(*args)  # type: ignore[misc]
        for name, field in form.fields.items():
            field.label, field.help_text = _WORDING.get(name, (field.label, ""))
            field.widget.attrs.pop("placeholder", None)
            field.widget.attrs["autocapitalize"] = "none"
        return form

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return {**super().get_context_data(**kwargs), "sends_email": settings.SENDS_EMAIL}  # type: ignore[misc]


class _SignUpForm(SignupForm):  # type: ignore[misc]
    remember = BooleanField(required=False)
    field_order = ["username", "password1", "password2", "remember"]


class _GuestSignUpForm(_SignUpForm):
    not_mine = BooleanField(
        label=_("The practice done so far in this browser is not mine"), required=False
    )


class SignUp(PasswordPage, allauth.SignupView):  # type: ignore[misc]
    template_name = "accounts/sign_up.html"

    def get_form_class(self) -> type[Form]:
        return _GuestSignUpForm if students.guest_has_worked(self.request) else _SignUpForm

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        limits.SIGN_UPS.spend(limits.address_of(request))
        return super().post(request, *args, **kwargs)

    def form_valid(self, form: Form) -> HttpResponse:
        response = super().form_valid(form)
        if form.cleaned_data.get("not_mine"):
            students.disown_guest(self.request)
        elif isinstance(self.request.user, User):
            students.adopt_guest(self.request, self.request.user)
        return response


class SignIn(PasswordPage, allauth.LoginView):  # type: ignore[misc]
    template_name = "accounts/sign_in.html"

    def form_invalid(self, form: Form) -> HttpResponse:
        response: HttpResponse = super().form_invalid(form)
        if form.has_error(NON_FIELD_ERRORS, "too_many_login_attempts"):
            response.status_code = 429
        return response


class Account(PasswordPage, allauth.PasswordChangeView):  # type: ignore[misc]
    template_name = "accounts/account.html"
    success_url: Any = "?changed"

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        limits.PASSWORD_CHECKS.spend(request.user.pk)
        return super().post(request, *args, **kwargs)


class _OwnPasswordForm(ChangePasswordForm):  # type: ignore[misc]
    """The roster's address is a way into the account as well, so its owner checks it."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.user.email:
            self.fields["email"] = EmailField(
                required=False, max_length=254, initial=self.user.email
            )

    def clean_password1(self) -> Any:
        if self.cleaned_data["password1"] == self.data.get("oldpassword"):
            raise ValidationError(_("That is the password on your slip. Choose another."))
        return self.cleaned_data["password1"]

    def save(self) -> None:
        self.user.email = self.cleaned_data.get("email", "")
        self.user.save(update_fields=["email"])
        super().save()


class OwnPassword(Account):
    template_name = "accounts/own_password.html"
    form_class = _OwnPasswordForm
    success_url = reverse_lazy("arrive")


@signed_in("POST")
def guest_work(request: UserRequest) -> HttpResponse:
    if request.POST.get("mine") == "yes":
        students.adopt_guest(request, request.user)
    else:
        students.disown_guest(request)
    back = request.POST.get("next", "")
    return HttpResponseRedirect(
        back if url_has_allowed_host_and_scheme(back, None) else reverse("arrive")
    )


class SignOut(allauth.LogoutView):  # type: ignore[misc]
    template_name = "accounts/sign_out.html"

    def post(self, *args: Any, **kwargs: Any) -> HttpResponse:
        with students.keeping_guest(self.request):
            response: HttpResponse = super().post(*args, **kwargs)
        response["Clear-Site-Data"] = '"storage"'  # half-typed answers are kept there
        return response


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
        request, "accounts/reset.html", {"form": form, "sent": sent, "button": _("Send a link")}
    )


class ChoosePassword(PasswordPage, PasswordResetConfirmView):  # type: ignore[misc]
    template_name = "accounts/reset.html"
    success_url = reverse_lazy("arrive")
    post_reset_login = True
    extra_context = {"button": _("Set the password")}

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        self.request.session.set_expiry(0)
        return response


@signed_in("POST")
def set_email(request: UserRequest) -> HttpResponse:
    """The address is a way into the account, so changing it takes the password."""
    limits.PASSWORD_CHECKS.spend(request.user.pk)
    if not request.user.check_password(request.POST.get("password", "")):
        raise PermissionDenied(_("That is not your password, so the address is unchanged."))
    try:
        request.user.email = EmailField(required=False, max_length=254).clean(
            request.POST.get("email")
        )
    except ValidationError:
        raise PermissionDenied(
            _("That is not an e-mail address, so nothing has changed.")
        ) from None
    request.user.save(update_fields=["email"])
    return redirect("account_change_password")


class _SignUpAndAccept(SignUp):
    template_name = "accounts/invitation.html"

    def form_valid(self, form: Form) -> HttpResponse:
        response: HttpResponse = super().form_valid(form)
        if isinstance(self.request.user, User):
            invitations.accept(self.kwargs["token"], self.request.user, timezone.now())
        return response


@never_cache
@require_http_methods(["GET", "POST"])
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    found = invitations.valid(token, timezone.now()).first()
    if found is None:
        return render(request, "accounts/invitation.html", status=404)
    invitations.invitation_opened.send(Invitation, invitation=found, request=request)
    if not isinstance(request.user, User):
        view = _SignUpAndAccept.as_view(extra_context={"invitation": found})
        response: HttpResponse = view(request, token=token)
        return response
    if request.method == "POST":
        invitations.accept(token, request.user, timezone.now())
        return redirect("classes")
    return render(request, "accounts/invitation.html", {"invitation": found})


@signed_in("GET", "POST")
def teachers(request: UserRequest) -> HttpResponse:
    if not request.user.is_owner:
        raise PermissionDenied(_("Only the site’s owner invites teachers."))
    link, now = "", timezone.now()
    waiting = Invitation.objects.filter(grant=invitations.TEACHER, expires_at__gt=now)
    if "withdraw" in request.POST:
        waiting.delete()
    elif request.method == "POST":
        link = public_url(request, invitations.invite(invitations.TEACHER, now))
    everyone = User.objects.filter(is_teacher=True).order_by("username")
    context = {
        "teachers": everyone,
        "link": link,
        "only_here": is_only_here(link),
        "waiting": waiting.count(),
    }
    return render(request, "accounts/teachers.html", context)
