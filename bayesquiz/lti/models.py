from typing import Any

from django.conf import settings
from django.db import models

from bayesquiz.assignments.models import Assignment
from bayesquiz.courses.models import Course, new_join_code
from bayesquiz.lti.addresses import origin, validate_addresses

MAX_ID, MAX_URL = 255, 1000


def _address(label: str) -> "models.CharField[str, str]":
    return models.CharField(label, max_length=MAX_URL, validators=[validate_addresses])


class SigningKey(models.Model):
    """The newest signs. The one before it stays published, for messages still on their way."""

    private_pem = models.TextField()
    public_jwk = models.JSONField()
    made_at = models.DateTimeField()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return str(self.public_jwk["kid"])


class Platform(models.Model):
    """One registration with an LMS."""

    name = models.CharField(max_length=100)
    issuer = models.CharField(max_length=MAX_ID)
    client_id = models.CharField("client ID", max_length=MAX_ID)
    deployments = models.TextField("deployment IDs", blank=True)
    login_url = _address("authentication request URL")
    token_url = _address("access token URL")
    keys_url = _address("public keyset URL")
    other_addresses = models.TextField(blank=True, validators=[validate_addresses])
    audience = models.CharField("token audience", max_length=MAX_ID, blank=True)
    enabled = models.BooleanField("accept launches and send scores", default=True)
    mark = models.CharField(max_length=8, default=new_join_code)
    """Goes with each set's id, so that a link made by an earlier site never names a set of ours."""
    paused_at = models.DateTimeField(null=True)
    """When the site was restored. No score is sent until its owner clears this."""

    class Meta:
        ordering = ["name", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["issuer", "client_id"], name="one_registration")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def origins(self) -> list[str]:
        """The only places that are called, posted to or allowed to frame a teacher's page."""
        urls = [self.issuer, self.login_url, self.token_url, self.keys_url]
        return sorted({origin(url) for url in urls + self.other_addresses.split()} - {""})


class Launch(models.Model):
    """One click in the LMS, from its login request until it has led somewhere."""

    platform = models.ForeignKey(Platform, models.CASCADE)
    state = models.CharField(max_length=64, unique=True)
    nonce = models.CharField(max_length=64)
    browser = models.CharField(max_length=64)
    """The hash of a cookie that must come back before anyone is signed in. Then it is blank."""
    in_frame = models.BooleanField(default=False)
    """A frame has no cookies, so it keeps that secret in its session storage."""
    ticket = models.CharField(max_length=64, blank=True, db_index=True)
    """The hash of a secret given to whoever brought the signed message. Until then it is blank."""
    message: "models.JSONField[Any, Any]" = models.JSONField(null=True)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Launch from {self.platform}"


class Identity(models.Model):
    """A person as a platform knows them: by subject, never by name or e-mail."""

    platform = models.ForeignKey(Platform, models.PROTECT, related_name="identities")
    subject = models.CharField(max_length=MAX_ID)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="identities")

    class Meta:
        constraints = [
            models.UniqueConstraint("platform", "subject", name="one_account_a_subject"),
            models.UniqueConstraint("platform", "user", name="one_subject_an_account"),
        ]

    def __str__(self) -> str:
        return f"{self.subject} at {self.platform}"


class Context(models.Model):
    """A course in the LMS, and the course here that it leads to."""

    platform = models.ForeignKey(Platform, models.PROTECT, related_name="contexts")
    deployment = models.CharField(max_length=MAX_ID)
    lms_id = models.CharField(max_length=MAX_ID)
    course = models.OneToOneField(Course, models.CASCADE, related_name="lms")
    title = models.CharField(max_length=150)
    chosen_sets = models.JSONField(default=dict)
    """Set ids by resource link, for links that do not name a set of this course themselves."""
    copied_sets = models.JSONField(default=dict)
    """Set ids by the id of an earlier term's set, which is what a copied link still names."""

    roster_url = models.CharField(max_length=MAX_URL, blank=True)
    line_items_url = models.CharField(max_length=MAX_URL, blank=True)
    asked_at = models.DateTimeField(null=True)
    roster_at = models.DateTimeField(null=True)
    roster_fault = models.JSONField(default=dict)
    listed_staff = models.JSONField(default=dict)
    """By subject, the role that the last roster gave each of the staff."""

    class Meta:
        constraints = [
            models.UniqueConstraint("platform", "deployment", "lms_id", name="one_course_a_context")
        ]

    def __str__(self) -> str:
        return self.title


class Retried(models.Model):
    """Something that is tried again, ever less often, while it fails."""

    fault = models.JSONField(default=dict)
    """Like the other faults: a `Message` as JSON, or empty."""
    failures = models.PositiveIntegerField(default=0)
    retry_at = models.DateTimeField(null=True)

    class Meta:
        abstract = True


class LineItem(Retried):
    """The column of the LMS's gradebook that a set's scores go to."""

    context = models.ForeignKey(Context, models.CASCADE, related_name="line_items")
    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="+")
    url = models.CharField(max_length=MAX_URL)
    active_at = models.DateTimeField()
    """When its scores last changed, or somebody did something that may change them."""
    busy_until = models.DateTimeField()
    """One worker sends at a time, so that an older score cannot overtake a newer. Once past, it
    is when the line item was last attended to."""
    compared_at = models.DateTimeField(null=True)
    """When its grades were last read back from the LMS."""
    compare_fault = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint("context", "url", name="one_set_a_line_item")]

    def __str__(self) -> str:
        return self.url


class Delivery(Retried):
    """What the LMS holds for one student, from the first try to send them a score."""

    line_item = models.ForeignKey(LineItem, models.CASCADE, related_name="deliveries")
    identity = models.ForeignKey(Identity, models.CASCADE)
    score = models.CharField(max_length=30, blank=True)
    """Blank while it is not known: a call that fails may have arrived all the same."""
    overruled = models.BooleanField(default=False)
    """The LMS took the score, but was last seen to show another grade."""

    class Meta:
        constraints = [models.UniqueConstraint("line_item", "identity", name="one_delivery_each")]

    def __str__(self) -> str:
        return f"{self.score} for {self.identity}"
