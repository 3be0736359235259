"""The list of people, one student's details, and sign-in slips."""

from collections import Counter

from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from bayesquiz.accounts import limits
from bayesquiz.accounts.signed_in import UserRequest, public_url, signed_in
from bayesquiz.config.addresses import is_only_here
from bayesquiz.courses import enrolment, slips, staff
from bayesquiz.courses.access import staff_of, teacher_of
from bayesquiz.courses.forms import StudentForm
from bayesquiz.courses.listing import by_name, page_of
from bayesquiz.courses.models import Course, Member, Role, plain_name


def ticked(request: UserRequest, course: Course) -> QuerySet[Member]:
    sent = request.POST.getlist("member")
    return course.members.filter(pk__in=[int(t) for t in sent if t.isdecimal() and len(t) < 18])


def people_page(request: UserRequest, me: Member, **extra: object) -> HttpResponse:
    course = me.course
    everyone = course.students.values_list("user", "name")
    names = {user: plain_name(name) for user, name in everyone}
    uses = Counter(names.values())
    namesakes = [user for user, name in names.items() if uses[name] > 1]
    locked = limits.WRONG_PASSWORDS.used_up_by(names)
    dropped = course.members.filter(role=Role.STUDENT, dropped=True)
    on_staff = by_name(course.members.exclude(role=Role.STUDENT))
    context = {
        "me": me,
        "may_change": me.is_teacher and not course.archived_at,
        "students": page_of(course.students.select_related("user"), request.GET.get("page")),
        "namesakes": by_name(course.members.filter(user__in=namesakes)),
        "locked": by_name(course.members.filter(user__in=locked)),
        "left": [
            (m, course.when(m.left_at))
            for m in by_name(course.members.exclude(left_at=None))
            if m.left_at
        ],
        "departures": [(course.when(gone.at), gone.sets) for gone in course.departures.all()],
        "dropped": page_of(dropped, request.GET.get("dropped")),
        "staff": [
            (m, me.is_teacher and enrolment.may_remove(me, m)) for m in on_staff if not m.dropped
        ],
        "removed": [m for m in on_staff if m.dropped],
    }
    return render(request, "courses/people.html", context | extra)


@signed_in("GET")
def people(request: UserRequest, course_id: int) -> HttpResponse:
    return people_page(request, staff_of(request, course_id))


@signed_in("POST")
def change_people(request: UserRequest, course_id: int) -> HttpResponse:
    me, now = teacher_of(request, course_id), timezone.now()
    chosen = ticked(request, me.course)
    match action := request.POST.get("action"):
        case Role.TEACHER | Role.ASSISTANT:
            link = public_url(request, staff.invite(me, action, now))
            return people_page(request, me, link=link, only_here=is_only_here(link))
        case "withdraw":
            staff.withdraw_invitations(me.course)
            return people_page(request, me, news=_("Unused invitations no longer work."))
        case "seen":
            Course.objects.filter(pk=course_id).update(departures_seen_at=now)
        case _ if not chosen.exists():
            return people_page(request, me, news=_("Tick at least one person first."))
        case "section":
            section = " ".join(request.POST.get("section", "").split())[:150]
            enrolment.update_members(me.course, chosen, now, section=section)
        case "unlock":
            student = get_object_or_404(chosen.filter(role=Role.STUDENT, dropped=False)[:1])
            limits.UNLOCKS.spend(student.user_id)  # or a teacher could go on guessing
            limits.WRONG_PASSWORDS.forget(student.user_id)
            news = _("{name} can try to sign in again.").format(name=student.label)
            return people_page(request, me, news=news)
        case "remove":
            return _remove(request, me, get_object_or_404(chosen.exclude(role=Role.STUDENT)[:1]))
        case _:
            raise BadRequest
    return redirect("people", course_id)


def _remove(request: UserRequest, me: Member, member: Member) -> HttpResponse:
    if "confirmed" not in request.POST:
        return render(request, "courses/remove_staff.html", {"me": me, "member": member})
    staff.remove(me, member, timezone.now())
    return redirect("classes") if member == me else redirect("people", me.course_id)


@signed_in("GET", "POST")
def student_details(request: UserRequest, course_id: int, member_id: int) -> HttpResponse:
    me = teacher_of(request, course_id)
    students = me.course.members.filter(pk=member_id, role=Role.STUDENT)
    student = get_object_or_404(students)
    page = {"me": me, "student": student, "title": student.label}
    form = StudentForm(request.POST or None, instance=student)
    if form.is_valid():
        enrolment.update_members(me.course, students, timezone.now(), **form.cleaned_data)
        return redirect("people", course_id)
    return render(request, "courses/student.html", page | {"form": form})


@signed_in("GET")
def sign_in_slips(request: UserRequest, course_id: int) -> HttpResponse:
    me, site = teacher_of(request, course_id), public_url(request, reverse("classes"))
    listing = page_of(slips.with_unused_slips(me.course), request.GET.get("page"))
    context = {
        "me": me,
        "listing": listing,
        "slips": slips.slips_of(listing.members),
        "site": site,
        "only_here": is_only_here(site),
    }
    return render(request, "courses/slips.html", context)
