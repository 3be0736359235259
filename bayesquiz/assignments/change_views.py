"""Changes that can move scores or deadlines. Each is shown before it is made."""

from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from bayesquiz.accounts.signed_in import UserRequest, signed_in
from bayesquiz.assignments import changes, proposals
from bayesquiz.assignments.access import find_set
from bayesquiz.assignments.confirming import confirm
from bayesquiz.assignments.descriptions import Code, Description
from bayesquiz.assignments.forms import (
    AcceptanceForm,
    ExtensionForm,
    ExtraTimeForm,
    MarkForm,
    OverrideForm,
    PointsForm,
    SettingsForm,
    TriesForm,
)
from bayesquiz.assignments.models import Assignment, Item
from bayesquiz.assignments.scoring import possible
from bayesquiz.common.points import points_shown
from bayesquiz.courses.access import ARCHIVED, staff_of, teacher_of
from bayesquiz.courses.enrolment import may_remove
from bayesquiz.courses.models import Member, Role
from bayesquiz.courses.people_views import ticked


@signed_in("GET", "POST")
def set_settings(request: UserRequest, assignment_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, teacher_of)
    with timezone.override(me.course.zone):
        # A copy, because validating writes into the form's instance.
        form = SettingsForm(request.POST or None, instance=Assignment.objects.get(pk=assignment_id))
        if form.is_valid():
            return confirm(
                request, me, assignment, proposals.settings(assignment, form.cleaned_data)
            )
        page = {
            "me": me,
            "title": _("Settings of {title}").format(title=assignment.title),
            "form": form,
            "button": _("Save"),
            "dated": True,
        }
        return render(request, "courses/form_page.html", page)


@signed_in("GET", "POST")
def change_item(request: UserRequest, assignment_id: int, item_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, teacher_of)
    item, form = get_object_or_404(assignment.items, pk=item_id), PointsForm(request.POST)
    if request.method == "GET" or "tries" in request.POST:
        return _item_page(request, me, assignment, item)
    if request.POST.get("void") == "credit":
        return confirm(request, me, assignment, proposals.crediting(item.named_in_log(), [item]))
    if request.POST.get("void") == "credit-all":
        counting = [part for part in item.with_its_parts() if part.worth]
        named = item.named_in_log(whole=True)
        return confirm(request, me, assignment, proposals.crediting(named, counting))
    if "void" in request.POST:
        return confirm(
            request, me, assignment, proposals.voiding(item, request.POST["void"] == "yes")
        )
    if form.is_valid():
        return confirm(request, me, assignment, proposals.points(item, form.cleaned_data["points"]))
    return render(
        request,
        "courses/form_page.html",
        {"me": me, "title": item.name, "form": form, "button": _("Save")},
    )


def _item_page(
    request: UserRequest, me: Member, assignment: Assignment, item: Item
) -> HttpResponse:
    form = TriesForm(request.POST or None, initial={"tries": item.tries})
    if form.is_valid() and not assignment.is_mastery:
        return confirm(request, me, assignment, proposals.tries(item, form.cleaned_data["tries"]))
    context = {"me": me, "set": assignment, "item": item, "form": form}
    return render(request, "assignments/item.html", context)


def _students_item(
    request: UserRequest, assignment_id: int, member_id: int, item_id: int
) -> tuple[Member, Member, Item]:
    me, assignment = find_set(request, assignment_id, staff_of)
    student = get_object_or_404(me.course.students, pk=member_id)
    item = get_object_or_404(assignment.items, pk=item_id)
    if me.course.archived_at:
        raise PermissionDenied(ARCHIVED)
    if item.void:
        raise PermissionDenied(_("This problem is voided, so answers to it earn nothing."))
    return me, student, item


def _work_on(item: Item, student: Member) -> str:
    return reverse("student_work", args=[item.assignment_id, student.pk])


@signed_in("POST")
def change_mark(
    request: UserRequest, assignment_id: int, member_id: int, item_id: int
) -> HttpResponse:
    me, student, item = _students_item(request, assignment_id, member_id, item_id)
    form = MarkForm(item, request.POST)
    if form.is_valid():
        proposal = proposals.marking(item, student, now=timezone.now(), **form.cleaned_data)
        return confirm(request, me, item.assignment, proposal, _work_on(item, student))
    page = {"me": me, "title": student.name, "text": item.name, "form": form}
    return render(request, "courses/form_page.html", page | {"button": _("Preview")})


