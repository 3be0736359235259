"""A twin of a problem that ended unsolved: other numbers, another key, and full help."""

import secrets
from collections.abc import Iterator
from datetime import datetime

from django.db import transaction

from bayesquiz.accounts import limits
from bayesquiz.attempts.ending import offers_twin
from bayesquiz.attempts.history import past_of
from bayesquiz.attempts.issuing import Variant, fresh_variant, issue
from bayesquiz.attempts.models import Attempt, Outcome, Policy, Support
from bayesquiz.attempts.state import AttemptState
from bayesquiz.common import locks
from bayesquiz.practice.choosing import tries_at
from bayesquiz.practice.tutor import Reason, freshest_first, scenarios_for
from problems import bank
from problems.curriculum import skill_of
from problems.grading.verdicts import Verdict
from problems.questions.base import Question
from problems.scenario.examples import example_for, worth_of_copying
from problems.scenario.schema import Scenario

_DRAWS = 8


def twin_for(left: Attempt, scenario: Scenario | None, now: datetime) -> Attempt | None:
    """If one is on offer, return the twin in hand, or issue one of the scenario or its skill."""
    with transaction.atomic():
        locks.student(left.student_id)
        if not offers_twin(AttemptState.load(left), now):
            return None
        twins = Attempt.objects.filter(student=left.student_id, twin_of=left.pk)
        if in_hand := twins.filter(outcome__in=(Outcome.NEW, Outcome.OPEN)).first():
            return in_hand
        past = past_of(left.student_id, now)
        limits.count_problem(left.student_id, len(past))
        variant, reason = scenario and _with_other_numbers(left, scenario), Reason("twin")
        if not variant:
            pool = freshest_first(scenarios_for(left.skill), past)
            variant, reason = next(_other_stories(left, pool)), Reason("same-skill", left.skill)
        question = variant.question
        policy = Policy(
            tries_at(question),
            Support.STEPS if question.has_route else Support.ON_REQUEST,
            approach=left.route or left.approach,
        )
        return issue(
            left.student_id, variant, policy, now, pick=left.pick, reasons=[reason], twin_of=left.pk
        )


def _with_other_numbers(left: Attempt, scenario: Scenario) -> Variant | None:
    for _draw in range(0 if scenario.is_fixed else _DRAWS):
        seed = secrets.randbits(62)
        if not (twin := example_for(left.question, scenario, seed)):
            break
        if _has_another_key(twin, left.question):
            return Variant(seed, twin, skill_of(scenario))
    return None


def _has_another_key(twin: Question, question: Question) -> bool:
    return twin.key != question.key and worth_of_copying(twin, question) is Verdict.INCORRECT


def _other_stories(left: Attempt, pool: list[Scenario]) -> Iterator[Variant]:
    """The rest of the bank comes last, for a skill that has only the one story."""
    for scenario in (*pool, *bank.scenarios().values()):
        if scenario.id != left.scenario:
            variant = fresh_variant(scenario).parts[0]
            if _has_another_key(variant.question, left.question):
                yield variant
