"""Events as sets of outcomes, so that two spellings of one event are the same event.

An event is an integer with one bit for each combination of the variables' outcomes.
"""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cache, reduce
from math import prod
from typing import Any

from problems.model.limits import spend
from problems.model.solving import Model
from problems.notation.expressions import Name, Number, number
from problems.notation.terms import Among, And, Arithmetic, Call, Comparison, Not, Or, Term

MAX_OUTCOMES = 2**20
_MAX_PAIRS = 20_000
_BITS_IN_A_STEP = 50_000
_COUNTS_LISTED = 40
"""A count with no upper end is cut off here. No rule adds up that many outcomes."""

Event = int
Outcome = Any
Values = dict[Outcome, Event]
"""Each value that an amount takes, and where it does."""

_OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "+": operator.add,
    "−": operator.sub,
    "×": operator.mul,
    "/": lambda left, right: Fraction(left) / right if right else Fraction(0),
    "^": lambda left, right: Fraction(left) ** right,
    "max": max,
    "min": min,
}


class OutOfReachError(Exception):
    """The problem is too large for a derivation, or uses something that no rule covers."""


def union(events: Iterable[Event]) -> Event:
    return reduce(operator.or_, events, 0)


def _spend_on(operations: int, bits: int) -> None:
    """Count the work of combining events, which grows with the number of outcomes."""
    spend(operations * (1 + bits // _BITS_IN_A_STEP))


def _plainly(value: Outcome) -> Outcome:
    """Whole numbers hash and add far faster than fractions do."""
    return value.numerator if isinstance(value, Fraction) and value.denominator == 1 else value


class Space:
    def __init__(self, model: Model) -> None:
        self.model = model
        listed = {name: each or range(_COUNTS_LISTED) for name, each in model.variables.items()}
        self.size = prod(map(len, listed.values()))
        if self.size > MAX_OUTCOMES:
            raise OutOfReachError
        self.all: Event = (1 << self.size) - 1
        self.cases: dict[str, Values] = {}
        self._shifts: dict[str, range] = {}
        stride = 1
        for name, outcomes in listed.items():
            first, period = (1 << stride) - 1, stride * len(outcomes)
            self._shifts[name] = range(0, period, stride)
            stride = period
            while period < self.size:
                first, period = first | first << period, 2 * period
            self.cases[name] = {
                _plainly(outcome): (first & self.all) << shift
                for outcome, shift in zip(outcomes, self._shifts[name], strict=True)
            }
        self.depth = dict.fromkeys(self.cases, 0)
        """The stage of each variable, so that a path is named from its root."""
        self._names: dict[Event, Term] = {}
        self.conjunctions: dict[Event, tuple[Event, Event]] = {}
        self.unions: dict[Event, tuple[Event, ...]] = {}
        self.variables_of = cache(self._variables_of)
        self.forget = cache(self._forget)
        self.factors = cache(self._factors)

    # From terms to events.

    def event(self, term: Term | None) -> Event:
        """Return the event, and remember how it was written. None is the certain event."""
        if term is None:
            return self.all
        plain = self.model.canonical(term)
        event = self._holds(plain)
        self._names.setdefault(event, term)
        match plain if isinstance(term, Name) else term:
            case Not(inner):
                self.event(inner)
            case And((first, *others)):
                rest = others[0] if len(others) == 1 else And(tuple(others))
                denied = [each.event for each in (first, *others) if isinstance(each, Not)]
                if len(denied) > len(others):  # "Neither" is the opposite of "or".
                    self.event(Or(tuple(denied)))
                self.conjunctions.setdefault(event, (self.event(first), self.event(rest)))
            case Or(events):
                self.unions.setdefault(event, tuple(map(self.event, events)))
        return event

    def values(self, amount: Term) -> Values:
        return self._values(self.model.canonical(amount))

    def _holds(self, term: Term) -> Event:
        return self._values(term).get(True, 0)

    def _values(self, term: Term) -> Values:
        match term:
            case Number(value):
                return {_plainly(value): self.all}
            case Name(text):
                return self.cases.get(text) or {text: self.all}
            case Not(event):
                return self._yes_or_no(self.opposite(self._holds(event)))
            case And(events):
                return self._yes_or_no(self.meet(map(self._holds, events)))
            case Or(events):
                return self._yes_or_no(union(map(self._holds, events)))
            case Among(subject, outcomes):
                return self._values(Or(tuple(Comparison("=", subject, o) for o in outcomes)))
            case Comparison(sign, left, right) | Arithmetic(sign, left, right):
                return combine(sign, self._values(left), self._values(right))
            case Call("count", (Name(outcome) | Number(outcome),)):
                return self.tally(cases.get(outcome, 0) for cases in self.cases.values())
            case Call("max" | "min" as function, arguments):
                return reduce(lambda a, b: combine(function, a, b), map(self._values, arguments))
            case Call("abs", (amount,)):
                values = self._values(amount)
                return combine("max", values, combine("−", {0: self.all}, values))
        raise OutOfReachError

    def _yes_or_no(self, event: Event) -> Values:
        return {True: event, False: self.opposite(event)}

    def tally(self, events: Iterable[Event]) -> Values:
        """Return how many of the events hold."""
        counts: Values = {0: self.all}
        for event in events:
            counts = combine("+", counts, self._yes_or_no(event))
        return counts

    # The shape of an event.

    def opposite(self, event: Event) -> Event:
        return self.all ^ event

    def meet(self, events: Iterable[Event]) -> Event:
        return reduce(operator.and_, events, self.all)

    def _forget(self, event: Event, variable: str) -> Event:
        """Return what the event says about the other variables."""
        shifts, first = self._shifts[variable], next(iter(self.cases[variable].values()))
        _spend_on(2 * len(shifts), self.size)
        folded = union(event >> shift for shift in shifts) & first
        return union(folded << shift for shift in shifts)

    def _variables_of(self, event: Event) -> tuple[str, ...]:
        return tuple(name for name in self.cases if self._forget(event, name) != event)

    def outcomes(self, event: Event, variable: str) -> list[Outcome]:
        _spend_on(len(self.cases[variable]), self.size)
        return [outcome for outcome, case in self.cases[variable].items() if case & event]

    def about(self, event: Event, variable: str) -> Event:
        """Return what the event says about this variable alone."""
        _spend_on(len(self.cases[variable]), self.size)
        return union(case for case in self.cases[variable].values() if case & event)

    def keeping(self, event: Event, variables: Iterable[str]) -> Event:
        kept = set(variables)
        return reduce(self.forget, (v for v in self.variables_of(event) if v not in kept), event)

    def _factors(self, event: Event) -> dict[str, Event]:
        """Return one condition for each variable, if together they are the event."""
        factors = {name: self.about(event, name) for name in self.variables_of(event)}
        return factors if self.meet(factors.values()) == event else {}

    def assuming(self, event: Event, given: Event) -> Event:
        """Return the event without what the condition has already settled."""
        for name in self.variables_of(event):
            if len(self.outcomes(given, name)) == 1:
                event = self.forget(event & self.about(given, name), name)
        return event

    def listed(self, event: Event, variables: tuple[str, ...]) -> Iterator[tuple[Outcome, ...]]:
        if not variables:
            yield ()
            return
        for outcome in self.outcomes(event, variables[0]):
            within = event & self.cases[variables[0]][outcome]
            yield from ((outcome, *rest) for rest in self.listed(within, variables[1:]))

    # From events back to terms.

    def both(self, first: Event, second: Event) -> Event:
        if first & second not in (first, second):
            self.conjunctions.setdefault(first & second, (first, second))
        return first & second

    def call(self, event: Event, term: Term) -> None:
        self._names.setdefault(event, term)

    def has_name(self, event: Event) -> bool:
        return event in self._names or bool(self.factors(event))

    def term(self, event: Event) -> Term:
        """Return the event as the author wrote it, or else as plainly as we can."""
        if event in self._names:
            return self._names[event]
        variables, factors = self.variables_of(event), self.factors(event)
        if not variables:
            raise OutOfReachError
        if len(variables) == 1:
            return self._about_one(variables[0], event)
        if factors:
            return joined(
                self.term(factors[name]) for name in sorted(factors, key=self.depth.__getitem__)
            )
        if self.opposite(event) in self._names:
            return Not(self._names[self.opposite(event)])
        if event in self.conjunctions:
            return joined(map(self.term, self.conjunctions[event]))
        if opposites := self.factors(self.opposite(event)):
            return Or(tuple(self.term(self.opposite(each)) for each in opposites.values()))
        pieces = (event & case for case in self.cases[variables[0]].values())
        return Or(tuple(self.term(piece) for piece in pieces if piece))

    def _about_one(self, variable: str, event: Event) -> Term:
        name, inside = Name(variable), self.outcomes(event, variable)
        outside = self.outcomes(self.opposite(event), variable)
        if isinstance(inside[0], bool):
            return name if inside[0] else Not(name)
        if len(inside) == 1:
            shared = sum(inside[0] in cases for cases in self.cases.values()) > 1
            is_word = isinstance(inside[0], str) and len(inside[0]) > 1
            if is_word and not shared and inside[0] not in self.cases:
                return Name(inside[0])
            return Comparison("=", name, _written(inside[0]))
        if not any(isinstance(outcome, str) for outcome in (*inside, *outside)):
            if min(inside) > max(outside):
                return Comparison(">=", name, _written(min(inside)))
            if max(inside) < min(outside):
                return Comparison("<=", name, _written(max(inside)))
        if len(outside) == 1:
            other = self.term(self.opposite(event))
            is_short = isinstance(other, Name)
            return Not(other) if is_short else Comparison("!=", name, _written(outside[0]))
        if len(outside) < len(inside):
            return Not(Among(name, tuple(map(_written, outside))))
        return Among(name, tuple(map(_written, inside)))


def combine(sign: str, left: Values, right: Values) -> Values:
    if len(left) * len(right) > _MAX_PAIRS:
        raise OutOfReachError
    _spend_on(len(left) * len(right), max(map(int.bit_length, left.values()), default=0))
    operation = _OPERATIONS[sign]
    combined: Values = defaultdict(int)
    for first, here in left.items():
        for second, there in right.items():
            if both := here & there:
                combined[operation(first, second)] |= both
    return dict(combined)


def _written(outcome: Outcome) -> Name | Number:
    return Name(outcome) if isinstance(outcome, str) else figure(outcome)


def figure(value: Fraction | int) -> Number:
    """Return the number with no thousands mark, which the notation would read as a list."""
    return Number(Fraction(value), number(value).text.replace(",", ""))


def joined(terms: Iterable[Term]) -> And:
    return And(
        tuple(t for term in terms for t in (term.events if isinstance(term, And) else [term]))
    )
