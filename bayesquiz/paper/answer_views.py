"""Entering what students wrote: in a grid, or from a spreadsheet."""

from datetime import datetime

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone

from bayesquiz.accounts.signed_in import UserRequest, signed_in
from bayesquiz.accounts.throttling import teachers_work
from bayesquiz.assignments.access import find_set
from bayesquiz.assignments.models import Assignment
from bayesquiz.assignments.scoring import possible
from bayesquiz.attempts.models import Outcome
from bayesquiz.common.downloads import XLSX, attachment
from bayesquiz.courses.access import staff_of
from bayesquiz.courses.models import Member
from bayesquiz.courses.uploads import carried, chosen_encoding, encoding_choice, sent_file
from bayesquiz.jobs.deferring import defer
from bayesquiz.jobs.models import Title
from bayesquiz.paper import entering, grid, tables
from bayesquiz.paper.marking import Cells, Marking, Row, digest
from bayesquiz.paper.models import Entry
from bayesquiz.paper.places import VERSION
from bayesquiz.paper.uploading import plan_upload
from bayesquiz.paper.views import file_name
from bayesquiz.spreadsheets import SpreadsheetError

_STORED_AT_ONCE = 40
"""Cells. Any more are stored by the worker."""
_TEMPLATE_CELLS_AT_ONCE = 5000


def _students(me: Member) -> list[Member]:
    return sorted(me.course.students.select_related("user"), key=lambda student: student.sort_key)


def _number(text: str | None, otherwise: int | None) -> int | None:
    return int(text) if text and text.isdecimal() and len(text) < 10 else otherwise


def _to_grid(assignment: Assignment, saved: int, page: int | None = 1) -> HttpResponse:
    return redirect(f"{reverse('paper_answers', args=[assignment.pk])}?page={page}&saved={saved}")


@signed_in("GET", "POST")
def answers(request: UserRequest, assignment_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, staff_of)
    now, students = timezone.now(), _students(me)
    obstacle, pages = entering.obstacle(assignment, now), grid.pages(students)
    page = min(_number(request.GET.get("page"), 1) or 1, len(pages))
    saved = _number(request.GET.get("saved"), None)
    onward = _number(request.POST.get("page") or request.GET.get("then"), page)
    shown, read, held = pages[page - 1], {}, list[Row]()
    if request.method == "POST":
        shown = grid.posted(request.POST, students)
        marking = Marking(assignment, shown)
        touched = [member for member in shown if grid.is_touched(marking, member, request.POST)]
        many = len(touched) * (len(marking.places) + 1) > _STORED_AT_ONCE and len(touched) > 1
        if later := defer(request, Title.SAVE_ANSWERS, when=many):
            return later
        read = {member: grid.read_row(marking, member, request.POST) for member in touched}
        saved, held = (
            (None, []) if obstacle else _save(request, marking, [r for r, _ in read.values()], now)
        )
    lines = _lines(assignment, shown, read, list(read) if obstacle else [r.member for r in held])
    unsaved = [line for line in lines if line.row.errors]
    queried = [line for line in lines if line.row.member in read and line.row.notes]
    if request.method == "POST" and saved is not None and not (unsaved or held or queried):
        return _to_grid(assignment, saved, onward)
    context = {
        "me": me,
        "set": assignment,
        "obstacle": obstacle,
        "lines": lines if read or not obstacle else [],
        "unsaved": unsaved,
        "queried": queried,
        "held": held,
        "digest": digest(held),
        "saved": saved,
        "page": page,
        "onward": onward,
        "pages": pages,
        "possible": possible(assignment.items.all()),
        "has_points_to_give": any(box.out_of is not None for line in lines for box in line.boxes),
        "replaced": _replaced(assignment, shown),
    }
    with timezone.override(me.course.zone):
        return render(request, "paper/answers.html", context)


def _save(
    request: UserRequest, marking: Marking, rows: list[Row], now: datetime
) -> tuple[int, list[Row]]:
    """Return how many rows were stored, and the corrections that wait to be confirmed."""
    sound = [row for row in rows if not row.errors]
    corrections = [row for row in sound if row.replaced]
    if request.POST.get("confirmed") == digest(corrections):
        return entering.enter_rows(marking, sound, request.user, now), []
    held = [] if "keep" in request.POST else corrections
    entering.preview_scores(marking, held, request.user, now)
    additions = [row for row in sound if not row.replaced]
    return entering.enter_rows(marking, additions, request.user, now), held


