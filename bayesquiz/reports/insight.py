"""What a class's work in a course says: mistakes, sticking points, mastery, and who needs help."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from bayesquiz.assignments.models import Assignment, Item, ItemAttempt
from bayesquiz.attempts.models import Action, Attempt, Submission
from bayesquiz.courses.models import Course, Member
from bayesquiz.practice.mastery import Standing
from bayesquiz.reports.gradebook import Gradebook, gradebook
from problems.curriculum import SKILLS
from problems.grading.misconceptions import MISCONCEPTIONS
from problems.grading.verdicts import Verdict
from problems.hints.rules import Rule
from problems.hints.steps import ANSWER

_MOST_SHOWN = 8
_HABIT = 3
_STEPS = {
    "asked": gettext_lazy("Saying what is asked"),
    "prior": gettext_lazy("Finding the prior"),
    "likelihood": gettext_lazy("Finding a likelihood"),
    "draw": gettext_lazy("Following draws that are not put back"),
    "overall": gettext_lazy("Finding the overall rate"),
    "group": gettext_lazy("Counting a group"),
    "joint": gettext_lazy("Counting those with the evidence in a group"),
    "total": gettext_lazy("Adding up all with the evidence"),
    "next": gettext_lazy("Counting what comes next"),
    "formula": gettext_lazy("Choosing the formula"),
    "odds": gettext_lazy("Working through the odds"),
    "line": gettext_lazy("Checking a line"),
    "other": gettext_lazy("Other steps"),
}


_Made = list[tuple[str, int, int]]
"""Each mistake, a member who has made it, and on how many problems."""
_Worked = set[tuple[str, int, bool]]
"""Each kind of step, a member who has worked on it, and whether they got stuck."""


class Share(NamedTuple):
    label: str
    count: int  # type: ignore[assignment]
    out_of: int
    detail: str = ""
    slug: str = ""

    @property
    def percent(self) -> int:
        return 100 * self.count // self.out_of if self.out_of else 0


@dataclass(frozen=True, slots=True)
class Insight:
    students: int
    working: int
    mistakes: list[Share]
    parts: list[Share]
    steps: list[Share]
    skills: list[Share]
    needing_help: list[tuple[Member, str]]


def insight(course: Course, assignment: Assignment | None, now: datetime) -> Insight:
    book = gradebook(course, now)
    item_attempts = ItemAttempt.objects.filter(
        participation__assignment__in=[assignment] if assignment else course.assignments.all()
    )
    enrolled = {row.student.pk for row in book.rows}
    standings = _standings(item_attempts, enrolled)
    made, worked = _trouble(item_attempts, enrolled)
    return Insight(
        students=len(book.rows),
        working=len(standings),
        mistakes=_mistakes(made, len(standings)),
        parts=_parts(course, assignment, enrolled),
        steps=_steps(worked),
        skills=_skills(standings),
        needing_help=_needing_help(book, assignment, made, now),
    )


def _standings(
    item_attempts: QuerySet[ItemAttempt], enrolled: set[int]
) -> dict[int, dict[str, Standing]]:
    standings: dict[int, dict[str, Standing]] = defaultdict(dict)
    tried = item_attempts.filter(attempt__tried_at__isnull=False).order_by(
        "attempt__tried_at", "pk"
    )
    fields = ("participation__member", "attempt__skill", "attempt__first_try", "attempt__guessable")
    for member, skill, success, guessable in tried.values_list(*fields):
        if member in enrolled:
            own = standings[member]
            if skill not in own:
                own[skill] = Standing(skill, unlocked=True)
            own[skill].trace(bool(success), guessable)
    return standings


def _trouble(item_attempts: QuerySet[ItemAttempt], enrolled: set[int]) -> tuple[_Made, _Worked]:
    """A student is stuck at a step if they get it wrong or have it revealed."""
    submissions = Submission.objects.filter(
        ~Q(step=ANSWER) | ~Q(mistake=""),
        attempt__in=item_attempts.values("pk"),
        action__in=(Action.ANSWER, Action.REVEAL),
        too_late=False,
    )
    # Joined here, since the database would go by way of the attempts' long rows.
    owners = item_attempts.values_list("pk", "participation__member", "item")
    members = {attempt: (member, item) for attempt, member, item in owners}
    fields = ("attempt", "step", "action", "verdict", "mistake")
    mistakes, tried, examples = set(), set(), {}
    for attempt, step, action, verdict, mistake in submissions.values_list(*fields):
        member, item = members.get(attempt, (0, 0))
        if member not in enrolled:
            continue
        if step != ANSWER:
            tried.add((item, step, member, action == Action.REVEAL or verdict == Verdict.INCORRECT))
            examples[item, step] = attempt
        elif mistake in MISCONCEPTIONS:
            mistakes.add((mistake, member, attempt))
    stages = _stages(examples)
    worked = {(stages[item, step], member, stuck) for item, step, member, stuck in tried}
    made = Counter((mistake, member) for mistake, member, _attempt in mistakes)
    return [(mistake, member, count) for (mistake, member), count in sorted(made.items())], worked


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


def _stages(examples: dict[tuple[int, str], int]) -> dict[tuple[int, str], str]:
    """Return the heading for each item's step, given an attempt that has it.

    A derived step is known by its rule, which the attempt keeps, and any other by its id.
    """
    attempts = Attempt.objects.only("steps").in_bulk(set(examples.values()))
    stages: dict[tuple[int, str], str] = {}
    for (item, step), pk in examples.items():
        rules = {fact["id"]: fact["rule"] for fact in attempts[pk].steps or ()}
        prefix = step.partition("-")[0]
        usual = prefix if prefix in _STEPS else "other"
        stages[item, step] = Rule(rules[step]).heading if step in rules else str(_STEPS[usual])
    return stages


def _steps(worked: _Worked) -> list[Share]:
    """The counting route's steps come in their order, and then the hardest of the derived ones."""
    reached, halted = defaultdict(set), defaultdict(set)
    for stage, student, trouble in worked:
        reached[stage].add(student)
        if trouble:
            halted[stage].add(student)
    shares = {stage: Share(stage, len(halted[stage]), len(reached[stage])) for stage in reached}
    counting = [shares.pop(label) for label in map(str, _STEPS.values()) if label in shares]
    derived = sorted(shares.values(), key=lambda share: (-share.count, share.label))
    return counting + derived[:_MOST_SHOWN]


