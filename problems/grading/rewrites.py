"""What each misconception does to a question in the textbook notation."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache
from math import comb, prod
from typing import NamedTuple

from problems.grading.misconceptions import MAX_HYPOTHESES_TO_SINGLE_OUT, SMALL
from problems.model import ImpossibleError
from problems.model.limits import counting_work
from problems.model.solving import Model, solve_givens
from problems.notation.expressions import Name, Number
from problems.notation.statements import names_in, spell
from problems.notation.terms import (
    And,
    Arithmetic,
    Call,
    Comparison,
    Draw,
    Expectation,
    HeadCount,
    Independent,
    Not,
    Odds,
    Or,
    Probability,
    Standard,
    Statement,
    Term,
    Weighted,
)

_LARGE_BAG = 40


class Wrong(NamedTuple):
    value: Fraction
    about: Term | None = None
    """What the message mentions beside the ask."""
    is_exempt: bool = False
    """Whether it lands at or near the key by the nature of the problem."""


class Asked:
    """A question and its model. A rewrite that needs something undetermined gives nothing."""

    def __init__(self, model: Model, ask: Term) -> None:
        self.model, self.ask, self.key = model, ask, Fraction(model.value(ask))
        self.p = model.probability
        self.draws = [each for each in model.statements if isinstance(each, Draw)]
        self.event = ask.event if isinstance(ask, Probability | Odds | HeadCount) else None
        self.given = ask.given if isinstance(ask, Probability | Odds) else None
        self.shape = model.canonical(self.event) if isinstance(self.event, Name) else self.event

    def variables(self, term: Term) -> set[str]:
        return set(names_in(self.model.canonical(term))) & self.model.variables.keys()

    @cached_property
    def _conditions(self) -> list[tuple[Term, Term]]:
        """What the givens make depend on what."""
        found: list[tuple[Term, Term]] = []
        for statement in self.model.statements:
            match statement:
                case Comparison(_, Probability(event, given)) if given:
                    found.append((event, given))
                case Draw(variables, condition) if condition:
                    found.append((Name(variables[0]), condition))
        return found

    @cached_property
    def is_table(self) -> bool:
        return not self.draws and not self._conditions and not self.states_independence

    @cached_property
    def states_independence(self) -> bool:
        return any(isinstance(each, Independent) for each in self.model.statements)

    def _hypotheses(self, names: set[str]) -> list[Term]:
        if len(names) != 1 or len(self.model.variables[min(names)]) > MAX_HYPOTHESES_TO_SINGLE_OUT:
            return []
        return self.model.cases_of(min(names))

    @cached_property
    def rivals(self) -> list[Term]:
        """For P(H | E) where the story gives rates under H: the other hypotheses."""
        if not (self.event and self.given):
            return []
        own = self.variables(self.event)
        if not any(self.variables(condition) == own for _, condition in self._conditions):
            return []
        cases, event = self._hypotheses(own), self.model.canonical(self.event)
        return [case for case in cases if case != event] if event in cases else []

    @cached_property
    def causes(self) -> list[Term]:
        """For P(E) where the story gives its rate under each hypothesis: the hypotheses."""
        if not isinstance(self.ask, Probability) or not self.event or self.given:
            return []
        own = self.variables(self.event)
        conditions = (c for event, c in self._conditions if self.variables(event) == own)
        return self._hypotheses(set().union(*map(self.variables, conditions)))


def _conditional(asked: Asked) -> Iterator[tuple[Term, Term]]:
    if isinstance(asked.ask, Probability) and asked.ask.given:
        yield asked.ask.event, asked.ask.given


def _both(asked: Asked) -> Iterator[tuple[Term, Term]]:
    match asked.ask, asked.shape:
        case Probability(_, None), And((first, second)):
            yield first, second


def _instead(asked: Asked, other: Term, is_exempt: bool = False) -> Wrong:
    return Wrong(Fraction(asked.model.value(other)), other, is_exempt)


def _unless_true(asked: Asked, value: Fraction, about: Term | None = None) -> Wrong:
    """For a rule that holds of some events, and is then no mistake."""
    return Wrong(value, about, value == asked.key)


def reversing(asked: Asked) -> Iterator[Wrong]:
    for event, given in _conditional(asked):
        yield _instead(asked, Probability(given, event))


def not_dividing(asked: Asked) -> Iterator[Wrong]:
    for event, given in _conditional(asked):
        is_near = not asked.key or asked.p(given) > 1 - SMALL
        yield _instead(asked, Probability(And((event, given))), is_near)


def ignoring_the_condition(asked: Asked) -> Iterator[Wrong]:
    if isinstance(asked.ask, Probability | Odds) and asked.given:
        before = replace(asked.ask, given=None)
        yield _unless_true(asked, Fraction(asked.model.value(before)), before)


def giving_the_condition(asked: Asked) -> Iterator[Wrong]:
    for _, given in _conditional(asked) if asked.rivals else ():
        yield _instead(asked, Probability(given))


def ignoring_the_prior(asked: Asked) -> Iterator[Wrong]:
    if asked.rivals and asked.event:
        own = asked.p(asked.given or asked.event, asked.event)
        others = sum(asked.p(asked.given or rival, rival) for rival in asked.rivals)
        if whole := others if isinstance(asked.ask, Odds) else own + others:
            yield _unless_true(asked, own / whole)


def swapping_a_rate(asked: Asked) -> Iterator[Wrong]:
    for event, given in _conditional(asked) if len(asked.rivals) == 1 else ():
        joint, (rival,) = asked.p(And((event, given))), asked.rivals
        if not asked.draws and (whole := joint + asked.p(And((rival, Not(given))))):
            yield _unless_true(asked, joint / whole, Probability(given, rival))


def dividing_the_whole_event(asked: Asked) -> Iterator[Wrong]:
    for event, given in _conditional(asked):
        if prior := asked.p(event):
            is_near = asked.p(given, event) > 1 - SMALL
            yield Wrong(prior / asked.p(given), Probability(event), is_near)


def opposite(asked: Asked) -> Iterator[Wrong]:
    if isinstance(asked.ask, Probability):
        yield Wrong(1 - asked.key)


def odds_for_probability(asked: Asked) -> Iterator[Wrong]:
    if isinstance(asked.ask, Probability) and asked.given and asked.key < 1:
        yield Wrong(asked.key / (1 - asked.key), is_exempt=asked.key < SMALL)


def probability_for_odds(asked: Asked) -> Iterator[Wrong]:
    if isinstance(asked.ask, Odds):
        yield Wrong(asked.key / (1 + asked.key), is_exempt=asked.key < SMALL)


def odds_against(asked: Asked) -> Iterator[Wrong]:
    if isinstance(asked.ask, Odds) and asked.key:
        yield Wrong(1 / asked.key)


def probability_times_ratio(asked: Asked) -> Iterator[Wrong]:
    if asked.event and asked.given and asked.rivals and 0 < (prior := asked.p(asked.event)) < 1:
        odds = Fraction(asked.model.value(Odds(asked.event, asked.given)))
        is_near = prior < SMALL or (
            isinstance(asked.ask, Probability) and abs(asked.key - prior) < SMALL
        )
        yield Wrong(odds * (1 - prior), is_exempt=is_near)


def wrong_total(asked: Asked) -> Iterator[Wrong]:
    if asked.is_table:
        yield from not_dividing(asked)
        yield from reversing(asked)
        yield from given_for_and(asked)


def given_for_and(asked: Asked) -> Iterator[Wrong]:
    for first, second in _both(asked):
        for event, given in ((second, first), (first, second)):
            is_near = not asked.key or asked.p(given) > 1 - SMALL
            yield _instead(asked, Probability(event, given), is_near)


def adding_for_and(asked: Asked) -> Iterator[Wrong]:
    for first, second in _both(asked):
        yield Wrong(asked.p(first) + asked.p(second))


def _if_independent(asked: Asked) -> Iterator[Fraction]:
    match asked.ask, asked.shape:
        case Probability(_, given), And(events):
            yield prod((asked.p(event, given) for event in events), start=Fraction(1))
        case Probability(_, given), Or((first, second)):
            yield 1 - (1 - asked.p(first, given)) * (1 - asked.p(second, given))


def _are_exclusive(asked: Asked) -> bool:
    match asked.shape:
        case And((first, second)) | Or((first, second)):
            return not asked.p(And((first, second)), asked.given)
    return False


def as_if_independent(asked: Asked) -> Iterator[Wrong]:
    for value in _if_independent(asked):
        if not _are_exclusive(asked):
            yield Wrong(value, is_exempt=value == asked.key or _has_large_bag(asked))


def exclusive_for_independent(asked: Asked) -> Iterator[Wrong]:
    for value in _if_independent(asked):
        if _are_exclusive(asked):
            yield Wrong(value, is_exempt=0 < asked.key < 2 * SMALL)
        elif value == asked.key and isinstance(asked.shape, And):
            yield Wrong(Fraction(0))
        elif value == asked.key and asked.states_independence:
            yield from keeping_the_overlap(asked)


def keeping_the_overlap(asked: Asked) -> Iterator[Wrong]:
    ask, value = asked.ask, asked.model.value
    match ask, asked.shape:
        case Probability() | HeadCount(), Or(events):
            added = sum(Fraction(value(replace(ask, event=event))) for event in events)
        case Probability(_, given), Comparison(sign, count, Number(least)) if least == {
            ">=": 1,
            ">": 0,
        }.get(sign) and _trials(asked, count):
            added = Fraction(value(Expectation(count, given)))
        case _:
            return
    yield Wrong(Fraction(added), is_exempt=added - asked.key <= SMALL * asked.key)


def _trials(asked: Asked, count: Term) -> int:
    """Return how many trials the count is out of, or 0 if it is no such count."""
    match asked.model.canonical(count):
        case Call("count", (Name(outcome) | Number(outcome),)):
            return sum(outcome in outcomes for outcomes in asked.model.variables.values())
        case Name(name):
            for draw in asked.draws:
                match draw.distribution:
                    case Standard("binomial" | "hypergeometric") if name in draw.variables:
                        return len(asked.model.variables[name]) - 1
    return 0


def one_order_only(asked: Asked) -> Iterator[Wrong]:
    if (
        not isinstance(asked.ask, Probability)
        or not asked.draws
        or not asked.event
        or not asked.key
    ):
        return
    match asked.shape:
        case Comparison("=", count, Number(k)) if 0 < k < (n := _trials(asked, count)):
            yield Wrong(asked.key / comb(n, int(k)))
        case Comparison("!=", Name(), Name()) | Not(Comparison("=", Name(), Name())) if (
            len(asked.variables(asked.event)) == 2
        ):
            yield Wrong(asked.key / 2)
        case Or((And() as first, And() as second)) if asked.variables(first) == asked.variables(
            second
        ):
            for order in (first, second):
                value = asked.p(order, asked.given)
                yield Wrong(value, is_exempt=value > (1 - SMALL) * asked.key)
        case And(
            (
                Comparison("=", Call("count") as count, Number(k)),
                Comparison("=", Call("count"), Number(j)),
            )
        ) if k and j and k + j == (n := _trials(asked, count)):
            yield Wrong(asked.key / comb(n, int(k)))


def _bags(asked: Asked) -> list[Draw]:
    return [
        draw
        for draw in asked.draws
        if draw.distribution.function == "hypergeometric"
        or (draw.distribution.function == "draw" and len(draw.variables) > 1)
    ]


def _has_large_bag(asked: Asked) -> bool:
    """Putting a card back into a full pack changes little, whatever the figures."""
    for draw in _bags(asked):
        bag = draw.distribution
        sizes = (
            [size for _, size in bag.weights] if isinstance(bag, Weighted) else bag.arguments[1:]
        )
        if sum(size.value for size in sizes if isinstance(size, Number)) >= _LARGE_BAG:
            return True
    return False


@lru_cache(maxsize=32)
def _with_replacement(statements: tuple[Statement, ...]) -> Model:
    def put_back(statement: Statement) -> Statement:
        match statement:
            case Draw(_, _, Weighted("draw", weights)):
                return replace(statement, distribution=Weighted("pick", weights))
            case Draw(_, _, Standard("hypergeometric", (n, fitting, others))):
                chance = Arithmetic("/", fitting, Arithmetic("+", fitting, others))
                return replace(statement, distribution=Standard("binomial", (n, chance)))
        return statement

    return solve_givens([spell(put_back(statement)) for statement in statements])


def putting_back(asked: Asked) -> Iterator[Wrong]:
    if _bags(asked):
        value = Fraction(_with_replacement(asked.model.statements).value(asked.ask))
        is_near = (
            value == asked.key or _has_large_bag(asked) or min(value, asked.key) > 1 - 2 * SMALL
        )
        yield Wrong(value, is_exempt=is_near)


def _contents(draw: Draw) -> int | None:
    """Return how many things the box holds, if one is drawn from it by their numbers."""
    if not isinstance(draw.distribution, Weighted) or len(draw.variables) > 1:
        return None
    counts = [size.value for _, size in draw.distribution.weights if isinstance(size, Number)]
    is_whole = len(counts) == len(draw.distribution.weights) and all(
        count.denominator == 1 for count in counts
    )
    return int(sum(counts)) if is_whole else None


def pooling(asked: Asked) -> Iterator[Wrong]:
    """One heap is the same as choosing each box in proportion to what it holds."""
    boxes = [draw for draw in asked.draws if draw.condition]
    sizes = {box.condition: size for box in boxes if box.condition and (size := _contents(box))}
    if (
        not isinstance(asked.ask, Probability | Odds)
        or len(sizes) < len(boxes)
        or len(set(sizes.values())) < 2
        or len({box.variables for box in boxes}) > 1
        or (asked.given and asked.variables(asked.given) - set(boxes[0].variables))
    ):
        return
    event, whole = asked.ask.event, sum(sizes.values())
    if all(asked.p(box) == Fraction(size, whole) for box, size in sizes.items()):
        return
    if not asked.variables(And((event, asked.given or event))) & set(boxes[0].variables):
        return

    def count(term: Term) -> Fraction:
        return sum((size * asked.p(term, box) for box, size in sizes.items()), Fraction(0))

    top = count(And((event, asked.given)) if asked.given else event)
    total = count(asked.given) if asked.given else whole
    if bottom := total - top if isinstance(asked.ask, Odds) else total:
        yield Wrong(top / bottom)


def _rates(asked: Asked) -> list[Fraction]:
    return [asked.p(asked.event or cause, cause) for cause in asked.causes]


def averaging(asked: Asked) -> Iterator[Wrong]:
    if rates := _rates(asked):
        yield _unless_true(asked, sum(rates) / Fraction(len(rates)))


def adding_rates(asked: Asked) -> Iterator[Wrong]:
    if rates := _rates(asked):
        yield Wrong(Fraction(sum(rates)))


def one_rate_only(asked: Asked) -> Iterator[Wrong]:
    for cause, rate in zip(asked.causes, _rates(asked), strict=True):
        is_near = rate == asked.key or asked.p(cause) > 1 - 2 * SMALL or len(asked.causes) > 2
        yield Wrong(rate, Probability(asked.event or cause, cause), is_near)


def leaving_one_out(asked: Asked) -> Iterator[Wrong]:
    for cause, rate in zip(asked.causes, _rates(asked), strict=True):
        if path := rate * asked.p(cause):
            yield Wrong(asked.key - path, cause, path < SMALL * asked.key)
    for _, given in _conditional(asked) if len(asked.rivals) > 1 else ():
        for rival in asked.rivals:
            if 0 < (share := asked.p(rival, given)) < 1:
                yield Wrong(asked.key / (1 - share), rival, share < SMALL)


def results(
    model: Model, ask: Term, rewrites: Iterable[tuple[str, str]]
) -> list[tuple[str, Wrong]]:
    """Apply each slug's rewrite, which is named in the catalogue. They share one limit on work."""
    if not isinstance(ask, Probability | Odds | HeadCount | Expectation):
        return []
    asked, found = Asked(model, ask), []
    with counting_work():
        for slug, name in rewrites:
            with suppress(ImpossibleError):  # The mistake needs a figure that is left open.
                for wrong in globals()[name](asked):
                    # Dice and bags are full of symmetries, which no choice of figures removes.
                    is_symmetry = bool(asked.draws) and wrong.value == asked.key
                    found.append((slug, wrong._replace(is_exempt=wrong.is_exempt or is_symmetry)))
    return found
