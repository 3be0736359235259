"""The exact model that everything else is derived from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from math import lcm, prod
from operator import mul

from problems.notation import formatting
from problems.notation.parse import AnswerFormat

Row = tuple[Fraction, ...]
"""One probability for each hypothesis, in order."""


class Kind(StrEnum):
    POSTERIOR = "posterior"
    EVIDENCE = "evidence"
    JOINT = "joint"
    ODDS = "odds"
    PREDICTIVE = "predictive"


ABOUT_ONE_HYPOTHESIS = (Kind.POSTERIOR, Kind.JOINT, Kind.ODDS)


class ImpossibleError(ValueError):
    """The figures describe no possible situation, or leave the question with no answer."""


def in_common(values: Iterable[Fraction]) -> tuple[list[int], int]:
    """Return the tops over one bottom. Whole numbers are several times faster than fractions."""
    pairs = [value.as_integer_ratio() for value in values]
    bottom = lcm(*[denominator for _, denominator in pairs])
    return [numerator * (bottom // denominator) for numerator, denominator in pairs], bottom


def add(values: Iterable[Fraction]) -> Fraction:
    tops, bottom = in_common(values)
    return Fraction(sum(tops), bottom)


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


@dataclass(frozen=True, slots=True)
class Query:
    kind: Kind
    of: int = 0
    """The position of the hypothesis asked about, for the kinds that ask about one."""
    next: Row = ()
    """The likelihoods of the observation to predict."""

    @property
    def answer_format(self) -> AnswerFormat:
        return AnswerFormat.ODDS if self.kind is Kind.ODDS else AnswerFormat.PROBABILITY

    def answer(self, joints: Row) -> Fraction | None:
        """Return the answer that follows from these joint probabilities, if there is one."""
        return self.answer_in(*in_common(joints))

    def answer_in(self, counts: list[int], cases: int) -> Fraction | None:
        """Return `answer`, given how many cases have each hypothesis and the evidence."""
        kind, top, bottom = self.kind, counts[self.of], sum(counts)
        if kind is Kind.JOINT:
            bottom = cases
        elif kind is Kind.EVIDENCE:
            top, bottom = bottom, cases
        elif kind is Kind.ODDS:
            bottom -= top
        elif kind is Kind.PREDICTIVE:
            rates, scale = in_common(self.next)
            top, bottom = sum(map(mul, counts, rates)), bottom * scale
        return Fraction(top, bottom) if bottom else None


@dataclass(slots=True)
class Model:
    """Priors, observations and a question. A Model that exists has a key."""

    hypotheses: tuple[str, ...]
    priors: Row
    observations: tuple[Row, ...]
    """Each is conditional on those before it, which covers draws without replacement."""
    question: Query
    alone: tuple[Row, ...] = ()
    """Each observation taken by itself, where that differs."""

    likelihoods: Row = field(init=False)
    joints: Row = field(init=False)
    key: Fraction = field(init=False)

    def __post_init__(self) -> None:
        self._check_probabilities()
        self.likelihoods = combined(self.observations or [(Fraction(1),) * len(self.priors)])
        self.joints = times(self.priors, self.likelihoods)
        key = self.question.answer(self.joints)
        if key is None:
            raise ImpossibleError(
                "The odds are infinite: the evidence rules out every other hypothesis."
                if any(self.joints)
                else "The evidence is impossible: it has probability 0."
            )
        self.key = key

    def _check_probabilities(self) -> None:
        for row in (self.priors, *self.observations, *self.alone, self.question.next):
            for value in row:
                top, bottom = value.as_integer_ratio()
                if not 0 <= top <= bottom:
                    name = self.hypotheses[row.index(value)]
                    raise ImpossibleError(f"A probability for “{name}” is {value}, outside 0 to 1.")
        tops, bottom = in_common(self.priors)
        if sum(tops) != bottom:
            raise ImpossibleError(f"The priors sum to {formatting.plain(add(self.priors))}, not 1.")

    @property
    def evidence(self) -> Fraction:
        return add(self.joints)

    @property
    def posteriors(self) -> Row:
        evidence = self.evidence
        return tuple(joint / evidence for joint in self.joints)
