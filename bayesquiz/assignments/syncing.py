"""Keep attempts' policies and stored scores in step with a set, its people and their answers."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from datetime import datetime
from itertools import chain
from typing import Any

from django.db import connection, transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone
from django_tasks import task

from bayesquiz.assignments.models import (
    Adjustment,
    Adjustments,
    Assignment,
    Item,
    ItemAttempt,
    Participation,
)
from bayesquiz.assignments.scoring import score
from bayesquiz.assignments.windows import Schedule
from bayesquiz.attempts import actions, issuing
from bayesquiz.attempts.models import NEVER, Attempt, Draft, Outcome, Submission
from bayesquiz.attempts.state import AttemptState
from bayesquiz.common import locks, rows
from bayesquiz.courses.enrolment import members_changed
from bayesquiz.courses.models import Course, Member, Role
from bayesquiz.jobs.deferring import counted
from bayesquiz.jobs.queue import enqueue_once

PARTICIPATIONS_AT_ONCE = 100
"""More than these are left to the worker, as they would hold up a web process."""
_PROBLEMS_AT_ONCE = 150

AttemptStates = dict[int, list[AttemptState]]
"""One student's attempts, oldest first, by item id."""

_UNREAD = ("snapshot", "steps", "pick", "reasons")
_OWN_ATTEMPTS = """
    JOIN attempts_attempt attempt ON attempt.id = attempt_id
    WHERE participation_id = %s ORDER BY attempt.id
"""
_OWN_SUBMISSIONS = """
    JOIN assignments_itemattempt link ON link.attempt_id = submission.attempt_id
    WHERE participation_id = %s ORDER BY submission.id
"""
_SCORED_BY = """
    JOIN assignments_itemattempt link ON link.participation_id = participation.id
    JOIN assignments_assignment assignment ON assignment.id = assignment_id
    WHERE attempt_id = %s
"""


def load_states(item_attempts: QuerySet[ItemAttempt]) -> dict[int, AttemptStates]:
    """Return the attempts by participation id. A snapshot is read only if it is wanted."""
    ids = item_attempts.values("pk")
    attempts = Attempt.objects.filter(pk__in=ids).annotate(
        participation_id=F("item_attempt__participation"), item_id=F("item_attempt__item")
    )
    loaded = list(attempts.defer(*_UNREAD).order_by("pk"))
    submissions = Submission.objects.filter(attempt__in=ids)
    by_attempt = _by_attempt(submissions.order_by("pk") if loaded else ())
    found: dict[int, AttemptStates] = defaultdict(lambda: defaultdict(list))
    for attempt in loaded:
        state = AttemptState(attempt, by_attempt[attempt.pk])
        found[attempt.participation_id][attempt.item_id].append(state)
    return found


def states_of(participation: Participation) -> AttemptStates:
    """Return what `load_states` does, for one participation."""
    states: AttemptStates = defaultdict(list)
    if participation.pk is None:
        return states
    if own := rows.joined([ItemAttempt, Attempt], _OWN_ATTEMPTS, participation.pk, defer=_UNREAD):
        by_attempt = _by_attempt(rows.select(Submission, _OWN_SUBMISSIONS, participation.pk))
        for link, attempt in own:
            states[link.item_id].append(AttemptState(attempt, by_attempt[attempt.pk]))
    return states


def items_of(assignment: Assignment) -> list[Item]:
    return rows.select(Item, "WHERE assignment_id = %s ORDER BY position, id", assignment.pk)


def by_member(adjustments: Iterable[Adjustment]) -> dict[int, Adjustments]:
    found: dict[int, dict[int, Adjustment]] = defaultdict(dict)
    for adjustment in adjustments:
        found[adjustment.member_id][adjustment.item_id] = adjustment
    return defaultdict(dict, found)


def adjustments_in(assignment: Assignment) -> dict[int, Adjustments]:
    return by_member(assignment.adjustments.all())


def adjustments_of(participation: Participation) -> Adjustments:
    if participation.pk is None:
        return {}
    whose = "WHERE assignment_id = %s AND member_id = %s"
    own = rows.select(Adjustment, whose, participation.assignment_id, participation.member_id)
    return {adjustment.item_id: adjustment for adjustment in own}


