"""What a student is shown of their sets. Held marks stay out of it."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Q
from django.utils.translation import gettext as _

from bayesquiz.assignments import syncing
from bayesquiz.assignments.cells import cell_of
from bayesquiz.assignments.models import Assignment, Item, ItemAttempt, Participation
from bayesquiz.assignments.progress import SetProgress
from bayesquiz.assignments.scoring import possible
from bayesquiz.assignments.windows import Schedule
from bayesquiz.attempts.models import NEVER, Attempt, Draft
from bayesquiz.common import rows
from bayesquiz.common.points import points_shown
from bayesquiz.courses.models import Course, Member
from bayesquiz.practice.tutor import why_chosen
from problems.grading.verdicts import Verdict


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
    so_far: Decimal | None = None,
) -> Entry:
    """Give `so_far` to show it in place of a score that holds marks still to be told."""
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
    elif so_far is not None and not (cell.excused or cell.overridden):
        score = _("{points} of {possible}, with any marks for method to come").format(
            points=points_shown(so_far), possible=points_shown(out_of)
        )
    elif cell.points is not None:
        words = (
            _("{points} of {possible}, set by your teacher")
            if cell.overridden
            else _("{points} of {possible}")
        )
        if participation and participation.awaiting and not cell.overridden:
            words = _("{points} of {possible}, with marks for explanations to come")
        score = words.format(points=score, possible=points_shown(out_of))
    return Entry(assignment, state, deadline, window.due or NEVER, score)


def score_so_far(set_progress: SetProgress) -> Decimal | None:
    return set_progress.shown_score.earned if set_progress.items_with_marks_to_come else None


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
    missed = ItemAttempt.objects.filter(
        Q(attempt__closes_at=None) | Q(attempt__closes_at__gte=now),
        Q(attempt__first_part__isnull=False) | Q(attempt__is_quiz=True),
        participation__member__in=members,
        attempt__method_marks=True,
        attempt__submissions__verdict__in=(Verdict.INCORRECT, Verdict.CLOSE, Verdict.PARTIAL),
    )
    may_wait = set(missed.values_list("participation__assignment", flat=True)) - held
    entries = []
    for a in assignments.prefetch_related("items", "extensions"):
        member, own = by_course[a.course_id], participations.get(a.pk)
        so_far = score_so_far(SetProgress(a, member, now)) if a.pk in may_wait else None
        entries.append(entry_for(Schedule(a), member, own, a.pk in held, now, so_far))
    return sorted(entries, key=lambda entry: entry.due)


def note_on(attempt: Attempt) -> str:
    """Say why the student has this problem: the tutor's reasons, or its set's terms."""
    if not attempt.is_set_work:
        return why_chosen(attempt)
    own = rows.joined(
        [Participation, Member, Assignment, Course],
        """
        JOIN courses_member member ON member.id = member_id
        JOIN assignments_assignment assignment ON assignment.id = assignment_id
        JOIN courses_course course ON course.id = assignment.course_id
        WHERE assignment_id = %s AND user_id = %s AND member.course_id = course.id
        """,
        attempt.assignment_id,
        attempt.student_id,
    )
    for participation, member, assignment, course in own:
        assignment.course = course
        sentences = [f"{assignment.title}."]
        if attempt.by_staff:
            sentences.append(_("Your teacher entered what you handed in."))
        else:
            sentences.append(Schedule.read(assignment).deadline(member, participation.started_at))
            if assignment.hints and assignment.hint_cost and not assignment.is_mastery:
                cost = (
                    _("Hints cost {cost}% of this part’s points.")
                    if attempt.first_part_id
                    else _("Hints cost {cost}% of this problem’s points.")
                )
                sentences.append(cost.format(cost=assignment.hint_cost))
        return " ".join(sentences)
    return ""  # a teacher's trial that has been started again


class NextGo(NamedTuple):
    is_ready: bool
    sentence: str


def next_go(attempt_id: int, now: datetime) -> NextGo | None:
    """Say whether a problem that has ended comes again, in a set with new numbers for each try."""
    link = (
        ItemAttempt.objects.filter(attempt=attempt_id, item__assignment__fresh_on_retry=True)
        .select_related("item", "participation__member", "participation__assignment__course")
        .first()
    )
    if not link:
        return None
    set_progress = SetProgress(link.participation.assignment, link.participation.member, now)
    if set_progress.gets_new_numbers(link.item):
        return NextGo(True, _("You can try this problem again for marks, with new numbers."))
    if set_progress.is_open and set_progress.has_numbers_to_come(link.item):
        return NextGo(False, _("It gets new numbers when you have finished the other parts."))
    return None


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
    for entry in set_progress.shown_score.items:
        item, latest = entry.item, set_progress.latest(entry.item)
        worth = points_shown(item.worth)
        points, why = (
            _("{points} of {possible}").format(points=points_shown(entry.shown), possible=worth),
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
        elif item.pk in set_progress.items_with_marks_to_come and not item.void:
            why += " " + _("Any marks for method are shown when you have finished the other parts.")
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
