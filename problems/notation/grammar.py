"""The one grammar for typed answers and scenario formulas. Nothing is ever executed."""

import re
from fractions import Fraction
from functools import cache
from itertools import accumulate

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedInput, v_args

from problems.messages import Message, define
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
_NUMBER = re.compile(NUMBER)
UNIT_PLACES = {"": 0, "%": 2, "‰": 3}

UNCLEAR_DENOMINATOR = define(
    "unreadable.unclear-denominator",
    "It is unclear how much of that is below the division sign. Put one pair of brackets round "
    "the whole bottom, or write × before the bracket.",
)
TOO_DEEP = define("unreadable.too-deep", "That has brackets more than {limit} deep.")
_UNPAIRED_BRACKET = define("unreadable.unpaired-bracket", "A bracket there has no partner.")
STRAY_CHARACTER = define(
    "unreadable.stray-character", "“{character}” cannot be part of a number there."
)
_UNFINISHED = define("unreadable.unfinished", "That stops in the middle of a calculation.")
_NOT_A_NUMBER = define("unreadable.not-a-number", "“{text}” is not one number.")
NOT_ARITHMETIC = define("unreadable.not-arithmetic", "That is not one number or one calculation.")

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


def literal(text: str, unit: str = "") -> Number:
    """Return the number that digits stand for, with a per cent or per mille sign as `unit`."""
    if not _NUMBER.fullmatch(text):
        raise UnreadableError(_NOT_A_NUMBER(text=text[:MAX_LENGTH]))
    if len(text) > MAX_LENGTH or abs(int(text.partition("e")[2] or 0)) > MAX_EXPONENT:
        raise UnreadableError(TOO_LARGE())
    value = Fraction(text)
    return Number(value / 10 ** UNIT_PLACES[unit] if unit else value, text + unit)


class _OpenQuotient(Operation):
    """A division outside brackets, whose denominator a following bracket might be meant to join."""


@v_args(inline=True)
class _Builder(Transformer[Token, Expression]):
    def literal(self, token: Token) -> Expression:
        return literal(str(token))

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
            raise UnreadableError(UNCLEAR_DENOMINATOR())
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


def parse(text: str) -> Expression:
    """Return the tree for text that `normalise` has tidied and freed of commas."""
    depths = [0, *accumulate(1 if mark in "([" else -1 for mark in text if mark in "()[]")]
    if max(depths) > MAX_NESTING:
        raise UnreadableError(TOO_DEEP(limit=MAX_NESTING))
    if depths[-1] or min(depths) < 0:
        raise UnreadableError(_UNPAIRED_BRACKET())
    try:
        return _parser().parse(text)  # type: ignore[return-value]  # the builder's result
    except UnexpectedInput as error:
        raise UnreadableError(_cause(text, error)) from None


def _cause(text: str, error: UnexpectedInput) -> Message:
    if isinstance(error, UnexpectedCharacters) and error.char.isprintable():
        return STRAY_CHARACTER(character=error.char)
    if text.endswith(tuple("+-*/^:|")):
        return _UNFINISHED()
    return NOT_ARITHMETIC()
