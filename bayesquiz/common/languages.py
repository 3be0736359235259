"""Which language a request is answered in. See docs/languages.md.

The browser's, unless a cookie names another, unless the page is of a course that has fixed one.
None of these takes a query.
"""

from collections.abc import Callable
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.utils import translation
from django.utils.cache import patch_vary_headers
from django.utils.http import escape_leading_slashes

_FIXED = "bayesquiz.language_is_fixed"
_Handler = Callable[[HttpRequest], HttpResponseBase]


def spoken_for(request: HttpRequest) -> translation.override:
    return translation.override(translation.get_language_from_request(request))


def middleware(get_response: _Handler) -> _Handler:
    """Unlike Django's own, this leaves no language active once the request is answered."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        with spoken_for(request):
            response = get_response(request)
            response.headers.setdefault("Content-Language", str(translation.get_language()))
        patch_vary_headers(response, ["Accept-Language", "Cookie"])
        return response

    return respond


def fix(request: HttpRequest, language: str) -> None:
    """Answer the rest of the request in a course's language, if it has one."""
    if language:
        translation.activate(language)
        request.META[_FIXED] = True


def is_fixed(request: HttpRequest) -> bool:
    return _FIXED in request.META


def remember(response: HttpResponseBase, language: str, *, is_chosen: bool = True) -> None:
    """A language that the person did not choose lasts only until the browser closes."""
    response.set_cookie(
        settings.LANGUAGE_COOKIE_NAME,
        language,
        max_age=settings.LANGUAGE_COOKIE_AGE if is_chosen else None,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def place(request: HttpRequest) -> str:
    """Return the page to show after a switch. The reply to a form cannot be asked for again."""
    if request.method in ("GET", "HEAD"):
        return escape_leading_slashes(request.get_full_path())
    came_from = urlsplit(request.headers.get("Referer", ""), allow_fragments=False)
    return escape_leading_slashes(came_from._replace(scheme="", netloc="").geturl() or "/")
