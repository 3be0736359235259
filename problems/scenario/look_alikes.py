"""Prefer a draw on which wrong methods differ, so that a wrong answer points to just one."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from math import prod
from random import Random
from typing import TypeVar

from problems.grading.fairness import look_alikes
from problems.model import ImpossibleError
from problems.notation.expressions import UnreadableError
from problems.questions.base import Question
from problems.scenario.schema import Scenario

_MOST_REDRAWS, _TRIAL_DRAWS = 3, 6
_TRIES_FOR_A_DRAW = 4
_VARIANTS_TO_SPARE = 200
"""With fewer, being choosy would give neighbours the same numbers."""

Drawn = TypeVar("Drawn")
_Pairs = set[tuple[int, str, str]]


def clearest(
    scenario: Scenario,
    asked: Hashable,
    first: Drawn,
    draw: Callable[[Random], Drawn],
    questions: Callable[[Drawn], Sequence[Question]],
    random: Random,
) -> Drawn:
    """Return the first draw, or a later one with fewer methods that give the same number.

    `draw` must keep to what is `asked`, or else one answer would become commoner than another.
    """

    def alike(drawn: Drawn) -> _Pairs:
        return {
            (question.position, *pair)
            for question in questions(drawn)
            for pair in look_alikes(question.methods(), question.answer_format)
        }

    variants = prod(parameter.size for parameter in scenario.parameters.values())
    if variants < _VARIANTS_TO_SPARE or not (found := alike(first)):
        return first
    # Some agree on every draw, as the prior and the joint do when a likelihood is 1.
    key = f"look-alikes of {asked}"
    if key not in scenario.findings:
        scenario.findings[key] = _in_all(map(alike, _usable(draw, Random(0), _TRIAL_DRAWS)))
    unavoidable: _Pairs = scenario.findings[key]
    best, fewest = first, len(found - unavoidable)
    others = _usable(draw, random, _MOST_REDRAWS)
    while fewest and (other := next(others, None)):
        if (count := len(alike(other) - unavoidable)) < fewest:
            best, fewest = other, count
    return best


def _in_all(trials: Iterator[_Pairs]) -> _Pairs:
    common = next(trials, set())
    while common and (found := next(trials, None)) is not None:
        common &= found
    return common


def _usable(draw: Callable[[Random], Drawn], random: Random, count: int) -> Iterator[Drawn]:
    def tried() -> Iterator[Drawn]:
        for _ in range(count * _TRIES_FOR_A_DRAW):
            with suppress(ImpossibleError, UnreadableError):
                yield draw(random)

    return islice(tried(), count)
