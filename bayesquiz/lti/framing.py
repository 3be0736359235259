"""The few pages that an LMS may show in a frame. None reads or sets the session."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from csp.constants import SELF
from csp.decorators import csp_replace
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from bayesquiz.lti.errors import RefusalError
from bayesquiz.lti.messages import Message
from bayesquiz.lti.models import Platform

_View = Callable[..., HttpResponse]


def framed(
    request: HttpRequest,
    template: str,
    context: dict[str, Any],
    within: Platform | None = None,
    status: int = 200,
) -> HttpResponse:
    """A page with a form names the platform that may frame it. Any site may frame a notice."""
    origins = within.origins if within else []
    policy = {"frame-ancestors": origins or ["*"], "form-action": [SELF, *origins]}
    page = render(request, template, context, status=status)
    csp_replace(policy)(xframe_options_exempt(lambda _: page))(request)
    return page


def speak_as(message: Message) -> None:
    """Answer in the launch's language. A frame may have no cookie to remember it by."""
    if message.language:
        translation.activate(message.language)


def from_the_lms(*methods: str) -> Callable[[_View], _View]:
    """Allow these methods from another site, and explain any refusal."""

    def decorate(view: _View) -> _View:
        @wraps(view)
        def explained(request: HttpRequest, **kwargs: str) -> HttpResponse:
            try:
                return view(request, **kwargs)
            except RefusalError as why:
                return framed(request, "lti/refused.html", {"why": why}, status=why.status)

        return csrf_exempt(never_cache(require_http_methods(list(methods))(explained)))

    return decorate
