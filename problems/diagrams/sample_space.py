"""Pictures of any model's sample space: a Venn diagram, a grid of outcomes, and a tree.

Each is drawn only where it is small enough to read and the givens determine all of it.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple, TypeVar

from problems.diagrams.trees import Box, Tree, branching
from problems.messages import gettext as _
from problems.model import ImpossibleError
from problems.model.solving import Model
from problems.notation import formatting, lists
from problems.notation.statements import names_in, show, spell
from problems.notation.terms import (
    And,
    Comparison,
    Draw,
    Exclusive,
    HeadCount,
    Independent,
    Odds,
    Probability,
    Statement,
    Term,
)

_MOST_LEAVES, _LONGEST_SIDE, _LONGEST = 18, 12, 8

# In a picture 360 wide: each circle and the place of its label, then the middle of each region.
# Regions are in the order of `product((True, False), repeat=n)`.
_CIRCLES = {
    2: (((135, 115, 80), (95, 25)), ((225, 115, 80), (265, 25))),
    3: (((138, 110, 78), (90, 24)), ((222, 110, 78), (270, 24)), ((180, 183, 78), (180, 279))),
}
_MIDDLES = {
    2: ((180, 120), (100, 120), (260, 120), (322, 200)),
    3: (
        (180, 140),
        (180, 85),
        (134, 166),
        (102, 98),
        (226, 166),
        (258, 98),
        (180, 226),
        (320, 276),
    ),
}
_HEIGHTS = {2: 212, 3: 290}

_Picture = TypeVar("_Picture")


class Circle(NamedTuple):
    x: int
    y: int
    radius: int
    label: str
    label_x: int
    label_y: int


class Region(NamedTuple):
    inside: tuple[bool, ...]
    name: str
    amount: str
    x: int
    y: int
    in_condition: bool
    is_asked: bool


class Venn(NamedTuple):
    height: int
    circles: list[Circle]
    regions: list[Region]

    @property
    def description(self) -> str:
        regions = lists.with_semicolons(
            f"{region.name}: {region.amount}" for region in self.regions
        )
        return _("A Venn diagram. {regions}.").format(regions=regions)


class GridCell(NamedTuple):
    in_condition: bool
    is_asked: bool


class Grid(NamedTuple):
    """Equally likely pairs of outcomes. A pair that cannot come up is None."""

    row_name: str
    column_name: str
    columns: list[str]
    rows: list[tuple[str, list[GridCell | None]]]

    @property
    def asked(self) -> int:
        return sum(cell.is_asked for _name, row in self.rows for cell in row if cell)

    @property
    def possible(self) -> int:
        return sum(cell.in_condition for _name, row in self.rows for cell in row if cell)


class SampleSpace:
    """The pictures that suit a model, with what is asked marked. They show every key."""

    is_sample_space = True

    def __init__(self, model: Model, ask: Term | None, labels: Mapping[str, str]) -> None:
        """`labels` has words for names, and for an event's opposite under "not" and its name."""
        self.model, self.labels = model, labels
        self.event: Term | None = None
        self.condition: Term | None = None
        match ask:
            case Probability(event, given) | Odds(event, given):
                self.event, self.condition = event, given
            case HeadCount(event):
                self.event = event
            case Independent(events) | Exclusive(events) if not self._has_variable(events):
                self.event = And(events)

    def __bool__(self) -> bool:
        """Draw all the pictures now, and say whether there is any."""
        return any([self.grid, self.tree, self.venn])

    @property
    def event_name(self) -> str:
        return show(self.event, self.labels) if self.event else ""

    @property
    def condition_name(self) -> str:
        return show(self.condition, self.labels) if self.condition else ""

    @cached_property
    def venn(self) -> Venn | None:
        return self._unless_open(self._venn)

    @cached_property
    def grid(self) -> Grid | None:
        return self._unless_open(self._grid)

    @cached_property
    def tree(self) -> Tree | None:
        return None if self.grid else self._unless_open(self._tree)

    @staticmethod
    def _unless_open(draw: Callable[[], _Picture | None]) -> _Picture | None:
        try:
            return draw()
        except ImpossibleError:
            return None

    def _figure(self, value: Fraction) -> str:
        """Write a fraction where it is short, unless the givens are in decimals."""
        exact = formatting.exact(value)
        return exact if self._in_fractions and len(exact) <= _LONGEST else formatting.brief(value)

    @cached_property
    def _in_fractions(self) -> bool:
        spelt = "".join(map(spell, self.model.statements)).replace("..", "")
        return "." not in spelt and "%" not in spelt

    def _has_variable(self, terms: Sequence[Term]) -> bool:
        named = (show(term) for term in terms)
        return any(len(self.model.variables.get(name, ())) > 2 for name in named)

    def _marks(self, case: Term) -> GridCell:
        """Say whether all of the case lies in the condition, and in what is asked as well."""

        def holds(event: Term | None) -> bool:
            return event is None or self.model.probability(event, case) == 1

        if not self.model.probability(case):
            return GridCell(False, False)
        in_condition = holds(self.condition)
        return GridCell(in_condition, in_condition and self.event is not None and holds(self.event))

    def _venn(self) -> Venn | None:
        variables = self.model.variables
        if len(variables) not in _CIRCLES or any(v != (True, False) for v in variables.values()):
            return None
        sides, size = [self.model.cases_of(name) for name in variables], len(variables)
        circles = [
            Circle(*circle, show(cases[0], self.labels), *label_at)
            for cases, (circle, label_at) in zip(sides, _CIRCLES[size], strict=True)
        ]
        regions = []
        for inside, cases, middle in zip(
            product((True, False), repeat=size), product(*sides), _MIDDLES[size], strict=True
        ):
            case = And(cases)
            amount = self._figure(self.model.probability(case) * (self.model.population or 1))
            regions.append(
                Region(inside, show(case, self.labels), amount, *middle, *self._marks(case))
            )
        return Venn(_HEIGHTS[size], circles, regions)

    def _grid(self) -> Grid | None:
        variables = self.model.variables
        if len(variables) != 2 or not all(3 <= len(v) <= _LONGEST_SIDE for v in variables.values()):
            return None
        down, across = variables
        pairs = [
            [And((row, column)) for column in self.model.cases_of(across)]
            for row in self.model.cases_of(down)
        ]
        chances = [[self.model.probability(pair) for pair in row] for row in pairs]
        if len({chance for row in chances for chance in row} - {0}) > 1:
            return None
        rows = [
            (
                self._outcome(outcome),
                [self._marks(p) if c else None for p, c in zip(row, odds, strict=True)],
            )
            for outcome, row, odds in zip(variables[down], pairs, chances, strict=True)
        ]
        columns = [*map(self._outcome, variables[across])]
        return Grid(self._outcome(down), self._outcome(across), columns, rows)

    def _outcome(self, outcome: object) -> str:
        return self.labels.get(str(outcome)) or str(outcome).replace("_", " ")

    def _tree(self) -> Tree | None:
        variables = self.model.variables
        if len(variables) not in (2, 3) or prod(map(len, variables.values())) > 2 * _MOST_LEAVES:
            return None
        if not (stages := self._stages()):
            return None
        first_stage = self._branches(stages, ())
        if _leaves(first_stage) > _MOST_LEAVES:
            return None
        return branching(first_stage, _("Probabilities, stage by stage"))

    def _stages(self) -> list[str]:
        """Return the variables with each after its conditions, or none if nothing is in stages."""
        variables, conditions = self.model.variables, list(_conditions(self.model.statements))
        if not conditions:
            return []

        def mentioned(term: Term | None) -> set[str]:
            names = {name.casefold() for name in names_in(term)} if term else set()
            return {
                variable
                for variable, outcomes in variables.items()
                if names & {str(name).casefold() for name in (variable, *outcomes)}
            }

        needs: dict[str, set[str]] = {variable: set() for variable in variables}
        for subjects, condition in conditions:
            for variable in subjects if isinstance(subjects, set) else mentioned(subjects):
                needs.get(variable, set()).update(mentioned(condition) - {variable})
        return sorted(variables, key=lambda variable: len(needs[variable]))

    def _label(self, outcome: object, case: Term) -> str:
        is_word = isinstance(outcome, str)  # a bare number would not say what it is a number of
        return formatting.sentence(self._outcome(outcome) if is_word else show(case, self.labels))

    def _branches(self, stages: Sequence[str], path: tuple[Term, ...]) -> list[Box]:
        name, *later = stages
        before, boxes = self.model.probability(And(path)) if path else Fraction(1), []
        for outcome, case in zip(
            self.model.variables[name], self.model.cases_of(name), strict=True
        ):
            whole = And((*path, case))
            if not (chance := self.model.probability(whole)):
                continue
            label, amount = self._label(outcome, case), self._figure(chance / before)
            boxes.append(
                Box(label, amount, branches=self._branches(later, whole.events))
                if later
                else Box(label, amount, self._marks(whole).is_asked, self._figure(chance))
            )
        return boxes


def _conditions(statements: Sequence[Statement]) -> Iterator[tuple[Term | set[str], Term | None]]:
    """Yield what is drawn, or has a conditional probability stated, with its condition."""
    for statement in statements:
        match statement:
            case Draw(variables, condition):
                yield set(variables), condition
            case Comparison(left=Probability(event, given)) if given is not None:
                yield event, given


def _leaves(boxes: Sequence[Box]) -> int:
    return sum(_leaves(box.branches) or 1 for box in boxes)
