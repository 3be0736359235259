"""Choosing a set's problems, from the bank and from teachers' own scenarios."""

import secrets
from dataclasses import replace

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from bayesquiz.accounts.signed_in import UserRequest, signed_in
from bayesquiz.assignments import building, proposals
from bayesquiz.assignments.access import find_set
from bayesquiz.assignments.confirming import confirm
from bayesquiz.assignments.drawing import scenario_of
from bayesquiz.assignments.models import Assignment, problems_of
from bayesquiz.attempts.view_model import key_of
from bayesquiz.authoring.library import find_usable, usable_by
from bayesquiz.courses.access import staff_of, teacher_of
from bayesquiz.courses.models import Member
from bayesquiz.practice.kinds import PART_NAMES
from problems import bank, messages
from problems.curriculum import FAMILIES, OWN, SKILLS, family_name, skill_of
from problems.languages import speaking
from problems.questions import question_for
from problems.questions.statement import Statement
from problems.scenario.generation import generate
from problems.scenario.schema import LEVELS, Scenario


def _find(request: UserRequest, slug: str) -> tuple[Scenario, str]:
    """Return the scenario and, unless it is the bank's, its text."""
    if slug in bank.scenarios():
        return bank.scenarios()[slug], ""
    if own := find_usable(request.user, slug):
        return own.scenario, own.source
    raise Http404


def _outline(scenario: Scenario) -> list[str]:
    return [
        f"({letter}) {_(PART_NAMES[kind])}" for letter, kind, _points in scenario.outline if letter
    ]


@signed_in("GET", "POST")
def browse_bank(request: UserRequest, assignment_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, teacher_of)
    if chosen := request.POST.get("scenario"):
        scenario, source = _find(request, chosen)
        if source and assignment.is_mastery:
            raise Http404
        if assignment.published:
            proposal = proposals.adding(assignment, scenario, source)
            return confirm(request, me, assignment, proposal, request.path, unless_harmless=True)
        building.add_item(assignment, scenario.id, source)
        return redirect(f"{request.path}#{scenario.id}")
    items = [item for item in assignment.items.all() if not item.void]
    taken = {item.skill if assignment.is_mastery else item.scenario for item in items}
    families: dict[str, list[tuple[str, str, str, set[str]]]] = {
        f.name: [] for f in FAMILIES.values()
    }
    for listed in bank.scenarios().values():
        skill = skill_of(listed)
        level = messages.gettext(LEVELS[listed.level])
        about = " · ".join([level, SKILLS[skill].name, *_outline(listed)])
        families[family_name(listed.family)].append(
            (listed.id, listed.title, about, {listed.id, skill} & taken)
        )
    written = [] if assignment.is_mastery else usable_by(request.user).defer("source")
    own = [
        (o.slug, o.title, _("By {author}").format(author=o.author.username), {o.slug} & taken)
        for o in written
    ]
    context = {
        "me": me,
        "set": assignment,
        "families": ({family_name(OWN): own} if own else {}) | families,
        "count": len(problems_of(items)),
        "most": building.MAX_ITEMS,
    }
    return render(request, "assignments/bank.html", context)


@signed_in("GET")
def preview(request: UserRequest, course_id: int, scenario: str) -> HttpResponse:
    return _draw(request, staff_of(request, course_id), _find(request, scenario)[0])


@signed_in("GET")
def preview_item(request: UserRequest, assignment_id: int, item_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, staff_of)
    item = get_object_or_404(assignment.items, pk=item_id)
    return _draw(request, me, scenario_of(item), assignment)


def _draw(
    request: UserRequest, me: Member, scenario: Scenario, assignment: Assignment | None = None
) -> HttpResponse:
    with speaking(scenario.language):
        return _drawn(request, me, scenario, assignment)


def _drawn(
    request: UserRequest, me: Member, scenario: Scenario, assignment: Assignment | None
) -> HttpResponse:
    question = question_for(generate(scenario, secrets.randbits(63)))
    approach = assignment.approach if assignment else ""
    context = {
        "me": me,
        "question": question,
        "story": replace(Statement.of(question), exhibit=[], question=""),
        "parts": [
            (part, replace(Statement.of(part), paragraphs=[], table=[], tree=None), key_of(part))
            for part in question.parts
        ],
        "solved": [part.taking(approach) for part in question.parts if not part.needs_marking],
        "scenario": scenario,
        "set": assignment,
    }
    part = "#draw" if request.headers.get("HX-Request") else ""
    return render(request, f"assignments/preview.html{part}", context)
