"""The drawn variables: what each depends on, and sums over those that a formula needs."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil
from typing import Any

from problems.messages import define
from problems.model import ImpossibleError, TooLargeError, distributions
from problems.model.distributions import BadFigures, Tail, Weights
from problems.model.events import (
    Event,
    Formula,
    Outcome,
    applied,
    assign,
    parts_of,
    simplest,
    variables_in,
)
from problems.model.limits import cost, spend
from problems.model.meaning import Meaning
from problems.model.names import Names, blaming, case
from problems.notation.statements import spell
from problems.notation.terms import Draw, Statement, Term, Weighted

_circular = define("model.circular-draw", "“{name}” is drawn in a way that depends on itself.")
_wrong_figures = define(
    "model.draw-figures", "“{line}” has the wrong number of figures in its brackets."
)
_uncovered = define(
    "model.draw-uncovered", "No given says how “{name}” is drawn when this holds: {case}."
)
_covered_twice = define(
    "model.draw-covered-twice", "Two givens say how “{name}” is drawn when this holds: {case}."
)
_drawn_twice = define("model.drawn-twice", "Two givens say how “{name}” is drawn.")
_undefined = define("model.draw-undefined", "A figure for “{name}” has no value, as 1/0 has none.")
_fast_growth = define(
    "model.poisson-power", "A Poisson count can be an exponent only as in “2^count”."
)
_bad_draw = define("model.draw-impossible", "“{line}” is impossible. {reason}")

_NEAR = Tail()

Taken = tuple[tuple[int, Outcome, int], ...]
"""What has left the bags: a draw's line, an outcome, and how many."""
State = tuple[Formula, tuple[Formula, ...], Taken]
"""What is left of the formula, and of the rules of the variables still to be drawn."""


class Uncovered(Exception):
    """No line, or more than one, applies to a case."""

    def __init__(self, variable: str, lines: list[int]) -> None:
        self.variable, self.lines = variable, lines


@dataclass(slots=True)
class Plan:
    """How to sum for one formula."""

    roots: list[str]
    """The variables that it needs from the table of cells."""
    order: list[str]
    rules: tuple[Formula, ...]
    """Of the variables in `order`, where they depend on anything, and None otherwise."""
    kinds: dict[Outcome, int] = field(default_factory=dict)
    """Outcomes in a bag have the same number here if nothing tells them apart."""
    tail: Tail = _NEAR


