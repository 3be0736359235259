from functools import cached_property

from django.conf import settings
from django.db import models

from bayesquiz.assignments.models import Assignment, Item
from bayesquiz.attempts.models import Attempt, WrittenOnce
from bayesquiz.courses.models import Member
from bayesquiz.paper.codes import LENGTH
from bayesquiz.paper.places import Place
from problems.languages import ENGLISH, speaking
from problems.problem import Problem
from problems.questions import question_for
from problems.questions.base import Question


class Printing(WrittenOnce):
    """A batch of versions. It holds all that is printed, whatever later happens to the set."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="printings")
    made_at = models.DateTimeField()
    title = models.CharField(max_length=100)
    course_title = models.CharField(max_length=100)
    final_number = models.BooleanField()
    requires_working = models.BooleanField(default=False)
    language = models.CharField(max_length=15, default=ENGLISH)
    """Of its headings, and of the bank's problems in it. A teacher's scenario keeps its own."""

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Printing of {self.title}"


class Version(WrittenOnce):
    """One worksheet. A spare has no member and no name."""

    printing = models.ForeignKey(Printing, models.CASCADE, related_name="versions")
    code = models.CharField(max_length=LENGTH)
    member = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=150, blank=True)
    student_id = models.CharField(max_length=150, blank=True)

    def __str__(self) -> str:
        return self.code


class Draw(WrittenOnce):
    """One problem of a version, or one part. It has no item once that is removed from the set.

    Its words never change. Marking again can give it another key.
    """

    version = models.ForeignKey(Version, models.CASCADE, related_name="draws")
    number = models.PositiveSmallIntegerField()
    letter = models.CharField(max_length=1, blank=True, default="")
    item = models.ForeignKey(Item, models.SET_NULL, null=True, related_name="+")
    scenario = models.CharField(max_length=100)
    points = models.DecimalField(max_digits=5, decimal_places=2)
    skill = models.CharField(max_length=40)
    seed = models.BigIntegerField()
    snapshot = models.JSONField()

    def __str__(self) -> str:
        return f"Problem {self.place} of version {self.version_id}"

    @property
    def place(self) -> Place:
        return Place(self.number, self.letter)

    @cached_property
    def question(self) -> Question:
        problem = Problem.from_snapshot(self.snapshot)
        with speaking(problem.language):
            return question_for(problem)


class Entry(WrittenOnce):
    """Who entered what for one problem or part. It stands until its attempt is withdrawn."""

    attempt = models.OneToOneField(Attempt, models.CASCADE, primary_key=True)
    draw = models.ForeignKey(Draw, models.CASCADE, related_name="entries")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    text = models.TextField(blank=True)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")

    def __str__(self) -> str:
        return f"Entry for attempt {self.attempt_id}"
