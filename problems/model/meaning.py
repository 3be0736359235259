"""From a written event or amount, with its names resolved, to the formula that is summed."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from fractions import Fraction

from problems.messages import define
from problems.model import ImpossibleError
from problems.model.events import (
    Formula,
    applied,
    equals,
    joined,
    negated,
    simplest,
    summed,
    value_of,
)
from problems.model.limits import spend
from problems.model.names import YES_OR_NO, Names, outcome_of
from problems.notation.expressions import Name, Number
from problems.notation.statements import spell
from problems.notation.terms import Among, And, Arithmetic, Call, Comparison, Not, Or, Term

_not_an_event = define(
    "model.not-an-event", "“{term}” is not an event. Compare it with something, using = or >."
)
_not_an_amount = define(
    "model.not-an-amount", "The outcomes of “{term}” are words, so it cannot be used as a number."
)
_nested_quantity = define(
    "model.nested-quantity", "In a given, “{term}” cannot stand inside an event or a draw."
)
_wrong_arguments = define(
    "model.wrong-arguments", "“{term}” has the wrong number of figures in its brackets."
)

_ARGUMENTS = {"abs": 1, "choose": 2}


def check_arguments(call: Call) -> None:
    if len(call.arguments) != _ARGUMENTS.get(call.function, len(call.arguments) or 1):
        raise ImpossibleError(_wrong_arguments(term=spell(call)))


@dataclass(slots=True)
class Meaning:
    names: Names
    counted: Collection[str]
    """The variables that `count` looks at."""
    quantity: Callable[[Term], Fraction | bool] | None = None
    """Gives the value of a quantity inside an amount, as in `E((x − E(x))^2)`."""

    def is_event(self, term: Term) -> bool:
        if isinstance(term, Name):
            return self.names.outcomes[term.text] is YES_OR_NO
        return isinstance(term, Not | And | Or | Comparison | Among)

    def event(self, term: Term | None) -> Formula:
        if term is None:
            return True
        if not self.is_event(term):
            raise ImpossibleError(_not_an_event(term=spell(term)))
        return self.formula(term)

    def amount(self, term: Term) -> Formula:
        if self.names.is_named(term):
            raise ImpossibleError(_not_an_amount(term=spell(term)))
        return self.formula(term)

    def formula(self, term: Term) -> Formula:
        spend(6)
        match term:
            case Name(name):
                return equals(name) if self.is_event(term) else value_of(name)
            case Number(value):
                return simplest(value)
            case Not(event):
                return negated(self.event(event))
            case And(events) | Or(events):
                return joined("and" if isinstance(term, And) else "or", [*map(self.event, events)])
            case Comparison():
                return self._comparison(term)
            case Among(Name(name), outcomes):
                spend(2 * len(outcomes))
                return joined("or", [equals(name, outcome_of(each)) for each in outcomes])
            case Among(subject, outcomes):
                return applied("in", self.amount(subject), frozenset(map(outcome_of, outcomes)))
            case Arithmetic("+" | "−" as sign, left, right):
                return summed(
                    [(self.amount(left), 1), (self.amount(right), -1 + 2 * (sign == "+"))]
                )
            case Arithmetic(operation, left, right):
                return applied(operation, self.amount(left), self.amount(right))
            case Call("count", arguments):
                return summed([(event, 1) for each in arguments for event in self._counted(each)])
            case Call(function, arguments):
                check_arguments(term)
                return applied(function, *map(self.amount, arguments))
        if self.quantity is None:
            raise ImpossibleError(_nested_quantity(term=spell(term)))
        return simplest(self.quantity(term))

    def _comparison(self, term: Comparison) -> Formula:
        if term.sign == "=":
            if outcome := self.names.outcome_named(term.left, term.right):
                return applied("=", self.formula(term.left), outcome)
            if isinstance(term.left, Name) and isinstance(term.right, Name | Number):
                return applied("=", self.formula(term.left), self.formula(term.right))
        left, right = self.amount(term.left), self.amount(term.right)
        if term.sign in (">", ">="):
            left, right = right, left
        return applied(term.sign.replace(">", "<"), left, right)

    def _counted(self, term: Term) -> list[Formula]:
        if not (isinstance(term, Number) or self.names.is_outcome(term)):
            return [self.event(term)]
        assert isinstance(term, Name | Number)
        outcome = outcome_of(term)
        spend(3 * len(self.counted))
        return [
            equals(name, outcome)
            for name in self.counted
            if (outcomes := self.names.outcomes[name]) is not YES_OR_NO
            and (outcome in outcomes or (name in self.names.counts and isinstance(term, Number)))
        ]
