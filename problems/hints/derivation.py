"""The search for a short route from the givens to what is asked. See docs/grading.md."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from heapq import heappop, heappush
from typing import NamedTuple

from problems.grading.figures import deciding_figures
from problems.hints.graph import Graph, Outcomes, Way, few
from problems.hints.outcomes import OutOfReachError, Space, figure
from problems.hints.prompts import Words
from problems.hints.route import Fact, Route, step_id
from problems.hints.rules import Rule
from problems.hints.steps import ANSWER, Approach
from problems.hints.ways import Ways
from problems.languages import language
from problems.model import ImpossibleError
from problems.model.limits import Work, counting_work, spend
from problems.model.solving import Model
from problems.notation import lists
from problems.notation.expressions import Name, Number, UnreadableError, evaluate, names, substitute
from problems.notation.terms import Probability, Term

__all__ = [
    "approach_of",
    "deciding_figures",
    "other_approaches",
    "route_through",
    "route_to",
    "routes_building_on",
    "routes_by_last_step",
]

MAX_SEARCH_WORK = 300_000
"""In the steps of `model.limits`. Past half of it, a search makes do with what it has found."""
_WORK_FOR_ANOTHER_APPROACH = 40_000
_STEPS_FOR_A_QUANTITY, _OUTCOMES_FOR_A_STEP = 300, 100
_MOST_EXTRA_STEPS, _LONGEST_ALTERNATIVE = 3, 8
MAX_STEPS = 16
_COMFORTABLE_STEPS, _LONGEST_LADDER = 7, 10
_MAX_RETRIES = 6
_MAX_LAST_STEPS = 24
_COST_OF_AN_INPUT = 4
_IRRATIONAL_ERROR = Fraction(1, 10**10)

# Each group is worked into the steps that use it, for as long as the route is too long.
_MINOR = (
    {Rule.CHOOSE, Rule.ALL_OUTCOMES},
    {Rule.COMPLEMENT, Rule.DRAW_FROM_REST, Rule.SAME, Rule.IRRELEVANT},
    {Rule.BINOMIAL, Rule.REPEATED, Rule.POISSON, Rule.HYPERGEOMETRIC, Rule.OUTCOMES},
)
_NO_WORDS = Words()

# A route's last step says which approach it takes.
_LAST_RULES = {
    Approach.COUNTS: {Rule.SHARE_WITHIN, Rule.EQUALLY_LIKELY},
    Approach.TREE: {Rule.PRODUCT, Rule.ONLY_PATH, Rule.SEPARATE_STAGES, Rule.SUM, Rule.TOTAL},
    Approach.FORMULA: {Rule.CONDITIONAL, Rule.ODDS},
    Approach.ODDS: {Rule.FROM_ODDS, Rule.UPDATE},
}
_ALTERNATIVES = {
    Approach.COUNTS: (Approach.FORMULA,),
    Approach.FORMULA: (Approach.COUNTS, Approach.ODDS),
    Approach.ODDS: (Approach.FORMULA,),
}


def route_to(
    model: Model, ask: Term, known: Sequence[Term] = (), words: Words = _NO_WORDS
) -> Route | None:
    """Return a route to the ask from the givens and what earlier parts asked, if we find one."""
    return _route(model, [ask], known, words, has_key=True)


def route_through(
    model: Model, cells: Sequence[Term], known: Sequence[Term] = (), words: Words = _NO_WORDS
) -> Route | None:
    """Return a route that passes through every cell of a tree or a table."""
    return _route(model, cells, known, words, has_key=False)


def routes_by_last_step(model: Model, ask: Term, known: Sequence[Term]) -> list[Route]:
    """Return the shortest route for each way to take the last step."""
    routes = []
    with suppress(OutOfReachError, ImpossibleError), _allowing(MAX_SEARCH_WORK) as work:
        for facts in _Search(model, [ask], known, work).by_each_last_step():
            routes.append(Route(model, tuple(facts), _NO_WORDS))
    return routes


def routes_building_on(model: Model, ask: Term, known: Sequence[Term]) -> list[Route]:
    """Return those of `routes_by_last_step` that use what is known."""
    routes = routes_by_last_step(model, ask, known)
    return [route for route in routes if any(f.rule is Rule.EARLIER for f in route.facts)]


def approach_of(route: Route) -> Approach | None:
    return next((a for a, rules in _LAST_RULES.items() if route.facts[-1].rule in rules), None)


def other_approaches(usual: Route, known: Sequence[Term]) -> dict[Approach, Route]:
    """Return the routes that reach the same key by a really different, and still short, way."""
    last, own, found = usual.facts[-1], approach_of(usual), {}
    wanted = _ALTERNATIVES.get(own, ()) if own else ()
    if last.rule is Rule.EQUALLY_LIKELY:
        wanted = (*wanted, Approach.TREE)
    longest = min(len(usual.steps) + _MOST_EXTRA_STEPS, _LONGEST_ALTERNATIVE)
    for approach in wanted:
        if facts := _facts(usual.model, (last.quantity,), tuple(known), True, approach, language()):
            route = replace(usual, facts=facts)
            if len(route.steps) <= longest and _keeps_to(approach, route):
                found[approach] = route
    return found


def _keeps_to(approach: Approach, route: Route) -> bool:
    """A route that does the work in another way, and only converts the result, is no choice."""
    used = {fact.rule for fact in route.facts[:-1]}
    match approach:
        case Approach.ODDS:
            is_update = Rule.UPDATE in {*used, route.facts[-1].rule}
            return is_update and used.isdisjoint({Rule.CONDITIONAL, Rule.SHARE_WITHIN})
        case Approach.COUNTS:
            return used.isdisjoint({Rule.CONDITIONAL, Rule.PRODUCT_BACKWARDS})
        case Approach.TREE:
            return Rule.EQUALLY_LIKELY not in used
    return used.isdisjoint({Rule.UPDATE, Rule.SHARE_WITHIN})


@contextmanager
def _allowing(steps: int) -> Iterator[Work]:
    """Allow a search so much, out of any allowance that is already being counted."""
    with counting_work() as work:
        whole, work.allowed = work.allowed, min(work.allowed, work.done + steps)
        try:
            yield work
        finally:
            work.allowed = whole


def _route(
    model: Model, goals: Sequence[Term], known: Sequence[Term], words: Words, has_key: bool
) -> Route | None:
    facts = _facts(model, tuple(goals), tuple(known), has_key, None, language())
    return None if facts is None else Route(model, facts, words)


@lru_cache(maxsize=128)
def _facts(
    model: Model,
    goals: tuple[Term, ...],
    known: tuple[Term, ...],
    has_key: bool,
    approach: Approach | None,
    spoken: str,
) -> tuple[Fact, ...] | None:
    """Every near miss, hint and solution of one draw needs the same search."""
    rules = _LAST_RULES[approach] if approach else tuple(Rule)
    allowance = _WORK_FOR_ANOTHER_APPROACH if approach else MAX_SEARCH_WORK
    with suppress(OutOfReachError, ImpossibleError), _allowing(allowance) as work:
        return tuple(_Search(model, goals, known, work, rules).facts(has_key))
    return None


class _Edge(NamedTuple):
    gives: str
    way: Way
    inputs: tuple[str, ...]
    cost: int


class _Unsound(Exception):
    """A way that cannot be taken with these figures, as when it divides by zero."""


class _Search:
    def __init__(
        self,
        model: Model,
        goals: Sequence[Term],
        known: Sequence[Term],
        work: Work,
        last_rules: Collection[Rule] = tuple(Rule),
    ) -> None:
        self.work, self.enough, self.last_rules = work, (work.done + work.allowed) // 2, last_rules
        self.model, self.graph = model, Graph(Space(model))
        self.ways = Ways(self.graph)
        self.asked = {self.graph.read(goal).text: goal for goal in goals}
        self.edges: list[_Edge] = []
        self.explored: set[str] = set()
        for name, written in self.ways.figures.items():
            self._start_from(name, Way(Rule.GIVEN, written))
        for term in known:
            try:
                name, value = self.graph.read(term).text, model.value(term)
            except ImpossibleError:  # It was asked under other givens.
                continue
            if not isinstance(value, bool):
                self._start_from(name, Way(Rule.EARLIER, figure(value)))
                self.ways.earlier.append(Name(name))

    def _start_from(self, name: str, way: Way) -> None:
        if name not in self.explored:
            self.explored.add(name)
            self.edges.append(_Edge(name, way, (), 0))

    def _explore(self, frontier: list[str]) -> list[str]:
        """Add the ways to these quantities, and return the new ones that those need."""
        needed: dict[str, None] = {}
        for name in frontier:
            if name in self.explored or self.work.done >= self.enough:
                continue
            self.explored.add(name)
            spend(_STEPS_FOR_A_QUANTITY + self.graph.space.size // _OUTCOMES_FOR_A_STEP)
            for way in self.ways.to(name):
                needed |= dict.fromkeys(self._add(name, way))
        return [name for name in needed if name not in self.explored]

    def _add(self, name: str, way: Way) -> tuple[str, ...]:
        """Add a way to a quantity, and return the quantities that it needs."""
        inputs = tuple(dict.fromkeys([*names(way.formula), *(n.text for n in way.also)]))
        if name in inputs or (name in self.asked and way.rule not in self.last_rules):
            return ()
        cost = way.rule.cost + way.extra_cost + _COST_OF_AN_INPUT * len(inputs)
        if name in self.asked and len(self.asked) > 1:
            cost //= 4  # A cell has to be found anyway, so it is a good stepping stone.
        self.edges.append(_Edge(name, way, inputs, cost))
        return inputs

    def _cheapest(self) -> dict[str, _Edge]:
        """Dijkstra's method. An edge waits for all its inputs, and a shared step counts once."""
        best: dict[str, _Edge] = {}
        used: dict[str, dict[str, int]] = {}
        waiting = [len(edge.inputs) for edge in self.edges]
        users, queue = defaultdict(list), list[tuple[int, int, dict[str, int]]]()
        for index, edge in enumerate(self.edges):
            for name in edge.inputs:
                users[name].append(index)
            if not edge.inputs:
                heappush(queue, (edge.cost, index, {edge.gives: edge.cost}))
        while queue:
            _, index, costs = heappop(queue)
            if (name := self.edges[index].gives) in best:
                continue
            best[name], used[name] = self.edges[index], costs
            for user in users[name]:
                waiting[user] -= 1
                if not waiting[user] and (edge := self.edges[user]).gives not in best:
                    costs = {edge.gives: edge.cost}
                    for source in edge.inputs:
                        costs |= used[source]
                    heappush(queue, (sum(costs.values()), user, costs))
        return best

    def facts(self, has_key: bool) -> list[Fact]:
        frontier, retries = list(self.asked), 0
        while True:
            was_reached = self.asked.keys() <= self._cheapest().keys()
            # A plainer route often lies one rule deeper than the first that is found.
            frontier = self._explore(frontier)
            if frontier and not was_reached:
                continue
            try:
                return _shortened(self._checked(has_key), len(self.asked))
            except _Unsound as error:
                self.edges.remove(error.args[0])
                if (retries := retries + 1) > _MAX_RETRIES:
                    raise OutOfReachError from None

    def by_each_last_step(self) -> Iterator[list[Fact]]:
        self.facts(has_key=True)
        (goal,) = self.asked
        pieces = [name for way in self.ways.from_earlier(goal) for name in self._add(goal, way)]
        self._explore(self._explore(pieces))
        last = [edge for edge in self.edges if edge.gives in self.asked]
        before = [edge for edge in self.edges if edge.gives not in self.asked]
        for edge in sorted(last, key=lambda edge: edge.cost)[:_MAX_LAST_STEPS]:
            self.edges = [*before, edge]
            with suppress(_Unsound, OutOfReachError):
                yield self._checked(has_key=True)

    def _in_order(self) -> Iterator[_Edge]:
        best, seen = self._cheapest(), set()
        if not self.asked.keys() <= best.keys():
            raise OutOfReachError

        def leading_to(name: str) -> Iterator[_Edge]:
            if name not in seen:
                seen.add(name)
                for source in best[name].inputs:
                    yield from leading_to(source)
                yield best[name]

        for name in self.asked:
            yield from leading_to(name)

    def _checked(self, has_key: bool) -> list[Fact]:
        facts: dict[str, Fact] = {}
        for edge in self._in_order():
            name, way, is_asked = edge.gives, edge.way, edge.gives in self.asked
            term, node = self.asked.get(name) or self.graph.term(name), self.graph.nodes[name]
            try:
                value = evaluate(way.formula, {n: facts[n].value for n in edge.inputs})
                # The model has no head count for outcomes. The share that uses one is checked.
                true = value if isinstance(node, Outcomes) else Fraction(self.model.value(term))
            except (UnreadableError, ImpossibleError):
                raise _Unsound(edge) from None
            if value != true and (
                self.model.is_exact(term) or abs(value - true) > _IRRATIONAL_ERROR
            ):
                raise _Unsound(edge)
            counted = node.variables if isinstance(node, Outcomes) else ()
            is_plain = way.rule is Rule.CHOOSE and isinstance(way.formula, Number)
            is_copied = is_plain or way.rule in (Rule.GIVEN, Rule.EARLIER, Rule.CHANCE, Rule.DRAW)
            facts[name] = Fact(
                id=ANSWER if is_asked and has_key else step_id(term, *counted),
                quantity=term,
                rule=way.rule,
                value=true,
                formula=substitute(way.formula, {n: Name(facts[n].id) for n in edge.inputs}),
                inputs=tuple(facts[n].id for n in edge.inputs),
                is_step=not is_copied or (is_asked and (has_key or way.rule is Rule.DRAW)),
                is_asked=is_asked,
                listing=self._listing(node) if isinstance(node, Outcomes) else "",
            )
        return list(facts.values())

    def _listing(self, outcomes: Outcomes) -> str:
        listed = few(self.graph.space.listed(*outcomes))
        texts = (lists.of_figures(str(o).replace("_", " ") for o in each) for each in listed)
        return lists.of_figures(f"({t})" if len(outcomes.variables) > 1 else t for t in texts)


