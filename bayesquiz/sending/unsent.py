"""A form that could not be acted on, to be handed back in the page that says so."""

from dataclasses import dataclass

from django.conf import settings
from django.http import HttpRequest
from django.utils.http import escape_leading_slashes

TOKEN = "csrfmiddlewaretoken"


@dataclass(frozen=True, slots=True)
class Unsent:
    action: str
    fields: list[tuple[str, str]]
    is_whole: bool
    """False if it had a password or a file, which no page is given back."""


def is_own_form(request: HttpRequest) -> bool:
    """Return whether the browser vouches that one of this site's pages posted this."""
    if request.method != "POST" or not (origin := request.headers.get("Origin")):
        return False
    return origin in (f"{request.scheme}://{request.get_host()}", *settings.CSRF_TRUSTED_ORIGINS)


def unsent(request: HttpRequest, new_token: str = "") -> Unsent | None:
    """Another site's form is not handed back: it would be one click from being obeyed."""
    if not is_own_form(request):
        return None
    form = dict(request.POST.lists()) | ({TOKEN: [new_token]} if new_token else {})
    sent = [(name, value) for name, values in form.items() for value in values]
    kept = [(name, value) for name, value in sent if "password" not in name]
    return Unsent(
        action=escape_leading_slashes(request.get_full_path()),
        fields=kept,
        is_whole=kept == sent and not request.FILES,
    )