def _by_attempt(submissions: Iterable[Submission]) -> dict[int, list[Submission]]:
    grouped = defaultdict(list)
    for submission in submissions:
        grouped[submission.attempt_id].append(submission)
    return grouped


def rescore(attempt: Attempt) -> None:
    """Store the score of the attempt's set. Call it in the transaction that took the answer."""
    locked = _SCORED_BY + rows.for_update("participation")
    for participation, assignment in rows.joined([Participation, Assignment], locked, attempt.pk):
        participation.assignment = assignment
        items, adjustments = items_of(assignment), adjustments_of(participation)
        values = copies(participation, items, states_of(participation), adjustments)
        Participation.objects.filter(pk=participation.pk).update(**values)


def hand_in(drafts: QuerySet[Draft], now: datetime) -> None:
    """Take as an answer, and score, each of these drafts whose attempt has closed."""
    closed = drafts.filter(attempt__closes_at__lt=now).order_by("pk")
    for attempt_id in locks.giving_way(closed.values_list("pk", flat=True)):
        with transaction.atomic():
            if (state := actions.hand_in_draft(attempt_id, now)) and state.bears_on_score:
                rescore(state.attempt)


def hand_in_drafts(now: datetime, **which: Any) -> None:
    """Call before reading some members' scores. `which` filters on the participation."""
    lookups = {
        f"attempt__item_attempt__participation__{name}": value for name, value in which.items()
    }
    hand_in(Draft.objects.filter(**lookups), now)


def drafts_in(sets: Iterable[Assignment]) -> QuerySet[Draft]:
    """Return everyone's. Drafts are few, and by a join SQLite would visit every attempt."""
    return Draft.objects.filter(
        Exists(ItemAttempt.objects.filter(pk=OuterRef("pk"), item__assignment__in=sets))
    )


def is_spent(state: AttemptState, now: datetime) -> bool:
    """Return whether the attempt has closed with its key or held marks out. It never reopens."""
    policy = state.policy
    released = policy.verdicts_from is not None and policy.shows_verdicts(now)
    return policy.is_closed(now) and (released or policy.shows_key(now))


def revised(
    schedule: Schedule,
    participation: Participation,
    items: Collection[Item],
    states: AttemptStates,
    adjustments: Adjustments,
    now: datetime,
) -> AttemptStates:
    """Return the attempts as they stand under the schedule. Nothing is stored."""

    def under_schedule(item: Item, state: AttemptState) -> AttemptState:
        if state.policy.by_staff:
            policy = schedule.staff_policy(participation.member)
        else:
            policy = schedule.policy(
                participation.member, participation.started_at, item, state.attempt.is_choice
            )
        if state.submissions:  # its steps belong to the route that it began on
            policy = replace(policy, approach=state.policy.approach)
        if is_spent(state, now):
            # A key that is still held may be released, but what has been shown stays shown.
            old, ends = state.policy, policy.closes_at or NEVER
            policy = replace(
                old,
                key_from=old.key_from if old.shows_key(now) else policy.key_from,
                extended_to=ends if ends != old.closes_at else None,
                method_marks=policy.method_marks,
            )
        accepted = adjustments[item.pk].accepted_until if item.pk in adjustments else None
        if accepted and policy.is_late(accepted):
            policy = replace(policy, extended_to=accepted)
        return (
            state
            if policy == state.policy
            else AttemptState(state.attempt, state.submissions, policy)
        )

    return {
        item.pk: [under_schedule(item, state) for state in states[item.pk]]
        for item in items
        if item.pk in states
    }


def copies(
    participation: Participation,
    items: Collection[Item],
    states: AttemptStates,
    adjustments: Adjustments,
) -> dict[str, Any]:
    """Return the values of the participation's columns that follow from its attempts."""
    scored = score(participation.assignment, items, participation.due_at, states, adjustments)
    started = participation.started_at or any(states.values())
    if adjustments:  # a mark from staff may be all that there is, and it can be taken back
        started = started or any(adjustment.share for adjustment in adjustments.values())
    else:  # a new clock clears the start, but not the score
        started = started or participation.earned is not None
    late = sum(len(state.late) for tries in states.values() for state in tries)
    awaiting = sum(
        any(state.outcome == Outcome.AWAITING for state in states.get(entry.item.pk, ()))
        for entry in scored.items
        if not (entry.item.void or entry.is_changed)
    )
    return {
        "earned": scored.earned if started else None,
        "late_answers": late,
        "awaiting": awaiting,
    }


