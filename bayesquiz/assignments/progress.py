"""A member working through a set: starting it, and being handed its problems."""

from copy import copy
from datetime import datetime
from functools import cached_property

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.dispatch import receiver
from django.utils.translation import gettext as _

from bayesquiz.accounts import limits
from bayesquiz.assignments import syncing
from bayesquiz.assignments.drawing import has_unseen_variant, is_spoilt, variant_for
from bayesquiz.assignments.models import Assignment, Item, ItemAttempt, Participation, problems_of
from bayesquiz.assignments.scoring import Score, score
from bayesquiz.assignments.windows import Schedule
from bayesquiz.attempts.closing import between_problems
from bayesquiz.attempts.giving_away import given_away_by_marking, is_free_check
from bayesquiz.attempts.history import keys_seen
from bayesquiz.attempts.issuing import Variant, issue
from bayesquiz.attempts.models import Attempt, Submission
from bayesquiz.attempts.state import AttemptState
from bayesquiz.common import rows
from bayesquiz.courses.access import membership
from bayesquiz.courses.models import Member
from problems.questions.base import Question


class SetProgress:
    """One member at one set, at one moment."""

    def __init__(self, assignment: Assignment, member: Member, now: datetime) -> None:
        if assignment.minutes:  # no other set keeps drafts
            syncing.hand_in_drafts(now, assignment=assignment, member=member)
        self.assignment, self.member, self.now = assignment, member, now
        self.schedule = Schedule.read(assignment)
        self.window = self.schedule.window(member)
        whose = "WHERE assignment_id = %s AND member_id = %s"
        stored = rows.select(Participation, whose, assignment.pk, member.pk)
        self.participation = stored[0] if stored else Participation()
        self.participation.assignment, self.participation.member = assignment, member
        self.items = syncing.items_of(assignment)
        self.problems = problems_of(self.items)
        self._parts = {item.pk: parts for parts in self.problems for item in parts}
        self.states = syncing.states_of(self.participation)

    @cached_property
    def score(self) -> Score:
        due, adjustments = self.participation.due_at, syncing.adjustments_of(self.participation)
        return score(self.assignment, self.items, due, self.states, adjustments)

    @cached_property
    def shown_score(self) -> Score:
        """The score without the marks for method that would check a line or a key for free."""
        if not self.items_with_marks_to_come:
            return self.score
        states = {id: list(map(self._as_told, own)) for id, own in self.states.items()}
        due, adjustments = self.participation.due_at, syncing.adjustments_of(self.participation)
        return score(self.assignment, self.items, due, states, adjustments)

    @cached_property
    def items_with_marks_to_come(self) -> set[int]:
        """This never depends on what the working earned, or it would be a verdict itself."""
        return {id for id, own in self.states.items() if any(map(self._untold_answers, own))}

    def _untold_answers(self, state: AttemptState) -> list[Submission]:
        story = state.attempt.first_part_id
        if not state.policy.method_marks or state.is_solved(self.now):
            return []
        others = [
            part
            for own in self.states.values()
            for part in own
            if story
            and part.attempt.first_part_id == story
            and part is not state
            and not part.is_finished(self.now)
        ]
        return [
            answer
            for answer in state.counted
            if is_free_check(state, answer, self.now)
            or given_away_by_marking(state, answer, others, self.now)
        ]

    def _as_told(self, state: AttemptState) -> AttemptState:
        untold, told = {answer.at for answer in self._untold_answers(state)}, copy(state)
        told.method_marks = [mark for mark in state.method_marks if mark.at not in untold]
        return told

    @property
    def is_open(self) -> bool:
        return self.window.is_open(self.participation.started_at, self.now)

    @property
    def must_start(self) -> bool:
        if not self.is_open or self.window.allowed is None or self.participation.started_at:
            return False
        resumes = any(not w.policy.by_staff for states in self.states.values() for w in states)
        return resumes or any(map(self._is_owed, self.items)) or self._has_credit_to_take

    @property
    def _has_credit_to_take(self) -> bool:
        may_take = self.assignment.online and self.participation.earned is None
        return may_take and any(item.void and item.full_credit for item in self.items)

    @property
    def has_only_credit_to_take(self) -> bool:
        """With every problem void, there is none to start the set by."""
        return self.is_open and self._has_credit_to_take and all(item.void for item in self.items)

    def latest(self, item: Item) -> AttemptState | None:
        """The member's own work comes before any that staff entered, as it may still be open."""
        states = self.states.get(item.pk, [])
        own = [state for state in states if not state.policy.by_staff] or states
        if self.assignment.is_mastery and own and (story := own[-1].attempt.first_part_id):
            parts = (state for state in own if state.attempt.first_part_id == story)
            return next((part for part in parts if not self._was_tried(part)), own[-1])
        return own[-1] if own else None

    def _was_tried(self, state: AttemptState) -> bool:
        return state.tried_at is not None or state.is_finished(self.now)

    def parts_with(self, item: Item) -> list[Item]:
        return self._parts[item.pk]

    def _in_hand(self, item: Item) -> bool:
        latest = self.latest(item)
        return latest is not None and not item.void and not latest.is_finished(self.now)

    def gets_new_numbers(self, item: Item) -> bool:
        """Return whether opening the item would issue a problem."""
        return (
            self.is_open
            and not self.must_start
            and self._is_owed(item)
            and not self.waits_for_other_parts(item)
        )

    def waits_for_other_parts(self, item: Item) -> bool:
        """A problem's parts get their new numbers together, once none of them is in hand."""
        others = (part for part in self.parts_with(item) if part != item)
        return bool(self.states.get(item.pk)) and any(map(self._in_hand, others))

    def has_numbers_to_come(self, item: Item) -> bool:
        return self.waits_for_other_parts(item) and self._is_owed(item)

    @cached_property
    def keys_seen(self) -> list[Question]:
        return keys_seen(self.member.user_id, self.assignment.pk) if self.participation.pk else []

    def _is_owed(self, item: Item) -> bool:
        if item.void or not (self.assignment.online or self.member.is_staff):
            return False
        return self._has_a_go_left(item) and has_unseen_variant(
            self.assignment, item, self.keys_seen
        )

    def lacks_numbers(self, item: Item) -> bool:
        """Return whether the member would have another go, were its key not known to them."""
        could = self.is_open and self.assignment.online and not item.void
        return could and self._has_a_go_left(item) and not self._is_owed(item)

    def _has_a_go_left(self, item: Item) -> bool:
        """An answer on paper, unless it is known to be right, uses up no go online."""
        assignment, states = self.assignment, self.states.get(item.pk, [])
        own = [state for state in states if not (state.policy.by_staff or state.forfeited)]
        if assignment.is_mastery and own:  # only a first try counts, so nobody need stay after one
            mastered = any(entry.item == item and entry.credited for entry in self.score.items)
            latest = self.latest(item)
            return not mastered and self._was_tried(latest or own[-1])
        if any(state.is_solved(self.now) or state.explanation for state in states):
            return False
        if not own or syncing.is_spent(own[-1], self.now):  # by an extension after the release
            return True
        if not (assignment.fresh_on_retry and own[-1].is_finished(self.now)):
            return False
        tries = assignment.tries_at(item, own[-1].attempt.is_choice)
        return tries is None or sum(not syncing.is_spent(w, self.now) for w in own) < tries

    def has_work_left(self, item: Item) -> bool:
        return self._in_hand(item) or self.gets_new_numbers(item)

    def begin(self) -> None:
        """Start the clock, if it is not running."""
        if not self.is_open:
            raise PermissionDenied(_("This set is not open to you now."))
        participation = self.participation
        if self.window.allowed and not self.must_start:
            return
        if not (self.assignment.online or self.member.is_staff or self.states):
            raise PermissionDenied(_("This set is not done online."))
        if participation.started_at is None:
            participation.started_at, participation.due_at = self.now, self.window.due
            participation.earned = self.score.earned
            participation.save()
            if self.states:
                syncing.sync(self.assignment.pk, self.now, member=self.member)


