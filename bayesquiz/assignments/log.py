"""The log of changes, as a teacher reads it."""

from collections.abc import Iterable
from typing import NamedTuple

from django.core.exceptions import ValidationError

from bayesquiz.assignments import changes
from bayesquiz.assignments.effects import Edit, edited
from bayesquiz.assignments.models import Change
from bayesquiz.courses.models import Course, Member


class Line(NamedTuple):
    change: Change
    when: str
    people: list[str]
    """Named from their rows, so that the log holds no name to erase."""
    undone: bool
    can_undo: bool


def people_in(course: Course, edits: Iterable[Edit]) -> list[str]:
    return sorted(course.label(row) for row, _ in edits if isinstance(row, Member))


def lines(course: Course, log: Iterable[Change]) -> list[Line]:
    log = list(log)
    rows, found = changes.rows_in(log), []
    for change in log:
        own = {rows[model, pk] for model, pk, *_ in change.edits if (model, pk) in rows}
        try:
            edits = changes.reversal(change, rows)
            for row, values in edits:
                edited(row, values).clean()
            undone = bool(own) and not edits
        except ValidationError:
            edits, undone = [], False
        people = people_in(course, ((row, {}) for row in own))
        found.append(Line(change, course.when(change.at), people, undone, bool(edits)))
    return found
