"""When two quantities are the same thing, and when a student's value for one is worth carrying."""

import operator
from collections.abc import Mapping, Sequence
from fractions import Fraction

from problems.model import ImpossibleError
from problems.model.solving import Model
from problems.notation.expressions import Name, Number
from problems.notation.parse import AnswerFormat
from problems.notation.terms import (
    And,
    Arithmetic,
    Comparison,
    HeadCount,
    Not,
    Odds,
    Or,
    Probability,
    Quantity,
    Term,
    walk,
)

_ALMOST_ONE, _VANISHING = Fraction(199, 200), Fraction(1, 1000)
SIGNS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def value_if_any(model: Model, term: Term) -> Fraction | None:
    try:
        return Fraction(model.value(term))
    except ImpossibleError:
        return None


def cases_of(model: Model, term: Term) -> Sequence[Term]:
    """Return the outcomes of a variable, or an event and its opposite."""
    return model.cases_of(term.text) if isinstance(term, Name) else [term, Not(term)]


def as_probability(term: Term) -> Probability | None:
    """Odds and head counts are probabilities in other units."""
    match term:
        case Probability(event, given) | Odds(event, given):
            return Probability(event, given)
        case HeadCount(event) if event is not None:
            return Probability(event)
    return None


def is_same(model: Model, first: Term, second: Term) -> bool:
    """Return whether they are one quantity, in any spelling or units."""
    ours, theirs = as_probability(first), as_probability(second)
    if ours is None or theirs is None:
        return first == second or model.canonical(first) == model.canonical(second)
    if ours.given is None or theirs.given is None:
        same_condition = ours.given is theirs.given
    else:
        same_condition = _is_same_event(model, ours.given, theirs.given)
    return same_condition and _is_same_event(model, ours.event, theirs.event)


def tells(model: Model, first: Term, second: Term) -> bool:
    """Return whether one is the other, or its complement."""
    chance = as_probability(first)
    return is_same(model, first, second) or (
        chance is not None and is_same(model, Probability(Not(chance.event), chance.given), second)
    )


def _is_same_event(model: Model, first: Term, second: Term) -> bool:
    one_without_the_other = Or((And((first, Not(second))), And((second, Not(first)))))
    return first == second or value_if_any(model, Probability(one_without_the_other)) == 0


def is_stated(model: Model, term: Term) -> bool:
    """Return whether a given states this quantity outright."""
    value = value_if_any(model, term)
    return any(
        isinstance(given, Comparison)
        and isinstance(given.left, type(term))
        and not any(isinstance(inner, Quantity) for inner in walk(given.right))
        and (not isinstance(given.right, Number) or given.right.value == value)
        and is_same(model, given.left, term)
        for given in model.statements
    )


def read_off(model: Model, term: Term, leaves: Mapping[Term, Fraction]) -> Fraction | None:
    """Return a probability as these chances of disjoint events have it, if they settle it."""

    def chance(event: Term) -> Fraction | None:
        inside = {leaf: value_if_any(model, Probability(event, leaf)) for leaf in leaves}
        if not leaves or not set(inside.values()) <= {0, 1}:
            return None
        return sum((leaves[leaf] for leaf in leaves if inside[leaf]), Fraction(0))

    match term:
        case Probability(event, None):
            return chance(event)
        case Probability(event, given) if given is not None:
            both, condition = chance(And((event, given))), chance(given)
            return both / condition if both is not None and condition else None
        case Arithmetic("×" | "+" as sign, left, right):
            first, second = read_off(model, left, leaves), read_off(model, right, leaves)
            if first is not None and second is not None:
                return first * second if sign == "×" else first + second
    return None


def is_degenerate(value: Fraction, truth: Fraction, answer_format: AnswerFormat) -> bool:
    """Return whether a wrong value is one, such as 0 or 1, that leaves nothing to work out."""
    if abs(value) <= _VANISHING * abs(truth):
        return True
    if answer_format is AnswerFormat.PROBABILITY:
        return value < 0 or value >= 1 or value > _ALMOST_ONE > truth
    return value == 1 or (value < 0 and answer_format is not AnswerFormat.AMOUNT)
