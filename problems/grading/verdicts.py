"""Verdicts. The rules and their reasons are in docs/grading.md."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import ROUND_HALF_UP, Context, Decimal, localcontext
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from problems.grading.misconceptions import Method, diagnose
from problems.grading.rounding import WORKING, Carried, as_decimal, not_carried
from problems.messages import Message, define
from problems.model.table import Query, in_common
from problems.notation.expressions import UnreadableError
from problems.notation.parse import AnswerFormat, Reading, in_short, read_answer, read_yes_no
from problems.problem import Wording, storyless


class Verdict(StrEnum):
    CORRECT = "correct"
    CLOSE = "close"
    INCORRECT = "incorrect"
    UNREADABLE = "unreadable"
    PARTIAL = "partial"
    """Some of a tree's or table's cells are right, or a yes or no lacks its figures."""
    UNMARKED = "unmarked"
    """An explanation that waits for the teacher."""


class _NoCells(dict[str, Verdict]):
    """Keeps the grade of a single answer hashable, and unlike a mapping proxy can be pickled."""

    def __hash__(self) -> int:  # type: ignore[override]
        return 0


class Grade(NamedTuple):
    verdict: Verdict
    value: Fraction | None
    feedback: Message
    methods: tuple[str, ...] = ()
    share: Fraction | None = None
    """How much of the points is earned, where that is only part of them."""
    cells: Mapping[str, Verdict] = _NoCells()
    follows: bool = False
    """Whether it is right only given the student's own wrong answer to an earlier part."""

    @property
    def message(self) -> str:
        """The feedback in words."""
        return str(self.feedback)


CORRECT = define("right", "That is right.")()
_NO_MATCH = define("no-match", "That is not the answer, and it matches no common mistake.")()
_TOO_ROUND = define("too-round", "That is rounded too far. Give a fraction, or more digits.")()
_too_round_or_mistaken = define(
    "too-round-or-mistaken",
    "That is either rounded too far, or comes from a mistake. {mistake} "
    "If you only rounded, give a fraction, or more digits.",
)
_CUT_SHORT = define(
    "cut-short", "That looks cut short, not rounded. Give a fraction, or more digits."
)()
_NEAR = define(
    "near",
    "That is near, but not near enough. Check the arithmetic, and keep at least three "
    "significant digits along the way.",
)()
_TWO_DIGITS = define(
    "carried-two-digits",
    "Did you round to two significant digits along the way? Keep at least three until the end.",
)()
_NOT_WHOLE = define(
    "count-not-whole", "This count comes out whole. Did you round a fraction before multiplying?"
)()
_rate_for_count = define("rate-for-count", "That is a rate. This step asks how many {cases}.")
_RATE_FOR_NUMBER = define("rate-for-number", "That is a rate. The question asks how many.")()
_WRONG_SIGN = define("wrong-sign", "Check the sign. Is the amount above 0, or below it?")()
_WRONG_CHOICE = define(
    "wrong-yes-or-no", "That is not right. Work out the figures that decide it."
)()
_early_rounding = define(
    "rounded-early",
    "Did you round to {places} decimal places along the way? Keep every digit until the end.",
)


def is_unexplained(feedback: Message) -> bool:
    """Return whether the answer was wrong in no way that we can name."""
    return feedback == _NO_MATCH


