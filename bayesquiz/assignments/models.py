from collections.abc import Iterable, Mapping
from datetime import datetime
from decimal import Decimal
from itertools import groupby
from string import ascii_lowercase

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.serializers.json import DjangoJSONEncoder
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from bayesquiz.attempts.models import Attempt, part_name
from bayesquiz.courses.models import Course, Member, Role
from problems import bank, messages
from problems.hints.steps import Approach
from problems.languages import catalogue, language

_PERCENT = [MaxValueValidator(100)]
MAX_TRIES = 50
_TRIES = [MinValueValidator(1), MaxValueValidator(MAX_TRIES)]


class Preset(models.TextChoices):
    HOMEWORK = "homework", _("Homework: several tries, with hints")
    QUIZ = "quiz", _("Quiz: timed, no hints, feedback held back")
    MASTERY = "mastery", _("Mastery: problems keep coming until the skills are mastered")


class Keys(models.TextChoices):
    ON_REQUEST = "on-request", _("As soon as a student solves a problem or gives it up")
    AFTER_CLOSE = "after-close", _("When the set has closed for everyone")
    NEVER = "never", _("Not for now")


def approach_choices() -> list[tuple[str, str]]:
    usual = "", gettext("Each problem’s usual one")
    return [usual, *((approach.value, str(approach.label)) for approach in Approach)]


class Assignment(models.Model):
    course = models.ForeignKey(Course, models.CASCADE, related_name="assignments")
    title = models.CharField(max_length=100)
    preset = models.CharField(max_length=10, choices=Preset)
    published = models.BooleanField(default=False)
    online = models.BooleanField(_("students can work it online"), default=True)
    follows_up = models.CharField(max_length=40, blank=True)
    """The misconception that it was made to bring out, if any."""

    opens_at = models.DateTimeField(_("opens"), null=True, blank=True)
    due_at = models.DateTimeField(_("due"), null=True, blank=True)
    late_until = models.DateTimeField(_("late work is taken until"), null=True, blank=True)
    late_penalty = models.PositiveSmallIntegerField(
        _("late penalty, in per cent"), default=20, validators=_PERCENT
    )
    minutes = models.PositiveSmallIntegerField(
        _("time limit, in minutes"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(1440)],
    )

    tries = models.PositiveSmallIntegerField(
        _("tries at each problem"),
        null=True,
        blank=True,
        validators=_TRIES,
    )
    fresh_on_retry = models.BooleanField(_("new numbers for each try"), default=False)
    retry_choices = models.BooleanField(
        _("allow more than one try at a multiple-choice question"), default=False
    )
    hints = models.BooleanField(_("offer hints"), default=True)
    hint_cost = models.PositiveSmallIntegerField(
        _("cost of hints, in per cent"), default=0, validators=_PERCENT
    )
    close_credit = models.PositiveSmallIntegerField(
        _("credit for a close answer, in per cent"), default=50, validators=_PERCENT
    )
    final_number = models.BooleanField(
        _("require a final number, not a calculation"), default=False
    )
    method_marks = models.BooleanField(
        _("give marks for method when the answer is wrong"), default=True
    )
    requires_working = models.BooleanField(_("require working"), default=False)
    approach = models.CharField(_("method that hints start with"), max_length=20, blank=True)
    """One of `approach_choices`."""
    feedback_held = models.BooleanField(
        _("hold feedback until the set has closed for everyone"), default=False
    )
    keys = models.CharField(
        _("show answers and solutions"), max_length=12, choices=Keys, default=Keys.AFTER_CLOSE
    )

    class Meta:
        ordering = [models.F("due_at").asc(nulls_last=True), "pk"]

    def __str__(self) -> str:
        return self.title

    @property
    def is_mastery(self) -> bool:
        return self.preset == Preset.MASTERY

    def tries_at(self, item: "Item", is_choice: bool) -> int | None:
        if item.tries:
            return item.tries
        # Trying each option in turn would earn a choice full marks.
        return 1 if is_choice and not (self.retry_choices or self.is_mastery) else self.tries

    @property
    def begun(self) -> bool:
        return self.participations.filter(member__role=Role.STUDENT, earned__isnull=False).exists()

    def bears_on_marks(self, now: datetime) -> bool:
        """Return whether any student has work or a mark in it, or it counts as missed."""
        marked = ~Q(earned=None, override=None, excused=False)
        if self.participations.filter(marked, member__role=Role.STUDENT).exists():
            return True
        return self.published and (self.due_at or now) < now and self.course.students.exists()

    def clean(self) -> None:
        """The rules that settings must meet, whether typed or brought back by an undo."""
        opens, due, late, held = self.opens_at, self.due_at, self.late_until, self.feedback_held
        faults = [
            ("due_at", opens and due and due <= opens, _("It must be due after it opens.")),
            (
                "late_until",
                late and not (due and due < late),
                _("The late date must come after the due date."),
            ),
            ("feedback_held", held and not due, _("Holding feedback needs a due date.")),
            (
                "keys",
                self.keys == Keys.AFTER_CLOSE and not due,
                _("With no due date it never closes."),
            ),
            (
                "keys",
                held and self.keys == Keys.ON_REQUEST,
                _("Solutions would give held feedback away."),
            ),
            (
                "hints",
                held and self.hints,
                _("Hints give feedback, so they cannot go with holding it."),
            ),
            (
                "fresh_on_retry",
                held and self.fresh_on_retry,
                _("A retry would give held feedback away."),
            ),
        ]
        if self.begun:
            was = Assignment.objects.get(pk=self.pk)
            faults += [
                (
                    "minutes",
                    bool(self.minutes) != bool(was.minutes),
                    _("Students have started, so a limit cannot be added or removed."),
                ),
                (
                    "fresh_on_retry",
                    self.fresh_on_retry != was.fresh_on_retry,
                    _("Students have started, so new numbers cannot be switched."),
                ),
                (
                    "published",
                    not self.published and was.published,
                    _("Students have started, so it stays published."),
                ),
                (
                    "opens_at",
                    opens and opens > timezone.now(),
                    _("Students have started, so it cannot open later."),
                ),
            ]
        if errors := {name: message for name, applies, message in faults if applies}:
            raise ValidationError(errors)


