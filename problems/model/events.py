"""Events and amounts: what may be true of one case, or be counted in it, over any variables.

Fixing a variable simplifies a formula. Cases that leave the same formula behind have the same
future, which is how twenty draws are summed without listing every sequence.
"""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from math import comb, prod
from typing import Any, NamedTuple

from problems.model.limits import bits, check_bits, cost, spend

Outcome = bool | int | Fraction | str
Formula = Any
"""An `Event`, or the plain value that is left once all its variables are fixed."""


class Operands(tuple[Formula, ...]):
    """Remembers its hash, as a frozenset does, because states are looked up again and again."""

    _hash: int | None = None

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = super().__hash__()
        return self._hash


class Event(NamedTuple):
    """Combine with `&`, `|` and `~`. Events are values, so they can be compared and cached."""

    operator: str
    operands: Any
    """For "is", a variable and its value. For "value", a variable. For "and" and "or", a frozenset.
    For "sum", a constant and a frozenset of (formula, multiple). Otherwise a tuple of formulas."""
    variables: frozenset[str] = frozenset()
    """A model need sum over these alone."""

    def __and__(self, other: "Event") -> "Event":
        return _as_event(joined("and", (self, other)))

    def __or__(self, other: "Event") -> "Event":
        return _as_event(joined("or", (self, other)))

    def __invert__(self) -> "Event":
        return _as_event(negated(self))

    def holds(self, outcome: Mapping[str, Any]) -> bool:
        return bool(assign(self, outcome, {}))


ALWAYS = Event("and", frozenset())
UNDEFINED = Event("undefined", ())
"""Such as a division by 0, which is no fault in a case that a condition then rules out."""

_TRUTHS = frozenset(["is", "and", "or", "not", "=", "<", "<=", "in"])


def _as_event(formula: Formula) -> Event:
    if type(formula) is Event:
        return formula
    return ALWAYS if formula else Event("or", frozenset())


def variables_in(formulas: Iterable[Formula]) -> frozenset[str]:
    return frozenset().union(*[part.variables for part in formulas if type(part) is Event])


def simplest(value: Fraction | int) -> Fraction | int:
    """Return a whole number as an int, which is far quicker to add and to hash."""
    return value.numerator if value.denominator == 1 else value


def equals(variable: str, value: object = True) -> Event:
    return Event("is", (variable, value), frozenset([variable]))


def value_of(variable: str) -> Event:
    return Event("value", variable, frozenset([variable]))


def negated(event: Formula) -> Formula:
    if type(event) is not Event:
        return not event
    return event.operands[0] if event.operator == "not" else Event("not", (event,), event.variables)


def joined(word: str, events: Iterable[Formula]) -> Formula:
    """Return the events joined by "and" or by "or"."""
    decisive = word == "or"
    parts: set[Event] = set()
    for event in events:
        if type(event) is not Event:
            if bool(event) is decisive:
                return decisive
        elif event.operator == word:
            parts |= event.operands
        else:
            parts.add(event)
    if len(parts) > 1:
        return Event(word, frozenset(parts), variables_in(parts))
    return parts.pop() if parts else not decisive


def summed(terms: Iterable[tuple[Formula, Any]], constant: Any = 0) -> Formula:
    """Return the constant plus each formula times its multiple."""
    multiples: dict[Event, Any] = {}
    for term, multiple in terms:
        if type(term) is not Event:
            if term:
                constant += _multiply(term, multiple)
                spend(0 if type(constant) is int else cost(constant))
        elif term.operator == "sum":
            constant += _multiply(term.operands[0], multiple)
            for inner, times in term.operands[1]:
                multiples[inner] = multiples.get(inner, 0) + _multiply(times, multiple)
        else:
            multiples[term] = multiples[term] + multiple if term in multiples else multiple
    if not multiples:
        return simplest(constant)
    return Event("sum", (simplest(constant), frozenset(multiples.items())), variables_in(multiples))


def _multiply(*factors: Any) -> Any:
    check_bits(sum(map(bits, factors)))
    product = prod(factors)
    spend(cost(product))
    return simplest(product)


def _power(base: Any, exponent: Any) -> Formula:
    if exponent.denominator != 1 or (not base and exponent < 0):
        return UNDEFINED
    check_bits(bits(base) * abs(exponent))
    result = simplest(Fraction(base) ** int(exponent))
    spend(cost(result))
    return result


