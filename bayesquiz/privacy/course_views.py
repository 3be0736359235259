"""The end of a course."""

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from bayesquiz.accounts.signed_in import UserRequest, signed_in
from bayesquiz.assignments import proposals
from bayesquiz.assignments.confirming import confirm
from bayesquiz.courses.access import teacher_of
from bayesquiz.courses.models import Course
from bayesquiz.courses.staff import withdraw_invitations
from bayesquiz.privacy import course_deletion
from bayesquiz.privacy.forms import TypedForm


@signed_in("POST")
def archive(request: UserRequest, course_id: int) -> HttpResponse:
    me = teacher_of(request, course_id)
    proposal = proposals.archiving(me.course, request.POST.get("archived") == "yes", timezone.now())
    response = confirm(request, me, None, proposal, unless_harmless=True)
    if Course.objects.filter(pk=course_id).exclude(archived_at=None).exists():
        withdraw_invitations(me.course)
    return response


@signed_in("GET", "POST")
def delete(request: UserRequest, course_id: int) -> HttpResponse:
    me = teacher_of(request, course_id)
    form = TypedForm(me.course.title, request.POST or None)
    if form.is_valid():
        course_deletion.begin(me.course, timezone.now())
        return render(request, "privacy/course_deleted.html", {"course": me.course})
    return render(request, "privacy/delete_course.html", {"me": me, "form": form})
