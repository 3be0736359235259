import secrets
from collections import Counter, defaultdict
from datetime import UTC, datetime
from functools import cached_property
from unicodedata import normalize
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from bayesquiz.common import dates

# No 0, O, 1, I or L, which are misread from a board or a slip.
UNAMBIGUOUS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"


def new_join_code() -> str:
    return "".join(secrets.choice(UNAMBIGUOUS) for _ in range(8))


def plain_name(name: str) -> str:
    """Return what two spellings of one name have in common, whatever their case and spacing."""
    return " ".join(normalize("NFKC", name).casefold().split())


def name_order(family_name: str, name: str, pk: int) -> tuple[str, str, int]:
    family = family_name or name.rpartition(" ")[2]
    return normalize("NFKD", family).casefold(), name.casefold(), pk


class AsksFor(models.TextChoices):
    """Each value lists fields of `Member`."""

    NAME = "", _("Their name only")
    STUDENT_ID = "student_id", _("Their name and student ID")
    EMAIL = "email", _("Their name and e-mail address")
    BOTH = "student_id email", _("Their name, student ID and e-mail address")
    LOGIN = "login", _("Their name and their login in your LMS")


class Course(models.Model):
    title = models.CharField(max_length=100)
    time_zone = models.CharField(max_length=60)
    language = models.CharField(max_length=20, blank=True, default="")
    """That of its pages and problems. If empty, each person reads them in their own."""
    join_code = models.CharField(max_length=8, unique=True, default=new_join_code)
    open_to_join = models.BooleanField(default=True)
    asks_for = models.CharField(max_length=20, choices=AsksFor, blank=True, default="")
    archived_at = models.DateTimeField(null=True)
    """While set, the course can be read but not changed."""
    being_deleted = models.BooleanField(default=False)
    departures_seen_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.title

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def lab_key(self) -> str:
        """What a round of the lab stores to be shared with this class. Nothing takes it apart."""
        return f"course:{self.pk}:"

    def when(self, moment: datetime) -> str:
        """Return the moment as everyone in the course is shown it."""
        return dates.moment(moment.astimezone(self.zone))

    @property
    def students(self) -> "models.QuerySet[Member]":
        return self.members.filter(role=Role.STUDENT, dropped=False)

    @property
    def sections(self) -> list[str]:
        named = self.students.exclude(section="").order_by("section")
        return list(named.values_list("section", flat=True).distinct())

    def label(self, member: "Member") -> str:
        """Return the member's name, with a detail that tells them from any namesake."""
        if member.left_at:
            return _("{name} (account deleted)").format(name=member.name)
        detail = self._namesakes_details.get(member.pk)
        return f"{member.name} ({detail})" if detail else member.name

    @cached_property
    def _namesakes_details(self) -> dict[int, str]:
        by_name = defaultdict(list)
        columns = ("student_id", "login", "email", "user__username")
        for pk, name, *details in self.members.values_list("pk", "name", *columns):
            by_name[plain_name(name)].append((pk, details))
        chosen = {}
        for namesakes in (group for group in by_name.values() if len(group) > 1):
            uses = Counter(detail for _pk, details in namesakes for detail in set(details))
            for pk, details in namesakes:
                chosen[pk] = next((d for d in details if d and uses[d] == 1), details[-1])
        return chosen

    @property
    def has_unseen_departures(self) -> bool:
        """Whether a student has deleted their account unnoticed."""
        seen = self.departures_seen_at or datetime.min.replace(tzinfo=UTC)
        return (
            self.departures.filter(at__gt=seen).exists()
            or self.members.filter(left_at__gt=seen).exists()
        )


class Role(models.TextChoices):
    TEACHER = "teacher"
    ASSISTANT = "assistant"
    STUDENT = "student"


class Member(models.Model):
    """A person as one course knows them. Dropping keeps the row, and so the work."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role, default=Role.STUDENT)
    dropped = models.BooleanField(default=False)
    joined_at = models.DateTimeField(default=timezone.now)

    name = models.CharField(max_length=150)
    family_name = models.CharField(max_length=150, blank=True)
    email = models.CharField(max_length=150, blank=True)
    student_id = models.CharField(max_length=150, blank=True)
    login = models.CharField(max_length=150, blank=True)
    canvas_id = models.CharField(max_length=150, blank=True)
    section = models.CharField(max_length=150, blank=True)
    extra_time_percent = models.PositiveSmallIntegerField(default=0)

    slip_made_at = models.DateTimeField(null=True)
    """Set only where this course's roster created the account."""
    left_at = models.DateTimeField(null=True)
    """When they deleted their account. `user` then stands in for it, with only course work."""

    class Meta:
        constraints = [models.UniqueConstraint("course", "user", name="one_membership_a_course")]

    def __str__(self) -> str:
        return self.name

    @property
    def label(self) -> str:
        """The name to show staff. Members that share a `course` object share its one query."""
        return self.course.label(self)

    @property
    def missing_details(self) -> list[str]:
        """The fields that the course asks its students for, and this one has not given."""
        asked = [] if self.is_staff else self.course.asks_for.split()
        return [name for name in asked if not getattr(self, name)]

    @property
    def is_staff(self) -> bool:
        return self.role != Role.STUDENT

    @property
    def is_teacher(self) -> bool:
        return self.role == Role.TEACHER

    @property
    def sort_key(self) -> tuple[str, str, int]:
        return name_order(self.family_name, self.name, self.pk)


class Departure(models.Model):
    """A student deleted their account, and nothing of theirs is kept. Nothing here says who."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="departures")
    at = models.DateTimeField()
    sets = models.JSONField()
    """The titles of the sets in which they had work or a mark."""

    class Meta:
        ordering = ["-at", "-pk"]

    def __str__(self) -> str:
        return f"Departure from {self.course}"