@receiver(between_problems)
def _has_unopened_items(attempt: Attempt, **kwargs: object) -> bool:
    item_attempts = ItemAttempt.objects.filter(participation__item_attempts__attempt=attempt)
    items = Item.objects.filter(
        assignment__participations__item_attempts__attempt=attempt, void=False
    )
    return items.exclude(pk__in=item_attempts.values("item")).exists()


def _progress_to_write(assignment: Assignment, member: Member, now: datetime) -> SetProgress:
    syncing.lock_participation(assignment, member)
    # Read again: a teacher's change since the request began has not seen what is issued next.
    enrolled = membership(assignment.course_id, member.user_id)
    current = next(iter(rows.select(Assignment, "WHERE id = %s", assignment.pk)), None)
    if not (enrolled and current):
        raise PermissionDenied(_("You are no longer in this course, or the set has gone."))
    current.course = enrolled.course
    return SetProgress(current, enrolled, now)


@transaction.atomic
def start(assignment: Assignment, member: Member, now: datetime) -> None:
    _progress_to_write(assignment, member, now).begin()


@transaction.atomic
def open_item(assignment: Assignment, member: Member, item_id: int, now: datetime) -> int | None:
    """Return the id of the member's attempt at the item, issuing one if it is time to."""
    set_progress = _progress_to_write(assignment, member, now)
    return next(
        (_open(set_progress, item) for item in set_progress.items if item.pk == item_id), None
    )


