"""Why some givens cannot all hold: the fewest lines that conflict, and by how much."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from problems.messages import Message, define
from problems.model import ImpossibleError, TooLargeError
from problems.model.cells import PER_HEAD, Cells
from problems.model.equations import plain_equation
from problems.model.factored import NotLinear
from problems.model.linear import ONE, Inconsistent, Negative, System, combination, constant_of
from problems.model.names import case
from problems.model.quantities import NoValue, Quantities, measured
from problems.model.space import Space
from problems.notation import formatting
from problems.notation.statements import spell
from problems.notation.terms import And, Comparison, HeadCount, Probability, Term

_contradiction = define("model.contradiction", "These givens contradict one another: {lines}.")
_never_true = define("model.never-true", "The given {lines} cannot be true.")
_out_of_range = define(
    "model.out-of-range", "The given {lines} cannot be true: a probability is from 0 to 1."
)
_other_value = define(
    "model.other-value",
    "These givens contradict one another: {lines}. The others make {term} {value}, not {stated}.",
)
_other_range = define(
    "model.other-range",
    "These givens contradict one another: {lines}. The others put {term} between {least} and "
    "{most}, so it cannot be {stated}.",
)
_wrong_sum = define(
    "model.wrong-sum",
    "These givens sum to {total}, not 1, which is out by {gap}: {lines}. If they are rounded "
    "figures, N(…) or weights will take them.",
)
_negative = define(
    "model.negative",
    "These givens need a negative probability: {lines}. They make {term} {value}.",
)

_MOST_QUOTED = 12


def quoted(texts: Sequence[str], lines: Sequence[int]) -> str:
    listed = list(dict.fromkeys(f"“{texts[line].strip()}”" for line in sorted(lines)))
    if len(listed) > _MOST_QUOTED:
        listed[_MOST_QUOTED - 1 : -1] = ["…"]
    return ", ".join(listed)


def extremes(quantities: Quantities, term: Term) -> tuple[Fraction, Fraction] | None:
    """Return the least and most that the term can be, where that is a linear programme."""
    with suppress(NotLinear):
        return quantities.extremes(quantities.value(term))
    return None


def conflict(space: Space, texts: Sequence[str]) -> ImpossibleError:
    lines = list(space.givens)
    message = None
    # If the allowance runs out, the lines found so far are still in conflict.
    with suppress(TooLargeError):
        table = space.cells()
        # "The others make it 9.81%" says more than a negative cell that the same slip causes.
        by_sign = _failure(space, lines, table) is Negative
        size = max(len(lines) // 2, 1)
        while size:
            for chunk in [lines[start : start + size] for start in range(0, len(lines), size)][
                ::-1
            ]:
                fewer = [line for line in lines if line not in chunk]
                failure = _failure(space, fewer, table)
                if failure is Inconsistent or (failure and by_sign):
                    lines = fewer
            size //= 2
        shown = quoted(texts, _with_draws(space, lines))
        message = (
            _as_sum(space, lines, shown)
            or _as_negative(space, lines, shown)
            or _as_other_value(space, lines, shown, texts)
        )
    blamed = _with_draws(space, lines)
    fallback = _contradiction if len(blamed) > 1 else _never_true
    return ImpossibleError(message or fallback(lines=quoted(texts, blamed)), blamed)


def _failure(
    space: Space, lines: Sequence[int], table: tuple[Cells, System]
) -> type[Inconsistent] | None:
    try:
        space.solve(lines, *table)
    except Inconsistent as error:
        return type(error)
    return None


def _with_draws(space: Space, lines: Sequence[int]) -> list[int]:
    variables = space.draws.with_ancestors(n for line in lines for n in space.mentions[line])
    drawn = space.draws.names.drawn
    return sorted({*lines, *(line for name in variables for line in drawn.get(name, ()))})


def _figure(quantities: Quantities, given: Term) -> Fraction | None:
    """Return the figure in a given such as `P(a) = 0.3`."""
    if isinstance(given, Comparison) and not any(measured(given.right)):
        return quantities.value(given.right).number
    return None


def _as_sum(space: Space, lines: Sequence[int], shown: str) -> Message | None:
    quantities = Quantities(*space.cells(lines=lines), space.meaning)
    forms, conditions, total = [], set(), Fraction(0)
    for given in [space.givens[line] for line in lines]:
        if (figure := _figure(quantities, given)) is None:
            return None
        assert isinstance(given, Comparison)
        if not isinstance(left := given.left, Probability):
            return None
        if len(lines) == 1 and not 0 <= figure <= 1:
            return _out_of_range(lines=shown)
        event = And((left.event, left.given)) if left.given else left.event
        forms.append((quantities.form(space.meaning.event(event)), ONE))
        conditions.add(left.given)
        total += figure
    if len(lines) < 2 or len(conditions) > 1:
        return None
    whole = quantities.form(space.meaning.event(conditions.pop()))
    if quantities.system.reduced(combination([*forms, (whole, -ONE)])):
        return None
    plain = formatting.plain
    return _wrong_sum(total=plain(total), gap=plain(abs(total - 1)), lines=shown)


def _as_negative(space: Space, lines: Sequence[int], shown: str) -> Message | None:
    names = space.roots(name for line in lines for name in space.mentions[line])
    cells, system = space.cells(lines=lines)
    quantities = Quantities(cells, system, space.meaning)
    if not names or not (block := cells.block_with(names)):
        return None
    try:
        for line in lines:
            system.add(plain_equation(quantities, space.givens[line]) or {})
    except Inconsistent:
        return None
    variables = [name for name in block.variables if name in names]
    per_head = constant_of(system.reduced({PER_HEAD: ONE}))
    for key, unknowns in block.grouped(variables).items():
        if (value := constant_of(system.reduced(dict.fromkeys(unknowns, ONE)))) and value < 0:
            cases = tuple(map(case, variables, key))
            event = And(cases) if len(cases) > 1 else cases[0]
            term: Term = HeadCount(event) if per_head else Probability(event)
            amount = formatting.rough(value / (per_head or 1))
            return _negative(lines=shown, term=spell(term), value=amount)
    return None


def _as_other_value(
    space: Space, lines: Sequence[int], shown: str, texts: Sequence[str]
) -> Message | None:
    if len(_with_draws(space, lines)) == 1:
        return None
    table = space.cells(lines=lines)
    for line in reversed(lines):
        given = space.givens[line]
        with suppress(NoValue, Inconsistent):
            others = space.solve([n for n in lines if n != line], *table).quantities
            if (figure := _figure(others, given)) is None:
                continue
            assert isinstance(given, Comparison)
            ends = extremes(others, given.left)
            if ends is None or ends[0] <= figure <= ends[1]:
                continue
            in_percent = "%" in texts[line]
            write = formatting.rough_percent if in_percent else formatting.rough
            least, most, stated = map(write, (*ends, figure))
            if stated in (least, most):
                least, most, stated = map(formatting.plain, (*ends, figure))
            return (_other_value if ends[0] == ends[1] else _other_range)(
                lines=shown,
                term=spell(given.left),
                value=least,
                least=least,
                most=most,
                stated=stated,
            )
    return None
