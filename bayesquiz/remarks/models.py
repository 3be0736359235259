from datetime import datetime

from django.db import models
from django.db.models import Q

from bayesquiz.attempts.models import Attempt, Submission
from bayesquiz.courses.models import Course, Member

MAX_LENGTH = 1000


class Kind(models.TextChoices):
    QUESTION = "question"
    REPLY = "reply"
    COMMENT = "comment"


class Remark(models.Model):
    """Something written about an attempt. It moves with the attempt, and is deleted with it."""

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="remarks")
    course = models.ForeignKey(Course, models.CASCADE, related_name="remarks")
    kind = models.CharField(max_length=10, choices=Kind)
    at = models.DateTimeField()
    text = models.TextField()
    by = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="remarks")
    """Which of the staff wrote it. None for a question, or once their account is deleted."""
    question = models.ForeignKey("self", models.CASCADE, null=True, related_name="replies")
    """What a reply replies to."""
    answer = models.ForeignKey(Submission, models.CASCADE, null=True, related_name="comments")
    """What a comment is on. None if it is on the problem as a whole."""
    waiting = models.BooleanField(default=True)
    """A question waits for staff to deal with it, and the rest for the student to read them."""

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.kind} on attempt {self.attempt_id}"


def shown_to_student(now: datetime) -> models.QuerySet[Remark]:
    """A comment would give a held verdict away, so is held with it. A reply cannot wait."""
    return Remark.objects.exclude(Q(kind=Kind.COMMENT, attempt__verdicts_from__gte=now))


def questions_in(course_id: int) -> models.QuerySet[Remark]:
    """Return those of present students, less any about paper that was entered by mistake."""
    return Remark.objects.filter(
        course=course_id,
        kind=Kind.QUESTION,
        attempt__item_attempt__participation__member__dropped=False,
    )