def _skills(standings: dict[int, dict[str, Standing]]) -> list[Share]:
    shares = []
    for slug, skill in SKILLS.items():
        if met := [own[slug] for own in standings.values() if slug in own]:
            known = round(100 * sum(standing.known for standing in met) / len(met))
            mastered = sum(standing.mastered for standing in met)
            shares.append(
                Share(
                    skill.name,
                    known,
                    100,
                    _("Mastered by {mastered} of the {met} who met it.").format(
                        mastered=mastered, met=len(met)
                    ),
                )
            )
    return shares


def _needing_help(
    book: Gradebook, only: Assignment | None, made: _Made, now: datetime
) -> list[tuple[Member, str]]:
    habits = {
        student: slug
        for slug, student, count in sorted(made, key=lambda m: m[2])
        if count >= _HABIT
    }
    shown = [(n, c) for n, c in enumerate(book.columns) if only in (None, c.assignment)]
    found = []
    for row in book.rows:
        over = [
            (row.cells[n].points, column.possible)
            for n, column in shown
            if not row.cells[n].excused and column.is_past_due(row.student, now)
        ]
        begun = [(points, possible) for points, possible in over if points is not None]
        reasons = []
        if missed := len(over) - len(begun):
            reasons.append(_("Sets past due and not started: {count}.").format(count=missed))
        if 2 * sum(points for points, _possible in begun) < sum(
            possible for _points, possible in begun
        ):
            reasons.append(
                _("Under half marks on the sets that they started and that are past due.")
            )
        if slug := habits.get(row.student.pk):
            reasons.append(
                _("Repeats a mistake: {mistake}.").format(mistake=MISCONCEPTIONS[slug].title)
            )
        if reasons:
            found.append((len(reasons), row.student, " ".join(reasons)))
    return [
        (student, words) for _count, student, words in sorted(found, key=lambda entry: -entry[0])
    ]
