"""What trees and tables share: they are marked cell by cell, and one slip costs one cell."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from math import prod
from typing import Any, NamedTuple

from problems.grading.verdicts import CORRECT, Grade, Verdict, judge
from problems.hints.derivation import route_through
from problems.hints.route import Route
from problems.hints.solution import Section, Solution
from problems.messages import Message, define
from problems.messages import gettext as _
from problems.model import ImpossibleError
from problems.notation import formatting, lists
from problems.notation.expressions import Name
from problems.notation.parse import AnswerFormat
from problems.notation.statements import format_of, read_term, show
from problems.notation.terms import Comparison, Not, Term
from problems.questions.base import NO_ANSWERS, Earlier
from problems.questions.blanks import Blanks, Cell
from problems.questions.part import Part, Values
from problems.questions.quantities import cases_of, is_degenerate, is_same, is_stated

MAX_CELLS = 64

_too_many_cells = define("cells.too-many", "This would have more than {limit} cells.")
_not_a_cell = define("cells.not-a-cell", "“{name}” is listed as shown, but no cell holds it.")
_NOTHING_TO_FILL = define("cells.nothing-to-fill", "Every cell is shown. Leave one to fill in.")()
_REPEATED = define("cells.repeated", "The same event is used twice.")()
_EMPTY = define("cells.empty", "Fill in the empty boxes.")()
_in_cell = define("cells.in-cell", "{label}: {reason}")
_some_right = define("cells.some-right", "Boxes that are right: {right} of {count}.")
_some_follow = define(
    "cells.some-follow",
    "Boxes that are right: {right} of {count}. Others that earn their marks, because they follow "
    "from a slip of yours: {following}.",
)


class Sum(NamedTuple):
    """Cells that add up to another, or else to 1."""

    cells: Sequence[Cell]
    total: Cell | None = None

    @property
    def members(self) -> list[Cell]:
        return [*self.cells, *filter(None, [self.total])]

    def implied(self, cell: Cell, values: Mapping[str, Fraction]) -> Fraction:
        """Return what the other members leave for this one."""
        others = sum((values[each.id] for each in self.cells if each is not cell), Fraction(0))
        if cell is self.total:
            return others
        return (values[self.total.id] if self.total else 1) - others


class CellsPart(Part):
    @abstractmethod
    def lay_out(self, *axes: Sequence[Term]) -> Blanks:
        """Return the cells for these stages, or rows and columns, each given as its cases."""

    @abstractmethod
    def sums(self) -> Iterator[Sum]: ...

    @cached_property
    def blanks(self) -> Blanks:
        if len(set(self.text.axes)) < len(self.text.axes):
            raise ImpossibleError(_REPEATED)
        axes = [cases_of(self.model, read_term(axis)) for axis in self.text.axes]
        if prod(map(len, axes)) > MAX_CELLS:
            raise ImpossibleError(_too_many_cells(limit=MAX_CELLS))
        return self.lay_out(*axes)

    def cell(self, id: str, term: Term) -> Cell:
        value = Fraction(self.model.value(term))
        is_shown = any(is_same(self.model, read_term(line), term) for line in self.text.shown)
        shown = self.figure(value) if is_shown else ""
        return Cell(id, show(term, self.labels), format_of(term), value, shown, term)

    def figure(self, value: Fraction) -> str:
        """Return a value as the givens would write it."""
        given = " ".join(self.text.given)
        if value.denominator != 1 and formatting.is_short(value):
            if "%" in given:
                return formatting.percent(value)
            if re.search(r"\d\.\d|\b0,\d", given):
                return formatting.decimal(value)
        return formatting.exact(value)

    def heading(self, case: Term) -> str:
        events = self.problem.exercise.events
        match case:
            case Not(Name(name)) if name in events and events[name].otherwise:
                return events[name].otherwise
            case Comparison("=", Name(), Name(outcome)):
                alike = [o for each in self.model.variables.values() for o in each if o == outcome]
                case = case.right if len(alike) == 1 else case
        return show(case, self.labels)

    def check(self) -> None:
        for line in self.text.shown:
            if not any(
                is_same(self.model, read_term(line), t) for t in self._terms(self.blanks.cells)
            ):
                raise ImpossibleError(_not_a_cell(name=line))
        if not self.blanks.empty_cells:
            raise ImpossibleError(_NOTHING_TO_FILL)

    @staticmethod
    def _terms(cells: Sequence[Cell]) -> dict[Term, Cell]:
        return {cell.term: cell for cell in cells if cell.term is not None}

    @property
    def answer_format(self) -> AnswerFormat:
        return self.blanks.cells[0].answer_format

    @property
    def key(self) -> str:
        return self.blanks.pack({cell.id: cell.key for cell in self.blanks.cells})

    @property
    def shown_key(self) -> str:
        return lists.with_semicolons(self._answers())

    def _answers(self) -> list[str]:
        return [f"{cell.label} = {self.figure(cell.value)}" for cell in self.blanks.empty_cells]

    def record(self) -> dict[str, Any]:
        cells = [{"id": c.id, "label": c.label, "value": c.key} for c in self.blanks.empty_cells]
        return super().record() | {"cells": cells}

    def find_route(self) -> Route | None:
        cells = list(self._terms(self.blanks.empty_cells))
        return route_through(self.model, cells, list(self.known), self.wording)

    def worked(self) -> Solution:
        return [
            *(self.route.solution() if self.route and self.has_route else ()),
            *self.bare_solution(),
        ]

    def bare_solution(self) -> Solution:
        return [Section(_("The answer"), "", [("", line) for line in self._answers()])]

    @property
    def quantities(self) -> Values:
        return self.as_shared({t: c.value for t, c in self._terms(self.blanks.empty_cells).items()})

    def values_in(self, answer: str) -> Values:
        grades = self._by_key(self.blanks.unpack(answer))
        values = {id: grade.value for id, grade in grades.items() if grade.value is not None}
        cells = self._terms(self.blanks.empty_cells).items()
        return self.as_shared({term: values[cell.id] for term, cell in cells if cell.id in values})

    def is_confirmed_by(self, value: Fraction) -> bool:
        """A figure from the story confirms nothing, though its complement has a cell."""
        is_told = any(v == value for t, v in self.quantities.items() if t not in self.secrets)
        is_told |= any(cell.value == value for cell in self.blanks.cells if cell.shown)
        return not is_told and super().is_confirmed_by(value)

    def as_shared(self, values: Values) -> Values:
        """Return the cells' values as quantities that other parts know."""
        return values

    # Marking.

    def _by_key(self, typed: Mapping[str, str]) -> dict[str, Grade]:
        cells = (cell for cell in self.blanks.empty_cells if cell.id in typed)
        return {cell.id: self._by_own_key(typed[cell.id], cell) for cell in cells}

    def _by_own_key(self, text: str, cell: Cell) -> Grade:
        return judge(
            text,
            cell.value,
            cell.answer_format,
            carried=lambda digits: self.results_carrying(digits, cell.term) if cell.term else (),
        )

    def grade(self, text: str, earlier: Earlier = NO_ANSWERS) -> Grade:
        """In `cells`, one that follows from a slip in another is PARTIAL, and earns its share."""
        typed, empty = self.blanks.unpack(text), self.blanks.empty_cells
        grades = self._by_key(typed)
        if not grades:
            return Grade(Verdict.UNREADABLE, None, _EMPTY)
        cells = {c.id: grades[c.id].verdict if c.id in grades else Verdict.INCORRECT for c in empty}

        def marked(verdict: Verdict) -> list[Cell]:
            return [cell for cell in empty if cells[cell.id] is verdict]

        def first_reason(faulty: list[Cell]) -> Message:
            return _in_cell(label=faulty[0].label, reason=grades[faulty[0].id].feedback)

        if unread := marked(Verdict.UNREADABLE):
            # Such an answer costs no try, so it must not tell which of the others are right.
            only = {cell.id: Verdict.UNREADABLE for cell in unread}
            return Grade(Verdict.UNREADABLE, None, first_reason(unread), cells=only)
        right = len(marked(Verdict.CORRECT))
        if right == len(empty):
            return Grade(Verdict.CORRECT, None, CORRECT, cells=cells)
        wrong = [c for c in empty if c.id in grades and cells[c.id] is not Verdict.CORRECT]
        carried = self._from_earlier_parts(wrong, typed, earlier)
        if right + len(carried) == len(empty):
            cells = dict.fromkeys(cells, Verdict.CORRECT)
            return self.following(earlier, Grade(Verdict.CORRECT, None, CORRECT, cells=cells))
        if right + len(close := marked(Verdict.CLOSE)) == len(empty):
            share = Fraction(right, len(empty))
            return Grade(Verdict.CLOSE, None, first_reason(close), share=share, cells=cells)
        values = {cell.id: cell.value for cell in self.blanks.cells if cell.shown}
        values |= {id: grade.value for id, grade in grades.items() if grade.value is not None}
        # Made-up figures that merely add up earn nothing: each needs a right cell to vouch for it.
        following = [*carried, *self._from_slips(wrong, carried, typed, values)[:right]]
        cells |= {cell.id: Verdict.PARTIAL for cell in following}
        say = _some_follow if following else _some_right
        feedback = say(right=right, count=len(empty), following=len(following))
        if not (share := Fraction(right + len(following), len(empty))):
            return Grade(Verdict.INCORRECT, None, feedback, cells=cells)
        return Grade(Verdict.PARTIAL, None, feedback, share=share, cells=cells)

    def _from_earlier_parts(
        self, wrong: Sequence[Cell], typed: Mapping[str, str], earlier: Earlier
    ) -> list[Cell]:
        claims = self.own_values(earlier)
        return [
            cell
            for term, cell in self._terms(wrong).items()
            if any(_is_right(typed[cell.id], cell, self.carried_to(term, own)) for own in claims)
        ]

    def _from_slips(
        self,
        wrong: Sequence[Cell],
        carried: Sequence[Cell],
        typed: Mapping[str, str],
        values: Mapping[str, Fraction],
    ) -> list[Cell]:
        """Blame as few cells as will explain the others, and return those others."""
        sums = [each for each in self.sums() if all(cell.id in values for cell in each.members)]
        degenerate = {c.id for c in wrong if is_degenerate(values[c.id], c.value, c.answer_format)}
        sums = [each for each in sums if degenerate.isdisjoint(cell.id for cell in each.members)]
        wrong_ids = {cell.id for cell in wrong}
        links = [
            (cell, slips)
            for each in sums
            for cell in each.members
            if cell.id in wrong_ids
            and (slips := wrong_ids & {other.id for other in each.members if other is not cell})
            and not (cell.term and is_stated(self.model, cell.term))
            and _is_right(typed[cell.id], cell, each.implied(cell, values))
        ]

        def explained_by(settled: set[str]) -> list[Cell]:
            for cell, slips in links:
                if cell.id not in settled and slips <= settled:
                    return [cell, *explained_by(settled | {cell.id})]
            return []

        settled = {cell.id for cell in carried}
        following = explained_by(settled)
        while left := [c.id for c in wrong if c.id not in settled and c not in following]:
            settled |= {cell.id for cell in following}
            blamed = max(left, key=lambda id: len(explained_by(settled | {id})))
            settled.add(blamed)
            following += explained_by(settled)
        return following


def _judge(text: str, cell: Cell, key: Fraction) -> Grade:
    return judge(text, key, cell.answer_format, methods=list)


def _is_right(text: str, cell: Cell, key: Fraction | None) -> bool:
    return key is not None and _judge(text, cell, key).verdict is Verdict.CORRECT
