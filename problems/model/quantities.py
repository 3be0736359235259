"""The value of a written quantity, as far as the equations so far fix it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from problems.messages import define
from problems.model import ImpossibleError
from problems.model.cells import PER_HEAD, Cells
from problems.model.events import (
    Event,
    Formula,
    Operands,
    applied,
    joined,
    negated,
    summed,
    variables_in,
)
from problems.model.factored import Factor, Factored, NotLinear
from problems.model.limits import spend
from problems.model.linear import (
    NEGLIGIBLE,
    ONE,
    ZERO,
    Inconsistent,
    Linear,
    System,
    add_to,
    combination,
)
from problems.model.meaning import Meaning, check_arguments
from problems.notation.expressions import Number
from problems.notation.statements import spell
from problems.notation.terms import (
    Arithmetic,
    Call,
    Exclusive,
    Expectation,
    HeadCount,
    Independent,
    Odds,
    Probability,
    Quantity,
    Statement,
    Term,
    children,
    walk,
)

Table = dict[tuple[Any, ...], Linear]
"""The probability of each combination of some terms' values."""

_zero_condition = define(
    "model.zero-condition", "The condition “{condition}” is impossible: it has probability 0."
)
_infinite_odds = define(
    "model.infinite-odds", "“{term}” is infinite, because the event is certain."
)
_divides_by_zero = define("model.divides-by-zero", "“{term}” divides by zero.")
_no_value = define(
    "model.no-value",
    "In a case that can happen, the calculation divides by zero, or has a power or a count that "
    "is not whole.",
)
_not_a_quantity = define(
    "model.not-a-quantity",
    "“{term}” has no one value. Put an event inside P(…) or N(…), and an amount inside E(…).",
)


class NoValue(ImpossibleError):
    """The quantity is undefined."""


class ZeroCondition(NoValue):
    """A given about such a condition says nothing, and a question has no answer."""


def measured(term: Term) -> Iterator[Quantity | Independent | Exclusive]:
    """Yield the outermost parts of the term that are about the whole sample space."""
    if isinstance(term, Quantity | Independent | Exclusive):
        yield term
    else:
        for part in children(term):
            yield from measured(part)


def variables_of(term: Quantity | Independent | Exclusive, meaning: Meaning) -> frozenset[str]:
    return variables_in([meaning.formula(part) for part in children(term)])


def condition_of(term: Term | Statement) -> Term | None:
    return term.given if isinstance(term, Probability | Odds | Expectation | Independent) else None


