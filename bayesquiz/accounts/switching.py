"""A person's choice of language. The browser keeps it, and an account takes it to other devices."""

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from bayesquiz.accounts.models import User
from bayesquiz.common import languages
from bayesquiz.sending.once import repeatable
from bayesquiz.sending.unsent import is_own_form
from problems.languages import nearest_language


@repeatable
@csrf_exempt  # an error page has no token to give, so the browser vouches for the form instead
@require_POST
def switch(request: HttpRequest) -> HttpResponse:
    if "Origin" in request.headers and not is_own_form(request):
        raise BadRequest
    place = request.POST.get("place", "")
    return switched(request, place if url_has_allowed_host_and_scheme(place, None) else "/")


def switched(request: HttpRequest, place: str) -> HttpResponse:
    """Keep the language that the form names, and go back to `place`."""
    response = HttpResponseRedirect(place)
    if language := nearest_language(request.POST.get("language", "")):
        languages.remember(response, language)
        if request.user.is_authenticated:
            User.objects.filter(pk=request.user.pk).update(language=language)
    return response


def welcome(response: HttpResponse, user: User, offered: str = "") -> None:
    """On signing in, go over to the account's language or, if it has none, the one offered."""
    if language := user.language or offered:
        languages.remember(response, language, is_chosen=bool(user.language))
