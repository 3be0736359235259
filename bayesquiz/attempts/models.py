"""What is stored of a problem that a student is given, and of all they do to it."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from string import ascii_lowercase
from typing import Any

from django.conf import settings
from django.db import models
from django.utils.translation import get_language, gettext, gettext_lazy

from bayesquiz.common import rows
from problems import bank, languages
from problems.grading.verdicts import Grade, Verdict
from problems.hints.steps import ANSWER
from problems.languages import ENGLISH
from problems.messages import Message
from problems.problem import Problem
from problems.questions import question_for
from problems.questions.base import Question
from problems.working.marking import Marking

NEVER = datetime(9000, 1, 1, tzinfo=UTC)


def part_name(title: str, letter: str) -> str:
    return gettext("{title} ({letter})").format(title=title, letter=letter) if letter else title


class WrittenOnce(models.Model):
    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError(f"A stored {type(self).__name__} is never edited.")
        super().save(*args, **kwargs)


class Support(models.TextChoices):
    """How much help an attempt comes with, from most to least."""

    EXAMPLE = "example", gettext_lazy("A worked example is shown")
    STEPS = "steps", gettext_lazy("The steps are open")
    OFFER = "offer", gettext_lazy("A worked example is suggested")
    ON_REQUEST = "on-request", gettext_lazy("Hints on request")
    AFTER_A_TRY = "after-a-try", gettext_lazy("Hints after a first try")
    NONE = "none", gettext_lazy("No hints")


@dataclass(frozen=True, slots=True)
class Policy:
    """What a student may do and see. The defaults are free practice."""

    tries: int | None = None
    support: str = Support.ON_REQUEST
    verdicts_from: datetime | None = None
    """Until then answers are stored and nothing is said of them."""
    key_from: datetime | None = None
    """After this the solution is shown on request, which ends the attempt."""
    closes_at: datetime | None = None
    """The last instant at which an answer counts."""
    final_number: bool = False
    """Whether a calculation must be worked out before it is typed."""
    keeps_drafts: bool = False
    """Whether text that is typed but not sent is handed in when the attempt closes."""
    by_staff: bool = False
    """Whether it was worked away from the site. Staff enter its one answer, at any time."""
    paused: bool = False
    """Whether it is taking no answers for now, and must open again unspoilt."""
    extended_to: datetime | None = None
    """The student's deadline, if it was moved later when this could no longer reopen."""
    is_quiz: bool = False
    """Whether the site's solvers are closed to the student while this can be answered."""
    method_marks: bool = False
    """Whether working earns part of the points when the answer is not right."""
    requires_working: bool = False
    """Whether an answer that shows no method is handed back."""
    approach: str = ""
    """The route that hints and the solution start on, where it fits. Empty for the usual one."""
    language: str = ""
    """The language that its course has fixed, if any."""

    def __post_init__(self) -> None:
        if self.verdicts_from and self.support != Support.NONE:
            raise ValueError("Hint steps give verdicts, so they cannot go with held verdicts.")

    def is_closed(self, now: datetime) -> bool:
        return self.closes_at is not None and now > self.closes_at

    def is_late(self, at: datetime) -> bool:
        deadline = self.extended_to or self.closes_at
        return deadline is not None and at > deadline

    def shows_verdicts(self, now: datetime) -> bool:
        return self.verdicts_from is None or now > self.verdicts_from

    def shows_key(self, now: datetime) -> bool:
        return self.shows_verdicts(now) and (self.key_from is None or now > self.key_from)


class Outcome(models.TextChoices):
    NEW = "new", gettext_lazy("Not started")
    OPEN = "open", gettext_lazy("Not solved yet")
    UNAIDED = "unaided", gettext_lazy("Solved unaided")
    HINTED = "hinted", gettext_lazy("Solved with hints")
    UNSOLVED = "unsolved", gettext_lazy("Not solved")
    AWAITING = "awaiting", gettext_lazy("Waiting to be marked")
    MARKED = "marked", gettext_lazy("Marked by the teacher")
    WRITTEN = "written", gettext_lazy("Explained")
    """An explanation in practice, which nobody marks."""
    WITHDRAWN = "withdrawn", gettext_lazy("Entered by mistake")


