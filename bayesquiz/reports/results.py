"""How one set went, problem by problem. Every figure keeps the students that it counts."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext as _

from bayesquiz.assignments import syncing
from bayesquiz.assignments.models import Assignment, Item, ItemAttempt
from bayesquiz.assignments.scoring import ItemScore, score, to_hundredths
from bayesquiz.attempts.models import Outcome, Submission
from bayesquiz.attempts.state import AttemptState
from bayesquiz.courses.listing import by_name
from bayesquiz.courses.models import Member
from bayesquiz.reports import steps
from problems.grading.misconceptions import MISCONCEPTIONS
from problems.hints.steps import ANSWER
from problems.working.marking import Stage


@dataclass(eq=False)
class Work:
    """One student's attempts at one item."""

    student: Member
    score: ItemScore
    states: Sequence[AttemptState]
    hint_steps: list[tuple[Submission, str, str]] = field(default_factory=list)
    """What was done to each, with the step's code and heading."""

    @cached_property
    def answers(self) -> list[Submission]:
        return [answer for state in self.states for answer in state.counted]

    @cached_property
    def is_tried(self) -> bool:
        return any(state.marks or state.tried_at for state in self.states)

    @property
    def is_written(self) -> bool:
        return any(state.attempt.needs_marking for state in self.states)

    @property
    def awaits_mark(self) -> bool:
        waits = any(state.outcome == Outcome.AWAITING for state in self.states)
        return waits and not self.score.is_changed

    @property
    def is_right_first_time(self) -> bool:
        tried = [(s.tried_at, s.attempt.pk, s.first_try) for s in self.states if s.tried_at]
        return bool(tried and min(tried)[2])

    @property
    def is_right(self) -> bool:
        return any(state.outcome in (Outcome.UNAIDED, Outcome.HINTED) for state in self.states)

    @property
    def took_hints(self) -> bool:
        return any(state.hinted or state.example_shown for state in self.states)


class Figure(NamedTuple):
    code: str
    label: str
    counted: list[Work]
    among: list[Work]

    @property
    def students(self) -> int:
        return len({work.student.id for work in self.counted})

    @property
    def out_of(self) -> int:
        return len({work.student.id for work in self.among})

    @property
    def percent(self) -> int:
        return 100 * self.students // self.out_of if self.among else 0

    @property
    def others(self) -> list[Work]:
        """The work of the students that it could have counted, and does not."""
        counted = {work.student.pk for work in self.counted}
        return [work for work in self.among if work.student.pk not in counted]


class Trouble(NamedTuple):
    """Each list has the commonest first."""

    mistakes: list[Figure]
    breaks: list[Figure]
    """Where working first goes wrong, among those who showed any."""
    hint_steps: list[Figure]
    """Where students got a hint step wrong or revealed it, among those who reached it."""

    @property
    def figures(self) -> list[Figure]:
        return self.mistakes + self.breaks + self.hint_steps


class ItemResult(NamedTuple):
    item: Item
    headlines: list[Figure]
    average: Decimal | None
    """The points of those who tried it. An explanation counts once it is marked."""
    unmarked: int
    trouble: Trouble


def work_in(assignment: Assignment, items: list[Item], now: datetime) -> dict[Item, list[Work]]:
    """Return every present student's work on each item, whether or not they have begun it."""
    syncing.hand_in(syncing.drafts_in([assignment]), now)
    states = syncing.load_states(ItemAttempt.objects.filter(item__in=items))
    begun = {each.member_id: each for each in assignment.participations.all()}
    adjustments = syncing.adjustments_in(assignment)
    found: dict[Item, list[Work]] = {item: [] for item in items}
    for student in by_name(assignment.course.students):
        seat = begun.get(student.pk)
        own, due = (states[seat.pk], seat.due_at) if seat else ({}, None)
        for entry in score(assignment, items, due, own, adjustments[student.pk]).items:
            found[entry.item].append(Work(student, entry, own.get(entry.item.pk, ())))
    _name_hint_steps([work for works in found.values() for work in works])
    return found


def _name_hint_steps(works: list[Work]) -> None:
    worked = [
        (work, done, (done.attempt_id, done.step))
        for work in works
        for state in work.states
        for done in state.submissions
        if done.action in steps.WORKED and done.step != ANSWER and not done.too_late
    ]
    headings = steps.headings(step for _work, _done, step in worked)
    for work, done, step in worked:
        work.hint_steps.append((done, *headings[step]))


def result_of(assignment: Assignment, item: Item, works: list[Work]) -> ItemResult:
    tried = [work for work in works if work.is_tried]

    def of_tried(code: str, label: str, holds: Callable[[Work], bool]) -> Figure:
        return Figure(code, label, list(filter(holds, tried)), tried)

    headlines = [Figure("tried", _("Tried it"), tried, works)]
    if not all(work.is_written for work in tried):
        headlines += [
            of_tried("first", _("Right first time"), lambda work: work.is_right_first_time),
            of_tried("mastered", _("Mastered"), lambda work: work.score.credited)
            if assignment.is_mastery
            else of_tried("right", _("Right in the end"), lambda work: work.is_right),
        ]
        hinted = of_tried("hints", _("Took hints"), lambda work: work.took_hints)
        headlines += [hinted] if assignment.hints or hinted.counted else []
    marks = [work.score.points for work in tried if not work.awaits_mark]
    average = to_hundredths(sum(marks, Fraction(0)) / len(marks)) if marks else None
    return ItemResult(item, headlines, average, len(tried) - len(marks), trouble_in(works))


def trouble_in(works: list[Work]) -> Trouble:
    tried = [work for work in works if work.is_tried]
    shown = [work for work in tried if any(answer.marking for answer in work.answers)]
    mistakes = _grouped((a.mistake, work) for work in tried for a in work.answers)
    breaks = _grouped((a.broke_at, work) for work in shown for a in work.answers)
    done = [(work, *step) for work in works for step in work.hint_steps]
    reached = _grouped((code, work) for work, _done, code, _heading in done)
    stuck = _grouped((code, w) for w, s, code, _h in done if steps.is_stuck(s.action, s.verdict))
    headings = {code: heading for _work, _done, code, heading in done}
    return Trouble(
        _ranked(
            Figure(f"mistake:{slug}", MISCONCEPTIONS[slug].title, made, tried)
            for slug, made in mistakes.items()
            if slug in MISCONCEPTIONS
        ),
        _ranked(Figure(f"break:{at}", Stage(at).label, breaks[at], shown) for at in breaks),
        _ranked(Figure(f"step:{at}", headings[at], stuck[at], reached[at]) for at in stuck),
    )


def _grouped(pairs: Iterable[tuple[str, Work]]) -> dict[str, list[Work]]:
    grouped = defaultdict(list)
    for code, work in dict.fromkeys(pairs):
        if code:
            grouped[code].append(work)
    return grouped


def _ranked(figures: Iterable[Figure]) -> list[Figure]:
    return sorted(figures, key=lambda f: (-f.students, -len(f.counted), f.code))
