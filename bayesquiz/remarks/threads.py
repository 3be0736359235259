"""What has been written about one attempt, in order, for its student or for staff."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import QuerySet

from bayesquiz.attempts.models import Attempt
from bayesquiz.attempts.state import AttemptState
from bayesquiz.remarks.models import Kind, Remark, shown_to_student
from problems.hints.steps import ANSWER


class Entry(NamedTuple):
    remark: Remark
    has_reply: bool
    answer: str
    """The answer that a comment is on, in words."""


def _thread(attempt: Attempt, remarks: QuerySet[Remark]) -> list[Entry]:
    found = list(remarks.filter(attempt=attempt).select_related("answer", "by"))
    replied, shown = {each.question_id for each in found}, AttemptState(attempt, []).as_shown
    return [
        Entry(each, each.pk in replied, shown(ANSWER, each.answer.text) if each.answer else "")
        for each in found
    ]


def for_staff(attempt: Attempt) -> list[Entry]:
    return _thread(attempt, Remark.objects.all())


def for_student(attempt: Attempt, now: datetime) -> list[Entry]:
    return _thread(attempt, shown_to_student(now))


def read(attempt: Attempt, now: datetime) -> list[Entry]:
    """Return the student's thread as it stood before this marked it as read."""
    thread = for_student(attempt, now)
    new = [e.remark.pk for e in thread if e.remark.waiting and e.remark.kind != Kind.QUESTION]
    Remark.objects.filter(pk__in=new).update(waiting=False)
    return thread
