"""When a typed value counts as a target value. All comparisons are in whole numbers."""

from fractions import Fraction

from problems.notation.parse import AnswerFormat, Reading

# A band is 0.5% of the target and, for a probability, at most 5% of what it lacks of 1.
_BANDS_IN_TARGET, _BANDS_IN_REST = 200, 20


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


def is_within_reach(value: Fraction, target: Fraction) -> bool:
    """Two roundings to two digits span about 10%, so most values need no closer look."""
    numerator, denominator = target.as_integer_ratio()
    value_numerator, value_denominator = value.as_integer_ratio()
    ours, theirs = value_numerator * denominator, numerator * value_denominator
    return 8 * abs(ours - theirs) <= theirs


def band_width(target: Fraction, answer_format: AnswerFormat) -> Fraction:
    width = target / _BANDS_IN_TARGET
    return (
        width if answer_format is AnswerFormat.ODDS else min(width, (1 - target) / _BANDS_IN_REST)
    )


def within_bands(
    value: Fraction, target: Fraction, answer_format: AnswerFormat, bands: int = 1
) -> bool:
    """Return whether the gap is at most so many times `band_width`."""
    numerator, denominator = target.as_integer_ratio()
    value_numerator, value_denominator = value.as_integer_ratio()
    gap = abs(value_numerator * denominator - numerator * value_denominator)
    if _BANDS_IN_TARGET * gap > bands * numerator * value_denominator:
        return False
    return (
        answer_format is AnswerFormat.ODDS
        or _BANDS_IN_REST * gap <= bands * (denominator - numerator) * value_denominator
    )


def _shortfall(reading: Reading, target: Fraction) -> tuple[int, int]:
    """Return (target − value) in units of the last digit typed, as an integer ratio."""
    numerator, denominator = target.as_integer_ratio()
    value_numerator, value_denominator = reading.value.as_integer_ratio()
    gap, scale = (
        numerator * value_denominator - value_numerator * denominator,
        denominator * value_denominator,
    )
    shift: int = 10 ** abs(reading.power)
    return (gap * shift, scale) if reading.power < 0 else (gap, scale * shift)


def is_rounded(reading: Reading, target: Fraction) -> bool:
    gap, unit = _shortfall(reading, target)
    return reading.digits > 0 and 2 * abs(gap) <= unit


def is_cut_short(reading: Reading, target: Fraction) -> bool:
    gap, unit = _shortfall(reading, target)
    return reading.digits > 0 and 0 <= gap < unit
