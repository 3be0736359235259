"""A set's problems, drawn afresh. What students were issued is never read."""

import random
from collections.abc import Iterator

from bayesquiz.assignments.drawing import scenario_of, variant_for
from bayesquiz.assignments.models import Assignment, Item, problems_of
from bayesquiz.exports.pools import Part, Pool
from bayesquiz.jobs.deferring import counted
from problems.exercise import KIND
from problems.languages import language, speaking
from problems.questions.base import Question
from problems.questions.statement import Statement

_REPEATS_IN_A_ROW = 20


def problems_to_export(assignment: Assignment) -> list[list[Item]]:
    counting = ([i for i in parts if not i.void] for parts in problems_of(assignment.items.all()))
    return list(filter(None, counting))


def pools_of(assignment: Assignment, count: int) -> list[Pool]:
    """The variants are drawn as they are read."""
    problems = problems_to_export(assignment)
    total = count * len(problems)
    progress = counted(range(total), total)
    return [
        Pool(
            items[0].told_title,
            (
                question
                for question, _ in zip(
                    _variants(assignment, items[0], count), progress, strict=False
                )
            ),
            items[0].points,
            [] if assignment.is_mastery else _parts(items),
        )
        for items in problems
    ]


def _parts(items: list[Item]) -> list[Part]:
    scenario = scenario_of(items[0])
    if scenario.kind != KIND:
        return []
    outline = ((item, scenario.outline[item.part or 0]) for item in items)
    return [Part(item.part or 0, o.letter, o.part_kind, item.points) for item, o in outline]


def _variants(assignment: Assignment, item: Item, count: int) -> Iterator[Question]:
    """Yield different variants: fewer than asked for only if they prove hard to come by."""
    seen: set[str] = set()
    repeats, spoken = 0, language() if assignment.is_mastery else scenario_of(item).language
    while len(seen) < count and repeats < _REPEATS_IN_A_ROW:
        with speaking(spoken):
            parts = variant_for(assignment, item).question.parts
            text = "".join(str(Statement.of(part)) for part in parts)
        if assignment.is_mastery:  # a skill's pool holds questions that have one answer each
            parts = [part for part in parts if not (part.blanks or part.needs_marking)]
        repeats = repeats + 1 if text in seen or not parts else 0
        if not repeats:
            seen.add(text)
            yield random.choice(parts) if assignment.is_mastery else parts[0]
