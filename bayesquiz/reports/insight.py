"""What a class's work in a course says: mistakes, sticking points, mastery, and who needs help."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from itertools import chain
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Case, Count, Q, Sum, When
from django.db.models.functions import Coalesce, Least
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from bayesquiz.assignments.models import Assignment, Item, ItemAttempt, Participation
from bayesquiz.assignments.syncing import drafts_in, hand_in
from bayesquiz.attempts.history import Past, by_problem
from bayesquiz.attempts.models import Attempt
from bayesquiz.courses.models import Course, Member
from bayesquiz.practice.mastery import Standing
from bayesquiz.reports import steps
from bayesquiz.reports.gradebook import Column
from problems.curriculum import SKILLS
from problems.grading.misconceptions import MISCONCEPTIONS
from problems.hints.steps import ANSWER

_MOST_SHOWN = 8
_HABIT = 3
_ZERO = Decimal(0)
ENOUGH_PROBLEMS = 5
"""In one skill. An estimate starts at 10%, and before this it says little more than that."""

# A large course has a hundred thousand rows to read. The ORM would convert each of their values,
# and would reach submissions by way of the attempts' long rows.
_LINKS = """
    assignments_participation participation
    JOIN assignments_itemattempt link ON link.participation_id = participation.id
"""
_FIRST_TRIES = f"""
    SELECT participation.member_id, attempt.skill, attempt.first_part_id,
        CAST(attempt.first_try AS integer), CAST(attempt.guessable AS integer)
    FROM {_LINKS} JOIN attempts_attempt attempt ON attempt.id = link.attempt_id
    WHERE participation.assignment_id IN ({{sets}}) AND attempt.tried_at IS NOT NULL
    ORDER BY attempt.tried_at, attempt.id
"""
_DONE = f"""
    {_LINKS} JOIN attempts_submission done ON done.attempt_id = link.attempt_id
    WHERE participation.assignment_id IN ({{sets}}) AND NOT done.too_late
"""
_MISTAKES = f"""
    SELECT done.mistake, participation.member_id, COUNT(DISTINCT done.attempt_id) FROM {_DONE}
    AND done.step = '{ANSWER}' AND done.mistake <> '' GROUP BY 1, 2
"""
_HINT_STEPS = f"""
    SELECT participation.member_id, link.item_id, link.attempt_id, done.step, done.action,
        done.verdict FROM {_DONE} AND done.step NOT IN ('', '{ANSWER}')
"""

_Made = list[tuple[str, int, int]]
"""Each mistake, a member who has made it, and on how many problems."""
_Worked = set[tuple[str, int, bool]]
"""Each kind of step, a member who has worked on it, and whether they got stuck."""
_Tries = tuple[tuple[int, int], ...]
"""One student's problems in one skill, in order: whether each was right at once, and guessable."""


class Share(NamedTuple):
    label: str
    count: int  # type: ignore[assignment]
    out_of: int
    detail: str = ""
    slug: str = ""

    @property
    def percent(self) -> int:
        return 100 * self.count // self.out_of if self.out_of else 0


class SkillShare(NamedTuple):
    label: str
    students: int
    problems: int
    right: int
    """How many of the problems were right at the first try."""
    estimated: int
    """How many of the students have done enough for an estimate."""
    mastered: int
    percent: int | None
    """The average of those estimates. None until at least half of the students have one."""


@dataclass(frozen=True, slots=True)
class Insight:
    students: int
    working: int
    mistakes: list[Share]
    parts: list[Share]
    steps: list[Share]
    skills: list[SkillShare]
    needing_help: list[tuple[Member, str]]
    enough_problems: int = ENOUGH_PROBLEMS


def insight(course: Course, assignment: Assignment | None, now: datetime) -> Insight:
    chosen = course.assignments.filter(**{"pk": assignment.pk} if assignment else {})
    hand_in(drafts_in(chosen), now)
    sets = list(chosen.prefetch_related("items", "extensions"))
    students = list(course.students)
    enrolled = {student.pk for student in students}
    working, tries = _first_tries(sets, enrolled)
    made = _made(sets, enrolled)
    return Insight(
        students=len(students),
        working=working,
        mistakes=_mistakes(made, working),
        parts=_parts(course, assignment, enrolled),
        steps=_steps(_worked(sets, enrolled)),
        skills=[_skill(skill, tries[skill]) for skill in SKILLS if skill in tries],
        needing_help=_needing_help(students, sets, made, now),
    )


