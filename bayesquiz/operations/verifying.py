"""Rebuild every stored summary and score from the submissions, and compare."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.db.models import Model, QuerySet

from bayesquiz.assignments.models import Adjustments, Assignment, Item, ItemAttempt, Participation
from bayesquiz.assignments.syncing import (
    AttemptStates,
    adjustments_in,
    adjustments_of,
    copies,
    load_states,
    lock_participation,
    states_of,
)
from bayesquiz.assignments.windows import Schedule
from bayesquiz.attempts.models import Attempt, Submission
from bayesquiz.attempts.state import AttemptState
from bayesquiz.operations.tables import one_instant

_ATTEMPTS_A_BATCH, _PARTICIPATIONS_A_BATCH = 2000, 250


class Difference(NamedTuple):
    table: type[Model]
    id: int
    field: str
    stored: Any
    rebuilt: Any


@dataclass
class Report:
    attempts: int = 0
    submissions: int = 0
    differences: list[Difference] = field(default_factory=list)

    def check(self, states: Iterable[AttemptState]) -> None:
        for state in states:
            self.attempts += 1
            self.submissions += len(state.submissions)
            self.differences += _differences(state.attempt, state.summary)


Batch = tuple[int | None, int, int]
"""A set with its first and last participation, or else the first and last attempt outside sets."""


def verify() -> Report:
    return total(map(check, batches()))


def batches() -> list[Batch]:
    """Divide the site into pieces that can be checked in any order, and by any process."""
    found: list[Batch] = [(None, *span) for span in _spans(_outside_sets(), _ATTEMPTS_A_BATCH)]
    for assignment in Assignment.objects.only("pk"):
        spans = _spans(assignment.participations.all(), _PARTICIPATIONS_A_BATCH)
        found += ((assignment.pk, *span) for span in spans)
    return found


def _spans(rows: QuerySet[Any], size: int) -> Iterator[tuple[int, int]]:
    ids = iter(rows.order_by("pk").values_list("pk", flat=True))
    while some := list(islice(ids, size)):
        yield some[0], some[-1]


def check(batch: Batch) -> Report:
    """Mastery is worked out from the attempts' summaries on each use, so these cover it."""
    report, (assignment_id, *span) = Report(), batch
    with one_instant(connection):
        if assignment_id is None:
            report.check(_states(_outside_sets().filter(pk__range=span)))
        elif assignment := Assignment.objects.filter(pk=assignment_id).first():
            participations = assignment.participations.filter(pk__range=span)
            states = load_states(ItemAttempt.objects.filter(participation__in=participations))
            report.check(s for own in states.values() for tries in own.values() for s in tries)
            report.differences += _score_differences(assignment, participations, states)
    return report


def total(reports: Iterable[Report]) -> Report:
    whole = Report()
    for report in reports:
        whole.attempts += report.attempts
        whole.submissions += report.submissions
        whole.differences += report.differences
    return whole


def _outside_sets() -> QuerySet[Attempt]:
    return Attempt.objects.filter(item_attempt=None)


def _states(attempts: QuerySet[Attempt]) -> Iterator[AttemptState]:
    submissions = defaultdict(list)
    for submission in Submission.objects.filter(attempt__in=attempts).order_by("pk"):
        submissions[submission.attempt_id].append(submission)
    for attempt in attempts.defer("snapshot", "steps").order_by("pk"):
        yield AttemptState(attempt, submissions[attempt.pk])


def _differences(row: Model, rebuilt: dict[str, Any]) -> Iterator[Difference]:
    for name, value in rebuilt.items():
        if getattr(row, name) != value:
            yield Difference(type(row), row.pk, name, getattr(row, name), value)


def _score_differences(
    assignment: Assignment,
    participations: QuerySet[Participation],
    states: dict[int, AttemptStates],
) -> Iterator[Difference]:
    schedule, items = Schedule(assignment), assignment.items.all()
    adjusted = adjustments_in(assignment)
    # A stale one is known to be behind: a change is still on its way to it.
    for participation in participations.filter(stale=False).select_related("member"):
        own, adjustments = states[participation.pk], adjusted[participation.member_id]
        if own or adjustments or participation.started_at:
            rebuilt = _rebuilt(participation, schedule, items, own, adjustments)
            yield from _differences(participation, rebuilt)


def _rebuilt(
    stored: Participation,
    schedule: Schedule,
    items: Collection[Item],
    states: AttemptStates,
    adjustments: Adjustments,
) -> dict[str, Any]:
    participation = copy(stored)
    participation.due_at = schedule.window(participation.member).due
    return {"due_at": participation.due_at} | copies(participation, items, states, adjustments)


def repair(differences: list[Difference]) -> None:
    """Each row is rebuilt again under its lock, since a student may have answered meanwhile."""
    for table, id in dict.fromkeys((found.table, found.id) for found in differences):
        with transaction.atomic():
            if table is Attempt:
                attempt = Attempt.objects.select_for_update().get(pk=id)
                summary = AttemptState(attempt, attempt.submissions.order_by("pk")).summary
                Attempt.objects.filter(pk=id).update(**summary)
            else:
                participation = Participation.objects.get(pk=id)
                lock_participation(participation.assignment, participation.member)
                participation = Participation.objects.get(pk=id)
                schedule, items = (
                    Schedule(participation.assignment),
                    participation.assignment.items.all(),
                )
                states, adjustments = states_of(participation), adjustments_of(participation)
                rebuilt = _rebuilt(participation, schedule, items, states, adjustments)
                Participation.objects.filter(pk=id).update(**rebuilt)
