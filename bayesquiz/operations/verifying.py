"""Rebuild every stored summary and score from the submissions, and compare."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from django.db import connection, transaction
from django.db.models import Model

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

_BATCH = 2000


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


def verify() -> Report:
    """Mastery is worked out from the attempts' summaries on each use, so these cover it."""
    report = Report()
    with one_instant(connection):
        report.check(_states_outside_sets())
        for assignment in Assignment.objects.select_related("course").prefetch_related("items"):
            states = load_states(ItemAttempt.objects.filter(participation__assignment=assignment))
            report.check(s for own in states.values() for tries in own.values() for s in tries)
            report.differences += _score_differences(assignment, states)
    return report


def _states_outside_sets() -> Iterator[AttemptState]:
    attempts, last = Attempt.objects.filter(item_attempt=None).defer("snapshot").order_by("pk"), 0
    while batch := list(attempts.filter(pk__gt=last)[:_BATCH]):
        submissions, last = defaultdict(list), batch[-1].pk
        for submission in Submission.objects.filter(attempt__in=batch).order_by("pk"):
            submissions[submission.attempt_id].append(submission)
        yield from (AttemptState(attempt, submissions[attempt.pk]) for attempt in batch)


def _differences(row: Model, rebuilt: dict[str, Any]) -> Iterator[Difference]:
    for name, value in rebuilt.items():
        if getattr(row, name) != value:
            yield Difference(type(row), row.pk, name, getattr(row, name), value)


def _score_differences(
    assignment: Assignment, states: dict[int, AttemptStates]
) -> Iterator[Difference]:
    schedule, items = Schedule(assignment), assignment.items.all()
    adjusted = adjustments_in(assignment)
    # A stale one is known to be behind: a change is still on its way to it.
    for participation in assignment.participations.filter(stale=False).select_related("member"):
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
