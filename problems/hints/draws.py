"""Rules for drawn variables: one draw, a path of draws, their orders, and counting outcomes."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, reduce
from itertools import groupby
from math import comb, factorial, prod
from typing import NamedTuple

from problems.hints.graph import Graph, Outcomes, Way, few
from problems.hints.outcomes import Event, Outcome, Values, combine, figure, union
from problems.hints.rules import Rule
from problems.notation.expressions import (
    ONE,
    Expression,
    Name,
    Number,
    Operation,
    as_decimal,
    as_plain_text,
    minus,
    over,
    product,
    total,
)
from problems.notation.terms import (
    Arithmetic,
    Call,
    Comparison,
    Draw,
    Probability,
    Term,
    Weighted,
    children,
)

_LONGEST_PATH_IN_SYMBOLS = 4
_ZERO = figure(0)


class Law(NamedTuple):
    """How one variable is drawn when a condition holds."""

    condition: Event
    function: str
    figures: dict[Outcome, Values]
    """The weights by outcome, or the arguments by position."""
    written: dict[Outcome, Term | None]
    line: tuple[str, ...]
    taken: tuple[str, ...]
    """The earlier draws that were not put back."""


def _power(base: Expression, exponent: int) -> Expression:
    return base if exponent == 1 else Operation("^", base, figure(exponent))


def _factorial(n: int) -> Number:
    return Number(Fraction(factorial(n)), f"{n}!")


def choices(n: int, k: int) -> Way:
    if not 1 < k < n - 1:
        return Way(Rule.CHOOSE, figure(comb(n, k)))
    return Way(Rule.CHOOSE, over(_factorial(n), product(_factorial(k), _factorial(n - k))))


class Draws:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.space = graph, graph.space
        self.laws: dict[str, list[Law]] = {}
        self.causes: dict[str, set[str]] = {name: set() for name in self.space.cases}
        """The variables in each one's conditions and figures."""
        self.possible = self.space.all
        spelt = {name.casefold(): name for name in self.space.cases}
        spelt |= {name: name for name in self.space.cases}
        for draw in self.space.model.statements:
            if isinstance(draw, Draw):
                line = tuple(spelt.get(name) or spelt[name.casefold()] for name in draw.variables)
                for name in line:
                    self._add(name, line, draw)
        self.ancestors = cache(self._ancestors)
        self.order = sorted(self.space.cases, key=lambda name: len(self.ancestors(name)))
        self.one_draw = cache(self._one_draw)

    def _add(self, name: str, line: tuple[str, ...], draw: Draw) -> None:
        space, distribution = self.space, draw.distribution
        written: dict[Outcome, Term | None]
        if isinstance(distribution, Weighted):
            spelt = {str(outcome).casefold(): outcome for outcome in space.cases[name]}
            written = {
                outcome if outcome in space.cases[name] else spelt[str(outcome).casefold()]: weight
                for outcome, weight in distribution.weights
            }
        else:
            written = dict(enumerate(distribution.arguments))
        earlier = [other for other in self.laws if other not in line[line.index(name) :]]
        figures = {key: self._figure(term, earlier) for key, term in written.items() if term}
        for key in written.keys() - figures.keys():
            rest: Values = {1: space.all}
            figures[key] = reduce(lambda a, b: combine("−", a, b), figures.values(), rest)
        taken = line[: line.index(name)] if distribution.function == "draw" else ()
        law = Law(space.event(draw.condition), distribution.function, figures, written, line, taken)
        self.laws.setdefault(name, []).append(law)
        for event in {law.condition, *(e for values in figures.values() for e in values.values())}:
            self.causes[name].update(space.variables_of(event))
        cases = space.cases[name]
        drawable = union(cases[outcome] & self._where_drawable(law, outcome) for outcome in cases)
        self.possible &= drawable | space.opposite(law.condition)

    def _figure(self, term: Term, earlier: list[str]) -> Values:
        """In a draw's own line, `count` looks only at earlier draws."""
        match term:
            case Number(value):
                return {value: self.space.all}
            case Call("count", (Name(outcome) | Number(outcome),)):
                return self.space.tally(self.space.cases[v].get(outcome, 0) for v in earlier)
            case Arithmetic(sign):
                return combine(sign, *(self._figure(side, earlier) for side in children(term)))
        return self.space.values(term)

    def _where_drawable(self, law: Law, outcome: Outcome) -> Event:
        space, figures = self.space, law.figures
        if law.function in ("pick", "draw"):
            gone = space.tally(space.cases[v].get(outcome, 0) for v in law.taken)
            return combine(">", figures.get(outcome, {}), gone).get(True, 0)
        if law.function == "chance":
            return space.opposite(figures[0].get(int(not outcome), 0))
        if law.function != "binomial":
            return space.all
        trials, chances = figures[0], figures[1]
        never = chances.get(0, 0) if outcome else 0
        always = chances.get(1, 0) & space.opposite(trials.get(outcome, 0))
        return union(e for n, e in trials.items() if n >= outcome) & space.opposite(never | always)

    def parents(self, name: str) -> set[str]:
        return self.causes[name].union(*(law.taken for law in self.laws.get(name, ())))

    def _ancestors(self, name: str) -> frozenset[str]:
        """The variable itself is among them."""
        return frozenset({name}).union(*map(self.ancestors, self.parents(name) - {name}))

    def behind(self, event: Event) -> frozenset[str]:
        return frozenset().union(*map(self.ancestors, self.space.variables_of(event)))

    def looks_forward(self, event: Event, given: Event) -> bool:
        """Return whether the condition tells nothing about the stages still to be followed."""
        told = self.behind(given)
        if not told:
            return True
        waiting, seen = list(self.space.variables_of(event)), set()
        while waiting:
            name = waiting.pop()
            if name in seen or len(self.space.outcomes(given, name)) == 1:
                continue
            if name in told:
                return False
            seen.add(name)
            waiting.extend(self.parents(name))
        return True

    def _law(self, name: str, given: Event) -> tuple[Law, dict[Outcome, Fraction]] | None:
        """Return the law and its figures, if the condition settles both."""
        for law in self.laws.get(name, ()):
            if given & law.condition == given:
                settled = {
                    key: Fraction(value)
                    for key, values in law.figures.items()
                    for value, where in values.items()
                    if given & where == given
                }
                return (law, settled) if len(settled) == len(law.figures) else None
        return None

    def _one_draw(self, name: str, event: Event, given: Event) -> Way | None:
        """Return the chance of an event about one variable, straight from how it is drawn."""
        if name in self.behind(given) or not (found := self._law(name, given)):
            return None
        law, figures = found
        wanted = self.space.outcomes(event, name)
        if law.function in ("pick", "draw"):
            return self._by_weight(law, figures, wanted, given)
        if law.function == "chance":
            chance = _as_written(law, figures, 0)
            return (
                Way(Rule.CHANCE, chance)
                if wanted[0]
                else Way(Rule.COMPLEMENT, minus(ONE, chance), -25)
            )
        if len(wanted) > 1:
            return None
        k = int(wanted[0])
        if law.function == "binomial":
            return self._binomial(int(figures[0]), _as_written(law, figures, 1), k)
        if law.function == "hypergeometric":
            n, fitting, others = (int(figures[position]) for position in range(3))
            if k > n:
                return None
            selections = product(self.choose(fitting, k), self.choose(others, n - k))
            return Way(Rule.HYPERGEOMETRIC, over(selections, self.choose(fitting + others, n)))
        return self._poisson(name, _as_written(law, figures, 0), k, given)

    def _by_weight(
        self, law: Law, weights: dict[Outcome, Fraction], wanted: list[Outcome], given: Event
    ) -> Way | None:
        wanted = [outcome for outcome in wanted if outcome in weights]
        fitting = Fraction(sum(weights[outcome] for outcome in wanted))
        everything = Fraction(sum(weights.values()))
        for earlier in law.taken:
            fits = {o in wanted for o in self.space.outcomes(given & self.possible, earlier)}
            if len(fits) != 1:
                return None
            fitting, everything = fitting - fits.pop(), everything - 1
        if not wanted:
            return Way(Rule.IMPOSSIBLE, _ZERO)
        if everything == 1 and not law.taken:
            others = [outcome for outcome in weights if outcome not in wanted]
            if others and any(law.written[outcome] is None for outcome in wanted):
                stated = (_as_written(law, weights, outcome) for outcome in others)
                return Way(Rule.COMPLEMENT, minus(ONE, *stated), -25)
            return Way(Rule.CHANCE, total(_as_written(law, weights, o) for o in wanted))
        share = over(figure(fitting), figure(everything))
        return Way(Rule.DRAW_FROM_REST if law.taken else Rule.DRAW, share)

    def choose(self, n: int, k: int) -> Name:
        return self.graph.name(Call("choose", (figure(n), figure(k))))

    def _binomial(self, n: int, chance: Expression, k: int) -> Way:
        if k > n:
            return Way(Rule.IMPOSSIBLE, _ZERO)
        if k in (0, n):
            return Way(Rule.REPEATED, _power(chance if k else minus(ONE, chance), n))
        one_order = _power(chance, k), _power(minus(ONE, chance), n - k)
        return Way(Rule.BINOMIAL, product(self.choose(n, k), *one_order))

    def _poisson(self, name: str, mean: Expression, k: int, given: Event) -> Way:
        space = self.space
        condition = None if given == space.all else space.term(given)
        none = space.model.value(Probability(Comparison("=", Name(name), _ZERO), condition))
        decay = Number(Fraction(none), f"exp(−{as_plain_text(mean)})")
        if not k:
            return Way(Rule.POISSON, decay)
        return Way(Rule.POISSON, over(product(decay, _power(mean, k)), _factorial(k)))

    def mean(self, name: str, given: Event) -> Way | None:
        if name in self.behind(given) or not (found := self._law(name, given)):
            return None
        law, figures = found
        written = [_as_written(law, figures, key) for key in figures]
        match law.function:
            case "binomial":
                return Way(Rule.MEAN, product(*written))
            case "hypergeometric":
                return Way(Rule.MEAN, product(written[0], over(written[1], total(written[1:]))))
            case "poisson":
                return Way(Rule.CHANCE, written[0])
        return None

    def path(
        self,
        event: Event,
        given: Event,
        stated: set[str],
        was_asked: Callable[[Event, Event], bool],
    ) -> Way | None:
        """Multiply along one path. Its first stage is all that it says of stated variables."""
        space, factors = self.space, self.space.factors(event)
        first = space.meet(factors[name] for name in factors if name in stated)
        stages = [] if first == space.all else [(first, given)]
        so_far, numbers = given & first, []
        for name in (name for name in self.order if name in factors and name not in stated):
            if way := self.one_draw(name, factors[name], so_far):
                needed = space.keeping(so_far, self.parents(name))
                stages.append(
                    (factors[name], so_far if was_asked(factors[name], so_far) else needed)
                )
                numbers.append(way.formula)
            elif self.ancestors(name).isdisjoint(
                self.behind(so_far) | stated & self.ancestors(name)
            ):
                stages.append((factors[name], space.all))
            else:
                return None
            so_far &= factors[name]
        if len(stages) < 2:
            return None
        # Independent stages do not make independent the events that are defined on them.
        are_separate = all(condition & given == given for _, condition in stages)
        rule = Rule.SEPARATE_STAGES if are_separate else Rule.PRODUCT
        if len(numbers) > _LONGEST_PATH_IN_SYMBOLS and len(stages) - len(numbers) == (
            first != space.all
        ):
            lead = [self.graph.probability(*stages[0])] if first != space.all else []
            powers = (_power(factor, len(list(run))) for factor, run in groupby(numbers))
            return Way(rule, product(*lead, *powers))
        return Way(rule, product(*(self.graph.probability(*stage) for stage in stages)))

    def paths(self, event: Event, given: Event) -> list[Event]:
        """Return the paths through the tree on which the event happens, if they are few."""
        stages = [name for name in self.order if name in self.behind(event)]
        branches = {name: self._branches(name, event, stages) for name in stages}

        def follow(rest: Event) -> Iterator[Event]:
            space, behind = self.space, self.behind(rest)
            for name in (name for name in stages if name in behind):
                here = rest & given
                if sum(bool(branch & here) for branch in branches[name]) < 2:
                    continue
                matters = any(name in self.parents(later) for later in behind)
                if matters or space.forget(rest, name) & space.about(rest, name) != rest:
                    for branch in branches[name]:
                        if here & branch & self.possible:
                            yield from follow(space.both(branch, rest))
                    return
            yield rest

        return few(follow(event))

    def _branches(self, name: str, event: Event, stages: list[str]) -> list[Event]:
        """Outcomes that the question does not tell apart share one branch."""
        space, cases = self.space, self.space.cases[name]
        if any(name in self.causes[later] for later in stages):
            return list(cases.values())
        urn = {v for law in self.laws.get(name, ()) if law.function == "draw" for v in law.line}
        alike: dict[tuple[Event, ...], Event] = {}
        for outcome, case in cases.items():
            effect = tuple(
                space.forget(event & space.cases[v].get(outcome, 0), v)
                for v in sorted(urn | {name})
            )
            alike[effect] = alike.get(effect, 0) | case
        return list(alike.values())

    def by_count(self, event: Event, given: Event) -> Iterator[Way]:
        """Yield ways for an event that says only how many repeats have some outcome."""
        space, graph, variables = self.space, self.graph, self.space.variables_of(event)
        found = self._law(variables[0], given) if len(variables) > 1 else None
        if not found or not set(variables) <= set(found[0].line):
            return
        n = len(variables)
        if any(self._law(name, given) is None for name in variables):
            return
        for outcome in space.cases[variables[0]]:
            hits = [space.cases[name].get(outcome, 0) for name in variables]
            counts = {k: e for k, e in sorted(space.tally(hits).items()) if e & event}
            if union(counts.values()) != event:
                continue
            for k, exactly in counts.items():
                if 0 < k < n or n > _LONGEST_PATH_IN_SYMBOLS:
                    space.call(exactly, Comparison("=", self._how_many(outcome, hits), figure(k)))
            if len(counts) > 1:
                if pieces := few(e for e in counts.values() if e & self.possible):
                    yield Way(Rule.SUM, total(graph.probability(e, given) for e in pieces))
            elif 0 < (k := next(iter(counts))) < n:
                one_order = space.meet([*hits[:k], *map(space.opposite, hits[k:])])
                formula = product(self.choose(n, k), graph.probability(one_order, given))
                yield Way(Rule.ORDERS, formula, 150 * (n == 2))
            return

    def _how_many(self, outcome: Outcome, hits: list[Event]) -> Term:
        holders = sum(outcome in cases for cases in self.space.cases.values())
        if isinstance(outcome, str) and holders == len(hits):
            return Call("count", (Name(outcome),))
        return reduce(lambda a, b: Arithmetic("+", a, b), map(self.space.term, hits))

    def by_counting(self, event: Event, given: Event) -> Way | None:
        """Count equally likely outcomes, as on a grid for two dice."""
        space = self.space
        behind = self.behind(event) | self.behind(given)
        variables = tuple(name for name in space.cases if name in behind)
        is_one_path = given == space.all and bool(space.factors(event))
        if not variables or is_one_path or not all(map(self._is_even, variables)):
            return None
        fitting, possible = (Outcomes(e, variables) for e in (space.both(event, given), given))
        return Way(Rule.EQUALLY_LIKELY, over(self.graph.name(fitting), self.graph.name(possible)))

    def _is_even(self, name: str) -> bool:
        if self.parents(name) or not (found := self._law(name, self.space.all)):
            return False
        law, weights = found
        return law.function in ("pick", "draw") and len(set(weights.values())) == 1

    def counted(self, outcomes: Outcomes) -> Way:
        sizes = [len(self.space.cases[name]) for name in outcomes.variables]
        if outcomes.event == self.space.all:
            return Way(Rule.ALL_OUTCOMES, product(*map(figure, sizes)))
        count = outcomes.event.bit_count() * prod(sizes) // self.space.size
        effort = 0 if self.space.factors(outcomes.event) else 4 * count
        return Way(Rule.OUTCOMES, figure(count), effort)


def _as_written(law: Law, figures: dict[Outcome, Fraction], key: Outcome) -> Expression:
    match law.written[key]:
        case Number() as written:
            return written
        case Arithmetic("/", Number() as numerator, Number() as denominator):
            return over(numerator, denominator)
    return as_decimal(figures[key])
