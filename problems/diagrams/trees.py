"""Count trees and probability trees. Their shape depends on the number of branches alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from problems.diagrams.counts import NOT_NEEDED, UNKNOWN, CountTable
from problems.messages import gettext
from problems.notation import formatting, lists
from problems.notation.conventions import BAR
from problems.notation.formatting import sentence
from problems.numerals import marks
from problems.problem import Problem

_NODE_HEIGHT, _LEAF_PITCH, _GROUP_GAP = 42, 48, 10
_AMOUNT_SIZE, _PADDING, _LONGEST_AMOUNT = 15, 6, 15
_LONGEST_NOTE = 9
_DIGIT_WIDTH = 0.7  # of the type size, for bold digits in the widest common font
# The left edge and width of the root, the groups and the leaves, in a picture 360 wide.
_COUNT_COLUMNS = ((1, 84), (103, 118), (241, 118))
_PROBABILITY_COLUMNS = {
    2: ((2, 0), (18, 118), (156, 118)),
    3: ((2, 0), (12, 86), (110, 86), (208, 86)),
}
_LABEL_SIZE, _LETTER_WIDTH = 12, 0.54


class Box(NamedTuple):
    label: str
    amount: str
    kept: bool = False
    note: str = ""
    branches: Sequence["Box"] = ()


@dataclass(frozen=True, slots=True)
class Node:
    x: int
    y: int
    width: int
    label: str
    amount: str
    kept: bool
    """Whether these cases show the evidence."""
    note: str

    @property
    def centre(self) -> int:
        return self.x + self.width // 2

    @property
    def note_at(self) -> int:
        return self.x + self.width + _PADDING

    @property
    def squeezed_to(self) -> int | None:
        """The width into which a label that is too long for its box must go."""
        room = self.width - _PADDING
        return (
            room if _LETTER_WIDTH * _LABEL_SIZE * len(self.label.replace(BAR, "")) > room else None
        )

    @property
    def amount_size(self) -> int:
        """The largest type in which the amount fits its box."""
        return min(_AMOUNT_SIZE, int((self.width - _PADDING) / (_DIGIT_WIDTH * len(self.amount))))


Point = tuple[int, int]
Curve = tuple[Point, Point, Point, Point]
"""A cubic Bézier curve: its start, its two control points and its end."""


@dataclass(frozen=True, slots=True)
class Tree:
    height: int
    nodes: list[Node]
    curves: list[Curve]
    description: str

    @property
    def branches(self) -> str:
        """SVG path data."""
        return "".join("M{} {}C{} {} {} {} {} {}".format(*chain(*curve)) for curve in self.curves)


def count_tree(table: CountTable) -> Tree:
    if table.branches:
        return _tree_of_paths(table)
    groups = [
        Box(
            row.label,
            _fitted(row.total),
            branches=[
                Box(table.evidence, _fitted(row.with_evidence), kept=True),
                Box(table.no_evidence, _fitted(row.without_evidence)),
            ],
        )
        for row in table.rows
    ]
    root = Box(table.cases, table.totals.total, branches=groups)
    return _lay_out(root, _COUNT_COLUMNS, table.caption)


def _tree_of_paths(table: CountTable) -> Tree:
    """Each box has its branch's probability, and beside each leaf is that of its whole path."""

    def leaf(label: str, branch: str, path: str, kept: bool = False) -> Box:
        return Box(label, _fitted(branch), kept, _fitted(path, _LONGEST_NOTE))

    groups = [
        Box(
            row.label,
            _fitted(row.total),
            branches=[
                leaf(table.evidence, seen, row.with_evidence, kept=True),
                leaf(table.no_evidence, unseen, row.without_evidence),
            ],
        )
        for row, (seen, unseen) in zip(table.rows, table.branches, strict=True)
    ]
    return branching(groups, table.caption)


