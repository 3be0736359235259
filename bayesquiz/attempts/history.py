"""A student's past work, as far as its verdicts have been released."""

from datetime import datetime
from fractions import Fraction
from typing import NamedTuple

from django.db.models import Q, QuerySet

from bayesquiz.attempts.models import Action, Attempt, Outcome, Submission, standing_attempts
from problems.hints.steps import ANSWER
from problems.questions.base import Question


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


def past_of(student_id: int, now: datetime) -> list[Past]:
    """Return every attempt, oldest first."""
    rows = _released(student_id, now).order_by("pk").values_list(*Past._fields)
    return [Past._make(row) for row in rows]


def _released(student_id: int, now: datetime) -> QuerySet[Attempt]:
    released = Q(verdicts_from=None) | Q(verdicts_from__lt=now)
    return standing_attempts(student_id).filter(released)


def released_attempts(student_id: int, now: datetime) -> QuerySet[Attempt]:
    """Return the attempts that were started and whose outcome the student may know."""
    return _released(student_id, now).exclude(outcome=Outcome.NEW)


def _released_submissions(student_id: int, now: datetime) -> QuerySet[Submission]:
    return Submission.objects.filter(attempt__in=released_attempts(student_id, now))


def released_mistakes(student_id: int, now: datetime) -> QuerySet[Submission]:
    return _released_submissions(student_id, now).filter(too_late=False).exclude(mistake="")


def keys_seen(student_id: int, assignment_id: int) -> list[Question]:
    """Return the problems of this set whose key the student asked for, withdrawn or not."""
    asked = Q(submissions__action=Action.SOLUTION) | Q(
        submissions__action=Action.REVEAL, submissions__step=ANSWER
    )
    seen = Attempt.objects.filter(asked, student=student_id, assignment_id=assignment_id)
    return [attempt.question for attempt in seen.only("snapshot")]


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
