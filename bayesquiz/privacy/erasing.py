"""Delete a person. Their work in a course is the course's, and stays until a teacher erases it."""

from collections.abc import Collection
from datetime import datetime

from django.contrib.auth.hashers import make_password
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _

from bayesquiz.accounts.models import User
from bayesquiz.assignments import log
from bayesquiz.assignments.models import Change
from bayesquiz.attempts.models import Attempt
from bayesquiz.common import locks
from bayesquiz.courses.enrolment import members_changed
from bayesquiz.courses.models import Course, Member, Role
from bayesquiz.courses.slips import new_usernames
from bayesquiz.lab.models import Round
from bayesquiz.lti.models import Context, Launch
from bayesquiz.paper.models import Entry, Version
from bayesquiz.privacy import course_work
from bayesquiz.privacy.sessions import end_sessions


def taught_alone(user: User) -> list[Course]:
    """Return the courses that would be left with no teacher."""
    teachers = Member.objects.filter(role=Role.TEACHER, dropped=False)
    mine = Course.objects.filter(pk__in=teachers.filter(user=user).values("course"))
    return list(mine.exclude(pk__in=teachers.exclude(user=user).values("course")).order_by("pk"))


def kept_places(user: User) -> list[Member]:
    """Return the places in courses that would outlast the account."""
    studying = user.memberships.filter(role=Role.STUDENT, course__being_deleted=False)
    members = studying.select_related("course").order_by("pk")
    return [member for member in members if course_work.sets_worked_in(member).exists()]


def erase(user: User, now: datetime) -> None:
    """All of it happens, or none."""
    with transaction.atomic():
        # Co-teachers who leave at the same moment take turns, and so do two clicks.
        courses = Course.objects.filter(pk__in=user.memberships.values("course")).order_by("pk")
        list(courses.select_for_update(no_key=True))
        if taught_alone(user):
            raise PermissionDenied(_("That would leave a course with no teacher."))
        _forget_at_platforms(user)
        _keep(kept_places(user), now)
        leaving = list(user.memberships.select_related("course"))
        awaited = [member.course for member in leaving if _had_longer(member)]
        for member in leaving:
            _leave(member, now)
        delete_people([user.pk])
    for course in awaited:
        members_changed.send(Course, course=course, member_ids=[], now=now)
    end_sessions([user.pk])


def erase_kept_work(member: Member, now: datetime) -> None:
    """A teacher agrees that what was kept of a deleted account may go."""
    assert member.left_at
    course, stand_in, awaited = member.course, member.user, _had_longer(member)
    with transaction.atomic():
        locks.change_course(course.pk)
        if not course.members.filter(pk=member.pk, user=stand_in).exclude(left_at=None).exists():
            return
        _leave(member, member.left_at)
        Attempt.objects.filter(
            student=stand_in, assignment_id__in=course_work.set_ids(course)
        ).delete()
        delete_if_idle(stand_in)
    if awaited:
        members_changed.send(Course, course=course, member_ids=[], now=now)


def delete_if_idle(stand_in: User) -> None:
    """Delete a stand-in for a deleted account once it is in no course."""
    if not stand_in.memberships.exists():
        _forget_at_platforms(stand_in)
        delete_people([stand_in.pk])


def _keep(members: list[Member], now: datetime) -> None:
    """Move each place to a stand-in with no name or password.

    Where the course has an LMS, its launches lead to the stand-in, or the student could start
    again and have the new score sent back. So that LMS's courses share one.
    """
    identities = [
        course_work.identities_in(m.course).filter(user=m.user_id).first() for m in members
    ]
    stand_ins: dict[object, User] = {}
    for member, identity in zip(members, identities, strict=True):
        if (key := identity or member) not in stand_ins:
            stand_ins[key] = User.objects.create_user(new_usernames([""])[0])
        course_work.move(member, stand_ins[key], left_at=now, slip_made_at=None)
        if identity:
            identity.user = stand_ins[key]
            identity.save(update_fields=["user"])


def _had_longer(member: Member) -> bool:
    """Return whether everyone else's marks may be waiting for them."""
    return bool(member.extra_time_percent) or member.extension_set.exists()


def delete_people(user_ids: Collection[int]) -> None:
    """Delete users who are in no course. Call it in a transaction."""
    for model in (Change, Entry):
        if (signed := model.objects.filter(by__in=user_ids)).exists():
            nobody = {"is_active": False, "password": make_password(None)}
            signed.update(by=User.objects.get_or_create(nobody, username=log.FORMER_STAFF)[0])
    Attempt.objects.filter(student__in=user_ids).only("pk").delete()
    Round.objects.filter(student__in=user_ids).delete()
    User.objects.filter(pk__in=user_ids).delete()


def _leave(member: Member, at: datetime) -> None:
    if not member.is_staff:
        titles = [assignment.title for assignment in course_work.sets_worked_in(member)]
        member.course.departures.create(at=at, sets=titles)
    log.forget(member)
    # The sheet becomes a spare, as somebody else may have written on it.
    Version.objects.filter(member=member).update(name="", student_id="")
    member.delete()


def _forget_at_platforms(user: User) -> None:
    for platform, subject in user.identities.values_list("platform", "subject"):
        Launch.objects.filter(platform=platform, message__person__subject=subject).delete()
        for context in Context.objects.filter(platform=platform).only("listed_staff"):
            if subject in context.listed_staff:
                del context.listed_staff[subject]
                context.save(update_fields=["listed_staff"])
