"""The daily job."""

from datetime import datetime, timedelta

from django.utils import timezone
from django_tasks import task

from bayesquiz.jobs.queue import enqueue_once


@task()
def prune_daily() -> None:
    from bayesquiz.privacy.pruning import prune

    now = timezone.now()
    keep_pruning(now + timedelta(days=1))  # first, so that one failure is not the end of it
    prune(now)


def keep_pruning(at: datetime) -> None:
    enqueue_once(prune_daily, at=at)
