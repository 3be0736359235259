"""The textbook notation as data: events, amounts, quantities and givens. See docs/notation.md.

Names are kept as they were written. It is the model that says what each stands for.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from problems.notation.expressions import Name, Number


@dataclass(frozen=True, slots=True)
class Not:
    event: "Term"


@dataclass(frozen=True, slots=True)
class And:
    events: tuple["Term", ...]


@dataclass(frozen=True, slots=True)
class Or:
    events: tuple["Term", ...]


@dataclass(frozen=True, slots=True)
class Comparison:
    """Of amounts, of quantities, or of a variable and an outcome, as in `machine = a`."""

    sign: Literal["=", "!=", "<", "<=", ">", ">="]
    left: "Term"
    right: "Term"


@dataclass(frozen=True, slots=True)
class Among:
    """`first in {2, 4, 6}`. As a given, it declares the variable's outcomes."""

    subject: "Term"
    outcomes: tuple[Name | Number, ...]


@dataclass(frozen=True, slots=True)
class Arithmetic:
    """An event in it counts as 1 or 0. A leading minus is 0 − x."""

    sign: Literal["+", "−", "×", "/", "^"]
    left: "Term"
    right: "Term"


@dataclass(frozen=True, slots=True)
class Call:
    function: Literal["count", "max", "min", "abs", "choose"]
    arguments: tuple["Term", ...]


@dataclass(frozen=True, slots=True)
class Probability:
    event: "Term"
    given: "Term | None" = None


@dataclass(frozen=True, slots=True)
class Odds:
    event: "Term"
    given: "Term | None" = None


@dataclass(frozen=True, slots=True)
class Expectation:
    amount: "Term"
    given: "Term | None" = None


@dataclass(frozen=True, slots=True)
class HeadCount:
    event: "Term | None"
    """None for `N(all)`."""


@dataclass(frozen=True, slots=True)
class Independent:
    """Of events or of whole variables. It can be given or asked."""

    terms: tuple["Term", ...]
    given: "Term | None" = None


@dataclass(frozen=True, slots=True)
class Exclusive:
    events: tuple["Term", ...]


Quantity = Probability | Odds | Expectation | HeadCount
Term = (
    Name
    | Number
    | Not
    | And
    | Or
    | Comparison
    | Among
    | Arithmetic
    | Call
    | Quantity
    | Independent
    | Exclusive
)


@dataclass(frozen=True, slots=True)
class Definition:
    """`double := first = second`."""

    name: str
    term: Term


@dataclass(frozen=True, slots=True)
class Weighted:
    """`pick(a: 1, b: rest)` or `draw(red: 3, blue: 2)`. A range such as `1..6` is spelt out."""

    function: Literal["pick", "draw"]
    weights: tuple[tuple[str | Fraction, Term | None], ...]
    """Each outcome with its weight, which is 1 unless written, or None for `rest`."""


@dataclass(frozen=True, slots=True)
class Standard:
    function: Literal["chance", "binomial", "hypergeometric", "poisson"]
    arguments: tuple[Term, ...]


@dataclass(frozen=True, slots=True)
class Draw:
    """`first, second | condition ~ distribution`."""

    variables: tuple[str, ...]
    condition: Term | None
    distribution: Weighted | Standard


Statement = Comparison | And | Among | Independent | Exclusive | Definition | Draw
"""One given. A comparison here is always `=`, between two quantities or a quantity and a figure.
`And` holds the links of a chain, such as `P(a) = P(b) = 0.3`."""


def children(node: Term | Statement) -> tuple[Term, ...]:
    """Return the terms directly inside, in the order in which they are written."""
    inside: tuple[Term | None, ...]
    match node:
        case Name() | Number():
            return ()
        case Comparison(_, left, right) | Arithmetic(_, left, right):
            return left, right
        case And(terms) | Or(terms) | Exclusive(terms) | Call(_, terms):
            return terms
        case Among(subject, outcomes):
            return subject, *outcomes
        case Not(term) | Definition(_, term):
            return (term,)
        case HeadCount(event):
            inside = (event,)
        case Probability(term, given) | Odds(term, given) | Expectation(term, given):
            inside = term, given
        case Independent(terms, given):
            inside = *terms, given
        case Draw(_, condition, Standard(_, arguments)):
            inside = condition, *arguments
        case Draw(_, condition, Weighted(_, weights)):
            inside = condition, *(weight for _, weight in weights)
    return tuple(term for term in inside if term is not None)


def walk(node: Term | Statement) -> Iterator[Term | Statement]:
    """Yield the node and every term inside it, in the order in which they are written."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting.extend(reversed(children(node)))
