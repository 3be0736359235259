"""Creating a course, joining it, and changing who is in it."""

from datetime import datetime
from typing import Any

from django.contrib.auth.signals import user_logged_in
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal, receiver
from django.utils.translation import gettext as _

from bayesquiz.accounts.models import User
from bayesquiz.common import locks
from bayesquiz.courses.models import Course, Member, Role
from bayesquiz.courses.slips import pass_on_emails

members_changed = Signal()
"""Sent with `course`, `member_ids` and `now`, after a change that may move their deadlines.

Send it once the change has committed: the receiver works in short transactions of its own.
"""
_STANDING = ("dropped", "role", "extra_time_percent")


@transaction.atomic
def create_course(teacher: User, title: str, time_zone: str) -> Course:
    course = Course.objects.create(title=title, time_zone=time_zone)
    Member.objects.create(course=course, user=teacher, role=Role.TEACHER, name=teacher.username)
    return course


def join(course: Course, user: User, **details: str) -> None:
    if course.archived_at:
        raise PermissionDenied(_("This course is archived, so nobody can join it."))
    member, _created = course.members.get_or_create(user=user, defaults=details)
    if member.dropped:
        raise PermissionDenied(
            _("You were dropped from this course. Its teacher can bring you back.")
        )


def update_members(course: Course, members: QuerySet[Member], now: datetime, **values: Any) -> None:
    standing = {name: values[name] for name in _STANDING if name in values}
    with transaction.atomic():
        locks.change_course(course.pk)
        moved = list(members.exclude(**standing).values_list("pk", flat=True)) if standing else []
        if "email" in values:
            ids = members.values_list("pk", flat=True)
            pass_on_emails(course, dict.fromkeys(ids, values["email"]))
        members.update(**values)
    if moved:
        members_changed.send(Course, course=course, member_ids=moved, now=now)


@receiver(user_logged_in)
def _welcome_back(user: User, **kwargs: Any) -> None:
    """An LMS signs a student who had deleted their account in to the work that was kept."""
    if not user.has_usable_password() and (left := user.memberships.exclude(left_at=None)).exists():
        left.update(left_at=None)


def may_remove(me: Member, member: Member) -> bool:
    """The longest-standing teacher, at first the course's creator, goes only by their own wish,
    and only if another stays."""
    teachers = me.course.members.filter(role=Role.TEACHER, dropped=False).order_by("pk")
    first, *others = teachers.values_list("pk", flat=True)
    return member.pk != first or (member == me and bool(others))
