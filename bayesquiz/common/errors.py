"""Error pages. Each says what happened and hands back a form that can be sent again."""

import sys
from urllib.parse import urlencode

from django.conf import settings
from django.db import DataError, InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import escape_leading_slashes
from django.utils.translation import gettext as _

from bayesquiz.common import languages
from bayesquiz.sending.unsent import Unsent, is_own_form, unsent


def _page(
    request: HttpRequest, status: int, title: str, advice: str, **more: object
) -> HttpResponse:
    typed = request.POST.get("answer", "") if status != 400 else ""
    if request.headers.get("HX-Request"):
        return HttpResponse(
            _("{title}. {advice}").format(title=title, advice=advice),
            content_type="text/plain; charset=utf-8",
            status=status,
        )
    # Rendered without the request, which would need a database that may be the trouble.
    context = {"title": title, "advice": advice, "typed": typed} | more
    context |= {"place": languages.place(request), "is_reply": request.method == "POST"}
    page = render_to_string("error.html", context)
    return HttpResponse(page, status=status, headers={"Cache-Control": "no-store"})


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(
        request, 400, _("That request made no sense"), _("Check the address and try again.")
    )


def refused(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(request, 403, _("That is not allowed"), str(exception))


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Signing in renews the CSRF token, which outdates the forms in every other tab."""
    # A new cookie is given only to this site's own form: a stranger's post must not renew it.
    form = unsent(request, get_token(request)) if is_own_form(request) else None
    if form and settings.CSRF_COOKIE_NAME not in request.COOKIES:
        advice = _(
            "This site’s cookies have been cleared or blocked. Allow them, and sign in again."
        )
        return _ask_to_sign_in(request, 403, advice, form)
    advice = (
        _("Nothing was saved, because you have signed in again since that page was opened.")
        if form
        else _("Nothing was saved. Allow cookies for this site, reload the page and send it again.")
    )
    return _page(request, 403, _("That page was out of date"), advice, unsent=form)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    # The forms that guests may send look for the sender's own record, and so end up here.
    if request.method == "POST" and request.resolver_match and not request.user.is_authenticated:
        return signed_out(request, status=404)
    advice = _("If you are looking for a problem of your own, you may need to sign in first.")
    return _page(request, 404, _("There is nothing here"), advice)


def signed_out(request: HttpRequest, status: int = 403) -> HttpResponse:
    advice = _("Sign in to carry on. If you came from an LMS, open this site from there again.")
    return _ask_to_sign_in(request, status, advice, unsent(request))


def _ask_to_sign_in(
    request: HttpRequest, status: int, advice: str, form: Unsent | None
) -> HttpResponse:
    """Where there is typing to keep, it stays in this tab while another one signs in."""
    is_page = request.method == "GET" and not request.headers.get("HX-Request")
    then = request.get_full_path() if is_page else reverse("signed_in_again")
    sign_in = f"{reverse('account_login')}?{urlencode({'next': then})}"
    response = _page(
        request, status, _("You are not signed in"), advice, sign_in=sign_in, unsent=form
    )
    response["X-Sign-In"] = sign_in
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    error = sys.exception()
    if isinstance(error, DataError):  # PostgreSQL's refusal of text that no form sends, such as NUL
        return bad_request(request, error)
    if isinstance(error, OverflowError) and "SQLite INTEGER" in str(error):  # no row has such an id
        return not_found(request, error)
    here = escape_leading_slashes(request.get_full_path())
    again = {"address": here if request.method == "GET" else "", "unsent": unsent(request)}
    if not isinstance(error, OperationalError | InterfaceError):
        advice = _("Please try again. An answer that is sent twice counts only once.")
        return _page(request, 500, _("Something went wrong on our side"), advice, **again)
    # The database is out of reach, out of room or too busy.
    advice = _(
        "Your earlier work is safe. Try again in a moment. "
        "An answer that is sent twice counts only once."
    )
    response = _page(request, 503, _("The site cannot save anything just now"), advice, **again)
    response["Retry-After"] = "5"
    return response


def too_many_answers(request: HttpRequest) -> HttpResponse:
    advice = _("Look at the solution, or start another problem.")
    return _page(request, 429, _("This problem has had all the answers it can take"), advice)
