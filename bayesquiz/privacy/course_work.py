"""Work done in a course belongs to the course, and can be parted from the account that did it."""

from django.db.models import QuerySet

from bayesquiz.accounts.models import User
from bayesquiz.assignments.models import Assignment
from bayesquiz.attempts.models import Attempt
from bayesquiz.common import locks
from bayesquiz.courses.models import Course, Member
from bayesquiz.lti.models import Identity


def set_ids(course: Course) -> list[int]:
    """A withdrawn entry or a restarted trial is tied to its set by `assignment_id` alone."""
    return list(course.assignments.values_list("pk", flat=True))


def sets_worked_in(member: Member) -> QuerySet[Assignment]:
    begun = member.participations.exclude(
        started_at=None, earned=None, override=None, excused=False
    )
    return member.course.assignments.filter(pk__in=begun.values("assignment"))


def identities_in(course: Course) -> QuerySet[Identity]:
    """Return those by which the course's LMS, if it has one, knows people."""
    return Identity.objects.filter(platform__contexts__course=course)


def move(member: Member, account: User, **values: object) -> None:
    """Give the place in the course, with its work, to another account. Call it in a transaction."""
    locks.student(member.user_id)
    theirs = Attempt.objects.filter(
        student=member.user_id, assignment_id__in=set_ids(member.course)
    )
    theirs.update(student=account)
    Member.objects.filter(pk=member.pk).update(user=account, **values)