@dataclass(slots=True)
class Quantities:
    cells: Cells
    system: System
    meaning: Meaning
    rounds: bool = False
    """Whether values are rounded, as a root or a Poisson mean is, so that they cancel inexactly."""

    def form(self, event: Formula) -> Linear:
        """Return the event's probability in terms of the cells, before any equation is used."""
        return self.defined(event).get(True, {})

    def defined(self, formula: Formula) -> Mapping[Any, Linear]:
        joint = self.cells.joint(formula)
        for value, form in joint.items():
            if type(value) is Event and self.system.reduced(form):
                raise NoValue(_no_value())
        return joint

    def factored(self, form: Linear) -> Factored:
        return Factored.of(self.system.reduced(form))

    def chance(self, event: Formula) -> Factored:
        return Factored(ONE) if event is True else self.factored(self.form(event))

    def condition(self, given: Term | None) -> tuple[Formula, Factored]:
        event = self.meaning.event(given)
        if not (chance := self.chance(event)).number:
            assert given
            raise ZeroCondition(_zero_condition(condition=spell(given)))
        return event, chance

    def value(self, term: Term) -> Factored:
        """Raise NotLinear if the term cannot be worked out with what is known."""
        match term:
            case Number(value):
                return Factored(value)
            case Probability(event, None):
                return self.chance(self.meaning.event(event))
            case Probability(event, given):
                condition, whole = self.condition(given)
                return self.chance(joined("and", [self.meaning.event(event), condition])) / whole
            case Odds(event, given):
                condition, happens = self.condition(given)[0], self.meaning.event(event)
                against = self.chance(joined("and", [negated(happens), condition]))
                if not against.number:
                    raise NoValue(_infinite_odds(term=spell(term)))
                return self.chance(joined("and", [happens, condition])) / against
            case Expectation(amount, given):
                condition, whole = self.condition(given)
                joint = self.defined(applied("if", condition, self.meaning.amount(amount)))
                terms = [(f, Fraction(n)) for n, f in joint.items() if n and type(n) is not Event]
                total = self.factored(combination(terms))
                if self.rounds:
                    gains = self.factored(combination(term for term in terms if term[1] > 0))
                    total = self._cancelled(total, gains)
                return total / whole
            case HeadCount(event):
                share = self.chance(self.meaning.event(event))
                return self._arithmetic(term, "/", share, self.factored({PER_HEAD: ONE}))
            case Arithmetic(sign, left, right):
                return self._arithmetic(term, sign, self.value(left), self.value(right))
            case Call(function, arguments) if function != "count":
                check_arguments(term)
                return _calculated(function, [self.value(each) for each in arguments])
        raise ImpossibleError(_not_a_quantity(term=spell(term)))

    def _cancelled(self, total: Factored, part: Factored) -> Factored:
        """Return the sum, or 0 if it is no more than the rounding in one of its parts."""
        is_figure = self.rounds and not total.powers and not part.powers
        is_rounding = is_figure and abs(total.number) <= abs(part.number) * NEGLIGIBLE
        return Factored(ZERO) if is_rounding else total

    def _arithmetic(self, term: Term, sign: str, left: Factored, right: Factored) -> Factored:
        match sign:
            case "+":
                return self._cancelled(left + right, left)
            case "−":
                return self._cancelled(left - right, left)
            case "×":
                return left * right
            case "/":
                if not right.number:
                    raise NoValue(_divides_by_zero(term=spell(term)))
                return left / right
        if left.powers and not right.powers and right.number.denominator == 1:
            return left ** int(right.number)
        return _calculated(sign, [left, right])

    def extremes(self, value: Factored) -> tuple[Fraction, Fraction] | None:
        """Raise NotLinear unless the value is one linear form over another."""
        top, bottom = value.as_ratio()
        for sign in (ONE, -ONE):
            # A denominator keeps one sign, but its scaling has forgotten which.
            with suppress(Inconsistent):
                signed = combination([(top, sign)]), combination([(bottom, sign)])
                return self.system.extremes(*signed)
        return None

    def taken_not_to_be_zero(self, givens: Iterable[Term]) -> set[Factor]:
        """Return the factors of what the givens condition on or divide by."""
        factors = set(self.factored({PER_HEAD: ONE}).powers)
        for part in (part for given in givens for part in walk(given)):
            spend(2)
            if (condition := condition_of(part)) and self.meaning.is_event(condition):
                factors.update(self.chance(self.meaning.event(condition)).powers)
            match part:
                case Arithmetic("/", _, Probability() as divisor):
                    with suppress(NoValue, NotLinear):
                        factors.update(self.value(divisor).powers)
        return factors

    def layers(self, claim: Independent) -> dict[Any, Table]:
        """Return the joint table of the claim's terms, under each case of its condition."""
        given = self.meaning.formula(claim.given) if claim.given else True
        only_true = claim.given is None or self.meaning.is_event(claim.given)
        row = applied("list", given, *map(self.meaning.formula, claim.terms))
        layers: dict[Any, Table] = {}
        for key, form in self.defined(applied("if", given, row) if only_true else row).items():
            if type(key) is Operands:
                layers.setdefault(key[0], {})[key[1:]] = form
        return layers

    def shares(self, table: Table) -> tuple[Factored, list[dict[Any, Factored]]]:
        """Return the table's total, and each term's own chances within it unless that is 0."""
        whole = Factored.of(total := self.system.reduced(margin(table, [])[()]))
        shares = []
        for column in range(len(next(iter(table))) if whole.number else 0):
            *others, (last, _) = margin(table, [column]).items()
            forms = {key: self.system.reduced(form) for key, form in others}
            forms[last] = combination([(total, ONE), *((form, -ONE) for form in forms.values())])
            shares.append({key: Factored.of(form) / whole for (key,), form in forms.items()})
        return whole, shares

    def overlap(self, claim: Exclusive) -> Linear:
        """Return the probability that more than one of the events holds."""
        events = [self.meaning.event(event) for event in claim.events]
        return self.form(applied("<", 1, summed([(event, 1) for event in events])))


def margin(table: Table, columns: Sequence[int]) -> Table:
    """Return the table summed over all but these columns."""
    totals: Table = {}
    spend(len(table))
    for key, form in table.items():
        total = totals.setdefault(tuple([key[column] for column in columns]), {})
        if total.keys().isdisjoint(form):
            total.update(form)
        else:
            add_to(total, form, ONE)
    return totals


def _calculated(function: str, arguments: list[Factored]) -> Factored:
    if any(argument.powers for argument in arguments):
        raise NotLinear
    result = applied(function, *[argument.number for argument in arguments])
    if type(result) is Event:
        raise NoValue(_no_value())
    return Factored(Fraction(result))
