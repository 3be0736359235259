"""The one function that turns submissions into a score. See docs/assignments.md."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from itertools import takewhile
from typing import NamedTuple

from django.utils.translation import gettext as _

from bayesquiz.assignments.models import Adjustment, Adjustments, Assignment, Item
from bayesquiz.attempts.history import Past, by_problem, in_brief
from bayesquiz.attempts.state import AttemptState, Mark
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
    is_changed: bool = False
    """Whether the points are those that staff gave."""
    last_late: datetime | None = None
    """When the last answer came that went unmarked, or lost marks, for being late."""
    adjustment: Adjustment | None = None

    @property
    def shown(self) -> Decimal:
        return to_hundredths(self.points)


class Score(NamedTuple):
    items: list[ItemScore]

    @property
    def earned(self) -> Decimal:
        return to_hundredths(sum((item.points for item in self.items), Fraction(0)))


def to_hundredths(points: Fraction) -> Decimal:
    top, bottom = points.as_integer_ratio()
    return Decimal((200 * top + bottom) // (2 * bottom)).scaleb(-2)


def possible(items: Iterable[Item]) -> Decimal:
    return sum((item.worth for item in items), Decimal(0))


def score(
    assignment: Assignment,
    items: Iterable[Item],
    due: datetime | None,
    states: Mapping[int, Sequence[AttemptState]],
    adjustments: Adjustments,
) -> Score:
    """Score one student's attempts, given by item id. Adding an answer never lowers the result."""
    due = due if assignment.late_until else None  # a set that takes no late work has no penalty
    return Score(
        [
            _item_score(assignment, item, due, states.get(item.pk, ()), adjustments.get(item.pk))
            for item in items
        ]
    )


def _item_score(
    assignment: Assignment,
    item: Item,
    due: datetime | None,
    states: Sequence[AttemptState],
    adjustment: Adjustment | None,
) -> ItemScore:
    if item.void and item.full_credit:
        why = _("Voided: everyone who takes the set gets its points.")
        return ItemScore(item, Fraction(item.points), why)
    if item.void:
        return ItemScore(item, Fraction(0), _("Voided: it counts for nobody."))
    credits = (
        _mastery_credits(assignment, item, states)
        if assignment.is_mastery
        else _answer_credits(assignment, states)
    )
    accepted = adjustment.accepted_until if adjustment else None
    due = due and max(due, accepted or due)
    share, why = _best(assignment, credits, due)
    late = [answer.at for state in states for answer in state.late]
    late += (c.at for c in credits if c.at and _is_late(c, due) and c.share > share)
    why = why or _why_nothing(assignment, states)
    if accepted:
        why += " " + _("The teacher accepted a late answer.")
    credited, is_changed = bool(credits), False
    if adjustment and adjustment.share and adjustment.marked_at:
        since = [c for c in credits if c.at and c.at > adjustment.marked_at]
        given, (later, why) = Fraction(adjustment.share), _best(assignment, since, due)
        share, is_changed = max(given, later), given >= later
        credited |= share == 1
        why = _("The teacher changed this mark.") if is_changed else why
    points = share * Fraction(item.points)
    return ItemScore(item, points, why, credited, is_changed, max(late, default=None), adjustment)


def _is_late(credit: Credit, due: datetime | None) -> bool:
    return bool(due and credit.at and credit.at > due)


def _best(
    assignment: Assignment, credits: Sequence[Credit], due: datetime | None
) -> tuple[Fraction, str]:
    """Return the share of the best single answer, less the penalty on what it gained late."""
    if not credits:
        return Fraction(0), ""
    best = max(credits, key=lambda credit: credit.share)
    if not _is_late(best, due):
        return best.share, best.why
    on_time = max((c.share for c in credits if not _is_late(c, due)), default=Fraction(0))
    share = on_time + (best.share - on_time) * (1 - Fraction(assignment.late_penalty, 100))
    if share == best.share:
        return share, best.why
    lost = _("What was gained late lost {penalty}%.").format(penalty=assignment.late_penalty)
    return share, f"{best.why} {lost}"


def _why_nothing(assignment: Assignment, states: Sequence[AttemptState]) -> str:
    if not any(state.marks for state in states):
        return _("No answer in time.") if any(state.late for state in states) else _("No answer.")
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
    credits = []
    for state in states:
        earned = [(mark, _for_answer(assignment, mark)) for mark in state.marks]
        earned += ((mark, _for_method(mark)) for mark in state.method_marks)
        for mark, worth in earned:
            if worth is None:
                continue
            share, why = worth
            if mark.aided and assignment.hint_cost:
                share *= 1 - Fraction(assignment.hint_cost, 100)
                why += " " + _("Hints cost {cost}%.").format(cost=assignment.hint_cost)
            credits.append(Credit(share, None if state.policy.by_staff else mark.at, why))
    return credits


def _for_answer(assignment: Assignment, mark: Mark) -> tuple[Fraction, str] | None:
    if (share := mark.share) is None:
        if mark.verdict == Verdict.CLOSE:
            close = Fraction(assignment.close_credit, 100)
            return close, _("Close, for {credit}%.").format(credit=assignment.close_credit)
        return (Fraction(1), _("Correct.")) if mark.verdict == Verdict.CORRECT else None
    if mark.verdict == Verdict.UNMARKED:
        return share, _("Marked by the teacher.")
    if mark.verdict == Verdict.CORRECT:
        return share, _("Correct, but the boxes that hints showed earn nothing.")
    if mark.verdict == Verdict.CLOSE:  # every box that is not right is close
        share += (1 - share) * Fraction(assignment.close_credit, 100)
    return share, _("Partly right, for {credit}%.").format(credit=round(100 * share))


def _for_method(mark: Mark) -> tuple[Fraction, str]:
    share = mark.share or Fraction(0)
    return share, _("Marks for method: {credit}%.").format(credit=round(100 * share))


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
