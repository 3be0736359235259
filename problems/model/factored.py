"""Quantities while some cells are unknown: a number times powers of linear forms.

Kept in factors, a ratio of likelihoods or a product of chances cancels down, and it is plain
when what remains is linear.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from math import isqrt
from operator import mul, truediv

from problems.model.limits import bits, check_bits, cost, spend
from problems.model.linear import CONSTANT, ONE, ZERO, Linear, combination, constant_of

Factor = frozenset[tuple[int, Fraction]]
"""A linear form, scaled so that its last unknown has the multiple 1."""

_Operator = Callable[[Fraction, Fraction], Fraction]
_ROOT_DIGITS = 80


class NotLinear(Exception):
    """The sum cannot be written in linear factors, at least until more is known."""


@dataclass(slots=True)
class Factored:
    """Never changed. It is not frozen, as that makes each one slower to build."""

    number: Fraction
    powers: dict[Factor, int] = field(default_factory=dict)

    @staticmethod
    def of(form: Linear) -> "Factored":
        if (value := constant_of(form)) is not None:
            return Factored(value)
        lead = form[max(form)]
        spend(2 * len(form))
        return Factored(lead, {frozenset(combination([(form, 1 / lead)]).items()): 1})

    def __mul__(self, other: "Factored") -> "Factored":
        return self._joined(other, mul, 1)

    def __truediv__(self, other: "Factored") -> "Factored":
        return self._joined(other, truediv, -1)

    def _joined(self, other: "Factored", apply: _Operator, exponent: int) -> "Factored":
        spend(cost(self.number) + cost(other.number) + len(self.powers) + len(other.powers))
        number = apply(self.number, other.number)
        if not (self.powers or other.powers) or not number:
            return Factored(number)
        powers = dict(self.powers)
        for factor, power in other.powers.items():
            powers[factor] = powers.get(factor, 0) + exponent * power
        return Factored(number, {factor: power for factor, power in powers.items() if power})

    def __pow__(self, exponent: int) -> "Factored":
        if abs(exponent) > 1:
            check_bits(bits(self.number) * abs(exponent))
        powers = {factor: power * exponent for factor, power in self.powers.items() if exponent}
        return Factored(self.number**exponent, powers)

    def __sub__(self, other: "Factored") -> "Factored":
        return self + Factored(-other.number, other.powers)

    def __add__(self, other: "Factored") -> "Factored":
        if not self.number or not other.number:
            return self if self.number else other
        common = self.common(other)
        left, right = self / common, other / common
        if left.number == -right.number and _slopes(left) == _slopes(right):
            # The products of unknowns cancel, as they do in P(a | b) − P(a | not b).
            parts = left._without_products(), right._without_products()
        else:
            parts = left.linear(), right.linear()
        return common * Factored.of(combination((part, ONE) for part in parts))

    def _without_products(self) -> Linear:
        if sum(self.powers.values()) != 2:
            return self.linear()
        first, second = (dict(f) for f, power in self.powers.items() for _ in range(power))
        a, b = first.get(CONSTANT, ZERO), second.pop(CONSTANT, ZERO)
        return combination([(first, b * self.number), (second, a * self.number)])

    def common(self, other: "Factored") -> "Factored":
        """Return what to divide both by, to leave no denominator and no shared factor."""
        least = {
            factor: min(self.powers.get(factor, 0), other.powers.get(factor, 0))
            for factor in (*self.powers, *other.powers)
        }
        return Factored(ONE, {factor: power for factor, power in least.items() if power})

    def linear(self) -> Linear:
        if list(self.powers.values()) not in ([], [1]):
            raise NotLinear
        form = dict(next(iter(self.powers))) if self.powers else {CONSTANT: ONE}
        return combination([(form, self.number)])

    def as_ratio(self) -> tuple[Linear, Linear]:
        bottom = Factored(ONE, {f: -power for f, power in self.powers.items() if power < 0})
        return (self * bottom).linear(), bottom.linear()


def _slopes(product: Factored) -> Counter[Factor]:
    """Return the factors without their constants."""
    slopes: Counter[Factor] = Counter()
    for factor, power in product.powers.items():
        spend(len(factor))
        slopes[frozenset(pair for pair in factor if pair[0] != CONSTANT)] += power
    return slopes


def roots(left: Factored, right: Factored) -> tuple[list[Linear], bool]:
    """Solve left = right where that is a quadratic in one linear form, or raise NotLinear.

    Return a linear equation for each root, and whether the roots are exact.
    """
    below = {f: power for f, power in left.common(right).powers.items() if power < 0}
    sides = [side / Factored(ONE, below) for side in (left, right)]
    slopes = {slope for side in sides for slope in _slopes(side)}
    if len(slopes) != 1 or max(sum(side.powers.values()) for side in sides) != 2:
        raise NotLinear
    a, b, c = (x - y for x, y in zip(*map(_coefficients, sides), strict=True))
    found, exact = [-c / b] if b and not a else [], True
    if a and (square := b * b - 4 * a * c) >= 0:
        spend(20 * cost(square))
        whole = square.numerator * square.denominator
        exact = isqrt(whole) ** 2 == whole
        scale = 10**_ROOT_DIGITS
        root = Fraction(isqrt(whole * scale**2), square.denominator * scale)
        found = sorted({(-b + sign * root) / (2 * a) for sign in (-1, 1)})
    slope = dict(slopes.pop())
    return [combination([(slope, ONE), ({CONSTANT: ONE}, -value)]) for value in found], exact


def _coefficients(side: Factored) -> tuple[Fraction, Fraction, Fraction]:
    a, b, c = ZERO, ZERO, side.number
    for factor, power in side.powers.items():
        offset = dict(factor).get(CONSTANT, ZERO)
        for _ in range(power):
            a, b, c = b + a * offset, c + b * offset, c * offset
    return a, b, c
