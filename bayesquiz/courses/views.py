"""Making a course, joining one, and its settings."""

import re

import segno
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from bayesquiz.accounts import limits
from bayesquiz.accounts.signed_in import UserRequest, public_url, signed_in
from bayesquiz.config.addresses import is_only_here
from bayesquiz.courses import enrolment
from bayesquiz.courses.access import member_of, require_own_password, staff_of, teacher_of
from bayesquiz.courses.forms import CourseForm, DetailsForm, JoinForm, NewCourseForm
from bayesquiz.courses.models import Course, new_join_code
from bayesquiz.lab.rounds import start_round


@signed_in("GET", "POST")
def new_course(request: UserRequest) -> HttpResponse:
    if not request.user.is_teacher:
        raise PermissionDenied(_("Ask the site’s owner for a teacher’s invitation."))
    form = NewCourseForm(request.POST or None)
    if form.is_valid():
        return redirect("course", enrolment.create_course(request.user, **form.cleaned_data).pk)
    page = {"title": _("A new course"), "form": form, "button": _("Create the course")}
    return render(request, "courses/form_page.html", page)


@signed_in("GET", "POST")
def course_settings(request: UserRequest, course_id: int) -> HttpResponse:
    me = teacher_of(request, course_id)
    form = CourseForm(request.POST or None, instance=me.course)
    if "new_code" in request.POST:
        Course.objects.filter(pk=course_id).update(join_code=new_join_code())
        return redirect("invite_students", course_id)
    if form.is_valid():
        Course.objects.filter(pk=course_id).update(**form.cleaned_data)
        if {"time_zone", "language"} & set(
            form.changed_data
        ):  # each problem's page depends on these
            everyone = list(me.course.members.values_list("pk", flat=True))
            enrolment.members_changed.send(
                Course, course=me.course, member_ids=everyone, now=timezone.now()
            )
        return redirect("course", course_id)
    return render(request, "courses/settings.html", {"me": me, "form": form})


@signed_in("GET")
def invite_students(request: UserRequest, course_id: int) -> HttpResponse:
    me = staff_of(request, course_id)
    link = public_url(request, reverse("join", args=[me.course.join_code]))
    context = {
        "me": me,
        "link": link,
        "join_page": public_url(request, reverse("join_by_code")),
        "qr": segno.make_qr(link).svg_inline(
            omitsize=True, light="#fff", title=_("QR code of the link")
        ),
        "only_here": is_only_here(link),
    }
    return render(request, "courses/invite_students.html", context)


@require_GET
def join_by_code(request: HttpRequest) -> HttpResponse:
    code = re.sub(r"[^A-Za-z0-9]", "", request.GET.get("code", ""))[:20]
    return redirect("join", code) if code else render(request, "courses/join.html")


@never_cache
def join(request: HttpRequest, code: str) -> HttpResponse:
    """Name the course before asking anyone to sign in, so that they know the code was right."""
    course = Course.objects.filter(join_code=code.upper(), open_to_join=True).first()
    # Counted for right codes too, or the limit would not slow a search for one.
    if request.user.is_authenticated:
        limits.CODES.spend(request.user.pk)
    limits.CODES_TOGETHER.spend(limits.address_of(request))
    if course is None:
        return render(request, "courses/join.html", {"unknown": code}, status=404)
    if request.method == "GET" and not request.user.is_authenticated:
        return render(request, "courses/join_signed_out.html", {"title": _join_title(course)})
    return _join_with_account(request, course)


def _join_title(course: Course) -> str:
    return _("Join {course}").format(course=course.title)


@signed_in("GET", "POST")
def _join_with_account(request: UserRequest, course: Course) -> HttpResponse:
    if course.members.filter(user=request.user, dropped=False).exists():
        return redirect("course", course.pk)
    require_own_password(request)
    form = JoinForm(course, request.POST or None)
    if form.is_valid():
        enrolment.join(course, request.user, **form.cleaned_data)
        return redirect("course", course.pk)
    page = {"title": _join_title(course), "form": form, "button": _("Join")}
    page["text"] = _(
        "Its teachers will see the work you do in this course, and none of your own practice. "
        "That work and its marks stay with the course, even if you delete your account."
    )
    return render(request, "courses/form_page.html", page)


@signed_in("GET", "POST")
def own_details(request: UserRequest, course_id: int) -> HttpResponse:
    """A student fills in what is missing. Only a teacher changes what is there."""
    me = member_of(request, course_id)
    if not me.missing_details:
        return redirect("course", course_id)
    form = DetailsForm(me.course, me.missing_details, request.POST or None)
    if form.is_bound:
        limits.CODES.spend(request.user.pk)  # the reply says whether a classmate has that ID
    if form.is_valid():
        me.course.members.filter(pk=me.pk).update(**form.cleaned_data)
        return redirect("course", course_id)
    page = {
        "title": _("Your details in {course}").format(course=me.course.title),
        "form": form,
        "button": _("Save"),
    }
    page["text"] = _("Your teacher needs this to pass on your grades, and can correct it later.")
    return render(request, "courses/form_page.html", page)


@signed_in("POST")
def class_lab(request: UserRequest, course_id: int) -> HttpResponse:
    me = member_of(request, course_id)
    limits.LAB_ROUNDS.spend(request.user.pk)
    start_round(request.user.pk, timezone.now(), "" if me.is_staff else me.course.lab_key)
    return redirect("lab")
