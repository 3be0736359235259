from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _


class Title(models.TextChoices):
    """What a job is doing. Its code is stored."""

    PREVIEW_ROSTER = "preview-roster", _("Checking the roster")
    IMPORT_ROSTER = "import-roster", _("Importing the roster")
    PREVIEW_PASSWORDS = "preview-passwords", _("Checking whose passwords can be reset")
    RESET_PASSWORDS = "reset-passwords", _("Resetting passwords")
    PREVIEW_CHANGE = "preview-change", _("Working out what would change")
    MAKE_CHANGE = "make-change", _("Making the change")
    GRADEBOOK = "gradebook", _("Adding up the gradebook")
    EXPORT_GRADES = "export-grades", _("Exporting the grades")
    INSIGHT = "insight", _("Looking through the class’s work")
    CHECK_SCORES = "check-scores", _("Checking the scores")
    EXPORT_QUESTIONS = "export-questions", _("Writing the questions")
    DRAW_VERSIONS = "draw-versions", _("Drawing the versions")
    MAKE_PDF = "make-pdf", _("Making the PDF")
    DISCARD_SHEETS = "discard-sheets", _("Discarding the sheets")
    CHECK_SHEETS = "check-sheets", _("Checking the sheets")
    MARK_AGAIN = "mark-again", _("Marking again")
    MAKE_TEMPLATE = "make-template", _("Making the template")
    READ_ANSWERS = "read-answers", _("Reading the answers")
    SAVE_ANSWERS = "save-answers", _("Saving the answers")
    GATHER_DATA = "gather-data", _("Gathering your data")


class Job(models.Model):
    """A request that was deferred and, once the worker has made it, its response."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    title = models.CharField(max_length=100)
    """A `Title`. Jobs left by release 0.1.0 hold the words themselves."""
    asked_at = models.DateTimeField()
    request = models.JSONField()
    percent = models.PositiveSmallIntegerField(null=True)
    """None until the worker starts on it."""

    status = models.PositiveSmallIntegerField(null=True)
    headers = models.JSONField(default=dict)
    content = models.BinaryField(default=b"")

    def __str__(self) -> str:
        return str(dict(Title.choices).get(self.title, self.title))
