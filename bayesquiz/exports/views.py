from io import BytesIO

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.text import slugify

from bayesquiz.accounts.signed_in import UserRequest, signed_in
from bayesquiz.assignments.access import find_set
from bayesquiz.assignments.models import Assignment
from bayesquiz.common.downloads import attachment
from bayesquiz.courses.access import staff_of
from bayesquiz.exports.formats import FORMATS, Format
from bayesquiz.exports.forms import ExportForm
from bayesquiz.exports.pools import ExportError
from bayesquiz.exports.sets import pools_of, problems_to_export
from bayesquiz.jobs.deferring import defer
from bayesquiz.jobs.models import Title
from problems.numerals import has_decimal_comma
from problems.scenario.schema import ScenarioError

_AT_ONCE = 50


@signed_in("GET", "POST")
def export_set(request: UserRequest, assignment_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, staff_of)
    problems = len(problems_to_export(assignment))
    form = ExportForm(request.POST or None, problems)
    if problems and form.is_valid():
        chosen = form.cleaned_data
        if later := defer(
            request, Title.EXPORT_QUESTIONS, when=problems * chosen["count"] > _AT_ONCE
        ):
            return later
        try:
            return _download(assignment, FORMATS[chosen["format"]], chosen["count"])
        except (ExportError, ScenarioError) as error:
            form.add_error(None, str(error))
    pools = pools_of(assignment, 0)
    losses = {kind.platform: list(kind.losses(pools)) for kind in FORMATS.values()}
    for kind in FORMATS.values() if has_decimal_comma() else ():
        losses[kind.platform].append(kind.comma_advice())
    context = {"me": me, "set": assignment, "form": form, "problems": problems, "losses": losses}
    return render(request, "exports/export.html", context)


def _download(assignment: Assignment, kind: Format, count: int) -> HttpResponse:
    file = BytesIO()
    kind.write(file, assignment.title, pools_of(assignment, count))
    name = f"{slugify(assignment.title) or 'set'}-{kind.ending}"
    return attachment(file.getvalue(), name, kind.media_type)
