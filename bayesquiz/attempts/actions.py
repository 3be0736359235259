"""Everything that can be done to an attempt.

Each action commits before it returns, is safe to repeat, and checks the attempt's policy.
An attempt that is not this student's, or has been withdrawn, raises Attempt.DoesNotExist.
Scores are not kept here: whoever takes an answer to a set calls `assignments.syncing.rescore`.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from datetime import UTC, datetime
from fractions import Fraction

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _

from bayesquiz.attempts import closing, giving_away
from bayesquiz.attempts.models import (
    Action,
    Attempt,
    Draft,
    Submission,
    standing_attempt,
    standing_attempts,
)
from bayesquiz.attempts.state import AttemptState, other_parts, own_answers
from bayesquiz.common import locks
from problems.grading.verdicts import Grade, Verdict
from problems.hints.steps import ANSWER
from problems.languages import language
from problems.messages import define
from problems.notation.parse import AnswerFormat, is_calculation, read_answer
from problems.questions.base import Earlier, Question
from problems.scenario.examples import worth_of_copying
from problems.working.marking import Marking, mark, takes_working

MAX_ANSWERS = 500
MAX_STORED_TEXT = 1000
MAX_STORED_CELL = 250
MAX_EXPLANATION = 5000
MAX_WORKING = 5000
MAX_STORED_WORKING = MAX_WORKING + 1
"""So that working which has been cut is always handed back."""
SHARE_WITHOUT_METHOD = Fraction(1, 4)

Typed = str | Mapping[str, str]
"""An answer, or what is in each of its boxes, by id."""

_UNFINISHED = define("work-it-out", "Work that out, and give one number or one fraction.")()
_TOO_MUCH_WORKING = define(
    "too-much-working", "Working can have at most {limit} characters. Shorten it and send it again."
)(limit=MAX_WORKING)
NEEDS_WORKING = define(
    "needs-working",
    "Your teacher wants to see how you got this. Write your sums under “Show your working”, "
    "then send it again. This has not used a try.",
)()
_RIGHT_WITHOUT_METHOD = define(
    "right-without-method",
    "The answer is right, but your teacher requires working, and yours does not show the sums "
    "that lead to it. The answer alone earns a quarter of the points.",
)()
_CLOSE_WITHOUT_METHOD = define(
    "close-without-method",
    "The answer is near, but your teacher requires working, and yours does not show the sums "
    "that lead to it.",
)()
_OVER, _EQUALS = re.compile("[/÷]"), re.compile("[=≈]")
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")


class TooManyAnswersError(Exception):
    pass


@contextmanager
def _locked(
    student_id: int, attempt_id: int, now: datetime, typed_in: str = ""
) -> Iterator[AttemptState]:
    with transaction.atomic():
        attempt = standing_attempt(student_id, attempt_id, lock=True)
        if not attempt.is_set_work:  # a set's problem stays open, or its student could lose marks
            closing.require_open(student_id, now)
        if typed_in:
            attempt.question = attempt.question_in(typed_in)
        state = AttemptState.load(attempt)
        with attempt.speaking():
            yield state
            stored, columns = vars(attempt), state.summary
            if state.hinted and attempt.steps is None:
                columns["steps"] = attempt.question.steps_record()
        if changed := {name: value for name, value in columns.items() if stored[name] != value}:
            Attempt.objects.filter(pk=attempt_id).update(**changed)
            stored.update(changed)


def _record(
    state: AttemptState, now: datetime, action: Action, step_id: str = "", **fields: object
) -> None:
    state.add(
        Submission.objects.create(
            attempt_id=state.attempt.pk, at=now, action=action, step=step_id, **fields
        )
    )


def _storable(text: str, most: int = MAX_STORED_TEXT) -> str:
    return text[:most].replace("\0", "\ufffd")  # PostgreSQL cannot store NUL


def as_text(question: Question, typed: Typed, step_id: str = ANSWER) -> str:
    """Return what is stored of an answer. Each box is cut by itself, so that all read back."""
    if step_id == ANSWER and (blanks := question.blanks):
        cells = blanks.unpack(typed) if isinstance(typed, str) else typed
        return blanks.pack({id: _storable(text, MAX_STORED_CELL) for id, text in cells.items()})
    text = typed if isinstance(typed, str) else ""
    if question.needs_marking:
        return _storable(text.replace("\r\n", "\n"), MAX_EXPLANATION)
    return _storable(text)


def as_working(question: Question, typed: str) -> str:
    """Return what is stored of working: its lines, less any that are blank."""
    if not (typed and takes_working(question)):
        return ""
    lines = filter(None, map(str.strip, typed.splitlines()))
    return _storable("\n".join(lines), MAX_STORED_WORKING)


def take_answer(
    student_id: int,
    attempt_id: int,
    step_id: str,
    typed: Typed,
    now: datetime,
    *,
    working: str = "",
    sent: bool = True,
    by_staff: bool = False,
    typed_in: str = "",
) -> AttemptState:
    """Grade and store an answer to the problem (step ANSWER) or to one of its open steps.

    `now` is when it arrived. One that the student did not send uses no try, in case they are then
    given more time. `typed_in` is its language, if that may not be this request's.
    """
    with _locked(student_id, attempt_id, now, typed_in) as state:
        if by_staff != state.policy.by_staff:
            raise PermissionDenied(_("Your teacher enters the answer to this problem."))
        others = other_parts(state)
        if step_id != ANSWER:
            _require_usable(state, step_id, others, now)
        text = state.as_stored(step_id, as_text(state.attempt.question, typed, step_id))
        working = as_working(state.attempt.question, working) if step_id == ANSWER else ""
        earlier, own = state.answers(step_id), own_answers(others)
        if (
            earlier
            and (earlier[-1].working, earlier[-1].language) == (working, language())
            and _is_resent(state, earlier[-1], text, now)
            and not _now_follows(state, earlier[-1], own, now)
        ):
            return state
        if len(state.submissions) >= MAX_ANSWERS:
            raise TooManyAnswersError
        columns = _graded(state, step_id, text, working, own, now, sent)
        _record(state, now, Action.ANSWER, step_id, **columns)
        if state.policy.keeps_drafts and state.counted[-1:] == state.submissions[-1:]:
            Draft.objects.filter(attempt=state.attempt).delete()
        elif state.policy.keeps_drafts and step_id == ANSWER and not state.is_finished(now):
            older = Draft.objects.filter(attempt=state.attempt, at__lte=now)
            # It was handed back.
            older.update(text=text, working=working, language=language(), at=now, typed_at=now)
    return state


def _graded(
    state: AttemptState,
    step_id: str,
    text: str,
    working: str,
    own: Earlier,
    now: datetime,
    sent: bool,
) -> dict[str, object]:
    """Return the columns of an answer's submission."""
    if step_id == ANSWER:
        marking = _mark(state, text, working, own, sent)
    else:
        marking = Marking(_grade_step(state, step_id, text))
    result = marking.grade
    if not sent and result.verdict is Verdict.UNREADABLE:
        result = _grade_readable_cells(state, text, own, result)
    if state.hinted and result.cells and (shown := giving_away.cells_shown(state)):
        result = _without_cells(result, shown)
    value = "" if result.value is None else str(result.value)
    method, standing = {}, {}
    if step_id == ANSWER:
        method = _method_columns(state, text, marking)
        before = _on_arrival(state, now)
        tells_more = bool(method) and _is_new_working(before, text, working, marking)
        repeats = None if tells_more else value or text
        standing = _standing(before, result.verdict, repeats, now, sent)
    return {
        "text": text,
        "working": working,
        "language": language(),
        "verdict": result.verdict,
        "value": value,
        "share": "" if result.share is None else str(result.share),
        "cells": dict(result.cells) or None,
        "follows": result.follows,
        "mistake": result.methods[0] if result.methods else "",
        "feedback": result.feedback.to_json(),
        **method,
        **standing,
    }


