"""Know a browser that has signed in before, so that strangers' guesses cannot lock it out.

Its cookie holds a mark for each account: a random tag, and a keyed hash that ties the tag to the
account's password. A mark signs nobody in. It only earns an allowance of wrong passwords.
"""

import re
import secrets

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare, salted_hmac

from bayesquiz.accounts.models import User

_COOKIE = "signed_in_before"
_SECONDS = 365 * 24 * 3600
_MOST_MARKS = 40  # a classroom's computer has many users
_TAG = 8


def _mark(tag: str, user: User) -> str:
    proof = salted_hmac("browser", f"{tag}:{user.pk}:{user.password}", algorithm="sha256")
    return tag + proof.hexdigest()[:16]


def _marks(request: HttpRequest) -> list[str]:
    return re.findall("[0-9a-f]{24}", request.COOKIES.get(_COOKIE, ""))[:_MOST_MARKS]


def mark_of(request: HttpRequest, user: User) -> str | None:
    """Return None unless this browser has signed in with the account's present password."""
    own = (m for m in _marks(request) if constant_time_compare(m, _mark(m[:_TAG], user)))
    return next(own, None)


def remember(request: HttpRequest, response: HttpResponse, user: User) -> None:
    mark = mark_of(request, user) or _mark(secrets.token_hex(_TAG // 2), user)
    marks = [mark, *(other for other in _marks(request) if other != mark)]
    response.set_cookie(
        _COOKIE,
        ".".join(marks[:_MOST_MARKS]),
        max_age=_SECONDS,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
