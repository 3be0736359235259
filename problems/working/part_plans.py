"""The plan for a question in the notation: the hints' routes, and Bayes' rule where it fits."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product

from problems.hints.derivation import routes_by_last_step
from problems.hints.outcomes import OutOfReachError, Space
from problems.hints.route import Fact, Route
from problems.hints.rules import Rule
from problems.model import ImpossibleError
from problems.model.limits import counting_work
from problems.model.solving import Model
from problems.notation.expressions import Name, Number
from problems.notation.terms import (
    And,
    Arithmetic,
    Comparison,
    HeadCount,
    Not,
    Odds,
    Or,
    Probability,
    Term,
    walk,
)
from problems.questions.part import Part, model_of
from problems.working.bayes_routes import Bayes, Ways
from problems.working.plans import (
    EVERYONE,
    Plan,
    Quantity,
    Way,
    approximately,
    inputs,
    kind_of,
    piece_of,
    route_to,
)
from problems.working.results import Stage
from problems.working.words import Role

_MAX_CASES, _MAX_VARIABLES = 12, 3
_WORK_FOR_EXTRAS = 200_000

_STATED = (Rule.GIVEN, Rule.EARLIER, Rule.CHANCE)
_COUNTED = (Rule.OUTCOMES, Rule.ALL_OUTCOMES, Rule.CHOOSE)
_MINOR = (
    *(Rule.COMPLEMENT, Rule.SAME, Rule.IRRELEVANT, Rule.IMPOSSIBLE, Rule.CERTAIN),
    *(Rule.DRAW, Rule.CHOOSE, Rule.ALL_OUTCOMES),
)
_STAGES = {
    Rule.COMPLEMENT: Stage.COMPLEMENT,
    **dict.fromkeys(
        (Rule.PRODUCT, Rule.ONLY_PATH, Rule.INDEPENDENT, Rule.SEPARATE_STAGES, Rule.REPEATED),
        Stage.PRODUCT,
    ),
    **dict.fromkeys((Rule.SUM, Rule.TOTAL, Rule.ADDITION, Rule.PREDICTION), Stage.TOTAL),
    **dict.fromkeys(
        (Rule.CONDITIONAL, Rule.SHARE, Rule.SHARE_WITHIN, Rule.EQUALLY_LIKELY), Stage.QUOTIENT
    ),
    **dict.fromkeys(
        (Rule.ODDS, Rule.FROM_ODDS, Rule.UPDATE, Rule.UPDATE_BACKWARDS, Rule.RATIO), Stage.ODDS
    ),
}


class GeneralWorld:
    def __init__(self, model: Model) -> None:
        self.model = model
        self._space = None
        with suppress(OutOfReachError):
            self._space = Space(model)

    def quantity(self, term: Term) -> Quantity:
        return Quantity(term=term, exact=Fraction(self.model.value(term)), key=self._key(term))

    def holds(self, statement: Term) -> bool:
        return bool(self.model.value(statement))

    def _key(self, term: Term) -> Hashable:
        with suppress(OutOfReachError, ArithmeticError, TypeError):
            match term:
                case Probability(of, condition) | Odds(of, condition) if self._space:
                    given = self._space.event(condition)
                    return kind_of(term), self._space.event(of) & given, given
                case HeadCount(of) if self._space:
                    return kind_of(term), self._space.event(of)
                case Arithmetic("/", Probability() as left, Probability() as right):
                    return self._key(left), self._key(right)
        plain = self.model.canonical(term)
        return self._key(plain) if isinstance(term, Name) and plain != term else plain


def part_plan(part: Part) -> Plan:
    if part.kind == "number" and part.term is not None:
        return _plan(part.text.given, part.term, tuple(part.known))
    return _plan_with_no_goal(part.text.given)


@lru_cache(maxsize=64)
def _plan_with_no_goal(given: tuple[str, ...]) -> Plan:
    """Lines can be checked against the model even where the answer is no number."""
    model = model_of(given)
    world, others = GeneralWorld(model), list[Quantity]()
    with counting_work(_WORK_FOR_EXTRAS):
        others += _values(world, _table(model))
    stated = list(_values(world, _stated_terms(model)))
    return Plan(
        world, EVERYONE, [], stated=stated, figures=_figures(model), others=others, roles={}
    )


def _figures(model: Model) -> Iterator[float]:
    terms = (term for line in model.statements for term in walk(line))
    return (approximately(term.value) for term in terms if isinstance(term, Number))


@lru_cache(maxsize=256)
def _plan(given: tuple[str, ...], ask: Term, known: tuple[Term, ...]) -> Plan:
    model = model_of(given)
    world = GeneralWorld(model)
    goal = world.quantity(ask)
    found = routes_by_last_step(model, ask, known)
    if known:  # A student may start again from the story.
        found += routes_by_last_step(model, ask, ())
    stated = list(_values(world, [*known, *_stated_terms(model)]))
    routes = [_ways(world, route.facts, stated) for route in sorted(found, key=_length)]
    others: list[Quantity] = []
    roles: dict[Role, Quantity] = {}
    spare: list[tuple[Quantity, Way]] = []
    with suppress(ImpossibleError), counting_work(_WORK_FOR_EXTRAS):
        others += _values(world, _table(model))
        if bayes := _bayes(world, ask):
            routes += (ways for ways in bayes.ways() if _is_complete(goal, ways, stated, routes))
            roles = bayes.roles()
            others += bayes.table()
            spare += bayes.complements()
    others += _values(world, _opposites([goal, *stated, *(q for ways in routes for q in ways)]))
    if goal in stated:
        routes = [{goal: Way(Stage.GIVEN, goal.value)}]
    return Plan(
        world,
        goal,
        # What an earlier part asked for is copied, so it has no mark here. Its way is still read.
        (route_to(goal, ways, stated) for ways in routes),
        stated=stated,
        figures=_figures(model),
        others=[*(quantity for ways in routes for quantity in ways), *others],
        roles=roles,
        spare=[*(item for ways in routes for item in ways.items()), *spare],
    )


def _length(route: Route) -> int:
    return len(route.steps)


def _values(world: GeneralWorld, terms: Iterator[Term] | list[Term]) -> Iterator[Quantity]:
    for term in terms:
        with suppress(ImpossibleError):
            yield world.quantity(term)


def _stated_terms(model: Model) -> Iterator[Term]:
    for given in model.statements:
        if isinstance(given, Comparison) and isinstance(given.right, Number):
            yield given.left


def _opposites(quantities: list[Quantity]) -> Iterator[Term]:
    for quantity in dict.fromkeys(quantities):
        if isinstance(term := quantity.term, Probability):
            yield Probability(Not(term.event), term.given)


def _ways(world: GeneralWorld, facts: tuple[Fact, ...], stated: list[Quantity]) -> Ways:
    """Return a hint route's facts as ways, and add what it copies to `stated`."""
    quantities: dict[str, Quantity] = {}
    ways: Ways = {}
    for fact in facts:
        if fact.rule in _COUNTED:  # The model has no head count for outcomes.
            quantity = Quantity((fact.quantity, fact.value), fact.quantity, fact.value)
        else:
            quantity = world.quantity(fact.quantity)
        quantities[fact.id] = quantity
        if fact.rule in _STATED:
            stated.append(quantity)
        else:
            stage = _STAGES.get(fact.rule, Stage.OTHER)
            ways[quantity] = Way(stage, piece_of(fact.formula, quantities), fact.rule in _MINOR)
    return ways


