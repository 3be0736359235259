"""The table of cells whose probabilities are the unknowns, and events as sums of those cells.

A large table is kept as overlapping small ones that agree where they meet (a junction tree).
Any such set extends to a whole table, so nothing is assumed by this, and nothing is lost.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from problems.model import TooLargeError, limits
from problems.model.draws import Draws
from problems.model.events import Formula, Outcome, assign
from problems.model.limits import spend
from problems.model.linear import CONSTANT, ONE, Linear
from problems.notation import formatting

PER_HEAD = 0
"""The unknown 1 / N(all), by which head counts are linear too. The cells come after it."""

_KEPT_WHOLE = 16


@dataclass(frozen=True, slots=True)
class Block:
    variables: tuple[str, ...]
    cells: dict[int, tuple[Outcome, ...]]

    def grouped(self, variables: Sequence[str]) -> dict[tuple[Outcome, ...], list[int]]:
        """Return the cells that have each combination of these variables' outcomes."""
        spend(len(self.cells) * (1 + len(variables) // 4))
        columns = [self.variables.index(name) for name in variables]
        groups: dict[tuple[Outcome, ...], list[int]] = {}
        for unknown, cell in self.cells.items():
            groups.setdefault(tuple([cell[column] for column in columns]), []).append(unknown)
        return groups


class Cells:
    def __init__(
        self, draws: Draws, tabled: Sequence[str], scopes: Iterable[frozenset[str]]
    ) -> None:
        """Each scope is a set of variables that must share a block."""
        self.draws, self.tabled = draws, frozenset(tabled)
        outcomes = draws.names.outcomes
        sizes = {name: len(outcomes[name]) for name in tabled}
        groups = [set(tabled)] if prod(sizes.values()) <= _KEPT_WHOLE else _cliques(sizes, scopes)
        counts = [prod(sizes[name] for name in group) for group in groups]
        if max(counts) > limits.MAX_CELLS:
            raise TooLargeError(limits.too_many_cells(limit=formatting.whole(limits.MAX_CELLS)))
        spend(sum(counts))
        self.blocks: list[Block] = []
        first = PER_HEAD + 1
        for group, count in zip(groups, counts, strict=True):
            variables = tuple(name for name in tabled if name in group)
            cells = product(*[outcomes[name] for name in variables])
            self.blocks.append(Block(variables, dict(enumerate(cells, first))))
            first += count
        self._joints: dict[Formula, dict[Any, Linear]] = {}

    def block_with(self, variables: Iterable[str]) -> Block | None:
        needed = set(variables)
        spend(len(self.blocks))
        return next((block for block in self.blocks if needed.issubset(block.variables)), None)

    def agreements(self) -> Iterator[Linear]:
        """Yield the equations that make the blocks one table, which comes to 1."""
        yield dict.fromkeys(self.blocks[0].cells, ONE) | {CONSTANT: -ONE}
        for index, block in enumerate(self.blocks[1:], 1):
            before = max(
                self.blocks[:index], key=lambda b: len({*b.variables} & {*block.variables})
            )
            shared = [name for name in block.variables if name in before.variables]
            spend(index)
            theirs = before.grouped(shared)
            for key, ours in block.grouped(shared).items():
                yield dict.fromkeys(ours, ONE) | dict.fromkeys(theirs[key], -ONE)

    def draw_equations(self, name: str, unaffected: Sequence[str]) -> Iterator[Linear]:
        """Yield what a tabled variable's draw says: its chances, whatever those others are."""
        block = self.block_with([name, *unaffected])
        assert block
        column = block.variables.index(name)
        for key, unknowns in block.grouped(unaffected).items():
            if chances := self.draws.chances(name, dict(zip(unaffected, key, strict=True))):
                parts: dict[Outcome, list[int]] = {}
                for unknown in unknowns:
                    parts.setdefault(block.cells[unknown][column], []).append(unknown)
                # Each outcome is set against the likeliest, which keeps the equations short.
                likeliest = max(chances, key=chances.__getitem__)
                for outcome, cells in parts.items():
                    if outcome != likeliest:
                        ratio = chances.get(outcome, 0) / chances[likeliest]
                        against = dict.fromkeys(parts[likeliest] if ratio else (), -ratio)
                        yield dict.fromkeys(cells, ONE) | against

    def joint(self, formula: Formula) -> Mapping[Any, Linear]:
        """Return the probability of each value of the formula, in terms of the cells."""
        if formula not in self._joints:
            self._joints[formula] = self._joint(formula)
        return self._joints[formula]

    def _joint(self, formula: Formula) -> dict[Any, Linear]:
        plan = self.draws.plan(formula, self.tabled)
        block = self.block_with(plan.roots)
        assert block
        groups = {(formula, *plan.rules): list(block.cells)}
        for name in plan.roots:
            column = block.variables.index(name)
            spend(len(block.cells) // 4)
            following: dict[tuple[Formula, ...], list[int]] = {}
            seen: dict[Outcome, Any] = {}
            for state, unknowns in groups.items():
                split: dict[Outcome, list[int]] = {}
                for unknown in unknowns:
                    split.setdefault(block.cells[unknown][column], []).append(unknown)
                spend(len(split) * (2 + len(state)))
                for outcome, part in split.items():
                    values, memory = {name: outcome}, seen.setdefault(outcome, {})
                    after = tuple([assign(each, values, memory) for each in state])
                    following.setdefault(after, []).extend(part)
            groups = following
        forms: dict[Any, Linear] = {}
        for (left, *rules), unknowns in groups.items():
            chances: dict[Any, Fraction] = (
                self.draws.distribution(plan, left, tuple(rules)) if plan.order else {left: ONE}
            )
            spend(len(chances) * (1 + len(unknowns) // 8))
            for value, chance in chances.items():
                forms.setdefault(value, {}).update(dict.fromkeys(unknowns, chance))
        return forms


def _cliques(sizes: Mapping[str, int], scopes: Iterable[frozenset[str]]) -> list[set[str]]:
    """Return blocks that cover the scopes, each meeting those before it within just one."""
    near = {name: {name} for name in sizes}
    for scope in scopes:
        spend(len(scope) ** 2 // 10)
        for name in scope:
            near[name] |= scope
    eliminated = []
    while near:
        spend(sum(map(len, near.values())) // 4)
        name = min(near, key=lambda each: prod(sizes[other] for other in near[each]))
        eliminated.append(clique := near.pop(name))
        for other in clique - {name}:
            near[other] = (near[other] | clique) - {name}
    blocks: list[set[str]] = []
    for clique in reversed(eliminated):
        if smaller := next((block for block in blocks if block <= clique), None):
            smaller |= clique
        else:
            blocks.append(set(clique))
    return blocks