def _choose(n: Any, k: Any) -> Formula:
    if n.denominator != 1 or k.denominator != 1 or n < 0:
        return UNDEFINED
    if not 0 <= k <= n:
        return 0
    length = int(min(n, min(k, n - k) * bits(n)))
    check_bits(length)
    spend(length // 8 + (length // 200) ** 2)
    return comb(int(n), int(k))


_FUNCTIONS: dict[str, Callable[..., Formula]] = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    "in": lambda value, outcomes: value in outcomes,
    "×": _multiply,
    "/": lambda a, b: _multiply(a, 1 / Fraction(b)) if b else UNDEFINED,
    "^": _power,
    "max": lambda *values: max(values),
    "min": lambda *values: min(values),
    "abs": abs,
    "choose": _choose,
    "list": lambda *values: Operands(values),
}


def applied(function: str, *operands: Formula) -> Formula:
    """Return the function of the operands, worked out as far as it can be.

    "if" gives its second operand where the first holds, and None elsewhere.
    """
    if function == "if" and type(operands[0]) is not Event:
        return operands[1] if operands[0] else None
    unknown = [part for part in operands if type(part) is Event]
    if not unknown:
        return _FUNCTIONS[function](*operands)
    if function == "/" and type(operands[1]) is not Event and operands[1]:
        return summed([(operands[0], simplest(1 / Fraction(operands[1])))])
    if function in ("×", "max", "min"):
        known = [part for part in operands if type(part) is not Event]
        if function == "×" and known:
            return summed([(applied("×", *unknown) if unknown[1:] else unknown[0], prod(known))])
        operands = (*unknown, _FUNCTIONS[function](*known)) if known else operands
    elif function in ("=", "<", "<=") and len(unknown) == 1:
        (side,) = unknown
        other = operands[operands[0] is side]
        if function == "=" and side.operator == "value":
            return equals(side.operands, other)
        if ends := _ends(side):
            if function == "=" and not ends[0] <= other <= ends[1]:
                return False
            pairs = [(end, other) if operands[0] is side else (other, end) for end in ends]
            if function != "=" and len(found := {_FUNCTIONS[function](*p) for p in pairs}) == 1:
                return found.pop()
    return Event(function, Operands(operands), variables_in(unknown))


def _ends(amount: Event) -> tuple[Any, Any] | None:
    """Return the least and most that a count of events can be, so that it is settled early."""
    if amount.operator != "sum":
        return None
    constant, terms = amount.operands
    if not all(multiple == 1 and term.operator in _TRUTHS for term, multiple in terms):
        return None
    return constant, constant + len(terms)


def assign(formula: Formula, values: Mapping[str, Any], seen: dict[Event, Formula]) -> Formula:
    """Return what is left once these variables are fixed. `seen` remembers, for the same values."""
    if type(formula) is not Event:
        return formula
    word, operands, variables = formula
    if variables and variables.isdisjoint(values):
        return formula
    if word == "is":
        return values[operands[0]] == operands[1]
    if word == "value":
        return values[operands]
    if (left := seen.get(formula, seen)) is not seen:
        return left
    spend(4 + len(operands[1] if word == "sum" else operands) + len(variables) // 4)
    if word in ("and", "or"):
        left = joined(word, [assign(part, values, seen) for part in operands])
    elif word == "not":
        left = negated(assign(operands[0], values, seen))
    elif word == "sum":
        left = summed([(assign(part, values, seen), n) for part, n in operands[1]], operands[0])
    elif word == "undefined":
        left = formula
    else:
        left = applied(word, *[assign(part, values, seen) for part in operands])
    seen[formula] = left
    return left


def parts_of(formula: Formula, down_to: int = -1) -> Iterator[Formula]:
    """Yield the formula and everything inside it, but not inside a part with so few variables."""
    waiting = [formula]
    while waiting:
        yield (part := waiting.pop())
        spend(1)
        if type(part) is not Event or part.operator == "value" or len(part.variables) <= down_to:
            continue
        if part.operator == "sum":
            waiting += [term for term, _ in part.operands[1]]
        else:
            waiting += part.operands[1:] if part.operator == "is" else part.operands
