"""The fair-variant check: no wrong method may be marked correct, and two should not agree."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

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
    results: dict[int, Sequence[Decimal]] = {}

    def once(digits: int) -> Sequence[Decimal]:
        if digits not in results:
            results[digits] = carried(digits)
        return results[digits]

    def passes(value: Fraction) -> bool:
        if fits(exact := Reading(value), key, answer_format):
            return True
        written = list(_as_written(value))
        return any(fits(reading, key, answer_format) for reading in written) or any(
            comes_from(reading, key, answer_format, once) for reading in (*written, exact)
        )

    return [m for m in methods if is_within_reach(m.value, key) and passes(m.value)]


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
    three_digits = _ROUNDINGS[-1].divide
    values = sorted((three_digits(*m.value.as_integer_ratio()), m.slug) for m in methods)
    if answer_format is AnswerFormat.PROBABILITY:
        values = [pair for pair in values if pair[0] <= 1]
    found = set()
    for index, (low, slug) in enumerate(values):
        for high, other in values[index + 1 :]:
            if 200 * (high - low) > abs(high):
                break
            if slug != other:
                found.add((min(slug, other), max(slug, other)))
    return found
