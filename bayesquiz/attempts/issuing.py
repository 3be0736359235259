import secrets
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from django.dispatch import receiver

from bayesquiz.accounts.students import guest_adopted
from bayesquiz.attempts.models import Attempt, Policy
from bayesquiz.attempts.state import AttemptState
from problems.curriculum import skill_of
from problems.questions import question_for
from problems.questions.base import Question
from problems.scenario.generation import generate
from problems.scenario.schema import Scenario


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
    *,
    assignment_id: int | None = None,
    pick: Mapping[str, str] | None = None,
    reasons: Iterable[tuple[str, str]] = (),
) -> Attempt:
    """Store the problem as it will be shown."""
    problem = variant.question.problem
    attempt = Attempt(
        student_id=student_id,
        issued_at=now,
        assignment_id=assignment_id,
        pick=dict(pick or {}),
        reasons=list(reasons),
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


def revise(revised: Iterable[AttemptState]) -> None:
    """Store the policy under which each attempt has been replayed."""
    batches: dict[tuple[tuple[str, Any], ...], list[int]] = defaultdict(list)
    for state in revised:
        columns, stored = policy_columns(state.policy) | state.summary, vars(state.attempt)
        changed = [pair for pair in columns.items() if stored[pair[0]] != pair[1]]
        if changed:
            batches[tuple(changed)].append(state.attempt.pk)
    for values, ids in batches.items():
        Attempt.objects.filter(pk__in=ids).update(**dict(values))


@receiver(guest_adopted)
def _hand_over(guest_id: int, user_id: int, **kwargs: Any) -> None:
    Attempt.objects.filter(student_id=guest_id).update(student_id=user_id)
