"""The one effective deadline, and the policy that enforces it. See docs/assignments.md."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from django.db.models import Q
from django.utils.translation import gettext as _

from bayesquiz.assignments.models import Assignment, Extension, Item, Keys
from bayesquiz.attempts.models import NEVER, Policy, Support
from bayesquiz.common import rows
from bayesquiz.courses.models import Member


def end_of_minute(moment: datetime) -> datetime:
    """A deadline is shown to the minute, and all of that minute counts."""
    return moment.replace(second=59, microsecond=999_000)  # the log keeps milliseconds


class Window(NamedTuple):
    opens: datetime | None
    due: datetime | None
    closes: datetime | None
    allowed: timedelta | None
    """The time limit, with any extra time."""
    archived: bool = False

    def ends(self, started_at: datetime | None) -> datetime | None:
        """Return the last instant at which an answer counts."""
        if started_at is None or self.allowed is None:
            return self.closes
        return min(started_at + self.allowed, self.closes or NEVER)

    def is_open(self, started_at: datetime | None, now: datetime) -> bool:
        in_time = (self.opens or now) <= now <= (self.ends(started_at) or now)
        return in_time and not self.archived


class Schedule:
    """Everyone's window in one set."""

    def __init__(
        self,
        assignment: Assignment,
        extensions: Iterable[Extension] | None = None,
        members: list[Member] | None = None,
    ) -> None:
        """Extensions and members are the stored ones, unless a preview gives others."""
        self.assignment, self._members = assignment, members
        extensions = assignment.extensions.all() if extensions is None else extensions
        self.extended = {e.member_id: e.until for e in extensions if e.until}

    @classmethod
    def read(cls, assignment: Assignment) -> "Schedule":
        """This is quicker, unless the set's extensions have been prefetched."""
        return cls(assignment, rows.select(Extension, "WHERE assignment_id = %s", assignment.pk))

    def window(self, member: Member) -> Window:
        if member.is_staff:  # trying it out needs no dates
            window = Window(None, None, None, self._window(None, 0).allowed)
        else:
            window = self._window(self.extended.get(member.pk), member.extra_time_percent)
        return window._replace(archived=True) if self.assignment.course.archived_at else window

    def _window(self, extended: datetime | None, extra_percent: int) -> Window:
        assignment = self.assignment
        limit = timedelta(minutes=assignment.minutes or 0)
        # Extra time moves the dates too, or a quiz held in one lesson would cut it off.
        extra = limit * extra_percent / 100
        allowed = limit + extra or None
        if assignment.due_at is None:
            return Window(assignment.opens_at, None, None, allowed)
        due = max(assignment.due_at, extended or assignment.due_at).astimezone(UTC)
        closes = max(due, assignment.late_until or due).astimezone(UTC)
        return Window(assignment.opens_at, due + extra, closes + extra, allowed)

    @cached_property
    def release(self) -> datetime:
        """When the set has closed for every student who is in the course."""
        assignment, members = self.assignment, self._members
        if members is None and (self.extended or assignment.minutes):
            differ = Q(extra_time_percent__gt=0) | Q(pk__in=list(self.extended))
            members = list(Member.objects.filter(differ, course=assignment.course_id))
        own_dates = {
            (self.extended.get(member.pk), member.extra_time_percent)
            for member in members or ()
            if not (member.is_staff or member.dropped)
        }
        return max(self._window(*dates).closes or NEVER for dates in {(None, 0), *own_dates})

    def policy(
        self, member: Member, started_at: datetime | None, item: Item, is_choice: bool
    ) -> Policy:
        assignment = self.assignment
        tries = 1 if assignment.fresh_on_retry else assignment.tries_at(item, is_choice)
        return self._policy(member, started_at, tries)

    def _policy(self, member: Member, started_at: datetime | None, tries: int | None) -> Policy:
        assignment, window = self.assignment, self.window(member)
        ends, archived_at = window.ends(started_at), assignment.course.archived_at
        waits = assignment.feedback_held or assignment.keys == Keys.AFTER_CLOSE
        release = ends if member.is_staff or not waits else self.release
        key_from = {Keys.ON_REQUEST: None, Keys.AFTER_CLOSE: release, Keys.NEVER: NEVER}
        return Policy(
            tries=tries,
            support=Support.ON_REQUEST if assignment.hints else Support.NONE,
            verdicts_from=release if assignment.feedback_held else None,
            key_from=key_from[Keys(assignment.keys)],
            closes_at=ends,
            final_number=assignment.final_number,
            method_marks=assignment.method_marks and not assignment.is_mastery,
            requires_working=assignment.requires_working,
            approach=assignment.approach,
            language=assignment.course.language,
            keeps_drafts=assignment.minutes is not None,
            paused=member.dropped
            or bool(window.allowed and started_at is None)
            or bool(archived_at and archived_at <= (ends or NEVER)),
            is_quiz=bool(assignment.minutes or assignment.feedback_held) and not member.is_staff,
        )

    def staff_policy(self, member: Member) -> Policy:
        """Return the policy of work that staff enter. No clock runs for it."""
        return replace(
            self._policy(member, None, tries=1),
            requires_working=False,  # it stays on the sheet
            support=Support.NONE,
            keeps_drafts=False,
            by_staff=True,
            paused=False,
            is_quiz=False,
        )

    def deadline(self, member: Member, started_at: datetime | None) -> str:
        """Put the member's deadline into words. Every page that shows it uses these."""
        window, when = self.window(member), self.assignment.course.when
        ends = window.ends(started_at)
        if ends and ends != window.closes and ends <= (window.due or ends):
            return _("Timed, until {when}.").format(when=when(ends))
        if window.due is None or ends is None:
            return _("No due date.")
        if ends <= window.due:
            return _("Due {when}.").format(when=when(window.due))
        return _("Due {when}. Late work is taken until {late}, less {penalty}%.").format(
            when=when(window.due), late=when(ends), penalty=self.assignment.late_penalty
        )
