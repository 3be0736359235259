from django.core.exceptions import PermissionDenied
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from bayesquiz.accounts import invitations
from bayesquiz.accounts.models import Invitation, User
from bayesquiz.accounts.signed_in import UserRequest, public_url, signed_in
from bayesquiz.accounts.views import SignUp
from bayesquiz.config.addresses import is_only_here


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
        raise PermissionDenied("Only the site’s owner invites teachers.")
    link, now = "", timezone.now()
    waiting = Invitation.objects.filter(grant=invitations.TEACHER, expires_at__gt=now)
    if "withdraw" in request.POST:
        waiting.delete()
    elif request.method == "POST":
        link = public_url(
            request, invitations.invite(invitations.TEACHER, "a teacher on this site", now)
        )
    everyone = User.objects.filter(is_teacher=True).order_by("username")
    context = {
        "teachers": everyone,
        "link": link,
        "only_here": is_only_here(link),
        "waiting": waiting.count(),
    }
    return render(request, "accounts/teachers.html", context)
