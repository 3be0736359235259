"""The edges of a derivation: every way in which a rule gives a quantity from others."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from itertools import combinations
from typing import NamedTuple

from problems.grading.figures import deciding_figures, has_quantities
from problems.hints.draws import Draws, choices
from problems.hints.graph import Graph, Measure, Outcomes, Ratio, Way, few
from problems.hints.outcomes import Event, figure, union
from problems.hints.rules import Rule
from problems.model import ImpossibleError
from problems.notation.expressions import (
    ONE,
    Expression,
    Name,
    Number,
    Operation,
    evaluate,
    minus,
    names,
    over,
    product,
    total,
)
from problems.notation.terms import (
    And,
    Arithmetic,
    Call,
    Comparison,
    Exclusive,
    Expectation,
    Independent,
    Or,
    Probability,
    Term,
)

_ZERO = figure(0)
_MOST_STAGES_IN_A_TREE = 4
_DISCOUNT = 15
_DETOUR = 250
"""The extra cost of a way that is sound, but not what a teacher would write first."""
_Size = Callable[[Event], Expression]
"""The head count of an event, or its probability under some condition."""


class _Independence(NamedTuple):
    members: list[list[Event]]
    """The cases of each event or variable."""
    given: Event


class Ways:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.space = graph, graph.space
        self.draws = Draws(graph)
        self.possible = self.draws.possible
        self.figures: dict[str, Expression] = {}
        """The quantities that the story states, as it writes them."""
        self.equations: list[tuple[Expression, Expression]] = []
        self.independences: list[_Independence] = []
        self.partitions: list[list[Event]] = []
        """Events that are stated to be exclusive, with what is left if it can happen."""
        self.multiples: dict[Name, dict[Name, Fraction]] = {}
        """For a quantity, those that it is a stated multiple of, and by what factor."""
        self.stated = {name for name in self.space.cases if name not in self.draws.laws}
        for statement in self.space.model.statements:
            match statement:
                case Comparison(_, left, right):
                    self._read_equation(left, right)
                case Independent(terms, given):
                    members = [self._cases(term) for term in terms]
                    self.independences += (
                        _Independence(members, condition) for condition in self._conditions(given)
                    )
                case Exclusive(events):
                    for first, second in combinations(map(self.space.event, events), 2):
                        self.possible &= self.space.opposite(first & second)
                    self.partitions.append(self._partition(events))
        self.mentioned = [node for node in graph.nodes.values() if isinstance(node, Measure)]
        self.groups = [
            {*self.space.variables_of(node.event), *self.space.variables_of(node.given)}
            for node in self.mentioned
        ]
        self.stated.update(*self.groups)
        self.has_counts = any(node.kind == "count" for node in self.mentioned)
        self.has_rates = any(node.kind != "count" for node in self.mentioned)
        self.earlier: list[Name] = []
        """What earlier parts asked."""
        conditions = {v for node in self.mentioned for v in self.space.variables_of(node.given)}
        for name in self.space.cases:
            self.space.depth[name] = len(self.draws.ancestors(name)) - (name in conditions)

    def _is_at_hand(self, quantity: Expression) -> bool:
        return isinstance(quantity, Name) and (
            quantity.text in self.figures or quantity in self.earlier
        )

    def _speaks_of_odds(self) -> bool:
        nodes = (
            self.graph.nodes[name] for name in (*self.figures, *(n.text for n in self.earlier))
        )
        return any(
            isinstance(n, Ratio) or (isinstance(n, Measure) and n.kind == "odds") for n in nodes
        )

    def _cases(self, term: Term) -> list[Event]:
        if len(values := self.space.values(term)) == 2 and True in values and False in values:
            self.space.event(term)
        return list(values.values())

    def _conditions(self, given: Term | None) -> list[Event]:
        """A whole variable as a condition stands for each of its outcomes in turn."""
        if given is None:
            return [self.space.all]
        if isinstance(given, And):
            conditions = [self.space.all]
            for each in map(self._conditions, given.events):
                conditions = [first & second for first in conditions for second in each]
            return conditions
        values = self.space.values(given)
        is_event = all(isinstance(value, bool) for value in values)
        return [self.space.event(given)] if is_event else list(values.values())

    def _partition(self, events: tuple[Term, ...]) -> list[Event]:
        cases = list(map(self.space.event, events))
        try:
            covers_all = self.space.model.value(Probability(Or(events))) == 1
        except ImpossibleError:
            covers_all = False
        return cases if covers_all else [*cases, self.space.opposite(union(cases))]

    def _read_equation(self, left: Term, right: Term) -> None:
        graph = self.graph
        if not has_quantities(left):
            left, right = right, left
        formula = graph.formula(right)
        if not any(names(formula)):
            name = graph.read(left)
            self.figures.setdefault(name.text, formula)
            match graph.nodes[name.text], evaluate(formula, {}):
                case Ratio(numerator, denominator), value:
                    self._relate(numerator, denominator, value)
                case Measure(_, event, given), 0:
                    self.possible &= self.space.opposite(event & given)
                case Measure("probability", event, given), 1:
                    self.possible &= event | self.space.opposite(given)
        match graph.formula(left), formula:
            case Name() as first, Name() as second:
                self._relate(first, second, Fraction(1))
            case (Name() as first, Operation("×", factor, Name() as second)) | (
                Name() as first,
                Operation("×", Name() as second, factor),
            ) if not any(names(factor)):
                self._relate(first, second, evaluate(factor, {}))
                self.figures.setdefault(graph.ratio(first, second).text, factor)
        if isinstance(left, Arithmetic) or any(names(formula)):
            self.equations.append((graph.formula(left), formula))

    def _relate(self, first: Name, second: Name, factor: Fraction) -> None:
        if not factor:
            return
        ours = self.multiples.get(first, {first: Fraction(1)})
        theirs = self.multiples.get(second, {second: Fraction(1)})
        scale = factor * theirs[second] / ours[first]
        sizes = theirs | {name: size * scale for name, size in ours.items()}
        self.multiples |= dict.fromkeys(sizes, sizes)

    def to(self, name: str) -> Iterator[Way]:
        """Yield the ways to a quantity, with the plainest first."""
        match node := self.graph.nodes[name]:
            case Measure("probability", event, given):
                yield from self._to_probability(event, given)
            case Measure("count", event, _):
                yield from self._to_count(event)
            case Measure(_, event, given):
                yield from self._to_odds(event, given)
            case Outcomes():
                yield self.draws.counted(node)
            case Ratio(numerator, denominator):
                yield from self._to_ratio(numerator, denominator)
            case _:
                yield from self._to_term(node)
        for left, right in self.equations:
            if [*names(left), *names(right)].count(name) == 1:
                sides = (left, right) if name in names(left) else (right, left)
                if solved := _isolate(name, *sides):
                    yield Way(Rule.EQUATION, solved)

    def from_earlier(self, name: str) -> Iterator[Way]:
        """Yield the ways to a probability by taking a piece off an earlier answer."""
        asked, space = self.graph.nodes[name], self.space
        if not (isinstance(asked, Measure) and asked.kind == "probability"):
            return
        for earlier in self.earlier:
            match self.graph.nodes[earlier.text]:
                case Measure("probability", whole, given) if (
                    given == asked.given and whole & asked.event == asked.event != whole
                ):
                    rest = space.both(whole, space.opposite(asked.event))
                    yield Way(Rule.EQUATION, minus(earlier, self.graph.probability(rest, given)))

    # Probabilities.

    def _to_probability(self, event: Event, given: Event) -> Iterator[Way]:
        space, graph, draws = self.space, self.graph, self.draws
        event = space.assuming(event, given)
        variables = space.variables_of(event)

        def size(part: Event) -> Expression:
            return ONE if part & given == given else graph.probability(part, given)

        if event in space.unions:  # Earlier parts that found its pieces were leading up to this.
            for lead in self._addition(event, given, size):
                if any(Name(name) in self.earlier for name in names(lead.formula)):
                    yield lead._replace(extra_cost=-lead.rule.cost - _DISCOUNT)
        if len(variables) == 1 and (way := self._one_draw(variables[0], event, given)):
            yield way
            return
        if counting := draws.by_counting(event, given):
            yield counting
        if not event & given & self.possible:
            yield Way(Rule.IMPOSSIBLE, _ZERO)
            return
        if not space.opposite(event) & given & self.possible:
            yield Way(Rule.CERTAIN, ONE)
            return

        opposite = size(space.opposite(event))
        is_at_least_one = len(variables) > 1 and bool(space.factors(space.opposite(event)))
        detour = 0 if is_at_least_one or self._is_at_hand(opposite) else 75
        # One result at the end of a tree is found from its own paths, as Bayes' rule needs them.
        is_result = (
            len(variables) == 1
            and bool(draws.causes[variables[0]])
            and not (len(space.outcomes(event, variables[0])) > 1 or self._is_at_hand(opposite))
        )
        is_awkward = is_result or not space.has_name(space.opposite(event))
        yield Way(Rule.COMPLEMENT, minus(ONE, opposite), detour + _DETOUR * is_awkward)
        if (needed := self._needed(event, given)) != given:
            yield Way(Rule.IRRELEVANT, graph.probability(event, needed))
            return
        if given != space.all:
            joint = graph.probability(space.both(event, given))
            yield Way(Rule.CONDITIONAL, over(joint, graph.probability(given)))
            yield from self._after_evidence(event, given)
        if self.stated.issuperset((*variables, *space.variables_of(given))):
            yield from self._from_stated(event, given, size)
        elif draws.looks_forward(event, given):
            yield from self._from_draws(event, given, size)

    def _after_evidence(self, event: Event, given: Event) -> Iterator[Way]:
        """Carry on from the posteriors: to predict, or to take in more evidence."""
        space, graph, variables = self.space, self.graph, self.space.variables_of(event)
        for name in (name for name in space.cases if name not in space.variables_of(given)):
            cases = few(case for case in space.cases[name].values() if case & given & self.possible)
            if name not in variables:
                if len(cases) > 1 and self._screens_off(name, event, given):
                    paths = [
                        product(graph.probability(c, given), graph.probability(event, c))
                        for c in cases
                    ]
                    yield Way(
                        Rule.PREDICTION,
                        total(paths),
                        _DETOUR * self.draws.looks_forward(event, given),
                    )
                continue
            for halves in self._halves(given) if event in cases else ():
                for before, new in (halves, halves[::-1]):
                    is_found = any(graph.probability(c, before) in self.earlier for c in cases)
                    if is_found and self._screens_off(name, new, before):
                        paths = [
                            product(graph.probability(c, before), graph.probability(new, c))
                            for c in cases
                        ]
                        yield Way(Rule.UPDATE_AGAIN, over(paths[cases.index(event)], total(paths)))

    def _screens_off(self, name: str, event: Event, evidence: Event) -> bool:
        """Return whether the evidence tells nothing of the event once this variable is known."""
        if self.stated.isdisjoint(self.space.variables_of(event)):
            shared = self.draws.behind(event) & self.draws.behind(evidence)
            return shared == {name} or (name in self.draws.behind(event) and not shared)
        return all(self._needed(event, c & evidence) == c for c in self.space.cases[name].values())

    def _one_draw(self, name: str, event: Event, given: Event) -> Way | None:
        """A stated variable in the condition may be evidence about a drawn one."""
        others = set(self.space.variables_of(given)) - self.draws.ancestors(name)
        if name in self.stated and others & self.stated:
            return None
        return self.draws.one_draw(name, event, given)

    def _from_draws(self, event: Event, given: Event, size: _Size) -> Iterator[Way]:
        space, draws = self.space, self.draws
        if way := draws.path(event, given, self.stated, self._was_asked):
            yield way
            return
        yield from (by_count := list(draws.by_count(event, given)))
        variables = space.variables_of(event)
        if by_count and len(variables) > _MOST_STAGES_IN_A_TREE:
            return
        if len(paths := draws.paths(event, given)) > 1:
            is_total = not draws.behind(event).issubset(variables) or space.factors(event)
            yield Way(Rule.TOTAL if is_total else Rule.SUM, total(map(size, paths)))
        elif paths and paths[0] & given != event & given:
            way = draws.path(paths[0], given, self.stated, self._was_asked)
            yield Way(Rule.ONLY_PATH, way.formula) if way else Way(Rule.SAME, size(paths[0]))
        if len(variables) == 1:
            yield from self._sums(event, given, list(space.cases[variables[0]].values()), size)
        yield from self._addition(event, given, size)
        first = next(
            (
                v
                for v in draws.order
                if v in draws.behind(event) and len(space.outcomes(given, v)) > 1
            ),
            None,
        )
        if first is None or variables == (first,):
            return
        if len(space.outcomes(event, first)) == 1:
            yield self._product(space.about(event, first), space.forget(event, first), given)
        else:
            yield from self._sums(event, given, list(space.cases[first].values()), size)

    def _from_stated(self, event: Event, given: Event, size: _Size) -> Iterator[Way]:
        space, graph = self.space, self.graph
        if self.has_counts:
            share = over(graph.count(space.both(event, given)), graph.count(given))
            yield Way(Rule.SHARE if given == space.all else Rule.SHARE_WITHIN, share)
        if not self.has_rates and not self.independences and not self.draws.laws:
            yield from self._addition(event, given, size)
            return
        yield from self._independent(event, given)
        if given == space.all or any(m.given & given == m.given for m in self.mentioned):
            for first, second in self._halves(event):
                yield self._product(first, second, given)
                yield self._product(second, first, given)
            yield from self._table(event, given, size)
            yield from self._backwards(event, given, size)
        if len(space.variables_of(event)) == 1:
            odds = graph.odds(event, given)
            yield Way(
                Rule.FROM_ODDS,
                over(odds, total([ONE, odds])),
                0 if self._speaks_of_odds() else 2 * _DETOUR,
            )
            yield from self._in_proportion(event, given)

    def _halves(self, event: Event) -> list[tuple[Event, Event]]:
        space = self.space
        if not (factors := space.factors(event)):
            return [space.conjunctions[event]] if event in space.conjunctions else []
        halves = [(factor, space.forget(event, name)) for name, factor in factors.items()]
        return halves if len(halves) > 2 else halves[: len(halves) - 1]

    def _was_asked(self, event: Event, given: Event) -> bool:
        """A branch of the student's own tree is used as it stands, so that a slip in it carries."""
        return bool(self.earlier) and self.graph.probability(event, given) in self.earlier

    def _product(self, first: Event, second: Event, given: Event) -> Way:
        after = self.space.both(first, given)
        if not self._was_asked(second, after):
            after = self._needed(second, after)
        formula = product(
            self.graph.probability(first, given), self.graph.probability(second, after)
        )
        return Way(Rule.INDEPENDENT if after & given == given else Rule.PRODUCT, formula)

    def _backwards(self, event: Event, given: Event, size: _Size) -> Iterator[Way]:
        """Find a group from a part of it, or from a total that it is mixed into."""
        space, graph = self.space, self.graph
        for known in self._shares_of(event & given):
            for part in (known, space.opposite(known)):
                share = graph.probability(part, event & given)
                yield Way(Rule.PRODUCT_BACKWARDS, over(size(space.both(event, part)), share))
            if len(space.variables_of(event)) == 1:
                here = graph.probability(known, event & given)
                there = graph.probability(known, space.opposite(event) & given)
                yield Way(Rule.MIXTURE, over(minus(size(known), there), minus(here, there)))
        for members, condition in self.independences:
            if condition == given and any(event in cases for cases in members):
                for other in (case for cases in members if event not in cases for case in cases):
                    both = size(space.both(event, other))
                    yield Way(Rule.PRODUCT_BACKWARDS, over(both, size(other)))

    def _shares_of(self, group: Event) -> list[Event]:
        return [m.event for m in self.mentioned if m.given == group and m.kind == "probability"]

    # Independence.

    def _pieces(self, event: Event, members: list[list[Event]]) -> list[Event]:
        return [union(case for case in cases if case & event) for cases in members]

    def _needed(self, event: Event, given: Event) -> Event:
        """Return the condition without what the event is stated to be independent of."""
        space = self.space
        for members, condition in self.independences:
            ours, theirs = self._pieces(event, members), self._pieces(given, members)
            if (
                space.meet(ours) == event
                and space.meet(theirs) & condition == given
                and all(space.all in pair for pair in zip(ours, theirs, strict=True))
            ):
                return condition
            # Whatever is said of some independent variables tells nothing about the others.
            whole = {v for v, cases in space.cases.items() if list(cases.values()) in members}
            own = set(space.variables_of(event))
            if own <= whole and space.keeping(given, whole - own) & condition == given:
                return condition
        return given

    def _independent(self, event: Event, given: Event) -> Iterator[Way]:
        for members, condition in self.independences:
            pieces = [piece for piece in self._pieces(event, members) if piece != self.space.all]
            if condition == given and len(pieces) > 1 and self.space.meet(pieces) == event:
                factors = (self.graph.probability(piece, given) for piece in pieces)
                yield Way(Rule.INDEPENDENT, product(*factors))

    # Rows and columns, for probabilities and head counts alike.

    def _table(self, event: Event, given: Event, size: _Size) -> Iterator[Way]:
        yield from self._addition(event, given, size)
        for way in self._rows_and_columns(event, given, size):
            yield way._replace(extra_cost=_DETOUR * (event in self.space.unions))

    def _rows_and_columns(self, event: Event, given: Event, size: _Size) -> Iterator[Way]:
        space, variables = self.space, self.space.variables_of(event)
        related = set(variables).union(
            *(g for g in self.groups if not variables or g & {*variables})
        )
        for name in (name for name in space.cases if name in related):
            yield from self._sums(event, given, list(space.cases[name].values()), size)
        for partition in self.partitions:
            if all(set(variables).isdisjoint(space.variables_of(case)) for case in partition):
                yield from self._sums(event, given, partition, size)
            if event in partition and len(partition) > 2:
                siblings = (size(case) for case in partition if case != event)
                yield Way(Rule.REST, minus(size(space.all), *siblings), _DETOUR)
        for condition in dict.fromkeys(node.given for node in self.mentioned):
            if (
                condition != space.all
                and condition not in space.cases.get(space.variables_of(condition)[0], {}).values()
            ):
                yield from self._sums(event, given, [condition, space.opposite(condition)], size)
        if variables and not space.factors(event):
            cells = few(space.listed(event & given & self.possible, variables))
            if len(cells) > 2:
                cases = [space.cases[name] for name in variables]
                pieces = (space.meet(map(dict.__getitem__, cases, cell)) for cell in cells)
                yield Way(Rule.SUM, total(map(size, pieces)))
        for name in variables:
            whole, own = space.forget(event, name), space.about(event, name)
            if whole & own != event:
                continue
            rest = whole & space.opposite(own)
            others = few(
                rest & case
                for case in space.cases[name].values()
                if rest & case & given & self.possible
            )
            if not rest & given & self.possible:
                yield Way(Rule.SAME, size(whole))
            elif len(others) > 1 or (others and size(whole) != ONE):
                yield Way(Rule.REST, minus(size(whole), *map(size, others)))
                if len(others) > 1 and size(whole) != ONE:
                    yield Way(Rule.REST, minus(size(whole), size(rest)))
        if not space.factors(event):
            for halves in self._halves(event):
                for whole, other in (halves, halves[::-1]):
                    rest = space.both(whole, space.opposite(other))
                    yield Way(Rule.REST, minus(size(whole), size(rest)))

    def _sums(self, event: Event, given: Event, cases: list[Event], size: _Size) -> Iterator[Way]:
        live = event & given & self.possible
        pieces = few(self.space.both(case, event) for case in cases if case & live)
        if len(pieces) > 1:
            is_outside = all(case & event for case in cases) and self.space.factors(event)
            is_total = (
                is_outside and (self.has_rates or not self.has_counts) and not self._is_table()
            )
            yield Way(Rule.TOTAL if is_total else Rule.SUM, total(map(size, pieces)))
        elif pieces and pieces[0] & given != event & given:
            yield Way(Rule.SAME, size(pieces[0]))

    def _is_table(self) -> bool:
        return not self.draws.laws and all(m.given == self.space.all for m in self.mentioned)

    def _addition(self, event: Event, given: Event, size: _Size) -> Iterator[Way]:
        space, live = self.space, given & self.possible
        if 2 <= len(members := space.unions.get(event, ())) <= 3:
            formula = total(map(size, members))
            overlaps = [space.both(*pair) for pair in combinations(members, 2)]
            if overlaps := [overlap for overlap in overlaps if overlap & live]:
                formula = minus(formula, *map(size, overlaps))
            if len(members) == 3 and space.meet(members) & live:
                formula = total([formula, size(reduce(space.both, members))])
            yield Way(Rule.ADDITION if overlaps else Rule.SUM, formula)
        elif (
            members and all(not a & b & live for a, b in combinations(members, 2)) and few(members)
        ):
            yield Way(Rule.SUM, total(map(size, members)))
        for either, members in list(space.unions.items()):
            if len(members) != 2 or either in members:
                continue
            both = space.both(*members)
            if event == both:
                yield Way(Rule.OVERLAP, minus(total(map(size, members)), size(either)))
            elif event in members:
                formula = minus(size(either), size(members[members[0] == event]))
                formula = total([formula, size(both)]) if both & live else formula
                yield Way(Rule.ADDITION_BACKWARDS if both & live else Rule.REST, formula)

    def _to_count(self, event: Event) -> Iterator[Way]:
        space, graph = self.space, self.graph
        if not event & self.possible:
            yield Way(Rule.IMPOSSIBLE, _ZERO)
            return
        yield from self._table(event, space.all, graph.count)
        if event != space.all and space.has_name(opposite := space.opposite(event)):
            yield Way(Rule.REST, minus(graph.count(space.all), graph.count(opposite)))
        if not self.has_rates and not self.independences and not self.draws.laws:
            return
        for halves in self._halves(event):
            for group, part in (halves, halves[::-1]):
                yield Way(
                    Rule.HEAD_COUNT, product(graph.count(group), graph.probability(part, group))
                )
        if event != space.all:
            chance = graph.probability(event)
            detour = 0 if self._is_at_hand(chance) else _DETOUR
            yield Way(Rule.HEAD_COUNT, product(graph.count(space.all), chance), detour)
        for known in self._shares_of(event):
            for part in (known, space.opposite(known)):
                share = graph.probability(part, event)
                yield Way(Rule.PRODUCT_BACKWARDS, over(graph.count(space.both(event, part)), share))

    # Odds and ratios.

    def _to_odds(self, event: Event, given: Event) -> Iterator[Way]:
        space, graph, rival = self.space, self.graph, self.space.opposite(event)
        chance = graph.probability(event, given)
        yield Way(Rule.ODDS, over(chance, minus(ONE, chance)))
        yield Way(Rule.ODDS, over(ONE, graph.odds(rival, given)))
        if self.has_counts:
            yield Way(Rule.ODDS, over(graph.count(event & given), graph.count(rival & given)), -40)

        def likelihood_ratio(evidence: Event, before: Event) -> Name:
            under = (self._needed(evidence, side & before) for side in (event, rival))
            return graph.ratio(*(graph.probability(evidence, side) for side in under))

        if given != space.all:
            stages = [(a, b) for halves in self._halves(given) for a, b in (halves[::-1], halves)]
            for evidence, before in [(given, space.all), *stages]:
                if event & before and rival & before:
                    formula = product(graph.odds(event, before), likelihood_ratio(evidence, before))
                    yield Way(Rule.UPDATE, formula, -100)
            return
        for evidence in (m.given for m in self.mentioned if m.event in (event, rival)):
            if evidence != given:
                formula = over(graph.odds(event, evidence), likelihood_ratio(evidence, given))
                yield Way(Rule.UPDATE_BACKWARDS, formula)

    def _to_ratio(self, numerator: Name, denominator: Name) -> Iterator[Way]:
        yield Way(Rule.RATIO, over(numerator, denominator))
        if denominator in (sizes := self.multiples.get(numerator, {})):
            yield Way(Rule.RATIO, over(figure(sizes[numerator]), figure(sizes[denominator])))
        match self.graph.nodes[numerator.text], self.graph.nodes[denominator.text]:
            case Measure(_, a, b), Measure(_, c, d) if (a, b) == (d, c):
                reversed_ = over(self.graph.probability(a), self.graph.probability(b))
                yield Way(Rule.CANCELLING, reversed_)

    def _in_proportion(self, event: Event, given: Event) -> Iterator[Way]:
        """Use probabilities of which the story says only how they compare."""
        if not self.multiples:
            return
        space, graph = self.space, self.graph
        cases = few(space.cases[space.variables_of(event)[0]].values())
        if event not in cases:
            return
        own = cases.index(event)
        if sizes := self._relative([graph.probability(case, given) for case in cases]):
            yield Way(Rule.PROPORTION, over(sizes[own], total(sizes)))
        if given != space.all and (
            sizes := self._relative([graph.probability(given, c) for c in cases])
        ):
            paths = [
                product(graph.probability(c), size) for c, size in zip(cases, sizes, strict=True)
            ]
            yield Way(Rule.WEIGHTS, over(paths[own], total(paths)), 200 * (len(cases) == 2))

    def _relative(self, quantities: list[Name]) -> list[Number]:
        sizes = self.multiples.get(quantities[0], {})
        if not all(name in sizes for name in quantities):
            return []
        least = min(sizes[name] for name in quantities)
        return [figure(sizes[name] / least) for name in quantities]

    # Expected values, arithmetic, and yes or no.

    def _to_term(self, term: Term) -> Iterator[Way]:
        graph, model = self.graph, self.space.model
        match term:
            case Expectation(amount, given):
                yield from self._to_expectation(amount, given)
            case Call("choose", (Number(n), Number(k))):
                yield choices(int(n), int(k))
            case Call("max" | "min", arguments):
                chosen = next(a for a in arguments if model.value(a) == model.value(term))
                others = tuple(graph.read(a) for a in arguments if has_quantities(a))
                yield Way(Rule.COMPARE, graph.formula(chosen), also=others)
            case Call("abs", (amount,)):
                formula = graph.formula(amount)
                yield Way(
                    Rule.ARITHMETIC, formula if model.value(amount) >= 0 else minus(_ZERO, formula)
                )
            case Arithmetic():
                yield Way(Rule.ARITHMETIC, graph.formula(term))
            case _ if figures := deciding_figures(model, term):
                tests = {Independent: Rule.TEST_INDEPENDENT, Exclusive: Rule.TEST_EXCLUSIVE}
                answer = figure(int(model.value(term)))
                also = tuple(map(graph.read, figures))
                yield Way(tests.get(type(term), Rule.COMPARE), answer, also=also)

    def _to_expectation(self, amount: Term, condition: Term | None) -> Iterator[Way]:
        space, graph = self.space, self.graph
        given, plain = space.event(condition), space.model.canonical(amount)
        if isinstance(plain, Name) and (way := self.draws.mean(plain.text, given)):
            yield way
            return
        live = given & self.possible
        values = few((v, e) for v, e in sorted(space.values(amount).items()) if v and e & live)
        for value, event in values:
            if not space.has_name(space.assuming(event, given)):
                space.call(space.assuming(event, given), Comparison("=", amount, figure(value)))
        if values:
            terms = (
                product(figure(value), graph.probability(space.assuming(event, given), given))
                for value, event in values
            )
            yield Way(Rule.EXPECTATION, total(terms))

        def expected(part: Term) -> Expression:
            if len(fixed := [v for v, e in space.values(part).items() if e & live]) == 1:
                return figure(fixed[0])
            match part:
                case Arithmetic("+" | "−" as sign, left, right):
                    return Operation(sign, expected(left), expected(right))
                case Arithmetic("×" | "/" as sign, left, right) if len(space.values(right)) == 1:
                    return Operation(sign, expected(left), expected(right))
                case Arithmetic("×", left, right) if len(space.values(left)) == 1:
                    return product(expected(left), expected(right))
            if all(isinstance(value, bool) for value in space.values(part)):
                return graph.probability(space.event(part), given)
            return graph.name(Expectation(part, condition))

        yield Way(Rule.LINEARITY, expected(plain if isinstance(amount, Name) else amount))
        for name in self.draws.order:
            if name in self.draws.causes.get(getattr(plain, "text", ""), ()):
                cases = few(case for case in space.cases[name].values() if case & live)
                if len(cases) > 1:
                    terms = (
                        product(
                            graph.probability(case, given),
                            graph.name(Expectation(amount, space.term(space.both(case, given)))),
                        )
                        for case in cases
                    )
                    yield Way(Rule.EXPECTATION, total(terms))


def _isolate(name: str, side: Expression, other: Expression) -> Expression | None:
    """Solve `side = other` for a name that appears once, in `side`."""
    if not isinstance(side, Operation):
        return other
    if side.sign == "^":
        return None
    undo = {"+": "−", "−": "+", "×": "/", "/": "×"}[side.sign]
    if name in names(side.left):
        return _isolate(name, side.left, Operation(undo, other, side.right))
    if side.sign in "+×":
        return _isolate(name, side.right, Operation(undo, other, side.left))
    return _isolate(name, side.right, Operation(side.sign, side.left, other))
