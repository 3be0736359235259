"""A student's past work, as far as its verdicts have been released."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from fractions import Fraction
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from bayesquiz.attempts.giving_away import cells_of_steps
from bayesquiz.attempts.models import (
    STANDING,
    Action,
    Attempt,
    Outcome,
    Submission,
    Support,
    standing_attempts,
)
from bayesquiz.attempts.state import AttemptState
from bayesquiz.common import rows
from problems.hints.steps import ANSWER
from problems.questions.base import Question

_PARTS_FOR_A_SLIP = 4
_RELEASED = f"{STANDING} AND (verdicts_from IS NULL OR verdicts_from < %s)"


class Past(NamedTuple):
    """An attempt in brief. The fields are Attempt's."""

    id: int
    assignment_id: int | None
    pick: dict[str, str]
    scenario: str
    family: str
    skill: str
    guessable: bool
    support: str
    outcome: str
    first_try: bool | None
    mistake: str
    tried_at: datetime | None
    first_part_id: int | None = None
    needs_marking: bool = False


def in_brief(state: AttemptState) -> Past:
    """Return the attempt as it has been replayed, which may differ from its stored summary."""
    columns: dict[str, Any] = {"pick": {}} | vars(state.attempt) | state.summary
    return Past._make(columns[name] for name in Past._fields)


def attempts_of(student_id: int, now: datetime) -> list[Past]:
    """Return every attempt, oldest first."""
    found = rows.values(Attempt, Past._fields, f"WHERE {_RELEASED} ORDER BY id", student_id, now)
    return [Past._make(row) for row in found]


def past_of(student_id: int, now: datetime) -> list[Past]:
    """Return every problem, oldest first. One with parts comes once."""
    return by_problem(attempts_of(student_id, now))


def by_problem(attempts: Iterable[Past]) -> list[Past]:
    draws = defaultdict(list)
    for attempt in attempts:
        draws[attempt.first_part_id or attempt.id].append(attempt)
    return [parts[0] if len(parts) == 1 else _as_one(parts) for parts in draws.values()]


def _as_one(parts: list[Past]) -> Past:
    """A story is one piece of evidence, or it could master a skill by itself.

    It succeeds if every part is right at the first try, less a few slips that were mended unaided.
    """
    marked = [part for part in parts if not part.needs_marking] or parts
    outcomes = {part.outcome for part in marked}
    tried = [(part.tried_at, part.first_try) for part in marked if part.tried_at]
    slips = [at for at, success in tried if not success]
    first_try, tried_at = None, None
    if outcomes == {Outcome.UNAIDED} and len(slips) <= len(marked) // _PARTS_FOR_A_SLIP:
        first_try, tried_at = True, max(tried)[0]
    elif slips:
        first_try, tried_at = False, min(slips)
    if {part.outcome for part in parts} == {Outcome.NEW}:
        outcome = Outcome.NEW
    elif any(part.outcome in (Outcome.NEW, Outcome.OPEN) for part in parts):
        outcome = Outcome.OPEN
    else:
        worst_first = (Outcome.UNSOLVED, Outcome.HINTED, Outcome.UNAIDED)
        outcome = next((o for o in worst_first if o in outcomes), Outcome(marked[0].outcome))
    return parts[0]._replace(
        guessable=all(part.guessable for part in marked),
        support=min((part.support for part in parts), key=Support.values.index),
        outcome=outcome,
        first_try=first_try,
        tried_at=tried_at,
        mistake=next((part.mistake for part in marked if part.mistake), ""),
    )


def released_attempts(student_id: int, now: datetime) -> QuerySet[Attempt]:
    """Return the attempts that were started and whose outcome the student may know."""
    released = Q(verdicts_from=None) | Q(verdicts_from__lt=now)
    return standing_attempts(student_id).filter(released).exclude(outcome=Outcome.NEW)


def _released_submissions(student_id: int, now: datetime) -> QuerySet[Submission]:
    return Submission.objects.filter(attempt__in=released_attempts(student_id, now))


def released_mistakes(student_id: int, now: datetime) -> QuerySet[Submission]:
    return _released_submissions(student_id, now).filter(too_late=False).exclude(mistake="")


def keys_seen(student_id: int, assignment_id: int) -> list[Question]:
    """Return the problems and parts of this set whose key the student saw, withdrawn or not."""
    shown_on = rows.joined(
        [Attempt, Submission],
        """
        JOIN attempts_submission submission ON submission.attempt_id = attempt.id
        WHERE student_id = %s AND assignment_id = %s
        AND (action IN (%s, %s) OR (action = %s AND (step = %s OR steps IS NOT NULL)))
        """,
        *(student_id, assignment_id, Action.SOLUTION, Action.GIVEN_AWAY, Action.REVEAL, ANSWER),
    )
    seen = []
    for attempt, how in shown_on:
        question = attempt.question
        if how.action == Action.REVEAL and how.step != ANSWER:
            seen += [question] if cells_of_steps(question, [how.step]) else []
            continue
        seen.append(question)
        if how.action != Action.GIVEN_AWAY and (shown := question.gives_away(None)):
            # A part that was issued with it has its own record of being given away.
            issued = Attempt.objects.filter(first_part=attempt.first_part_id)
            seen += (question.parts[n] for n in shown - set(issued.values_list("part", flat=True)))
    return seen


def guesses_and_truths(
    student_id: int, now: datetime, most: int
) -> list[tuple[Fraction, Fraction]]:
    """Return the latest guesses at problems that are over, each with its key."""
    guesses = _released_submissions(student_id, now).filter(action=Action.GUESS)
    over = guesses.exclude(attempt__outcome=Outcome.OPEN).select_related("attempt").order_by("-pk")
    return [
        (Fraction(guess.value), truth)
        for guess in over[:most]
        if guess.attempt.policy.shows_key(now)
        and (truth := guess.attempt.question.value) is not None
    ]
