"""Remarks on the pages of apps that cannot import this one."""

from django import template
from django.utils import timezone

from bayesquiz.accounts.models import User
from bayesquiz.assignments.models import Assignment, Item
from bayesquiz.attempts.models import Attempt
from bayesquiz.courses.models import Member
from bayesquiz.remarks import threads
from bayesquiz.remarks.models import MAX_LENGTH, Kind, questions_in, shown_to_student

register = template.Library()


@register.simple_tag
def longest_remark() -> int:
    return MAX_LENGTH


@register.inclusion_tag("remarks/on_problem.html")
def remarks(attempt: Attempt) -> dict[str, object]:
    """Show a student what is written about their problem. They have then read it."""
    thread = threads.read(attempt, timezone.now()) if attempt.has_remarks else []
    return {"attempt": attempt, "thread": thread}


@register.inclusion_tag("remarks/unread.html")
def unread_remarks(user: User, assignment: Assignment | None = None) -> dict[str, object]:
    """Tell a student on which problems, of one set or of any, a reply or a comment has come."""
    unread = shown_to_student(timezone.now()).filter(
        waiting=True,
        kind__in=(Kind.REPLY, Kind.COMMENT),
        attempt__student=user,
        attempt__item_attempt__participation__member__dropped=False,
    )
    if assignment:
        unread = unread.filter(attempt__assignment_id=assignment.pk)
    fields = ("item__title", "item__scenario", "item__part", "item__assignment__title")
    rows = unread.values_list("attempt", "kind", *(f"attempt__item_attempt__{f}" for f in fields))
    latest = {
        attempt: (attempt, kind, Item(title=title, scenario=scenario, part=part).name, set_title)
        for attempt, kind, title, scenario, part, set_title in rows
    }
    return {"unread": latest.values(), "with_sets": assignment is None}


@register.simple_tag
def count_waiting(me: Member) -> int:
    return questions_in(me.course_id).filter(waiting=True).count()


@register.inclusion_tag("remarks/waiting.html")
def waiting_questions(me: Member, assignment: Assignment) -> dict[str, object]:
    waiting = questions_in(me.course_id).filter(waiting=True, attempt__assignment_id=assignment.pk)
    return {"me": me, "count": waiting.count()}


@register.inclusion_tag("remarks/for_staff.html")
def staff_remarks(me: Member, attempt: Attempt) -> dict[str, object]:
    thread = threads.for_staff(attempt) if attempt.has_remarks else []
    is_held = not attempt.policy.shows_verdicts(timezone.now())
    return {"me": me, "attempt": attempt, "thread": thread, "is_held": is_held}


@register.filter
def has_waiting_question(thread: list[threads.Entry]) -> bool:
    return any(entry.remark.kind == Kind.QUESTION and entry.remark.waiting for entry in thread)