def _rows(query: str, sets: list[Assignment]) -> list[tuple[Any, ...]]:
    ids = [assignment.pk for assignment in sets] or [0]
    with connection.cursor() as cursor:
        cursor.execute(query.format(sets=", ".join(["%s"] * len(ids))), ids)
        return list(cursor.fetchall())


def _first_tries(sets: list[Assignment], enrolled: set[int]) -> tuple[int, dict[str, list[_Tries]]]:
    """Return how many students have tried anything, and their problems in each skill."""
    rows = _rows(_FIRST_TRIES, sets)
    stories = _stories(sets) if any(row[2] for row in rows) else {}
    own = defaultdict(list)
    for member, skill, first_part, success, guessable in rows:
        if not first_part:
            own[member, skill].append((success, guessable))
        elif (story := stories.pop(first_part, None)) and story.first_try is not None:
            own[member, story.skill].append((story.first_try, story.guessable))
    by_skill = defaultdict(list)
    for (member, skill), tries in own.items():
        if member in enrolled:
            by_skill[skill].append(tuple(tries))
    return len(enrolled.intersection(row[0] for row in rows)), by_skill


def _stories(sets: list[Assignment]) -> dict[int | None, Past]:
    """A problem with parts is one piece of evidence, as it is for the student's own mastery."""
    parts = Attempt.objects.filter(
        item_attempt__participation__assignment__in=sets, first_part__isnull=False
    )
    pasts = map(Past._make, parts.order_by("pk").values_list(*Past._fields))
    return {story.first_part_id: story for story in by_problem(pasts)}


def _skill(skill: str, students: list[_Tries]) -> SkillShare:
    standings = []
    for tries in students:
        standing = Standing(skill, unlocked=True)
        for success, guessable in tries:
            standing.trace(bool(success), bool(guessable))
        if len(tries) >= ENOUGH_PROBLEMS or standing.mastered:  # a mastery set then gives no more
            standings.append(standing)
    known = sum(standing.known for standing in standings)
    return SkillShare(
        SKILLS[skill].name,
        students=len(students),
        problems=sum(map(len, students)),
        right=sum(success for tries in students for success, _guessable in tries),
        estimated=len(standings),
        mastered=sum(standing.mastered for standing in standings),
        percent=round(100 * known / len(standings))
        if 2 * len(standings) >= len(students)
        else None,
    )


def _made(sets: list[Assignment], enrolled: set[int]) -> _Made:
    rows = _rows(_MISTAKES, sets)
    return sorted(row for row in rows if row[0] in MISCONCEPTIONS and row[1] in enrolled)


def _worked(sets: list[Assignment], enrolled: set[int]) -> _Worked:
    tried, examples = set(), {}
    for member, item, attempt, step, action, verdict in _rows(_HINT_STEPS, sets):
        if member in enrolled and action in steps.WORKED:
            tried.add(((item, step), member, steps.is_stuck(action, verdict)))
            examples[item, step] = attempt, step
    headings = steps.headings(examples.values())
    return {(headings[examples[step]][1], member, stuck) for step, member, stuck in tried}


def _mistakes(made: _Made, working: int) -> list[Share]:
    students, problems = Counter(slug for slug, *_rest in made), Counter[str]()
    for slug, _member, count in made:
        problems[slug] += count
    ranked = sorted(students, key=lambda slug: (-students[slug], -problems[slug], slug))
    return [
        Share(
            MISCONCEPTIONS[slug].title,
            students[slug],
            working,
            ngettext(
                "Seen in {count} problem. {advice}",
                "Seen in {count} problems. {advice}",
                problems[slug],
            ).format(count=problems[slug], advice=MISCONCEPTIONS[slug].advice),
            slug,
        )
        for slug in ranked[:_MOST_SHOWN]
    ]


