"""Making and downloading a set's worksheets."""

from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from bayesquiz.accounts.signed_in import UserRequest, signed_in
from bayesquiz.assignments import proposals
from bayesquiz.assignments.access import find_set
from bayesquiz.assignments.confirming import confirm
from bayesquiz.assignments.models import Assignment
from bayesquiz.common.downloads import attachment
from bayesquiz.courses.access import staff_of, teacher_of
from bayesquiz.courses.models import Member
from bayesquiz.jobs.deferring import defer
from bayesquiz.jobs.models import Title
from bayesquiz.paper import codes, entering, pdf, printing, regrading
from bayesquiz.paper.forms import PrintForm
from bayesquiz.paper.marking import current_entries
from bayesquiz.paper.models import Draw
from problems import messages

_DRAWN_AT_ONCE = 60
_DISCARDED_AT_ONCE = 500
_CHECKED_AT_ONCE = 20


def file_name(title: str, ending: str) -> str:
    return f"{slugify(title, allow_unicode=True) or 'set'}-{ending}"


def _size(named: int, spares: int) -> str:
    with_names = ngettext("{count} named sheet", "{count} named sheets", named).format(count=named)
    without = ngettext("{count} spare", "{count} spares", spares).format(count=spares)
    if named and spares:
        return _("{named_sheets} and {spares}").format(named_sheets=with_names, spares=without)
    return with_names if named else without


def _printings(assignment: Assignment) -> list[dict[str, object]]:
    entries = current_entries(assignment)
    in_use = set(entries.values_list("draw__version__printing", flat=True).distinct())
    draws = Draw.objects.filter(version__printing__assignment=assignment)
    printed = set(draws.values_list("version__printing", "item", "scenario", "letter").distinct())
    counted = assignment.printings.annotate(
        sheets=Count("versions"), named=Count("versions__member")
    )
    items = [item for item in assignment.items.all() if not item.void]
    unfinished = printing.unfinished(assignment)
    return [
        {
            "id": made.pk,
            "unfinished": made.pk in unfinished,
            "language": made.language,
            "when": assignment.course.when(made.made_at),
            "size": _size(made.named, made.sheets - made.named),
            "in_use": made.pk in in_use,
            "lacks": [
                f"“{item.name}”"
                for item in items
                if not printed
                & {(made.pk, pk, item.scenario, item.letter) for pk in (item.pk, None)}
            ],
        }
        for made in counted.order_by("pk")
    ]


def _page(
    request: UserRequest, me: Member, assignment: Assignment, form: PrintForm, error: str = ""
) -> HttpResponse:
    context = {
        "me": me,
        "set": assignment,
        "form": form,
        "error": error,
        "may_change": me.is_teacher and not me.course.archived_at,
        "has_own_scenarios": any(item.source for item in assignment.items.all()),
        "cannot_print": printing.obstacle(assignment),
        "no_pdf": "" if pdf.is_available() else messages.gettext(pdf.MISSING),
        "cannot_enter": entering.obstacle(assignment, timezone.now()),
        "printings": _printings(assignment),
        "page_sizes": {size: messages.gettext(name) for size, name in pdf.PAGE_SIZES.items()},
        "entered": current_entries(assignment)
        .filter(member__dropped=False)
        .values("member")
        .distinct()
        .count(),
        "students": me.course.students.count(),
    }
    return render(request, "paper/overview.html", context)


@signed_in("GET", "POST")
def overview(request: UserRequest, assignment_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, staff_of)
    form = PrintForm(assignment, request.POST or None)
    if form.is_valid() and pdf.is_available():
        after, spares = request.POST.get("after", "")[:18], form.cleaned_data["spares"]
        problems = (len(form.students) + spares) * len(assignment.items.all())
        if later := defer(request, Title.DRAW_VERSIONS, when=problems > _DRAWN_AT_ONCE):
            return later
        try:
            latest = int(after) if after.isdecimal() else 0
            printing.print_set(assignment, form.students, spares, timezone.now(), latest)
            return redirect("paper_set", assignment_id)
        except ValidationError as error:
            form.add_error(None, error)
    return _page(request, me, assignment, form)


@signed_in("GET")
def download(request: UserRequest, assignment_id: int, printing_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, staff_of)
    made = get_object_or_404(assignment.printings, pk=printing_id)
    document, size = request.GET.get("document", "worksheets"), request.GET.get("size", "a4")
    if document not in list(pdf.Document) or size not in pdf.PAGE_SIZES:
        raise Http404
    code, error = codes.tidy(request.GET.get("version", "")), ""
    if code and not (codes.is_well_formed(code) and made.versions.filter(code=code).exists()):
        error = _("That printing has no version “{code}”.").format(code=code[:20])
    if made.pk in printing.unfinished(assignment):
        error = _("Those sheets are not all made.")
    if error or not pdf.is_available():
        return _page(request, me, assignment, PrintForm(assignment), error)
    if later := defer(request, Title.MAKE_PDF, when=True):  # typesetting is never quick
        return later
    two_sided = "two_sided" in request.GET
    content = printing.printing_pdf(made.pk, pdf.Document(document), size, two_sided, code)
    name = file_name(f"{made.title} {code}", f"{document}.pdf")
    return attachment(content, name, "application/pdf")


@signed_in("POST")
def discard(request: UserRequest, assignment_id: int, printing_id: int) -> HttpResponse:
    _me, assignment = find_set(request, assignment_id, teacher_of)
    many = Draw.objects.filter(version__printing=printing_id).count() > _DISCARDED_AT_ONCE
    if later := defer(request, Title.DISCARD_SHEETS, when=many):
        return later
    try:
        for made in assignment.printings.filter(pk=printing_id):
            printing.discard(made)
    except ValidationError as error:
        raise PermissionDenied(error.message) from None
    return redirect("paper_set", assignment_id)


@signed_in("POST")
def online(request: UserRequest, assignment_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, teacher_of)
    allowed = request.POST.get("online") == "yes" or assignment.is_mastery
    proposal = proposals.settings(assignment, {"online": allowed})
    back = reverse("paper_set", args=[assignment_id])
    return confirm(request, me, assignment, proposal, back, unless_harmless=True)


@signed_in("GET", "POST")
def mark_again(request: UserRequest, assignment_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, teacher_of)
    if me.course.archived_at:
        return redirect("paper_set", assignment_id)
    title = Title.MARK_AGAIN if request.method == "POST" else Title.CHECK_SHEETS
    many = regrading.own_draws(assignment).count() > _CHECKED_AT_ONCE
    if later := defer(request, title, when=many):
        return later
    now, plan = timezone.now(), regrading.plan(assignment)
    # A confirmation that is sent twice finds nothing left to do.
    if request.method == "POST" and (request.POST.get("digest") == plan.digest or not plan.keys):
        regrading.mark_again(assignment, plan, request.user, now)
        return redirect("manage_set", assignment_id)
    context = {
        "me": me,
        "set": assignment,
        "plan": plan,
        "overtaken": request.method == "POST",
        "rows": regrading.preview(assignment, plan, request.user, now),
    }
    return render(request, "paper/mark_again.html", context)
