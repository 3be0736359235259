"""The log of changes: its lines as a teacher reads them, and taking a person out of them."""

import re
from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.utils.translation import gettext, gettext_noop

from bayesquiz.accounts.models import User
from bayesquiz.assignments import changes
from bayesquiz.assignments.descriptions import Code, Description, describe, members_named
from bayesquiz.assignments.effects import Edit, edited
from bayesquiz.assignments.models import Assignment, Change
from bayesquiz.courses.models import Course, Member

FORMER_STAFF = gettext_noop("A former member of staff")
"""Stands in for whoever made a change or entered a paper. No real username has a space."""


class Line(NamedTuple):
    change: Change
    description: str
    by: str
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
    members = members_named(course, [Description.of(change) for change in log])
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
        words = describe(Description.of(change), course, members)
        found.append(
            Line(
                change, words, _author(change), course.when(change.at), people, undone, bool(edits)
            )
        )
    return found


def _author(change: Change) -> str:
    return gettext(FORMER_STAFF) if change.by.username == FORMER_STAFF else change.by.username


def record(
    assignment: Assignment, by: User, now: datetime, description: Description, scores_changed: int
) -> None:
    """Log a change to the work itself, which is corrected where it was made and not by an undo."""
    assignment.changes.create(
        course_id=assignment.course_id,
        by=by,
        at=now,
        **description._asdict(),
        edits=[],
        scores_changed=scores_changed,
    )


def rows_of(member: Member) -> set[tuple[str, int]]:
    """Return the member's rows, as a line's edits name them."""
    rows = (
        member,
        *member.participations.all(),
        *member.extension_set.all(),
        *member.adjustments.all(),
    )
    return {(type(row).__name__, row.pk) for row in rows}


def forget(member: Member) -> None:
    """Take the member out of their course's log. What is left of each line can still be undone."""
    theirs = rows_of(member)
    for change in Change.objects.filter(course=member.course_id):
        edits = [edit for edit in change.edits if (edit[0], edit[1]) not in theirs]
        description = _without(member, Description.of(change))
        if (edits, description) != (change.edits, Description.of(change)):
            Change.objects.filter(pk=change.pk).update(edits=edits, **description._asdict())


def _without(member: Member, description: Description) -> Description:
    arguments = dict(description.arguments)
    if "reason" in arguments:
        if member.pk in arguments["members"]:
            return Description(Code.SCORE_OF_ERASED)
        # The reason for somebody else's score may mention them.
        name = re.compile(rf"(?<!\w){re.escape(member.name)}(?!\w)", re.IGNORECASE)
        arguments["reason"] = [part for piece in arguments["reason"] for part in name.split(piece)]
    if "members" in arguments:
        arguments["members"] = [None if pk == member.pk else pk for pk in arguments["members"]]
    return description._replace(arguments=arguments)
