"""Store a checked row. Each answer becomes an attempt of the set, as it would online.

A correction withdraws the attempt and issues another, so nothing that is stored is edited.
"""

from dataclasses import replace
from datetime import datetime

from django.db import transaction
from django.utils.translation import gettext as _

from bayesquiz.accounts.models import User
from bayesquiz.assignments import log, syncing
from bayesquiz.assignments.cells import Cell, cell_of
from bayesquiz.assignments.descriptions import Code, Description
from bayesquiz.assignments.models import Assignment, ItemAttempt
from bayesquiz.assignments.scoring import possible
from bayesquiz.assignments.windows import Schedule
from bayesquiz.attempts import actions, issuing
from bayesquiz.attempts.models import Attempt
from bayesquiz.attempts.state import AttemptState
from bayesquiz.common.locks import giving_way
from bayesquiz.courses.access import ARCHIVED
from bayesquiz.courses.models import Member
from bayesquiz.jobs.deferring import counted
from bayesquiz.paper.marking import (
    NO_ANSWER,
    Cells,
    Marking,
    Row,
    as_submitted,
    awarded,
    current_entries,
    draws_of,
)
from bayesquiz.paper.models import Draw, Entry
from bayesquiz.paper.places import VERSION
from problems.hints.steps import ANSWER


def obstacle(assignment: Assignment, now: datetime) -> str:
    """Return why answers cannot be entered. Students would see work from a hidden set."""
    if assignment.course.archived_at:
        return str(ARCHIVED)
    if not assignment.printings.exists():
        return _("Make the worksheets first.")
    if not assignment.published:
        return _("Publish the set first, as only a published set is in the gradebook.")
    if assignment.opens_at and now < assignment.opens_at:
        return _("The set does not open until {when}.").format(
            when=assignment.course.when(assignment.opens_at)
        )
    return ""


def enter_rows(marking: Marking, rows: list[Row], by: User, now: datetime) -> int:
    """Store the rows that are sound and changed, log that, and return how many those were.

    Each is a transaction of its own, so a large class does not keep other writers waiting.
    """
    schedule = Schedule(marking.assignment)
    sound = [row for row in rows if row.is_changed and not row.errors]
    steps = giving_way(counted(sound, len(sound)))
    stored = [row for row in steps if enter(marking, schedule, row, by, now)]
    for code, alike in (
        (Code.PAPER_ENTERED, [r for r in stored if not r.replaced]),
        (Code.PAPER_CORRECTED, [r for r in stored if r.replaced]),
    ):
        if alike:
            description = Description(code, {"sheets": len(alike)})
            log.record(marking.assignment, by, now, description, len(moved(alike)))
    return len(stored)


def preview_scores(marking: Marking, rows: list[Row], by: User, now: datetime) -> None:
    """Give each row the scores that storing it would, by storing it and rolling that back."""
    schedule = Schedule(marking.assignment)
    for row in giving_way(counted(rows, len(rows))):
        with transaction.atomic():
            enter(marking, schedule, row, by, now)
            transaction.set_rollback(True)


def moved(rows: list[Row]) -> list[Row]:
    return [row for row in rows if row.scores and row.scores[0] != row.scores[1]]


@transaction.atomic
def enter(marking: Marking, schedule: Schedule, row: Row, by: User, now: datetime) -> bool:
    """An answer that is as it was stays, unless its sheet has been given another key."""
    assignment, member = marking.assignment, row.member
    syncing.lock_participation(assignment, member)
    old = list(
        current_entries(assignment).filter(member=member).select_related("attempt", "draw__version")
    )
    if _cells(old) != row.stored:
        if _cells(old) != row.cells:  # or else the form was only sent twice
            row.errors[VERSION] = _(
                "Someone else saved this student’s answers at the same moment. Save again."
            )
        return False
    code = row.cells.get(VERSION, "")
    # Read again under the lock, as the sheet may have been marked again since it was checked.
    draws = draws_of(assignment, marking.versions[code]) if code else {}
    wanted = {(draw, row.cells.get(n, "")) for n, draw in draws.items() if draw.item_id}
    standing = {(e.draw, e.text) for e in old if e.attempt.question.key == e.draw.question.key}
    # A part can follow from the ones before it, so a problem's parts are replaced together.
    changed = {draw.number for draw, _text in wanted ^ standing}
    before = _score(assignment, member)
    policy = schedule.staff_policy(member)
    for entry in old:
        # A correction neither hides what has been shown nor uses up an extension given since.
        if syncing.is_spent(AttemptState(entry.attempt, ()), now):
            policy = entry.attempt.policy
        if entry.draw.number in changed or (entry.draw, entry.text) not in wanted:
            actions.withdraw(member.user_id, entry.pk, now)
            ItemAttempt.objects.filter(pk=entry.pk).delete()
    participation, _created = assignment.participations.update_or_create(
        member=member, defaults={"earned": None}
    )
    policy = replace(policy, final_number=bool(code) and marking.requires_final_number(code))
    item_attempts, entries, first_parts = [], [], dict[int, Attempt]()
    for draw, text in sorted(wanted, key=lambda pair: pair[0].place):
        if draw.number not in changed:
            continue
        attempt = issuing.issue(
            member.user_id,
            issuing.Variant(draw.seed, draw.question, draw.skill),
            policy,
            now,
            assignment_id=assignment.pk,
            first_part=first_parts.get(draw.number),
        )
        first_parts.setdefault(draw.number, attempt)
        if text not in ("", NO_ANSWER):
            _answer(attempt, draw, text, now)
        item_attempts.append(
            ItemAttempt(attempt=attempt, participation=participation, item_id=draw.item_id or 0)
        )
        entries.append(Entry(attempt=attempt, draw=draw, member=member, text=text, by=by))
    # Tied to the set only now, so that the score is worked out once for the whole sheet.
    ItemAttempt.objects.bulk_create(item_attempts)
    Entry.objects.bulk_create(entries)
    syncing.sync(assignment.pk, now, member=member)
    row.scores = before, _score(assignment, member)
    return True


def _answer(attempt: Attempt, draw: Draw, text: str, now: datetime) -> None:
    if (share := awarded(draw, text)) is None:
        answer = as_submitted(draw.question, text)
        actions.take_answer(attempt.student_id, attempt.pk, ANSWER, answer, now, by_staff=True)
    else:
        actions.mark_explanation(attempt, share, "", now)


def _score(assignment: Assignment, member: Member) -> Cell:
    participation = assignment.participations.filter(member=member).first()
    return cell_of(participation, possible(assignment.items.all()))


def _cells(entries: list[Entry]) -> Cells:
    cells = {VERSION: entries[0].draw.version.code} if entries else {}
    return cells | {entry.draw.place: entry.text for entry in entries if entry.text}
