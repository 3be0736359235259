"""The owner's pages, and what a platform fetches while it is being registered."""

import json

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from bayesquiz.accounts.signed_in import UserRequest, public_url, signed_in
from bayesquiz.lti import pausing, registration, tasks
from bayesquiz.lti.forms import AddressForm, PlatformForm
from bayesquiz.lti.framing import framed, from_the_lms
from bayesquiz.lti.models import Platform, SigningKey
from bayesquiz.lti.registration import Tool

_CANVAS = {
    "name": "Canvas",
    "issuer": "https://canvas.instructure.com",
    "login_url": "https://sso.canvaslms.com/api/lti/authorize_redirect",
    "token_url": "https://sso.canvaslms.com/login/oauth2/token",
    "keys_url": "https://sso.canvaslms.com/api/lti/security/jwks",
}


def _new_key() -> SigningKey:
    from bayesquiz.lti import tokens

    return tokens.new_key()


def _keys() -> list[SigningKey]:
    return list(SigningKey.objects.all()) or [_new_key()]


@require_safe
def jwks(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"keys": [key.public_jwk for key in _keys()]})


def _require_owner(request: UserRequest) -> None:
    if not request.user.is_owner:
        raise PermissionDenied(_("Only the site’s owner connects it to an LMS."))


@signed_in("GET", "POST")
def platforms(request: UserRequest) -> HttpResponse:
    _require_owner(request)
    action, link, tool = request.POST.get("action"), "", Tool.at(request)
    form = PlatformForm(
        request.POST if action == "add" else None,
        initial=_CANVAS if "canvas" in request.GET else {},
    )
    moodle = AddressForm(request.POST if action == "invite" else None)
    if form.is_valid():
        form.save()
        return redirect("lti_platforms")
    if action == "rotate":
        _new_key()
        return redirect("lti_platforms")
    if action == "resume":
        pausing.resume(timezone.now())
        return redirect("lti_platforms")
    if moodle.is_valid():
        path = registration.invite(moodle.cleaned_data["address"], timezone.now())
        link = public_url(request, path)
    page = {
        "platforms": Platform.objects.all(),
        "paused": Platform.objects.exclude(paused_at=None).first(),
        "tool": tool,
        "canvas": json.dumps(registration.canvas_json(tool), indent=2, ensure_ascii=False),
        "form": form,
        "moodle": moodle,
        "link": link,
        "key": _keys()[0],
    }
    return render(request, "lti/platforms.html", page)


@signed_in("GET", "POST")
def platform(request: UserRequest, platform_id: int) -> HttpResponse:
    _require_owner(request)
    found = get_object_or_404(Platform, pk=platform_id)
    in_use = found.identities.exists() or found.contexts.exists()
    if "remove" in request.POST and not in_use:
        found.delete()
        return redirect("lti_platforms")
    form = PlatformForm(request.POST or None, instance=found)
    if form.is_valid():
        form.save()
        tasks.keep_sending(timezone.now())
        return redirect("lti_platforms")
    return render(request, "lti/platform.html", {"form": form, "in_use": in_use})


@from_the_lms("GET")
def register(request: HttpRequest, token: str) -> HttpResponse:
    about, pass_ = (request.GET.get(n, "") for n in ("openid_configuration", "registration_token"))
    added = registration.register(token, about, pass_, Tool.at(request), timezone.now())
    return framed(request, "lti/registered.html", {"platform": added})
