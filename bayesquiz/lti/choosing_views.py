"""A teacher who has come from the LMS links the course, then chooses a set.

The launch's ticket, in each form, stands in for the session and the CSRF token.
"""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _

from bayesquiz.assignments import building, changes, proposals
from bayesquiz.assignments.models import Assignment
from bayesquiz.assignments.ready_made import READY_MADE
from bayesquiz.assignments.scoring import possible
from bayesquiz.common import languages
from bayesquiz.courses.access import ARCHIVED
from bayesquiz.courses.forms import NewCourseForm
from bayesquiz.courses.models import Role
from bayesquiz.lti import launching, linking, people, tasks
from bayesquiz.lti.errors import RefusalError
from bayesquiz.lti.forms import EarlierTermForm, ExistingCourseForm, QuickSetForm
from bayesquiz.lti.framing import framed, from_the_lms, speak_as
from bayesquiz.lti.messages import Message
from bayesquiz.lti.models import Context, Platform
from bayesquiz.lti.registration import Tool

_Show = Callable[[str, dict[str, Any]], HttpResponse]


@from_the_lms("POST")
def choose(request: HttpRequest) -> HttpResponse:
    ticket = request.POST.get("ticket", "")
    launch = launching.resume(ticket, timezone.now())
    return page(request, launch.platform, Message.model_validate(launch.message), ticket)


def page(request: HttpRequest, platform: Platform, message: Message, ticket: str) -> HttpResponse:
    speak_as(message)
    if message.person.role != Role.TEACHER:
        raise RefusalError(_("Only a teacher of the course can choose a set."))

    def show(template: str, values: dict[str, Any]) -> HttpResponse:
        return framed(request, template, values | {"ticket": ticket, "message": message}, platform)

    context = linking.context_of(platform, message)
    if context is None:
        teacher, title = people.account_for(platform, message.person), message.context.title[:100]
        new = NewCourseForm(_sent(request, "create"), initial={"title": title})
        copy = EarlierTermForm(teacher, _sent(request, "copy"), title)
        existing = ExistingCourseForm(teacher, _sent(request, "link"))
        if new.is_valid():
            context = linking.link_course(platform, message, None, **new.cleaned_data)
        elif copy.is_valid():
            context = linking.link_copy(platform, message, **copy.cleaned_data)
        elif existing.is_valid():
            context = linking.link_course(platform, message, existing.chosen)
        else:
            forms = {"new": new, "copy": copy, "existing": existing, "teacher": teacher}
            return show("lti/link_course.html", forms)
    languages.fix(request, context.course.language)
    if assignment := linking.arrive(context, message, timezone.now()):
        return redirect("manage_set", assignment.pk)
    if context.course.archived_at:
        raise RefusalError(ARCHIVED)
    with timezone.override(context.course.zone):
        return _choose_set(request, context, message, show)


def _sent(request: HttpRequest, action: str) -> Any:
    return request.POST if request.POST.get("action") == action else None


def _choose_set(
    request: HttpRequest, context: Context, message: Message, show: _Show
) -> HttpResponse:
    course, form = context.course, QuickSetForm(_sent(request, "build"))
    sets = {str(a.pk): a for a in course.assignments.prefetch_related("items")}
    chosen = sets.get(request.POST.get("set", ""))
    if form.is_valid():
        data = form.cleaned_data
        usual_title, scenarios = READY_MADE[data["ready_made"]]
        chosen = building.create_set(
            course, data["title"] or str(usual_title), data["preset"], scenarios, data["due_at"]
        )
        Assignment.objects.filter(pk=chosen.pk).update(opens_at=data["opens_at"])
    if chosen is None or _obstacle(chosen):
        rows = [(a, possible(a.items.all()), _obstacle(a)) for a in sets.values()]
        return show("lti/choose_set.html", {"course": course, "sets": rows, "form": form})
    if not chosen.published:
        teacher = people.account_for(context.platform, message.person)
        changes.apply(course, chosen, proposals.publishing(chosen, True), teacher, timezone.now())
    if not message.deep_linking:
        linking.choose_set(context, message, chosen, timezone.now())
        return redirect("manage_set", chosen.pk)
    from bayesquiz.lti import tokens

    tasks.expect_column(context, timezone.now())
    item = linking.content_item(context, chosen, Tool.at(request).launch)
    reply = tokens.deep_link_reply(context.platform, message, item)
    return show("lti/return.html", {"set": chosen, "reply": reply})


def _obstacle(assignment: Assignment) -> str:
    if assignment.published:
        return ""
    if assignment.due_at and assignment.due_at < timezone.now():
        return _("It is past due, so students would get 0. Change its date, or publish it, first.")
    return building.obstacle(assignment)
