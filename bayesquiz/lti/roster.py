"""Bring a course's people into line with the LMS's list. Nobody's work is deleted."""

from datetime import datetime

from django.db import transaction

from bayesquiz.common import locks
from bayesquiz.courses.enrolment import update_members
from bayesquiz.courses.models import Role
from bayesquiz.lti import errors, people
from bayesquiz.lti.errors import CallError
from bayesquiz.lti.models import Context
from bayesquiz.lti.services import Services


def sync(context: Context, now: datetime) -> None:
    course, stored = context.course, Context.objects.filter(pk=context.pk)
    # Read first: whoever arrives while the list is being fetched may well not be on it.
    present = list(
        course.members.filter(
            dropped=False, user__identities__platform=context.platform
        ).values_list("pk", "role", "user__identities__subject")
    )
    try:
        everyone = Services(context.platform).roster(context.roster_url)
        if not everyone:
            raise CallError(errors.EMPTY_ROSTER())
    except CallError as error:
        stored.update(roster_fault=error.fault.to_json())
        return
    listed = {p.subject: p for p in everyone if p.role and p.status in ("", "Active")}
    # An administrator can teach without being enrolled, so staff go only if they were once listed.
    gone = [
        member_id
        for member_id, role, subject in present
        if subject not in listed and (role == Role.STUDENT or subject in context.listed_staff)
    ]
    with transaction.atomic():
        locks.change_course(context.course_id)
        teaching = _launched_as_staff(context)
        staff = {s: p.role for s, p in listed.items() if p.role != Role.STUDENT or s in teaching}
        enrolled = [
            p for s, p in listed.items() if staff.get(s) != Role.STUDENT and not p.is_test_user
        ]
        moved = people.enrol(context, enrolled)
    people.announce(course, moved, now)
    if gone:
        update_members(course, course.members.filter(pk__in=gone), now, dropped=True)
    stored.update(roster_at=now, roster_fault={}, listed_staff=staff)


def _launched_as_staff(context: Context) -> set[str]:
    """Return the staff whom the last roster did not call staff. A roster does not demote them,
    as Moodle launches a non-editing teacher as an instructor but lists them as a learner."""
    staff = context.course.members.filter(dropped=False).exclude(role=Role.STUDENT)
    identities = context.platform.identities.filter(user__in=staff.values("user"))
    return {
        subject
        for subject in identities.values_list("subject", flat=True)
        if context.listed_staff.get(subject, Role.STUDENT) == Role.STUDENT
    }