def _method_columns(state: AttemptState, text: str, marking: Marking) -> dict[str, object]:
    if marking.grade.verdict is Verdict.UNREADABLE:
        return {}
    was_read = marking.lines or marking.marks or marking.broke_at
    if not (was_read or is_calculation(text, state.attempt.question.answer_format)):
        return {}
    # Or revealing each step, and copying it out, would pay.
    is_copied = state.was_shown_figures and marking.grade.verdict is not Verdict.CORRECT
    return {
        "marking": marking.to_json(),
        "credit": str(0 if is_copied else marking.credit),
        "broke_at": marking.broke_at or "",
    }


def _is_new_working(state: AttemptState, text: str, working: str, marking: Marking) -> bool:
    """Whether there is more to be told of this answer than of any earlier one with its value."""
    shows_steps = marking.credit or is_calculation(text, state.attempt.question.answer_format)
    return not any(
        answer.value == str(marking.grade.value)
        and working in ("", answer.working)
        and (answer.text == text or not shows_steps)
        for answer in state.counted
    )


def _without_cells(result: Grade, shown: set[str]) -> Grade:
    """A box whose value the steps have shown earns nothing, or revealing them all would pay."""
    if result.verdict in (Verdict.UNREADABLE, Verdict.INCORRECT):
        return result
    earning = {id for id, v in result.cells.items() if v in (Verdict.CORRECT, Verdict.PARTIAL)}
    verdict = Verdict.CORRECT if result.verdict is Verdict.CORRECT else Verdict.PARTIAL
    return result._replace(verdict=verdict, share=Fraction(len(earning - shown), len(result.cells)))