@transaction.atomic
def open_next(
    assignment: Assignment, member: Member, after: int | None, now: datetime
) -> int | None:
    """Return an attempt at the next item with work left, going round from the attempt `after`."""
    set_progress = _progress_to_write(assignment, member, now)
    problems = set_progress.problems
    for index, parts in enumerate(problems):
        states = (state for item in parts for state in set_progress.states.get(item.pk, ()))
        if any(state.attempt.pk == after for state in states):
            # New numbers for the same problem come first, except where skills should be mixed.
            stays = not assignment.is_mastery and any(map(set_progress.gets_new_numbers, parts))
            cut = index if stays else index + 1
            problems = problems[cut:] + problems[:cut]
            break
    items = (item for parts in problems for item in parts)
    attempts = (_open(set_progress, item) for item in items if set_progress.has_work_left(item))
    return next((attempt for attempt in attempts if attempt != after), None)


def _open(set_progress: SetProgress, item: Item) -> int | None:
    latest = set_progress.latest(item)
    if not set_progress.gets_new_numbers(item):
        return latest.attempt.pk if latest else None
    set_progress.begin()
    member, started_at = set_progress.member, set_progress.participation.started_at
    limits.count_problem(member.user_id, sum(map(len, set_progress.states.values())))
    last_key = latest.attempt.question.key if latest else ""
    variant = variant_for(set_progress.assignment, item, last_key, set_progress.keys_seen)
    issued: list[ItemAttempt] = []
    for owed, part in _to_issue(set_progress, item, variant):
        attempt = issue(
            member.user_id,
            part,
            set_progress.schedule.policy(member, started_at, owed, part.question.has_one_try),
            set_progress.now,
            assignment_id=set_progress.assignment.pk,
            first_part=issued[0].attempt if issued else None,
        )
        issued.append(
            ItemAttempt.objects.create(
                attempt=attempt, participation=set_progress.participation, item=owed
            )
        )
    return next(link.attempt_id for link in issued if link.item == item)


def _to_issue(
    set_progress: SetProgress, opened: Item, variant: Variant
) -> list[tuple[Item, Variant]]:
    """Return each part of the draw that the member has a go at, with the item that it is for."""
    parts = variant.parts
    if set_progress.assignment.is_mastery:  # nobody marks explanations there
        return [(opened, part) for part in parts if not part.question.needs_marking]
    return [
        (item, parts[item.part or 0])
        for item in set_progress.parts_with(opened)
        if item == opened
        or (
            item.source == opened.source
            and (item.part or 0) < len(parts)
            and set_progress.gets_new_numbers(item)
            and not is_spoilt(parts[item.part or 0].question, set_progress.keys_seen)
        )
    ]
