"""Students' explanations, which staff mark one question at a time."""

from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from bayesquiz.accounts.models import User
from bayesquiz.assignments import log, syncing
from bayesquiz.assignments.descriptions import Code, Description
from bayesquiz.assignments.models import Adjustment, Assignment, Item, ItemAttempt
from bayesquiz.assignments.scoring import to_hundredths
from bayesquiz.attempts import actions
from bayesquiz.attempts.models import Action, Attempt, Outcome, Submission
from bayesquiz.attempts.state import AttemptState
from bayesquiz.common.points import points_text
from bayesquiz.courses.models import Course, Member

_MOST_WHOLE_STEPS = 6


class Queue(NamedTuple):
    item: Item
    waiting: int
    marked: int


class Answer(NamedTuple):
    attempt_id: int
    student: Member
    points: Decimal | None
    """None while it waits."""
    comment: str


def _written(course: Course) -> QuerySet[ItemAttempt]:
    """Paper is left out, as its marks are entered with the rest of the sheet."""
    return ItemAttempt.objects.filter(
        participation__member__in=course.students,
        attempt__outcome__in=(Outcome.AWAITING, Outcome.MARKED),
        attempt__by_staff=False,
    )


def _is_overruled() -> Exists:
    """Whether staff have set the item's mark since it was answered. No other would count."""
    answers = Submission.objects.filter(attempt=OuterRef(OuterRef("pk")), action=Action.ANSWER)
    changed = Adjustment.objects.filter(
        item=OuterRef("item"),
        member=OuterRef("participation__member"),
        marked_at__gte=answers.order_by("-pk").values("at")[:1],
    )
    return Exists(changed.exclude(share=""))


def overruled(course: Course, item: Item) -> dict[int, int]:
    """Return the member whose each such answer is, by attempt."""
    found = _written(course).filter(_is_overruled(), item=item)
    return dict(found.values_list("pk", "participation__member"))


def queues(course: Course, sets: list[Assignment]) -> list[Queue]:
    """Return each question of these sets that has been given an explanation."""
    items = Item.objects.filter(assignment__in=sets, void=False)
    counts = (
        _written(course)
        .filter(~_is_overruled(), item__in=items.values("pk"))
        .values_list("item")
        .annotate(
            waiting=Count("pk", filter=Q(attempt__outcome=Outcome.AWAITING)), total=Count("pk")
        )
    )
    found = {item: (waiting, total - waiting) for item, waiting, total in counts}
    asked = items.filter(pk__in=found).select_related("assignment")
    return [Queue(i, *found[i.pk]) for i in asked.order_by("assignment", "position", "pk")]


def points_for(mark: Submission, item: Item) -> Decimal:
    return to_hundredths(Fraction(mark.share) * Fraction(item.points))


def answers_to(course: Course, item: Item) -> list[Answer]:
    """The order is that in which the problems were opened, so marking does not change it."""
    written = _written(course).filter(~_is_overruled(), item=item)
    given = Submission.objects.filter(
        attempt__in=written.filter(attempt__outcome=Outcome.MARKED).values("pk"), action=Action.MARK
    )
    marks = {mark.attempt_id: (points_for(mark, item), mark.text) for mark in given.order_by("pk")}
    students = {student.pk: student for student in course.students}
    return [
        Answer(pk, students[member], *marks.get(pk, (None, "")))
        for pk, member in written.order_by("pk").values_list("pk", "participation__member")
        if member in students
    ]


def next_waiting(answers: list[Answer], after: int = 0) -> Answer | None:
    """Those that were skipped come round again at the end."""
    waiting = [each for each in answers if each.points is None and each.attempt_id != after]
    return min(waiting, key=lambda each: each.attempt_id < after, default=None)


def usual_marks(item: Item) -> list[Decimal]:
    """Return the marks that get a button: whole points if there are a few, or else quarters."""
    is_whole = item.points == int(item.points) and 3 <= item.points <= _MOST_WHOLE_STEPS
    steps = int(item.points) if is_whole else 4
    marks = (to_hundredths(Fraction(item.points) * n / steps) for n in range(steps + 1))
    return list(dict.fromkeys(marks))


def revision(state: AttemptState) -> str:
    """Name the explanation and the mark that stand, so that a page can say which it showed."""
    return "-".join(str(each.pk) for each in (state.explanation, state.teachers_mark) if each)


@transaction.atomic
def give_mark(
    item: Item, answer: Answer, points: Decimal, comment: str, seen: str, by: User, now: datetime
) -> None:
    """Store, score and log it. Raise ValidationError if what stands is not what was `seen`."""
    assignment, student = item.assignment, answer.student
    syncing.lock_participation(assignment, student)
    before = AttemptState.load(Attempt.objects.get(pk=answer.attempt_id))
    if (last := before.teachers_mark) and (points_for(last, item), last.text) == (points, comment):
        return
    if revision(before) != seen:
        raise ValidationError(
            _("This answer or its mark has changed since you opened it. Look again, then save.")
        )
    earned = student.participations.filter(assignment=assignment).values_list("earned", flat=True)
    earlier = earned.get()
    share = Fraction(points) / Fraction(item.points or 1)
    syncing.rescore(actions.mark_explanation(before.attempt, share, comment, now).attempt)
    arguments = {
        "members": [student.pk],
        "points": points_text(points),
        "possible": points_text(item.points),
        **item.named_in_log(),
    }
    description = Description(Code.EXPLANATION_MARKED, arguments)
    log.record(assignment, by, now, description, int(earned.get() != earlier))