def _on_arrival(state: AttemptState, now: datetime) -> AttemptState:
    """Return the attempt without what its deadline, since passed, has brought about."""
    before = [done for done in state.submissions if not (done.deadline and now <= done.deadline)]
    return state if len(before) == len(state.submissions) else AttemptState(state.attempt, before)


def _standing(
    state: AttemptState, verdict: Verdict, value: str | None, now: datetime, sent: bool
) -> dict[str, object]:
    """Return the columns that say whether an answer to the problem counts.

    `value` is None for an answer whose working is new, which is therefore no repeat.
    """
    policy, readable = state.policy, verdict is not Verdict.UNREADABLE
    if policy.by_staff:
        return {"too_late": bool(state.marks), "uses_try": readable and not state.marks}
    if not (sent or state.is_over(now)):
        return {"deadline": policy.closes_at}
    if not state.is_finished(now):
        return {"uses_try": readable and _uses_try(state, verdict, value, now)}
    if policy.is_late(now) and not state.is_over(
        now
    ):  # it will count if the deadline moves past it
        return {"too_late": True, "deadline": policy.extended_to or policy.closes_at}
    return {"too_late": True}


def _is_resent(state: AttemptState, last: Submission, text: str, now: datetime) -> bool:
    """A double click or a retry. After work on the steps, the same text may read differently."""
    held = not state.policy.shows_verdicts(last.at)
    reopened = last.too_late and last not in state.counted and not state.is_finished(now)
    same = state.as_stored(last.step, last.text) == text
    return same and (held or last is state.submissions[-1]) and not reopened


def _now_follows(state: AttemptState, last: Submission, own: Earlier, now: datetime) -> bool:
    """Whether an answer that was marked wrong follows from another part, answered since."""
    if not own or last.step != ANSWER or not state.policy.shows_verdicts(now):
        return False
    return not state.is_finished(now) and _mark(state, last.text, last.working, own).grade.follows


