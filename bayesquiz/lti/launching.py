"""The steps of a launch, and what each proves.

`begin` gives the browser a cookie and the platform a state and nonce. `receive` checks the signed
message, spends the nonce and gives a ticket to whoever brought it. `admit` takes the ticket and the
cookie together, so that nobody can be signed in by a launch that another browser began.

A frame has no cookies, and the LMS's invitation to begin may last only minutes. So a frame that is
left waiting begins the launch itself, with a secret from its session storage for a cookie.
"""

import secrets
from collections.abc import Mapping
from datetime import datetime, timedelta
from hashlib import sha256

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from bayesquiz.lti.addresses import origin
from bayesquiz.lti.errors import RefusalError
from bayesquiz.lti.messages import Message, tidy
from bayesquiz.lti.models import MAX_ID, Launch, Platform

TIME_TO_ARRIVE = timedelta(minutes=10)
_TIME_TO_CHOOSE = timedelta(hours=1)
_STALE = _("This launch has been used already, has timed out, or did not begin here.")


def _hashed(secret: str) -> str:
    return sha256(secret.encode()).hexdigest()


def cookie_name(launch: Launch) -> str:
    """One for each launch, as a student may open several links at once."""
    return f"lti-{launch.state[:12]}"


def find_platform(issuer: str, client_id: str) -> Platform:
    platforms = Platform.objects.filter(issuer=tidy(issuer, MAX_ID), enabled=True)
    match list(platforms.filter(client_id=tidy(client_id, MAX_ID)) if client_id else platforms):
        case [platform]:
            return platform
    raise RefusalError(
        _(
            "No LMS is registered here with the issuer “{issuer}” and the client ID "
            "“{client}”. This site’s owner can add it."
        ).format(issuer=tidy(issuer), client=tidy(client_id)),
        400,
    )


@transaction.atomic
def begin(platform: Platform, now: datetime, frame_secret: str = "") -> tuple[Launch, str]:
    """Return the launch and its cookie's value."""
    Launch.objects.filter(expires_at__lt=now).delete()
    state, nonce, cookie = (secrets.token_hex(24) for _secret in range(3))
    launch = platform.launch_set.create(
        state=state,
        nonce=nonce,
        browser=_hashed(frame_secret or cookie),
        in_frame=bool(frame_secret),
        expires_at=now + TIME_TO_ARRIVE,
    )
    return launch, cookie


def _find(now: datetime, **which: str) -> Launch:
    live = Launch.objects.filter(expires_at__gt=now, platform__enabled=True)
    if launch := live.select_related("platform").filter(**which).first():
        return launch
    raise RefusalError(_STALE)


def _advance(launch: Launch, **values: object) -> str:
    """Return a new ticket. Of two requests that race for it, one is refused."""
    ticket, before = secrets.token_urlsafe(24), launch.ticket
    unchanged = Launch.objects.filter(pk=launch.pk, ticket=before)
    if not unchanged.update(ticket=_hashed(ticket), **values):
        raise RefusalError(_STALE)
    return ticket


def receive(state: str, token: str, now: datetime) -> tuple[Launch, Message, str]:
    from bayesquiz.lti import tokens, transport

    launch = _find(now, state=tidy(state), ticket="")
    platform = launch.platform
    message = tokens.read_launch(platform, token, launch.nonce)
    if message.deployment not in platform.deployments.split():
        raise RefusalError(
            _(
                "The deployment “{deployment}” is not registered. "
                "This site’s owner can add it to {platform}."
            ).format(deployment=message.deployment, platform=platform.name)
        )
    if message.person.role is None:
        raise RefusalError(_("The LMS does not list you as a student or teacher of this course."))
    stored = message.model_dump()
    if not message.deep_linking:
        expires_at = now + _TIME_TO_CHOOSE if launch.in_frame else launch.expires_at
        return launch, message, _advance(launch, message=stored, expires_at=expires_at)
    if origin(way_back := message.deep_linking.deep_link_return_url) not in platform.origins:
        raise RefusalError(str(transport.not_registered(way_back)))
    # Choosing a set happens in a frame, where no cookie may arrive. So it signs nobody in.
    ticket = _advance(launch, message=stored, browser="", expires_at=now + _TIME_TO_CHOOSE)
    return launch, message, ticket


def admit(
    ticket: str, cookies: Mapping[str, str], frame_secret: str, now: datetime
) -> tuple[Launch, str]:
    """Return the launch and a ticket for choosing, in place of the one that was in an address."""
    launch = _find(now, ticket=_hashed(ticket))
    secret = frame_secret if launch.in_frame else cookies.get(cookie_name(launch), "")
    if launch.browser != _hashed(secret):
        launch.delete()
        raise RefusalError(
            _(
                "This launch did not begin in this browser, or the browser is blocking cookies. "
                "Allow cookies for this site, and have the link open in a new window."
            )
        )
    return launch, _advance(launch, browser="", expires_at=now + _TIME_TO_CHOOSE)


def resume(ticket: str, now: datetime) -> Launch:
    return _find(now, ticket=_hashed(ticket), browser="")
