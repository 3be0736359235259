"""Each kind of change: what it edits, and how it is described."""

from datetime import datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from bayesquiz.assignments.building import new_items, obstacle
from bayesquiz.assignments.changes import Proposal
from bayesquiz.assignments.descriptions import Code, Description
from bayesquiz.assignments.effects import Edit
from bayesquiz.assignments.models import Adjustment, Assignment, Extension, Item, Participation
from bayesquiz.assignments.windows import Schedule, end_of_minute
from bayesquiz.attempts.models import NEVER, Submission
from bayesquiz.common.points import points_text
from bayesquiz.courses.models import Course, Member
from problems import bank
from problems.languages import ENGLISH, speaking
from problems.scenario.schema import Scenario


def settings(assignment: Assignment, values: dict[str, Any]) -> Proposal:
    changed = {name: value for name, value in values.items() if value != getattr(assignment, name)}
    moves = [[name, getattr(assignment, name), value] for name, value in changed.items()]
    if not changed:
        return Proposal(Description(Code.NO_SETTINGS), list)
    return Proposal(
        Description(Code.SETTINGS, {"settings": moves}), lambda: [(assignment, changed)]
    )


def points(item: Item, worth: Decimal) -> Proposal:
    arguments = item.named_in_log() | {"old": points_text(item.points), "new": points_text(worth)}
    return Proposal(Description(Code.ITEM_POINTS, arguments), lambda: [(item, {"points": worth})])


def voiding(item: Item, void: bool) -> Proposal:
    code = Code.ITEM_VOIDED if void else Code.ITEM_RESTORED
    values = {"void": void, "full_credit": False}
    return Proposal(Description(code, item.named_in_log()), lambda: [(item, values)])


def crediting(named: dict[str, str], items: list[Item]) -> Proposal:
    return Proposal(
        Description(Code.ITEM_CREDITED, named),
        lambda: [(item, {"void": True, "full_credit": True}) for item in items],
    )


def tries(item: Item, allowed: int | None) -> Proposal:
    code = Code.ITEM_TRIES if allowed else Code.ITEM_USUAL_TRIES
    description = Description(code, {**item.named_in_log(), "tries": allowed})
    return Proposal(description, lambda: [(item, {"tries": allowed})])


def voiding_problem(item: Item) -> Proposal:
    return Proposal(
        Description(Code.ITEM_VOIDED, item.named_in_log(whole=True)),
        lambda: [(part, {"void": True, "full_credit": False}) for part in item.with_its_parts()],
    )


def publishing(assignment: Assignment, published: bool) -> Proposal:
    def edits() -> list[Edit]:
        if published and (reason := obstacle(assignment)):
            raise ValidationError(reason)
        return [(assignment, {"published": published})]

    return Proposal(Description(Code.PUBLISHED if published else Code.UNPUBLISHED), edits)


def override(
    assignment: Assignment, student: Member, override: Decimal | None, excused: bool, reason: str
) -> Proposal:
    def edits() -> list[Edit]:
        stored = assignment.participations.filter(member=student).first()
        participation = stored or Participation(assignment=assignment, member=student)
        return [(participation, {"override": override, "excused": excused})]

    code, arguments = Code.CALCULATED, dict[str, Any](members=[student.pk], reason=[reason])
    if excused:
        code = Code.EXCUSED
    elif override is not None:
        code, arguments["points"] = Code.OVERRIDDEN, points_text(override)
    return Proposal(Description(code, arguments), edits)


def _adjustment(item: Item, student: Member) -> Adjustment:
    stored = item.adjustments.filter(member=student).first()
    return stored or Adjustment(assignment=item.assignment, member=student, item=item)


def marking(
    item: Item, student: Member, points: Decimal | None, reason: str, now: datetime
) -> Proposal:
    """With no `points`, the calculated mark stands again."""

    def edits() -> list[Edit]:
        row = _adjustment(item, student)
        if points is None:
            return [(row, {"share": "", "marked_at": None})]
        share = str(Fraction(points) / Fraction(item.points or 1))
        work = Submission.objects.filter(
            attempt__item_attempt__item=item, attempt__item_attempt__participation__member=student
        )
        if share == row.share and not work.filter(at__gt=row.marked_at).exists():
            return []
        return [(row, {"share": share, "marked_at": now})]

    code = Code.MARK_CALCULATED
    arguments = dict[str, Any](members=[student.pk], reason=[reason], **item.named_in_log())
    if points is not None:
        code = Code.MARK_CHANGED
        arguments |= {"points": points_text(points), "possible": points_text(item.points)}
    return Proposal(Description(code, arguments), edits)


def accepting(item: Item, student: Member, sent_at: datetime) -> Proposal:
    """Count as on time whatever the student had sent by then. The problem does not reopen."""
    until = sent_at + timedelta(microseconds=-sent_at.microsecond % 1000)  # as the log keeps it

    def edits() -> list[Edit]:
        row = _adjustment(item, student)
        return [(row, {"accepted_until": max(until, row.accepted_until or until)})]

    arguments = {"members": [student.pk], "until": until.isoformat(), **item.named_in_log()}
    return Proposal(Description(Code.LATE_ACCEPTED, arguments), edits)


def adding(assignment: Assignment, scenario: Scenario, source: str) -> Proposal:
    def edits() -> list[Edit]:
        # It starts void, so that an undo leaves it counting for nobody.
        items = new_items(assignment, scenario.id, source, void=True)
        return [(item, {"void": False}) for item in items]

    with speaking(ENGLISH):
        title = scenario.title if source else bank.scenarios()[scenario.id].title
    return Proposal(Description(Code.ITEM_ADDED, {"title": title, "scenario": scenario.id}), edits)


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

    code = Code.EXTENDED_WITH_CLOCK if new_clock_at else Code.EXTENDED
    arguments = {"until": until.isoformat(), "members": [student.pk for student in students]}
    return Proposal(Description(code, arguments), edits, students)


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
    arguments = {"until": (extension.until or NEVER).isoformat(), "members": [extension.member_id]}
    return Proposal(
        Description(Code.EXTENSION_WITHDRAWN, arguments),
        lambda: [(Extension.objects.get(pk=extension.pk), {"until": None})],
    )


def standing(members: QuerySet[Member], description: Description, **values: Any) -> Proposal:
    return Proposal(description, lambda: [(member, values) for member in members.all()])


def archiving(course: Course, archived: bool, now: datetime) -> Proposal:
    def edits() -> list[Edit]:
        differing = Course.objects.filter(pk=course.pk, archived_at__isnull=archived)
        return [(row, {"archived_at": now if archived else None}) for row in differing]

    return Proposal(Description(Code.ARCHIVED if archived else Code.UNARCHIVED), edits)