def _mark(state: AttemptState, text: str, working: str, own: Earlier, sent: bool = True) -> Marking:
    """Whether an answer is handed back, which is free, never depends on a value being right."""
    question, lines = state.attempt.question, working.splitlines()
    refusal = unfinished(question, text, state.policy.final_number)
    if sent and (refusal or not text.strip()):
        return Marking(refusal or question.grade(text, own))
    if sent and len(working) > MAX_WORKING:
        return Marking(Grade(Verdict.UNREADABLE, None, _TOO_MUCH_WORKING))
    marking = mark(
        question, "" if refusal else text, lines, own, is_guarded=state.attempt.is_set_work
    )
    result = marking.grade
    if result.verdict is Verdict.UNREADABLE:
        if sent or not marking.credit:
            return Marking(refusal or result)
        # When time runs out, working earns its marks without an answer.
        return marking._replace(grade=result._replace(verdict=Verdict.INCORRECT))
    if state.policy.requires_working and not state.worked_a_step and has_sums_to_show(question):
        shows_sums = len(_FIGURE.findall(working)) > 1
        if sent and not (shows_sums or _shows_a_sum(text, question.answer_format)):
            return Marking(Grade(Verdict.UNREADABLE, None, NEEDS_WORKING))
        if not marking.shows_method and result.verdict in (Verdict.CORRECT, Verdict.CLOSE):
            return _without_method(marking)
    is_a_step = state.hinted and not question.blanks and ANSWER in state.hint_steps.steps
    if is_a_step and result.verdict is not Verdict.CORRECT and text and not marking.broke_at:
        return marking._replace(grade=_grade_step(state, ANSWER, text))
    return marking


def _shows_a_sum(answer: str, answer_format: AnswerFormat) -> bool:
    """0.038/0.94 is a final number and a step too. 19/470 and 1/3.7 are only numbers."""

    def divides_decimals(text: str) -> bool:
        with suppress(ValueError):  # unreadable, or not one division
            top, bottom = (read_answer(s, AnswerFormat.AMOUNT).value for s in _OVER.split(text))
            return top != 1 and not top.denominator == bottom.denominator == 1
        return False

    sides = _EQUALS.split(answer)
    return any(is_calculation(side, answer_format) or divides_decimals(side) for side in sides)


def has_sums_to_show(question: Question) -> bool:
    """Working cannot be required of an answer that is read straight off the story."""
    if not takes_working(question) or question.value is None:
        return False
    return not mark(question, f"{float(question.value):.15f}").shows_method


def _without_method(marking: Marking) -> Marking:
    """The problem stays open, so a student with a try left can still show how."""
    result = marking.grade._replace(verdict=Verdict.INCORRECT, feedback=_CLOSE_WITHOUT_METHOD)
    if marking.grade.verdict is Verdict.CLOSE:
        return marking._replace(grade=result)
    result = result._replace(
        verdict=Verdict.PARTIAL, feedback=_RIGHT_WITHOUT_METHOD, share=SHARE_WITHOUT_METHOD
    )
    return marking._replace(grade=result, marks=(), credit=Fraction(0))


def _grade_step(state: AttemptState, step_id: str, text: str) -> Grade:
    return state.hint_steps.grade(state.hint_steps.steps[step_id], text, state.slipped())


def _grade_readable_cells(state: AttemptState, text: str, own: Earlier, whole: Grade) -> Grade:
    """When time runs out, one half-typed box must not cost the marks for the rest."""
    if not (blanks := state.attempt.question.blanks):
        return whole
    typed = blanks.unpack(text)
    readable = {id: typed[id] for id in typed if whole.cells.get(id) is not Verdict.UNREADABLE}
    if readable == typed:
        return whole
    rest = blanks.pack(readable)
    result = _mark(state, rest, "", own).grade
    if result.verdict is Verdict.UNREADABLE:  # a calculation was refused before the rest was read
        return _grade_readable_cells(state, rest, own, result)
    return result


def unfinished(question: Question, text: str, final_number: bool) -> Grade | None:
    """Return the refusal of a calculation, where a final number is required."""
    if not final_number or question.needs_marking:
        return None
    if blanks := question.blanks:
        typed = blanks.unpack(text)
        cells = {
            cell.id: Verdict.UNREADABLE
            for cell in blanks.empty_cells
            if is_calculation(typed.get(cell.id, ""), cell.answer_format)
        }
        return Grade(Verdict.UNREADABLE, None, _UNFINISHED, cells=cells) if cells else None
    if is_calculation(text, question.answer_format):
        return Grade(Verdict.UNREADABLE, None, _UNFINISHED)
    return None


