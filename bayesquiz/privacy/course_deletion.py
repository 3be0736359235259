"""Delete a course: out of everyone's reach at once, then row by row in the background."""

from datetime import datetime, timedelta

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django_tasks import task

from bayesquiz.accounts.models import User
from bayesquiz.assignments.models import Participation
from bayesquiz.attempts.models import Attempt
from bayesquiz.courses.models import Course, Member, Role
from bayesquiz.courses.staff import withdraw_invitations
from bayesquiz.jobs.queue import enqueue_once
from bayesquiz.lab.models import Round
from bayesquiz.lti.models import Context
from bayesquiz.paper.models import Draw, Version
from bayesquiz.privacy.batches import delete_in_batches, in_batches
from bayesquiz.privacy.course_work import set_ids
from bayesquiz.privacy.erasing import delete_people
from bayesquiz.privacy.sessions import end_sessions

_IN_CASE_OF_FAILURE = timedelta(minutes=10)


@transaction.atomic
def begin(course: Course, now: datetime) -> None:
    Course.objects.filter(pk=course.pk).update(
        being_deleted=True, archived_at=now, open_to_join=False
    )
    course.members.update(dropped=True)
    withdraw_invitations(course)
    Context.objects.filter(course=course).delete()
    enqueue_once(finish, course.pk, at=now)


@task()
def finish(course_id: int) -> None:
    course = Course.objects.filter(pk=course_id, being_deleted=True).first()
    if course is None:
        return
    enqueue_once(finish, course_id, at=timezone.now() + _IN_CASE_OF_FAILURE)
    for rows in (
        Attempt.objects.filter(
            student__in=course.members.values("user"), assignment_id__in=set_ids(course)
        ),
        Round.objects.filter(shared_with=course.lab_key),
        Draw.objects.filter(version__printing__assignment__course=course),
        Version.objects.filter(printing__assignment__course=course),
        Participation.objects.filter(assignment__course=course),
        course.assignments.all(),
    ):
        delete_in_batches(rows)
    gone = []
    for batch in in_batches(course.members.all(), 200):
        with transaction.atomic():
            members = Member.objects.filter(pk__in=batch)
            unused = _with_nothing_else(course, members)
            members.delete()
            delete_people(unused)
        gone += unused
    end_sessions(gone)
    course.delete()


def _with_nothing_else(course: Course, members: QuerySet[Member]) -> list[int]:
    """Return the students' accounts that a roster or an LMS made, and only this course used."""
    made_for_them = Q(slip_made_at__isnull=False) | Q(
        user__password__startswith=UNUSABLE_PASSWORD_PREFIX
    )
    users = User.objects.filter(
        pk__in=members.filter(made_for_them, role=Role.STUDENT).values("user"),
        is_teacher=False,
        attempt=None,
        round=None,
        scenarios=None,
        api_tokens=None,
    )
    elsewhere = Member.objects.exclude(course=course).values("user")
    return list(users.exclude(pk__in=elsewhere).values_list("pk", flat=True))
