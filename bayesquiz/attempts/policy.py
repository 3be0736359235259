from dataclasses import dataclass
from datetime import datetime

from django.db.models import TextChoices


class Support(TextChoices):
    """How much help an attempt comes with, from most to least."""

    EXAMPLE = "example", "A worked example is shown"
    STEPS = "steps", "The steps are open"
    OFFER = "offer", "A worked example is suggested"
    ON_REQUEST = "on-request", "Hints on request"
    AFTER_A_TRY = "after-a-try", "Hints after a first try"
    NONE = "none", "No hints"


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
