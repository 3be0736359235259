from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _

from bayesquiz.accounts.signed_in import UserRequest, signed_in
from bayesquiz.assignments import building
from bayesquiz.assignments.access import find_set
from bayesquiz.assignments.cells import cell_of
from bayesquiz.assignments.forms import OverrideForm
from bayesquiz.assignments.models import Item, ItemAttempt
from bayesquiz.assignments.progress import SetProgress
from bayesquiz.assignments.scoring import possible
from bayesquiz.common.downloads import XLSX, attachment
from bayesquiz.courses.access import staff_of, teacher_of
from bayesquiz.courses.models import Course
from bayesquiz.jobs.deferring import defer
from bayesquiz.jobs.models import Title
from bayesquiz.lab.fit import fit_clusters
from bayesquiz.lab.models import Round
from bayesquiz.lab.report import weight_views
from bayesquiz.lab.rounds import finished_rounds
from bayesquiz.reports import exports, layouts
from bayesquiz.reports.explanations import queues
from bayesquiz.reports.gradebook import gradebook, has_backlog
from bayesquiz.reports.insight import insight
from bayesquiz.reports.table import table_rows
from bayesquiz.reports.work import problems_in
from problems.grading.misconceptions import MISCONCEPTIONS

# Past these, a request would hold up the students on its web process. A cell is a student in a set.
_CELLS_SHOWN_AT_ONCE, _CELLS_EXPORTED_AT_ONCE, _ATTEMPTS_AT_ONCE = 30_000, 10_000, 70_000
_CELLS_IN_A_NAME, _ATTEMPTS_IN_A_PART, _ATTEMPTS_IN_A_LAB_ROUND = 5, 4, 200
"""What a student's own row, a part of a longer problem, and a round to fit, cost in those units."""


def _is_large(course: Course, section: str, most_cells: int) -> bool:
    students = course.students.filter(**{"section": section} if section else {})
    sets = course.assignments.filter(published=True)
    cells = students.count() * (sets.count() + _CELLS_IN_A_NAME)
    return cells > most_cells or has_backlog(course, timezone.now())


@signed_in("GET")
def grades(request: UserRequest, course_id: int) -> HttpResponse:
    me, section = staff_of(request, course_id), request.GET.get("section", "")
    large = _is_large(me.course, section, _CELLS_SHOWN_AT_ONCE)
    if later := defer(request, Title.GRADEBOOK, when=large):
        return later
    book = gradebook(me.course, timezone.now(), section)
    provisional = set().union(*(row.provisional for row in book.rows))
    sets = [column.assignment for column in book.columns if column.assignment.pk in provisional]
    context = {
        "me": me,
        "book": book,
        "rows": table_rows(book),
        "queues": [queue for queue in queues(me.course, sets) if queue.waiting],
        "section": section,
        "sections": me.course.sections,
        "files": exports.lms_files(me.course, book).values(),
    }
    return render(request, "reports/gradebook.html", context)


@signed_in("GET")
def download(request: UserRequest, course_id: int, kind: str) -> HttpResponse:
    me, section = staff_of(request, course_id), request.GET.get("section", "")
    if kind not in exports.SPREADSHEETS + exports.PLATFORMS:
        raise Http404
    large = _is_large(me.course, section, _CELLS_EXPORTED_AT_ONCE)
    if later := defer(request, Title.EXPORT_GRADES, when=large):
        return later
    book = gradebook(me.course, timezone.now(), section)
    if kind in exports.SPREADSHEETS:
        table, ending = layouts.plain(book), f"grades.{kind}"
    else:
        file = exports.lms_files(me.course, book)[kind]
        if file.is_empty:
            return render(request, "reports/empty_file.html", {"me": me, "file": file})
        table, ending = file.table(), f"{kind}.csv"
    name = f"{slugify(me.course.title) or 'course'}-{ending}"
    data = exports.export(table, kind)
    return attachment(data, name, XLSX if kind == "xlsx" else "text/csv; charset=utf-8")


@signed_in("GET")
def student_work(request: UserRequest, assignment_id: int, member_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, staff_of)
    student = get_object_or_404(me.course.students, pk=member_id)
    set_progress = SetProgress(assignment, student, timezone.now())
    participation = set_progress.participation
    context = {
        "me": me,
        "set": assignment,
        "student": student,
        "cell": cell_of(participation, possible(assignment.items.all())),
        "late_answers": participation.late_answers,
        "awaiting": participation.awaiting,
        "calculated": set_progress.score.earned,
        "possible": possible(assignment.items.all()),
        "deadline": set_progress.schedule.deadline(student, participation.started_at),
        "form": OverrideForm(
            initial={"override": participation.override, "excused": participation.excused}
        ),
        "problems": problems_in(set_progress),
    }
    with timezone.override(me.course.zone):
        return render(request, "reports/student_work.html", context)


def _insight_page(request: UserRequest, course_id: int, template: str) -> HttpResponse:
    me = staff_of(request, course_id)
    sets = list(me.course.assignments.filter(published=True))
    chosen = next((a for a in sets if str(a.pk) == request.GET.get("set")), None)
    items = Item.objects.filter(assignment__in=[chosen] if chosen else sets)
    whole, parts = (
        ItemAttempt.objects.filter(item__in=items.filter(part__isnull=is_whole)).count()
        for is_whole in (True, False)
    )
    rounds = Round.objects.filter(shared_with=me.course.lab_key).count()
    size = whole + _ATTEMPTS_IN_A_PART * parts + _ATTEMPTS_IN_A_LAB_ROUND * rounds
    large = size > _ATTEMPTS_AT_ONCE or _is_large(me.course, "", _CELLS_SHOWN_AT_ONCE)
    if later := defer(request, Title.INSIGHT, when=large):
        return later
    lab = finished_rounds(me.course.lab_key)
    context = {
        "me": me,
        "sets": sets,
        "may_change": me.is_teacher and not me.course.archived_at,
        "chosen": chosen,
        "insight": insight(me.course, chosen, timezone.now()),
        "lab_students": len(lab),
        "weights": weight_views(fit_clusters(lab), of_class=True),
    }
    return render(request, template, context)


@signed_in("GET")
def class_insight(request: UserRequest, course_id: int) -> HttpResponse:
    return _insight_page(request, course_id, "reports/insight.html")


@signed_in("GET")
def projector(request: UserRequest, course_id: int) -> HttpResponse:
    return _insight_page(request, course_id, "reports/projector.html")


@signed_in("POST")
def follow_up(request: UserRequest, course_id: int) -> HttpResponse:
    me, mistake = teacher_of(request, course_id), request.POST.get("mistake", "")
    if mistake not in MISCONCEPTIONS or not building.exposing(mistake):
        raise PermissionDenied(_("No problem in the bank reliably brings that mistake out."))
    return redirect("manage_set", building.follow_up(me.course, mistake).pk)
