"""The one grammar for typed answers and scenario formulas. Nothing is ever executed."""

from fractions import Fraction
from functools import cache
from itertools import accumulate

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedInput, v_args

from problems.notation.expressions import (
    TOO_LARGE,
    Expression,
    Name,
    Number,
    Operation,
    UnreadableError,
    number,
)

MAX_LENGTH = 200
MAX_NESTING = 20
MAX_EXPONENT = 999
NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?"
UNIT_PLACES = {"": 0, "%": 2, "‰": 3}

_GRAMMAR = rf"""
    ?start: sum | sum "|" sum -> divide | sum ":" sum -> ratio
    ?sum: term | sum "+" term -> add | sum "-" term -> subtract
    ?term: signed | term "*" signed -> multiply | quotient | term beside -> multiply_beside
    quotient: term "/" signed
    ?beside: group | group "^" signed -> power
    ?signed: raised | "-" signed -> negate | "+" signed
    ?raised: scaled | scaled "^" signed -> power
    ?scaled: atom | atom UNIT -> scale
    ?atom: NUMBER -> literal | NAME -> name | group
    group: "(" sum ")" | "[" sum "]"
    NUMBER: /{NUMBER}/
    NAME: /[a-z][a-z0-9_]*/
    UNIT: "%" | "‰"
    %ignore " "
"""


def digits_and_power(literal: str) -> tuple[int, int]:
    """Return a NUMBER as whole digits and a power of ten: "0.270" is (270, -3)."""
    mantissa, _, exponent = literal.partition("e")
    whole, _, decimals = mantissa.partition(".")
    power = int(exponent) if exponent else 0
    if abs(power) > MAX_EXPONENT:
        raise UnreadableError(TOO_LARGE)
    return int(whole + decimals), power - len(decimals)


def scaled(digits: int, power: int) -> Fraction:
    return Fraction(digits, 10**-power) if power < 0 else Fraction(digits * 10**power)


class _OpenQuotient(Operation):
    """A division outside brackets, whose bottom a following bracket might be meant to join."""


@v_args(inline=True)
class _Builder(Transformer[Token, Expression]):
    def literal(self, token: Token) -> Expression:
        return Number(scaled(*digits_and_power(token)), str(token))

    def name(self, token: Token) -> Expression:
        return Name(str(token))

    def scale(self, operand: Expression, unit: Token) -> Expression:
        divisor = 10 ** UNIT_PLACES[unit]
        if isinstance(operand, Number):
            return Number(operand.value / divisor, operand.text + unit)
        return Operation("/", operand, number(divisor))

    def group(self, inner: Expression) -> Expression:
        return self.divide(inner.left, inner.right) if isinstance(inner, _OpenQuotient) else inner

    def quotient(self, left: Expression, right: Expression) -> Expression:
        # Nobody means 1/(2(…)) by 1/2(…).
        simple = all(isinstance(side, Number) and side.text.isdigit() for side in (left, right))
        return self.divide(left, right) if simple else _OpenQuotient("/", left, right)

    def multiply_beside(self, left: Expression, right: Expression) -> Expression:
        if isinstance(left, _OpenQuotient):
            raise UnreadableError(
                "It is unclear how much of that is below the division sign. "
                "Put one pair of brackets round the whole bottom, or write × before the bracket."
            )
        return self.multiply(left, right)

    def negate(self, operand: Expression) -> Expression:
        return Operation("−", number(0), operand)

    def add(self, left: Expression, right: Expression) -> Expression:
        return Operation("+", left, right)

    def subtract(self, left: Expression, right: Expression) -> Expression:
        return Operation("−", left, right)

    def multiply(self, left: Expression, right: Expression) -> Expression:
        return Operation("×", left, right)

    def divide(self, left: Expression, right: Expression) -> Expression:
        return Operation("/", left, right)

    def ratio(self, left: Expression, right: Expression) -> Expression:
        return Operation(":", left, right)

    def power(self, left: Expression, right: Expression) -> Expression:
        return Operation("^", left, right)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", transformer=_Builder())


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise UnreadableError(f"That is longer than {MAX_LENGTH} characters.")


def parse(text: str) -> Expression:
    """Return the tree for text that `spelling` has tidied and freed of commas."""
    depths = [0, *accumulate(1 if mark in "([" else -1 for mark in text if mark in "()[]")]
    if max(depths) > MAX_NESTING:
        raise UnreadableError(f"That has brackets more than {MAX_NESTING} deep.")
    if depths[-1] or min(depths) < 0:
        raise UnreadableError("A bracket there has no partner.")
    try:
        return _parser().parse(text)  # type: ignore[return-value]  # the builder's result
    except UnexpectedInput as error:
        raise UnreadableError(_cause(text, error)) from None


def _cause(text: str, error: UnexpectedInput) -> str:
    if isinstance(error, UnexpectedCharacters) and error.char.isprintable():
        return f"“{error.char}” cannot be part of a number there."
    if text.endswith(tuple("+-*/^:|")):
        return "That stops in the middle of a calculation."
    return "That is not one number or one calculation."
