"""Draw the problems that an item of a set stands for."""

import random
from collections.abc import Iterator, Sequence
from functools import lru_cache

from django.core.exceptions import PermissionDenied
from django.utils.translation import gettext as _

from bayesquiz.assignments.models import Assignment, Item
from bayesquiz.attempts.issuing import Variant, fresh_variant
from bayesquiz.practice.tutor import scenarios_for
from problems import bank
from problems.curriculum import skill_of
from problems.grading.verdicts import Verdict
from problems.questions import question_for
from problems.questions.base import Question
from problems.scenario.examples import worth_of_copying
from problems.scenario.generation import generate
from problems.scenario.loading import parse_scenario
from problems.scenario.schema import Scenario

_DRAWS_FOR_A_TELLING_VARIANT = 6

_parsed = lru_cache(maxsize=256)(parse_scenario)


def scenario_of(item: Item) -> Scenario:
    if item.source:
        return _parsed(item.source, id=item.scenario)
    if item.scenario not in bank.scenarios():
        raise PermissionDenied(_("This problem is no longer in the bank. Tell your teacher."))
    return bank.scenarios()[item.scenario]


def pool_of(assignment: Assignment, item: Item) -> Sequence[Scenario]:
    return scenarios_for(item.skill) if assignment.is_mastery else [scenario_of(item)]


@lru_cache(maxsize=256)
def samples(scenario_id: str, source: str) -> list[Question]:
    scenario = scenario_of(Item(scenario=scenario_id, source=source))
    return [question_for(generate(scenario, seed)) for seed in range(8)]


def variant_for(
    assignment: Assignment, item: Item, last_key: str = "", seen: Sequence[Question] = ()
) -> Variant:
    """Prefer a draw on which no wrong method passes, and whose key is not the last one's.

    No key in `seen` earns anything on it. Ask `has_unseen_variant` first.
    """
    pool, drawn = pool_of(assignment, item), []
    # Where a wrong method passes by the scenario's nature, drawing again would not help.
    hopeless = not assignment.is_mastery and all(
        question.is_guessable() for question in samples(item.scenario, item.source)
    )
    for _draw in range(_DRAWS_FOR_A_TELLING_VARIANT):
        variant = fresh_variant(random.choice(pool))
        if _is_spoilt(variant.question, seen):
            continue
        faults = variant.question.key == last_key, not hopeless and variant.question.is_guessable()
        if variant.question.choices or not any(faults):  # ruling a key out would narrow the choice
            return variant
        drawn.append((faults, variant))
    if drawn:
        return min(drawn, key=lambda pair: pair[0])[1]
    return random.choice(list(_unspoilt_samples(assignment, item, seen)))


def has_unseen_variant(assignment: Assignment, item: Item, seen: Sequence[Question]) -> bool:
    """A scenario with fixed numbers, or few, runs out of problems whose key is a secret."""
    return not seen or any(_unspoilt_samples(assignment, item, seen))


def _unspoilt_samples(
    assignment: Assignment, item: Item, seen: Sequence[Question]
) -> Iterator[Variant]:
    for scenario in pool_of(assignment, item):
        for seed, question in enumerate(samples(scenario.id, item.source)):
            if not _is_spoilt(question, seen):
                yield Variant(seed, question, skill_of(scenario))


def _is_spoilt(question: Question, seen: Sequence[Question]) -> bool:
    return any(
        worth_of_copying(earlier, question) is not Verdict.INCORRECT
        for earlier in seen
        if earlier.problem.scenario == question.problem.scenario
    )
