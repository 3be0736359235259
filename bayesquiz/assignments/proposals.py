"""Each kind of change: what it edits, and how the log words it."""

from datetime import datetime
from decimal import Decimal
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from bayesquiz.assignments.building import new_item, obstacle
from bayesquiz.assignments.cells import points_text
from bayesquiz.assignments.changes import Proposal
from bayesquiz.assignments.effects import Edit
from bayesquiz.assignments.models import Assignment, Extension, Item, Keys, Participation
from bayesquiz.assignments.windows import NEVER, Schedule, end_of_minute
from bayesquiz.courses.models import Course, Member
from problems.scenario.schema import Scenario

_NAMES_LISTED = 8


def settings(assignment: Assignment, values: dict[str, Any]) -> Proposal:
    def words(name: str, value: object) -> str:
        if isinstance(value, datetime):
            return assignment.course.when(value)
        if isinstance(value, bool):
            return "yes" if value else "no"
        if name == "keys":
            return f"“{Keys(str(value)).label}”"
        return "none" if value is None else str(value)

    changed = {name: value for name, value in values.items() if value != getattr(assignment, name)}
    described = "; ".join(
        f"{Assignment._meta.get_field(name).verbose_name}: "  # type: ignore[union-attr]
        f"{words(name, getattr(assignment, name))} → {words(name, value)}"
        for name, value in changed.items()
    )
    return Proposal(
        f"Settings. {described or 'Nothing differs'}.",
        lambda: [(assignment, changed)] if changed else [],
    )


def points(item: Item, worth: Decimal) -> Proposal:
    description = f"“{item}” is worth {points_text(worth)}, in place of {points_text(item.points)}."
    return Proposal(description, lambda: [(item, {"points": worth})])


def voiding(item: Item, void: bool) -> Proposal:
    description = (
        f"“{item}” is voided, and counts for nobody." if void else f"“{item}” counts again."
    )
    return Proposal(description, lambda: [(item, {"void": void})])


def publishing(assignment: Assignment, published: bool) -> Proposal:
    def edits() -> list[Edit]:
        if published and (reason := obstacle(assignment)):
            raise ValidationError(reason)
        return [(assignment, {"published": published})]

    return Proposal("It is published." if published else "It is no longer published.", edits)


def override(
    assignment: Assignment, student: Member, override: Decimal | None, excused: bool, reason: str
) -> Proposal:
    def edits() -> list[Edit]:
        stored = assignment.participations.filter(member=student).first()
        participation = stored or Participation(assignment=assignment, member=student)
        return [(participation, {"override": override, "excused": excused})]

    what = "has the calculated score" if override is None else f"is given {points_text(override)}"
    name = assignment.course.label(student)
    return Proposal(f"{name} {'is excused' if excused else what}. {reason}".strip(), edits)


def adding(assignment: Assignment, scenario: Scenario, source: str) -> Proposal:
    def edits() -> list[Edit]:
        # It starts void, so that an undo leaves it counting for nobody.
        item = new_item(assignment, scenario.id, source, void=True)
        return [(item, {"void": False})] if item else []

    return Proposal(f"“{scenario.title}” is added.", edits)


def extension(
    assignment: Assignment,
    named: list[Member],
    section: list[Member],
    until: datetime,
    new_clock_at: datetime | None,
) -> Proposal:
    """Those named get exactly this date. The rest of a section keep a later one of their own."""
    students = sorted({*named, *section}, key=lambda member: member.sort_key)

    def edits() -> list[Edit]:
        stored = {row.member_id: row for row in assignment.extensions.all()}
        exact, due, found = set(named), assignment.due_at or NEVER, list[Edit]()
        for student in students:
            row = stored.get(student.pk) or Extension(assignment=assignment, member=student)
            date = until if student in exact else max(until, row.until or until)
            found.append((row, {"until": date if date > end_of_minute(due) else None}))
        if new_clock_at and new_clock_at < max(until, assignment.late_until or due):
            found += _new_clocks(assignment, students, new_clock_at)
        return found

    names = [assignment.course.label(student) for student in students]
    more = f" and {len(names) - _NAMES_LISTED} more" if len(names) > _NAMES_LISTED else ""
    when, clock = assignment.course.when(until), ", with a new clock," * bool(new_clock_at)
    listed = ", ".join(names[:_NAMES_LISTED])
    return Proposal(f"Extension until {when}{clock} for {listed}{more}.", edits, students)


def _new_clocks(assignment: Assignment, students: list[Member], now: datetime) -> list[Edit]:
    """A clock that is running starts again at once, so that nobody is stopped in mid-answer."""
    schedule = Schedule(assignment)
    started = assignment.participations.filter(member__in=students, started_at__isnull=False)
    return [
        (
            row,
            {
                "started_at": now
                if schedule.window(row.member).is_open(row.started_at, now)
                else None
            },
        )
        for row in started.select_related("member")
    ]


def withdrawing(extension: Extension) -> Proposal:
    course = extension.assignment.course
    when, name = course.when(extension.until or NEVER), course.label(extension.member)
    return Proposal(
        f"Extension until {when} is withdrawn for {name}.",
        lambda: [(Extension.objects.get(pk=extension.pk), {"until": None})],
    )


def standing(members: QuerySet[Member], description: str, **values: Any) -> Proposal:
    return Proposal(description, lambda: [(member, values) for member in members.all()])


def archiving(course: Course, archived: bool, now: datetime) -> Proposal:
    def edits() -> list[Edit]:
        differing = Course.objects.filter(pk=course.pk, archived_at__isnull=archived)
        return [(row, {"archived_at": now if archived else None}) for row in differing]

    return Proposal("The course is archived." if archived else "The course is brought back.", edits)
