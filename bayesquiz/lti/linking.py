"""Tie the LMS's courses and links to courses and sets here."""

from datetime import datetime, timedelta
from typing import Any

from django.core import signing
from django.db import transaction

from bayesquiz.assignments.building import copy_course
from bayesquiz.assignments.models import Assignment
from bayesquiz.assignments.scoring import possible
from bayesquiz.courses.models import Course, Member, Role
from bayesquiz.lti import columns, people, tasks
from bayesquiz.lti.messages import Message
from bayesquiz.lti.models import Context, Platform

CODE_LIFETIME = timedelta(hours=1)
_ROSTER_LIFETIME = timedelta(hours=1)


def code_for(teacher: Member) -> str:
    """Return what lets a teacher in the LMS link to this one's course, and so teach it."""
    return signing.TimestampSigner(salt="lti-teacher").sign(str(teacher.pk))


def course_with_code(code: str) -> Course | None:
    """A code is good only while whoever made it teaches the course."""
    try:
        pk = signing.TimestampSigner(salt="lti-teacher").unsign(code, CODE_LIFETIME)
    except signing.BadSignature:
        return None
    maker = Member.objects.filter(pk=pk, role=Role.TEACHER, dropped=False)
    return Course.objects.filter(members__in=maker, lms=None, archived_at=None).first()


def context_of(platform: Platform, message: Message) -> Context | None:
    contexts = platform.contexts.select_related("course")
    return contexts.filter(deployment=message.deployment, lms_id=message.context.id).first()


@transaction.atomic
def link_course(platform: Platform, message: Message, course: Course | None, **new: str) -> Context:
    """With no course, one is made from `new`. Its students will come from the LMS."""
    Platform.objects.select_for_update(no_key=True).get(pk=platform.pk)  # a double click waits
    return context_of(platform, message) or platform.contexts.create(
        deployment=message.deployment,
        lms_id=message.context.id,
        course=course or Course.objects.create(open_to_join=False, **new),
    )


@transaction.atomic
def link_copy(
    platform: Platform, message: Message, source: Course, title: str, days: int
) -> Context:
    """Link a copy of an earlier term's course, so that the LMS's copied links lead to its sets."""
    Platform.objects.select_for_update(no_key=True).get(pk=platform.pk)
    if context := context_of(platform, message):
        return context
    copy = copy_course(source, people.account_for(platform, message.person), title, days)
    Course.objects.filter(pk=copy.pk).update(open_to_join=False)
    pairs = zip(source.assignments.all(), copy.assignments.order_by("pk"), strict=True)
    context = link_course(platform, message, copy)
    context.copied_sets = copies = {str(old.pk): new.pk for old, new in pairs}
    for earlier in Context.objects.filter(course=source):
        copies |= {first: copies.get(str(pk)) for first, pk in earlier.copied_sets.items()}
    context.save(update_fields=["copied_sets"])
    return context


def arrive(context: Context, message: Message, now: datetime) -> Assignment | None:
    """Take in what a launch says of its person, course and link. Return the link's set."""
    if context.course.archived_at:
        return _set_of(context, message)
    people.announce(context.course, people.enrol(context, [message.person]), now)
    told = {
        "title": message.context.title,
        "roster_url": message.roster_url,
        "line_items_url": message.grades.lineitems,
    }
    if news := {name: text for name, text in told.items() if text and text != vars(context)[name]}:
        Context.objects.filter(pk=context.pk).update(**news)
    person = message.person
    new_staff = person.role != Role.STUDENT and person.subject not in context.listed_staff
    if news or new_staff or context.asked_at is None or context.asked_at < now - _ROSTER_LIFETIME:
        tasks.ask_to_read(context, now)
    assignment = _set_of(context, message)
    if assignment and message.grades.lineitem:
        columns.send_scores_to(context, assignment, message.grades.lineitem, now)
        tasks.keep_sending(now + timedelta(seconds=tasks.SWEEP_SECONDS))
    return assignment


def _set_of(context: Context, message: Message) -> Assignment | None:
    if message.deep_linking or not message.link:
        return None
    sets = columns.sets_by_name(context)
    chosen = columns.set_name(context, context.chosen_sets.get(message.link.id))
    return sets.get(message.custom.bayesquiz_set) or sets.get(chosen)


def choose_set(context: Context, message: Message, assignment: Assignment, now: datetime) -> None:
    assert message.link
    context.chosen_sets[message.link.id] = assignment.pk
    context.save(update_fields=["chosen_sets"])
    arrive(context, message, now)


def content_item(context: Context, assignment: Assignment, launch_url: str) -> dict[str, Any]:
    item = {
        "type": "ltiResourceLink",
        "title": assignment.title,
        "url": launch_url,
        "custom": {"bayesquiz_set": columns.set_name(context, assignment.pk)},
        "window": {"targetName": "_blank"},
    }
    column = {
        "label": assignment.title,
        "scoreMaximum": float(possible(assignment.items.all())),
        "resourceId": columns.set_name(context, assignment.pk),
    }
    return item | ({"lineItem": column} if column["scoreMaximum"] else {})