def told(title: str, scenario_id: str) -> str:
    """Translate a title that came from the bank or, in a mastery set, from the curriculum."""
    if scenario_id not in set(bank.scenarios()):  # which reads no scenario
        return title
    of_a_scenario = catalogue("bank", language()).pgettext(scenario_id, title)
    return messages.gettext(title) if of_a_scenario == title else of_a_scenario


class Item(models.Model):
    """A problem of a set, or one of its parts. In a mastery set it stands for a skill."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="items")
    position = models.PositiveIntegerField()
    scenario = models.CharField(max_length=100)
    part = models.PositiveSmallIntegerField(null=True)
    """From 0, or None for a whole problem. A problem's parts share their position."""
    source = models.TextField(blank=True)
    """A teacher's own scenario, copied so that the set needs nothing from its author."""
    skill = models.CharField(max_length=40)
    title = models.CharField(max_length=200)
    """A teacher's own, or else in English. Readers get `told_title`."""
    points = models.DecimalField(
        max_digits=5, decimal_places=2, default=Decimal(1), validators=[MinValueValidator(0)]
    )
    tries = models.PositiveSmallIntegerField(null=True, validators=_TRIES)
    """In place of the set's, if given."""
    void = models.BooleanField(default=False)
    """Whether it is no longer worked, printed or marked."""
    full_credit = models.BooleanField(default=False)
    """Whether, being void, it gives its points to all who take the set."""

    class Meta:
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def letter(self) -> str:
        return "" if self.part is None else ascii_lowercase[self.part]

    @property
    def told_title(self) -> str:
        return told(self.title, self.scenario)

    @property
    def name(self) -> str:
        return part_name(self.told_title, self.letter)

    def named_in_log(self, *, whole: bool = False) -> dict[str, str]:
        """Return the arguments from which the log words its name, or its whole problem's."""
        return {
            "title": self.title,
            "scenario": self.scenario,
            "letter": "" if whole else self.letter,
        }

    @property
    def worth(self) -> Decimal:
        """What it adds to the points possible."""
        return Decimal(0) if self.void and not self.full_credit else self.points

    def with_its_parts(self) -> list["Item"]:
        """Return all the items of its problem, in order."""
        return next(parts for parts in problems_of(self.assignment.items.all()) if self in parts)


