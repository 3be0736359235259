"""Changes to a course or its people that reach its sets. Each is shown before it is made."""

from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from bayesquiz.accounts.signed_in import UserRequest, signed_in
from bayesquiz.assignments import changes, proposals
from bayesquiz.assignments.confirming import confirm
from bayesquiz.assignments.forms import ExtraTimeForm
from bayesquiz.courses.access import teacher_of
from bayesquiz.courses.enrolment import may_remove
from bayesquiz.courses.models import Role


@signed_in("POST")
def change_standing(request: UserRequest, course_id: int) -> HttpResponse:
    me = teacher_of(request, course_id)
    ids = [int(pk) for pk in request.POST.getlist("member") if pk.isdecimal() and len(pk) < 18]
    chosen = me.course.members.filter(pk__in=ids)
    students = chosen.filter(role=Role.STUDENT)
    match request.POST.get("action"):
        case "drop":
            words = "Dropped from the course and its gradebook. Their work is kept."
            proposal = proposals.standing(students, words, dropped=True)
        case "restore":
            words = "Brought back into the course, with their work."
            proposal = proposals.standing(students, words, dropped=False)
        case "student":
            if not all(may_remove(me, member) for member in chosen):
                raise PermissionDenied("You cannot take that person off the course’s staff.")
            words = "Made a student. Their work in this course counts in its gradebook."
            proposal = proposals.standing(chosen, words, role=Role.STUDENT, dropped=False)
        case "extra_time":
            form = ExtraTimeForm(request.POST)
            if not form.is_valid():
                context = {"me": me, "form": form, "members": ids}
                return render(request, "assignments/extra_time.html", context)
            percent = form.cleaned_data["extra_time_percent"]
            words = f"Extra time on timed sets becomes {percent}%."
            proposal = proposals.standing(students, words, extra_time_percent=percent)
        case _:
            raise BadRequest
    return confirm(request, me, None, proposal, reverse("people", args=[course_id]))


@signed_in("POST")
def undo(request: UserRequest, course_id: int, change_id: int) -> HttpResponse:
    me = teacher_of(request, course_id)
    change = get_object_or_404(me.course.changes, pk=change_id, assignment=None)
    if any(edit[:2] == ["Member", me.pk] for edit in change.edits):
        raise PermissionDenied("Ask another teacher to undo a change to your own place.")
    return confirm(request, me, None, changes.undoing(change))
