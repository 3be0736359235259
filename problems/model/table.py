"""A sample space laid out as a table of hypotheses, and the probabilities that it fixes.

It has three variables: which hypothesis is true, whether the evidence appears, and whether the
next observation is as predicted. The last two are independent, given the first.

This is the shorthand of priors and observations. Its cells are all known, so it sums the same
events as `solving` does without setting up equations, which would cost fifty times as much.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import compress, product
from math import lcm, prod
from operator import mul

from problems.messages import define
from problems.model import ImpossibleError
from problems.model.events import ALWAYS, Event, equals
from problems.notation import formatting
from problems.notation.parse import AnswerFormat

Row = tuple[Fraction, ...]
"""One probability for each hypothesis, in order."""

EVIDENCE, NEXT = equals("evidence"), equals("next")

NO_EVIDENCE = define("impossible.evidence", "The evidence is impossible: it has probability 0.")()
_INFINITE_ODDS = define(
    "impossible.odds", "The odds are infinite: the evidence rules out every other hypothesis."
)()
_out_of_range = define(
    "impossible.out-of-range", "A probability for “{hypothesis}” is {value}, outside 0 to 1."
)
_wrong_sum = define("impossible.priors-sum", "The priors sum to {total}, not 1.")


@lru_cache(maxsize=256)
def hypothesis(index: int) -> Event:
    return equals("hypothesis", index)


@dataclass(slots=True)
class Model:
    """Priors and likelihoods. It holds no question."""

    hypotheses: tuple[str, ...]
    priors: Row
    observations: tuple[Row, ...]
    """Each is conditional on those before it, which covers draws without replacement."""
    alone: tuple[Row, ...] = ()
    """Each observation taken by itself, where that differs."""
    next: Row = ()
    """The likelihoods of an observation still to come."""

    likelihoods: Row = field(init=False)
    joints: Row = field(init=False)
    _evidence: Fraction | None = field(default=None, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        self._check_probabilities()
        self.likelihoods = combined(self.observations or [(Fraction(1),) * len(self.priors)])
        self.joints = times(self.priors, self.likelihoods)

    def probability(self, event: Event, given: Event = ALWAYS, joints: Row = ()) -> Fraction:
        """Return P(event and given) / P(given), or raise ImpossibleError if that divides by 0.

        `joints` stand in for the model's own, to follow where someone else's working leads.
        """
        cells, favourable = _cells(event, given, len(self.priors))
        weights, whole = self._weights(cells, joints or self.joints)
        numerator = sum(compress(weights, favourable))
        denominator = whole if given == ALWAYS else sum(weights)
        if not denominator:
            raise ImpossibleError(NO_EVIDENCE)
        return Fraction(numerator, denominator)

    def _weights(self, cells: "list[_Cell]", joints: Row) -> tuple[list[int], int]:
        """Return the cells' probabilities as numerators over one denominator."""
        priors = self.priors
        weights, whole = in_common(
            [
                joints[h] if seen else priors[h] if seen is None else priors[h] - joints[h]
                for h, seen, _ in cells
            ]
        )
        if cells and cells[0][2] is not None:
            rates, scale = in_common(self.next)
            shares = [rates[h] if coming else scale - rates[h] for h, _, coming in cells]
            return list(map(mul, weights, shares)), whole * scale
        return weights, whole

    @property
    def evidence(self) -> Fraction:
        if self._evidence is None:
            self._evidence = add(self.joints)
        return self._evidence

    @property
    def posteriors(self) -> Row:
        """Bayes' rule for every hypothesis at once."""
        evidence = self.evidence
        return tuple(joint / evidence for joint in self.joints)

    def _check_probabilities(self) -> None:
        for row in (self.priors, *self.observations, *self.alone, self.next):
            for value in row:
                numerator, denominator = value.as_integer_ratio()
                if not 0 <= numerator <= denominator:
                    name = self.hypotheses[row.index(value)]
                    raise ImpossibleError(_out_of_range(hypothesis=name, value=str(value)))
        numerators, denominator = in_common(self.priors)
        if sum(numerators) != denominator:
            raise ImpossibleError(_wrong_sum(total=formatting.plain(add(self.priors))))


_Cell = tuple[int, bool | None, bool | None]
"""A hypothesis, the evidence and the next observation. None leaves a variable unsplit."""


@lru_cache(maxsize=256)
def _cells(event: Event, given: Event, hypotheses: int) -> tuple[list[_Cell], list[bool]]:
    """Return the cells to add up, and whether the event holds in each."""
    used = event.variables | given.variables
    seen, coming = ((True, False) if name in used else (None,) for name in ("evidence", "next"))
    needed = event if given == ALWAYS else given  # The whole table is known to come to 1.
    cells, favourable = [], []
    for h, e, n in product(range(hypotheses), seen, coming):
        outcome = {"hypothesis": h, "evidence": e, "next": n}
        if needed.holds(outcome):
            cells.append((h, e, n))
            favourable.append(event.holds(outcome))
    return cells, favourable


@dataclass(slots=True)
class Query:
    """P(event | given) in one model, or its odds. A Query that exists has a value."""

    model: Model
    event: Event
    given: Event = ALWAYS
    about: int | None = None
    """The hypothesis that the event singles out, if it does."""
    answer_format: AnswerFormat = AnswerFormat.PROBABILITY
    value: Fraction = field(init=False)

    def __post_init__(self) -> None:
        self.value = self._answer(self.model.joints)

    def _answer(self, joints: Row) -> Fraction:
        probability = self.model.probability(self.event, self.given, joints)
        if self.answer_format is not AnswerFormat.ODDS:
            return probability
        favourable, possible = probability.as_integer_ratio()
        if favourable == possible:
            raise ImpossibleError(_INFINITE_ODDS)
        return Fraction(favourable, possible - favourable)

    def answer_from(self, joints: Row) -> Fraction | None:
        """Return the answer that would follow from other joint probabilities, if any would."""
        try:
            return self._answer(joints)
        except ImpossibleError:
            return None


def in_common(values: Iterable[Fraction]) -> tuple[list[int], int]:
    """Return the numerators over one denominator. Integers are much faster than fractions."""
    pairs = [value.as_integer_ratio() for value in values]
    common = lcm(*[denominator for _, denominator in pairs])
    return [numerator * (common // denominator) for numerator, denominator in pairs], common


def add(values: Iterable[Fraction]) -> Fraction:
    numerators, denominator = in_common(values)
    return Fraction(sum(numerators), denominator)


def times(first: Row, second: Row) -> Row:
    return tuple([a * b for a, b in zip(first, second, strict=True)])


def combined(observations: Sequence[Row]) -> Row:
    """Return the probability of all the observations under each hypothesis."""
    if len(observations) == 1:
        return observations[0]
    return tuple(
        Fraction(prod(p.numerator for p in column), prod(p.denominator for p in column))
        for column in zip(*observations, strict=True)
    )
