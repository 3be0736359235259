"""Students by sets. The screen, every export and the scores sent to an LMS come from this table."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from django.db.models import Exists, OuterRef, QuerySet

from bayesquiz.assignments.cells import Cell, cell
from bayesquiz.assignments.models import Assignment, ItemAttempt, Participation
from bayesquiz.assignments.scoring import possible, to_hundredths
from bayesquiz.assignments.syncing import drafts_in, hand_in
from bayesquiz.assignments.windows import Schedule
from bayesquiz.attempts.models import Action, Submission
from bayesquiz.courses.listing import EVERYONE, by_name, part_of
from bayesquiz.courses.models import Course, Member
from problems.grading.verdicts import Verdict
from problems.hints.steps import ANSWER

_NOT_STARTED, _ZERO = Cell(), Decimal(0)
_DRAFTS_AT_ONCE = 20


class Column(NamedTuple):
    assignment: Assignment
    possible: Decimal
    schedule: Schedule
    is_held: bool
    """Whether its marks are still kept from students."""
    awaits_entry: bool
    """It is done on paper, and no answers have been entered yet."""

    @classmethod
    def of(cls, assignment: Assignment, now: datetime) -> "Column":
        schedule = Schedule(assignment)
        return cls(
            assignment,
            possible(assignment.items.all()),
            schedule,
            is_held=assignment.feedback_held and now <= schedule.release,
            awaits_entry=not (assignment.online or assignment.begun),
        )

    def is_past_due(self, student: Member, now: datetime) -> bool:
        # Few have a date of their own, and none comes early, so most need no working out.
        if self.awaits_entry or now <= (self.assignment.due_at or now):
            return False
        if not (student.extra_time_percent or student.pk in self.schedule.extended):
            return True
        return (self.schedule.window(student).due or now) < now

    def is_missed(self, student: Member, started_at: datetime | None, now: datetime) -> bool:
        """Return whether having answered nothing counts as 0 by now."""
        out_of_time = started_at and (self.schedule.window(student).ends(started_at) or now) < now
        return bool(out_of_time) or self.is_past_due(student, now)


@dataclass(frozen=True, slots=True)
class Row:
    student: Member
    cells: list[Cell]
    counted: list[Decimal | None]
    """What each set adds to the total. None if it is excused, or is unanswered and not yet due."""
    total: Decimal
    possible: Decimal
    """Over the sets that are counted."""
    late: set[int]
    """The ids of the sets in which an answer came late and was not marked."""
    provisional: set[int]
    """The ids of the sets whose score may rise when an explanation is marked."""

    @property
    def percent(self) -> Decimal | None:
        return (
            to_hundredths(100 * Fraction(self.total) / Fraction(self.possible))
            if self.possible
            else None
        )


class Gradebook(NamedTuple):
    columns: list[Column]
    rows: list[Row]


def has_backlog(course: Course, now: datetime) -> bool:
    """Return whether the gradebook has many drafts to hand in first, as when a quiz has ended."""
    drafts = drafts_in(course.assignments.all()).filter(attempt__closes_at__lt=now)
    return drafts.count() > _DRAFTS_AT_ONCE


def gradebook(
    course: Course,
    now: datetime,
    section: str = "",
    only: Assignment | None = None,
    part: slice = EVERYONE,
) -> Gradebook:
    sets = course.assignments.filter(published=True, **{"pk": only.pk} if only else {})
    hand_in(drafts_in(sets), now)
    columns = [Column.of(a, now) for a in sets.prefetch_related("items", "extensions")]
    worth = {column.assignment.pk: column.possible for column in columns}

    @cache  # a set has few different scores
    def cell_from(
        assignment: int, earned: Decimal | None, override: Decimal | None, excused: bool
    ) -> Cell:
        return cell(earned, override, excused, worth[assignment])

    students = part_of(course.students.filter(**{"section": section} if section else {}), part)
    participations = Participation.objects.filter(assignment__in=worth)
    if section or part != EVERYONE:
        participations = participations.filter(member__in=students)
    unanswered = _unanswered(participations)
    stored: dict[int, dict[int, Cell]] = defaultdict(dict)
    late: dict[int, set[int]] = defaultdict(set)
    provisional: dict[int, set[int]] = defaultdict(set)
    fields = ("member", "assignment", "earned", "override", "excused", "late_answers", "awaiting")
    for member, assignment, *marks, late_answers, awaiting in participations.values_list(*fields):
        stored[member][assignment] = shown = cell_from(assignment, *marks)
        if awaiting and not (shown.overridden or shown.excused):
            provisional[member].add(assignment)
        if late_answers:
            late[member].add(assignment)

    def counted(student: Member, column: Column, cell: Cell) -> Decimal | None:
        if cell.points or cell.excused or cell.overridden:
            return cell.points
        key = student.pk, column.assignment.pk
        is_answered = cell.points is not None and key not in unanswered
        return _ZERO if is_answered or column.is_missed(student, unanswered.get(key), now) else None

    rows = []
    for student in by_name(students):
        own, total, out_of = stored[student.pk], _ZERO, _ZERO
        cells = [own.get(pk, _NOT_STARTED) for pk in worth]
        counts = [counted(student, *pair) for pair in zip(columns, cells, strict=True)]
        for column, points in zip(columns, counts, strict=True):
            if points is not None:
                total, out_of = total + points, out_of + column.possible
        rows.append(
            Row(student, cells, counts, total, out_of, late[student.pk], provisional[student.pk])
        )
    return Gradebook(columns, rows)


def _unanswered(participations: QuerySet[Participation]) -> dict[tuple[int, int], datetime | None]:
    """Return when work with nothing answered, given up or handed in began, by member and set."""
    answers = Submission.objects.filter(
        attempt__item_attempt__participation=OuterRef("pk"),
        step=ANSWER,
        action__in=(Action.ANSWER, Action.REVEAL),
    ).exclude(verdict=Verdict.UNREADABLE)
    entered = ItemAttempt.objects.filter(participation=OuterRef("pk"), attempt__by_staff=True)
    blank = participations.filter(~Exists(answers), ~Exists(entered), earned=0)
    found = blank.values_list("member", "assignment", "started_at")
    return {(member, assignment): started_at for member, assignment, started_at in found}
