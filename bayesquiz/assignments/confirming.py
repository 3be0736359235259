"""The step that every change goes through: show what it would do, then do it."""

from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone

from bayesquiz.accounts.signed_in import UserRequest
from bayesquiz.assignments import changes, log
from bayesquiz.assignments.descriptions import describe_proposed
from bayesquiz.assignments.models import Assignment, Participation
from bayesquiz.assignments.syncing import PARTICIPATIONS_AT_ONCE
from bayesquiz.courses.models import Member
from bayesquiz.jobs.deferring import defer
from bayesquiz.jobs.models import Title

PAGE = "assignments/confirm.html"


def confirm(
    request: UserRequest,
    me: Member,
    assignment: Assignment | None,
    proposal: changes.Proposal,
    back: str = "",
    *,
    unless_harmless: bool = False,
) -> HttpResponse:
    """With `unless_harmless`, a change that no student's marks or dates feel is made at once."""
    course, now, confirmed = me.course, timezone.now(), "confirmed" in request.POST
    back = back or (
        reverse("manage_set", args=[assignment.pk])
        if assignment
        else reverse("course", args=[course.pk])
    )
    participations = Participation.objects.filter(assignment__course=course)
    size = (participations.filter(assignment=assignment) if assignment else participations).count()
    title = Title.MAKE_CHANGE if confirmed else Title.PREVIEW_CHANGE
    if later := defer(request, title, when=size > PARTICIPATIONS_AT_ONCE):
        return later
    context: dict[str, object] = {
        "me": me,
        "set": assignment,
        "description": describe_proposed(proposal.description, course),
        "back": back,
    }
    try:
        if not confirmed:
            edits, effects = changes.preview(course, assignment, proposal, now)
            harmless = unless_harmless or (assignment and not assignment.published)
            if effects or not harmless:
                reached = set().union(*(effect.reached for effect in effects))
                context |= {
                    "edits": edits,
                    "effects": effects,
                    "people": log.people_in(course, edits),
                    "unreached": [
                        course.label(m) for m in proposal.aimed_at if m.pk not in reached
                    ],
                    "fields": _fields(request),
                }
                return render(request, PAGE, context)
        changed = changes.apply(course, assignment, proposal, request.user, now)
    except ValidationError as error:
        return render(request, PAGE, context | {"obstacles": error.messages}, status=409)
    return redirect(back if changed else f"{back}?unchanged")


def _fields(request: UserRequest) -> list[tuple[str, str]]:
    posted = request.POST.lists()
    return [(name, value) for name, values in posted for value in values if "csrf" not in name]
