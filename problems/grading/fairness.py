"""The fair-variant check: no wrong method may be marked correct."""

from collections.abc import Iterable, Iterator
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP
from fractions import Fraction

from problems.grading.misconceptions import Method, is_exempt
from problems.grading.verdicts import fits, is_within_reach
from problems.model.table import Query
from problems.notation import formatting
from problems.notation.parse import AnswerFormat, Reading, read


def passing_methods(
    query: Query, methods: Iterable[Method], coincides: tuple[str, ...] = ()
) -> list[str]:
    """Return the wrong methods that would be marked correct and have no excuse."""
    suspects = [
        method
        for method in methods
        if is_within_reach(method.value, query.value)
        and not (method.slug in coincides and method.value == query.value)
        and not is_exempt(method.slug, query)
    ]
    return [method.slug for method in passing(suspects, query.value, query.answer_format)]


def passing(methods: Iterable[Method], key: Fraction, answer_format: AnswerFormat) -> list[Method]:
    """Return the methods that would be marked correct, written exactly or rounded."""
    return [
        method
        for method in methods
        if is_within_reach(method.value, key)
        and any(fits(reading, key, answer_format) for reading in _as_written(method.value))
    ]


def _as_written(value: Fraction) -> Iterator[Reading]:
    yield Reading(value)
    written = {
        formatting.significant(value, digits, rounding)
        for digits in (2, 3)
        for rounding in (ROUND_HALF_UP, ROUND_HALF_DOWN)
    }
    for number in written:
        # Trailing zeros count as digits, and 0.4 may be written 0.40.
        yield read(
            f"{number:.{max(len(number.normalize().as_tuple().digits), 2) - 1}e}",
            AnswerFormat.AMOUNT,
        )
    if formatting.is_short(value):
        yield read(formatting.decimal(value).replace(",", ""), AnswerFormat.AMOUNT)
