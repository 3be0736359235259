from fractions import Fraction

from django.conf import settings
from django.db import models

from bayesquiz.attempts.models import WrittenOnce
from problems.model.table import EVIDENCE, Model, hypothesis

BALLS = 10


class Round(WrittenOnce):
    """A hidden urn and its draws, all fixed before the student sees the first."""

    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT)
    started_at = models.DateTimeField()
    shared_with = models.CharField(max_length=40, blank=True, db_index=True)
    """The reference of a class that may see it, without the name."""
    prior_percent = models.PositiveSmallIntegerField()
    red_in_a = models.PositiveSmallIntegerField()
    red_in_b = models.PositiveSmallIntegerField()
    urn = models.CharField(max_length=1)
    draws = models.CharField(max_length=20)
    """A letter for each: R for red, B for blue."""

    def __str__(self) -> str:
        return f"Lab round {self.pk}"

    def exact_belief(self, draws_seen: int) -> Fraction:
        """Return the probability of urn A."""
        prior = Fraction(self.prior_percent, 100)
        red = (Fraction(self.red_in_a, BALLS), Fraction(self.red_in_b, BALLS))
        rates = {"R": red, "B": (1 - red[0], 1 - red[1])}
        seen = tuple(rates[colour] for colour in self.draws[:draws_seen])
        model = Model(("A", "B"), (prior, 1 - prior), seen)
        return model.probability(hypothesis(0), given=EVIDENCE)


class Belief(WrittenOnce):
    round = models.ForeignKey(Round, models.CASCADE, related_name="beliefs")
    draws_seen = models.PositiveSmallIntegerField()
    percent = models.PositiveSmallIntegerField()
    at = models.DateTimeField()

    class Meta:
        ordering = ["draws_seen"]
        constraints = [models.UniqueConstraint("round", "draws_seen", name="one_belief_a_draw")]

    def __str__(self) -> str:
        return f"{self.percent}% after {self.draws_seen}"