def _shortened(facts: list[Fact], goals: int) -> list[Fact]:
    """Keep the steps for what is difficult, and work the rest into the steps that use them."""

    def length() -> int:
        return sum(fact.is_step for fact in facts) - (goals - 1)

    def without(minor: set[str]) -> list[Fact]:
        return [replace(f, is_step=False) if f.id in minor and not f.is_asked else f for f in facts]

    def copied(fact: Fact) -> bool:
        return not any(other.is_step for other in facts if other.id in fact.inputs)

    if not any(fact.is_step for fact in facts):
        return [replace(fact, is_step=fact.is_asked) for fact in facts]
    if length() > 3:
        facts = without(
            {
                fact.id
                for fact in facts
                if fact.rule is Rule.COMPLEMENT
                and isinstance(fact.quantity, Probability)
                and fact.quantity.given is None
                and copied(fact)
            }
        )
    for rules in _MINOR:
        if length() > _COMFORTABLE_STEPS:
            facts = without({fact.id for fact in facts if fact.rule in rules and copied(fact)})
    if length() > MAX_STEPS:
        raise OutOfReachError
    return _without_repeats(facts)


def _without_repeats(facts: list[Fact]) -> list[Fact]:
    """In a large tree or table, leave the last cells to a student who has done their like twice."""
    steps = [fact for fact in facts if fact.is_step]
    used = {name for fact in facts for name in fact.inputs}
    repeats = [
        step.id
        for position, step in enumerate(steps)
        if step.id not in (ANSWER, *used)
        and [s.rule for s in steps[:position]].count(step.rule) > 1
    ]
    dropped = repeats[::-1][: max(0, len(steps) - _LONGEST_LADDER)]
    return [replace(fact, is_step=False) if fact.id in dropped else fact for fact in facts]
