"""Get the database ready to serve from."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from bayesquiz.config.datadir import keep_secret_key
from bayesquiz.operations import schema
from bayesquiz.operations.backups import keep_a_backup
from bayesquiz.operations.models import Secret
from bayesquiz.privacy.tasks import keep_pruning

_LOCK = 0xBA7E5


@contextmanager
def _alone() -> Iterator[None]:
    """Machines that start together take turns."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_LOCK])


def prepare(now: datetime) -> Path | None:
    """Create or migrate the database. Return the backup that was made first, if one was."""
    backup = None
    with _alone():
        if not schema.applied_to(connection):
            schema.create(connection)
        elif not schema.is_current(connection):
            if connection.vendor == "sqlite":
                backup = keep_a_backup("upgrade", now)
            schema.migrate(connection)
        call_command("createcachetable", verbosity=0)
        share_secret()
        keep_pruning(timezone.now())
    return backup


def share_secret() -> None:
    """The first machine's key becomes the site's, and each later one takes a copy."""
    secret, _ = Secret.objects.get_or_create(pk=1, defaults={"key": settings.SECRET_KEY})
    if secret.key != settings.SECRET_KEY:
        keep_secret_key(settings.DATA_DIR, secret.key)
        settings.SECRET_KEY = secret.key
