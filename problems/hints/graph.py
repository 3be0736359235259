"""The nodes of a derivation: quantities, each with one name however it is written."""

from collections.abc import Hashable, Iterable
from fractions import Fraction
from typing import Literal, NamedTuple, TypeVar

from problems.grading.figures import has_quantities
from problems.hints.outcomes import Event, OutOfReachError, Space
from problems.hints.rules import Rule
from problems.notation.expressions import Expression, Name, Number, Operation
from problems.notation.terms import (
    Arithmetic,
    Call,
    HeadCount,
    Odds,
    Probability,
    Term,
)

_Item = TypeVar("_Item")
MAX_TERMS = 12
"""No step adds up more than this."""


class Measure(NamedTuple):
    kind: Literal["probability", "odds", "count"]
    event: Event
    given: Event


class Outcomes(NamedTuple):
    """How many combinations of these variables' outcomes are in the event."""

    event: Event
    variables: tuple[str, ...]


class Ratio(NamedTuple):
    numerator: Name
    denominator: Name


Node = Measure | Outcomes | Ratio | Term


class Way(NamedTuple):
    """One rule that gives a quantity. The names in the formula are other quantities."""

    rule: Rule
    formula: Expression
    extra_cost: int = 0
    also: tuple[Name, ...] = ()
    """Quantities that are compared, and are not in the formula."""


class Graph:
    def __init__(self, space: Space) -> None:
        self.space = space
        self.nodes: dict[str, Node] = {}
        self._names: dict[Hashable, Name] = {}
        self._written: dict[str, Term] = {}

    def name(self, node: Node) -> Name:
        key: Hashable = node
        if isinstance(node, Measure):
            key = node.kind, node.event & node.given, node.given
        if (name := self._names.get(key)) is None:
            name = self._names[key] = Name(str(len(self.nodes)))
            self.nodes[name.text] = node
        return name

    def probability(self, event: Event, given: Event | None = None) -> Name:
        return self.name(Measure("probability", event, self.space.all if given is None else given))

    def odds(self, event: Event, given: Event) -> Name:
        return self.name(Measure("odds", event, given))

    def count(self, event: Event) -> Name:
        return self.name(Measure("count", event, self.space.all))

    def ratio(self, numerator: Name, denominator: Name) -> Name:
        return self.name(Ratio(numerator, denominator))

    def read(self, term: Term) -> Name:
        """Return the quantity that the term stands for, and remember how it was written."""
        event = self.space.event
        match term:
            case Probability(of, given):
                name = self.probability(event(of), event(given))
            case Odds(of, given):
                name = self.odds(event(of), event(given))
            case HeadCount(of):
                name = self.count(event(of))
            case Arithmetic("/", Probability() as left, Probability() as right):
                name = self.ratio(self.read(left), self.read(right))
            case Name() if (defined := self.space.model.canonical(term)) != term:
                name = self.read(defined)
            case _:
                name = self.name(term)
        self._written.setdefault(name.text, term)
        return name

    def formula(self, term: Term) -> Expression:
        """Return arithmetic on quantities as a formula in their names."""
        match term:
            case Number():
                return term
            case Arithmetic(sign, left, right):
                return Operation(sign, self.formula(left), self.formula(right))
            case Call("max" | "min" | "abs") if not has_quantities(term):
                (value,) = self.space.values(term)
                return Number(Fraction(value), str(value))
        return self.read(term)

    def term(self, name: str) -> Term:
        if name in self._written:
            return self._written[name]
        space, node = self.space, self.nodes[name]
        match node:
            case Measure("count", event, _) | Outcomes(event, _):
                return HeadCount(None if event == space.all else space.term(event))
            case Measure(kind, event, given):
                shorter = space.assuming(event, given)
                shown = space.term(shorter if space.has_name(shorter) else event)
                condition = None if given == space.all else space.term(given)
                return (Odds if kind == "odds" else Probability)(shown, condition)
            case Ratio(numerator, denominator):
                return Arithmetic("/", self.term(numerator.text), self.term(denominator.text))
            case Measure() | Outcomes():
                raise OutOfReachError
        return node


def few(items: Iterable[_Item]) -> list[_Item]:
    """Return the items if one step can add them up, or else none."""
    found = []
    for item in items:
        found.append(item)
        if len(found) > MAX_TERMS:
            return []
    return found
