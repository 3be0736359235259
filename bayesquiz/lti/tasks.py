"""The jobs that talk to a platform, and asking for them."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils import timezone
from django_tasks import task

from bayesquiz.assignments.models import Change
from bayesquiz.jobs.queue import enqueue_once
from bayesquiz.lti import columns
from bayesquiz.lti.errors import CallError
from bayesquiz.lti.models import Context, LineItem

SWEEP_SECONDS = 10
COMPARE_AFTER = timedelta(minutes=1)
_LOOK_FOR_COLUMNS = (timedelta(minutes=2), timedelta(minutes=15))


@task()
def send_scores() -> None:
    """Recurs for as long as there is anywhere to send a score."""
    from bayesquiz.lti import passback

    line_items = LineItem.objects.filter(
        context__platform__enabled=True, context__platform__paused_at=None
    )
    if line_items.exists():
        try:
            for pk in passback.sweep(line_items):
                ask_to_compare(pk, timezone.now() + COMPARE_AFTER)
        finally:
            keep_sending(timezone.now() + timedelta(seconds=SWEEP_SECONDS))


def keep_sending(at: datetime) -> None:
    enqueue_once(send_scores, at=at)


@task()
def compare_scores(line_item_id: int) -> None:
    from bayesquiz.lti import passback

    for line_item in LineItem.objects.filter(pk=line_item_id, context__platform__enabled=True):
        passback.compare(line_item)


def ask_to_compare(line_item_id: int, at: datetime) -> None:
    enqueue_once(compare_scores, line_item_id, at=at)


@task()
def read_course(context_id: int) -> None:
    """Fetch the roster, and find the columns of sets whose links nobody has followed yet."""
    from bayesquiz.lti import roster, services

    live = Context.objects.filter(platform__enabled=True, course__archived_at=None)
    context = live.filter(pk=context_id).first()
    if context and context.roster_url:
        roster.sync(context, timezone.now())
    if context and context.line_items_url:
        with suppress(CallError):  # the first click on a link names its column anyway
            found = services.Services(context.platform).columns(context.line_items_url)
            columns.adopt(context, found, timezone.now())
            keep_sending(timezone.now() + timedelta(seconds=SWEEP_SECONDS))


def ask_to_read(context: Context, now: datetime) -> None:
    Context.objects.filter(pk=context.pk).update(asked_at=now)
    enqueue_once(read_course, context.pk, at=now)


def expect_column(context: Context, now: datetime) -> None:
    """The LMS makes a chosen set's column only when the teacher saves its form."""
    for wait in _LOOK_FOR_COLUMNS:
        read_course.using(run_after=now + wait).enqueue(context.pk)


@receiver(post_save, sender=Change)
def _hurry(instance: Change, **kwargs: Any) -> None:
    """A teacher's change to a quiet set should not wait for that set's turn."""
    line_items = LineItem.objects.filter(context__course=instance.course_id)
    if instance.assignment_id:
        line_items = line_items.filter(assignment=instance.assignment_id)
    line_items.update(active_at=instance.at)
