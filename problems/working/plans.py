"""The quantities on the way to a key, and the routes that join them."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import inf, nan, prod
from typing import NamedTuple, Protocol

from problems.notation.expressions import Expression, Name, Number
from problems.notation.terms import HeadCount, Probability, Term
from problems.working.results import Stage
from problems.working.words import Role

TOLERANCE = 1e-9
"""Searching is done in floats. Two that are this close, relatively, are one value."""


def approximately(value: Fraction) -> float:
    try:
        return float(value)
    except OverflowError:
        return inf


def is_same(first: float, second: float) -> bool:
    return abs(first - second) <= TOLERANCE * abs(second) < inf


def apply(sign: str, values: Sequence[float]) -> float:
    """Return the result of one operation, or NaN if it has none."""
    try:
        match sign:
            case "+":
                return sum(values)
            case "×":
                return prod(values)
            case "−":
                return values[0] - values[1]
            case "/":
                return values[0] / values[1]
            case "max" | "min":
                return (max if sign == "max" else min)(values)
            case "abs":
                return abs(values[0])
        power = values[0] ** values[1]
    except ArithmeticError:
        return nan
    return power if isinstance(power, float) else nan


@dataclass(slots=True)
class Quantity:
    """Two spellings of one quantity are equal."""

    key: Hashable
    term: Term = field(compare=False)
    exact: Fraction = field(compare=False)
    value: float = field(compare=False, init=False)
    is_share: bool = field(compare=False, init=False)
    """Whether it is a share of everyone, so that a head count may stand for it."""

    def __post_init__(self) -> None:
        self.value = approximately(self.exact)
        self.is_share = isinstance(self.term, Probability) and self.term.given is None

    def __hash__(self) -> int:
        return hash(self.key)


EVERYONE = Quantity("everyone", HeadCount(None), Fraction(1))
EVERYONE.is_share = True


def kind_of(term: Term) -> str:
    return type(term).__name__


def opposite_key(quantity: Quantity) -> Hashable:
    """Return the key of a probability's complement. Its own is the kind, event and condition."""
    match quantity.key:
        case (kind, int(event), int(given)) if kind == Probability.__name__:
            return kind, given ^ event, given
    return None


class World(Protocol):
    def quantity(self, term: Term) -> Quantity:
        """Raises ImpossibleError if the model gives it no one value."""

    def holds(self, statement: Term) -> bool:
        """Raises ImpossibleError if the model does not decide it."""


@dataclass(slots=True, eq=False)
class Formula:
    sign: str
    parts: tuple["Piece", ...]
    value: float = field(init=False)
    inputs: tuple[Quantity, ...] = field(init=False)

    def __post_init__(self) -> None:
        self.value = apply(self.sign, [value_of(part) for part in self.parts])
        self.inputs = tuple([each for part in self.parts for each in inputs(part)])


Piece = Quantity | Formula | float


def value_of(piece: Piece) -> float:
    return piece if isinstance(piece, float) else piece.value


def formula(sign: str, *parts: Piece) -> Piece:
    """Return the operation, with sums inside a sum and products inside a product laid flat."""
    if sign not in ("+", "×"):
        return Formula(sign, parts)
    flat = [
        inner
        for part in parts
        for inner in (part.parts if isinstance(part, Formula) and part.sign == sign else [part])
    ]
    return flat[0] if len(flat) == 1 else Formula(sign, tuple(flat))


def piece_of(expression: Expression, named: Mapping[str, Quantity]) -> Piece:
    if isinstance(expression, Name):
        return named[expression.text]
    if isinstance(expression, Number):
        return approximately(expression.value)
    left, right = piece_of(expression.left, named), piece_of(expression.right, named)
    if expression.sign == "−" and isinstance(left, Formula) and left.sign == "−":
        return formula("−", left.parts[0], formula("+", left.parts[1], right))
    return formula(expression.sign.replace(":", "/"), left, right)


def inputs(piece: Piece) -> tuple[Quantity, ...]:
    if isinstance(piece, Formula):
        return piece.inputs
    return (piece,) if isinstance(piece, Quantity) else ()


def worked_out(piece: Piece, values: Mapping[Quantity, float]) -> float:
    """Return the value with these in place of the true ones."""
    if isinstance(piece, Formula):
        return apply(piece.sign, [worked_out(part, values) for part in piece.parts])
    return piece if isinstance(piece, float) else values.get(piece, piece.value)


class Way(NamedTuple):
    """One rule that gives a quantity."""

    stage: Stage
    piece: Piece
    is_minor: bool = False
    """Whether it is too slight for a mark, unless it is the last step."""


