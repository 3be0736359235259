"""The page that says how a set went, and the students and answers behind each of its figures."""

from itertools import chain
from typing import NamedTuple

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from bayesquiz.accounts.signed_in import UserRequest, signed_in
from bayesquiz.assignments.access import find_set
from bayesquiz.assignments.models import Item, ItemAttempt, problems_of
from bayesquiz.attempts.models import Attempt
from bayesquiz.attempts.state import AttemptState
from bayesquiz.courses.access import staff_of
from bayesquiz.courses.models import Course
from bayesquiz.jobs.deferring import defer
from bayesquiz.jobs.models import Title
from bayesquiz.reports import results, steps
from bayesquiz.reports.gradebook import has_backlog
from bayesquiz.reports.results import Work
from bayesquiz.reports.work import Done, done_in

# Past this, replaying a set's attempts would hold up the students on its web process.
_ATTEMPTS_AT_ONCE = 3500
_ON_A_PAGE = 40


def _defer_if_large(request: UserRequest, course: Course, items: list[Item]) -> HttpResponse | None:
    attempts = ItemAttempt.objects.filter(item__in=items).count()
    large = attempts > _ATTEMPTS_AT_ONCE or has_backlog(course, timezone.now())
    return defer(request, Title.INSIGHT, when=large)


@signed_in("GET")
def set_results(request: UserRequest, assignment_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, staff_of)
    items = list(assignment.items.all())
    if later := _defer_if_large(request, me.course, items):
        return later
    works = results.work_in(assignment, items, timezone.now())
    everything = list(chain.from_iterable(works.values()))
    late = {work.student for work in everything for state in work.states if state.late}
    context = {
        "me": me,
        "set": assignment,
        "students": len({work.student for work in everything}),
        "working": len({work.student for work in everything if work.is_tried} | late),
        "late": sorted(late, key=lambda student: student.sort_key),
        "trouble": results.trouble_in(everything),
        "problems": [
            [results.result_of(assignment, item, works[item]) for item in parts]
            for parts in problems_of(works)
        ],
    }
    return render(request, "reports/results.html", context)


class _Listed(NamedTuple):
    work: Work
    attempts: list[tuple[AttemptState, list[Done]]]
    """Each with its answers that count, and the hint steps at which the student was stuck."""


def _listed(works: list[Work]) -> list[_Listed]:
    whole = Attempt.objects.in_bulk([state.attempt.pk for work in works for state in work.states])
    listed = []
    for work in works:
        stuck = [
            done for done, *_name in work.hint_steps if steps.is_stuck(done.action, done.verdict)
        ]
        states = [AttemptState(whole[s.attempt.pk], s.submissions) for s in work.states]
        attempts = [
            (state, done_in(state, [s for s in state.submissions if s in state.counted + stuck]))
            for state in states
        ]
        listed.append(_Listed(work, attempts))
    return listed


@signed_in("GET")
def behind(request: UserRequest, assignment_id: int) -> HttpResponse:
    """List whom `figure` counts, in one `item` or the whole set. With `others`, list the rest."""
    me, assignment = find_set(request, assignment_id, staff_of)
    items, item = list(assignment.items.all()), None
    if "item" in request.GET:
        if not (items := [each for each in items if str(each.pk) == request.GET["item"]]):
            raise Http404
        [item] = items
    if later := _defer_if_large(request, me.course, items):
        return later
    works = results.work_in(assignment, items, timezone.now())
    if item:
        result = results.result_of(assignment, item, works[item])
        figures = result.headlines + result.trouble.figures
    else:
        figures = results.trouble_in(list(chain.from_iterable(works.values()))).figures
    figure = next((each for each in figures if each.code == request.GET.get("figure")), None)
    shows_others = "others" in request.GET
    found = [] if figure is None else figure.others if shows_others else figure.counted
    page = Paginator(found, _ON_A_PAGE).get_page(request.GET.get("page"))
    context = {
        "me": me,
        "set": assignment,
        "item": item,
        "figure": figure,
        "rest": figure and figure.out_of - figure.students,
        "shows_others": shows_others,
        "page": page,
        "listed": _listed(list(page)),
    }
    return render(request, "reports/behind.html", context)
