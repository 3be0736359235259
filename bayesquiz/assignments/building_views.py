"""A course's sets, and building one."""

from django.core.exceptions import BadRequest, PermissionDenied
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from bayesquiz.accounts.signed_in import UserRequest, signed_in
from bayesquiz.assignments import building, log, proposals
from bayesquiz.assignments.access import find_set
from bayesquiz.assignments.confirming import confirm
from bayesquiz.assignments.forms import CopyForm, NewSetForm
from bayesquiz.assignments.models import Assignment, problems_of
from bayesquiz.assignments.ready_made import READY_MADE
from bayesquiz.assignments.scoring import possible
from bayesquiz.assignments.versions import newer_version, taking
from bayesquiz.courses.access import member_of, staff_of, teacher_of
from bayesquiz.courses.models import Role


@signed_in("GET")
def course(request: UserRequest, course_id: int) -> HttpResponse:
    me = member_of(request, course_id)
    if not me.is_staff:
        return redirect("classes")
    began = Q(
        participations__earned__isnull=False,
        participations__member__role=Role.STUDENT,
        participations__member__dropped=False,
    )
    sets = me.course.assignments.annotate(started=Count("participations", began)).order_by(
        *Assignment._meta.ordering or ()
    )
    context = {
        "me": me,
        "sets": [(a, a.due_at and me.course.when(a.due_at)) for a in sets],
        "students": me.course.students.count(),
        "may_change": me.is_teacher and not me.course.archived_at,
        "log": log.lines(me.course, me.course.changes.filter(assignment=None).select_related("by")),
    }
    return render(request, "assignments/course.html", context)


@signed_in("GET", "POST")
def new_set(request: UserRequest, course_id: int) -> HttpResponse:
    me = teacher_of(request, course_id)
    form = NewSetForm(request.POST or None)
    with timezone.override(me.course.zone):
        if form.is_valid():
            data = form.cleaned_data
            usual_title, scenarios = READY_MADE.get(data["ready_made"], (_("New set"), []))
            title = data["title"] or str(usual_title)
            made = building.create_set(me.course, title, data["preset"], scenarios, data["due_at"])
            return redirect("manage_set" if scenarios else "browse_bank", made.pk)
        page = {
            "me": me,
            "title": _("A new set"),
            "form": form,
            "button": _("Create the set"),
            "dated": True,
        }
        return render(request, "courses/form_page.html", page)


@signed_in("GET")
def manage(request: UserRequest, assignment_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, staff_of)
    when, problems = me.course.when, problems_of(assignment.items.all())
    extensions = assignment.extensions.filter(until__isnull=False).select_related("member")
    context = {
        "me": me,
        "may_change": me.is_teacher and not me.course.archived_at,
        "set": assignment,
        "possible": possible(assignment.items.all()),
        "dates": {
            name: when(at)
            for name in ("opens_at", "due_at", "late_until")
            if (at := getattr(assignment, name))
        },
        "problems": problems,
        "has_parts": any(len(parts) > 1 for parts in problems),
        "outdated": {parts[0].pk for parts in problems if newer_version(parts[0], request.user)},
        "bears_on_marks": assignment.bears_on_marks(timezone.now()),
        "obstacle": "" if assignment.published else building.obstacle(assignment),
        "extensions": [
            (e.member, me.course.label(e.member), when(e.until)) for e in extensions if e.until
        ],
        "log": log.lines(me.course, assignment.changes.select_related("by")),
    }
    return render(request, "assignments/manage.html", context)


@signed_in("POST")
def arrange(request: UserRequest, assignment_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, teacher_of)
    action, _colon, item_id = request.POST.get("action", "").partition(":")
    item = get_object_or_404(assignment.items, pk=item_id[:18]) if item_id.isdecimal() else None
    if action in ("publish", "withdraw"):
        proposal = proposals.publishing(assignment, action == "publish")
        return confirm(request, me, assignment, proposal, unless_harmless=True)
    if action == "update" and item and (own := newer_version(item, request.user)):
        return confirm(request, me, assignment, taking(item, own))
    if action == "up" and item:
        building.move_up(item)
    elif action == "remove" and item:
        if assignment.bears_on_marks(timezone.now()):
            return confirm(request, me, assignment, proposals.voiding_problem(item))
        assignment.items.filter(pk__in=[part.pk for part in item.with_its_parts()]).delete()
    elif action == "delete":
        if assignment.bears_on_marks(timezone.now()):
            raise PermissionDenied(_("Students have work or marks there, so it cannot be deleted."))
        assignment.delete()
        return redirect("course", me.course_id)
    else:
        raise BadRequest
    return redirect("manage_set", assignment_id)


@signed_in("GET", "POST")
def copy_course(request: UserRequest, course_id: int) -> HttpResponse:
    me = teacher_of(request, course_id)
    if not request.user.is_teacher:
        raise PermissionDenied(
            _("Making a course takes a teacher’s invitation from the site’s owner.")
        )
    form = CopyForm(request.POST or None)
    if form.is_valid():
        return redirect(
            "course", building.copy_course(me.course, request.user, **form.cleaned_data).pk
        )
    page = {"me": me, "title": _("Copy to a new term"), "form": form, "button": _("Make the copy")}
    page["text"] = _(
        "The sets come along, unpublished unless they have an opening date. Students do not."
    )
    return render(request, "courses/form_page.html", page)
