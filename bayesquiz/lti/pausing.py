"""A restored site may be a copy, or behind the LMS. It sends no score until its owner confirms."""

from datetime import datetime

from django.db import DEFAULT_DB_ALIAS, transaction

from bayesquiz.lti import tasks
from bayesquiz.lti.models import LineItem, Platform


def pause(now: datetime, using: str = DEFAULT_DB_ALIAS) -> int:
    """Return how many registrations there are to resume."""
    return Platform.objects.using(using).update(paused_at=now)


@transaction.atomic
def resume(now: datetime) -> None:
    """The LMS may hold later scores than the backup knew of, so every column is compared."""
    line_items = LineItem.objects.filter(context__platform__paused_at__isnull=False)
    for pk in line_items.filter(context__course__archived_at=None).values_list("pk", flat=True):
        tasks.ask_to_compare(pk, now + tasks.COMPARE_AFTER)
    line_items.update(active_at=now)
    Platform.objects.update(paused_at=None)
    tasks.keep_sending(now)
