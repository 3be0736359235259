"""Inviting teachers and assistants into a course, and removing them."""

from datetime import datetime
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from bayesquiz.accounts import invitations
from bayesquiz.accounts.models import Invitation, User
from bayesquiz.common import locks
from bayesquiz.courses.access import membership, require_own_password
from bayesquiz.courses.enrolment import may_remove, members_changed, update_members
from bayesquiz.courses.models import Course, Member, Role

_ROLES = {invitations.COURSE_TEACHER: Role.TEACHER, invitations.COURSE_ASSISTANT: Role.ASSISTANT}


def invite(me: Member, role: str, now: datetime) -> str:
    grant = invitations.COURSE_TEACHER if role == Role.TEACHER else invitations.COURSE_ASSISTANT
    return invitations.invite(grant, now, by=me.user, course=me.course_id, title=me.course.title)


def withdraw_invitations(course: Course) -> None:
    Invitation.objects.filter(grant__in=_ROLES, arguments__course=course.pk).delete()


def remove(me: Member, member: Member, now: datetime) -> None:
    """Any unused link may be in their hands, whoever made it."""
    with transaction.atomic():
        locks.change_course(me.course_id)
        if not may_remove(me, member):
            raise PermissionDenied(
                _("A course’s first teacher can only leave by their own wish, once it has another.")
            )
        withdraw_invitations(me.course)
        removed = Member.objects.filter(pk=member.pk, dropped=False).update(dropped=True)
    if removed:
        members_changed.send(Course, course=me.course, member_ids=[member.pk], now=now)


@receiver(invitations.invitation_opened)
def _check(invitation: Invitation, request: HttpRequest, **kwargs: Any) -> None:
    if invitation.grant in _ROLES:
        course = Course.objects.get(pk=invitation.arguments["course"])
        if invitation.made_by_id:
            maker = membership(course.pk, invitation.made_by_id)
            if not (maker and maker.is_teacher):
                raise PermissionDenied(
                    _("This link no longer works, as whoever made it no longer teaches the course.")
                )
        if course.students.filter(user=request.user.pk).exists():
            raise PermissionDenied(
                _(
                    "You are a student in “{course}”, and this link is for its staff, "
                    "who have no marks. Nothing has changed. If it is meant for you, ask the "
                    "teacher to drop you as a student, then open it again."
                ).format(course=course.title)
            )
    require_own_password(request)


@receiver(invitations.invitation_accepted)
def _make_staff(invitation: Invitation, user: User, **kwargs: Any) -> None:
    if role := _ROLES.get(invitation.grant):
        course = Course.objects.get(pk=invitation.arguments["course"])
        course.members.get_or_create(user=user, defaults={"name": user.username, "role": role})
        theirs = course.members.filter(user=user).exclude(role=Role.TEACHER, dropped=False)
        update_members(course, theirs, timezone.now(), role=role, dropped=False)
