"""Exact numbers in the plain spelling, for what is stored, compared or read by a program."""

from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

_LONGEST_DECIMAL = 200
_LONGEST_SHOWN_EXACTLY = 6
_IRRATIONAL_DIGITS = 15


def exact(value: Fraction) -> str:
    """Return "3/11", or "2" for a whole number."""
    # Unlike int, Decimal prints any number of digits.
    numerator = str(Decimal(value.numerator))
    return numerator if value.denominator == 1 else f"{numerator}/{Decimal(value.denominator)}"


def irrational(value: Fraction) -> str:
    """Return a close approximation as a decimal, with only digits that are sure to be right."""
    number = significant(value, _IRRATIONAL_DIGITS)
    return f"{number:.{_IRRATIONAL_DIGITS - 1}e}" if abs(number.adjusted()) >= 12 else f"{number:f}"


def significant(value: Fraction, digits: int, rounding: str = ROUND_HALF_UP) -> Decimal:
    """Return the value to at most this many significant digits."""
    return Context(prec=digits, rounding=rounding).divide(value.numerator, value.denominator)


def terminates(value: Fraction) -> bool:
    """Return whether a decimal of reasonable length equals the value."""
    return pow(10, _LONGEST_DECIMAL // 4, value.denominator) == 0


def plain(value: Fraction) -> str:
    """Return the value exactly: as a decimal if it has one, or else as a fraction."""
    if value.denominator == 1:
        return f"{Decimal(value.numerator):,}"
    return f"{significant(value, _LONGEST_DECIMAL):,f}" if terminates(value) else exact(value)


def ungrouped(value: Fraction) -> str:
    return plain(value).replace(",", "")


def is_short(value: Fraction) -> bool:
    """Return whether `decimal` and `percent` show the value without rounding it."""
    return significant(value, _LONGEST_SHOWN_EXACTLY) == value


def _readable(value: Fraction) -> Decimal:
    if is_short(value):
        return significant(value, _LONGEST_SHOWN_EXACTLY)
    # Near-certainty gets the extra digits that keep it from reading as certainty.
    digits = 3
    while 0 < value < 1 and significant(value, digits) == 1 and digits < _LONGEST_DECIMAL:
        digits += 1
    return significant(value, digits)


def _written(number: Decimal) -> str:
    return f"{number:,f}" if abs(number.adjusted()) < 12 else f"{number:e}"


def decimal(value: Fraction) -> str:
    """Return a short decimal: exact if it can be, or else to three significant digits."""
    return _written(_readable(value))


def amount(value: Fraction) -> str:
    """Return `decimal`, but with every digit down to the hundredths, as money needs."""
    if abs(value) < 10 or is_short(value) or abs(value) >= 10**12:
        return decimal(value)
    return plain(round(value, 2))


def percent(value: Fraction) -> str:
    """Return `decimal` as a percentage."""
    return (
        _written(_readable(value).scaleb(2, Context(prec=_LONGEST_DECIMAL))) + "%"
        if value
        else "0%"
    )
