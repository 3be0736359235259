"""A student's past work, as far as its verdicts have been released."""

from datetime import UTC, datetime
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.dispatch import Signal

from bayesquiz.attempts.models import Action, Attempt, Outcome, Submission, standing_attempts
from bayesquiz.attempts.state import AttemptState
from bayesquiz.queries import prepared, prepared_rows
from problems.hints.steps import ANSWER
from problems.questions.base import Question
from problems.questions.numeric import Numeric


class Past(NamedTuple):
    """An attempt in brief. The fields are Attempt's."""

    id: int
    origin: str
    scenario: str
    family: str
    skill: str
    guessable: bool
    support: str
    outcome: str
    first_try: bool | None
    mistake: str
    tried_at: datetime | None


_past = prepared_rows(
    lambda student, now: _released(student, now).order_by("pk").values_list(*Past._fields)
)


def past_of(student_id: int, now: datetime) -> list[Past]:
    """Return every attempt, oldest first."""
    rows = _past(student_id, now)
    return [Past._make((*brief, at and at.replace(tzinfo=UTC))) for *brief, at in rows]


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


between_problems = Signal()
"""Sent with a quiz's finished `attempt`. Its issuer returns whether any are still unopened."""

_quizzes = prepared(
    lambda student, now: Attempt.objects.filter(student=student, is_quiz=True, closes_at__gte=now)
)


def quiz_ends(student_id: int, now: datetime) -> datetime | None:
    """Return when the last quiz that the student has begun and not finished closes, if any."""
    unclosed = sorted(_quizzes(student_id, now), key=lambda a: a.closes_at or now, reverse=True)
    for _, of_one_quiz in groupby(unclosed, key=lambda a: (a.origin, a.closes_at)):
        own = [a for a in of_one_quiz if not (a.paused or a.by_staff)]
        in_hand = any(not AttemptState.load(attempt).is_finished(now) for attempt in own)
        if in_hand or (own and _has_more_to_come(own[0])):
            return own[0].closes_at
    return None


def _has_more_to_come(attempt: Attempt) -> bool:
    return any(reply for _, reply in between_problems.send(Attempt, attempt=attempt))


def keys_seen(student_id: int, origin: str) -> list[Question]:
    """Return the problems from this origin whose key the student asked for, withdrawn or not."""
    asked = Q(submissions__action=Action.SOLUTION) | Q(
        submissions__action=Action.REVEAL, submissions__step=ANSWER
    )
    return [a.question for a in Attempt.objects.filter(asked, student=student_id, origin=origin)]


def guesses_and_truths(
    student_id: int, now: datetime, most: int
) -> list[tuple[Fraction, Fraction]]:
    """Return the latest guesses at problems that are over, each with its key."""
    guesses = _released_submissions(student_id, now).filter(action=Action.GUESS)
    over = guesses.exclude(attempt__outcome=Outcome.OPEN).select_related("attempt").order_by("-pk")
    return [
        (Fraction(guess.value), question.value)
        for guess in over[:most]
        if guess.attempt.policy.shows_key(now)
        and isinstance(question := guess.attempt.question, Numeric)
    ]
