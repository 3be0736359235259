"""The figures that decide a question answered with yes or no."""

from functools import reduce
from itertools import combinations, product

from problems.model.solving import Model
from problems.notation.expressions import Name
from problems.notation.terms import (
    And,
    Arithmetic,
    Call,
    Comparison,
    Exclusive,
    Expectation,
    HeadCount,
    Independent,
    Not,
    Odds,
    Or,
    Probability,
    Term,
    children,
    walk,
)


def has_quantities(term: Term) -> bool:
    return any(isinstance(t, Probability | Odds | Expectation | HeadCount) for t in walk(term))


def deciding_figures(model: Model, ask: Term) -> tuple[Term, ...]:
    """Return the quantities to compare. Raises ImpossibleError if that needs one that is open."""
    match ask:
        case Independent(terms, given):
            tests = [
                _both_sides(events, given)
                for size in range(2, len(terms) + 1)
                for chosen in combinations(terms, size)
                for events in product(*(_cases(model, term) for term in chosen))
            ]
            if len(tests) == 1:
                return tests[0]
            # One test that fails settles it. Otherwise all of them are needed.
            failed = next((t for t in tests if model.value(t[0]) != model.value(t[1])), None)
            return failed or tuple(side for test in tests for side in test)
        case Exclusive(events):
            return tuple(Probability(And(pair)) for pair in combinations(events, 2))
        case Comparison(_, left, right):
            sides = (side for term in (left, right) for side in _contenders(term))
            return tuple(filter(has_quantities, sides))
        case Not() | And() | Or():
            figures = (f for term in children(ask) for f in deciding_figures(model, term))
            return tuple(dict.fromkeys(figures))
    return ()


def _cases(model: Model, term: Term) -> list[Term]:
    """A variable's last outcome follows from the others."""
    plain = model.canonical(term)
    if isinstance(plain, Name) and not isinstance(next(iter(model.variables[plain.text]), 0), bool):
        return model.cases_of(plain.text)[:-1]
    return [term]


def _both_sides(events: tuple[Term, ...], given: Term | None) -> tuple[Term, Term]:
    each: list[Term] = [Probability(event, given) for event in events]
    return Probability(And(events), given), reduce(lambda a, b: Arithmetic("×", a, b), each)


def _contenders(term: Term) -> tuple[Term, ...]:
    return term.arguments if isinstance(term, Call) and term.function in ("max", "min") else (term,)
