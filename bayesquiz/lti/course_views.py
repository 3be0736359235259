"""A course's connection to its LMS: the roster, and which scores are unsent and why."""

from datetime import datetime
from typing import Any, NamedTuple

from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from bayesquiz.accounts.signed_in import UserRequest, signed_in
from bayesquiz.courses.access import staff_of, teacher_of
from bayesquiz.courses.models import Member
from bayesquiz.jobs.deferring import defer
from bayesquiz.jobs.models import Title
from bayesquiz.lti import errors, linking, tasks
from bayesquiz.lti.models import Context, Delivery, LineItem, Platform
from bayesquiz.lti.scores import CLEARED, Standing, standings
from bayesquiz.reports.gradebook import has_backlog

_SCORES_AT_ONCE = 5000


class _Report(NamedTuple):
    line_item: LineItem
    sent: int
    unsent: dict[str, list[Member]]
    """Students by reason."""
    is_failing: bool
    overruled: list[Member]

    @property
    def compare_fault(self) -> str:
        return errors.in_words(self.line_item.compare_fault)


def _why_unsent(standing: Standing, line_item: LineItem, faults: dict[int, Any]) -> str:
    if not standing.differs:
        return (
            _("Excused. An LMS cannot be told that, so excuse them there too.")
            if standing.excused
            else ""
        )
    if not standing.identity_id:
        return _("Not known to the LMS. They must open a link there, and join their accounts.")
    if standing.held:
        return _("Held back until the feedback is released.")
    if not line_item.context.platform.enabled:
        return _("This site’s owner has switched the connection off.")
    if line_item.context.platform.paused_at:
        return _("Sending is paused until this site’s owner resumes it.")
    if fault := faults.get(standing.identity_id) or line_item.fault:
        return _("{fault} It will be tried again.").format(fault=errors.in_words(fault))
    return _("Waiting to be sent.")


def _reports(context: Context, now: datetime) -> list[_Report]:
    reports, students = [], context.course.students.in_bulk()
    for line_item in context.line_items.select_related("assignment__course").order_by("pk"):
        faults = dict(line_item.deliveries.exclude(fault={}).values_list("identity", "fault"))
        sent, unsent = 0, dict[str, list[Member]]()
        for standing in standings(line_item, now):
            why = _why_unsent(standing, line_item, faults)
            if why and standing.member_id in students:
                unsent.setdefault(why, []).append(students[standing.member_id])
            elif standing.points is not None:
                sent += 1
        for members in unsent.values():
            members.sort(key=lambda member: member.sort_key)
        hidden = set(
            line_item.deliveries.filter(overruled=True).values_list("identity__user", flat=True)
        )
        overruled = [member for member in students.values() if member.user_id in hidden]
        is_failing = bool(line_item.fault or (unsent and faults))
        reports.append(_Report(line_item, sent, unsent, is_failing, overruled))
    return reports


@signed_in("GET")
def connection(request: UserRequest, course_id: int) -> HttpResponse:
    me = staff_of(request, course_id)
    context = Context.objects.select_related("platform", "course").filter(course=course_id).first()
    if context is None:
        available = Platform.objects.filter(enabled=True).exists()
        code = linking.code_for(me) if available and me.is_teacher else ""
        return render(
            request, "lti/unlinked.html", {"me": me, "available": available, "code": code}
        )
    now = timezone.now()
    large = me.course.students.count() * context.line_items.count() > _SCORES_AT_ONCE
    if later := defer(request, Title.CHECK_SCORES, when=large or has_backlog(me.course, now)):
        return later
    reports = _reports(context, now)
    linked = [report.line_item.assignment_id for report in reports]
    page = {
        "me": me,
        "context": context,
        "roster_at": context.roster_at and me.course.when(context.roster_at),
        "roster_fault": errors.in_words(context.roster_fault),
        "reports": reports,
        "unlinked": me.course.assignments.filter(published=True).exclude(pk__in=linked),
    }
    with timezone.override(me.course.zone):
        return render(request, "lti/connection.html", page)


@signed_in("POST")
@transaction.atomic
def change_connection(request: UserRequest, course_id: int) -> HttpResponse:
    me, now = teacher_of(request, course_id), timezone.now()
    context = get_object_or_404(Context, course=me.course)
    action, _colon, pk = request.POST.get("action", "").partition(":")
    line_items = context.line_items.filter(pk=int(pk[:18]) if pk.isdecimal() else 0)
    deliveries = Delivery.objects.filter(line_item__in=line_items)
    match action:
        case "retry" | "resend":
            if action == "resend":
                deliveries.exclude(score=CLEARED).update(score="")
            deliveries.update(retry_at=None)
            line_items.update(retry_at=None, active_at=now)
            tasks.keep_sending(now)
        case "compare":
            for line_item in line_items:
                tasks.ask_to_compare(line_item.pk, now)
        case "forget":
            line_items.delete()
        case "roster":
            tasks.ask_to_read(context, now)
        case "disconnect":
            context.delete()
    response = redirect("lti_course", course_id)
    response["Location"] += "?asked" * (action in ("retry", "resend", "compare", "roster"))
    return response
