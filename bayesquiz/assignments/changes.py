"""The one path for whatever can change a mark: it is previewed, logged, and can be undone."""

from collections import defaultdict
from collections.abc import Callable, Collection
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils.translation import gettext as _

from bayesquiz.accounts.models import User
from bayesquiz.assignments import effects, syncing
from bayesquiz.assignments.descriptions import Description
from bayesquiz.assignments.effects import Edit, Effect, Tally
from bayesquiz.assignments.models import (
    Adjustment,
    Assignment,
    Change,
    Extension,
    Item,
    Participation,
)
from bayesquiz.common import locks
from bayesquiz.courses.models import Course, Member
from bayesquiz.jobs.queue import enqueue_once

_MODELS: dict[str, type[models.Model]] = {
    model.__name__: model
    for model in (Adjustment, Assignment, Course, Extension, Item, Member, Participation)
}
_IN_CASE_CUT_OFF = timedelta(minutes=2)


class Proposal(NamedTuple):
    description: Description
    edits: Callable[[], list[Edit]]
    """Reads what it needs and stores nothing. It is called again when the change is made."""
    aimed_at: Collection[Member] = ()
    """The preview names any of these for whom nothing would change."""


class Preview(NamedTuple):
    edits: list[Edit]
    effects: list[Effect]


def _differing(proposal: Proposal) -> list[Edit]:
    """Raise ValidationError if the result would break a rule."""
    found = []
    for target, values in proposal.edits():
        is_shared = target.pk and isinstance(target, Assignment | Course | Item)
        row = type(target)._default_manager.get(pk=target.pk) if is_shared else target
        if changed := {name: new for name, new in values.items() if new != getattr(row, name)}:
            effects.edited(row, changed).clean()
            found.append((row, changed))
    return found


def preview(
    course: Course, assignment: Assignment | None, proposal: Proposal, now: datetime
) -> Preview:
    """With no `assignment`, the change is to the course or its people."""
    syncing.hand_in(syncing.drafts_in(course.assignments.all()), now)
    edits = _differing(proposal)
    found = (effects.effect_of(r, now) for r in effects.revisions(course, assignment, edits))
    return Preview(edits, [effect for effect in found if effect])


def apply(
    course: Course, assignment: Assignment | None, proposal: Proposal, by: User, now: datetime
) -> bool:
    """Return whether anything changed.

    The edits and their log line are one short transaction. Scores and attempts follow in others.
    """
    syncing.hand_in(syncing.drafts_in(course.assignments.all()), now)
    tallies = [Tally(r) for r in effects.revisions(course, assignment, _differing(proposal))]
    with transaction.atomic():
        locks.change_course(course.pk)
        if not (edits := _differing(proposal)):
            return False
        revisions = list(effects.revisions(course, assignment, edits))
        line = course.changes.create(
            assignment=assignment,
            by=by,
            at=now,
            **proposal.description._asdict(),
            edits=_store(edits),
        )
        _mark_stale(revisions)
        enqueue_once(syncing.catch_up, course.pk, at=now + _IN_CASE_CUT_OFF)
    syncing.catch_up.call(course.pk)
    syncing.hand_in(syncing.drafts_in(course.assignments.all()), now)  # it may have closed some
    count = sum(tally.scores_changed(now) for tally in tallies)
    Change.objects.filter(pk=line.pk).update(scores_changed=count)
    return True


def _mark_stale(revisions: list[effects.Revision]) -> None:
    sets_touching = defaultdict(list)
    for before, _after, members in revisions:
        everyone = len(members) == len(before.members)
        sets_touching[None if everyone else frozenset(members)].append(before.assignment)
    for some, sets in sets_touching.items():
        touched = Participation.objects.filter(assignment__in=sets)
        (touched if some is None else touched.filter(member__in=some)).update(stale=True)


def _store(edits: list[Edit]) -> list[list[Any]]:
    """Make the edits, and return them as the log keeps them."""
    for row, _values in edits:
        if row.pk is None:
            row.save()  # one by one, as older SQLite gives no ids back from `bulk_create`
        if isinstance(row, Adjustment):  # the score that it gives needs somewhere to go
            Participation.objects.get_or_create(assignment=row.assignment, member=row.member)
    alike = defaultdict(list)
    for row, values in edits:
        alike[type(row), tuple(values.items())].append(row.pk)
    for (model, columns), ids in alike.items():
        model._default_manager.filter(pk__in=ids).update(**dict(columns))
    return [
        [type(row).__name__, row.pk, name, getattr(row, name), value]
        for row, values in edits
        for name, value in values.items()
    ]


def rows_in(log: Collection[Change]) -> dict[tuple[str, int], models.Model]:
    """Return the rows that these lines edited, as they are now."""
    ids = defaultdict(set)
    for change in log:
        for model, pk, *_rest in change.edits:
            ids[model].add(pk)
    return {
        (model, pk): row
        for model in ids
        for pk, row in _MODELS[model]._default_manager.in_bulk(ids[model]).items()
    }


def reversal(change: Change, rows: dict[tuple[str, int], models.Model]) -> list[Edit]:
    """Return the edits that would undo the change: none, if it has been undone."""
    found: dict[models.Model, dict[str, Any]] = defaultdict(dict)
    for model, pk, name, old, new in change.edits:
        if (row := rows.get((model, pk))) is None:
            continue
        read = _MODELS[model]._meta.get_field(name).to_python  # type: ignore[union-attr]
        if _same(getattr(row, name), read(old)):
            continue
        # A student may have started the clock that they were given, and that is no obstacle.
        if name != "started_at" and not _same(getattr(row, name), read(new)):
            raise ValidationError(_("The same thing has been changed since. Undo that first."))
        found[row][name] = read(old)
    return list(found.items())


def _same(stored: object, logged: object) -> bool:
    if isinstance(stored, datetime):  # the log keeps milliseconds
        stored = stored.replace(microsecond=stored.microsecond // 1000 * 1000)
    return stored == logged


def undoing(change: Change) -> Proposal:
    description = Description.of(change)._replace(undos=change.undos + 1)
    return Proposal(description, lambda: reversal(change, rows_in([change])))
