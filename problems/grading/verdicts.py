"""Verdicts. The rules and their reasons are in docs/grading.md."""

from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from problems.grading.misconceptions import Method, ask_about
from problems.grading.tolerance import figure_fits, fits, is_cut_short, is_rounded, within_bands
from problems.messages import Message, define
from problems.model.phrases import Wording
from problems.model.table import Query, in_common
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
    feedback: Message
    methods: tuple[str, ...] = ()

    @property
    def message(self) -> str:
        """The feedback in words."""
        return str(self.feedback)


CORRECT = define("right", "That is right.")()
_NO_MATCH = define("no-match", "That is not the answer, and it matches no common mistake.")()
_TOO_ROUND = define("too-round", "That is rounded too far. Give a fraction, or more digits.")()
_CUT_SHORT = define(
    "cut-short", "That looks cut short, not rounded. Give a fraction, or more digits."
)()
_NEAR = define(
    "near", "That is near, but further off than rounding explains. Check the arithmetic."
)()
_NOT_WHOLE = define(
    "count-not-whole", "This count comes out whole. Did you round a fraction before multiplying?"
)()
_rate_for_count = define("rate-for-count", "That is a rate. This step asks how many {cases}.")
_early_rounding = define(
    "rounded-early",
    "Did you round to {places} decimal places along the way? Keep every digit until the end.",
)
RIGHT, NO_MATCH = str(CORRECT), str(_NO_MATCH)  # OLD


def is_unexplained(feedback: Message) -> bool:
    """Return whether the answer was wrong in no way that we can name."""
    return feedback == _NO_MATCH


def grade(model, text, wording=None):  # OLD
    from problems.problem import Ask, Problem  # OLD
    from problems.questions import question_for  # OLD

    problem = Problem.bare(model, Ask(model.question.kind, model.question.of))  # OLD
    problem.wording = wording or problem.wording  # OLD
    return question_for(problem).grade(text)  # OLD


def judge(
    text: str,
    key: Fraction,
    answer_format: AnswerFormat,
    *,
    methods: Callable[[], Iterable[Method]],
    wording: Wording,
    rounded_early: Iterable[tuple[int, Fraction]] = (),
    is_excused: Callable[[str], bool] = lambda slug: False,
) -> Grade:
    """Apply the rules in order. Methods and early roundings are worked out only when needed."""
    try:
        reading = read_answer(text, answer_format)
    except UnreadableError as error:
        return Grade(Verdict.UNREADABLE, None, error.message)
    value = reading.value
    if fits(reading, key, answer_format):
        return Grade(Verdict.CORRECT, value, CORRECT)
    if figure_fits(reading, key, answer_format):
        # Variants are drawn to be fair to decimals, so a wrong method may share "1 in 13".
        if any(
            _points_to(reading, method.value, answer_format)
            and method.value != key
            and not is_excused(method.slug)
            for method in methods()
        ):
            return Grade(Verdict.CLOSE, value, _TOO_ROUND)
        return Grade(Verdict.CORRECT, value, CORRECT)
    exact_only = answer_format is AnswerFormat.COUNT
    bare_one = value == 1 and reading.digits == 1
    if not exact_only and not bare_one and is_rounded(reading, key):
        return Grade(Verdict.CLOSE, value, _TOO_ROUND)
    if matches := [
        method for method in methods() if _points_to(reading, method.value, answer_format)
    ]:
        return _diagnosis(value, answer_format, matches, wording)
    if not exact_only and (cause := _near_miss(reading, key, answer_format, rounded_early)):
        return Grade(Verdict.CLOSE, value, cause)
    if exact_only and 0 < value < 1:
        return Grade(Verdict.INCORRECT, value, _rate_for_count(cases=wording.cases))
    if exact_only and value.denominator != 1:
        return Grade(Verdict.INCORRECT, value, _NOT_WHOLE)
    return Grade(Verdict.INCORRECT, value, _NO_MATCH)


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
    message = ask_about(slugs, wording, matches[0].hypothesis, shown)
    return Grade(Verdict.INCORRECT, value, message, slugs)


def _near_miss(
    reading: Reading,
    key: Fraction,
    answer_format: AnswerFormat,
    rounded_early: Iterable[tuple[int, Fraction]],
) -> Message | None:
    if figure_fits(reading, key, answer_format, least_digits=1):
        return _TOO_ROUND
    if is_cut_short(reading, key):
        return _CUT_SHORT
    for places, result in rounded_early:
        if fits(reading, result, answer_format):
            return _early_rounding(places=places)
    return _NEAR if within_bands(reading.value, key, answer_format, bands=4) else None


def early_roundings(query: Query) -> Iterator[tuple[int, Fraction]]:
    """Yield the answers that follow from rounding the joint probabilities first."""
    numerators, denominator = in_common(query.model.joints)
    for places in (2, 3, 4):
        scale = 10**places
        counts = ((2 * scale * n + denominator) // (2 * denominator) for n in numerators)
        result = query.answer_from(tuple(Fraction(count, scale) for count in counts))
        # Rounding a whole group away to nothing is not a near miss.
        if result and (result != 1 or query.answer_format is AnswerFormat.ODDS):
            yield places, result