def judge(
    text: str,
    key: Fraction,
    answer_format: AnswerFormat,
    *,
    methods: Callable[[], Iterable[Method]] = tuple,
    wording: Wording | None = None,
    rounded_early: Iterable[tuple[int, Fraction]] = (),
    carried: Carried = not_carried,
    is_excused: Callable[[str], bool] = lambda slug: False,
) -> Grade:
    """Apply the rules in order. Methods and roundings are worked out only when needed."""
    try:
        reading = read_answer(text, answer_format)
    except UnreadableError as error:
        return Grade(Verdict.UNREADABLE, None, error.message)
    value = reading.value
    if fits(reading, key, answer_format):
        return Grade(Verdict.CORRECT, value, CORRECT)
    is_carried = comes_from(reading, key, answer_format, carried)
    if is_carried and not reading.figure:
        return Grade(Verdict.CORRECT, value, CORRECT)
    if is_carried or figure_fits(reading, key, answer_format):
        # Variants are drawn to be fair to decimals, so a wrong method may share "1 in 13".
        if any(
            _points_to(reading, method.value, answer_format)
            and method.value != key
            and not (method.is_exempt or is_excused(method.slug))
            for method in methods()
        ):
            return Grade(Verdict.CLOSE, value, _TOO_ROUND)
        return Grade(Verdict.CORRECT, value, CORRECT)
    exact_only = answer_format is AnswerFormat.COUNT
    bare_one = value == 1 and reading.digits == 1
    if not exact_only and not bare_one and is_rounded(reading, key):
        # 0.7 may be 0.725 rounded, or just what a wrong method gives. Nobody can tell which.
        if matches := [method for method in methods() if method.value == value]:
            mistake = _diagnosis(value, answer_format, matches, wording).feedback
            return Grade(Verdict.CLOSE, value, _too_round_or_mistaken(mistake=mistake))
        return Grade(Verdict.CLOSE, value, _TOO_ROUND)
    if matches := [
        method
        for method in methods()
        if is_within_reach(value, method.value) and _points_to(reading, method.value, answer_format)
    ]:
        return _diagnosis(value, answer_format, matches, wording)
    if not exact_only and (
        cause := _near_miss(reading, key, answer_format, rounded_early, carried)
    ):
        return Grade(Verdict.CLOSE, value, cause)
    if (
        reading.digits == 1
        and not (exact_only or bare_one)
        and (matches := [m for m in methods() if _is_to_one_digit(reading, m.value)])
    ):
        return _diagnosis(value, answer_format, matches, wording)
    if answer_format is AnswerFormat.AMOUNT and fits(reading, -key, answer_format):
        return Grade(Verdict.INCORRECT, value, _WRONG_SIGN)
    if exact_only and 0 < value < 1:
        cause = _rate_for_count(cases=wording.cases) if wording else _RATE_FOR_NUMBER
        return Grade(Verdict.INCORRECT, value, cause)
    if exact_only and value.denominator != 1:
        return Grade(Verdict.INCORRECT, value, _NOT_WHOLE)
    return Grade(Verdict.INCORRECT, value, _NO_MATCH)


def judge_yes_no(text: str, key: bool) -> Grade:
    try:
        is_right = read_yes_no(text) == key
    except UnreadableError as error:
        return Grade(Verdict.UNREADABLE, None, error.message)
    if is_right:
        return Grade(Verdict.CORRECT, None, CORRECT)
    return Grade(Verdict.INCORRECT, None, _WRONG_CHOICE)


def _points_to(reading: Reading, target: Fraction, answer_format: AnswerFormat) -> bool:
    return fits(reading, target, answer_format) or figure_fits(reading, target, answer_format)


def _is_to_one_digit(reading: Reading, target: Fraction) -> bool:
    """0.1 is 0.06 to one place, but not to one significant digit."""
    return 20 * abs(target) >= 19 * Fraction(10) ** reading.power and is_rounded(reading, target)


def _diagnosis(
    value: Fraction, answer_format: AnswerFormat, matches: list[Method], wording: Wording | None
) -> Grade:
    # The likeliest gives this very number. Failing that, it is the commonest.
    matches = sorted(matches, key=lambda method: method.value != value)
    slugs = tuple(dict.fromkeys(method.slug for method in matches))
    shown = in_short(value, answer_format)
    message = diagnose(matches[0], wording or storyless(()), shown)
    return Grade(Verdict.INCORRECT, value, message, slugs)


