"""Count trees and probability trees. Their shape depends on the number of branches alone."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from problems.diagrams.counts import NOT_NEEDED, UNKNOWN, CountTable
from problems.messages import gettext
from problems.notation import formatting
from problems.notation.formatting import sentence
from problems.problem import Problem

_NODE_HEIGHT, _LEAF_PITCH, _GROUP_GAP = 42, 48, 10
_AMOUNT_SIZE, _PADDING, _LONGEST_AMOUNT = 15, 6, 15
_DIGIT_WIDTH = 0.7  # of the type size, for bold digits in the widest common font
# The left edge and width of the root, the groups and the leaves, in a picture 360 wide.
_COUNT_COLUMNS = ((1, 84), (103, 118), (241, 118))
_PROBABILITY_COLUMNS = ((2, 0), (18, 118), (156, 118))


class _Box(NamedTuple):
    label: str
    amount: str
    kept: bool = False
    note: str = ""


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
    def amount_size(self) -> int:
        """The largest type in which the amount fits its box."""
        return min(_AMOUNT_SIZE, int((self.width - _PADDING) / (_DIGIT_WIDTH * len(self.amount))))


@dataclass(frozen=True, slots=True)
class Tree:
    height: int
    nodes: list[Node]
    branches: str
    """SVG path data."""
    description: str


def count_tree(table: CountTable) -> Tree:
    groups = [
        (
            _Box(row.label, _fitted(row.total)),
            [
                _Box(table.evidence, _fitted(row.with_evidence), kept=True),
                _Box(table.no_evidence, _fitted(row.without_evidence)),
            ],
        )
        for row in table.rows
    ]
    return _lay_out(_Box(table.cases, table.totals.total), groups, _COUNT_COLUMNS, table.caption)


def _fitted(cell: str) -> str:
    """The table beside the tree keeps the exact figure."""
    return (
        cell if len(cell) <= _LONGEST_AMOUNT else formatting.brief(Fraction(cell.replace(",", "")))
    )


def probability_trees(problem: Problem) -> tuple[Tree, Tree]:
    """Return the tree that starts from the hypotheses, and its reversal."""
    model, words = problem.model, problem.wording
    causes = [sentence(event.label) for event in words.hypotheses]
    results = [sentence(words.evidence.label), sentence(words.no_evidence)]
    cells = [
        (joint, prior - joint) for joint, prior in zip(model.joints, model.priors, strict=True)
    ]

    def group(
        label: str, labels: list[str], joints: tuple[Fraction, ...], kept: list[bool]
    ) -> tuple[_Box, list[_Box]]:
        whole = sum(joints, Fraction(0))
        leaves = [
            _Box(
                name,
                formatting.brief(joint / whole) if whole else NOT_NEEDED,
                keep,
                formatting.brief(joint),
            )
            for name, joint, keep in zip(labels, joints, kept, strict=True)
        ]
        return _Box(label, formatting.brief(whole)), leaves

    forward = [
        group(cause, results, row, [True, False]) for cause, row in zip(causes, cells, strict=True)
    ]
    backward = [
        group(result, causes, column, [index == 0] * len(causes))
        for index, (result, column) in enumerate(
            zip(results, zip(*cells, strict=True), strict=True)
        )
    ]
    start = _Box("", "")
    return (
        _lay_out(start, forward, _PROBABILITY_COLUMNS, gettext("Probabilities, hypotheses first")),
        _lay_out(start, backward, _PROBABILITY_COLUMNS, gettext("Probabilities, evidence first")),
    )


def _lay_out(
    root: _Box,
    groups: list[tuple[_Box, list[_Box]]],
    columns: tuple[tuple[int, int], ...],
    caption: str,
) -> Tree:
    def node(column: int, middle: int, box: _Box) -> Node:
        left, width = columns[column]
        return Node(left, middle - _NODE_HEIGHT // 2, width, *box)

    span = len(groups[0][1]) * _LEAF_PITCH
    height = len(groups) * (span + _GROUP_GAP) - _GROUP_GAP
    start = node(0, height // 2, root)
    nodes, branches = [start] if start.width else [], []
    for index, (box, leaves) in enumerate(groups):
        top = index * (span + _GROUP_GAP)
        group = node(1, top + span // 2, box)
        ends = [
            node(2, top + n * _LEAF_PITCH + _LEAF_PITCH // 2, leaf) for n, leaf in enumerate(leaves)
        ]
        nodes += [group, *ends]
        branches += [_branch(start, group), *(_branch(group, end) for end in ends)]
    splits = (
        gettext("{group}, splitting into {branches}.").format(
            group=_spoken(box), branches="; ".join(map(_spoken, leaves))
        )
        for box, leaves in groups
    )
    return Tree(
        height,
        nodes,
        "".join(branches),
        " ".join([gettext("A tree. {caption}.").format(caption=caption), *splits]),
    )


def _branch(start: Node, end: Node) -> str:
    x1, y1, y2 = start.x + start.width, start.y + _NODE_HEIGHT // 2, end.y + _NODE_HEIGHT // 2
    bend = (x1 + end.x) // 2
    return f"M{x1} {y1}C{bend} {y1} {bend} {y2} {end.x} {y2}"


def _spoken(box: _Box) -> str:
    gaps = {UNKNOWN: gettext("not yet known"), NOT_NEEDED: gettext("not needed")}
    text = gettext("{label}: {amount} (whole path {path})") if box.note else "{label}: {amount}"
    return text.format(label=box.label, amount=gaps.get(box.amount, box.amount), path=box.note)
