import secrets
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from django.dispatch import receiver

from bayesquiz.accounts.students import guest_adopted
from bayesquiz.attempts.models import Attempt
from bayesquiz.attempts.policy import Policy
from bayesquiz.attempts.state import AttemptState
from problems.questions import question_for
from problems.questions.base import Question
from problems.scenario.generation import generate
from problems.scenario.schema import Scenario
from problems.skills import skill_of


class Variant(NamedTuple):
    seed: int
    question: Question
    skill: str


def fresh_variant(scenario: Scenario) -> Variant:
    """Draw a problem from a seed that nobody can guess."""
    seed = secrets.randbits(63)
    return Variant(seed, question_for(generate(scenario, seed)), skill_of(scenario))


def policy_columns(policy: Policy) -> dict[str, Any]:
    return {name: getattr(policy, name) for name in Policy.__match_args__}


def issue(
    student_id: int,
    variant: Variant,
    policy: Policy,
    now: datetime,
    origin: str = "",
    note: str = "",
) -> Attempt:
    """Store the problem as it will be shown."""
    problem = variant.question.problem
    attempt = Attempt(
        student_id=student_id,
        issued_at=now,
        origin=origin,
        note=note,
        scenario=problem.scenario,
        family=problem.family,
        level=problem.level,
        skill=variant.skill,
        guessable=variant.question.is_guessable(),
        is_choice=bool(variant.question.choices),
        seed=variant.seed,
        snapshot=problem.snapshot(),
        **policy_columns(policy),
    )
    attempt.question = variant.question
    attempt.save()
    return attempt


def revise(revised: Iterable[tuple[AttemptState, str]]) -> None:
    """Store the policy under which each attempt has been replayed, and its note."""
    batches: dict[tuple[tuple[str, Any], ...], list[int]] = defaultdict(list)
    for work, note in revised:
        columns, stored = policy_columns(work.policy) | work.summary, vars(work.attempt)
        changed = [
            pair for pair in (columns | {"note": note}).items() if stored[pair[0]] != pair[1]
        ]
        if changed:
            batches[tuple(changed)].append(work.attempt.pk)
    for values, ids in batches.items():
        Attempt.objects.filter(pk__in=ids).update(**dict(values))


@receiver(guest_adopted)
def _hand_over(guest_id: int, user_id: int, **kwargs: Any) -> None:
    Attempt.objects.filter(student_id=guest_id).update(student_id=user_id)
