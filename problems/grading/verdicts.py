"""Verdicts. The rules and their reasons are in docs/grading.md."""

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from problems.grading.fairness import is_exempt
from problems.grading.methods import Method, wrong_methods
from problems.grading.misconceptions import MISTAKES, ask_about
from problems.grading.tolerance import figure_fits, fits, is_cut_short, is_rounded, within_bands
from problems.model import Model, in_common
from problems.model.phrases import Wording, storyless
from problems.notation import formatting
from problems.notation.expressions import UnreadableError
from problems.notation.parse import AnswerFormat, Reading, read_answer


class Verdict(StrEnum):
    CORRECT = "correct"
    CLOSE = "close"
    INCORRECT = "incorrect"
    UNREADABLE = "unreadable"


class Grade(NamedTuple):
    verdict: Verdict
    value: Fraction | None
    message: str
    methods: tuple[str, ...] = ()


RIGHT = "That is right."
NO_MATCH = "That is not the answer, and it matches no common mistake."
_MORE_DIGITS = "Give a fraction, or more digits."
_TOO_ROUND = f"That is rounded too far. {_MORE_DIGITS}"


def grade(model: Model, text: str, wording: Wording | None = None) -> Grade:
    """Grade a typed answer to the model's question."""
    return judge(
        text,
        model.key,
        model.question.answer_format,
        methods=lambda: wrong_methods(model),
        wording=lambda: wording or storyless(model.hypotheses),
        rounded_early=_rounded_early(model),
        is_excused=lambda slug: is_exempt(slug, model),
    )


def judge(
    text: str,
    key: Fraction,
    answer_format: AnswerFormat,
    *,
    methods: Callable[[], Iterable[Method]],
    wording: Callable[[], Wording],
    rounded_early: Iterable[tuple[int, Fraction]] = (),
    is_excused: Callable[[str], bool] = lambda slug: False,
) -> Grade:
    """Apply the rules in order. The keyword arguments are worked out only when needed."""
    try:
        reading = read_answer(text, answer_format)
    except UnreadableError as error:
        return Grade(Verdict.UNREADABLE, None, str(error))
    value = reading.value
    if fits(reading, key, answer_format):
        return Grade(Verdict.CORRECT, value, RIGHT)
    if figure_fits(reading, key, answer_format):
        # Variants are drawn to be fair to decimals, so a wrong method may share "1 in 13".
        if any(
            _points_to(reading, method.value, answer_format)
            and method.value != key
            and not is_excused(method.slug)
            for method in methods()
        ):
            return Grade(Verdict.CLOSE, value, _TOO_ROUND)
        return Grade(Verdict.CORRECT, value, RIGHT)
    exact_only = answer_format is AnswerFormat.COUNT
    bare_one = value == 1 and reading.digits == 1
    if not exact_only and not bare_one and is_rounded(reading, key):
        return Grade(Verdict.CLOSE, value, _TOO_ROUND)
    if matches := [
        method for method in methods() if _points_to(reading, method.value, answer_format)
    ]:
        return _diagnosis(value, answer_format, matches, wording())
    if not exact_only and (cause := _near_miss(reading, key, answer_format, rounded_early)):
        return Grade(Verdict.CLOSE, value, cause)
    if exact_only and 0 < value < 1:
        message = f"That is a rate. This step asks how many {wording().cases}."
        return Grade(Verdict.INCORRECT, value, message)
    if exact_only and value.denominator != 1:
        message = "This count comes out whole. Did you round a fraction before multiplying?"
        return Grade(Verdict.INCORRECT, value, message)
    return Grade(Verdict.INCORRECT, value, NO_MATCH)


def _points_to(reading: Reading, target: Fraction, answer_format: AnswerFormat) -> bool:
    return fits(reading, target, answer_format) or figure_fits(reading, target, answer_format)


def _diagnosis(
    value: Fraction, answer_format: AnswerFormat, matches: list[Method], wording: Wording
) -> Grade:
    slugs = tuple(dict.fromkeys(method.slug for method in matches))
    shown = (
        formatting.percent(value)
        if answer_format is AnswerFormat.PROBABILITY
        else formatting.decimal(value)
    )
    message = ask_about(slugs[0], wording, matches[0].hypothesis, shown)
    if others := [MISTAKES[slug].title.lower() for slug in slugs[1:]]:
        message += f" The same number also comes from {' or from '.join(others)}."
    return Grade(Verdict.INCORRECT, value, message, slugs)


def _near_miss(
    reading: Reading,
    key: Fraction,
    answer_format: AnswerFormat,
    rounded_early: Iterable[tuple[int, Fraction]],
) -> str:
    if figure_fits(reading, key, answer_format, least_digits=1):
        return _TOO_ROUND
    if is_cut_short(reading, key):
        return f"That looks cut short, not rounded. {_MORE_DIGITS}"
    for places, result in rounded_early:
        if fits(reading, result, answer_format):
            return (
                f"Did you round to {places} decimal places along the way? "
                "Keep every digit until the end."
            )
    if within_bands(reading.value, key, answer_format, bands=4):
        return "That is near, but further off than rounding explains. Check the arithmetic."
    return ""


def _rounded_early(model: Model) -> Iterator[tuple[int, Fraction]]:
    """Yield the answers that follow from rounding the joint probabilities first."""
    tops, bottom = in_common(model.joints)
    for places in (2, 3, 4):
        scale = 10**places
        counts = [(2 * scale * top + bottom) // (2 * bottom) for top in tops]
        result = model.question.answer_in(counts, scale)
        # Rounding a whole group away to nothing is not a near miss.
        if result and (result != 1 or model.question.answer_format is AnswerFormat.ODDS):
            yield places, result
