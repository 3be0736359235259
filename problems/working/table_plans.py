"""The plan for a question that is stated as priors and likelihoods."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import compress
from operator import and_, or_

from problems.model import ImpossibleError
from problems.model.limits import spend
from problems.model.table import NO_EVIDENCE, Model, Row, in_common
from problems.notation.expressions import Name, UnreadableError, evaluate
from problems.notation.parse import read_formula
from problems.notation.terms import And, Arithmetic, Not, Odds, Or, Probability, Term
from problems.problem import Ask, Problem, QuestionType
from problems.working.bayes_routes import Bayes, Ways, both
from problems.working.plans import Plan, Quantity, Way, formula, route_to
from problems.working.results import Stage

MAX_HYPOTHESES, MAX_OBSERVATIONS = 12, 6
"""Past these, a route has the other hypotheses as one, or the observations as one."""

EVIDENCE, NEXT = Name("_e"), Name("_n")
_FIGURE = re.compile(r"\d[\d,]*(?:\.\d+)?%?(?:/\d+)?")
_ONE_MINUS = re.compile(r"1 [−-] [^ ]+")


def hypothesis(index: int) -> Name:
    return Name(f"_h{index}")


def observation(index: int) -> Name:
    return Name(f"_o{index}")


def has_stages(model: Model) -> bool:
    return 1 < len(model.observations) <= MAX_OBSERVATIONS and len(model.priors) <= MAX_HYPOTHESES


class TableWorld:
    """An event is an integer with a bit for each cell, so two spellings of it are equal."""

    def __init__(self, model: Model) -> None:
        count, staged = len(model.priors), has_stages(model)
        rows = model.observations if staged else (model.likelihoods,)
        cells = list(model.priors)
        events = {hypothesis(h).text: 1 << h for h in range(count)}

        def split(name: Name, rates: list[Fraction]) -> None:
            size = len(cells)
            inside = [cell * rate for cell, rate in zip(cells, rates, strict=True)]
            cells[:] = inside + [cell - part for cell, part in zip(cells, inside, strict=True)]
            events.update({text: event | event << size for text, event in events.items()})
            events[name.text] = (1 << size) - 1

        for n, row in enumerate(rows):
            # The first cells are those in which every observation so far was made.
            after_a_miss = _after_a_miss(model, n) if staged and model.alone and n else row
            split(observation(n), [*row, *after_a_miss * (2**n - 1)])
        events[EVIDENCE.text] = (1 << count) - 1
        if model.next:
            split(NEXT, [*model.next * 2 ** len(rows)])
        self._weights, self._events = in_common(cells)[0], events
        self._all = (1 << len(cells)) - 1

    def _event(self, term: Term | None) -> int:
        match term:
            case None:
                return self._all
            case Name(text) if text in self._events:
                return self._events[text]
            case Not(event):
                return self._all ^ self._event(event)
            case And(events) | Or(events):
                return reduce(and_ if isinstance(term, And) else or_, map(self._event, events))
        raise ImpossibleError(NO_EVIDENCE)

    def _weight(self, event: int) -> int:
        spend(1 + len(self._weights) // 8)
        return sum(compress(self._weights, map("1".__eq__, reversed(f"{event:b}"))))

    def quantity(self, term: Term) -> Quantity:
        try:
            match term:
                case Probability(of, condition) | Odds(of, condition):
                    given = self._event(condition)
                    event = self._event(of) & given
                    whole = given ^ event if isinstance(term, Odds) else given
                    value = Fraction(self._weight(event), self._weight(whole))
                    return Quantity((type(term), event, given), term, value)
                case Arithmetic("/", left, right):
                    top, bottom = self.quantity(left), self.quantity(right)
                    return Quantity((top.key, bottom.key), term, top.exact / bottom.exact)
        except ZeroDivisionError:
            pass
        raise ImpossibleError(NO_EVIDENCE)


def _after_a_miss(model: Model, n: int) -> Row:
    """Return the rates that give an observation the probability that it has by itself."""
    rates = []
    for h, alone in enumerate(model.alone[n]):
        before = reduce(Fraction.__mul__, (row[h] for row in model.observations[:n]))
        rest = alone - before * model.observations[n][h]
        rates.append(
            min(max(rest / (1 - before), Fraction(0)), Fraction(1)) if before < 1 else alone
        )
    return tuple(rates)


_Texts = tuple[str | None, ...]


def table_plan(problem: Problem) -> Plan:
    model, given = problem.model, problem.given
    return _plan(
        (model.hypotheses, model.priors, model.observations, model.alone, model.next),
        problem.ask,
        (tuple(given.priors), *map(tuple, given.observations)) if given.priors else (),
        given.evidence,
        given.total,
    )


@lru_cache(maxsize=256)
def _plan(
    fields: tuple[tuple[str, ...], Row, tuple[Row, ...], tuple[Row, ...], Row],
    ask: Ask,
    texts: tuple[_Texts, ...],
    evidence: str | None,
    total: str | None,
) -> Plan:
    model = Model(*fields)
    world = TableWorld(model)
    cases: list[Term] = [hypothesis(h) for h in range(len(model.priors))]
    seen = [observation(n) for n in range(len(model.observations))]
    of, under = ask.of, cases[ask.under]
    if len(cases) > MAX_HYPOTHESES:
        cases, of = [cases[of], Not(cases[of])], 0
    bayes = Bayes(world, cases, seen if has_stages(model) else [EVIDENCE], EVIDENCE, of)
    goal = _goal(bayes, ask, under)
    stated, derived = _stated(bayes, model, texts, evidence, total)
    population = _value(total) if total else None
    target = bayes.p(bayes.asked, EVIDENCE) if ask.type is QuestionType.SOLVE_FOR else None
    routes: list[Ways]
    if target:
        stated = [target, *(each for each in stated if not _tells(each, goal))]
        routes = [bayes.backwards(ask.subject, under)]
    elif ask.type is QuestionType.PREDICTIVE:
        routes = list(bayes.predictions(NEXT))
    else:
        routes = list(bayes.ways())
    if ask.type is QuestionType.ODDS and not population:
        routes[:2] = routes[1::-1]
    if population and goal.is_share and (goal in stated or goal in derived):
        derived[goal] = Way(Stage.QUOTIENT, formula("/", goal.value * population, population))
    stated = [each for each in stated if each != goal]
    complements = list(bayes.complements())
    slight = {q: way for q, way in complements if way.piece.parts[1] in stated}  # type: ignore[union-attr]
    written = [text for text in (*(t for row in texts for t in row), evidence, total) if text]
    return Plan(
        world,
        goal,
        (route_to(goal, slight | ways | derived, stated) for ways in routes if goal in ways),
        stated=stated,
        figures=(value for text in written for value in _figures_in(text)),
        others=bayes.table(),
        roles=bayes.roles(),
        spare=[*complements, *(item for ways in routes[:1] for item in ways.items())],
        population=population,
        target=target,
    )


def _tells(quantity: Quantity, goal: Quantity) -> bool:
    """Return whether it is the goal or its complement."""
    (_, event, given), (_, asked, condition) = quantity.key, goal.key  # type: ignore[misc]
    return given == condition and event in (asked, given ^ asked)  # type: ignore[has-type]


def _goal(bayes: Bayes, ask: Ask, under: Term) -> Quantity:
    match ask.type:
        case QuestionType.EVIDENCE:
            return bayes.p(EVIDENCE)
        case QuestionType.JOINT:
            return bayes.p(both(bayes.asked, EVIDENCE))
        case QuestionType.ODDS:
            return bayes.odds(EVIDENCE)
        case QuestionType.PREDICTIVE:
            return bayes.p(NEXT, EVIDENCE)
        case QuestionType.SOLVE_FOR if ask.subject == "prior":
            return bayes.p(under)
        case QuestionType.SOLVE_FOR:
            return bayes.p(Not(EVIDENCE) if ask.subject == "complement" else EVIDENCE, under)
    return bayes.p(bayes.asked, EVIDENCE)


def _stated(
    bayes: Bayes, model: Model, texts: tuple[_Texts, ...], evidence: str | None, total: str | None
) -> tuple[list[Quantity], Ways]:
    """Return what the story states, and the ways to what it gives only as a calculation."""
    stated: list[Quantity] = []
    derived: Ways = {}

    def add(text: str | None, event: Term | None, given: Term | None = None) -> None:
        if text is None or event is None:
            return
        with suppress(ImpossibleError):
            if not total and _ONE_MINUS.fullmatch(text):
                event = Not(event)
            elif total and not _FIGURE.fullmatch(text) and event not in bayes.cases:
                derived[bayes.p(event)] = Way(Stage.OTHER, _value(text) / _value(total))
                return
            stated.append(bayes.p(event, given))

    is_whole = len(texts) == len(bayes.seen) + 1 and len(texts[0]) == len(bayes.cases)
    for h, case in enumerate(bayes.cases):
        add(texts[0][h] if is_whole else "", case)
        for n, new in enumerate(bayes.seen):
            text = texts[n + 1][h] if is_whole else ""
            if total:
                add(text, both(case, new))
            else:
                add(text, new, both(case, *bayes.seen[:n]))
                if n and not model.alone:
                    add(text, new, case)
        if model.next:
            add("", NEXT, case)
    add(evidence, EVIDENCE)
    if evidence and len(bayes.cases) == 2:
        for case, other in (bayes.cases, bayes.cases[::-1]):
            if is_whole and texts[1][bayes.cases.index(case)] is None:
                rest = formula("−", bayes.p(EVIDENCE), bayes.p(both(other, EVIDENCE)))
                derived[bayes.p(both(case, EVIDENCE))] = Way(Stage.OTHER, rest)
                rate = formula("/", bayes.p(both(case, EVIDENCE)), bayes.p(case))
                derived[bayes.p(EVIDENCE, case)] = Way(Stage.OTHER, rate)
    return stated, derived


@lru_cache(maxsize=1024)
def _value(text: str) -> float:
    return float(evaluate(read_formula(text), {}))


def _figures_in(text: str) -> Iterator[float]:
    for figure in _FIGURE.findall(text):
        with suppress(UnreadableError):
            yield from map(_value, {figure, *figure.split("/")})