def problems_of(items: Iterable[Item]) -> list[list[Item]]:
    """Return a set's items, which must be in order, with each problem's parts together."""
    return [list(parts) for _key, parts in groupby(items, lambda i: (i.position, i.scenario))]


class Extension(models.Model):
    """One student's later due date. With no `until`, it has been withdrawn."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="extensions")
    member = models.ForeignKey(Member, models.CASCADE)
    until = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Extension for {self.member}"


class Adjustment(models.Model):
    """What staff have decided about one student's work on one item."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="adjustments")
    member = models.ForeignKey(Member, models.CASCADE, related_name="adjustments")
    item = models.ForeignKey(Item, models.CASCADE, related_name="adjustments")
    share = models.TextField(blank=True)
    """The exact part of the item's points that staff have given, if they have."""
    marked_at = models.DateTimeField(null=True)
    """The share stands for all work until then."""
    accepted_until = models.DateTimeField(null=True)
    """Answers that arrived by then count as on time."""

    class Meta:
        constraints = [models.UniqueConstraint("member", "item", name="one_adjustment_an_item")]

    def __str__(self) -> str:
        return f"Adjustment of {self.item} for {self.member}"


Adjustments = Mapping[int, Adjustment]
"""One student's, by item id."""


class Participation(models.Model):
    """One member's standing in one set."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="participations")
    member = models.ForeignKey(Member, models.CASCADE, related_name="participations")
    started_at = models.DateTimeField(null=True)
    override = models.DecimalField(max_digits=8, decimal_places=2, null=True)
    excused = models.BooleanField(default=False)

    # Copies, kept by `syncing`, so that the gradebook and each answer need not work them out.
    due_at = models.DateTimeField(null=True)
    earned = models.DecimalField(max_digits=8, decimal_places=2, null=True)
    """None until the student starts."""
    late_answers = models.PositiveIntegerField(default=0)
    """How many answers are unmarked only because they missed the deadline."""
    awaiting = models.PositiveIntegerField(default=0)
    """How many of the items that count have an explanation still to be marked."""
    stale = models.BooleanField(default=False)
    """Whether a change has still to reach these copies and the attempts."""

    class Meta:
        constraints = [
            models.UniqueConstraint("assignment", "member", name="one_participation_a_set")
        ]

    def __str__(self) -> str:
        return f"{self.member} in {self.assignment}"


class ItemAttempt(models.Model):
    """Ties an attempt to the item it was issued for."""

    attempt = models.OneToOneField(
        Attempt, models.CASCADE, primary_key=True, related_name="item_attempt"
    )
    participation = models.ForeignKey(Participation, models.CASCADE, related_name="item_attempts")
    item = models.ForeignKey(Item, models.CASCADE, related_name="item_attempts")

    def __str__(self) -> str:
        return f"Attempt {self.attempt_id} for {self.item}"


class Change(models.Model):
    """A line of the log: which fields were changed, from what and to what."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="changes")
    assignment = models.ForeignKey(Assignment, models.CASCADE, null=True, related_name="changes")
    """None for a change to the course or its people."""
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    at = models.DateTimeField()
    code = models.CharField(max_length=30)
    """With `arguments` and `undos`, it makes a `descriptions.Description`."""
    arguments = models.JSONField(encoder=DjangoJSONEncoder, default=dict)
    undos = models.PositiveIntegerField(default=0)
    edits = models.JSONField(encoder=DjangoJSONEncoder)
    scores_changed = models.PositiveIntegerField(null=True)
    """Counted once the new scores are stored, so None if the site stopped before that."""

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.code
