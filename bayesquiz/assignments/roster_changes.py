"""A roster's drops and returns take the same path as any other change to marks."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver

from bayesquiz.accounts.models import User
from bayesquiz.assignments import changes, proposals
from bayesquiz.assignments.descriptions import Code, Description
from bayesquiz.courses.importing import roster_moves
from bayesquiz.courses.models import Course, Member


@receiver(roster_moves)
def _move(
    course: Course, members: QuerySet[Member], dropped: bool, by: User, now: datetime, **kwargs: Any
) -> None:
    description = Description(Code.DROPPED_BY_ROSTER if dropped else Code.RETURNED_BY_ROSTER)
    changes.apply(course, None, proposals.standing(members, description, dropped=dropped), by, now)
