"""Where each of our routes ends for someone who writes down only a few digits on the way.

Any stage may be written down or kept in the calculator, so each gives a set of values. They are
decimals of forty digits, which are many times quicker than fractions and cannot grow.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import ROUND_HALF_DOWN, ROUND_HALF_UP, Context, Decimal, DecimalException, localcontext
from fractions import Fraction
from itertools import groupby, product
from math import prod
from operator import add, mul, sub, truediv
from typing import Protocol

from problems.model.table import EVIDENCE, NEXT, Model, Query
from problems.notation.expressions import Expression, Name, Number
from problems.notation.parse import AnswerFormat

Carried = Callable[[int], Sequence[Decimal]]
"""From the number of significant digits that are carried, to the answers that can result."""

_Row = tuple[Decimal, ...]
WORKING = Context(prec=40)
_settled = Context(prec=30).plus
"""A third of 0.375 is 0.125 again, and so a tie."""
_MOST_FIGURES = 400
"""Nobody works a larger table by hand."""
_APPLY: Mapping[str, Callable[[Decimal, Decimal], Decimal]] = {
    "+": add,
    "−": sub,
    "×": mul,
    "/": truediv,
    ":": truediv,
    "^": pow,
}


def not_carried(digits: int) -> Sequence[Decimal]:
    return ()


def as_decimal(value: Fraction) -> Decimal:
    return WORKING.divide(*value.as_integer_ratio())


class _Pencil:
    """Writes values down to so many significant digits."""

    def __init__(self, digits: int) -> None:
        self._up = Context(prec=digits, rounding=ROUND_HALF_UP).plus
        self._down = Context(prec=digits, rounding=ROUND_HALF_DOWN).plus

    def write(self, value: Decimal) -> Decimal:
        return self._up(_settled(value))

    def unless_whole(self, value: Decimal) -> Decimal:
        """Nobody rounds a count, an exponent or a number of orders."""
        return value if value == value.to_integral_value() else self.write(value)

    def row(self, values: Iterable[Decimal]) -> _Row:
        return tuple(map(self._up, map(_settled, values)))

    def either(self, values: Iterable[Decimal]) -> list[Decimal]:
        """Return each value as it is and as it is written. A tie may go either way."""
        kept = list(map(_settled, values))
        return _distinct([*kept, *map(self._up, kept), *map(self._down, kept)])

    def either_rows(self, rows: Iterable[Iterable[Decimal]]) -> list[_Row]:
        found: list[_Row] = []
        for row in rows:
            kept = tuple(map(_settled, row))
            for each in (kept, tuple(map(self._up, kept)), tuple(map(self._down, kept))):
                if each not in found:
                    found.append(each)
        return found


def _distinct(values: Iterable[Decimal]) -> list[Decimal]:
    """Sorting decimals is much quicker than hashing them."""
    return [value for value, _ in groupby(sorted(values))]


def _quotients(tops: Iterable[Decimal], bottoms: Iterable[Decimal]) -> Iterator[Decimal]:
    return (top / bottom for top, bottom in product(tops, bottoms) if bottom)


def _products(first: Iterable[Decimal], second: Iterable[Decimal]) -> Iterator[Decimal]:
    return (a * b for a, b in product(first, second))


# A table of hypotheses.


def along_table(query: Query, digits: int) -> list[Decimal]:
    """Follow counts, a tree, the formula, odds, and updating on one observation at a time."""
    model = query.model
    if len(model.priors) * len(model.observations) > _MOST_FIGURES:
        return []
    if model.evidence == 1 and not model.next:  # The key is a prior, with no working to round.
        return []
    with localcontext(WORKING):
        table = _Table(query, _Pencil(digits))
        return table.pencil.either(table.answers())


class _Table:
    def __init__(self, query: Query, pencil: _Pencil) -> None:
        self.query, self.pencil, self.of = query, pencil, query.about or 0
        model = query.model
        self.priors = tuple(map(as_decimal, model.priors))
        self.seen = [tuple(map(as_decimal, row)) for row in model.observations]
        self.evidence = as_decimal(model.evidence)
        written = list(map(pencil.row, self.seen))
        self.ways_seen = [self.seen] if written == self.seen else [self.seen, written]
        self.ways_to_start = pencil.either_rows([self.priors])
        if len(self.priors) == 2 and len(self.ways_to_start) > 1:
            smaller = self.priors.index(min(self.priors))
            self.ways_to_start.append(self._with_a_rest(self.priors)[smaller])
        self.likelihoods = pencil.either_rows(
            row for seen in self.ways_seen for row in self._multiplied(seen)
        )

    def answers(self) -> Iterator[Decimal]:
        query, either = self.query, self.pencil.either
        joints = self.pencil.either_rows(self._joints())
        if query.given != EVIDENCE:
            yield from (
                sum(row, Decimal()) if query.about is None else row[self.of] for row in joints
            )
            return
        shares = [(row, either([sum(row, Decimal()), self.evidence])) for row in joints]
        if len(self.seen) > 1:
            updated = self.pencil.either_rows(self._updated())
            shares += [(row, either([sum(row, Decimal())])) for row in updated]
        if query.event == NEXT:
            yield from self._predictions(shares)
            return
        posteriors = [p for row, totals in shares for p in _quotients([row[self.of]], totals)]
        if query.answer_format is AnswerFormat.ODDS:
            yield from self._odds()
            yield from (p / (1 - p) for p in either(posteriors) if p < 1)
            for row, _ in shares:
                yield from _quotients([row[self.of]], either([self._rest(row)]))
        else:
            yield from posteriors
            for odds in either(self._odds()):
                yield from (odds / (1 + odds), odds / self.pencil.write(1 + odds))

    def _rest(self, row: _Row) -> Decimal:
        return sum((*row[: self.of], *row[self.of + 1 :]), Decimal())

    def _with_a_rest(self, shares: _Row) -> list[_Row]:
        """Of two shares, one is written down and the other is what that leaves."""
        if len(shares) != 2:
            return []
        first, second = self.pencil.row(shares)
        return [(first, 1 - first), (1 - second, second)]

    def _running(self, start: _Row, rows: Iterable[_Row]) -> _Row:
        for row in rows:
            start = self.pencil.row(map(mul, start, row))
        return start

    def _multiplied(self, seen: Sequence[_Row]) -> Iterator[_Row]:
        """Yield the likelihoods: at one go, factor by factor, and with repeats as powers."""
        ones = (Decimal(1),) * len(self.priors)
        yield tuple(prod(column, start=Decimal(1)) for column in zip(ones, *seen, strict=True))
        if len(seen) > 1:
            yield self._running(seen[0], seen[1:])
            repeats = ((row, len(list(alike))) for row, alike in groupby(sorted(seen)))
            yield self._running(ones, (self.pencil.row(p**n for p in row) for row, n in repeats))

    def _joints(self) -> Iterator[Iterable[Decimal]]:
        for priors in self.ways_to_start:
            yield from (map(mul, priors, row) for row in self.likelihoods)
            for seen in self.ways_seen if len(self.seen) > 1 else ():
                yield map(mul, self._running(priors, seen[:-1]), seen[-1])

    def _updated(self) -> Iterator[Iterable[Decimal]]:
        """Yield the joints for the last observation, from the posteriors after the others."""
        pencil = self.pencil
        rests = (None, 0, 1) if len(self.priors) == 2 else (None,)
        starts = zip(
            (self.priors, pencil.row(self.priors)), (self.seen, self.ways_seen[-1]), strict=True
        )
        for (shares, seen), written, rest in product(starts, range(3), rests):
            with suppress(DecimalException):  # Rounding has left no hypothesis standing.
                for row in seen[:-1]:
                    joints = tuple(map(mul, shares, row))
                    joints = pencil.row(joints) if written else joints
                    total = sum(joints, Decimal())
                    total = pencil.write(total) if written == 2 else total
                    shares = pencil.row(joint / total for joint in joints)
                    shares = shares if rest is None else self._with_a_rest(shares)[rest]
                yield map(mul, shares, seen[-1])

    def _odds(self) -> Iterator[Decimal]:
        """Yield the prior odds times the likelihood ratio, or times each observation's in turn."""
        pencil, of = self.pencil, self.of
        before = pencil.either(p[of] / rest for p in self.ways_to_start if (rest := self._rest(p)))
        ratios: list[Decimal] = []
        for row in self.likelihoods if before else ():
            otherwise = self._rest(tuple(map(mul, self.priors, row))) / self._rest(self.priors)
            ratios += _quotients([row[of]], pencil.either([otherwise]))
        for seen in self.ways_seen if len(self.priors) == 2 and len(self.seen) > 1 else ():
            if all(row[1 - of] for row in seen):
                exact = tuple(row[of] / row[1 - of] for row in seen)
                for *earlier, last in pencil.either_rows([exact]):
                    ratios.append(prod(earlier, start=last))
                    for odds in before:
                        yield self._running((odds,), zip(earlier))[0] * last
        yield from _products(before, pencil.either(ratios))

    def _predictions(self, shares: Iterable[tuple[_Row, list[Decimal]]]) -> Iterator[Decimal]:
        pencil = self.pencil
        forecasts = pencil.either_rows([map(as_decimal, self.query.model.next)])

        def weighted(weights: Iterable[_Row]) -> Iterator[Decimal]:
            terms = (map(mul, row, rates) for row, rates in product(weights, forecasts))
            return (sum(row, Decimal()) for row in pencil.either_rows(terms))

        for joints, totals in shares:
            yield from _quotients(pencil.either(weighted([joints])), totals)
            for posteriors in (tuple(j / total for j in joints) for total in totals if total):
                yield from weighted([pencil.row(posteriors), *self._with_a_rest(posteriors)])