def _fitted(cell: str, room: int = _LONGEST_AMOUNT) -> str:
    """The table beside the tree keeps the exact figure."""
    return cell if len(cell) <= room else formatting.brief(_value_of(cell))


def probability_trees(problem: Problem) -> tuple[Tree, Tree]:
    """Return the tree that starts from the hypotheses, and its reversal."""
    model, words = problem.model, problem.wording
    causes = [sentence(event.label) for event in words.hypotheses]
    results = [sentence(words.evidence.label), sentence(words.no_evidence)]
    cells = [
        (joint, prior - joint) for joint, prior in zip(model.joints, model.priors, strict=True)
    ]

    def group(label: str, labels: list[str], joints: tuple[Fraction, ...], kept: list[bool]) -> Box:
        whole = sum(joints, Fraction(0))
        leaves = [
            Box(
                name,
                formatting.brief(joint / whole) if whole else NOT_NEEDED,
                keep,
                formatting.brief(joint),
            )
            for name, joint, keep in zip(labels, joints, kept, strict=True)
        ]
        return Box(label, formatting.brief(whole), branches=leaves)

    forward = [
        group(cause, results, row, [True, False]) for cause, row in zip(causes, cells, strict=True)
    ]
    backward = [
        group(result, causes, column, [index == 0] * len(causes))
        for index, (result, column) in enumerate(
            zip(results, zip(*cells, strict=True), strict=True)
        )
    ]
    return (
        branching(forward, gettext("Probabilities, hypotheses first")),
        branching(backward, gettext("Probabilities, evidence first")),
    )


def branching(first_stage: Sequence[Box], caption: str) -> Tree:
    """Lay out a probability tree of two or three stages."""
    deep = any(second.branches for first in first_stage for second in first.branches)
    return _lay_out(Box("", "", branches=first_stage), _PROBABILITY_COLUMNS[2 + deep], caption)


def _lay_out(root: Box, columns: Sequence[tuple[int, int]], caption: str) -> Tree:
    nodes: list[Node] = []
    curves: list[Curve] = []
    spoken = [gettext("A tree. {caption}.").format(caption=caption)]

    def gap(box: Box) -> int:
        return _GROUP_GAP if any(branch.branches for branch in box.branches) else 0

    def height(box: Box) -> int:
        return sum(height(branch) + gap(box) for branch in box.branches) - gap(box) or _LEAF_PITCH

    def place(box: Box, stage: int, top: int, parent: Node | None) -> None:
        left, width = columns[stage]
        y = top + height(box) // 2 - _NODE_HEIGHT // 2
        node = Node(left, y, width, box.label, box.amount, box.kept, box.note)
        if width:
            nodes.append(node)
        if parent:
            curves.append(_branch(parent, node))
        if parent and box.branches:
            spoken.append(
                gettext("{group}, splitting into {branches}.").format(
                    group=_spoken(box), branches=lists.with_semicolons(map(_spoken, box.branches))
                )
            )
        for branch in box.branches:
            place(branch, stage + 1, top, node)
            top += height(branch) + gap(box)

    place(root, 0, 0, None)
    return Tree(height(root), nodes, curves, " ".join(spoken))


def _branch(start: Node, end: Node) -> Curve:
    x1, y1, y2 = start.x + start.width, start.y + _NODE_HEIGHT // 2, end.y + _NODE_HEIGHT // 2
    bend = (x1 + end.x) // 2
    return (x1, y1), (bend, y1), (bend, y2), (end.x, y2)


def _spoken(box: Box) -> str:
    gaps = {UNKNOWN: gettext("not yet known"), NOT_NEEDED: gettext("not needed")}
    text = gettext("{label}: {amount} (whole path {path})") if box.note else "{label}: {amount}"
    return text.format(label=box.label, amount=gaps.get(box.amount, box.amount), path=box.note)


def _value_of(cell: str) -> Fraction:
    return Fraction(cell.replace(marks().thousands, "").replace(marks().decimal, "."))
