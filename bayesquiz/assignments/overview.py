"""What a student is shown of their sets. Held marks stay out of it."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.utils.translation import gettext as _

from bayesquiz.assignments import syncing
from bayesquiz.assignments.cells import cell_of
from bayesquiz.assignments.models import Assignment, Item, ItemAttempt, Participation
from bayesquiz.assignments.progress import SetProgress
from bayesquiz.assignments.scoring import possible
from bayesquiz.assignments.windows import Schedule
from bayesquiz.attempts.models import NEVER, Attempt, Draft
from bayesquiz.common.points import points_text
from bayesquiz.courses.models import Member
from bayesquiz.practice.tutor import why_chosen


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
    """"open", "new-numbers", "continue" or nothing."""
    attempts: list[int]


def entry_for(
    schedule: Schedule,
    member: Member,
    participation: Participation | None,
    held: bool,
    now: datetime,
) -> Entry:
    assignment, window = schedule.assignment, schedule.window(member)
    out_of = possible(assignment.items.all())
    started_at, cell = (
        participation.started_at if participation else None,
        cell_of(participation, out_of),
    )
    deadline, state = (
        schedule.deadline(member, started_at),
        "open" if window.is_open(started_at, now) else "closed",
    )
    if window.opens and now < window.opens:
        opens = _("Opens {when}.").format(when=assignment.course.when(window.opens))
        deadline, state = f"{opens} {deadline}", "soon"
    elif window.archived:
        state = "archived"
    score = str(cell)
    if held and not cell.excused:
        score = _("Marks to come")
    elif cell.points is not None:
        words = (
            _("{points} of {possible}, set by your teacher")
            if cell.overridden
            else _("{points} of {possible}")
        )
        if participation and participation.awaiting and not cell.overridden:
            words = _("{points} of {possible}, with marks for explanations to come")
        score = words.format(points=score, possible=points_text(out_of))
    return Entry(assignment, state, deadline, window.due or NEVER, score)


def entries_for(members: list[Member], now: datetime) -> list[Entry]:
    """Return every published set in these courses, soonest due first."""
    syncing.hand_in_drafts(now, member__in=members)
    by_course = {member.course_id: member for member in members}
    participations = {
        participation.assignment_id: participation
        for participation in Participation.objects.filter(member__in=members)
    }
    holding = ItemAttempt.objects.filter(
        participation__member__in=members, attempt__verdicts_from__gte=now
    )
    held = set(holding.values_list("participation__assignment", flat=True))
    assignments = Assignment.objects.filter(course__in=by_course, published=True).select_related(
        "course"
    )
    entries = [
        entry_for(Schedule(a), by_course[a.course_id], participations.get(a.pk), a.pk in held, now)
        for a in assignments.prefetch_related("items", "extensions")
    ]
    return sorted(entries, key=lambda entry: entry.due)


def note_on(attempt: Attempt) -> str:
    """Say why the student has this problem: the tutor's reasons, or its set's terms."""
    if not attempt.is_set_work:
        return why_chosen(attempt)
    own = Participation.objects.filter(
        assignment=attempt.assignment_id, member__user=attempt.student_id
    )
    for participation in own.select_related("assignment__course", "member"):
        assignment, member = participation.assignment, participation.member
        sentences = [f"{assignment.title}."]
        if attempt.by_staff:
            sentences.append(_("Your teacher entered what you handed in."))
        else:
            sentences.append(Schedule(assignment).deadline(member, participation.started_at))
            if assignment.hints and assignment.hint_cost and not assignment.is_mastery:
                cost = (
                    _("Hints cost {cost}% of this part’s points.")
                    if attempt.first_part_id
                    else _("Hints cost {cost}% of this problem’s points.")
                )
                sentences.append(cost.format(cost=assignment.hint_cost))
        return " ".join(sentences)
    return ""  # a teacher's trial that has been started again


def by_state(entries: list[Entry]) -> dict[str, list[Entry]]:
    grouped = defaultdict(list)
    for entry in entries:
        grouped[entry.state].append(entry)
    return dict(grouped)


def is_held(set_progress: SetProgress) -> bool:
    return any(
        not state.policy.shows_verdicts(set_progress.now)
        for states in set_progress.states.values()
        for state in states
    )


def problem_lines(set_progress: SetProgress) -> list[list[ItemLine]]:
    """Return a line for each item, with each problem's parts together."""
    lines = {line.item: line for line in item_lines(set_progress)}
    return [[lines[item] for item in parts] for parts in set_progress.problems]


def item_lines(set_progress: SetProgress) -> list[ItemLine]:
    lines, held, now = [], is_held(set_progress), set_progress.now
    drafts = Draft.objects.filter(
        attempt__item_attempt__participation=set_progress.participation.pk or 0
    ).exclude(text="")
    drafted = set(drafts.values_list("pk", flat=True)) if set_progress.window.allowed else set()
    for entry in set_progress.score.items:
        item, latest = entry.item, set_progress.latest(entry.item)
        worth = points_text(item.worth)
        points, why = (
            _("{points} of {possible}").format(points=points_text(entry.shown), possible=worth),
            entry.why,
        )
        if held and not item.void:
            entered = any(
                w.marks for w in set_progress.states.get(item.pk, ()) if w.policy.by_staff
            )
            points, why = (
                _("Worth {points}").format(points=worth),
                _("Handed in.")
                if latest and (latest.marks or entered)
                else _("Nothing handed in."),
            )
        if any(state.late for state in set_progress.states.get(item.pk, ())):
            why += " " + _("An answer came after the deadline. It is kept, but not marked.")
        if set_progress.lacks_numbers(item):
            why += " " + _("You have seen its answer, and it has no other numbers.")
        if latest and latest.is_finished(now) and set_progress.has_numbers_to_come(item):
            why += " " + _("It gets new numbers when you have finished the other parts.")
        if latest and latest.attempt.pk in drafted:
            why += " " + _("You have a draft, which is handed in when time runs out.")
        button = ""
        if set_progress.has_work_left(item):
            button = (
                "open"
                if latest is None or latest.policy.by_staff
                else "new-numbers"
                if set_progress.gets_new_numbers(item)
                else "continue"
            )
        issued = [state.attempt for state in set_progress.states.get(item.pk, ())]
        if set_progress.assignment.is_mastery:  # one link for each story
            issued = [attempt for attempt in issued if attempt.first_part_id in (None, attempt.pk)]
        attempts = [attempt.pk for attempt in issued]
        lines.append(ItemLine(item, points, why, button, attempts))
    return lines
