"""A tree to fill in. Each branch holds its probability, given the branches that lead to it."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from problems.exercise import PrintedBranch
from problems.notation.terms import And, Probability, Term
from problems.questions.blanks import Blanks, Branch
from problems.questions.cells_part import CellsPart, Sum
from problems.questions.part import Values


class TreePart(CellsPart):
    kind = "tree"

    def lay_out(self, *axes: Sequence[Term]) -> Blanks:
        branches = self._branches("branch", (), axes)
        return Blanks("tree", tuple(branch.cell for branch in _all(branches)), branches)

    def _branches(
        self, id: str, path: tuple[Term, ...], stages: Sequence[Sequence[Term]]
    ) -> tuple[Branch, ...]:
        """Branches that cannot happen are left out."""
        given = And(path) if len(path) > 1 else path[0] if path else None
        branches = []
        for index, case in enumerate(stages[0] if stages else ()):
            cell = self.cell(f"{id}-{index}", Probability(case, given))
            if cell.value:
                onward = self._branches(cell.id, (*path, case), stages[1:])
                branches.append(Branch(self.heading(case), cell, onward))
        return tuple(branches)

    def printed(self) -> tuple[PrintedBranch, ...]:
        """Return the tree with every figure filled in."""

        def filled(branch: Branch) -> PrintedBranch:
            figure = self.figure(branch.cell.value)
            return PrintedBranch(branch.label, figure, tuple(map(filled, branch.branches)))

        return tuple(map(filled, self.blanks.branches))

    def leaves(self, own: Values) -> Values:
        def ends(branches: Sequence[Branch], so_far: Fraction) -> Iterator[tuple[Term, Fraction]]:
            for _label, cell, onward in branches:
                if isinstance(term := cell.term, Probability):
                    chance = so_far * own.get(term, cell.value)
                    path = term.event if term.given is None else And((term.given, term.event))
                    yield from ends(onward, chance) if onward else [(path, chance)]

        return dict(ends(self.blanks.branches, Fraction(1)))

    def sums(self) -> Iterator[Sum]:
        first = self.blanks.branches
        for fork in filter(None, [first, *(branch.branches for branch in _all(first))]):
            yield Sum([branch.cell for branch in fork])


def _all(branches: Sequence[Branch]) -> Iterator[Branch]:
    for branch in branches:
        yield branch
        yield from _all(branch.branches)
