"""Upload or paste a roster, check how it is read, and import it."""

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from bayesquiz import rosters
from bayesquiz.accounts.signed_in import UserRequest, signed_in
from bayesquiz.accounts.throttling import teachers_work
from bayesquiz.courses.access import teacher_of
from bayesquiz.courses.importing import import_roster, plan_import
from bayesquiz.courses.uploads import carried, chosen_encoding, encoding_choice, sent_file
from bayesquiz.jobs.deferring import defer
from bayesquiz.jobs.models import Title
from bayesquiz.spreadsheets import MAX_BYTES, SpreadsheetError
from problems import messages

_SAMPLES = 3
_BYTES_READ_AT_ONCE = 30_000
_IMPORTED_AT_ONCE, _PREVIEWED_AT_ONCE, _CHANGED_AT_ONCE = 300, 1000, 100


def _chosen_layout(request: UserRequest, guessed: rosters.Layout) -> rosters.Layout:
    roles = request.POST.getlist("role")
    if len(roles) != len(guessed.roles) or not set(roles) <= rosters.ROLES.keys():
        return guessed
    header = request.POST.get("header_row", "")
    row = int(header) - 1 if header.isdecimal() and len(header) < 6 and int(header) else None
    return rosters.Layout(row, tuple(roles), sure=True)


@signed_in("GET", "POST")
@teachers_work
def roster(request: UserRequest, course_id: int) -> HttpResponse:
    me = teacher_of(request, course_id)
    if request.method == "GET":
        return render(request, "courses/roster.html", {"me": me})
    try:
        data = sent_file(request) or request.POST.get("pasted", "").encode()
        title = Title.IMPORT_ROSTER if "import" in request.POST else Title.PREVIEW_ROSTER
        # One that is past the limit is refused at once.
        if waiting := defer(request, title, when=_BYTES_READ_AT_ONCE < len(data) <= MAX_BYTES):
            return waiting
        grid = rosters.read_grid(data, chosen_encoding(request))
    except SpreadsheetError as error:
        return render(request, "courses/roster.html", {"me": me, "error": error})
    encoding = encoding_choice(data, chosen_encoding(request))
    assumed = encoding.assumed if encoding else ""
    layout = rosters.guess_layout(grid)
    # Another encoding can bring out other headings, so the columns are then guessed afresh.
    if request.POST.get("read_as", "") == assumed:
        layout = _chosen_layout(request, layout)
    first = 0 if layout.header_row is None else layout.header_row
    sample = [row for row in grid[first:] if any(row)][: _SAMPLES + 1]
    context = {
        "me": me,
        "carried": carried(data),
        "encoding": encoding,
        "layout": layout,
        "header_row": 0 if layout.header_row is None else first + 1,
        "roles": {role: messages.gettext(label) for role, label in rosters.ROLES.items()},
        "columns": [
            (role, [row[index] for row in sample if index < len(row) and row[index]])
            for index, role in enumerate(layout.roles)
        ],
    }
    try:
        found = rosters.read_roster(grid, layout)
    except SpreadsheetError as error:
        return render(request, "courses/roster_preview.html", context | {"error": error})
    # A choice changed since the preview gets a new preview, not an import of something unseen.
    context["previewed"] = previewed = f"{layout.header_row}{layout.roles}{assumed}"
    importing = "import" in request.POST and request.POST.get("previewed") == previewed
    is_slow = len(found.people) > (_IMPORTED_AT_ONCE if importing else _PREVIEWED_AT_ONCE)
    # Even a short roster is compared with all of a large course, and can drop most of it.
    is_slow |= me.course.members.count() > (_CHANGED_AT_ONCE if importing else _PREVIEWED_AT_ONCE)
    if waiting := defer(request, title, when=is_slow):
        return waiting
    if importing:
        drop_absent = "drop_absent" in request.POST
        plan = import_roster(me.course, found, drop_absent, request.user, timezone.now())
        return redirect("slips" if plan.new else "people", course_id)
    return render(
        request, "courses/roster_preview.html", context | {"plan": plan_import(me.course, found)}
    )
