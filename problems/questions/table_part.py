"""A two-way table to fill in, with its totals, in probabilities or in head counts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import chain

from problems.messages import gettext as _
from problems.model.solving import Model
from problems.notation.parse import AnswerFormat
from problems.notation.terms import And, HeadCount, Probability, Term
from problems.questions.blanks import Blanks, Cell, Row
from problems.questions.cells_part import CellsPart, Sum
from problems.questions.part import Values, model_of
from problems.questions.quantities import as_probability, is_stated


class TablePart(CellsPart):
    kind = "table"

    @cached_property
    def model(self) -> Model:
        total = [f"N(all) = {self.text.total}"] if self.text.total else []
        return model_of((*self.text.given, *total))

    def lay_out(self, *axes: Sequence[Term]) -> Blanks:
        down, across = axes
        rows = [
            Row(
                _("Total") if row is None else self.heading(row),
                tuple(
                    self._at(f"cell-{i}-{j}", row, column)
                    for j, column in enumerate([*across, None])
                ),
            )
            for i, row in enumerate([*down, None])
        ]
        cells = tuple(chain(*(row.cells for row in rows)))
        columns = (*map(self.heading, across), _("Total"))
        return Blanks("table", cells, columns=columns, rows=tuple(rows))

    def _at(self, id: str, row: Term | None, column: Term | None) -> Cell:
        event = And((row, column)) if row and column else row or column
        if self.model.population is not None:
            cell = self.cell(id, HeadCount(event))
            if event:
                return cell
            shown = cell.key if is_stated(self.model, HeadCount(None)) else cell.shown
            return replace(cell, label=_("Total"), shown=shown)
        if event:
            return self.cell(id, Probability(event))
        return Cell(id, _("Total"), AnswerFormat.PROBABILITY, Fraction(1), "1")

    def leaves(self, own: Values) -> Values:
        inner = self._terms([cell for row in self.blanks.rows[:-1] for cell in row.cells[:-1]])
        true = self.as_shared({term: cell.value for term, cell in inner.items()})
        total = sum(true.values())
        return {
            chance.event: own.get(term, value) / total
            for term, value in true.items()
            if value and (chance := as_probability(term))
        }

    def sums(self) -> Iterator[Sum]:
        rows = [row.cells for row in self.blanks.rows]
        for *cells, total in (*rows, *zip(*rows, strict=True)):
            yield Sum(cells, total)

    def as_shared(self, values: Values) -> Values:
        """The other parts know nothing of a total that is this table's alone."""
        if not (total := self.text.total):
            return values
        return {as_probability(term) or term: value / total for term, value in values.items()}
