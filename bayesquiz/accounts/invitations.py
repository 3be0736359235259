"""One-time links. There is no default password: the first owner comes from one of these."""

import logging
import secrets
from datetime import datetime, timedelta
from hashlib import sha256

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.urls import reverse

from bayesquiz.accounts.models import Invitation, User

OWNER, TEACHER = "owner", "teacher"
COURSE_TEACHER, COURSE_ASSISTANT = "teacher-of-course", "assistant-of-course"
"""Their arguments are the `course`'s id and its `title`."""
LMS = "lms"
"""Lets the platform at `origin` register itself."""
LIFETIME = timedelta(days=7)

invitation_opened = Signal()
"""Sent with `invitation` and `request` before it is shown or accepted. A receiver may raise."""
invitation_accepted = Signal()
"""Sent with `invitation` and `user`, for grants that a higher package made."""


def hashed(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def invite(grant: str, now: datetime, by: User | None = None, **arguments: str | int) -> str:
    """Return the link's path. It cannot be shown again."""
    token = secrets.token_urlsafe(24)
    Invitation.objects.create(
        token_hash=hashed(token),
        grant=grant,
        arguments=arguments,
        expires_at=now + LIFETIME,
        made_by=by,
    )
    return reverse("invitation", args=[token])


@transaction.atomic
def invite_first_owner(now: datetime) -> str | None:
    """Replace any earlier link, unless the site has an owner."""
    Invitation.objects.filter(grant=OWNER).delete()
    if User.objects.filter(is_owner=True).exists():
        return None
    return invite(OWNER, now)


def valid(token: str, now: datetime) -> QuerySet[Invitation]:
    return Invitation.objects.filter(token_hash=hashed(token), expires_at__gt=now)


def accept(token: str, user: User, now: datetime) -> None:
    with transaction.atomic():
        invitation = valid(token, now).first()
        if invitation is None or not invitation.delete()[0]:
            return
        user.is_owner |= invitation.grant == OWNER
        user.is_teacher |= invitation.grant in (OWNER, TEACHER)
        user.save(update_fields=["is_owner", "is_teacher"])
    logging.getLogger("bayesquiz.security").info("Invitation accepted: %s", invitation.grant)
    invitation_accepted.send(Invitation, invitation=invitation, user=user)
