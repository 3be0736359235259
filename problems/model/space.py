"""The sample space of some givens: which variables are tabled, and the equations on their cells."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from problems.model.cells import Cells
from problems.model.draws import Draws
from problems.model.equations import Equations
from problems.model.limits import spend
from problems.model.linear import Inconsistent, System
from problems.model.meaning import Meaning
from problems.model.names import blaming
from problems.model.quantities import condition_of, measured, variables_of
from problems.notation.terms import Term


class Space:
    """Stated variables are tabled, and a drawn one splits the cells further.

    A drawn variable is tabled too if a given ties it to a name that it is not drawn from.
    With `loosely`, that name may be another draw.
    """

    def __init__(self, draws: Draws, givens: Mapping[int, Term], loosely: bool = False) -> None:
        self.draws, self.givens = draws, givens
        self.meaning = Meaning(draws.names, draws.names.outcomes)
        self._parts: dict[int, list[frozenset[str]]] = {}
        for line, given in givens.items():
            with blaming(line):
                self._parts[line] = [variables_of(each, self.meaning) for each in measured(given)]
        self.mentions = {line: frozenset().union(*parts) for line, parts in self._parts.items()}
        mentioned = frozenset().union(*self.mentions.values())
        ties = {name: self._tied_to(name, loosely) for name in draws.rules if name in mentioned}
        drawn = self._with_bags([name for name, tied in ties.items() if tied])
        self.tabled = [n for n in draws.names.outcomes if n not in draws.rules or n in drawn]
        self._unaffected = {
            name: self._unaffected_by(name, ties) for name in self.tabled if name in draws.rules
        }
        self._is_exact = not draws.is_unbounded(mentioned)

    def _tied_to(self, name: str, loosely: bool) -> set[str]:
        """Return the names that givens mention with this draw, and those mentioned with them."""
        draws = self.draws
        same_line = [
            each for line in draws.names.drawn[name] for each in draws.lines[line].variables
        ]
        settled = draws.with_ancestors(same_line)
        tied: set[str] = set()
        waiting = [name]
        while waiting:
            spend(len(self.mentions))
            current = waiting.pop()
            for together in self.mentions.values():
                for other in together - settled - tied if current in together else ():
                    if other not in draws.rules:
                        tied.add(other)
                        waiting.append(other)
                    elif loosely and current == name and name not in draws.ancestors[other]:
                        tied.add(other)
        return tied

    def _with_bags(self, names: Iterable[str]) -> frozenset[str]:
        """Return the variables with their ancestors, and all other draws from the same bags."""
        found = self.draws.with_ancestors(names)
        more = {n for bag in self.draws.bags.values() if not found.isdisjoint(bag) for n in bag}
        return found if more <= found else self._with_bags(found | more)

    def _unaffected_by(self, name: str, ties: Mapping[str, set[str]]) -> list[str]:
        """Return the tabled variables that tell nothing of this draw beyond what its line says."""
        draws, affected, waiting = self.draws, {name}, [name]
        sources = draws.with_ancestors([name]) - {name}
        sources |= {n for bag in draws.bags.values() if name in bag for n in bag[: bag.index(name)]}
        while waiting:
            spend(len(self.tabled))
            current = waiting.pop()
            following = {n for n in self.tabled if current in draws.parents.get(n, ())}
            following |= ties.get(current, set())
            for bag in draws.bags.values():
                following.update(bag[bag.index(current) :] if current in bag else ())
            waiting += following - affected - sources
            affected |= following - sources
        return [other for other in self.tabled if other not in affected]

    def roots(self, variables: Iterable[str]) -> frozenset[str]:
        """Return the tabled variables that these are, or are drawn from."""
        return frozenset(self.draws.plan(True, self.tabled, variables).roots)

    def cells(
        self, scopes: Iterable[frozenset[str]] = (), lines: Collection[int] | None = None
    ) -> tuple[Cells, System]:
        """Return a table for these givens and scopes, and the equations that hold before any."""
        parts = {part for n in (self.givens if lines is None else lines) for part in self._parts[n]}
        drawn = [frozenset([name, *others]) for name, others in self._unaffected.items()]
        cells = Cells(self.draws, self.tabled, [*map(self.roots, parts), *drawn, *scopes])
        system = System()
        system.is_exact = self._is_exact
        for equation in cells.agreements():
            system.add(equation)
        for name, others in self._unaffected.items():
            for equation in cells.draw_equations(name, others):
                system.add(equation)
        return cells, system

    def solve(self, lines: Sequence[int], cells: Cells, start: System) -> Equations:
        """Use these givens, or raise Inconsistent."""
        solved = Equations(cells, start, self.meaning, {n: self.givens[n] for n in lines})
        about: dict[Term, list[int]] = {}
        for line in lines:
            for condition in filter(None, map(condition_of, measured(self.givens[line]))):
                about.setdefault(condition, []).append(line)
        for condition, said in about.items():
            if not self.meaning.is_event(condition):
                continue
            form = solved.quantities.form(self.meaning.event(condition))
            if solved.system.reduced(form):
                continue
            if silent := [line for line in said if line in solved.not_plain]:
                others = [line for line in lines if line not in silent]
                if self._can_happen(condition, others, cells, start):
                    raise Inconsistent
                return self.solve(others, cells, start)
            # Givens that disagree about a condition do not prove that it cannot happen.
            others = [line for line in lines if line not in said]
            if not self._can_happen(condition, said, cells, start) and self._can_happen(
                condition, others, cells, start
            ):
                raise Inconsistent
        return solved

    def _can_happen(self, event: Term, lines: Sequence[int], cells: Cells, start: System) -> bool:
        solved = Equations(cells, start, self.meaning, {n: self.givens[n] for n in lines})
        return bool(solved.quantities.chance(self.meaning.event(event)).number)
