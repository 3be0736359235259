"""Everything that can be done to an attempt.

Each action commits before it returns, is safe to repeat, and checks the attempt's policy.
An attempt that is not this student's, or has been withdrawn, raises Attempt.DoesNotExist.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from fractions import Fraction

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import Signal

from bayesquiz.attempts import closing
from bayesquiz.attempts.models import (
    Action,
    Attempt,
    Draft,
    Submission,
    own_attempt,
    standing_attempts,
)
from bayesquiz.attempts.state import AttemptState, Mark
from bayesquiz.common import locks
from bayesquiz.queries import update
from problems.grading.verdicts import Grade, Verdict
from problems.hints.steps import ANSWER
from problems.notation import formatting
from problems.notation.parse import is_calculation
from problems.questions.base import Question
from problems.scenario.examples import worth_of_copying

MAX_ANSWERS = 500
MAX_STORED_TEXT = 1000

marks_changed = Signal()
"""Sent with `work`, in the transaction that stores an answer which bears on a score."""


class TooManyAnswersError(Exception):
    pass


@contextmanager
def _locked(student_id: int, attempt_id: int, now: datetime) -> Iterator[AttemptState]:
    with transaction.atomic():
        work = AttemptState.load(own_attempt(student_id, attempt_id, lock=True))
        closing.check_attempt(work.attempt, now)
        before = _scored(work)
        yield work
        stored = vars(work.attempt)
        if changed := {
            name: value for name, value in work.summary.items() if stored[name] != value
        }:
            update(work.attempt, **changed)
        if _scored(work) != before:
            marks_changed.send(Attempt, work=work)


def _scored(work: AttemptState) -> tuple[list[Mark], int]:
    return [mark for mark in work.marks if mark.verdict != Verdict.INCORRECT], len(work.late)


def _record(
    work: AttemptState, now: datetime, action: Action, step_id: str = "", **fields: object
) -> None:
    work.add(
        Submission.objects.create(
            attempt_id=work.attempt.pk, at=now, action=action, step=step_id, **fields
        )
    )


def _storable(text: str) -> str:
    return text[:MAX_STORED_TEXT].replace("\0", "\ufffd")  # PostgreSQL cannot store NUL


def take_answer(
    student_id: int,
    attempt_id: int,
    step_id: str,
    text: str,
    now: datetime,
    *,
    sent: bool = True,
    by_staff: bool = False,
) -> AttemptState:
    """Grade and store an answer to the problem (step ANSWER) or to one of its open steps.

    `now` is when it arrived. One that the student did not send uses no try, in case they are then
    given more time.
    """
    text = _storable(text)
    with _locked(student_id, attempt_id, now) as work:
        if by_staff != work.policy.by_staff:
            raise PermissionDenied("Your teacher enters the answer to this problem.")
        if step_id != ANSWER:
            _require_open(work, step_id)
        earlier = work.answers(step_id)
        if earlier and _is_resent(work, earlier[-1], text, now):
            return work
        if len(work.submissions) >= MAX_ANSWERS:
            raise TooManyAnswersError
        _record(work, now, Action.ANSWER, step_id, **_graded(work, step_id, text, now, sent))
        if work.policy.keeps_drafts and work.counted[-1:] == work.submissions[-1:]:
            Draft.objects.filter(attempt=work.attempt).delete()
    return work


def _graded(
    work: AttemptState, step_id: str, text: str, now: datetime, sent: bool
) -> dict[str, object]:
    """Return the columns of an answer's submission."""
    result = _grade(work, step_id, text)
    value = "" if result.value is None else formatting.exact(result.value)
    standing = {}
    if step_id == ANSWER:
        standing = _standing(_on_arrival(work, now), result.verdict, value or text, now, sent)
    return {
        "text": text,
        "verdict": result.verdict,
        "value": value,
        "mistake": result.methods[0] if result.methods else "",
        "message": result.message,
        **standing,
    }


def _on_arrival(work: AttemptState, now: datetime) -> AttemptState:
    """Return the attempt without what its deadline, since passed, has brought about."""
    before = [done for done in work.submissions if not (done.deadline and now <= done.deadline)]
    return work if len(before) == len(work.submissions) else AttemptState(work.attempt, before)


