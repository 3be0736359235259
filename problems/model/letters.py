"""Letters that stand for unknown figures, as x does in `P(late | rain) = x`."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from problems.notation.expressions import Name, Number
from problems.notation.terms import (
    Arithmetic,
    Comparison,
    Draw,
    Exclusive,
    Independent,
    Quantity,
    Statement,
    Term,
    children,
    walk,
)

_INVERSE: dict[str, Literal["+", "−", "×", "/"]] = {"+": "−", "−": "+", "×": "/", "/": "×"}


def solved_letters(
    statements: Sequence[Statement], declared: Collection[str]
) -> Iterator[tuple[int, str, Term]]:
    """Yield each letter, with a line that says what it stands for, and that quantity.

    The line stays a given. So does every other that has the letter, and those then fix it.
    `declared` has the names that mean something else, in lower case.
    """
    equations = {n: each for n, each in enumerate(statements) if isinstance(each, Comparison)}
    letters = {name for equation in equations.values() for name in _bare_names(equation)}
    if not letters:
        return
    letters = {name for name in letters if name.casefold() not in declared}
    for statement in statements:
        for event in _events(statement):
            letters -= {part.text for part in walk(event) if isinstance(part, Name)}
    for line, equation in equations.items():
        for side, other in ((equation.left, equation.right), (equation.right, equation.left)):
            is_quantity = any(isinstance(part, Quantity) for part in walk(other))
            if is_quantity and not any(_bare_names(other)):
                name, term = _isolated(side, other)
                if isinstance(name, Name) and name.text in letters:
                    letters.remove(name.text)
                    yield line, name.text, term


def _events(statement: Statement) -> Iterator[Term]:
    """Yield the parts of a line in which a name cannot be a figure."""
    yield from (part for part in walk(statement) if isinstance(part, Quantity))
    match statement:
        case Draw(_, condition) if condition:
            yield condition
        case Independent() | Exclusive():
            yield statement


def _bare_names(term: Term) -> Iterator[str]:
    if isinstance(term, Name):
        yield term.text
    elif not isinstance(term, Quantity):
        for part in children(term):
            yield from _bare_names(part)


def _isolated(side: Term, other: Term) -> tuple[Term, Term]:
    """Move the numbers in `side = other` across to the other side."""
    match side:
        case Arithmetic(sign, rest, Number(value) as figure) if sign in _INVERSE and value:
            return _isolated(rest, Arithmetic(_INVERSE[sign], other, figure))
        case Arithmetic("+" | "×" as sign, Number(value) as figure, rest) if value:
            return _isolated(rest, Arithmetic(_INVERSE[sign], other, figure))
        case Arithmetic("−", Number() as figure, rest):
            return _isolated(rest, Arithmetic("−", figure, other))
    return side, other