def _lines(
    assignment: Assignment,
    members: list[Member],
    read: dict[Member, tuple[Row, Cells]],
    not_stored: list[Member],
) -> list[grid.Line]:
    """Return each row as it is stored now or, where it was not saved, as it was typed."""
    marking, lines = Marking(assignment, members), []
    earned = dict(
        assignment.participations.filter(member__in=members).values_list("member", "earned")
    )
    for member in members:
        row = marking.as_stored(member)
        row.earned = earned.get(member.pk)
        sent, typed = read.get(member, (row, None))
        row.errors, row.notes = sent.errors, sent.notes
        lines.append(grid.line(marking, row, typed if row.errors or member in not_stored else None))
    marking.add_warnings([line.row for line in lines if line.row.member not in not_stored])
    return lines


def _replaced(assignment: Assignment, members: list[Member]) -> list[tuple[object, ...]]:
    labels = {member.pk: member.label for member in members}
    withdrawn = Entry.objects.filter(
        draw__version__printing__assignment=assignment,
        member__in=members,
        attempt__outcome=Outcome.WITHDRAWN,
    ).exclude(text="")
    place = ("draw__version__code", "draw__number", "draw__letter")
    details = (*place, "text", "by__username", "attempt__issued_at")
    found = withdrawn.order_by("-pk").values_list("member", *details)
    return [(labels[member], *rest) for member, *rest in found]


@signed_in("GET")
def template(request: UserRequest, assignment_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, staff_of)
    students = _students(me)
    many = len(students) * len(assignment.items.all()) > _TEMPLATE_CELLS_AT_ONCE
    if later := defer(request, Title.MAKE_TEMPLATE, when=many):
        return later
    marking = Marking(assignment, students)
    rows = [
        (s.name, s.student_id, s.user.username, marking.expected(s).get(VERSION, ""))
        for s in students
    ]
    name = file_name(assignment.title, "answers.xlsx")
    return attachment(tables.template(rows, marking.places, marking.points_to_give), name, XLSX)


@signed_in("GET", "POST")
@teachers_work
def upload(request: UserRequest, assignment_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, staff_of)
    now = timezone.now()
    obstacle = entering.obstacle(assignment, now)
    context: dict[str, object] = {"me": me, "set": assignment, "obstacle": obstacle}
    if request.method == "GET" or obstacle:
        context["has_points_to_give"] = bool(Marking(assignment, []).points_to_give)
        return render(request, "paper/upload.html", context)
    students = _students(me)
    many = len(students) * len(assignment.items.all()) > _STORED_AT_ONCE
    if later := defer(
        request,
        Title.SAVE_ANSWERS if "digest" in request.POST else Title.READ_ANSWERS,
        when=many,
    ):
        return later
    marking, encoding = Marking(assignment, students), chosen_encoding(request)
    try:
        data = sent_file(request)
        plan = plan_upload(marking, students, data, now.date(), encoding)
    except SpreadsheetError as error:
        return render(request, "paper/upload.html", context | {"error": error})
    # A confirmation that is sent twice finds nothing left to do.
    if "digest" in request.POST and (request.POST["digest"] == digest(plan.rows) or not plan.rows):
        saved = entering.enter_rows(marking, plan.rows, request.user, now)
        if not any(row.errors for row in plan.rows):
            return _to_grid(assignment, saved)
        plan = plan_upload(Marking(assignment, students), students, data, now.date(), encoding)
    corrections = [row for row in plan.rows if row.replaced]
    entering.preview_scores(marking, corrections, request.user, now)
    context |= {
        "plan": plan,
        "digest": digest(plan.rows),
        "corrections": corrections,
        "overtaken": "digest" in request.POST,
        "places": marking.places,
        "lines": [grid.line(marking, row, row.cells) for row in plan.rows],
        "carried": carried(data),
        "encoding": encoding_choice(data, encoding),
    }
    return render(request, "paper/preview.html", context)
