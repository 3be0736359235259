"""The fair-variant check: no wrong method may be marked correct."""

from collections.abc import Iterable, Iterator
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP
from fractions import Fraction

from problems.grading.methods import Method, wrong_methods
from problems.grading.tolerance import fits, is_within_reach
from problems.model import Kind, Model
from problems.notation import formatting
from problems.notation.parse import AnswerFormat, Reading, read

_SMALL = Fraction(1, 20)


def passing_methods(
    model: Model, coincides: tuple[str, ...] = (), methods: Iterable[Method] = ()
) -> list[str]:
    """Return the wrong methods that would be marked correct and have no excuse."""
    suspects = [
        method
        for method in methods or wrong_methods(model)
        if is_within_reach(method.value, model.key)
        and not (method.slug in coincides and method.value == model.key)
        and not is_exempt(method.slug, model)
    ]
    return [method.slug for method in passing(suspects, model.key, model.question.answer_format)]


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
            f"{number:.{max(len(number.normalize().as_tuple().digits), 2) - 1}e}", AnswerFormat.ODDS
        )
    if formatting.is_short(value):
        yield read(formatting.decimal(value).replace(",", ""), AnswerFormat.ODDS)


def is_exempt(slug: str, model: Model) -> bool:
    """Return whether the method lands at or near the key by the nature of the problem."""
    of, kind = model.question.of, model.question.kind
    match slug:
        case "ignored-prior":
            return len(set(model.priors)) == 1
        case "unweighted-average":
            return kind is Kind.EVIDENCE and len(set(model.priors)) == 1
        case "swapped-error-rate":
            return kind is not Kind.EVIDENCE and model.likelihoods[1 - of] == Fraction(1, 2)
        case "unweighted-alternative" | "probability-times-ratio":
            return model.priors[of] < _SMALL
        case "odds-for-probability" | "probability-for-odds":
            return model.posteriors[of] < _SMALL
        case "prior-over-evidence":
            return model.likelihoods[of] > 1 - _SMALL
    return False
