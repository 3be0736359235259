"""What a student is shown of their sets. Held marks stay out of it."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from bayesquiz.assignments import syncing
from bayesquiz.assignments.cells import cell_of, points_text
from bayesquiz.assignments.models import Assignment, Handout, Item, Sitting
from bayesquiz.assignments.scoring import possible
from bayesquiz.assignments.sitting import Seat
from bayesquiz.assignments.windows import NEVER, Schedule
from bayesquiz.attempts.models import Draft
from bayesquiz.courses.models import Member


@dataclass(frozen=True, slots=True)
class Entry:
    assignment: Assignment
    state: str
    """"soon", "open", "closed" or "archived"."""
    deadline: str
    due: datetime
    score: str


class ItemLine(NamedTuple):
    item: Item
    points: str
    why: str
    button: str
    attempts: list[int]


def entry_for(
    schedule: Schedule, member: Member, sitting: Sitting | None, held: bool, now: datetime
) -> Entry:
    assignment, window = schedule.assignment, schedule.window(member)
    out_of = possible(assignment.items.all())
    started_at, cell = sitting.started_at if sitting else None, cell_of(sitting, out_of)
    deadline, state = (
        schedule.deadline(member, started_at),
        "open" if window.is_open(started_at, now) else "closed",
    )
    if window.opens and now < window.opens:
        deadline, state = f"Opens {assignment.course.when(window.opens)}. {deadline}", "soon"
    elif window.archived:
        state = "archived"
    score = str(cell)
    if held and not cell.excused:
        score = "Marks to come"
    elif cell.points is not None:
        score += f" of {points_text(out_of)}" + ", set by your teacher" * cell.overridden
    return Entry(assignment, state, deadline, window.due or NEVER, score)


def entries_for(members: list[Member], now: datetime) -> list[Entry]:
    """Return every published set in these courses, soonest due first."""
    syncing.hand_in_drafts(now, member__in=members)
    by_course = {member.course_id: member for member in members}
    sittings = {
        sitting.assignment_id: sitting for sitting in Sitting.objects.filter(member__in=members)
    }
    holding = Handout.objects.filter(sitting__member__in=members, attempt__verdicts_from__gte=now)
    held = set(holding.values_list("sitting__assignment", flat=True))
    assignments = Assignment.objects.filter(course__in=by_course, published=True).select_related(
        "course"
    )
    entries = [
        entry_for(Schedule(a), by_course[a.course_id], sittings.get(a.pk), a.pk in held, now)
        for a in assignments.prefetch_related("items", "extensions")
    ]
    return sorted(entries, key=lambda entry: entry.due)


def by_state(entries: list[Entry]) -> dict[str, list[Entry]]:
    grouped = defaultdict(list)
    for entry in entries:
        grouped[entry.state].append(entry)
    return dict(grouped)


def is_held(seat: Seat) -> bool:
    return any(
        not work.policy.shows_verdicts(seat.now) for works in seat.works.values() for work in works
    )


def item_lines(seat: Seat) -> list[ItemLine]:
    lines, held = [], is_held(seat)
    drafts = Draft.objects.filter(attempt__handout__sitting=seat.sitting.pk or 0).exclude(text="")
    drafted = set(drafts.values_list("pk", flat=True)) if seat.window.allowed else set()
    for entry in seat.score.items:
        item, latest = entry.item, seat.latest(entry.item)
        worth = points_text(Decimal(0) if item.void else item.points)
        points, why = f"{points_text(entry.shown)} of {worth}", entry.why
        if held and not item.void:
            entered = any(w.marks for w in seat.works.get(item.pk, ()) if w.policy.by_staff)
            points, why = (
                f"Worth {worth}",
                "Handed in." if latest and (latest.marks or entered) else "Nothing handed in.",
            )
        if any(work.late for work in seat.works.get(item.pk, ())):
            why += " An answer came after the deadline. It is kept, but not marked."
        if seat.lacks_numbers(item):
            why += " You have seen its answer, and it has no other numbers."
        if latest and latest.attempt.pk in drafted:
            why += " You have a draft, which is handed in when time runs out."
        button = ""
        if seat.has_work_left(item):
            button = (
                "Open"
                if latest is None or latest.policy.by_staff
                else "New numbers"
                if seat.gets_new_numbers(item)
                else "Continue"
            )
        attempts = [work.attempt.pk for work in seat.works.get(item.pk, ())]
        lines.append(ItemLine(item, points, why, button, attempts))
    return lines