def lock_participation(assignment: Assignment, member: Member) -> None:
    """Let the member's work in progress finish, and hold up more until this transaction ends."""
    locks.rely_on_course(assignment.course_id)
    locks.student(member.user_id)
    _lock_attempts(assignment=assignment, member=member)


def _lock_attempts(**which: Any) -> None:
    if connection.features.has_select_for_update:
        item_attempts = ItemAttempt.objects.filter(
            participation__in=Participation.objects.filter(**which)
        )
        attempts = Attempt.objects.select_for_update().filter(pk__in=item_attempts.values("pk"))
        list(attempts.order_by("pk").values_list("pk"))


@transaction.atomic
def sync(assignment_id: int, now: datetime, **which: Any) -> None:
    """Bring the participations that `which` filters up to date, in one transaction."""
    unlocked = Assignment.objects.only("course").get(pk=assignment_id)
    if "member" in which:
        lock_participation(unlocked, which["member"])
    else:
        locks.change_course(unlocked.course_id)
        _lock_attempts(assignment=assignment_id, **which)
    hand_in_drafts(now, assignment=assignment_id, **which)
    assignment = Assignment.objects.select_related("course").get(pk=assignment_id)
    schedule, items = Schedule(assignment), list(assignment.items.all())
    participations = assignment.participations.filter(**which)
    stored = load_states(ItemAttempt.objects.filter(participation__in=participations))
    adjusted = adjustments_in(assignment)
    replayed: list[AttemptState] = []
    updates = defaultdict(list)
    for participation in participations.select_related("member"):
        member, before = participation.member, vars(participation).copy()
        adjustments = adjusted[member.pk]
        states = revised(schedule, participation, items, stored[participation.pk], adjustments, now)
        replayed += chain.from_iterable(states.values())
        participation.due_at = schedule.window(member).due
        values = copies(participation, items, states, adjustments) | {
            "due_at": participation.due_at,
            "stale": False,
        }
        if any(before[name] != value for name, value in values.items()):
            updates[tuple(values.items())].append(participation.pk)
    issuing.revise(replayed)
    for columns, ids in updates.items():
        Participation.objects.filter(pk__in=ids).update(**dict(columns))


@task()
def catch_up(course_id: int) -> None:
    """Sync the course's stale participations a few at a time, so that no answer waits for long."""
    stale = Participation.objects.filter(assignment__course=course_id, stale=True)
    # Those due last come first, as they are the ones that students are working on.
    sets = Assignment.objects.filter(pk__in=stale.values("assignment")).reverse()
    batches = []
    for assignment in sets.annotate(size=Count("items")):
        ids = list(stale.filter(assignment=assignment).values_list("pk", flat=True))
        size = max(_PROBLEMS_AT_ONCE // max(assignment.size, 1), 1)
        batches += [(assignment.pk, ids[n : n + size]) for n in range(0, len(ids), size)]
    for assignment_id, batch in locks.giving_way(counted(batches, len(batches))):
        sync(assignment_id, timezone.now(), pk__in=batch)


@receiver(members_changed)
def _follow_members(course: Course, member_ids: list[int], now: datetime, **kwargs: Any) -> None:
    """Others are touched only in a set whose release these members have moved."""
    which = Q(member__in=member_ids)
    for assignment in course.assignments.filter(published=True):
        release = Schedule(assignment).release
        students = ItemAttempt.objects.filter(
            participation__assignment=assignment, participation__member__role=Role.STUDENT
        )
        awaiting_another_time = Q()
        for column in ("attempt__key_from", "attempt__verdicts_from"):
            awaiting_another_time |= Q(**{f"{column}__gte": now}) & ~Q(
                **{f"{column}__in": (release, NEVER)}
            )
        if students.filter(awaiting_another_time).exists():
            which |= Q(assignment=assignment)
    with transaction.atomic():
        stale = Participation.objects.filter(which, assignment__course=course).update(stale=True)
        if stale > PARTICIPATIONS_AT_ONCE:
            enqueue_once(catch_up, course.pk, at=now)
            return
    catch_up.call(course.pk)
