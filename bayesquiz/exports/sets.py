"""A set's problems, drawn afresh. What students were issued is never read."""

from collections.abc import Iterator

from bayesquiz.assignments.drawing import variant_for
from bayesquiz.assignments.models import Assignment, Item
from bayesquiz.exports.pools import Pool
from bayesquiz.jobs.deferring import counted
from problems.questions.base import Question
from problems.questions.statement import Statement

_REPEATS_IN_A_ROW = 20


def items_of(assignment: Assignment) -> list[Item]:
    return [item for item in assignment.items.all() if not item.void]


def pools_of(assignment: Assignment, count: int) -> list[Pool]:
    items = items_of(assignment)
    total = count * len(items)
    progress = counted(range(total), total)
    return [
        Pool(
            item.title,
            (
                question
                for question, _ in zip(_variants(assignment, item, count), progress, strict=False)
            ),
            item.points,
        )
        for item in items
    ]


def _variants(assignment: Assignment, item: Item, count: int) -> Iterator[Question]:
    """Yield different variants: fewer than asked for only if they prove hard to come by."""
    seen: set[str] = set()
    repeats = 0
    while len(seen) < count and repeats < _REPEATS_IN_A_ROW:
        question = variant_for(assignment, item).question
        text = str(Statement.of(question))
        repeats = repeats + 1 if text in seen else 0
        if not repeats:
            seen.add(text)
            yield question