class Attempt(WrittenOnce):
    """A problem as it was issued to one student, whatever later happens to the bank."""

    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    issued_at = models.DateTimeField()
    assignment_id = models.BigIntegerField(null=True)
    """The set that issued it, or None in practice. Sets build on this app, so it is a bare id."""
    pick = models.JSONField(default=dict)
    """What the student asked to practise: the fields of a `practice.choosing.Pick`."""
    reasons = models.JSONField(default=list)
    """Why practice chose it, as pairs of a code and its subject. `practice.tutor` words them."""
    twin_of = models.BigIntegerField(null=True)
    """The attempt whose tries ran out, if this was issued to go over it. It may have gone since."""
    scenario = models.CharField(max_length=100)
    family = models.CharField(max_length=100)
    level = models.PositiveSmallIntegerField()
    skill = models.CharField(max_length=40)
    guessable = models.BooleanField()
    is_choice = models.BooleanField(default=False)
    """Whether it has so few possible answers that each could be tried in turn."""
    needs_marking = models.BooleanField(default=False)
    """Whether it asks for an explanation."""
    part = models.PositiveSmallIntegerField(default=0)
    """Which part of the snapshot's problem this is, from 0."""
    first_part = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")
    """Shared by the parts that were issued together, the first included. None if it is alone."""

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
    method_marks = models.BooleanField(default=False)
    requires_working = models.BooleanField(default=False)
    approach = models.CharField(max_length=20, blank=True, default="")
    language = models.CharField(max_length=20, blank=True, default="")

    # A summary for quick lists. `AttemptState` rebuilds it from the submissions.
    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.NEW)
    first_try = models.BooleanField(null=True)
    tried_at = models.DateTimeField(null=True)
    mistake = models.CharField(max_length=40, blank=True)

    seed = models.BigIntegerField()
    snapshot = models.JSONField()
    steps = models.JSONField(null=True)
    """Derived hint steps, kept from when they are first opened so that no release alters them."""
    route = models.CharField(max_length=20, blank=True, default="")
    """The approach that the student has switched to, in place of the policy's."""
    has_remarks = models.BooleanField(default=False)
    """Whether the student or staff have ever written about it. It spares other pages a query."""

    def __str__(self) -> str:
        return f"Attempt {self.pk} at {self.scenario}"

    @cached_property
    def question(self) -> Question:
        """As the reader is to see it. Show it, and grade it, inside `speaking`."""
        return self.question_in(self.language or get_language() or ENGLISH)

    def question_in(self, language: str) -> Question:
        """Only the bank's problems can be retold, and work on paper stays as it was printed."""
        problem = Problem.from_snapshot(self.snapshot)
        if not self.by_staff:
            problem = bank.retold(problem, self.seed, language)
        question = question_for(problem).taking(self.route or self.approach)
        return question if self.steps is None else question.with_steps(self.steps)

    def speaking(self) -> AbstractContextManager[None]:
        """Have the engine use the problem's language, which is not always the page's."""
        return languages.speaking(self.question.problem.language)

    @property
    def title(self) -> str:
        title, scenarios = self.snapshot["title"], bank.scenarios()
        is_in_other_words = self.snapshot.get("language", ENGLISH) != languages.language()
        if is_in_other_words and (scenario := scenarios.get(self.scenario)):
            title = scenario.title if scenario.family == self.family else title
        return part_name(title, self.letter)

    @property
    def letter(self) -> str:
        return ascii_lowercase[self.part] if self.first_part_id else ""

    @property
    def is_set_work(self) -> bool:
        return self.assignment_id is not None

    @property
    def policy(self) -> Policy:
        return Policy(*(getattr(self, name) for name in Policy.__match_args__))


STANDING = f"student_id = %s AND outcome != '{Outcome.WITHDRAWN}'"
"""`standing_attempts`, in SQL."""


