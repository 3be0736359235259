"""Questions whose answer is yes or no: comparisons, independence and exclusiveness."""

import operator
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import combinations, product
from math import prod

from problems.model.factored import Factor, Factored, NotLinear
from problems.model.limits import spend
from problems.model.linear import CONSTANT, NEGLIGIBLE, ONE, System
from problems.model.quantities import Quantities, margin
from problems.notation.terms import And, Comparison, Exclusive, Independent, Probability, Term

Claim = Comparison | Independent | Exclusive

_COMPARE = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def decide(quantities: Quantities, claim: Claim, exact: bool, givens: Iterable[Term]) -> bool:
    """Raise NotLinear if the givens leave it open."""

    def signs(left: Factored, right: Factored) -> set[int]:
        difference = left - right
        if not difference.powers:
            negligible = not exact and abs(difference.number) <= abs(left.number) * NEGLIGIBLE
            return {0 if negligible else _sign(difference.number)}
        if not exact:
            raise NotLinear
        return _signs(difference, quantities.system, quantities.taken_not_to_be_zero(givens))

    if isinstance(claim, Comparison):
        found = signs(quantities.value(claim.left), quantities.value(claim.right))
        verdicts = {bool(_COMPARE[claim.sign](sign, 0)) for sign in found}
        if len(verdicts) > 1:
            raise NotLinear
        return verdicts.pop()
    pairs = (
        _products(quantities, claim)
        if isinstance(claim, Independent)
        else _overlaps(quantities, claim)
    )
    is_open = False
    for left, right in pairs:
        try:
            if 0 not in (found := signs(left, right)):
                return False
            is_open |= len(found) > 1
        except NotLinear:
            is_open = True
    if is_open:
        raise NotLinear
    return True


def _sign(value: Fraction) -> int:
    return (value > 0) - (value < 0)


def _signs(value: Factored, system: System, nonzero: set[Factor]) -> set[int]:
    """Return every sign that the value may have, going by the bounds on each of its factors."""
    signs = {_sign(value.number)}
    for factor, power in value.powers.items():
        least, most = system.extremes(dict(factor), {CONSTANT: ONE}) or (-ONE, ONE)
        possible = set(range(_sign(least), _sign(most) + 1))
        if power < 0 or factor in nonzero:
            possible.discard(0)
        signs = {sign * other ** abs(power) for sign in signs for other in possible}
    return signs


def _overlaps(quantities: Quantities, claim: Exclusive) -> Iterator[tuple[Factored, Factored]]:
    """Yield the chances that must all be 0. One pair that overlaps settles it."""
    nothing = Factored(Fraction(0))
    yield (overlap := quantities.factored(quantities.overlap(claim))), nothing
    for pair in combinations(claim.events, 2) if overlap.powers else ():
        yield quantities.value(Probability(And(pair))), nothing


def _products(quantities: Quantities, claim: Independent) -> Iterator[tuple[Factored, Factored]]:
    """Yield each joint chance beside the product that it must equal, for pairs and then for all."""
    if claim.given and quantities.meaning.is_event(claim.given):
        quantities.condition(claim.given)
    factored, everything = quantities.factored, tuple(range(len(claim.terms)))
    for table in quantities.layers(claim).values():
        whole, shares = quantities.shares(table)
        if not whole.number:
            continue
        for columns in dict.fromkeys([*combinations(everything, 2), everything]):
            joint = margin(table, columns)
            for key in product(*[shares[column] for column in columns]):
                spend(5)
                factors = [shares[column][each] for column, each in zip(columns, key, strict=True)]
                yield factored(joint.get(key, {})) / whole, prod(factors, start=Factored(ONE))
