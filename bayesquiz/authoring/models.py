from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from problems.scenario.loading import parse_scenario
from problems.scenario.schema import Scenario

ID_PREFIX = "own-"


class Sharing(models.TextChoices):
    PRIVATE = "private", _("Only me")
    COLLEAGUES = "colleagues", _("Those who teach a course with me")
    SITE = "site", _("Every teacher on this site")


class OwnScenario(models.Model):
    """A teacher's scenario, as the text of a scenario file. A draft is kept however unfinished."""

    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="scenarios")
    title = models.CharField(max_length=200)
    source = models.TextField()
    ready = models.BooleanField()
    """Whether problems can be drawn from it."""
    sharing = models.CharField(max_length=10, choices=Sharing, default=Sharing.PRIVATE)

    class Meta:
        ordering = ["title", "pk"]

    def __str__(self) -> str:
        return self.title

    @property
    def slug(self) -> str:
        """Its id among the bank's."""
        return f"{ID_PREFIX}{self.pk}"

    @property
    def scenario(self) -> Scenario:
        return parse_scenario(self.source, id=self.slug)
