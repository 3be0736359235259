"""Arithmetic as data. Typed answers, scenario formulas and hint steps all use these trees."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

from problems.messages import Message, define
from problems.notation import conventions, digits
from problems.numerals import local

MAX_BITS = 4000
TOO_LARGE = define("unreadable.too-large", "That holds a power or a number too large to be meant.")
_BROKEN_POWER = define("unreadable.broken-power", "A power must be a whole number.")
UNKNOWN_NAME = define("unreadable.unknown-name", "“{name}” is not a number.")
DIVIDES_BY_ZERO = define("unreadable.divides-by-zero", "That divides by zero.")


class UnreadableError(ValueError):
    """The text has no single usable value. The message names the cause, for whoever typed it."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message


@dataclass(frozen=True, slots=True)
class Number:
    value: Fraction
    text: str
    """In the plain spelling, whatever the language."""


@dataclass(frozen=True, slots=True)
class Name:
    """A scenario's parameter, an earlier step, or a symbol such as P(H)."""

    text: str


@dataclass(frozen=True, slots=True)
class Operation:
    sign: str
    left: "Expression"
    right: "Expression"


Expression = Number | Name | Operation


def number(value: Fraction | int) -> Number:
    return Number(Fraction(value), digits.plain(Fraction(value)))


ONE = number(1)


def as_fraction(value: Fraction) -> Expression:
    """Return the value as a numerator over a denominator, or as a whole number."""
    if value.denominator == 1:
        return number(value)
    # No thousands marks: 1/1,097 could not be typed back without being ambiguous.
    numerator, denominator = (
        Number(Fraction(n), digits.exact(Fraction(n))) for n in value.as_integer_ratio()
    )
    return Operation("/", numerator, denominator)


def as_decimal(value: Fraction) -> Expression:
    """Return the value as a decimal if it has one."""
    return number(value) if digits.terminates(value) else as_fraction(value)


def total(terms: Iterable[Expression]) -> Expression:
    return reduce(lambda left, right: Operation("+", left, right), terms)


def product(*factors: Expression) -> Expression:
    return reduce(lambda left, right: Operation("×", left, right), factors)


def minus(whole: Expression, *parts: Expression) -> Expression:
    return reduce(lambda left, right: Operation("−", left, right), parts, whole)


def over(numerator: Expression, denominator: Expression) -> Expression:
    return Operation("/", numerator, denominator)


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator != 1:
        raise UnreadableError(_BROKEN_POWER())
    if _bits(base) * abs(exponent.numerator) > MAX_BITS:
        raise UnreadableError(TOO_LARGE())
    return base**exponent.numerator


_APPLY: dict[str, Callable[[Fraction, Fraction], Fraction]] = {
    "+": operator.add,
    "−": operator.sub,
    "×": operator.mul,
    "/": operator.truediv,
    ":": operator.truediv,
    "^": _power,
}


def evaluate(expression: Expression, values: Mapping[str, Fraction]) -> Fraction:
    """Return the exact value, looking names up in `values`."""
    if isinstance(expression, Number):
        return expression.value
    if isinstance(expression, Name):
        if expression.text not in values:
            raise UnreadableError(UNKNOWN_NAME(name=expression.text))
        return values[expression.text]
    left, right = evaluate(expression.left, values), evaluate(expression.right, values)
    try:
        result = _APPLY[expression.sign](left, right)
    except ZeroDivisionError:
        raise UnreadableError(DIVIDES_BY_ZERO()) from None
    if _bits(result) > MAX_BITS:
        raise UnreadableError(TOO_LARGE())
    return result


def names(expression: Expression) -> Iterator[str]:
    if isinstance(expression, Name):
        yield expression.text
    elif isinstance(expression, Operation):
        yield from names(expression.left)
        yield from names(expression.right)


def substitute(expression: Expression, parts: Mapping[str, Expression]) -> Expression:
    """Return the expression with every name replaced."""
    if isinstance(expression, Operation):
        left, right = substitute(expression.left, parts), substitute(expression.right, parts)
        return Operation(expression.sign, left, right)
    return parts[expression.text] if isinstance(expression, Name) else expression


_BINDING = {":": 0, "+": 1, "−": 1, "×": 2, "/": 2, "^": 3}


def bracketed(parent: Operation) -> tuple[bool, bool]:
    """Return whether the left and right operands need brackets when written on one line."""
    own = _BINDING[parent.sign]
    left, right = (
        _BINDING[side.sign] if isinstance(side, Operation) else 4
        for side in (parent.left, parent.right)
    )
    is_percentage = isinstance(parent.left, Number) and parent.left.text.endswith("%")
    return (
        left < own
        or (left == own and parent.sign in "/^")
        or (is_percentage and parent.sign == "^"),
        right < own or (right == own and parent.sign in "−/:"),
    )


def signed_terms(expression: Expression, lead: str) -> Iterator[tuple[str, Expression]]:
    """Yield each term of a sum after its sign, which for the first is `lead`."""
    if isinstance(expression, Operation) and expression.sign == "+":
        yield from signed_terms(expression.left, lead)
        yield from signed_terms(expression.right, "+")
    else:
        yield lead, expression


def as_text(expression: Expression) -> str:
    """Return it on one line, for a person."""
    return _on_one_line(expression, shown).replace(" × ", f" {conventions.sign('×')} ")


def as_plain_text(expression: Expression) -> str:
    """Return it on one line, to be stored or read by a program."""
    return _on_one_line(expression, operator.attrgetter("text"))


def shown(leaf: Number | Name) -> str:
    return local(leaf.text) if isinstance(leaf, Number) else conventions.symbol(leaf.text)


def _on_one_line(expression: Expression, write: Callable[[Number | Name], str]) -> str:
    if not isinstance(expression, Operation):
        return write(expression)
    sides = zip((expression.left, expression.right), bracketed(expression), strict=True)
    left, right = (
        f"({_on_one_line(side, write)})" if wrap else _on_one_line(side, write)
        for side, wrap in sides
    )
    gap = "" if expression.sign in "/^:" else " "
    return f"{left}{gap}{expression.sign}{gap}{right}"


@dataclass(frozen=True, slots=True)
class Equation:
    """A line of working: equal sides, and perhaps a rounded value at the end."""

    sides: tuple[Expression, ...]
    roughly: str = ""
    """As a person reads it."""

    def __str__(self) -> str:
        line = " = ".join(map(as_text, self.sides))
        return f"{line} ≈ {self.roughly}" if self.roughly else line


def equation(*sides: Expression, roughly: str = "") -> Equation:
    """Return the equation without any side that only repeats an earlier one."""
    return Equation(
        tuple({as_plain_text(side).replace(",", ""): side for side in sides}.values()), roughly
    )
