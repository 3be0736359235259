from django.db import models


class Receipt(models.Model):
    """A form that came in a moment ago. Nothing here can be read without that form."""

    form = models.CharField(max_length=64, primary_key=True)
    """A hash of all that was sent."""
    sender = models.CharField(max_length=64)
    """A hash of the browser's CSRF cookie, as the reply left it."""
    at = models.DateTimeField()
    reply = models.TextField(blank=True)
    """Encrypted, and empty until the view has answered."""

    def __str__(self) -> str:
        return f"Receipt of {self.at}"