def _standing(
    work: AttemptState, verdict: Verdict, value: str, now: datetime, sent: bool
) -> dict[str, object]:
    """Return the columns that say whether an answer to the problem counts."""
    policy, readable = work.policy, verdict is not Verdict.UNREADABLE
    if policy.by_staff:
        return {"too_late": bool(work.marks), "uses_try": readable and not work.marks}
    if not (sent or work.is_over(now)):
        return {"deadline": policy.closes_at}
    if not work.is_finished(now):
        return {"uses_try": readable and _uses_try(work, verdict, value, now)}
    if policy.is_late(now) and not work.is_over(now):  # it will count if the deadline moves past it
        return {"too_late": True, "deadline": policy.extended_to or policy.closes_at}
    return {"too_late": True}


def _is_resent(work: AttemptState, last: Submission, text: str, now: datetime) -> bool:
    """A double click or a retry. After work on the steps, the same text may read differently."""
    held = not work.policy.shows_verdicts(last.at)
    reopened = last.too_late and last not in work.counted and not work.is_finished(now)
    return last.text == text and (held or last is work.submissions[-1]) and not reopened


def _grade(work: AttemptState, step_id: str, text: str) -> Grade:
    question = work.attempt.question
    if step_id == ANSWER and (refusal := unfinished(question, text, work.policy.final_number)):
        return refusal
    if work.hinted:
        return work.hint_steps.grade(work.hint_steps.steps[step_id], text, work.slipped())
    return question.grade(text)


def unfinished(question: Question, text: str, final_number: bool) -> Grade | None:
    """Return the refusal of a calculation, where a final number is required."""
    if final_number and is_calculation(text, question.answer_format):
        return Grade(
            Verdict.UNREADABLE, None, "Work that out, and give one number or one fraction."
        )
    return None


def _uses_try(work: AttemptState, verdict: Verdict, value: str, now: datetime) -> bool:
    if not work.policy.shows_verdicts(now):
        return True  # a free try would tell the student that the answer was close
    alike = [answer.value or answer.text for answer in work.counted if answer.verdict == verdict]
    return value not in alike and (verdict is not Verdict.CLOSE or bool(alike))


def withdraw(student_id: int, attempt_id: int, now: datetime) -> None:
    """Strike out an attempt that staff entered by mistake. It is kept, but counts nowhere."""
    with _locked(student_id, attempt_id, now) as work:
        if not work.policy.by_staff:
            raise PermissionDenied("A student’s own work cannot be withdrawn.")
        _record(work, now, Action.WITHDRAW)


def keep_draft(
    student_id: int, attempt_id: int, text: str, now: datetime, typed_at: datetime | None = None
) -> AttemptState:
    """Keep what is being typed, to hand in if time runs out."""
    with _locked(student_id, attempt_id, now) as work:
        if not work.policy.keeps_drafts or _on_arrival(work, now).is_finished(now):
            raise PermissionDenied("This problem is not taking drafts.")
        typed_at = min(typed_at or now, now)
        if typed_at >= last_typed_at(work):  # or it comes late, from an older tab
            values = {"text": _storable(text), "at": now, "typed_at": typed_at}
            Draft.objects.update_or_create(attempt=work.attempt, defaults=values)
    return work


def last_typed_at(work: AttemptState) -> datetime:
    """Return when the answer was last changed, as a draft or by being sent."""
    times = [answer.at for answer in work.answers(ANSWER)]
    if work.policy.keeps_drafts:
        times += (d.typed_at or d.at for d in Draft.objects.filter(attempt=work.attempt))
    return max(times, default=datetime.fromtimestamp(0, UTC))


def hand_in_drafts(drafts: QuerySet[Draft], now: datetime) -> None:
    """Take each draft whose attempt has closed as an answer, given when it was typed."""
    closed = drafts.filter(attempt__closes_at__lt=now)
    for attempt_id in locks.giving_way(closed.values_list("pk", flat=True)):
        _hand_in_draft(attempt_id, now)


