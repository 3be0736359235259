"""What a teacher may do to end a course, or about a student's account. Each page asks first."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from bayesquiz.accounts.signed_in import UserRequest, signed_in
from bayesquiz.assignments import proposals
from bayesquiz.assignments.confirming import confirm
from bayesquiz.courses import slips
from bayesquiz.courses.access import teacher_of
from bayesquiz.courses.models import Course, Role
from bayesquiz.courses.people_views import people_page, ticked
from bayesquiz.courses.staff import withdraw_invitations
from bayesquiz.jobs.deferring import defer
from bayesquiz.jobs.models import Title
from bayesquiz.privacy import course_deletion, course_work, erasing, resetting
from bayesquiz.privacy.forms import TypedForm

_RESETS_AT_ONCE = 8  # each may cost a password check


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


@signed_in("POST")
def reset_passwords(request: UserRequest, course_id: int) -> HttpResponse:
    me, now = teacher_of(request, course_id), timezone.now()
    students = ticked(request, me.course).filter(role=Role.STUDENT, dropped=False)
    if not (count := students.count()):
        return people_page(request, me, news=_("Tick at least one person first."))
    confirmed = "confirmed" in request.POST
    title = Title.RESET_PASSWORDS if confirmed else Title.PREVIEW_PASSWORDS
    if waiting := defer(request, title, when=count > _RESETS_AT_ONCE):
        return waiting
    plan = resetting.plan_reset(me.course, students)
    agreed = set(request.POST.getlist("new_account"))
    moving = [member for member in plan.own if str(member.pk) in agreed]
    if not confirmed or not (plan.reset or moving):
        page = {"me": me, "plan": plan, "nothing_chosen": confirmed}
        return render(request, "privacy/reset_passwords.html", page)
    slips.reset_passwords(me.course, [member.pk for member in plan.reset], now)
    resetting.give_new_accounts(moving, now)
    return redirect("slips", course_id)


@signed_in("GET", "POST")
def erase_work(request: UserRequest, course_id: int, member_id: int) -> HttpResponse:
    me = teacher_of(request, course_id)
    member = me.course.members.filter(pk=member_id, left_at__isnull=False).first()
    if member and request.method == "GET":
        page = {"me": me, "member": member, "sets": course_work.sets_worked_in(member)}
        return render(request, "privacy/erase_work.html", page)
    if member:
        erasing.erase_kept_work(member, timezone.now())
    return redirect("people", course_id)
