"""What stands before an operation: the language, the rate limit and the closing for quizzes."""

from collections.abc import Callable
from functools import wraps
from math import ceil
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone, translation

from bayesquiz.accounts import limits
from bayesquiz.accounts.students import student_id
from bayesquiz.api.tokens import Bearer
from bayesquiz.attempts.closing import closure_for
from problems.languages import ENGLISH

_View = Callable[..., HttpResponse]
_POINTS_IN_A_REQUEST = 10_000


def refusal(status: int, message: str, wait: float | None = None) -> JsonResponse:
    headers = {} if wait is None else {"Retry-After": str(max(ceil(wait), 1))}
    return JsonResponse({"error": message}, status=status, headers=headers)


def in_english(view: _View) -> _View:
    """A program gets the same reply whatever language its cookies or headers ask for."""

    @wraps(view)
    def unmoved(request: HttpRequest, **path: Any) -> HttpResponse:
        with translation.override(ENGLISH):
            return view(request, **path)

    return unmoved


def _caller(request: HttpRequest) -> str:
    """A teacher has an allowance apart from the class's. Anyone can sign up, so others do not."""
    user = Bearer()(request)
    return f"teacher:{user.pk}" if user and user.is_teacher else limits.address_of(request)


def too_many(request: HttpRequest, error: limits.TooManyError) -> HttpResponse:
    advice = "Too many requests. Wait a minute, and send many records as one batch."
    return refusal(429, advice, error.wait)


def rate_limited(view: _View) -> _View:
    @wraps(view)
    def within_allowance(request: HttpRequest, **path: Any) -> HttpResponse:
        try:
            limits.API.spend(_caller(request))
        except limits.TooManyError as error:
            return too_many(request, error)
        return view(request, **path)

    return within_allowance


def count_work(request: HttpRequest, size: int) -> None:
    """Count a large request as several, before its work is done."""
    if more := size // _POINTS_IN_A_REQUEST:
        limits.API.spend(_caller(request), more)


def closed_in_quizzes(view: _View) -> _View:
    """The caller is whoever the token belongs to, or else whoever the browser's session does."""

    @wraps(view)
    def unless_closed(request: HttpRequest, **path: Any) -> HttpResponse:
        now, holder = timezone.now(), Bearer()(request)
        closure = closure_for(holder.pk if holder else student_id(request), now)
        if closure is None:
            return view(request, **path)
        words = "This is closed to you until your quiz ends."
        if closure.exam:
            words = f"This is closed for an exam until {closure.exam.ending}."
        return refusal(403, words, (closure.ends_at - now).total_seconds())

    return unless_closed
