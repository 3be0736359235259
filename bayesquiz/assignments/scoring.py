"""The one function that turns submissions into a score. See docs/assignments.md."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from itertools import takewhile
from typing import NamedTuple

from django.utils.translation import gettext as _

from bayesquiz.assignments.models import Assignment, Item
from bayesquiz.attempts.history import Past, by_problem, in_brief
from bayesquiz.attempts.state import AttemptState
from bayesquiz.practice.mastery import Standing
from problems.grading.verdicts import Verdict

_ODDS_AGAINST_LUCK = 15


class Credit(NamedTuple):
    share: Fraction
    at: datetime | None
    """None for an answer that staff entered, which is never late."""
    why: str


class ItemScore(NamedTuple):
    item: Item
    points: Fraction
    why: str
    credited: bool = False

    @property
    def shown(self) -> Decimal:
        return to_hundredths(self.points)


class Score(NamedTuple):
    items: list[ItemScore]

    @property
    def earned(self) -> Decimal:
        return to_hundredths(sum((item.points for item in self.items), Fraction(0)))


def to_hundredths(points: Fraction) -> Decimal:
    return Decimal((200 * points + 1) // 2).scaleb(-2)


def possible(items: Iterable[Item]) -> Decimal:
    return sum((item.points for item in items if not item.void), Decimal(0))


def score(
    assignment: Assignment,
    items: Iterable[Item],
    due: datetime | None,
    states: Mapping[int, Sequence[AttemptState]],
) -> Score:
    """Score one student's attempts, given by item id. Adding an answer never lowers the result."""
    return Score([_item_score(assignment, item, due, states.get(item.pk, ())) for item in items])


def _item_score(
    assignment: Assignment, item: Item, due: datetime | None, states: Sequence[AttemptState]
) -> ItemScore:
    if item.void:
        return ItemScore(item, Fraction(0), _("Voided: it counts for nobody."))
    credits = (
        _mastery_credits(assignment, item, states)
        if assignment.is_mastery
        else _answer_credits(assignment, states)
    )
    if not credits:
        return ItemScore(item, Fraction(0), _why_nothing(assignment, states))
    best = max(credits, key=lambda credit: credit.share)
    due = due if assignment.late_until else None  # a set that takes no late work has no penalty
    on_time = max(
        (c.share for c in credits if not (due and c.at and c.at > due)), default=Fraction(0)
    )
    share = on_time + (best.share - on_time) * (1 - Fraction(assignment.late_penalty, 100))
    why = best.why
    if share < best.share:
        why += " " + _("What was gained late lost {penalty}%.").format(
            penalty=assignment.late_penalty
        )
    return ItemScore(item, share * Fraction(item.points), why, credited=True)


def _why_nothing(assignment: Assignment, states: Sequence[AttemptState]) -> str:
    if not any(state.marks for state in states):
        return _("No answer.")
    if any(state.explanation for state in states):
        return _("Waiting for the teacher’s mark.")
    if not assignment.is_mastery:
        return _("No right or close answer.")
    tried = reversed(_problems_tried(states))
    run = len(list(takewhile(lambda problem: problem.first_try, tried)))
    return _(
        "Not mastered yet. Right first tries in a row: {run}. It usually takes three to five."
    ).format(run=run)


def _answer_credits(assignment: Assignment, states: Sequence[AttemptState]) -> list[Credit]:
    worth = {
        Verdict.CORRECT: (Fraction(1), _("Correct.")),
        Verdict.CLOSE: (
            Fraction(assignment.close_credit, 100),
            _("Close, for {credit}%.").format(credit=assignment.close_credit),
        ),
    }
    credits = []
    for state in states:
        for at, verdict, aided, share in state.marks:
            if share is None:
                if verdict not in worth:
                    continue
                share, why = worth[Verdict(verdict)]
            elif verdict == Verdict.UNMARKED:
                why = _("Marked by the teacher.")
            elif verdict == Verdict.CORRECT:
                why = _("Correct, but the boxes that hints showed earn nothing.")
            else:
                if verdict == Verdict.CLOSE:  # every box that is not right is close
                    share += (1 - share) * Fraction(assignment.close_credit, 100)
                why = _("Partly right, for {credit}%.").format(credit=round(100 * share))
            if aided and assignment.hint_cost:
                share *= 1 - Fraction(assignment.hint_cost, 100)
                why += " " + _("Hints cost {cost}%.").format(cost=assignment.hint_cost)
            credits.append(Credit(share, None if state.policy.by_staff else at, why))
    return credits


def _problems_tried(states: Sequence[AttemptState]) -> list[Past]:
    return [problem for problem in by_problem(map(in_brief, states)) if problem.tried_at]


def _mastery_credits(
    assignment: Assignment, item: Item, states: Sequence[AttemptState]
) -> list[Credit]:
    """Only this set's attempts count, and mastery once reached is kept."""
    standing, run = Standing(item.skill, unlocked=True), 0
    for at, _id, problem in sorted((p.tried_at, p.id, p) for p in _problems_tried(states)):
        standing.trace(bool(problem.first_try), problem.guessable)
        run = run + 1 if problem.first_try else 0
        # Enough guesses would bring any fixed run, so the run that choices need grows with them.
        beyond_luck = standing.proven or 3**run >= _ODDS_AGAINST_LUCK * standing.tries
        if standing.mastered and (beyond_luck or assignment.retry_choices):
            return [Credit(Fraction(1), at, _("Mastered."))]
    return []