@signed_in("POST")
def accept_late(
    request: UserRequest, assignment_id: int, member_id: int, item_id: int
) -> HttpResponse:
    me, student, item = _students_item(request, assignment_id, member_id, item_id)
    form = AcceptanceForm(request.POST)
    # The form names the answer that staff saw, so one sent since then is not accepted with it.
    if not form.is_valid() or form.cleaned_data["sent_at"] > timezone.now():
        return redirect(_work_on(item, student))
    proposal = proposals.accepting(item, student, form.cleaned_data["sent_at"])
    return confirm(request, me, item.assignment, proposal, _work_on(item, student))


@signed_in("GET", "POST")
def extend(request: UserRequest, assignment_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, staff_of)
    if me.course.archived_at:
        raise PermissionDenied(ARCHIVED)
    if assignment.due_at is None:
        raise PermissionDenied(_("This set has no due date to extend."))
    with timezone.override(me.course.zone):
        form = ExtensionForm(assignment, request.POST or None)
        if form.is_valid():
            data = form.cleaned_data
            restart_at = timezone.now() if data.get("new_clock") else None
            proposal = proposals.extension(
                assignment, list(data["members"]), form.in_section(), data["until"], restart_at
            )
            return confirm(request, me, assignment, proposal)
        context = {
            "me": me,
            "set": assignment,
            "form": form,
            "students": sorted(me.course.students, key=lambda member: member.sort_key),
            "ticked": set((request.POST or request.GET).getlist("members")),
        }
        return render(request, "assignments/extend.html", context)


@signed_in("POST")
def withdraw_extension(request: UserRequest, assignment_id: int, member_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, staff_of)
    extension = get_object_or_404(assignment.extensions, member=member_id)
    return confirm(request, me, assignment, proposals.withdrawing(extension))


@signed_in("POST")
def override(request: UserRequest, assignment_id: int, member_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, staff_of)
    student, form = get_object_or_404(me.course.students, pk=member_id), OverrideForm(request.POST)
    out_of = possible(assignment.items.all())
    if form.is_valid() and (form.cleaned_data["override"] or 0) > out_of:
        form.add_error(
            "override", _("The set is out of {points}.").format(points=points_shown(out_of))
        )
    if not form.is_valid():
        return render(
            request,
            "courses/form_page.html",
            {"me": me, "title": student.name, "form": form, "button": _("Preview")},
        )
    back = reverse("student_work", args=[assignment_id, member_id])
    return confirm(
        request, me, assignment, proposals.override(assignment, student, **form.cleaned_data), back
    )


@signed_in("POST")
def undo(request: UserRequest, assignment_id: int, change_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, teacher_of)
    return confirm(
        request,
        me,
        assignment,
        changes.undoing(get_object_or_404(assignment.changes, pk=change_id)),
    )


@signed_in("POST")
def change_standing(request: UserRequest, course_id: int) -> HttpResponse:
    me = teacher_of(request, course_id)
    chosen = ticked(request, me.course)
    students = chosen.filter(role=Role.STUDENT)
    match request.POST.get("action"):
        case "drop":
            description = Description(Code.DROPPED)
            proposal = proposals.standing(students, description, dropped=True)
        case "restore":
            description = Description(Code.RETURNED)
            proposal = proposals.standing(students, description, dropped=False)
        case "student":
            if not all(may_remove(me, member) for member in chosen):
                raise PermissionDenied(_("You cannot take that person off the course’s staff."))
            description = Description(Code.MADE_STUDENT)
            proposal = proposals.standing(chosen, description, role=Role.STUDENT, dropped=False)
        case "extra_time":
            form = ExtraTimeForm(request.POST)
            if not form.is_valid():
                context = {"me": me, "form": form, "members": chosen.values_list("pk", flat=True)}
                return render(request, "assignments/extra_time.html", context)
            percent = form.cleaned_data["extra_time_percent"]
            description = Description(Code.EXTRA_TIME, {"percent": percent})
            proposal = proposals.standing(students, description, extra_time_percent=percent)
        case _:
            raise BadRequest
    return confirm(request, me, None, proposal, reverse("people", args=[course_id]))


@signed_in("POST")
def undo_in_course(request: UserRequest, course_id: int, change_id: int) -> HttpResponse:
    me = teacher_of(request, course_id)
    change = get_object_or_404(me.course.changes, pk=change_id, assignment=None)
    if any(edit[:2] == ["Member", me.pk] for edit in change.edits):
        raise PermissionDenied(_("Ask another teacher to undo a change to your own place."))
    return confirm(request, me, None, changes.undoing(change))
