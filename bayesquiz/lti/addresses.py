"""Which addresses a platform may have."""

import re

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

# Strict, so that no other parser can read another host out of it, and it is safe in a header.
_ORIGIN = re.compile(r"(https?)://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?(?=[/?#]|\Z)")
_THIS_MACHINE = re.compile(r"localhost|127(\.[0-9]+){3}|\[::1\]")
_USUAL_PORT = {"http": ":80", "https": ":443"}


def origin(url: str) -> str:
    """Return the scheme, host and port, or "" for anything but HTTPS or this machine."""
    found = _ORIGIN.match(url.lower())
    if not found:
        return ""
    scheme, host, port = found.groups("")
    if scheme == "http" and not _THIS_MACHINE.fullmatch(host):
        return ""
    return f"{scheme}://{host}{port.removesuffix(_USUAL_PORT[scheme])}"


def validate_addresses(text: str) -> None:
    if not all(map(origin, text.split())):
        raise ValidationError(_("Give the whole address, starting with https://"))
