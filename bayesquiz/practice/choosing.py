"""Give a student a practice problem: of their own choosing, or the tutor's."""

from dataclasses import asdict, dataclass
from datetime import datetime
from itertools import dropwhile
from typing import Self
from urllib.parse import parse_qsl, urlencode

from django.db import transaction

from bayesquiz.accounts import limits
from bayesquiz.attempts.history import Past, past_of
from bayesquiz.attempts.issuing import fresh_variant, issue
from bayesquiz.attempts.models import Attempt, Outcome, own_attempt
from bayesquiz.attempts.policy import Policy, Support
from bayesquiz.common import locks
from bayesquiz.practice.mastery import mastered_skills
from bayesquiz.practice.tutor import Plan, freshest_first, plan_next
from problems import bank
from problems.notation.parse import AnswerFormat
from problems.scenario.schema import Scenario
from problems.skills import SKILLS, skill_of

ORIGIN = "practice?"
_TRIES_AT_A_CHOICE = 2


@dataclass(frozen=True)
class Pick:
    """What the student asked for. An empty pick leaves it to the tutor."""

    family: str = ""
    level: str = ""
    skill: str = ""
    scenario: str = ""

    @classmethod
    def of(cls, attempt: Attempt) -> Self:
        is_practice = attempt.origin.startswith(ORIGIN)
        return cls(**dict(parse_qsl(attempt.origin.removeprefix(ORIGIN)))) if is_practice else cls()

    def __bool__(self) -> bool:
        return any(vars(self).values())

    @property
    def origin(self) -> str:
        return ORIGIN + urlencode({name: value for name, value in asdict(self).items() if value})

    def scenarios(self) -> list[Scenario]:
        return [
            scenario
            for scenario in bank.scenarios().values()
            if self.family in ("", scenario.family)
            and self.level in ("", str(scenario.level))
            and self.scenario in ("", scenario.id)
            and (not self.skill or self.skill == skill_of(scenario))
        ]


def practise(student_id: int, pick: Pick, now: datetime, *, resume: bool = False) -> Attempt:
    """Return the problem in hand if it came from this pick, or else issue one.

    With `resume`, a problem that has been begun is returned whatever pick it came from.
    """
    with transaction.atomic():
        locks.student(student_id)
        past = past_of(student_id, now)
        if (last := _in_hand(past)) and (
            last.origin == pick.origin or (resume and last.outcome == Outcome.OPEN)
        ):
            return own_attempt(student_id, last.id)
        return _issue(student_id, past, pick, pick.origin, now)


def move_on(left: Attempt, now: datetime, *, alike: bool = False) -> int:
    """Return the id of the next problem of the pick or, if `alike`, of the same scenario."""
    with transaction.atomic():
        locks.student(left.student_id)
        past = past_of(left.student_id, now)
        picked = Pick.of(left)
        then = Pick() if _has_run_its_course(picked, left, past) else picked
        wanted = Pick(scenario=left.scenario) if alike else then
        # An untouched problem is reused, which makes a double click issue one.
        last = _in_hand(past)
        untouched = last and last.outcome == Outcome.NEW and last.id != left.pk
        if (
            last
            and untouched
            and last.origin == then.origin
            and wanted.scenario in ("", last.scenario)
        ):
            return last.id
        return _issue(left.student_id, past, wanted, then.origin, now).pk


def _in_hand(past: list[Past]) -> Past | None:
    unfinished = past and past[-1].outcome in (Outcome.NEW, Outcome.OPEN)
    return past[-1] if unfinished and past[-1].origin.startswith(ORIGIN) else None


def _has_run_its_course(pick: Pick, left: Attempt, past: list[Past]) -> bool:
    """One scenario lasts one problem. Any other pick lasts until it has led to mastery."""
    if pick.scenario or not pick:
        return True
    earlier = (attempt for attempt in reversed(past) if attempt.id < left.pk)
    before_the_pick = dropwhile(lambda attempt: attempt.origin == left.origin, earlier)
    skills = {skill_of(scenario) for scenario in pick.scenarios()}
    return skills <= mastered_skills(past) and not skills <= mastered_skills(before_the_pick)


def _issue(student_id: int, past: list[Past], pick: Pick, origin: str, now: datetime) -> Attempt:
    limits.count_problem(student_id, len(past))
    if pool := pick.scenarios() if pick else []:
        scenario = freshest_first(pool, past)[0]
        plan = Plan(fresh_variant(scenario), Support.ON_REQUEST, "You asked for one like this.")
    else:
        plan = plan_next(past, now)
    tries = (
        _TRIES_AT_A_CHOICE if plan.variant.question.answer_format is AnswerFormat.CHOICE else None
    )
    note = " ".join([*_news(past), plan.reason])
    return issue(student_id, plan.variant, Policy(tries, plan.support), now, origin, note)


def _news(past: list[Past]) -> list[str]:
    """Tell of the mastery that the last problem brought."""
    if not (past and past[-1].first_try):
        return []
    gained = mastered_skills(past) - mastered_skills(past[:-1])
    return [f"You have mastered “{SKILLS[skill].name}”." for skill in SKILLS if skill in gained]
