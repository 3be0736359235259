"""Read the text of a single value: one number, one rate, one pair of odds or one calculation."""

import re
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from problems.notation import grammar, normalise, rewriting
from problems.notation.expressions import Operation, UnreadableError, evaluate

_LONE = re.compile(rf"({grammar.NUMBER})(?: ?\* ?10 ?\^ ?\(?([+-]?\d+)\)?)? ?([%‰]?)")
_SIMPLE_FRACTION = re.compile(r"(\d+)/([1-9]\d*)")
_DECIMAL_TO_ONE = re.compile(r"(\d*\.\d+) ?: ?1")
_WHOLE_TO_ONE = re.compile(r"(\d+) ?: ?1")
_ONE_IN = re.compile(r"1 ?(?:[|:]|/(?= ?\d*\.\d)) ?(\d*\.?\d+)")
_PER_POWER_OF_TEN = re.compile(r"(\d*\.?\d+) ?\| ?1(00+)")
_GOES_ON = re.compile(r"(?![1-9]\d{0,2},\d00\.)(\d*[.,]\d+) ?(?:\.\.+ ?([%‰]?)|([%‰]) ?\.\.+)")


class AnswerFormat(StrEnum):
    """What a question wants."""

    PROBABILITY = "probability"
    ODDS = "odds"
    COUNT = "count"
    CHOICE = "choice"


class Reading(NamedTuple):
    """A value and, for a lone decimal or percentage, how precisely it was written."""

    value: Fraction
    digits: int = 0
    """Significant digits; 0 for a fraction, an expression or a zero."""
    power: int = 0
    """The last digit's place, as a power of ten."""
    calculated: bool = False
    """Whether it is more than one number, one fraction or one pair of odds."""
    figure: "Figure | None" = None


class Figure(NamedTuple):
    """The one number in a text such as "1 in 13" or "0.66...", which may have been shortened."""

    reading: Reading
    is_inverse: bool = False
    goes_on: bool = False


def read_simple(text: str) -> Reading | None:
    if lone := _LONE.fullmatch(text):
        literal, exponent, unit = lone.groups()
        if exponent and "e" in literal:
            return None
        digits, power = grammar.digits_and_power(f"{literal}e{exponent}" if exponent else literal)
        return _lone(digits, power - grammar.UNIT_PLACES[unit])
    if fraction := _SIMPLE_FRACTION.fullmatch(text):
        return Reading(Fraction(int(fraction[1]), int(fraction[2])))
    return None


def read_value(text: str, answer_format: AnswerFormat) -> Reading:
    goes_on = _GOES_ON.fullmatch(text)
    if goes_on and (typed := read_simple("".join(goes_on.groups("")).replace(",", "."))):
        return typed._replace(figure=Figure(typed, goes_on=True))
    text = normalise.tidy(rewriting.without_ellipses(text))
    if not text:
        raise UnreadableError("A number is missing.")
    thousands, decimal = normalise.without_commas(text)
    first = _read_tidy(thousands, answer_format)
    if decimal == thousands or answer_format is AnswerFormat.COUNT:
        return first
    second = _read_tidy(decimal, answer_format)
    if first.value == second.value:
        return first
    inside = [
        r
        for r in (first, second)
        if r.value > 0 and (answer_format is AnswerFormat.ODDS or r.value < 1)
    ]
    if len(inside) == 2:
        options = f"{thousands} or {decimal}".replace("|", "in")
        raise UnreadableError(f"The comma can be read two ways. Type {options}, as you mean it.")
    return inside[0] if inside else min(first, second, key=lambda reading: abs(reading.value))


def _read_tidy(text: str, answer_format: AnswerFormat) -> Reading:
    if simple := read_simple(text):
        return simple
    if answer_format is AnswerFormat.ODDS and (to_one := _DECIMAL_TO_ONE.fullmatch(text)):
        return _read_tidy(to_one[1], answer_format)  # so that 3.8 to 1 may be rounded as 3.8 may
    tree = grammar.parse(text)
    if isinstance(tree, Operation) and tree.sign == ":" and answer_format is not AnswerFormat.ODDS:
        raise UnreadableError(
            f"That is written as odds, but the question asks for a {answer_format}."
        )
    is_pair = isinstance(tree, Operation) and tree.sign in "/:"
    parts = (tree.left, tree.right) if isinstance(tree, Operation) and is_pair else (tree,)
    value, calculated = evaluate(tree, {}), any(isinstance(part, Operation) for part in parts)
    return Reading(value, calculated=calculated, figure=_figure_in(text))


def _figure_in(text: str) -> Figure | None:
    one_in = _ONE_IN.fullmatch(text)
    if pair := one_in or _WHOLE_TO_ONE.fullmatch(text):
        literal = pair[1]
        digits, power = grammar.digits_and_power(literal)
        while "." not in literal and digits >= 100 and not digits % 10:  # 130 may be two digits
            digits, power = digits // 10, power + 1
        return Figure(_lone(digits, power), is_inverse=bool(one_in))
    if per := _PER_POWER_OF_TEN.fullmatch(text):
        digits, power = grammar.digits_and_power(per[1])
        return Figure(_lone(digits, power - len(per[2])))
    return None


def _lone(digits: int, power: int) -> Reading:
    return Reading(grammar.scaled(digits, power), len(str(digits)) if digits else 0, power)
