"""The plan for a question that is stated as priors and likelihoods."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache, partial, reduce
from itertools import compress
from math import prod
from operator import and_, eq, ge, gt, le, lt, ne, or_

from problems.model import ImpossibleError
from problems.model.limits import spend
from problems.model.table import NO_EVIDENCE, Model, Row, in_common
from problems.notation.expressions import Name, Number, Operation, UnreadableError, evaluate
from problems.notation.parse import read_formula
from problems.notation.terms import (
    And,
    Arithmetic,
    Comparison,
    Exclusive,
    Independent,
    Not,
    Odds,
    Or,
    Probability,
    Term,
)
from problems.problem import Ask, Problem, QuestionType
from problems.working.bayes_routes import Bayes, Ways, both
from problems.working.plans import (
    Formula,
    Piece,
    Plan,
    Quantity,
    Way,
    formula,
    inputs,
    kind_of,
    opposite_key,
    piece_of,
    route_to,
    value_of,
)
from problems.working.results import Stage

MAX_HYPOTHESES, MAX_OBSERVATIONS = 12, 6
"""Past these, a route has the other hypotheses as one, or the observations as one."""

EVIDENCE, NEXT = Name("_e"), Name("_n")
_FIGURE = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?%?(?:/\d+(?:,\d{3})*)?")
_COMPARISONS: dict[str, Callable[[Fraction, Fraction], bool]] = {
    "=": eq,
    "!=": ne,
    "<": lt,
    "<=": le,
    ">": gt,
    ">=": ge,
}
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
        self._events = events
        self._all = (1 << len(cells)) - 1
        self._weight = cache(partial(_weight, in_common(cells)[0]))

    def _event(self, term: Term | None) -> int:
        if term is None:
            return self._all
        if isinstance(term, Name) and term.text in self._events:
            return self._events[term.text]
        match term:
            case Not(event):
                return self._all ^ self._event(event)
            case And(events) | Or(events):
                return reduce(and_ if isinstance(term, And) else or_, map(self._event, events))
        raise ImpossibleError(NO_EVIDENCE)

    def holds(self, statement: Term) -> bool:
        match statement:
            case Not(inner):
                return not self.holds(inner)
            case Comparison(sign, left, right):
                return _COMPARISONS[sign](self._value(left), self._value(right))
            case Independent((first, second), given):
                together, *each = (
                    Probability(e, given) for e in (And((first, second)), first, second)
                )
                return self._value(together) == prod(map(self._value, each))
            case Exclusive((first, second)):
                return not self._value(Probability(And((first, second))))
        raise ImpossibleError(NO_EVIDENCE)

    def _value(self, term: Term) -> Fraction:
        match term:
            case Number(value):
                return value
            case Arithmetic(sign, left, right):
                sides = (Number(self._value(side), "") for side in (left, right))
                try:
                    return evaluate(Operation(sign, *sides), {})
                except UnreadableError as error:
                    raise ImpossibleError(error.message) from None
        return self.quantity(term).exact

    def quantity(self, term: Term) -> Quantity:
        try:
            match term:
                case Probability(of, condition) | Odds(of, condition):
                    given = self._event(condition)
                    event = self._event(of) & given
                    whole = given ^ event if isinstance(term, Odds) else given
                    value = Fraction(self._weight(event), self._weight(whole))
                    return Quantity((kind_of(term), event, given), term, value)
                case Arithmetic("/", left, right):
                    top, bottom = self.quantity(left), self.quantity(right)
                    return Quantity((top.key, bottom.key), term, top.exact / bottom.exact)
        except ZeroDivisionError:
            pass
        raise ImpossibleError(NO_EVIDENCE)


def _weight(weights: list[int], event: int) -> int:
    spend(1 + len(weights) // 8)
    return sum(compress(weights, map("1".__eq__, reversed(f"{event:b}"))))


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
    story = _Story(bayes, model, texts, evidence, total)
    stated, derived, population = story.stated, story.derived, story.population
    target = bayes.p(bayes.asked, EVIDENCE) if ask.type is QuestionType.SOLVE_FOR else None
    routes: list[Ways]
    if target:
        # The story has only a stand-in for the input that is to be found.
        story.sums = [
            (q, way) for q, way in story.sums if q.key not in (goal.key, opposite_key(goal))
        ]
        stated = [target, *(each for each in stated if each.key != opposite_key(goal))]
        routes = list(bayes.backwards(ask.subject, under))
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
    slight = {q: way for q, way in complements if set(inputs(way.piece)) <= set(stated)}
    written = [text for text in (*(t for row in texts for t in row), evidence, total) if text]
    return Plan(
        world,
        goal,
        (route_to(goal, slight | ways | derived, stated) for ways in routes if goal in ways),
        stated=stated,
        figures=(value for text in written for value in _figures_in(text)),
        others=bayes.table(),
        roles=bayes.roles(),
        spare=[*story.sums, *complements, *(item for ways in routes[:1] for item in ways.items())],
        population=population,
        target=target,
    )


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


class _Story:
    """What the story states. A record states every prior and likelihood."""

    def __init__(
        self,
        bayes: Bayes,
        model: Model,
        texts: tuple[_Texts, ...],
        evidence: str | None,
        total: str | None,
    ) -> None:
        self.bayes, self.population = bayes, value_of(_piece(total)) if total else None
        self.stated: list[Quantity] = []
        self.derived: Ways = {}
        """The ways to what the story gives only in pieces."""
        self.sums: list[tuple[Quantity, Way]] = []
        """How a stated quantity is made of the story's figures, as a prior may be of counts."""
        cases, seen = bayes.cases, bayes.seen
        is_told = len(texts) == len(seen) + 1 and len(texts[0]) == len(cases)
        priors, *rows = texts if is_told else [("",) * len(cases)] * (len(seen) + 1)
        for h, case in enumerate(cases):
            self._add(priors[h], case)
            for n, new in enumerate(seen):
                if total:
                    self._add(rows[n][h], And((case, new)))
                    continue
                self._add(rows[n][h], new, both(case, *seen[:n]))
                if n and not model.alone:
                    self._add(rows[n][h], new, case)
            if model.next:
                self._add("", NEXT, case)
        self._add(evidence, EVIDENCE)
        if total:
            self.sums.append((bayes.p(None), Way(Stage.GIVEN, _piece(total))))
        if evidence and len(cases) == 2 and None in rows[0]:
            h = rows[0].index(None)
            self._by_difference(cases[h], cases[1 - h])

    def _add(self, text: str | None, event: Term, given: Term | None = None) -> None:
        if text is None:
            return
        with suppress(ImpossibleError):
            if not self.population and _ONE_MINUS.fullmatch(text):
                event, text = Not(event), ""
            quantity = self.bayes.p(event, given)
            piece = _piece(text) if text else None
            if isinstance(piece, Formula) and self.population and event not in self.bayes.cases:
                self.derived[quantity] = Way(Stage.OTHER, quantity.value)
            else:
                self.stated.append(quantity)
            if isinstance(piece, Formula):
                self.sums.append((quantity, Way(Stage.GIVEN, piece)))

    def _by_difference(self, case: Term, other: Term) -> None:
        p = self.bayes.p
        joint, rest = p(both(case, EVIDENCE)), p(both(other, EVIDENCE))
        self.derived[joint] = Way(Stage.OTHER, formula("−", p(EVIDENCE), rest))
        with suppress(ImpossibleError):
            self.derived[p(EVIDENCE, case)] = Way(Stage.OTHER, formula("/", joint, p(case)))


def _piece(text: str) -> Piece:
    return piece_of(read_formula(text), {})


def _figures_in(text: str) -> Iterator[float]:
    for figure in _FIGURE.findall(text):
        yield from (value_of(_piece(each)) for each in {figure, *figure.split("/")})
