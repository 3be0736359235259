"""Keep whatever would solve a quiz's problem closed: the calculator, the API and practice.

They close for everyone under the owner's exam switch, and for one student during their own quiz.
"""

from collections.abc import Callable
from datetime import datetime
from functools import wraps
from typing import Any, NamedTuple

from allauth.core import context
from allauth.core.exceptions import ImmediateHttpResponse
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.cache import add_never_cache_headers

from bayesquiz.accounts import exams
from bayesquiz.accounts.models import Exam
from bayesquiz.accounts.students import student_id
from bayesquiz.attempts.history import quiz_ends
from bayesquiz.attempts.models import Attempt

_View = Callable[..., HttpResponse]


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


def closure_for(student: int | None, now: datetime) -> Closure | None:
    """Return whichever lasts longer, if there are two."""
    exam, quiz_end = exams.current(now), quiz_ends(student, now) if student else None
    if quiz_end and not (exam and exam.ends_at > quiz_end):
        return Closure(quiz_end, None)
    return Closure(exam.ends_at, exam) if exam else None


def closure_of(request: HttpRequest) -> Closure | None:
    return closure_for(student_id(request), timezone.now())


def check_attempt(attempt: Attempt, now: datetime) -> None:
    """Refuse a practice problem. A set's stays open, or its student could lose marks."""
    if not attempt.is_set_work and (closure := closure_for(attempt.student_id, now)):
        raise ClosedError(closure)


def closed_in_quizzes(view: _View) -> _View:
    @wraps(view)
    def unless_closed(request: HttpRequest, **path: Any) -> HttpResponse:
        if closure := closure_of(request):
            raise ClosedError(closure)
        return view(request, **path)

    return unless_closed