def _near_miss(
    reading: Reading,
    key: Fraction,
    answer_format: AnswerFormat,
    rounded_early: Iterable[tuple[int, Fraction]],
    carried: Carried,
) -> Message | None:
    if figure_fits(reading, key, answer_format, least_digits=1):
        return _TOO_ROUND
    if comes_from(reading, key, answer_format, carried, digits=2):
        return _TWO_DIGITS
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
        if scale % denominator == 0:  # Rounding changes nothing from here on.
            return
        counts = ((2 * scale * n + denominator) // (2 * denominator) for n in numerators)
        result = query.answer_from(tuple(Fraction(count, scale) for count in counts))
        # Rounding a whole group away to nothing is not a near miss.
        if result and (result != 1 or query.answer_format is AnswerFormat.ODDS):
            yield places, result


# Tolerance: when a typed value counts as a target value. All comparisons are in whole numbers.

# A band is 0.5% of the target and, for a probability, at most 5% of what it lacks of 1.
_BANDS_IN_TARGET, _BANDS_IN_REST = 200, 20
_HALF, _LOST_IN_SUBTRACTING = Decimal("0.5"), Decimal("0.005")
_DIGITS_IF_EXACT = 20
_UNBOUNDED = (AnswerFormat.ODDS, AnswerFormat.AMOUNT)


def fits(reading: Reading, target: Fraction, answer_format: AnswerFormat) -> bool:
    """Return whether the reading is the target, allowing for honest rounding."""
    if not is_within_reach(reading.value, target):
        return False
    if answer_format is AnswerFormat.COUNT or (
        answer_format is AnswerFormat.PROBABILITY and reading.value.denominator == 1
    ):
        return reading.value == target
    return (
        within_bands(reading.value, target, answer_format)
        or (reading.digits >= 2 and is_rounded(reading, target))
        or (reading.digits >= 3 and is_cut_short(reading, target))
    )


def figure_fits(
    reading: Reading, target: Fraction, answer_format: AnswerFormat, least_digits: int = 2
) -> bool:
    """Return whether the 13 of "1 in 13", or the 0.66 of "0.66...", is the target's, shortened."""
    if (
        not reading.figure
        or answer_format is AnswerFormat.COUNT
        or not is_within_reach(reading.value, target)
    ):
        return False
    figure, is_inverse, goes_on = reading.figure
    if not target or (answer_format is AnswerFormat.PROBABILITY and 1 in (target, reading.value)):
        return False
    own = 1 / target if is_inverse else target
    return figure.digits >= least_digits and (
        is_rounded(figure, own) or ((goes_on or figure.digits >= 3) and is_cut_short(figure, own))
    )


def comes_from(
    reading: Reading, key: Fraction, answer_format: AnswerFormat, carried: Carried, digits: int = 3
) -> bool:
    """Return whether carrying so many digits along a route ends in this reading."""
    if (
        carried is not_carried
        or reading.digits == 1
        or answer_format is AnswerFormat.COUNT
        or not is_within_reach(reading.value, key, one_in=2)
        or (
            answer_format is AnswerFormat.PROBABILITY
            and 1 in (reading.value.denominator, key.denominator)
        )
    ):
        return False
    with localcontext(WORKING):
        value, target = as_decimal(reading.value), as_decimal(key)
        as_written = Context(prec=reading.digits or _DIGITS_IF_EXACT, rounding=ROUND_HALF_UP).plus
        value = as_written(value)
        slack = _HALF.scaleb(reading.power) if reading.digits else 0
        drift = _most_drift(abs(target), answer_format, digits)
        if abs(value - target) > drift + slack and not reading.figure:
            return False
        return any(
            as_written(result) == value
            or (reading.figure and figure_fits(reading, Fraction(result), answer_format))
            for result in carried(digits)
            if abs(result - target) <= drift
        )


def _most_drift(size: Decimal, answer_format: AnswerFormat, digits: int) -> Decimal:
    """No route is followed for a value that is further than this from the key.

    Products and quotients err by a share of their value. Taking a rounded value from 1 errs by
    a fixed amount, which counts for more in a small probability or in long odds.
    """
    lost = (1 + size) ** 2 / 1000 if answer_format is AnswerFormat.ODDS else _LOST_IN_SUBTRACTING
    if digits < 3:
        return min(size / 2, max(size / 8, 10 * lost))
    return min(size / 10, max(size / 50, lost))


def is_within_reach(value: Fraction, target: Fraction, one_in: int = 8) -> bool:
    """Two roundings to two digits span about 10%, so most values need no closer look."""
    numerator, denominator = target.as_integer_ratio()
    value_numerator, value_denominator = value.as_integer_ratio()
    ours, theirs = value_numerator * denominator, numerator * value_denominator
    return one_in * abs(ours - theirs) <= abs(theirs)


def band_width(target: Fraction, answer_format: AnswerFormat) -> Fraction:
    width = abs(target) / _BANDS_IN_TARGET
    return width if answer_format in _UNBOUNDED else min(width, (1 - target) / _BANDS_IN_REST)


def within_bands(
    value: Fraction, target: Fraction, answer_format: AnswerFormat, bands: int = 1
) -> bool:
    """Return whether the gap is at most so many times `band_width`."""
    numerator, denominator = target.as_integer_ratio()
    value_numerator, value_denominator = value.as_integer_ratio()
    gap = abs(value_numerator * denominator - numerator * value_denominator)
    if _BANDS_IN_TARGET * gap > bands * abs(numerator) * value_denominator:
        return False
    return (
        answer_format in _UNBOUNDED
        or _BANDS_IN_REST * gap <= bands * (denominator - numerator) * value_denominator
    )


def _shortfall(reading: Reading, target: Fraction) -> tuple[int, int]:
    """Return how much nearer 0 the value is, in units of its last digit, as an integer ratio."""
    numerator, denominator = target.as_integer_ratio()
    value_numerator, value_denominator = reading.value.as_integer_ratio()
    gap, scale = (
        numerator * value_denominator - value_numerator * denominator,
        denominator * value_denominator,
    )
    gap = -gap if value_numerator < 0 else gap
    shift: int = 10 ** abs(reading.power)
    return (gap * shift, scale) if reading.power < 0 else (gap, scale * shift)


def is_rounded(reading: Reading, target: Fraction) -> bool:
    gap, unit = _shortfall(reading, target)
    return reading.digits > 0 and 2 * abs(gap) <= unit


def is_cut_short(reading: Reading, target: Fraction) -> bool:
    gap, unit = _shortfall(reading, target)
    return reading.digits > 0 and 0 <= gap < unit