def along_backwards(model: Model, under: int, unknown: str, digits: int) -> list[Decimal]:
    """Follow odds and counts from the target back to an input of one of two hypotheses."""
    with localcontext(WORKING):
        pencil = _Pencil(digits)
        either = pencil.either
        own, other, hit, miss = (
            as_decimal(row[index])
            for row in (model.priors, model.likelihoods)
            for index in (under, 1 - under)
        )
        after = either([own * hit / (other * miss)])
        if unknown == "prior":
            ratios = either(_quotients(either([hit]), either([miss])))
            before = either(_quotients(after, ratios))
            return either(odds / whole for odds in before for whole in either([1 + odds]))
        ratios = either(_quotients(after, either(_quotients(either([own]), either([other])))))
        rates = list(_products(ratios, either([miss])))
        share = other * miss / (own * hit + other * miss)
        for fixed in either(_products(either([other]), either([miss]))):
            rests = [total - fixed for total in either([fixed / share])]
            rates += _quotients(either([*rests, *_products([fixed], after)]), either([own]))
        return (
            either(1 - rate for rate in either(rates)) if unknown == "complement" else either(rates)
        )


# A derivation.


class Line(Protocol):
    """One quantity on a route, in terms of figures and of the ids of those before it."""

    @property
    def id(self) -> str: ...
    @property
    def quantity(self) -> object: ...
    @property
    def formula(self) -> Expression: ...
    @property
    def inputs(self) -> tuple[str, ...]: ...
    @property
    def is_step(self) -> bool: ...


