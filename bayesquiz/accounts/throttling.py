"""Decorators that count a request against whoever sent it, before any work is done."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse

from bayesquiz.accounts import limits
from bayesquiz.accounts.students import student_id

_View = Callable[..., HttpResponse]
_FIGURES_IN_A_CALCULATION = 30


def works_figures(view: _View) -> _View:
    """Only visitors with no session share their address's allowance."""

    @wraps(view)
    def counted(request: HttpRequest, **path: Any) -> HttpResponse:
        student = student_id(request)
        limit = limits.FIGURES if student else limits.VISITORS_FIGURES
        calculations = 1 + len(request.GET) // _FIGURES_IN_A_CALCULATION
        limit.spend(student or limits.address_of(request), calculations)
        return view(request, **path)

    return counted


def teachers_work(view: _View) -> _View:
    """Goes below `signed_in`. Counts any file sent, too."""

    @wraps(view)
    def counted(request: HttpRequest, **path: Any) -> HttpResponse:
        if hasattr(request, "session"):  # the worker repeats what was counted on arrival
            limits.TEACHERS_WORK.spend(request.user.pk)
            if request.FILES or "carried" in request.POST:
                limits.UPLOADS.spend(request.user.pk)
        return view(request, **path)

    return counted