class Draws:
    def __init__(
        self, statements: Sequence[Statement], names: Names, quantity: Callable[[Term], Fraction]
    ) -> None:
        """`quantity` gives the value of a figure such as P(late) in `binomial(5, P(late))`.

        Keeping it would tie the model in a cycle, which only a slow, full collection frees.
        """
        self.names = names
        self.lines = {n: draw for n, draw in enumerate(statements) if isinstance(draw, Draw)}
        self._position = {name: index for index, name in enumerate(names.outcomes)}
        self.rules: dict[str, Formula] = {}
        """For each line that draws a variable, its figures if its condition holds, or None."""
        self._weights: dict[tuple[int, Any, Tail], Weights] = {}
        earlier = [name for name in names.outcomes if name not in names.drawn]
        shared: dict[int, Formula] = {}
        for name, lines in names.drawn.items():
            for line in lines:
                if line not in shared or not self._is_bag(line):
                    with blaming(line):
                        shared[line] = self._case(self.lines[line], earlier, quantity)
            self.rules[name] = applied("list", *[shared[line] for line in lines])
            earlier.append(name)
        self.parents = {name: variables_in([rule]) for name, rule in self.rules.items()}
        self.ancestors: dict[str, frozenset[str]] = {}
        for name in self.rules:
            self._trace(name, ())
        self.bags = {
            line: draw.variables
            for line, draw in self.lines.items()
            if self._is_bag(line) and len(draw.variables) > 1
        }
        self.poisson = frozenset(
            name
            for draw in self.lines.values()
            if draw.distribution.function == "poisson"
            for name in draw.variables
        )

    def _is_bag(self, line: int) -> bool:
        return self.lines[line].distribution.function == "draw"

    def _case(
        self, draw: Draw, earlier: list[str], quantity: Callable[[Term], Fraction]
    ) -> Formula:
        meaning, distribution = Meaning(self.names, earlier), draw.distribution
        figures: Iterable[Any]
        if isinstance(distribution, Weighted):
            figures = [weight for _, weight in distribution.weights]
        elif len(figures := distribution.arguments) != distributions.FIGURES[distribution.function]:
            raise ImpossibleError(_wrong_figures(line=spell(draw)))
        figure = meaning
        if not isinstance(distribution, Weighted):
            figure = Meaning(self.names, earlier, quantity)
        amounts = [each and figure.amount(self.names.canonical(each, earlier)) for each in figures]
        condition = draw.condition and self.names.canonical(draw.condition, earlier)
        return applied("if", meaning.event(condition), applied("list", *amounts))

    def _trace(self, name: str, path: tuple[str, ...]) -> frozenset[str]:
        if name in path:
            lines = [line for each in path[path.index(name) :] for line in self.names.drawn[each]]
            raise ImpossibleError(_circular(name=name), lines)
        if name in self.rules and name not in self.ancestors:
            parents = self.parents[name]
            spend(len(parents) * (1 + len(self.rules) // 20))
            self.ancestors[name] = parents.union(*[self._trace(p, (*path, name)) for p in parents])
        return self.ancestors.get(name, frozenset())

    def with_ancestors(self, variables: Iterable[str]) -> frozenset[str]:
        variables = frozenset(variables)
        return variables.union(*[self.ancestors.get(name, ()) for name in variables])

    def plan(self, formula: Formula, tabled: Collection[str], also: Iterable[str] = ()) -> Plan:
        """Draws from one bag are exchangeable, so those that are not needed are left out."""
        needed: dict[str, None] = {}
        self._visit(variables_in([formula]).union(also), tabled, needed)
        spend(10 + len(self._position) // 5 + 3 * len(needed))
        order = [name for name in needed if name not in tabled]
        rules = tuple(self.rules[name] if self.parents[name] else None for name in order)
        plan = Plan([name for name in needed if name in tabled], order, rules)
        if order and self.bags:
            plan.kinds = self._kinds([formula, *rules])
        if order and self.poisson:
            parts = [part for each in (formula, *rules) for part in parts_of(each)]
            plan.tail = self._tail([part for part in parts if type(part) is Event])
        return plan

    def _visit(
        self, names: Iterable[str], tabled: Collection[str], needed: dict[str, None]
    ) -> None:
        """Add the names to `needed`, each after those that it is drawn from."""
        for name in sorted(names, key=self._position.__getitem__):
            if name not in needed:
                if name not in tabled:
                    self._visit(self.parents[name], tabled, needed)
                needed[name] = None

    def _kinds(self, formulas: list[Formula]) -> dict[Outcome, int]:
        """Group the outcomes in bags by their effect on each part that is about one draw."""
        in_bags = {name for names in self.bags.values() for name in names}
        effects: dict[Outcome, list[tuple[Event, Formula]]] = {}
        for part in {part for each in formulas for part in parts_of(each, down_to=1)}:
            if type(part) is Event and len(part.variables) == 1 and part.variables <= in_bags:
                (name,) = part.variables
                spend(len(self.names.outcomes[name]))
                for outcome in self.names.outcomes[name]:
                    effect = assign(part, {name: outcome}, {})
                    effects.setdefault(outcome, []).append((part, effect))
        numbers: dict[Any, int] = {}
        return {o: numbers.setdefault(tuple(each), len(numbers)) for o, each in effects.items()}

    def _tail(self, events: list[Event]) -> Tail:
        reach, growth = _NEAR
        for word, operands, variables in events:
            if word not in ("is", "in", "=", "<", "<=", "^") or not self.is_unbounded(variables):
                continue
            if word == "^" and self.is_unbounded(variables_in(operands[1:])):
                if type(operands[0]) is Event or operands[1].operator != "value":
                    raise TooLargeError(_fast_growth())
                growth *= max(ceil(abs(operands[0])), 1)
                continue
            figures = operands[1] if word == "in" else operands
            size = max([abs(n) for n in figures if type(n) in (int, Fraction)], default=0)
            for part in [part for side in operands for part in parts_of(side)]:
                if type(part) is Event and part.operator == "sum":
                    constant, terms = part.operands
                    steps = [abs(n) for term, n in terms if n and self.is_unbounded(term.variables)]
                    size = Fraction(size + abs(constant)) / min(steps, default=1)
                    reach = max(reach, ceil(size))
            reach = max(reach, ceil(size))
        return Tail(reach, growth)

    def is_unbounded(self, variables: Iterable[str]) -> bool:
        """Return whether any of the variables is a Poisson count or is drawn from one."""
        return bool(self.poisson) and not self.poisson.isdisjoint(self.with_ancestors(variables))

    def weights(self, name: str, rule: Formula, tail: Tail = _NEAR) -> tuple[int, Weights]:
        """Return the line that applies and its weights, once the rule's variables are fixed."""
        lines = self.names.drawn[name]
        if type(rule) is Event:
            raise ImpossibleError(_undefined(name=name), lines)
        applying = [pair for pair in zip(lines, rule, strict=True) if pair[1] is not None]
        if len(applying) != 1:
            raise Uncovered(name, [line for line, _ in applying])
        line, figures = applying[0]
        spend(2 + len(lines) // 4 + len(figures) // 4)
        if (weights := self._weights.get((line, figures, tail))) is None:
            try:
                weights = _weights_of(self.lines[line], figures, tail)
            except BadFigures as bad:
                message = _bad_draw(line=spell(self.lines[line]), reason=bad.reason)
                raise ImpossibleError(message, [line]) from None
            except TooLargeError as error:
                raise TooLargeError(error.message, [line]) from None
            self._weights[line, figures, tail] = weights
        return line, weights

    def chances(self, name: str, values: Mapping[str, Outcome]) -> dict[Outcome, Fraction]:
        """Return the variable's distribution, given its parents and earlier draws from its bag."""
        try:
            line, weights = self.weights(name, assign(self.rules[name], values, {}))
        except TooLargeError:
            raise
        except (Uncovered, ImpossibleError):
            return {}  # `survey` reports it, if the case can happen.
        bag = self.bags.get(line, (name,))
        gone = [values[other] for other in bag[: bag.index(name)]]
        left = {outcome: max(n - gone.count(outcome), 0) for outcome, n in weights.items()}
        total = sum(left.values())
        spend(cost(total) * len(left))
        return {outcome: Fraction(n, total) for outcome, n in left.items()}

    def distribution(
        self, plan: Plan, formula: Formula, rules: tuple[Formula, ...]
    ) -> dict[Any, Fraction]:
        """Return the chance of each value of the formula, whose roots are already fixed."""
        found: dict[Any, Fraction] = {}
        states: dict[State, Fraction] = {(formula, rules, ()): Fraction(1)}
        for step in range(len(plan.order) + 1):
            following: dict[State, Fraction] = {}
            seen: dict[Outcome, dict[Event, Formula]] = {}
            for state, chance in states.items():
                if type(left := state[0]) is not Event or not left.variables:
                    _add(found, left, chance)
                    continue
                try:
                    branches, total = self._branches(plan, step, state, seen)
                except TooLargeError:
                    raise
                except (Uncovered, ImpossibleError):
                    continue  # `survey` reports it, if the case can happen.
                numerator, denominator = chance.as_integer_ratio()
                spend(len(branches) * cost(denominator * total))
                for after, weight in branches.items():
                    _add(following, after, Fraction(numerator * weight, denominator * total))
            states = following
        return found

    def _branches(
        self, plan: Plan, step: int, state: State, seen: dict[Outcome, dict[Event, Formula]]
    ) -> tuple[dict[State, int], int]:
        """Draw one variable. Return the weight of each state that can follow, and their total."""
        formula, (rule, *later), taken = state
        name = plan.order[step]
        line, weights = self.weights(name, rule or self.rules[name], plan.tail)
        drawn_again = False
        if line in self.bags:
            weights = _left_in_bag(weights, plan.kinds, line, taken)
            drawn_again = not set(self.bags[line]).isdisjoint(plan.order[step + 1 :])
            if not drawn_again:
                taken = tuple(entry for entry in taken if entry[0] != line)
        touched = [n for n, each in enumerate(later) if type(each) is Event and name in each[2]]
        spend(8 + len(weights) * (2 + len(later) // 6 + len(touched) + 3 * drawn_again))
        branches: dict[State, int] = {}
        rules = tuple(later)
        for outcome, weight in weights.items():
            values, memory = {name: outcome}, seen.setdefault(outcome, {})
            left = assign(formula, values, memory)
            if type(left) is not Event:
                after: State = (left, (), ())
            else:
                if touched:
                    changed = later.copy()
                    for index in touched:
                        changed[index] = assign(later[index], values, memory)
                    rules = tuple(changed)
                after = (left, rules, _one_more(taken, line, outcome) if drawn_again else taken)
            branches[after] = branches.get(after, 0) + weight
        return branches, sum(branches.values())

    def survey(self) -> list[tuple[dict[str, Outcome], ImpossibleError]]:
        """Go through every draw, and give each count its outcomes.

        Return the faults, each with the outcomes of the stated variables under which it arises.
        """
        stated = self.names.outcomes.keys() - self.rules.keys()
        inner = frozenset().union(*self.ancestors.values())
        faults, most = [], dict.fromkeys(self.names.counts, 0)
        for last in [name for name in self.rules if name not in inner]:
            plan = self.plan(True, stated, [last])
            starts: list[tuple[dict[str, Outcome], tuple[Formula, ...]]] = [({}, plan.rules)]
            for root in plan.roots:
                spend(len(starts) * len(self.names.outcomes[root]) * (3 + len(plan.rules)))
                memories: dict[Outcome, Any] = {each: {} for each in self.names.outcomes[root]}
                starts = [
                    (values | {root: each}, tuple(assign(r, {root: each}, seen) for r in rules))
                    for values, rules in starts
                    for each, seen in memories.items()
                ]
            for values, rules in starts:
                if fault := self._first_fault(plan, rules, values, most):
                    faults.append((values, fault))
        for name, count in most.items():
            outcomes = (*range(count + 1), *self.names.outcomes[name])
            self.names.outcomes[name] = tuple(dict.fromkeys(outcomes))
        return faults

    def _first_fault(
        self,
        plan: Plan,
        rules: tuple[Formula, ...],
        values: dict[str, Outcome],
        most: dict[str, int],
    ) -> ImpossibleError | None:
        examples: dict[State, dict[str, Outcome]] = {(None, rules, ()): values}
        for name in plan.order:
            following: dict[State, dict[str, Outcome]] = {}
            seen: dict[Outcome, dict[Event, Formula]] = {}
            for (_, (rule, *later), taken), example in examples.items():
                try:
                    line, weights = self.weights(name, rule or self.rules[name])
                except Uncovered as gap:
                    return self._gap(gap, example)
                except TooLargeError:
                    raise
                except ImpossibleError as error:
                    return error
                if name in most and not isinstance(self.lines[line].distribution, Weighted):
                    spend(len(weights) // 10)
                    most[name] = max(most[name], *map(int, weights))
                if not later:
                    continue
                if line in self.bags:
                    weights = _left_in_bag(weights, plan.kinds, line, taken)
                spend(len(weights) * (6 + len(later) + len(example) // 10))
                for outcome in weights:
                    fixed, memory = {name: outcome}, seen.setdefault(outcome, {})
                    after = _one_more(taken, line, outcome) if line in self.bags else taken
                    left = tuple(assign(each, fixed, memory) for each in later)
                    following.setdefault((None, left, after), example | fixed)
            examples = following
        return None

    def _gap(self, gap: Uncovered, example: dict[str, Outcome]) -> ImpossibleError:
        name = gap.variable
        cases = [case(n, outcome) for n, outcome in example.items() if n in self.parents[name]]
        written = " and ".join(map(spell, cases))
        if not gap.lines:
            return ImpossibleError(_uncovered(name=name, case=written), self.names.drawn[name])
        twice = _covered_twice if cases else _drawn_twice
        return ImpossibleError(twice(name=name, case=written), gap.lines[:2])


def _add(chances: dict[Any, Fraction], key: Any, chance: Fraction) -> None:
    if (before := chances.get(key)) is not None:
        chance += before
        spend(cost(chance.denominator))
    chances[key] = chance


def _weights_of(draw: Draw, figures: tuple[Any, ...], tail: Tail) -> Weights:
    distribution = draw.distribution
    if isinstance(distribution, Weighted):
        outcomes = [
            key if isinstance(key, str) else simplest(key) for key, _ in distribution.weights
        ]
        if distribution.function == "draw":
            return distributions.bag(outcomes, figures, len(draw.variables))
        return distributions.pick(outcomes, figures)
    match distribution.function:
        case "chance":
            return distributions.chance(*figures)
        case "binomial":
            return distributions.binomial(*figures)
        case "hypergeometric":
            return distributions.hypergeometric(*figures)
        case "poisson":
            return distributions.poisson(figures[0], tail)


def _left_in_bag(
    weights: Weights, kinds: Mapping[Outcome, int], line: int, taken: Taken
) -> Weights:
    """Outcomes that nothing tells apart are pooled under the first of them."""
    spend(2 + len(weights) // 4)
    left: Weights = {}
    pools: dict[int | None, Outcome] = {}
    for outcome, weight in weights.items():
        pool = pools.setdefault(kinds.get(outcome), outcome)
        left[pool] = left.get(pool, 0) + weight
    for bag, outcome, count in taken:
        if bag == line:
            left[outcome] -= count
    return {outcome: weight for outcome, weight in left.items() if weight}


def _one_more(taken: Taken, line: int, outcome: Outcome) -> Taken:
    for index, (bag, other, count) in enumerate(taken):
        if bag == line and other == outcome:
            return (*taken[:index], (line, outcome, count + 1), *taken[index + 1 :])
    return tuple(sorted([*taken, (line, outcome, 1)], key=repr))
