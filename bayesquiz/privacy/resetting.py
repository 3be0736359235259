"""New slips for students who cannot sign in. A slip must open nothing beyond its course."""

from dataclasses import dataclass, field
from datetime import datetime

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from bayesquiz.attempts.models import Attempt
from bayesquiz.common import locks
from bayesquiz.courses import slips
from bayesquiz.courses.models import Course, Member
from bayesquiz.jobs.deferring import counted
from bayesquiz.lab.models import Round
from bayesquiz.privacy import course_work
from bayesquiz.privacy.erasing import delete_if_idle


@dataclass
class Plan:
    reset: list[Member] = field(default_factory=list)
    own: list[Member] = field(default_factory=list)
    """Their accounts are not the course's to open. They can be given new ones."""
    from_lms: list[Member] = field(default_factory=list)


def plan_reset(course: Course, students: QuerySet[Member]) -> Plan:
    practice = Attempt.objects.exclude(assignment_id__in=course_work.set_ids(course))
    found = students.select_related("user").annotate(
        practised=Exists(practice.filter(student=OuterRef("user"), submissions__isnull=False))
        | Exists(Round.objects.filter(student=OuterRef("user")))
    )
    managed = set(slips.managed(course).values_list("pk", flat=True))
    launching = set(course_work.identities_in(course).values_list("user", flat=True))
    plan = Plan()
    for member in counted(sorted(found, key=lambda member: member.sort_key), len(found)):
        if member.user_id in launching:
            plan.from_lms.append(member)
        # Practice under a slip's password was always open to whoever printed the slip.
        elif member.pk in managed and (not member.practised or slips.is_in_use(member)):
            plan.reset.append(member)
        else:
            plan.own.append(member)
    return plan


def give_new_accounts(members: list[Member], now: datetime) -> None:
    """Each old account keeps its password, and everything but its place in this course."""
    for member in locks.giving_way(members):
        with transaction.atomic():
            locks.change_course(member.course_id)
            if Member.objects.filter(pk=member.pk, user=member.user_id).exists():
                [account] = slips.create_accounts([(member.name, "")], now)
                course_work.move(member, account, slip_made_at=now, left_at=None)
                if member.left_at:
                    delete_if_idle(member.user)