def _table(model: Model) -> Iterator[Term]:
    """Yield what two-way tables of a small model would show."""
    small = [name for name, outcomes in model.variables.items() if 0 < len(outcomes) <= _MAX_CASES]
    cases = [model.cases_of(name) for name in small[:_MAX_VARIABLES]]
    kinds = (Probability, HeadCount) if model.population else (Probability,)
    for kind in kinds:
        yield from (kind(case) for each in cases for case in each)
    for rows, columns in combinations(cases, 2):
        for row, column in product(rows, columns) if len(rows) * len(columns) <= _MAX_CASES else ():
            yield from (kind(join((row, column))) for kind in kinds for join in (And, Or))
            yield from (Probability(row, column), Probability(column, row))


def _bayes(world: GeneralWorld, ask: Term) -> Bayes | None:
    """Return the ask as Bayes' rule, if it is about one case of a variable, given something."""
    model = world.model
    plain = model.canonical(ask)
    if not isinstance(plain, Probability | Odds) or plain.given is None:
        return None
    seen = plain.given.events if isinstance(plain.given, And) else (plain.given,)
    for name, outcomes in model.variables.items():
        if 1 < len(outcomes) <= _MAX_CASES and len(seen) <= _MAX_VARIABLES:
            cases = model.cases_of(name)
            if plain.event in cases:
                return Bayes(world, cases, seen, plain.given, cases.index(plain.event))
    return None


def _is_complete(goal: Quantity, ways: Ways, stated: list[Quantity], routes: list[Ways]) -> bool:
    """Return whether the route starts from what is stated, or what the hints' routes find."""
    route = route_to(goal, ways, stated)
    at_hand = {*stated, *route, *(quantity for other in routes for quantity in other)}
    complements = {1 - quantity.exact for quantity in stated}
    return bool(route) and all(
        source in at_hand or source.exact in complements
        for way in route.values()
        for source in inputs(way.piece)
    )
