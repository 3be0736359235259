"""Bring stored sets under today's rules, without moving any mark."""

from datetime import UTC, datetime, timedelta
from typing import Any

from django.db import migrations
from django.db.models import Count, F, OuterRef, Subquery
from django.utils import timezone

NEVER = datetime(9000, 1, 1, tzinfo=UTC)
REST_OF_THE_MINUTE = timedelta(seconds=59, milliseconds=999)


def carry_over(apps: Any, schema_editor: Any) -> None:
    def rows(name: str) -> Any:
        return apps.get_model(name).objects.using(schema_editor.connection.alias)

    sets = rows("assignments.Assignment")
    course = sets.filter(pk=OuterRef("assignment")).values("course")
    rows("assignments.Change").update(course=Subquery(course))

    attempts, answers = rows("attempts.Attempt"), rows("attempts.Submission")
    by_students = attempts.filter(handout__sitting__member__role="student")
    attempts.filter(is_quiz=True).exclude(pk__in=by_students.values("pk")).update(is_quiz=False)

    # An attempt's close could be a pause, or older than an extension. An answer that it alone
    # shut out would start to count when the set is next synced, with no preview.
    flagged = answers.filter(deadline__isnull=False, attempt__handout__isnull=False)
    for answer in list(flagged.select_related("attempt__handout__sitting")):
        if answer.at <= _ends(answer.attempt.handout.sitting):
            answers.filter(pk=answer.pk).update(deadline=None)

    late = answers.filter(deadline__isnull=False, attempt__outcome="open")
    for sitting, count in (
        late.values_list("attempt__handout__sitting").annotate(Count("pk")).order_by()
    ):
        rows("assignments.Sitting").filter(pk=sitting).update(late_answers=count)

    # A penalty now needs a late date. A set that has already charged one is given that date.
    charged = answers.filter(
        step="answer",
        too_late=False,
        verdict__in=("correct", "close"),
        attempt__by_staff=False,
        at__gt=F("attempt__handout__sitting__due_at"),
    )
    penalised = sets.filter(
        late_until=None,
        late_penalty__gt=0,
        pk__in=charged.values("attempt__handout__sitting__assignment"),
    )
    penalised.update(late_until=F("due_at") + timedelta(milliseconds=1))

    for assignment in sets.filter(due_at__gt=timezone.now(), due_at__second=0):
        _count_the_last_minute(rows, assignment)
    for assignment in sets.filter(course__members__dropped=True).exclude(due_at=None).distinct():
        _stop_waiting_for_the_dropped(rows, assignment)

    unfinished = rows("django_tasks_database.DBTaskResult").filter(
        task_path="bayesquiz.privacy.archiving.revise_attempts"
    )
    for task in unfinished:
        course_id = task.args_kwargs["args"][0]
        rows("assignments.Sitting").filter(assignment__course=course_id).update(stale=True)
        task.task_path = "bayesquiz.assignments.syncing.catch_up"
        task.args_kwargs = {"args": [course_id], "kwargs": {}}
        task.save(update_fields=["task_path", "args_kwargs"])


def _ends(sitting: Any) -> datetime:
    """Return the last instant at which the student's answers count."""
    assignment = sitting.assignment
    limit = timedelta(minutes=assignment.minutes or 0)
    extra = limit * sitting.member.extra_time_percent / 100
    ends: datetime = sitting.due_at or NEVER
    if assignment.late_until:
        ends = max(ends, assignment.late_until + extra)
    return min(ends, sitting.started_at + limit + extra) if limit and sitting.started_at else ends


def _count_the_last_minute(rows: Any, assignment: Any) -> None:
    """Move each deadline that is still to come to the end of its minute."""
    due, own = assignment.due_at, {"assignment": assignment}

    def move(found: Any, *names: str) -> None:
        for name in names:
            coming = found.filter(**{f"{name}__gte": due, f"{name}__lt": NEVER})
            # One with odd microseconds is the end of a student's clock, which stays.
            dates = {
                at for at in coming.values_list(name, flat=True) if at.microsecond % 10**5 == 0
            }
            coming.filter(**{f"{name}__in": dates}).update(**{name: F(name) + REST_OF_THE_MINUTE})

    move(rows("assignments.Assignment").filter(pk=assignment.pk), "due_at", "late_until")
    move(rows("assignments.Extension").filter(**own), "until")
    move(rows("assignments.Sitting").filter(**own), "due_at")
    attempts = rows("attempts.Attempt").filter(handout__sitting__assignment=assignment)
    move(attempts, "closes_at", "key_from", "verdicts_from")
    for change in rows("assignments.Change").filter(**own):  # so that each can still be undone
        for edit in change.edits:
            if edit[2] in ("due_at", "late_until", "until"):
                dates = [text and datetime.fromisoformat(text) for text in edit[3:]]
                edit[3:] = [at + REST_OF_THE_MINUTE if at and at >= due else at for at in dates]
        change.save(update_fields=["edits"])


def _stop_waiting_for_the_dropped(rows: Any, assignment: Any) -> None:
    """Held marks and solutions now show when the set has closed for those still in the course."""
    extensions = rows("assignments.Extension").filter(assignment=assignment).exclude(until=None)
    extended = dict(extensions.values_list("member", "until"))
    closes, limit = assignment.late_until or assignment.due_at, assignment.minutes or 0
    students = rows("courses.Member").filter(course=assignment.course_id, role="student")
    own_closes = [
        max(closes, extended.get(pk, closes)) + timedelta(minutes=limit) * extra / 100
        for pk, extra in students.filter(dropped=False).values_list("pk", "extra_time_percent")
    ]
    release = max(own_closes, default=closes)
    attempts = rows("attempts.Attempt").filter(
        handout__sitting__assignment=assignment, handout__sitting__member__role="student"
    )
    for name in ("key_from", "verdicts_from"):
        held = {f"{name}__gt": max(release, timezone.now()), f"{name}__lt": NEVER}
        attempts.filter(**held).update(**{name: release})


class Migration(migrations.Migration):
    dependencies = [
        ("assignments", "0002_course_log_and_choices"),
        ("attempts", "0003_fill_in_earlier_attempts"),
        ("django_tasks_database", "0021_conditional_partial_index_ordering"),
    ]

    operations = [migrations.RunPython(carry_over, migrations.RunPython.noop)]
