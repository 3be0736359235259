"""Give a student a practice problem: of their own choosing, or the tutor's."""

from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from itertools import dropwhile

from django.db import transaction

from bayesquiz.accounts import limits
from bayesquiz.attempts.history import Past, past_of
from bayesquiz.attempts.issuing import fresh_variant, issue
from bayesquiz.attempts.models import Attempt, Outcome, Policy, Support
from bayesquiz.common import locks
from bayesquiz.practice.kinds import kinds_in
from bayesquiz.practice.mastery import mastered_skills
from bayesquiz.practice.tutor import Plan, Reason, freshest_first, plan_next
from problems import bank
from problems.curriculum import SKILLS, skill_of
from problems.languages import language
from problems.questions.base import BayesQuestion, Question
from problems.scenario.schema import Scenario

_TRIES_AT_A_CHOICE = 2


@dataclass(frozen=True)
class Pick:
    """What the student asked for. An empty pick leaves it to the tutor."""

    family: str = ""
    level: str = ""
    skill: str = ""
    scenario: str = ""
    kind: str = ""
    """A type of question, or a kind of part."""
    lesson: str = ""
    """The lesson that sent the student, to lead back to."""

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @property
    def stored(self) -> dict[str, str]:
        return {name: value for name, value in vars(self).items() if value}

    def scenarios(self) -> list[Scenario]:
        return _scenarios_of(self, language())


@lru_cache(maxsize=256)
def _scenarios_of(pick: Pick, language: str) -> list[Scenario]:
    return [
        scenario
        for scenario in bank.scenarios().values()
        if pick.family in ("", scenario.family)
        and pick.level in ("", str(scenario.level))
        and pick.scenario in ("", scenario.id)
        and (not pick.skill or pick.skill == skill_of(scenario))
        and (not pick.kind or pick.kind in kinds_in(scenario))
    ]


def practise(student_id: int, pick: Pick, now: datetime, *, resume: bool = False) -> Attempt:
    """Return the problem in hand if it came from this pick, or else issue one.

    With `resume`, a problem that has been begun is returned whatever pick it came from.
    """
    with transaction.atomic():
        locks.student(student_id)
        past = past_of(student_id, now)
        if (last := _in_hand(past)) and (
            last.pick == pick.stored or (resume and last.outcome == Outcome.OPEN)
        ):
            if not last.first_part_id:
                return Attempt.objects.get(pk=last.id)
            parts = Attempt.objects.filter(first_part=last.first_part_id)
            return parts.filter(outcome__in=(Outcome.NEW, Outcome.OPEN)).earliest("part")
        return _issue(student_id, past, pick, pick, now)


def move_on(left: Attempt, now: datetime, *, alike: bool = False) -> int:
    """Return the id of the next problem of the pick or, if `alike`, of the same scenario."""
    with transaction.atomic():
        locks.student(left.student_id)
        past = past_of(left.student_id, now)
        left = left.first_part or left
        picked = Pick(**left.pick)
        then = Pick() if _has_run_its_course(picked, left, past) else picked
        if alike and picked.lesson:
            then = picked
        wanted = Pick(scenario=left.scenario) if alike else then
        # An untouched problem is reused, which makes a double click issue one.
        last = _in_hand(past)
        untouched = last and last.outcome == Outcome.NEW and last.id != left.pk
        if (
            last
            and untouched
            and last.pick == then.stored
            and wanted.scenario in ("", last.scenario)
        ):
            return last.id
        return _issue(left.student_id, past, wanted, then, now).pk


def _in_hand(past: list[Past]) -> Past | None:
    unfinished = past and past[-1].outcome in (Outcome.NEW, Outcome.OPEN)
    return past[-1] if unfinished and past[-1].assignment_id is None else None


def _has_run_its_course(pick: Pick, left: Attempt, past: list[Past]) -> bool:
    """One scenario lasts one problem. Any other pick lasts until it has led to mastery."""
    if pick.scenario or not pick:
        return True
    earlier = (attempt for attempt in reversed(past) if attempt.id < left.pk)
    before_the_pick = dropwhile(lambda attempt: attempt.pick == left.pick, earlier)
    skills = {skill_of(scenario) for scenario in pick.scenarios()}
    return skills <= mastered_skills(past) and not skills <= mastered_skills(before_the_pick)


def _issue(student_id: int, past: list[Past], pick: Pick, then: Pick, now: datetime) -> Attempt:
    """Issue a problem of the pick. Moving on from it follows `then`."""
    limits.count_problem(student_id, len(past))
    if pool := pick.scenarios() if pick else []:
        scenario = freshest_first(pool, past)[0]
        plan = Plan(fresh_variant(scenario), Support.ON_REQUEST, Reason("asked"))
    else:
        plan = plan_next(past, now)
    first, support, reasons = None, plan.support, [*_news(past), plan.reason]
    for part in plan.variant.parts:
        question = part.question
        # Finding a route is a search, which can wait unless help comes unasked.
        guided = support != Support.ON_REQUEST and question.has_route
        policy = Policy(tries_at(question), support if guided else Support.ON_REQUEST)
        attempt = issue(
            student_id, part, policy, now, pick=then.stored, reasons=reasons, first_part=first
        )
        first = first or attempt
        if guided and support != Support.AFTER_A_TRY:
            support = Support.ON_REQUEST  # help comes unasked with one part only
    assert first
    return first


def tries_at(question: Question) -> int | None:
    if not question.has_one_try:
        return None
    return _TRIES_AT_A_CHOICE if isinstance(question, BayesQuestion) else 1


def _news(past: list[Past]) -> list[Reason]:
    """Tell of the mastery that the last problem brought."""
    if not (past and past[-1].first_try):
        return []
    gained = mastered_skills(past) - mastered_skills(past[:-1])
    return [Reason("mastered", skill) for skill in SKILLS if skill in gained]
