"""Get a site's database ready, and say what whoever started it needs to know."""

import logging
from importlib import import_module
from importlib.metadata import version

from django.conf import settings
from django.db import connection
from django.utils import timezone

from bayesquiz.cli.site import site


def open_site(local_url: str) -> tuple[str, str]:
    """Return the site's address, and the words to print under it."""
    with site("starting") as starting:
        backup, url = starting.prepare(timezone.now()), settings.PUBLIC_URL or local_url
        lines = [f"The database is upgraded. It is kept as it was in {backup}."] if backup else []
        lines += _demo(url) if settings.DEMO else _welcome(url)
    logging.getLogger(__name__).info("Starting %s on %s", version("bayesquiz"), connection.vendor)
    return url, "\n".join(lines)


def _welcome(url: str) -> list[str]:
    """Say where the data is and, until somebody owns the site, how to claim it."""
    invitations = import_module("bayesquiz.accounts.invitations")  # needs Django set up
    elsewhere = f"the PostgreSQL database {connection.settings_dict['NAME']}"
    lines = [f"Its data is in {settings.DATA_DIR if connection.vendor == 'sqlite' else elsewhere}."]
    if path := invitations.invite_first_owner(timezone.now()):
        lines += [
            "To teach with it, make yourself its owner. This link works once:",
            f"  {url}{path}",
        ]
    return lines


def _demo(url: str) -> list[str]:
    people = import_module("bayesquiz.demo").simulate_class(timezone.now())
    return [
        f"This is a throwaway site with a simulated class. Sign in at {url}/classes/",
        *(
            f"  as the {role}: username {name}, password {word}"
            for role, (name, word) in people.items()
        ),
    ]
