"""Whose work a request is: a signed-in user's, or else a guest's.

A computer may be shared, so a guest's work joins an account only when somebody says it is theirs.
Until then the session carries it along, and hands it back on signing out.
"""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.signals import user_logged_in
from django.db import transaction
from django.dispatch import Signal, receiver
from django.http import HttpRequest

from bayesquiz.accounts import limits
from bayesquiz.accounts.models import User

NOBODY = 0
"""An id that owns nothing, for a visitor who has not practised yet."""

_GUEST, _DISOWNED = "guest_id", "disowned_guest_id"
_GUEST_SESSION_SECONDS = 365 * 24 * 3600

guest_adopted = Signal()
"""Sent with `guest_id` and `user_id`, in the transaction that then deletes the guest."""


def student_id(request: HttpRequest) -> int | None:
    """Return None for a visitor who has not practised yet."""
    return request.user.pk or request.session.get(_GUEST)


def people_in(session: Mapping[str, Any]) -> list[int]:
    """Return whom a stored session names, whether or not it would still sign them in."""
    return [int(session[key]) for key in (SESSION_KEY, _GUEST, _DISOWNED) if key in session]


def ensure_student(request: HttpRequest) -> int:
    """Return the student's id, making a guest of a new visitor."""
    if known := student_id(request):
        return known
    limits.GUESTS.spend(limits.address_of(request))
    guest = User(username=f"guest:{secrets.token_hex(12)}", is_guest=True, is_active=False)
    guest.set_unusable_password()
    guest.save()
    _be_guest(request, guest.pk)
    return guest.pk


def _be_guest(request: HttpRequest, guest_id: int) -> None:
    request.session[_GUEST] = guest_id
    request.session.set_expiry(_GUEST_SESSION_SECONDS)


def guest_has_worked(request: HttpRequest) -> bool:
    guest = User.objects.filter(pk=request.session.get(_GUEST, NOBODY))
    return _GUEST in request.session and (
        guest.filter(attempt__submissions__isnull=False).exists()
        or guest.filter(round__beliefs__isnull=False).exists()
    )


def adopt_guest(request: HttpRequest, user: User) -> None:
    if (guest_id := request.session.pop(_GUEST, None)) is not None:
        with transaction.atomic():
            guest_adopted.send(User, guest_id=guest_id, user_id=user.pk)
            User.objects.filter(pk=guest_id, is_guest=True).delete()


def disown_guest(request: HttpRequest) -> None:
    if _GUEST in request.session:
        request.session[_DISOWNED] = request.session.pop(_GUEST)


@contextmanager
def keeping_guest(request: HttpRequest) -> Iterator[None]:
    """Sign out inside this, and the browser is once more the guest that it was."""
    guest_id = request.session.get(_GUEST) or request.session.get(_DISOWNED)
    yield
    if guest_id:
        _be_guest(request, guest_id)


@receiver(user_logged_in)
def _leave_guest_behind(request: HttpRequest, user: User, **kwargs: Any) -> None:
    """Whoever wants a session to end with the browser says so after signing in."""
    request.session.set_expiry(settings.REMEMBERED_SESSION_AGE)
    if not guest_has_worked(request):  # at most a problem is open, and it stays open
        adopt_guest(request, user)
