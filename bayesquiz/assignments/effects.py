"""What some edits would do to a course's students. It is worked out in memory, with no lock."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple, TypeVar, cast

from django.db.models import Model
from django.utils.translation import gettext, gettext_noop

from bayesquiz.assignments import syncing
from bayesquiz.assignments.cells import Cell, cell
from bayesquiz.assignments.models import (
    Adjustment,
    Assignment,
    Extension,
    Item,
    ItemAttempt,
    Keys,
    Participation,
)
from bayesquiz.assignments.scoring import possible
from bayesquiz.assignments.windows import Schedule
from bayesquiz.attempts.actions import as_handed_in
from bayesquiz.attempts.models import NEVER, Draft, Submission
from bayesquiz.courses.models import Course, Member

Edit = tuple[Model, dict[str, Any]]
"""A row, which may not be stored yet, and new values for some of its fields."""
_Row = TypeVar("_Row", bound=Model)


def edited(row: _Row, values: dict[str, Any]) -> _Row:
    changed = copy(row)
    for name, value in values.items():
        setattr(changed, name, value)
    return changed


class Edits:
    """Shows rows as they would be after the edits."""

    def __init__(self, edits: Iterable[Edit]) -> None:
        self._by_model: dict[type[Model], list[Any]] = defaultdict(list)
        self._stored = {}
        for row, values in edits:
            self._by_model[type(row)].append((row, values))
            if row.pk:
                self._stored[row] = edited(row, values)

    def row(self, row: _Row) -> _Row:
        return cast(_Row, self._stored.get(row, row))

    def rows(self, model: type[_Row], assignment: Assignment, stored: Iterable[_Row]) -> list[_Row]:
        new = [edited(row, values) for row, values in self.of(model, assignment) if not row.pk]
        return [*map(self.row, stored), *new]

    def of(self, model: type[_Row], assignment: Assignment) -> list[tuple[_Row, dict[str, Any]]]:
        return [
            (row, values)
            for row, values in self._by_model[model]
            if row.assignment_id == assignment.pk
        ]


class Terms:
    """All that decides a set's deadlines and scores, apart from the students' own work."""

    def __init__(self, assignment: Assignment, members: dict[int, Member], edits: Edits) -> None:
        self.edits, self.assignment = edits, copy(edits.row(assignment))
        self.assignment.course = edits.row(assignment.course)
        self.members = members
        self.items = edits.rows(Item, assignment, assignment.items.all())
        extensions = edits.rows(Extension, assignment, assignment.extensions.all())
        extended = {extension.member_id for extension in extensions}
        own_dates = [m for pk, m in members.items() if m.extra_time_percent or pk in extended]
        self.schedule = Schedule(self.assignment, extensions, own_dates)

    def shared(self) -> tuple[object, ...]:
        archived_at, release = self.assignment.course.archived_at, self.schedule.release
        return (
            [getattr(self.assignment, field.attname) for field in Assignment._meta.fields],
            [
                (item.pk, item.points, item.tries, item.void, item.full_credit)
                for item in self.items
            ],
            release,
            archived_at and archived_at <= release,
        )

    def has_cell(self, member_id: int) -> bool:
        member = self.members[member_id]
        return self.assignment.published and not (member.is_staff or member.dropped)

    def own(self, member_id: int) -> tuple[object, ...]:
        member, until = self.members[member_id], self.schedule.extended.get(member_id)
        return member.dropped, member.role, member.extra_time_percent, until


class _Marks(NamedTuple):
    earned: Decimal | None = None
    override: Decimal | None = None
    excused: bool = False


class Revision(NamedTuple):
    before: Terms
    after: Terms
    members: set[int]
    """Those whom it can touch."""


def revisions(
    course: Course, assignment: Assignment | None, edits: list[Edit]
) -> Iterator[Revision]:
    """Yield the revision of each set that the edits touch. Name the set, if only one can be."""
    members, changes = course.members.in_bulk(), Edits(edits)
    members_after = {pk: changes.row(member) for pk, member in members.items()}
    sets = Assignment.objects.filter(course=course).select_related("course")
    for stored in (sets.filter(pk=assignment.pk) if assignment else sets).prefetch_related(
        "items", "extensions"
    ):
        before, after = Terms(stored, members, Edits([])), Terms(stored, members_after, changes)
        touched = set(before.members)
        if before.shared() == after.shared():
            touched = {pk for pk in touched if before.own(pk) != after.own(pk)}
            touched |= {row.member_id for row, _ in changes.of(Participation, stored)}
            touched |= {row.member_id for row, _ in changes.of(Adjustment, stored)}
        if touched:
            yield Revision(before, after, touched)


class Tally:
    """Made before a revision, it counts afterwards the scores that moved. Nothing is scored."""

    def __init__(self, revision: Revision) -> None:
        self._revision = revision
        self._participations = Participation.objects.filter(
            assignment=revision.before.assignment, member__in=revision.members
        )
        self._before = self._stored()

    def _stored(self) -> dict[int, _Marks]:
        rows = self._participations.values_list("member", "earned", "override", "excused")
        return {row[0]: _Marks(*row[1:]) for row in rows}

    def scores_changed(self, began: datetime) -> int:
        before, after, members = self._revision
        own_work = "attempt__item_attempt__participation"
        since = Submission.objects.filter(at__gt=began, **{f"{own_work}__in": self._participations})
        # What they have earned since is their own doing.
        working = set(since.values_list(f"{own_work}__member", flat=True))
        stored, out_of, count = self._stored(), (possible(before.items), possible(after.items)), 0
        for pk in members:
            old, new = self._before.get(pk, _Marks()), stored.get(pk, _Marks())
            new = new._replace(earned=old.earned) if pk in working else new
            was = cell(*old, out_of[0]) if before.has_cell(pk) else Cell()
            count += was != (cell(*new, out_of[1]) if after.has_cell(pk) else Cell())
        return count


class Position(NamedTuple):
    """Where one student stands in one set."""

    cell: Cell | None = None
    """None if the gradebook has no cell for them there."""
    missed: bool = False
    due: datetime | None = None
    started_at: datetime | None = None
    is_open: bool = False
    shown_answers: bool = False


class Effect(NamedTuple):
    assignment: Assignment
    scores: list[tuple[str, Cell | None, Cell | None]]
    """Each student whose score changes, with the old and the new."""
    possible: tuple[Decimal, Decimal] | None
    release: tuple[str, str] | None
    """When held marks and solutions show, before and after, if that moves."""
    warnings: list[tuple[str, list[str]]]
    """What else happens, and to whom."""
    reached: set[int]


def effect_of(revision: Revision, now: datetime) -> Effect | None:
    """Return None if no student would notice."""
    before, after, _ = revision
    course, moves = before.assignment.course, dict(_moves(revision, now))
    label = {pk: course.label(before.members[pk]) for pk in moves}
    scores = [
        (label[pk], old.cell, new.cell)
        for pk, (old, new) in moves.items()
        if (old.cell or Cell()) != (new.cell or Cell())
    ]
    warnings = [
        (gettext(words), sorted(who))
        for words, applies in _WARNINGS.items()
        if (who := [label[pk] for pk, (old, new) in moves.items() if applies(old, new)])
    ]
    out_of = possible(before.items), possible(after.items)
    counts = any(new.missed or new.cell not in (None, Cell()) for _, new in moves.values())
    holds = after.assignment.feedback_held or after.assignment.keys == Keys.AFTER_CLOSE
    dates = before.schedule.release, after.schedule.release
    waits = holds and after.assignment.published and dates[0] != dates[1] and NEVER not in dates
    effect = Effect(
        after.assignment,
        sorted(scores, key=lambda row: row[0]),
        out_of if counts and out_of[0] != out_of[1] else None,
        (course.when(dates[0]), course.when(dates[1])) if waits else None,
        warnings,
        {pk for pk, (old, new) in moves.items() if old != new},
    )
    return effect if effect.scores or effect.possible or effect.release or warnings else None


def _stays(old: Position, new: Position) -> bool:
    return old.cell is not None and new.cell is not None


_WARNINGS: dict[str, Callable[[Position, Position], object]] = {
    gettext_noop(
        "It is past due, so it counts as missed and lowers the total of these students."
    ): (lambda old, new: new.missed and not old.missed),
    gettext_noop("It no longer counts as missed in the total of these students."): (
        lambda old, new: old.missed and not new.missed and new.cell == Cell()
    ),
    gettext_noop("It closes at once for these students."): (
        lambda old, new: _stays(old, new) and old.is_open and not new.is_open
    ),
    gettext_noop("It opens again for these students."): (
        lambda old, new: _stays(old, new) and new.is_open and not old.is_open
    ),
    gettext_noop(
        "Marks or solutions show at once to these students, which no undo can take back."
    ): (lambda old, new: _stays(old, new) and new.shown_answers and not old.shown_answers),
    gettext_noop("These students get a new clock."): (
        lambda old, new: old.started_at and (new.started_at or NEVER) > old.started_at
    ),
    gettext_noop("The deadline of these students moves later."): (
        lambda old, new: _stays(old, new) and (new.due or NEVER) > (old.due or NEVER)
    ),
    gettext_noop("The deadline of these students comes forward."): (
        lambda old, new: _stays(old, new) and (new.due or NEVER) < (old.due or NEVER)
    ),
}


def _moves(revision: Revision, now: datetime) -> Iterator[tuple[int, tuple[Position, Position]]]:
    before, after, touched = revision
    assignment = before.assignment
    stored = Participation.objects.filter(assignment=assignment, member__in=touched)
    states = syncing.load_states(ItemAttempt.objects.filter(participation__in=stored))
    drafts = Draft.objects.filter(attempt__item_attempt__participation__in=stored).in_bulk()
    old = {participation.member_id: participation for participation in stored}
    new = {row.member_id: row for row in after.edits.rows(Participation, assignment, old.values())}
    adjusted = syncing.by_member(
        after.edits.rows(Adjustment, assignment, assignment.adjustments.all())
    )
    for pk in touched:
        was = old.get(pk) or Participation()
        will_be, own = copy(new.get(pk, was)), states.get(was.pk, {})
        will_be.assignment, will_be.member = after.assignment, after.members[pk]
        will_be.due_at = after.schedule.window(will_be.member).due
        replayed = syncing.revised(after.schedule, will_be, after.items, own, adjusted[pk], now)
        revised = {
            item: [as_handed_in(state, drafts.get(state.attempt.pk), now) for state in tries]
            for item, tries in replayed.items()
        }
        will_be.earned = syncing.copies(will_be, after.items, revised, adjusted[pk])["earned"]
        yield (
            pk,
            (_position(before, pk, was, own, now), _position(after, pk, will_be, revised, now)),
        )


def _position(
    terms: Terms,
    member_id: int,
    participation: Participation,
    states: syncing.AttemptStates,
    now: datetime,
) -> Position:
    member = terms.members[member_id]
    if not terms.has_cell(member_id):
        return Position()
    window = terms.schedule.window(member)
    mark = cell(
        participation.earned, participation.override, participation.excused, possible(terms.items)
    )
    ends, policies = (
        window.ends(participation.started_at),
        [state.policy for tries in states.values() for state in tries],
    )
    return Position(
        cell=mark,
        missed=mark == Cell() and window.due is not None and window.due < now,
        due=min(window.due, ends) if window.due and ends else ends,
        started_at=participation.started_at,
        is_open=window.is_open(participation.started_at, now),
        shown_answers=any(
            policy.shows_verdicts(now) if policy.verdicts_from else policy.shows_key(now)
            for policy in policies
        ),
    )