def _uses_try(state: AttemptState, verdict: Verdict, value: str | None, now: datetime) -> bool:
    if not state.policy.shows_verdicts(now):
        return True  # a free try would tell the student that the answer was close
    alike = [
        answer.value or state.as_stored(ANSWER, answer.text)
        for answer in state.counted
        if answer.verdict == verdict
    ]
    return value not in alike and (verdict is not Verdict.CLOSE or bool(alike))


def withdraw(student_id: int, attempt_id: int, now: datetime) -> None:
    """Strike out an attempt that staff entered by mistake. It is kept, but counts nowhere."""
    with _locked(student_id, attempt_id, now) as state:
        if not state.policy.by_staff:
            raise PermissionDenied(_("A student’s own work cannot be withdrawn."))
        _record(state, now, Action.WITHDRAW)


def mark_explanation(
    attempt: Attempt, share: Fraction, comment: str, now: datetime
) -> AttemptState:
    """Store a teacher's mark, from 0 to 1, in place of any earlier one.

    Work on paper that was entered with no answer takes a mark in the same way.
    """
    if not 0 <= share <= 1:
        raise ValueError("A share of the points is between 0 and 1.")
    comment = _storable(comment, MAX_EXPLANATION)
    with _locked(attempt.student_id, attempt.pk, now) as state:
        if not (state.explanation or (state.policy.by_staff and not state.counted)):
            raise PermissionDenied(_("There is no explanation here to mark."))
        last = state.teachers_mark
        if not last or (last.share, last.text) != (str(share), comment):
            _record(state, now, Action.MARK, share=str(share), text=comment)
    return state


def keep_draft(
    student_id: int,
    attempt_id: int,
    typed: Typed,
    now: datetime,
    typed_at: datetime | None = None,
    working: str = "",
) -> AttemptState:
    """Keep what is being typed, to hand in if time runs out."""
    with _locked(student_id, attempt_id, now) as state:
        if not state.policy.keeps_drafts or _on_arrival(state, now).is_finished(now):
            raise PermissionDenied(_("This problem is not taking drafts."))
        typed_at = min(typed_at or now, now)
        if typed_at >= last_typed_at(state):  # or it comes late, from an older tab
            state.draft = Draft(
                attempt_id=attempt_id,
                text=as_text(state.attempt.question, typed),
                working=as_working(state.attempt.question, working),
                language=language(),
                at=now,
                typed_at=typed_at,
            )
            state.draft.save()
    return state


def last_typed_at(state: AttemptState) -> datetime:
    """Return when the answer was last changed, as a draft or by being sent."""
    times = [answer.at for answer in state.answers(ANSWER)]
    if state.policy.keeps_drafts and state.draft:
        times.append(state.draft.typed_at or state.draft.at)
    return max(times, default=datetime.fromtimestamp(0, UTC))


@transaction.atomic
def hand_in_draft(attempt_id: int, now: datetime) -> AttemptState | None:
    """Take the draft of an attempt that has closed as an answer, given when it was typed."""
    # Read again under the lock: a last keystroke, an answer or an extension may have come first.
    closed = Attempt.objects.select_for_update().filter(pk=attempt_id, closes_at__lt=now)
    for student_id, closes_at in closed.values_list("student_id", "closes_at"):
        for draft in Draft.objects.filter(pk=attempt_id):
            draft.delete()
            if draft.text.strip() or draft.working:
                with suppress(TooManyAnswersError):
                    return take_answer(
                        student_id,
                        attempt_id,
                        ANSWER,
                        draft.text,
                        min(draft.at, closes_at or now),  # the limit may have been cut
                        working=draft.working,
                        sent=False,
                        typed_in=draft.language,
                    )
    return None


def as_handed_in(state: AttemptState, draft: Draft | None, now: datetime) -> AttemptState:
    """Return the attempt as `hand_in_draft` would leave it. Nothing is stored."""
    if draft is None or not state.policy.is_closed(now):
        return state
    at = min(draft.at, state.policy.closes_at or now)
    attempt = copy(state.attempt)
    attempt.question = attempt.question_in(draft.language)
    as_typed = AttemptState(attempt, state.submissions, state.policy)
    with attempt.speaking():
        own = own_answers(other_parts(as_typed))
        text = as_typed.as_stored(ANSWER, draft.text)
        columns = _graded(as_typed, ANSWER, text, draft.working, own, at, sent=False)
    answer = Submission(at=at, action=Action.ANSWER, step=ANSWER, **columns)
    return AttemptState(state.attempt, [*state.submissions, answer], state.policy)


