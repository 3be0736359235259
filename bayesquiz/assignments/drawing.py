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
from problems.languages import language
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


def samples(scenario_id: str, source: str) -> list[Question]:
    return _samples(scenario_id, source, "" if source else language())


@lru_cache(maxsize=512)
def _samples(scenario_id: str, source: str, language: str) -> list[Question]:
    scenario = scenario_of(Item(scenario=scenario_id, source=source))
    return [question_for(generate(scenario, seed)) for seed in range(8)]


def _of_item(item: Item, variant: Variant) -> Variant:
    return variant.parts[item.part] if item.part else variant


def variant_for(
    assignment: Assignment, item: Item, last_key: str = "", seen: Sequence[Question] = ()
) -> Variant:
    """Prefer a draw on which no wrong method passes, and whose key is not the last one's.

    Its question is the item's own part, on which no key in `seen` earns anything. Ask
    `has_unseen_variant` first.
    """
    pool, drawn = pool_of(assignment, item), []
    # Where a wrong method passes by the scenario's nature, drawing again would not help.
    hopeless = not assignment.is_mastery and all(
        question.parts[item.part or 0].is_guessable()
        for question in samples(item.scenario, item.source)
    )
    for _draw in range(_DRAWS_FOR_A_TELLING_VARIANT):
        variant = _of_item(item, fresh_variant(random.choice(pool)))
        if _is_of_no_use(assignment, variant.question, seen):
            continue
        faults = variant.question.key == last_key, not hopeless and variant.question.is_guessable()
        has_few_keys = variant.question.has_one_try or variant.question.needs_marking
        if has_few_keys or not any(faults):  # ruling a key out would narrow the choice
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
            variant = _of_item(item, Variant(seed, question, skill_of(scenario)))
            if not _is_of_no_use(assignment, variant.question, seen):
                yield variant


def _is_of_no_use(assignment: Assignment, question: Question, seen: Sequence[Question]) -> bool:
    """In a mastery set one item takes the whole story, less any explanation."""
    if not assignment.is_mastery:
        return is_spoilt(question, seen)
    return any(is_spoilt(part, seen) for part in question.parts if not part.needs_marking)


def is_spoilt(question: Question, seen: Sequence[Question]) -> bool:
    return any(
        worth_of_copying(earlier, question) is not Verdict.INCORRECT
        for earlier in seen
        if earlier.problem.scenario == question.problem.scenario
        and earlier.position == question.position
    )