def standing_attempts(student_id: int) -> models.QuerySet[Attempt]:
    """Return all that exist for the student: their own, unless withdrawn."""
    return Attempt.objects.filter(student=student_id).exclude(outcome=Outcome.WITHDRAWN)


def standing_attempt(student_id: int, attempt_id: int, *, lock: bool = False) -> Attempt:
    """Return one of `standing_attempts`, or raise Attempt.DoesNotExist."""
    clauses = f"WHERE id = %s AND {STANDING} {rows.for_update('attempt') if lock else ''}"
    for attempt in rows.select(Attempt, clauses, attempt_id, student_id):
        return attempt
    raise Attempt.DoesNotExist


class Action(models.TextChoices):
    ANSWER = "answer"
    GUESS = "guess"
    EXAMPLE = "example"
    HINT = "hint"
    """If hints begin at an error, its text is the true value that the student got wrong."""
    REVEAL = "reveal"
    SOLUTION = "solution"
    WITHDRAW = "withdraw"
    FORFEIT = "forfeit"
    """The student was shown the same key on another attempt."""
    GIVEN_AWAY = "given-away"
    """The student was shown this part's key, or chose to be, in the help for another part."""
    MARK = "mark"
    """A teacher's mark for the latest explanation. Its text is their comment."""
    ROUTE = "route"
    """The student switched the hints and the solution to the approach in its text."""


class Submission(WrittenOnce):
    """One thing done to an attempt. Rows are only ever added, and their order is their id's."""

    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="submissions")
    at = models.DateTimeField()
    action = models.CharField(max_length=10, choices=Action)
    step = models.CharField(max_length=40, blank=True)
    text = models.TextField(blank=True)
    """As typed, or a choice's id. Release 0.1.0 stored a choice's words."""
    working = models.TextField(blank=True, default="")
    """The lines that were sent with an answer."""
    language = models.CharField(max_length=20, default=ENGLISH)
    """The language in which an answer was read."""
    verdict = models.CharField(max_length=10, blank=True)
    value = models.TextField(blank=True)
    """What was answered or guessed, or the figure that was revealed."""
    share = models.TextField(blank=True, default="")
    """The exact part of the points that it earns, where the verdict alone does not say."""
    marking = models.JSONField(null=True)
    """A `Marking`, if the answer came with working or was a calculation."""
    credit = models.TextField(blank=True, default="")
    """The exact part of the points that its method earns, where there is a marking."""
    broke_at = models.CharField(max_length=20, blank=True, default="")
    """The stage at which the working first goes wrong."""
    cells = models.JSONField(null=True)
    """The verdict on each box of a tree, a table or the figures for a yes or no, by id."""
    follows = models.BooleanField(default=False)
    """Whether it is right only given the student's own wrong answer to another part."""
    mistake = models.CharField(max_length=40, blank=True)
    feedback = models.JSONField(null=True)
    """An answer's `Message`: a code and its arguments, worded when it is shown."""
    uses_try = models.BooleanField(default=False)
    too_late = models.BooleanField(default=False)
    """Whether the attempt was over when this arrived."""
    deadline = models.DateTimeField(null=True)
    """The deadline that handed this in as a draft, or that was all it missed."""

    def __str__(self) -> str:
        return f"{self.action} {self.step} in attempt {self.attempt_id}"

    @property
    def message(self) -> Message:
        assert self.feedback, "Only an answer has feedback."
        return Message.from_json(self.feedback)

    @cached_property
    def marked(self) -> Marking | None:
        if self.marking is None:
            return None
        return Marking.from_json(self.marking, Grade(Verdict(self.verdict), None, self.message))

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
    working = models.TextField(blank=True, default="")
    language = models.CharField(max_length=20, default=ENGLISH)
    """It is read in the language that it was typed in, whoever's request hands it in."""
    at = models.DateTimeField()
    typed_at = models.DateTimeField(null=True)
    """By the browser's account. It only puts drafts in order: marks depend on `at`."""

    def __str__(self) -> str:
        return f"Draft for attempt {self.attempt_id}"
