import secrets
from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from django.dispatch import receiver

from bayesquiz.accounts.students import guest_adopted
from bayesquiz.attempts.models import Attempt, Policy, Support
from bayesquiz.attempts.state import AttemptState
from problems.curriculum import skill_of
from problems.languages import speaking
from problems.questions import question_for
from problems.questions.base import Question
from problems.scenario.generation import generate
from problems.scenario.schema import Scenario


class Variant(NamedTuple):
    seed: int
    question: Question
    skill: str

    @property
    def parts(self) -> list["Variant"]:
        return [self._replace(question=part) for part in self.question.parts]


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
    first_part: Attempt | None = None,
    twin_of: int | None = None,
) -> Attempt:
    """Store the problem, or one part of it, as it will be shown.

    Give each further part of a draw the attempt that was issued first.
    """
    with speaking(variant.question.problem.language):
        question = variant.question.taking(policy.approach)
        steps = question.steps_record() if policy.support == Support.STEPS else None
    problem = question.problem
    attempt = Attempt(
        student_id=student_id,
        issued_at=now,
        assignment_id=assignment_id,
        pick=dict(pick or {}),
        reasons=list(reasons),
        twin_of=twin_of,
        scenario=problem.scenario,
        family=problem.family,
        level=problem.level,
        skill=variant.skill,
        guessable=question.is_guessable(),
        is_choice=question.has_one_try,
        needs_marking=question.needs_marking,
        part=question.position,
        first_part=first_part,
        seed=variant.seed,
        snapshot=problem.snapshot(),
        steps=steps,
        **policy_columns(policy),
    )
    attempt.question = question
    attempt.save()
    if question.letter and not first_part:
        attempt.first_part_id = attempt.pk
        Attempt.objects.filter(pk=attempt.pk).update(first_part=attempt)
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