def along_route(route: Sequence[Line], quantity: object, digits: int) -> list[Decimal]:
    """Follow a route to a quantity, writing down figures, steps, the sums within them, or all."""
    quantities = [line.quantity for line in route]
    if quantity not in quantities:
        return []
    lines = route[: quantities.index(quantity) + 1]
    pencil, found = _Pencil(digits), []
    figures = {line.id for line in lines if not line.inputs}
    steps = {line.id for line in lines if line.is_step}
    worked = {line.id for line in lines} - figures
    choices = [a | b for a in (set[str](), figures) for b in (set[str](), steps, worked)]
    with localcontext(WORKING):
        for written, is_every_sum in product(choices, (False, True)):
            with suppress(DecimalException):  # Rounding has made a divisor 0.
                found.append(_followed(lines, written, is_every_sum, pencil))
        for step in steps - {lines[-1].id}:
            with suppress(DecimalException):
                found.append(_followed(lines, {step}, False, pencil))
        return pencil.either(found)


def _followed(
    lines: Sequence[Line], written: set[str], is_every_sum: bool, pencil: _Pencil
) -> Decimal:
    values: dict[str, Decimal] = {}
    on_the_way = pencil if is_every_sum else None
    for line in lines[:-1]:
        value = _worked(line.formula, values, on_the_way)
        values[line.id] = pencil.unless_whole(value) if line.id in written else value
    return _worked(lines[-1].formula, values, on_the_way)


def _worked(
    expression: Expression, values: Mapping[str, Decimal], pencil: _Pencil | None
) -> Decimal:
    """With a pencil, both sides of every sum are written down first."""
    if isinstance(expression, Number):
        return as_decimal(expression.value)
    if isinstance(expression, Name):
        return values[expression.text]
    left, right = (
        _worked(expression.left, values, pencil),
        _worked(expression.right, values, pencil),
    )
    if pencil:
        left, right = pencil.unless_whole(left), pencil.unless_whole(right)
    return _APPLY[expression.sign](left, right)
