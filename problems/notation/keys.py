"""How a numeric key is shown."""

from dataclasses import replace
from decimal import ROUND_DOWN
from fractions import Fraction

from problems.notation import digits
from problems.notation.expressions import (
    Equation,
    Expression,
    Number,
    Operation,
    as_fraction,
    equation,
    number,
)
from problems.notation.parse import AnswerFormat, in_short_digits, is_shown_exactly
from problems.numerals import local

_SHOWN_DIGITS = 6


def written(key: Fraction | bool, is_exact: bool = True) -> str:
    """Return the key for programs: "3/11", "yes", or a long decimal if it is irrational."""
    if isinstance(key, bool):
        return "yes" if key else "no"
    return digits.exact(key) if is_exact else digits.irrational(key)


def ending_in(
    key: Fraction, answer_format: AnswerFormat, *working: Expression, is_exact: bool = True
) -> Equation:
    """Return the working, carried on to the exact key and then to a decimal or percentage."""
    exact: Expression
    short = in_short_digits(key, answer_format)
    if answer_format is AnswerFormat.COUNT:
        return equation(*map(_without_commas, [*working, number(key)]))
    if not is_exact:
        lead = working or [Number(key, f"{digits.significant(key, _SHOWN_DIGITS, ROUND_DOWN):f}…")]
        return equation(*map(_without_commas, lead), roughly=local(short.replace(",", "")))
    if answer_format is AnswerFormat.AMOUNT and digits.significant(key, _SHOWN_DIGITS) == key:
        return equation(*map(_without_commas, [*working, number(key)]))  # 26.8, and not 134/5.
    if answer_format is AnswerFormat.ODDS:
        exact = Operation(":", number(key.numerator), number(key.denominator))
    else:
        exact = as_fraction(key)
    is_plain = is_shown_exactly(key, answer_format)
    sides = [*working, exact, *([Number(key, short)] if is_plain else [])]
    roughly = "" if is_plain else local(short.replace(",", ""))
    return equation(*map(_without_commas, sides), roughly=roughly)


def _without_commas(expression: Expression) -> Expression:
    """Typed back as it is shown, a key must not be ambiguous, as 1/1,097 would be."""
    if isinstance(expression, Operation):
        sides = map(_without_commas, (expression.left, expression.right))
        return Operation(expression.sign, *sides)
    return replace(expression, text=expression.text.replace(",", ""))