@transaction.atomic
def _hand_in_draft(attempt_id: int, now: datetime) -> None:
    # Read again under the lock: a last keystroke, an answer or an extension may have come first.
    closed = Attempt.objects.select_for_update().filter(pk=attempt_id, closes_at__lt=now)
    for student_id, closes_at in closed.values_list("student_id", "closes_at"):
        for text, at in Draft.objects.filter(pk=attempt_id).values_list("text", "at"):
            Draft.objects.filter(pk=attempt_id).delete()
            if text.strip():
                with suppress(TooManyAnswersError):
                    typed_at = min(at, closes_at or now)  # the limit may have been cut
                    take_answer(student_id, attempt_id, ANSWER, text, typed_at, sent=False)


def as_handed_in(work: AttemptState, draft: Draft | None, now: datetime) -> AttemptState:
    """Return the attempt as `hand_in_drafts` would leave it. Nothing is stored."""
    if draft is None or not work.policy.is_closed(now):
        return work
    at = min(draft.at, work.policy.closes_at or now)
    columns = _graded(work, ANSWER, draft.text, at, sent=False)
    answer = Submission(at=at, action=Action.ANSWER, step=ANSWER, **columns)
    return AttemptState(work.attempt, [*work.submissions, answer], work.policy)


def open_step(student_id: int, attempt_id: int, step_id: str, now: datetime) -> AttemptState:
    """Open the next step. Naming it makes a second click harmless."""
    with _locked(student_id, attempt_id, now) as work:
        _require_help(work)
        if step_id == work.next_step():
            _record(work, now, Action.HINT, step_id)
        _require_open(work, step_id)
    return work


def show_example(student_id: int, attempt_id: int, now: datetime) -> AttemptState:
    """Show a worked example with other numbers. It counts as help."""
    with _locked(student_id, attempt_id, now) as work:
        _require_help(work)
        if not work.example_shown:
            _record(work, now, Action.EXAMPLE)
    return work


def take_guess(student_id: int, attempt_id: int, guess: Fraction, now: datetime) -> AttemptState:
    """Keep a hunch, if it comes before any other work. It gets no verdict and costs nothing."""
    with _locked(student_id, attempt_id, now) as work:
        if work.may_guess:
            _record(work, now, Action.GUESS, value=formatting.exact(guess))
    return work


def reveal_step(student_id: int, attempt_id: int, step_id: str, now: datetime) -> AttemptState:
    """Show an open step's answer. Revealing the key ends the attempt."""
    lock = _giving_key(student_id, attempt_id, now) if step_id == ANSWER else None
    with lock or _locked(student_id, attempt_id, now) as work:
        _require_open(work, step_id)
        if step_id not in work.settled:
            _record(work, now, Action.REVEAL, step_id)
    return work


def show_solution(student_id: int, attempt_id: int, now: datetime) -> AttemptState:
    """Show the worked solution, which ends the attempt but takes nothing from a solved one."""
    with _giving_key(student_id, attempt_id, now) as work:
        if not work.solution_shown:
            _record(work, now, Action.SOLUTION)
    return work


@contextmanager
def _giving_key(student_id: int, attempt_id: int, now: datetime) -> Iterator[AttemptState]:
    """Check that the key may be shown, and end any twin in the same set that it would answer."""
    shown = own_attempt(student_id, attempt_id)
    with transaction.atomic():
        locks.student(student_id)
        same = standing_attempts(student_id).filter(origin=shown.origin, scenario=shown.scenario)
        twins = list(same.select_for_update().order_by("pk")) if shown.is_set_work else []
        with _locked(student_id, attempt_id, now) as work:
            if not work.shows_key(now):
                raise PermissionDenied("The answer has not been released yet.")
            yield work
        for twin in twins:
            if twin != shown and worth_of_copying(shown.question, twin.question) is Verdict.CORRECT:
                with _locked(student_id, twin.pk, now) as spoilt:
                    if not spoilt.is_over(now):
                        _record(spoilt, now, Action.FORFEIT)


def _require_help(work: AttemptState) -> None:
    if not work.may_have_help:
        raise PermissionDenied("There are no hints for this problem at the moment.")


def _require_open(work: AttemptState, step_id: str) -> None:
    if step_id not in work.open_steps():
        raise PermissionDenied("That step is not open yet.")
