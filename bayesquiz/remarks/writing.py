"""All that changes a remark. Each function raises ValidationError with the reason if it cannot."""

from datetime import datetime

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from bayesquiz.accounts import limits
from bayesquiz.attempts.models import Attempt, Submission
from bayesquiz.courses.models import Member
from bayesquiz.remarks.models import Kind, Remark

MOST_QUESTIONS = 10
"""About one problem."""


def _take_turn(attempt: Attempt) -> None:
    """The update also locks the attempt's row until the transaction ends."""
    Attempt.objects.filter(pk=attempt.pk).update(has_remarks=True)


@transaction.atomic
def ask(student: Member, attempt: Attempt, text: str, now: datetime) -> None:
    _take_turn(attempt)
    asked = list(attempt.remarks.filter(kind=Kind.QUESTION))
    if waiting := [question.text for question in asked if question.waiting]:
        if text in waiting:  # sent twice
            return
        raise ValidationError(
            _("You have a question waiting about this problem. Take it back to change it.")
        )
    if len(asked) >= MOST_QUESTIONS:
        raise ValidationError(
            _("This problem has had all the questions it can take. Talk to your teacher instead.")
        )
    try:
        limits.QUESTIONS.spend(student.user_id)
    except limits.TooManyError as error:
        said = _("You have asked many questions in a short time. {advice}")
        raise ValidationError(said.format(advice=error.advice)) from error
    attempt.remarks.create(course=student.course, kind=Kind.QUESTION, text=text, at=now)


@transaction.atomic
def take_back_question(attempt: Attempt, question_id: int) -> str:
    """Return its text, or nothing if it has gone already."""
    _take_turn(attempt)
    question = attempt.remarks.filter(kind=Kind.QUESTION, pk=question_id).first()
    if question is None:
        return ""
    if question.replies.exists():
        raise ValidationError(_("Your teacher has replied, so the question stays."))
    question.delete()
    return question.text


def _question(attempt: Attempt, question_id: int) -> Remark:
    _take_turn(attempt)
    if question := attempt.remarks.filter(kind=Kind.QUESTION, pk=question_id).first():
        return question
    raise ValidationError(_("The student has taken that question back."))


def _set_waiting(question: Remark, waiting: bool) -> None:
    question.waiting = waiting
    question.save(update_fields=["waiting"])


@transaction.atomic
def reply(by: Member, attempt: Attempt, question_id: int, text: str, now: datetime) -> None:
    question = _question(attempt, question_id)
    attempt.remarks.create(
        course=by.course, kind=Kind.REPLY, by=by, question=question, text=text, at=now
    )
    _set_waiting(question, False)


@transaction.atomic
def close(attempt: Attempt, question_id: int) -> None:
    """Take a question out of the queue with no reply, as when it was answered in class."""
    _set_waiting(_question(attempt, question_id), False)


@transaction.atomic
def reopen(attempt: Attempt, question_id: int) -> None:
    question = _question(attempt, question_id)
    _set_waiting(question, not question.replies.exists())


@transaction.atomic
def comment(
    by: Member, attempt: Attempt, answer: Submission | None, text: str, now: datetime
) -> None:
    _take_turn(attempt)
    attempt.remarks.create(
        course=by.course, kind=Kind.COMMENT, by=by, answer=answer, text=text, at=now
    )


@transaction.atomic
def take_back(by: Member, attempt: Attempt, remark_id: int) -> Remark | None:
    """Delete a reply or a comment, and return it. A question left with no reply waits again."""
    _take_turn(attempt)
    remark = attempt.remarks.exclude(kind=Kind.QUESTION).filter(pk=remark_id).first()
    if remark is None:
        return None
    if not (by.is_teacher or remark.by_id == by.pk):
        raise ValidationError(_("An assistant can take back only what they wrote themselves."))
    remark.delete()
    if remark.question_id:
        reopen(attempt, remark.question_id)
    return remark