def open_step(student_id: int, attempt_id: int, step_id: str, now: datetime) -> AttemptState:
    """Open the next step. Naming it makes a second click harmless."""
    with _locked(student_id, attempt_id, now) as state:
        _require_help(state)
        is_locked = giving_away.lock_on(state, other_parts(state), now)
        if step_id == state.next_step() and not is_locked:
            _record(state, now, Action.HINT, step_id)
        _require_open(state, step_id)
    return state


def open_hints(student_id: int, attempt_id: int, now: datetime) -> AttemptState:
    """Open the steps, at the student's first error if that is known."""
    with _locked(student_id, attempt_id, now) as state:
        _require_help(state)
        others = other_parts(state)
        if not state.hinted:
            if giving_away.lock_on(state, others, now):
                raise PermissionDenied(_("That step is not open yet."))
            error = giving_away.first_error(state, others, now)
            if error is not None and (step_id := state.attempt.question.step_for(error)):
                _record(state, now, Action.HINT, step_id, text=str(error))
            else:
                _record(state, now, Action.HINT, state.next_step() or "")
    return state


@transaction.atomic
def switch_route(student_id: int, attempt_id: int, approach: str, now: datetime) -> AttemptState:
    """Give the open steps or solution by another route. What help has cost so far stands."""
    with _with_twins(student_id, attempt_id, now) as (state, _twins):
        attempt = state.attempt
        if approach not in giving_away.open_routes(state, other_parts(state), now):
            raise PermissionDenied(_("That method is not on offer for this problem."))
        if approach != attempt.question.approach:
            if len(state.submissions) >= MAX_ANSWERS:
                raise TooManyAnswersError
            _record(state, now, Action.ROUTE, text=approach)
            Attempt.objects.filter(pk=attempt_id).update(route=approach, steps=None)
    with _locked(student_id, attempt_id, now) as state:  # which records the new route's steps
        note_steps_seen(state, now)
    return show_solution(student_id, attempt_id, now) if state.solution_shown else state


def unlock_step(student_id: int, attempt_id: int, step_id: str, now: datetime) -> AttemptState:
    """Give up the other parts whose key a locked step would show, and open it."""
    with _with_twins(student_id, attempt_id, now) as (state, twins):
        others = other_parts(state)
        lock = giving_away.lock_on(state, others, now)
        if lock and lock.step_id == step_id:
            _end_answered(state, twins, giving_away.shown_by(state, step_id, others, now), now)
    return open_step(student_id, attempt_id, step_id, now)


def note_steps_seen(state: AttemptState, now: datetime) -> None:
    """Keep the parts whose key a settled step shows from earning more, if given more tries."""
    attempt = state.attempt
    if not attempt.first_part_id:
        return
    others, shown = other_parts(state), set[int]()
    with attempt.speaking():
        for step_id in state.settled - {ANSWER}:
            if step_id in state.hint_steps.steps:  # or it was noted before the route was switched
                shown |= giving_away.shown_by(state, step_id, others, now)
    # A part in hand is ended only with the student's consent.
    shown -= {part.attempt.part for part in giving_away.at_stake(others, shown, now)}
    if shown:
        with _with_twins(attempt.student_id, attempt.pk, now) as (locked, twins):
            _end_answered(locked, twins, shown, now)


def show_example(student_id: int, attempt_id: int, now: datetime) -> AttemptState:
    """Show a worked example with other numbers. It counts as help."""
    with _locked(student_id, attempt_id, now) as state:
        _require_help(state)
        if not state.example_shown:
            _record(state, now, Action.EXAMPLE)
    return state


def take_guess(student_id: int, attempt_id: int, guess: Fraction, now: datetime) -> AttemptState:
    """Keep a hunch, if it comes before any other work. It gets no verdict and costs nothing."""
    with _locked(student_id, attempt_id, now) as state:
        if state.may_guess:
            _record(state, now, Action.GUESS, value=str(guess))
    return state


