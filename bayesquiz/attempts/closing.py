"""Keep whatever would solve a quiz's problem closed: the calculator, the API and practice.

They close for everyone under the owner's exam switch, and for one student during their own quiz.
"""

from collections.abc import Callable
from datetime import datetime
from functools import wraps
from itertools import groupby
from typing import Any, NamedTuple

from allauth.core import context
from allauth.core.exceptions import ImmediateHttpResponse
from django.dispatch import Signal
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.cache import add_never_cache_headers

from bayesquiz.accounts.models import Exam
from bayesquiz.accounts.students import student_id
from bayesquiz.attempts.models import Attempt
from bayesquiz.attempts.state import AttemptState
from bayesquiz.common import rows

_View = Callable[..., HttpResponse]
_THE_SWITCH = 1
_CLOSURE = "bayesquiz.closure"

between_problems = Signal()
"""Sent with a quiz's finished `attempt`. Its issuer returns whether any are still unopened."""


class Closure(NamedTuple):
    ends_at: datetime
    exam: Exam | None
    """None where the student's own quiz is the cause."""


class ClosedError(ImmediateHttpResponse):  # type: ignore[misc]
    """allauth's middleware sends its `response`."""

    def __init__(self, closure: Closure) -> None:
        self.closure = closure

    @property
    def response(self) -> HttpResponse:
        response = render(context.request, "closed.html", {"closure": self.closure}, status=403)
        response["HX-Refresh"] = "true"  # a page opened earlier reloads, and so says why
        add_never_cache_headers(response)
        return response


def current_exam(now: datetime) -> Exam | None:
    """Each request reads the owner's switch, so every worker follows it at once."""
    return next(iter(rows.select(Exam, "WHERE ends_at > %s", now)), None)


def close_until(ends_at: datetime, time_zone: str) -> None:
    Exam.objects.update_or_create({"ends_at": ends_at, "time_zone": time_zone}, pk=_THE_SWITCH)


def reopen() -> None:
    Exam.objects.all().delete()


def quiz_ends(student: int, now: datetime) -> datetime | None:
    """Return when the last quiz that the student has begun and not finished closes, if any."""
    begun = "WHERE student_id = %s AND is_quiz AND closes_at >= %s"
    quizzes = rows.select(Attempt, begun, student, now)
    unclosed = sorted(quizzes, key=lambda a: a.closes_at or now, reverse=True)
    for _, of_one_quiz in groupby(unclosed, key=lambda a: (a.assignment_id, a.closes_at)):
        own = [a for a in of_one_quiz if not (a.paused or a.by_staff)]
        in_hand = any(not AttemptState.load(attempt).is_finished(now) for attempt in own)
        if in_hand or (own and _has_more_to_come(own[0])):
            return own[0].closes_at
    return None


def _has_more_to_come(attempt: Attempt) -> bool:
    return any(reply for _, reply in between_problems.send(Attempt, attempt=attempt))


def closure_for(student: int | None, now: datetime) -> Closure | None:
    """Return whichever lasts longer, if there are two."""
    exam, quiz_end = current_exam(now), quiz_ends(student, now) if student else None
    if quiz_end and not (exam and exam.ends_at > quiz_end):
        return Closure(quiz_end, None)
    return Closure(exam.ends_at, exam) if exam else None


def closure_of(request: HttpRequest) -> Closure | None:
    """A view and its page's navigation both ask, so the answer is kept for the request."""
    if _CLOSURE not in request.META:
        request.META[_CLOSURE] = closure_for(student_id(request), timezone.now())
    closure: Closure | None = request.META[_CLOSURE]
    return closure


def require_open(student: int, now: datetime) -> None:
    if closure := closure_for(student, now):
        raise ClosedError(closure)


def closed_in_quizzes(view: _View) -> _View:
    @wraps(view)
    def unless_closed(request: HttpRequest, **path: Any) -> HttpResponse:
        if closure := closure_of(request):
            raise ClosedError(closure)
        return view(request, **path)

    return unless_closed
