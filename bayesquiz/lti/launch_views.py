"""From a click in the LMS to a page here. `launching` says what each step proves."""

from urllib.parse import urlencode

from django.conf import settings
from django.contrib import auth
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from bayesquiz.accounts import limits, switching
from bayesquiz.accounts.models import User
from bayesquiz.accounts.signed_in import UserRequest, signed_in
from bayesquiz.courses.models import Role
from bayesquiz.lti import choosing_views, joining, launching, linking, people
from bayesquiz.lti.addresses import origin
from bayesquiz.lti.errors import RefusalError
from bayesquiz.lti.forms import OtherAccountForm
from bayesquiz.lti.framing import framed, from_the_lms, speak_as
from bayesquiz.lti.messages import Message
from bayesquiz.lti.registration import CHOOSING, Tool

_HINTS = ("login_hint", "lti_message_hint")
_LAUNCHED_AT = "lti_launched_at"
_OPENED = "own_window"


def _may_be_in_frame(request: HttpRequest) -> bool:
    if destination := request.headers.get("Sec-Fetch-Dest"):
        return destination in ("iframe", "frame")
    # Safari before 16.4 does not say, and it blocks a frame's cookies.
    return "AppleWebKit" in request.headers.get("User-Agent", "") and _OPENED not in request.GET


@from_the_lms("GET", "POST")
def login(request: HttpRequest) -> HttpResponse:
    told = (request.POST or request.GET).dict()
    platform = launching.find_platform(told.get("iss", ""), told.get("client_id", ""))
    if not told.get("login_hint"):
        raise RefusalError(_("The LMS did not say who is signing in."), 400)
    frame_secret = told.get("frame_secret", "")
    stays = frame_secret or told.get("target_link_uri", "").endswith(CHOOSING)
    if _may_be_in_frame(request) and not stays:
        # Before the LMS is asked, as Moodle answers each hint only once.
        return framed(request, "lti/new_window.html", {"query": urlencode(told | {_OPENED: "1"})})
    try:
        limits.LAUNCHES.spend(limits.address_of(request))
    except limits.TooManyError:
        raise RefusalError(
            _("There have been too many launches in the last minute."), 429
        ) from None
    launch, cookie = launching.begin(platform, timezone.now(), frame_secret)
    query = {name: told[name] for name in _HINTS if name in told} | {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": (back := Tool.at(request).launch),
        "state": launch.state,
        "nonce": launch.nonce,
    }
    joint = "&" if "?" in platform.login_url else "?"
    response = HttpResponseRedirect(platform.login_url + joint + urlencode(query))
    response.set_cookie(
        launching.cookie_name(launch),
        cookie,
        max_age=launching.TIME_TO_ARRIVE,
        path=reverse("lti_enter"),
        secure=back.startswith("https:"),
        httponly=True,
        samesite="Lax",
    )
    return response


@from_the_lms("GET", "POST")
def launch(request: HttpRequest) -> HttpResponse:
    if "id_token" not in request.POST:
        said = request.POST.get("error_description") or request.POST.get("error", "")
        if said:
            words = _("No signed message came from an LMS. It said: {said}")
            raise RefusalError(words.format(said=said[:200]), 400)
        raise RefusalError(_("No signed message came from an LMS."), 400)
    received, message, ticket = launching.receive(
        request.POST.get("state", ""), request.POST["id_token"], timezone.now()
    )
    speak_as(message)
    if message.deep_linking:
        return choosing_views.page(request, received.platform, message, ticket)
    if received.in_frame:
        return framed(request, "lti/new_window.html", {"ticket": ticket}, received.platform)
    # Another site's POST brings none of our cookies. The GET that follows it does.
    return HttpResponseRedirect(f"{reverse('lti_enter')}?ticket={ticket}", status=303)


@from_the_lms("GET", "POST")
def enter(request: HttpRequest) -> HttpResponse:
    now = timezone.now()
    # Only our own frame may give a secret, or a site could sign its visitors in as its author.
    is_ours = request.headers.get("Origin") == origin(Tool.at(request).launch)
    frame_secret = request.POST.get("frame_secret", "") if is_ours else ""
    ticket = (request.POST or request.GET).get("ticket", "")
    admitted, ticket = launching.admit(ticket, request.COOKIES, frame_secret, now)
    platform, message = admitted.platform, Message.model_validate(admitted.message)
    speak_as(message)
    context, role = linking.context_of(platform, message), message.person.role
    if context is None and role != Role.TEACHER:
        raise RefusalError(
            _("A teacher of this course must open bayesquiz from the LMS before anyone else can.")
        )
    if context and context.course.archived_at:
        person = platform.identities.filter(subject=message.person.subject).values("user")
        if not context.course.members.filter(user__in=person, dropped=False).exists():
            raise RefusalError(_("This course is archived, so nobody can join it."))
    user, before = people.account_for(platform, message.person), request.user
    # Somebody who seems to have an account with a password is asked, before work is split in two.
    may_have_account = (isinstance(before, User) and before.has_usable_password()) or (
        user.last_login is None and context and people.has_others_like(context, message.person)
    )
    _sign_in(request, user)
    assignment = linking.arrive(context, message, now) if context else None
    response: HttpResponse
    if context is None or (role == Role.TEACHER and not (assignment or context.course.archived_at)):
        response = choosing_views.page(request, platform, message, ticket)
    else:
        admitted.delete()
        if assignment is None:
            target = reverse("course", args=[context.course_id])
        elif role != Role.STUDENT:
            target = reverse("manage_set", args=[assignment.pk])
        elif assignment.published:
            target = reverse("set", args=[assignment.pk])
        else:
            raise RefusalError(_("Your teacher has not published this set yet."))
        if may_have_account and not user.has_usable_password():
            target = f"{reverse('account_set_password')}?{urlencode({'next': target})}"
        response = redirect(target)
    switching.welcome(response, user, message.language)
    response.delete_cookie(launching.cookie_name(admitted), request.path, samesite="Lax")
    return response


def _sign_in(request: HttpRequest, user: User) -> None:
    """Until the browser closes: it may be a shared one, and the next launch signs in again."""
    if not user.is_active:
        raise RefusalError(_("Your account here has been switched off."))
    stays = request.user == user and not request.session.get_expire_at_browser_close()
    auth.login(request, user, settings.AUTHENTICATION_BACKENDS[0])
    if not stays:
        request.session.set_expiry(0)
    request.session[_LAUNCHED_AT] = timezone.now().timestamp()


@signed_in("GET", "POST")
def account(request: UserRequest) -> HttpResponse:
    """The account page of somebody with no password, who may join it to an account with one."""
    user, now = request.user, timezone.now()
    if user.has_usable_password():
        return redirect("account_change_password")
    target = request.GET.get("next", "")
    target = target if url_has_allowed_host_and_scheme(target, None) else ""
    # Or whoever found a browser left signed in could take the account for good.
    age = now.timestamp() - request.session.get(_LAUNCHED_AT, 0)
    may_join = age < launching.TIME_TO_ARRIVE.total_seconds()
    form = OtherAccountForm(request.POST or None, request=request)
    if may_join and form.is_valid():
        try:
            joining.join_accounts(user, form.user, now)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            _sign_in(request, form.user)
            return HttpResponseRedirect(target or reverse("classes"))
    page = {
        "form": form if may_join else None,
        "next": target,
        "identity": user.identities.select_related("platform").first(),
    }
    limited = may_join and form.has_error("__all__", "too_many_login_attempts")
    return render(request, "lti/account.html", page, status=429 if limited else 200)
