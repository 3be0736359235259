"""Questions whose answer is yes or no: comparisons, independence and exclusiveness."""

import operator
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, product
from math import prod

from problems.model.factored import Factored, NotLinear
from problems.model.limits import spend
from problems.model.linear import NEGLIGIBLE, ONE
from problems.model.quantities import Quantities, margin
from problems.notation.terms import And, Comparison, Exclusive, Independent, Probability

Claim = Comparison | Independent | Exclusive

_COMPARE = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def _difference(left: Factored, right: Factored, exact: bool) -> Fraction:
    if (difference := left - right).powers:
        raise NotLinear
    negligible = not exact and abs(difference.number) <= abs(left.number) * NEGLIGIBLE
    return Fraction(0) if negligible else difference.number


def decide(quantities: Quantities, claim: Claim, exact: bool) -> bool:
    """Raise NotLinear if the givens leave it open."""
    if isinstance(claim, Comparison):
        left, right = quantities.value(claim.left), quantities.value(claim.right)
        return bool(_COMPARE[claim.sign](_difference(left, right, exact), 0))
    pairs = (
        _products(quantities, claim)
        if isinstance(claim, Independent)
        else _overlaps(quantities, claim)
    )
    is_open = False
    for left, right in pairs:
        try:
            if _difference(left, right, exact):
                return False
        except NotLinear:
            is_open = True
    if is_open:
        raise NotLinear
    return True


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
