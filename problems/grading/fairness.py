"""The fair-variant check: no wrong method may be marked correct, and two should not agree."""

from collections.abc import Iterable, Iterator
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import cache
from itertools import combinations

from problems.grading.misconceptions import Method, is_exempt
from problems.grading.rounding import Carried, not_carried
from problems.grading.verdicts import comes_from, fits, is_within_reach
from problems.model.table import Query
from problems.notation import formatting
from problems.notation.parse import AnswerFormat, Reading

_ROUNDINGS = [
    Context(prec=digits, rounding=rounding)
    for digits in (2, 3)
    for rounding in (ROUND_HALF_UP, ROUND_HALF_DOWN)
]


def passing_methods(
    query: Query,
    methods: Iterable[Method],
    coincides: tuple[str, ...] = (),
    carried: Carried = not_carried,
) -> list[str]:
    """Return the wrong methods that would be marked correct and have no excuse."""
    suspects = [
        method
        for method in methods
        if is_within_reach(method.value, query.value)
        and not (method.slug in coincides and method.value == query.value)
        and not is_exempt(method.slug, query)
    ]
    return [method.slug for method in passing(suspects, query.value, query.answer_format, carried)]


def passing(
    methods: Iterable[Method],
    key: Fraction,
    answer_format: AnswerFormat,
    carried: Carried = not_carried,
) -> list[Method]:
    """Return the methods that would be marked correct, written exactly or rounded."""
    near = [method for method in methods if is_within_reach(method.value, key)]
    results = cache(lambda digits: list(carried(digits))) if near else carried

    def passes(value: Fraction) -> bool:
        if fits(Reading(value), key, answer_format):
            return True
        readings = [Reading(value), *_as_written(value)]
        return any(fits(reading, key, answer_format) for reading in readings) or any(
            comes_from(reading, key, answer_format, results) for reading in readings
        )

    return [method for method in near if passes(method.value)]


def _as_written(value: Fraction) -> Iterator[Reading]:
    ratio = value.as_integer_ratio()
    for number in {rounding.divide(*ratio) for rounding in _ROUNDINGS}:
        yield _reading(number)
    if formatting.is_short(value):
        yield _reading(formatting.significant(value, 6))


def _reading(number: Decimal) -> Reading:
    """Trailing zeros count as digits, and 0.4 may be written 0.40."""
    digits = max(len(number.normalize().as_tuple().digits), 2)
    return Reading(Fraction(number), digits if number else 0, number.adjusted() - digits + 1)


def look_alikes(methods: Iterable[Method], answer_format: AnswerFormat) -> set[tuple[str, str]]:
    """Return the pairs of wrong methods that an answer of three digits could not tell apart."""
    is_bounded = answer_format is AnswerFormat.PROBABILITY
    three_digits = _ROUNDINGS[-1].divide
    values = sorted(
        (three_digits(*method.value.as_integer_ratio()), method.slug) for method in methods
    )
    return {
        (min(slug, other), max(slug, other))
        for (low, slug), (high, other) in combinations(values, 2)
        if 200 * (high - low) <= abs(high) and slug != other and not (is_bounded and high > 1)
    }
