"""Stated givens as equations. Each is used as soon as the others have made it linear."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import copy
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product
from math import prod
from typing import Any

from problems.model.cells import PER_HEAD, Cells
from problems.model.events import joined
from problems.model.factored import Factor, Factored, NotLinear, roots
from problems.model.limits import spend
from problems.model.linear import CONSTANT, ONE, Inconsistent, Linear, System, combination
from problems.model.meaning import Meaning
from problems.model.names import blaming
from problems.model.quantities import (
    NoValue,
    Quantities,
    Table,
    ZeroCondition,
    condition_of,
    margin,
    measured,
)
from problems.notation.terms import (
    Comparison,
    Exclusive,
    HeadCount,
    Independent,
    Probability,
    Term,
)


def plain_equation(quantities: Quantities, given: Term) -> Linear | None:
    """Return the equation of a given that is linear as it stands."""
    event = quantities.meaning.event
    if isinstance(given, Exclusive):
        return quantities.overlap(given)
    if not isinstance(given, Comparison) or any(measured(given.right)):
        return None
    if not isinstance(given.left, Probability | HeadCount):
        return None
    figure = quantities.value(given.right).number
    if isinstance(given.left, HeadCount):
        part, whole = quantities.form(event(given.left.event)), {PER_HEAD: ONE}
    else:
        condition = event(given.left.given)
        part = quantities.form(joined("and", [event(given.left.event), condition]))
        whole = {CONSTANT: ONE} if condition is True else quantities.form(condition)
    return combination([(part, ONE), (whole, -figure)])


class Equations:
    """Raises Inconsistent if the givens cannot all hold."""

    def __init__(
        self, cells: Cells, start: System, meaning: Meaning, givens: Mapping[int, Term]
    ) -> None:
        self.quantities = Quantities(cells, start.copy(), meaning)
        self.givens = givens
        self.unused: dict[int, Term] = {}
        """Those that never became linear."""
        self._sides: list[tuple[int, Factored, Factored]] = []
        for line, given in givens.items():
            with blaming(line):
                equation = plain_equation(self.quantities, given)
            if equation is None:
                self.unused[line] = given
            else:
                self.system.add(equation)
        self.not_plain = dict(self.unused)
        self._use_the_rest()
        if self.system.known.get(PER_HEAD) == {}:
            raise Inconsistent
        for given in self.not_plain.values():
            self._check_defined(given)

    @property
    def system(self) -> System:
        return self.quantities.system

    def _use_the_rest(self) -> None:
        # Many independent events fill most of a large table, which spares the linear programme.
        for line, given in list(self.unused.items()):
            if isinstance(given, Independent) and len(given.terms) > 2 and self._use(line, given):
                del self.unused[line]
        self._use_what_is_linear()

    def _use_what_is_linear(self) -> None:
        self.system.tighten()
        while self.unused:
            rank, self._sides = self.system.rank, []
            for line, given in list(self.unused.items()):
                with blaming(line):
                    if self._use(line, given):
                        del self.unused[line]
            if self.system.rank == rank and not (self._use_a_quadratic() or self._use_ratios()):
                return
            self.system.tighten()

    def _use(self, line: int, given: Term) -> bool:
        try:
            if isinstance(given, Independent):
                layers = self.quantities.layers(given).values()
                used = [self._use_independence(line, table) for table in layers]
                return all(used)
            assert isinstance(given, Comparison)
            return self._equate(line, *map(self.quantities.value, (given.left, given.right)))
        except NotLinear:
            return False
        except ZeroCondition:
            return True
        except NoValue:
            raise Inconsistent from None

    def _check_defined(self, given: Term) -> None:
        """A denominator that was cleared must not turn out to be 0."""
        if isinstance(given, Comparison):
            try:
                self.quantities.value(given.left), self.quantities.value(given.right)
            except (NotLinear, ZeroCondition):
                pass
            except NoValue:
                raise Inconsistent from None

    def _equate(self, line: int, left: Factored, right: Factored) -> bool:
        try:
            difference = left - right
        except NotLinear:
            self._sides.append((line, left, right))
            return False
        if not difference.powers:
            self.system.add({CONSTANT: difference.number} if difference.number else {})
            return True
        factors = [factor for factor, power in difference.powers.items() if power > 0]
        if len(factors) > 1:
            nonzero = self.quantities.taken_not_to_be_zero(self.givens.values())
            factors = [factor for factor in factors if factor not in nonzero]
        if not factors:
            raise Inconsistent
        if len(factors) > 1:
            self._sides.append((line, left, right))
            return False
        self.system.add(dict(factors[0]))
        return True

    def _use_independence(self, line: int, table: Table) -> bool:
        """Multiply out the terms whose chances are known. What is left must be independent too."""
        rank, (whole, shares) = self.system.rank, self.quantities.shares(table)
        if not whole.number:
            return True
        columns = range(len(shares))
        known = [n for n in columns if not any(share.powers for share in shares[n].values())]
        rest = [n for n in columns if n not in known]
        if known:
            spend(prod(len(shares[n]) for n in columns) * 6)
            totals = {key: self.system.reduced(f) for key, f in margin(table, rest).items()}
            chances: dict[tuple[Any, ...], Fraction] = {(): ONE}
            for n in known:
                chances = {
                    (*key, value): chance * share.number
                    for key, chance in chances.items()
                    for value, share in shares[n].items()
                }
            ordered = margin(table, known + rest)
            for (first, chance), (second, total) in product(chances.items(), totals.items()):
                self.system.add(
                    combination([(total, -chance), (ordered.get(first + second, {}), ONE)])
                )
            if len(rest) < 2:
                return True
        settled = True
        for a, b in combinations(rest, 2):
            pairs = margin(table, [a, b])
            for (x, first), (y, second) in product(shares[a].items(), shares[b].items()):
                if self.system.rank != rank:
                    return False  # The shares are out of date, so come back.
                both = self.quantities.factored(pairs.get((x, y), {})) / whole
                settled &= self._equate(line, both, first * second)
        return settled and len(rest) == 2

    def _use_a_quadratic(self) -> bool:
        """Use one, if just one of its roots is possible."""
        for line, left, right in self._sides:
            try:
                equations, exact = roots(left, right)
            except NotLinear:
                continue
            possible = [equation for equation in equations if self._allows(equation)]
            if not possible:
                raise Inconsistent
            if len(possible) == 1:
                self.system.is_exact &= exact
                self.system.add(possible[0])
                if isinstance(self.unused[line], Comparison):
                    del self.unused[line]
                return True
        return False

    def _use_ratios(self) -> bool:
        """Products of the same unknown chances are in a known ratio, which is linear.

        That is how the likelihood ratios of independent tests come to multiply.
        """
        equations = []
        first_with: dict[frozenset[tuple[Factor, int]], tuple[Linear, Fraction]] = {}
        for form, value in self._products():
            other, number = first_with.setdefault(
                frozenset(value.powers.items()), (form, value.number)
            )
            equations.append(combination([(form, number), (other, -value.number)]))
        rank = self.system.rank
        for equation in equations:
            self.system.add(equation)
        return self.system.rank > rank

    def _open_tables(self) -> Iterator[tuple[Table, Factored, list[dict[Any, Factored]]]]:
        """Yield the table, total and shares of each independence that is still to be used."""
        for given in self.unused.values():
            if isinstance(given, Independent):
                for table in self.quantities.layers(given).values():
                    yield table, *self.quantities.shares(table)

    def _products(self) -> Iterator[tuple[Linear, Factored]]:
        """Yield each joint chance of independent terms, and the product that it equals."""
        for table, whole, shares in self._open_tables():
            for size in range(2, len(shares) + 1):
                for columns in combinations(range(len(shares)), size):
                    for key, form in margin(table, columns).items():
                        factors = [shares[n][each] for n, each in zip(columns, key, strict=True)]
                        if (value := prod(factors, start=whole)).number:
                            yield form, value

    def example(self) -> System | None:
        """Return a case in which the unused givens hold too, if a few guesses lead to one."""
        trial = copy(self)
        trial.quantities = replace(self.quantities, system=self.system.copy())
        trial.unused = dict(self.unused)
        with suppress(Inconsistent):
            while trial.unused and (guess := next(trial._guesses(), None)):
                trial.system.add(guess)
                trial._use_what_is_linear()
            for given in self.not_plain.values():
                trial._check_defined(given)
            return None if trial.unused else trial.system
        return None

    def _guesses(self) -> Iterator[Linear]:
        """Yield equations that fix something open: at a root, or midway between its bounds."""
        for _, left, right in self._sides:
            with suppress(NotLinear):
                equations, exact = roots(left, right)
                self.system.is_exact &= exact
                yield from filter(self._allows, equations)
        for value in self._chances_in_unused():
            top, bottom = value.as_ratio()
            if value.powers and (ends := self.quantities.extremes(value)):
                yield combination([(top, ONE), (bottom, -(ends[0] + ends[1]) / 2)])

    def _chances_in_unused(self) -> Iterator[Factored]:
        """Yield those that, once fixed, would make the unused givens linear."""
        quantities = self.quantities
        for given in self.unused.values():
            for condition in filter(None, map(condition_of, measured(given))):
                if quantities.meaning.is_event(condition):
                    yield quantities.chance(quantities.meaning.event(condition))
        for _, whole, shares in self._open_tables():
            yield whole
            for each in shares:
                yield from each.values()

    def _allows(self, equation: Linear) -> bool:
        trial = self.system.copy()
        try:
            trial.add(equation)
            trial.tighten()
        except Inconsistent:
            return False
        return True
