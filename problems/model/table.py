"""A sample space laid out as a table of hypotheses, and the probabilities that it fixes.

It has three variables: which hypothesis is true, whether the evidence appears, and whether the
next observation is as predicted. The last two are independent, given the first.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import lcm, prod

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
    question: object = field(default=None, compare=False)  # OLD

    def __post_init__(self) -> None:
        self._check_probabilities()
        self.likelihoods = combined(self.observations or [(Fraction(1),) * len(self.priors)])
        self.joints = times(self.priors, self.likelihoods)

    def probability(self, event: Event, given: Event = ALWAYS, joints: Row = ()) -> Fraction:
        """Return P(event and given) / P(given), or raise ImpossibleError if that divides by 0.

        `joints` stand in for the model's own, to follow where someone else's working leads.
        """
        both, condition = _cells(event, given, len(self.priors))
        numerator, numerator_scale = self._total(both, joints or self.joints)
        denominator, denominator_scale = self._total(condition, joints or self.joints)
        if not denominator:
            raise ImpossibleError(NO_EVIDENCE)
        return Fraction(numerator * denominator_scale, denominator * numerator_scale)

    def _total(self, cells: "_Cells", joints: Row) -> tuple[int, int]:
        weights = []
        for index, seen, coming in cells:
            weight = joints[index] if seen else self.priors[index]
            if seen is False:
                weight -= joints[index]
            if coming is not None:
                weight *= self.next[index] if coming else 1 - self.next[index]
            weights.append(weight)
        numerators, denominator = in_common(weights)
        return sum(numerators), denominator

    @property
    def key(self):  # OLD
        from problems.problem import Ask  # OLD
        from problems.questions import QUESTION_TYPES  # OLD

        kind, of = self.question.kind, self.question.of  # OLD
        return QUESTION_TYPES[kind].query_on(self, Ask(kind, of).of).value  # OLD

    @property
    def evidence(self) -> Fraction:
        return add(self.joints)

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


_Cells = list[tuple[int, bool | None, bool | None]]
"""A hypothesis, the evidence and the next observation. None leaves a variable unsplit."""


@lru_cache(maxsize=256)
def _cells(event: Event, given: Event, hypotheses: int) -> tuple[_Cells, _Cells]:
    """Return the cells in which both hold, and those in which the condition does."""

    def within(event: Event) -> _Cells:
        seen, coming = (
            (True, False) if name in event.variables else (None,) for name in ("evidence", "next")
        )
        return [
            (h, e, n)
            for h, e, n in product(range(hypotheses), seen, coming)
            if event.holds({"hypothesis": h, "evidence": e, "next": n})
        ]

    return within(event & given), within(given)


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
        if probability == 1:
            raise ImpossibleError(_INFINITE_ODDS)
        return probability / (1 - probability)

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
