from fractions import Fraction
from itertools import product
from random import Random

import pytest

from problems.model import ImpossibleError
from problems.model.events import ALWAYS
from problems.model.table import EVIDENCE, NEXT, Model, hypothesis
from tests.support import model

WORLDS = list(product(range(3), (True, False), (True, False)))
BASIC = [
    *((hypothesis(index), {w for w in WORLDS if w[0] == index}) for index in range(3)),
    (EVIDENCE, {w for w in WORLDS if w[1]}),
    (NEXT, {w for w in WORLDS if w[2]}),
    (ALWAYS, set(WORLDS)),
]


def any_event(random, depth=3):
    """Return an event, and the set of worlds in which it holds."""
    if not depth:
        return random.choice(BASIC)
    (a, in_a), (b, in_b) = (any_event(random, random.randrange(depth)) for _ in range(2))
    return random.choice([(a & b, in_a & in_b), (a | b, in_a | in_b), (~a, set(WORLDS) - in_a)])


def test_any_conditional_probability_agrees_with_listing_the_worlds():
    random, priors = Random(0), (Fraction(1, 2), Fraction(1, 3), Fraction(1, 6))
    for _ in range(300):
        seen, coming = (tuple(Fraction(random.randint(1, 9), 10) for _ in priors) for _ in range(2))
        table = Model(("a", "b", "c"), priors, (seen,), next=coming)
        weight = {
            (h, e, n): priors[h]
            * (seen[h] if e else 1 - seen[h])
            * (coming[h] if n else 1 - coming[h])
            for h, e, n in WORLDS
        }
        (event, in_event), (given, in_given) = any_event(random), any_event(random)
        if in_given:
            both = sum(weight[world] for world in in_event & in_given)
            assert table.probability(event, given) == both / sum(map(weight.get, in_given))


def test_impossible_evidence_has_a_probability_but_cannot_be_given():
    never = model("1/2 1/2", "0 0")

    assert never.probability(EVIDENCE) == 0
    with pytest.raises(ImpossibleError, match="probability 0"):
        never.probability(hypothesis(0), given=EVIDENCE)
