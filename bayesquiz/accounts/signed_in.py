"""What views for signed-in people share."""

from collections.abc import Callable
from functools import wraps

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from bayesquiz.accounts.models import User
from bayesquiz.common import errors
from bayesquiz.sending.unsent import is_own_form

_View = Callable[..., HttpResponse]


class UserRequest(HttpRequest):
    user: User


def signed_in(*methods: str) -> Callable[[_View], _View]:
    """Allow these methods, to a signed-in user, and keep the page out of every cache."""

    def decorate(view: _View) -> _View:
        guarded = login_required(require_http_methods(list(methods))(view))

        @wraps(guarded)
        def checked(request: HttpRequest, *args: object, **kwargs: object) -> HttpResponse:
            # A redirect would drop the form, or have the sign-in page drawn inside a fragment.
            if not request.user.is_authenticated and (
                "HX-Request" in request.headers or is_own_form(request)
            ):
                return errors.signed_out(request)
            return guarded(request, *args, **kwargs)

        return never_cache(checked)

    return decorate


@signed_in("GET")
def signed_in_again(request: UserRequest) -> HttpResponse:
    """Where a tab ends up that was opened to sign in, while a form waits in another."""
    return render(request, "signed_in_again.html")


def public_url(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)