Route = dict[Quantity, Way]
"""Each quantity comes after those that it uses, and the one asked for comes last."""


def route_to(goal: Quantity, ways: Mapping[Quantity, Way], stated: Iterable[Quantity]) -> Route:
    route: Route = {}
    _visit(goal, ways, set(stated), route)
    return route


def _visit(
    quantity: Quantity, ways: Mapping[Quantity, Way], seen: set[Quantity], route: Route
) -> None:
    seen.add(quantity)
    if way := ways.get(quantity):
        for source in inputs(way.piece):
            if source not in seen:
                _visit(source, ways, seen, route)
        route[quantity] = way


class Plan:
    """All that marking knows of one question. It holds no words, and never changes."""

    def __init__(
        self,
        world: World,
        goal: Quantity,
        routes: Iterable[Route],
        *,
        stated: Iterable[Quantity],
        figures: Iterable[float],
        others: Iterable[Quantity],
        roles: Mapping[Role, Quantity],
        spare: Iterable[tuple[Quantity, Way]] = (),
        population: float | None = None,
        target: Quantity | None = None,
    ) -> None:
        self.world, self.goal, self.roles, self.population = world, goal, roles, population
        self.everyone = roles.get(Role.EVERYONE) or EVERYONE
        self.target = target
        """What an equation in the unknown sets out, where the question asks for an input."""
        self.routes = [route for route in routes if route]
        """The usual one first."""
        self.stated = dict.fromkeys(stated)
        self.figures = sorted({*figures, *(quantity.value for quantity in self.stated)})
        """The numbers that can be copied from the story or from an earlier part."""
        self.ways: dict[Quantity, list[Way]] = {}
        steps = [step for route in self.routes for step in route.items()]
        self.on_route = dict.fromkeys(
            [*(q for q, _ in steps), goal, *(q for _, way in steps for q in inputs(way.piece))]
        )
        distinct: dict[tuple[Quantity, Hashable], Way] = {}
        for quantity, way in (*steps, *spare):
            distinct.setdefault((quantity, _shape(way.piece)), way)
        for (quantity, _), way in distinct.items():
            self.ways.setdefault(quantity, []).append(way)
        self.quantities = list(
            dict.fromkeys([*self.on_route, *self.stated, self.everyone, *others])
        )
        self.counts_heads = any(isinstance(quantity.term, HeadCount) for quantity in self.stated)
        self._sorted = sorted(enumerate(self.quantities), key=lambda pair: pair[1].value)
        self._values = [quantity.value for _, quantity in self._sorted]

    @property
    def needs_working(self) -> bool:
        """Whether we know of a calculation that a student could be asked to show."""
        return bool(self.routes) and isinstance(self.routes[0][self.goal].piece, Formula)

    def worth(self, value: float, within: float = TOLERANCE) -> list[Quantity]:
        """Return the quantities that have this value, those on a route first."""
        gap = abs(value) * within
        if not gap < inf:
            return []
        start, end = bisect_left(self._values, value - gap), bisect_right(self._values, value + gap)
        return [quantity for _, quantity in sorted(self._sorted[start:end])]

    def is_figure(self, value: float) -> bool:
        position = bisect_left(self.figures, value - abs(value) * TOLERANCE)
        return position < len(self.figures) and is_same(self.figures[position], value)

    def meanings(self, role: Role) -> list[Quantity]:
        """Return what a word such as "top" or "total" may stand for, the likeliest first."""
        found = [self.roles[role]] if role in self.roles else []
        if role is Role.ANSWER:
            return [self.goal]
        if role is Role.EVERYONE:
            return [self.everyone]
        if role is Role.TOTAL:
            totals = (q for q in self.on_route if self.stage_of(q) is Stage.TOTAL)
            return [*found, *totals, self.everyone]
        if role in (Role.TOP, Role.BOTTOM):
            fractions = (way.piece for way in self.ways.get(self.goal, ()))
            halves = (
                piece.parts[role is Role.BOTTOM]
                for piece in fractions
                if isinstance(piece, Formula) and piece.sign == "/"
            )
            return [*(half for half in halves if isinstance(half, Quantity)), *found]
        return found

    def stage_of(self, quantity: Quantity) -> Stage:
        ways = self.ways.get(quantity)
        if quantity in self.stated:
            return Stage.GIVEN
        return ways[0].stage if ways else Stage.OTHER


def _shape(piece: Piece) -> Hashable:
    return (piece.sign, *map(_shape, piece.parts)) if isinstance(piece, Formula) else piece
