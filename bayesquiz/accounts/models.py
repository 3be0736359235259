from zoneinfo import ZoneInfo

from django.contrib.auth import hashers
from django.contrib.auth.models import AbstractUser
from django.db import models

from bayesquiz.accounts.usernames import FoldedUsernameField
from bayesquiz.common import dates


class User(AbstractUser):
    """Anyone whose work is kept. A guest cannot sign in: only a browser's session knows it."""

    folded_username = FoldedUsernameField(db_index=True, editable=False)
    is_guest = models.BooleanField(default=False)
    is_teacher = models.BooleanField(default=False)
    """A teacher may create courses."""
    is_owner = models.BooleanField(default=False)
    """The owner invites teachers, and has no way into their courses."""
    language = models.CharField(max_length=20, blank=True, default="")
    """The one that they last switched to, if any."""

    has_new_password = False
    """True from setting a password until it is saved, which `passwords` then announces."""

    class Meta:
        verbose_name, verbose_name_plural = "user", "users"

    def set_password(self, raw_password: str | None) -> None:
        super().set_password(raw_password)
        self.has_new_password = raw_password is not None

    def check_password(self, raw_password: str | None) -> bool:
        """A stronger hash of the same password is not a new password."""

        def rehash(raw_password: str) -> None:
            self.password = hashers.make_password(raw_password)
            self.save(update_fields=["password"])

        return hashers.check_password(raw_password, self.password, rehash)


class Invitation(models.Model):
    """A link that works once. Only a hash of its token is kept."""

    token_hash = models.CharField(max_length=64, unique=True)
    grant = models.CharField(max_length=60)
    """A code for what it gives: see `invitations`."""
    arguments = models.JSONField(default=dict)
    expires_at = models.DateTimeField()
    made_by = models.ForeignKey(User, models.CASCADE, null=True)

    def __str__(self) -> str:
        return self.grant


class Exam(models.Model):
    """While one lasts, nothing on the site solves figures that are typed in. See `closing`."""

    ends_at = models.DateTimeField()
    time_zone = models.CharField(max_length=60)

    def __str__(self) -> str:
        return f"Exam until {self.ending}"

    @property
    def ending(self) -> str:
        return dates.moment(self.ends_at.astimezone(ZoneInfo(self.time_zone)))


class RateCounter(models.Model):
    """How much of one limit somebody has used. See `counters`."""

    id = models.CharField(primary_key=True, max_length=32)
    used = models.BigIntegerField()
    ends = models.FloatField()
    """In seconds since 1970."""

    def __str__(self) -> str:
        return self.id
