from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import models

from bayesquiz.attempts.policy import Policy, Support
from bayesquiz.queries import prepared
from problems.grading.verdicts import Verdict
from problems.hints.steps import ANSWER
from problems.problem import Problem
from problems.questions import question_for
from problems.questions.base import Question


class WrittenOnce(models.Model):
    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError(f"A stored {type(self).__name__} is never edited.")
        super().save(*args, **kwargs)


class Outcome(models.TextChoices):
    NEW = "new", "Not started"
    OPEN = "open", "Not solved yet"
    UNAIDED = "unaided", "Solved unaided"
    HINTED = "hinted", "Solved with hints"
    UNSOLVED = "unsolved", "Not solved"
    WITHDRAWN = "withdrawn", "Entered by mistake"


class Attempt(WrittenOnce):
    """A problem as it was issued to one student, whatever later happens to the bank."""

    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    issued_at = models.DateTimeField()
    origin = models.CharField(max_length=200, blank=True)
    """The issuer's own reference. If it is a path, the problem's page leads back there."""
    note = models.TextField(blank=True)
    """Tells the student why they have this problem."""
    scenario = models.CharField(max_length=100)
    family = models.CharField(max_length=100)
    level = models.PositiveSmallIntegerField()
    skill = models.CharField(max_length=40)
    guessable = models.BooleanField()
    is_choice = models.BooleanField(default=False)

    # The policy. Its issuer may change it, through `issuing.revise`.
    tries = models.PositiveSmallIntegerField(null=True)
    support = models.CharField(max_length=20, choices=Support)
    verdicts_from = models.DateTimeField(null=True)
    key_from = models.DateTimeField(null=True)
    closes_at = models.DateTimeField(null=True)
    final_number = models.BooleanField()
    keeps_drafts = models.BooleanField()
    by_staff = models.BooleanField()
    paused = models.BooleanField(default=False)
    extended_to = models.DateTimeField(null=True)
    is_quiz = models.BooleanField(default=False)

    # A summary for quick lists. `AttemptState` rebuilds it from the submissions.
    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.NEW)
    first_try = models.BooleanField(null=True)
    tried_at = models.DateTimeField(null=True)
    mistake = models.CharField(max_length=40, blank=True)

    seed = models.BigIntegerField()
    snapshot = models.JSONField()

    def __str__(self) -> str:
        return f"Attempt {self.pk} at {self.scenario}"

    @cached_property
    def question(self) -> Question:
        return question_for(Problem.from_snapshot(self.snapshot))

    @property
    def title(self) -> str:
        return str(self.snapshot["title"])

    @property
    def is_set_work(self) -> bool:
        return self.origin.startswith("/")

    @property
    def policy(self) -> Policy:
        return Policy(*(getattr(self, name) for name in Policy.__match_args__))


def standing_attempts(student_id: int) -> models.QuerySet[Attempt]:
    """Return all that exist for the student: their own, unless withdrawn."""
    return Attempt.objects.filter(student=student_id).exclude(outcome=Outcome.WITHDRAWN)


_own = prepared(lambda student, id: standing_attempts(student).filter(pk=id))
_locked = prepared(lambda student, id: standing_attempts(student).filter(pk=id).select_for_update())


def own_attempt(student_id: int, attempt_id: int, *, lock: bool = False) -> Attempt:
    for attempt in (_locked if lock else _own)(student_id, attempt_id):
        return attempt
    raise Attempt.DoesNotExist


class Action(models.TextChoices):
    ANSWER = "answer"
    GUESS = "guess"
    EXAMPLE = "example"
    HINT = "hint"
    REVEAL = "reveal"
    SOLUTION = "solution"
    WITHDRAW = "withdraw"
    FORFEIT = "forfeit"
    """The student was shown the same key on another attempt."""


class Submission(WrittenOnce):
    """One thing done to an attempt. Rows are only ever added, and their order is their id's."""

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="submissions")
    at = models.DateTimeField()
    action = models.CharField(max_length=10, choices=Action)
    step = models.CharField(max_length=40, blank=True)
    text = models.TextField(blank=True)
    verdict = models.CharField(max_length=10, blank=True)
    value = models.TextField(blank=True)
    mistake = models.CharField(max_length=40, blank=True)
    message = models.TextField(blank=True)
    uses_try = models.BooleanField(default=False)
    too_late = models.BooleanField(default=False)
    """Whether the attempt was over when this arrived."""
    deadline = models.DateTimeField(null=True)
    """The deadline that handed this in as a draft, or that was all it missed."""

    def __str__(self) -> str:
        return f"{self.action} {self.step} in attempt {self.attempt_id}"

    @property
    def missed_deadline(self) -> bool:
        return self.too_late and self.deadline is not None

    def overtakes(self, earlier: "Submission") -> bool:
        """Return whether this came in time, but was stored only after that draft was handed in."""
        handed_in_at = None if earlier.too_late else earlier.deadline
        stands = self.verdict not in ("", Verdict.UNREADABLE) and not self.too_late
        return stands and self.step == ANSWER and bool(handed_in_at and self.at <= handed_in_at)


class Draft(models.Model):
    """Text that has been typed but not sent."""

    attempt = models.OneToOneField(Attempt, models.CASCADE, primary_key=True)
    text = models.TextField()
    at = models.DateTimeField()
    typed_at = models.DateTimeField(null=True)
    """By the browser's account. It only puts drafts in order: marks depend on `at`."""

    def __str__(self) -> str:
        return f"Draft for attempt {self.attempt_id}"