def _parts(course: Course, only: Assignment | None, enrolled: set[int]) -> list[Share]:
    """Return every part of one set in order, or else the course's hardest."""
    sets = [only] if only else course.assignments.filter(published=True)
    items = Item.objects.filter(assignment__in=sets, part__isnull=False, void=False)
    tried = ItemAttempt.objects.filter(
        item__in=items.values("pk"), attempt__tried_at__isnull=False, attempt__needs_marking=False
    )
    fields = ("item", "participation__member", "attempt__first_try", "attempt__mistake")
    first_tries: dict[int, dict[int, tuple[bool, str]]] = defaultdict(dict)
    for item_id, member, success, mistake in tried.order_by("attempt__tried_at").values_list(
        *fields
    ):
        if member in enrolled:
            first_tries[item_id].setdefault(member, (bool(success), mistake))
    shares = []
    for item in items.filter(pk__in=first_tries):
        results = first_tries[item.pk].values()
        mistakes = Counter(mistake for _success, mistake in results if mistake in MISCONCEPTIONS)
        commonest = [
            _("Commonest mistake: {mistake}.").format(mistake=MISCONCEPTIONS[slug].title)
            for slug, _count in mistakes.most_common(1)
        ]
        right = sum(success for success, _mistake in results)
        shares.append(Share(item.name, right, len(results), "".join(commonest)))
    return shares if only else sorted(shares, key=lambda share: share.percent)[:_MOST_SHOWN]


def _steps(worked: _Worked) -> list[Share]:
    """The usual routes' steps come in their order, and then the hardest of the derived ones."""
    reached, halted = defaultdict(set), defaultdict(set)
    for heading, student, trouble in worked:
        reached[heading].add(student)
        if trouble:
            halted[heading].add(student)
    shares = {step: Share(step, len(halted[step]), len(reached[step])) for step in reached}
    usual = [shares.pop(label) for label in steps.usual_order().values() if label in shares]
    derived = sorted(shares.values(), key=lambda share: (-share.count, share.label))
    return usual + derived[:_MOST_SHOWN]


def _needing_help(
    students: list[Member], sets: list[Assignment], made: _Made, now: datetime
) -> list[tuple[Member, str]]:
    habits = {
        student: slug
        for slug, student, count in sorted(made, key=lambda m: m[2])
        if count >= _HABIT
    }
    columns = [Column.of(a, now) for a in sets if a.published]
    columns = [c for c in columns if (c.assignment.due_at or now) < now and not c.awaits_entry]
    with_time = {
        column.assignment.pk: [s.pk for s in students if not column.is_past_due(s, now)]
        for column in columns
    }
    still_open = Counter(chain.from_iterable(with_time.values()))
    totals, found = _totals(columns, with_time), []
    for student in students:
        settled, earned, possible = totals.get(student.pk, (0, _ZERO, _ZERO))
        missed = len(columns) - still_open[student.pk] - settled
        if reasons := _reasons(missed, 2 * earned < possible, habits.get(student.pk)):
            found.append((student, reasons))
    found.sort(key=lambda entry: (-len(entry[1]), entry[0].sort_key))
    return [(student, " ".join(reasons)) for student, reasons in found]


def _totals(
    columns: list[Column], with_time: dict[int, list[int]]
) -> dict[int, tuple[int, Decimal, Decimal]]:
    """Return for each member the sets begun or excused, and the points earned and possible.

    The database adds up what `cells.cell` would give. Members who still have time are left out.
    """
    marks = Participation.objects.filter(assignment__in=with_time)
    for assignment, members in with_time.items():
        marks = marks.exclude(assignment=assignment, member__in=members)
    worth = Case(*(When(assignment=c.assignment, then=c.possible) for c in columns), default=_ZERO)
    begun = Q(excused=False) & ~Q(earned=None, override=None)
    totals = marks.values_list("member").annotate(
        settled=Count("pk", filter=begun | Q(excused=True)),
        points=Sum(Least(Coalesce("override", "earned"), worth), filter=begun, default=_ZERO),
        possible=Sum(worth, filter=begun, default=_ZERO),
    )
    return {member: (settled, points, possible) for member, settled, points, possible in totals}


def _reasons(missed: int, is_under_half: bool, habit: str | None) -> list[str]:
    reasons = []
    if missed:
        reasons.append(_("Sets past due and not started: {count}.").format(count=missed))
    if is_under_half:
        reasons.append(_("Under half marks on the sets that they started and that are past due."))
    if habit:
        title = MISCONCEPTIONS[habit].title
        reasons.append(_("Repeats a mistake: {mistake}.").format(mistake=title))
    return reasons
