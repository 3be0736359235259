"""The chances of one draw's outcomes, as whole-number weights."""

from collections.abc import Sequence
from fractions import Fraction
from math import comb
from typing import Any, NamedTuple

from problems.messages import Message, define
from problems.model import TooLargeError, limits
from problems.model.events import Outcome
from problems.model.limits import bits, check_bits, cost, spend
from problems.model.table import in_common
from problems.notation import formatting
from problems.notation.formatting import rough

Weights = dict[Outcome, int]

POISSON_DIGITS = 70
"""A Poisson count is cut off where its chances have fallen by this many powers of ten."""
FIGURES = {"chance": 1, "binomial": 2, "hypergeometric": 3, "poisson": 1}

_not_a_probability = define("model.draw-probability", "A chance of {value} is outside 0 to 1.")
_negative = define("model.draw-negative", "A weight or a mean of {value} is below 0.")
_not_whole = define("model.draw-not-whole", "A count of {value} is not a whole number from 0 up.")
_nothing = define("model.draw-nothing", "Every weight is 0, so nothing can be drawn.")
_no_rest = define("model.draw-no-rest", "The weights come to {total}, which leaves no rest of 1.")
_runs_out = define("model.draw-runs-out", "{draws} cannot be drawn from only {size}.")


class BadFigures(Exception):
    """They describe no draw. That is a fault only in a case that can happen."""

    def __init__(self, reason: Message) -> None:
        self.reason = reason


def _whole(value: Any) -> int:
    if value < 0 or value.denominator != 1:
        raise BadFigures(_not_whole(value=rough(value)))
    return int(value)


def _sides(chance: Any) -> tuple[int, int]:
    if not 0 <= chance <= 1:
        raise BadFigures(_not_a_probability(value=rough(chance)))
    return chance.numerator, chance.denominator - chance.numerator


def _trials(value: Any) -> int:
    if value > limits.MAX_TRIALS:
        raise TooLargeError(limits.too_many_trials(limit=formatting.whole(limits.MAX_TRIALS)))
    return _whole(value)


def _by_outcome(outcomes: Sequence[Outcome], weights: Sequence[int]) -> Weights:
    found: Weights = {}
    for outcome, weight in zip(outcomes, weights, strict=True):
        if weight:
            found[outcome] = found.get(outcome, 0) + weight
    return found


def pick(outcomes: Sequence[Outcome], figures: Sequence[Any]) -> Weights:
    """A figure of None shares in what is left of 1."""
    stated = [figure for figure in figures if figure is not None]
    check_bits(sum(map(bits, {figure.denominator for figure in stated})))
    spend(sum(map(cost, stated)) // 2)
    if min(stated, default=0) < 0:
        raise BadFigures(_negative(value=rough(min(stated))))
    if len(stated) < len(figures):
        if (total := Fraction(sum(stated))) > 1:
            raise BadFigures(_no_rest(total=rough(total)))
        rest = (1 - total) / (len(figures) - len(stated))
        figures = [rest if figure is None else figure for figure in figures]
    if not any(figures):
        raise BadFigures(_nothing())
    return _by_outcome(outcomes, in_common(figures)[0])


def bag(outcomes: Sequence[Outcome], figures: Sequence[Any], draws: int) -> Weights:
    if draws == 1:
        return pick(outcomes, figures)
    if None in figures:
        raise BadFigures(_not_whole(value="rest"))
    counts = [_whole(figure) for figure in figures]
    if sum(counts) < draws:
        raise BadFigures(_runs_out(draws=draws, size=sum(counts)))
    return _by_outcome(outcomes, counts)


def chance(probability: Any) -> Weights:
    return _by_outcome((True, False), _sides(probability))


def binomial(trials: Any, probability: Any) -> Weights:
    n, (hit, miss) = _trials(trials), _sides(probability)
    if not hit or not miss:
        return {n if hit else 0: 1}
    length = n * (hit + miss - 1).bit_length()
    check_bits(length)
    spend(n * (1 + length * (1 + bits(hit + miss) // 30) // 2_000))
    weights: Weights = {0: miss**n}
    for k in range(n):
        weights[k + 1] = weights[k] * ((n - k) * hit) // ((k + 1) * miss)
    return weights


def hypergeometric(draws: Any, marked: Any, others: Any) -> Weights:
    n, red, rest = _trials(draws), _whole(marked), _whole(others)
    if n > red + rest:
        raise BadFigures(_runs_out(draws=n, size=red + rest))
    length = min(red + rest, n * bits(red + rest))
    check_bits(length)
    spend(n * (1 + length * (1 + bits(red + rest) // 30) // 1_000))
    least = max(0, n - rest)
    weights: Weights = {least: comb(red, least) * comb(rest, n - least)}
    for k in range(least, min(n, red)):
        weights[k + 1] = weights[k] * ((red - k) * (n - k)) // ((k + 1) * (rest - n + k + 1))
    return weights


class Tail(NamedTuple):
    """How far into a Poisson count's tail a formula looks."""

    reach: int = 0
    """The largest count that it mentions."""
    growth: int = 1
    """The most by which it multiplies for each one more, as 2^count does by 2."""


def poisson(mean: Any, tail: Tail) -> Weights:
    """Return exact weights in the ratios mean^k / k!, as far as they could matter."""
    if mean < 0:
        raise BadFigures(_negative(value=rough(mean)))
    if mean > limits.MAX_POISSON_MEAN:
        raise TooLargeError(limits.mean_too_large(limit=limits.MAX_POISSON_MEAN))
    if not mean:
        return {0: 1}
    top, bottom = mean.as_integer_ratio()
    last, kept, fallen = max(int(mean * tail.growth), tail.reach), 10**POISSON_DIGITS, 1
    while fallen < kept:
        last += 1
        check_bits(last * bits(last * bottom))
        kept, fallen = kept * top * tail.growth, fallen * bottom * last
    spend(last * (2 + last * bits(last * bottom) * (1 + bits(mean) // 30) // 2_000))
    weights: Weights = {last: top**last}
    for k in range(last, 0, -1):
        weights[k - 1] = weights[k] * (k * bottom) // top
    return weights
