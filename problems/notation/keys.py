"""How a numeric key is shown."""

from dataclasses import replace
from fractions import Fraction

from problems.notation import formatting
from problems.notation.expressions import (
    Equation,
    Expression,
    Number,
    Operation,
    as_fraction,
    equation,
    number,
)
from problems.notation.parse import AnswerFormat


def ending_in(key: Fraction, answer_format: AnswerFormat, *working: Expression) -> Equation:
    """Return the working, carried on to the exact key and then to a decimal or percentage."""
    exact: Expression
    if answer_format is AnswerFormat.ODDS:
        exact = Operation(":", number(key.numerator), number(key.denominator))
        short = formatting.decimal(key)
    else:
        exact, short = as_fraction(key), formatting.percent(key)
    sides = [*working, exact, *([Number(key, short)] if formatting.is_short(key) else [])]
    roughly = "" if formatting.is_short(key) else short.replace(",", "")
    return equation(*map(_without_commas, sides), roughly=roughly)


def _without_commas(expression: Expression) -> Expression:
    """Typed back as it is shown, a key must not be ambiguous, as 1/1,097 would be."""
    if isinstance(expression, Operation):
        sides = map(_without_commas, (expression.left, expression.right))
        return Operation(expression.sign, *sides)
    return replace(expression, text=expression.text.replace(",", ""))