def reveal_step(student_id: int, attempt_id: int, step_id: str, now: datetime) -> AttemptState:
    """Show an open step's answer. Revealing the key ends the attempt."""
    lock = _giving_key(student_id, attempt_id, now) if step_id == ANSWER else None
    with lock or _locked(student_id, attempt_id, now) as state:
        _require_usable(state, step_id, other_parts(state), now)
        if step_id not in state.settled:
            figure = state.hint_steps.values.get(step_id, "")
            _record(state, now, Action.REVEAL, step_id, value=str(figure))
    note_steps_seen(state, now)
    return state


def show_solution(
    student_id: int, attempt_id: int, now: datetime, *, gives_up_parts: bool = False
) -> AttemptState:
    """Show the worked solution, which ends the attempt but takes nothing from a solved one.

    If it shows the key of other parts that can still earn marks, the student must give those up.
    """
    with _giving_key(student_id, attempt_id, now, gives_up_parts) as state:
        if not state.solution_shown:
            _record(state, now, Action.SOLUTION)
    return state


@contextmanager
def _with_twins(
    student_id: int, attempt_id: int, now: datetime
) -> Iterator[tuple[AttemptState, list[Attempt]]]:
    """Lock the attempt, its other parts, and any other copy of its scenario in the same set."""
    shown = standing_attempt(student_id, attempt_id)
    with transaction.atomic():
        locks.student(student_id)
        same = standing_attempts(student_id).select_for_update().order_by("pk")
        if shown.is_set_work:
            same = same.filter(assignment_id=shown.assignment_id, scenario=shown.scenario)
        else:
            same = same.filter(first_part=shown.first_part_id) if shown.letter else same.none()
        twins = [twin for twin in same if twin != shown]
        with _locked(student_id, attempt_id, now) as state:
            yield state, twins


@contextmanager
def _giving_key(
    student_id: int, attempt_id: int, now: datetime, gives_up_parts: bool = False
) -> Iterator[AttemptState]:
    """Check that the key may be shown, and end whatever else it would answer."""
    with _with_twins(student_id, attempt_id, now) as (state, twins):
        if not state.shows_key(now):
            raise PermissionDenied(_("The answer has not been released yet."))
        others = other_parts(state)
        shown = giving_away.shown_by(state, None, others, now)
        if not gives_up_parts and giving_away.at_stake(others, shown, now):
            raise PermissionDenied(_("That would show the answer to a part that is still open."))
        yield state
        _end_answered(state, twins, {state.attempt.part, *shown}, now)


def _end_answered(
    state: AttemptState, twins: Sequence[Attempt], positions: Collection[int], now: datetime
) -> None:
    """End each twin that the keys of these parts of the attempt's draw would answer."""
    shown = state.attempt
    for twin in twins:
        if twin.part not in positions:
            continue
        if shown.first_part_id and twin.first_part_id == shown.first_part_id:
            with _locked(shown.student_id, twin.pk, now) as part:
                if not (part.given_away or part.key_shown or part.is_solved(now)):
                    _record(part, now, Action.GIVEN_AWAY)
        elif worth_of_copying(shown.question.parts[twin.part], twin.question) is Verdict.CORRECT:
            with _locked(shown.student_id, twin.pk, now) as spoilt:
                if not spoilt.is_over(now):
                    _record(spoilt, now, Action.FORFEIT)


def _require_help(state: AttemptState) -> None:
    if not state.may_have_help:
        raise PermissionDenied(_("There are no hints for this problem at the moment."))


def _require_open(state: AttemptState, step_id: str) -> None:
    if step_id not in state.open_steps():
        raise PermissionDenied(_("That step is not open yet."))


def _require_usable(
    state: AttemptState, step_id: str, others: Sequence[AttemptState], now: datetime
) -> None:
    _require_open(state, step_id)
    if others and step_id not in giving_away.usable_steps(
        state, giving_away.lock_on(state, others, now)
    ):
        raise PermissionDenied(_("That would show the answer to a part that is still open."))
