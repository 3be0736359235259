"""A roster's drops and returns take the same path as any other change to marks."""

from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver

from bayesquiz.accounts.models import User
from bayesquiz.assignments import changes, proposals
from bayesquiz.courses.importing import roster_moves
from bayesquiz.courses.models import Course, Member


@receiver(roster_moves)
def _move(
    course: Course, members: QuerySet[Member], dropped: bool, by: User, now: datetime, **kwargs: Any
) -> None:
    words = (
        "Dropped, as an imported roster did not list them. Their work is kept."
        if dropped
        else "Brought back by an imported roster, with their work."
    )
    changes.apply(course, None, proposals.standing(members, words, dropped=dropped), by, now)
