"""Each student's gradebook cell, beside what the LMS was last sent."""

from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from bayesquiz.assignments.models import ItemAttempt
from bayesquiz.common.points import points_text
from bayesquiz.lti.models import Identity, LineItem
from bayesquiz.reports.gradebook import gradebook

CLEARED = "cleared"
_PROVISIONAL = "+"
"""Ends a score that may rise, so that it is sent again once it is final, even if unchanged."""


class Standing(NamedTuple):
    member_id: int
    identity_id: int
    """0 for somebody whom the LMS does not know."""
    points: Decimal | None
    """What the gradebook counts towards the student's total."""
    excused: bool
    out_of: Decimal
    held: bool
    delivered: str | None
    """As `Delivery.score`, or None if nothing has ever been sent."""
    provisional: bool = False

    @property
    def score(self) -> str:
        if self.points is None:
            return CLEARED
        score = f"{points_text(self.points)} of {points_text(self.out_of)}"
        return score + _PROVISIONAL * self.provisional

    @property
    def differs(self) -> bool:
        return self.score != (CLEARED if self.delivered is None else self.delivered)

    @property
    def is_owed(self) -> bool:
        return self.differs and not self.held and bool(self.identity_id)


def share_of(score: str) -> Fraction | None:
    """Read a `Standing.score` back."""
    points, _, out_of = score.removesuffix(_PROVISIONAL).partition(" of ")
    return None if score == CLEARED else Fraction(points) / Fraction(out_of)


def standings(line_item: LineItem, now: datetime) -> list[Standing]:
    """Return the course's students who have a mark in the set, or once had."""
    course = line_item.assignment.course
    book = gradebook(course, now, only=line_item.assignment)
    if not book.columns:
        return []
    [column] = book.columns
    identities = dict(
        Identity.objects.filter(
            platform=line_item.context.platform_id, user__in=course.students.values("user")
        ).values_list("user", "pk")
    )
    delivered = dict(line_item.deliveries.values_list("identity", "score"))
    # Read after the marks, so that a mark is never paired with an older, looser policy.
    holding = ItemAttempt.objects.filter(
        participation__assignment=column.assignment, attempt__verdicts_from__gte=now
    )
    held = set(holding.values_list("participation__member", flat=True))
    found = []
    for row in book.rows:
        [cell], [counted], member = row.cells, row.counted, row.student.pk
        identity = identities.get(row.student.user_id, 0)
        sent = delivered.get(identity)
        # A past term's gradebook in the LMS may have been settled by hand.
        is_news = counted is not None and not (course.archived_at and cell.points is None)
        if is_news or cell.excused or sent is not None:
            # An LMS takes no score out of nothing, which is what a wholly voided set is worth.
            points = counted if column.possible else None
            is_held = member in held or (column.is_held and sent in (None, CLEARED))
            found.append(
                Standing(
                    member,
                    identity,
                    points,
                    cell.excused,
                    column.possible,
                    is_held,
                    sent,
                    bool(row.provisional),
                )
            )
    return found
