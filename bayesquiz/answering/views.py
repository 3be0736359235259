from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields, replace
from datetime import UTC, datetime
from functools import wraps
from itertools import dropwhile

from django.core.exceptions import BadRequest
from django.db import transaction
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import trigger_client_event

from bayesquiz.accounts.students import ensure_student, student_id
from bayesquiz.accounts.switching import switched
from bayesquiz.assignments import overview, syncing
from bayesquiz.assignments.drawing import scenario_of
from bayesquiz.assignments.models import Item
from bayesquiz.attempts import actions, closing
from bayesquiz.attempts.blanks_view import FIELD_PREFIX
from bayesquiz.attempts.models import Attempt, Draft, standing_attempt
from bayesquiz.attempts.state import AttemptState
from bayesquiz.attempts.view_model import AttemptView, example_of, view_of
from bayesquiz.common import errors, languages
from bayesquiz.common.gateway import ARRIVAL
from bayesquiz.learn.lessons import LESSONS
from bayesquiz.practice import choosing, twins
from bayesquiz.practice.choosing import Pick
from bayesquiz.sending.once import repeatable
from problems import bank, messages
from problems.curriculum import family_name
from problems.hints.steps import ANSWER
from problems.languages import ENGLISH, nearest_language, speaking
from problems.notation.expressions import UnreadableError
from problems.notation.parse import AnswerFormat, preview, read
from problems.questions.statement import Statement
from problems.scenario.schema import LEVELS, Scenario

PAGE = "attempts/attempt.html"
_TYPED, _WORKING, _STEPS = "typed", "working", "steps"
_STEP_FIELD = "step-"
_TYPED_FORMATS = set(AnswerFormat) - {AnswerFormat.CHOICE, AnswerFormat.YES_NO}
_OwnersView = Callable[[HttpRequest, int, int], HttpResponse]


def _owner_only(view: _OwnersView) -> Callable[[HttpRequest, int], HttpResponse]:
    """Pass the student's id along. To anyone else the attempt does not exist."""

    @wraps(view)
    def checked(request: HttpRequest, attempt_id: int) -> HttpResponse:
        if student := student_id(request):
            with suppress(Attempt.DoesNotExist):
                return view(request, student, attempt_id)
        if request.user.is_authenticated:
            raise Http404
        return errors.signed_out(request, status=404)  # whether or not the attempt exists

    return checked


def _arrival(request: HttpRequest) -> datetime:
    """Return when the whole request had arrived, however long it then waited for its turn."""
    arrived: datetime = request.META.setdefault(ARRIVAL, timezone.now())
    return arrived


def _view(
    request: HttpRequest, state: AttemptState, now: datetime, *kept: str | None
) -> AttemptView:
    languages.fix(request, state.policy.language)
    return view_of(state, now, *kept)


def _page(request: HttpRequest, state: AttemptState) -> HttpResponse:
    now = timezone.now()
    kept = (request.session.get(name, {}).get(str(state.attempt.pk)) for name in (_TYPED, _WORKING))
    view = _view(request, state, now, *kept)
    if view.help and (typed := request.session.get(_STEPS, {}).get(str(view.id))):
        steps = [replace(step, typed=typed.get(step.id, step.typed)) for step in view.help.steps]
        view = replace(view, help=replace(view.help, steps=steps))
    with speaking(view.language):
        statement = Statement.of(state.attempt.question)
    if view.parts:  # the earlier parts come between the two
        story = replace(statement, exhibit=[], question="")
        statement = replace(statement, paragraphs=[], table=[], tree=None)
    context = _context(view, now) | {
        "attempt": state.attempt,
        "in_one_form": not view.finished,
        "longest_working": actions.MAX_STORED_WORKING,
        "story": story if view.parts else None,
        "statement": statement,
        "longest_explanation": actions.MAX_EXPLANATION,
        "family": family_name(state.attempt.family),
        "level": messages.gettext(LEVELS[state.attempt.level]),
        "note": overview.note_on(state.attempt),
        "example": example_of(state),
        "typed_at": actions.last_typed_at(state).isoformat(),
        "place": reverse("attempt", args=[view.id]),
        "language_form": "" if view.finished else "your-answer",
    }
    with speaking(view.language):
        return render(request, PAGE, context)


def _context(view: AttemptView, now: datetime) -> dict[str, object]:
    address = reverse("attempt", args=[view.id])
    next_go = overview.next_go(view.id, now) if view.ending and view.home else None
    return {"view": view, "address": address, "drawn_at": now.isoformat(), "next_go": next_go}


def _reply(request: HttpRequest, view: AttemptView, focus: str, **extra: object) -> HttpResponse:
    """Update the page in place or, without JavaScript, go back to the part that changed."""
    if not request.htmx:  # type: ignore[attr-defined]
        return redirect(f"{reverse('attempt', args=[view.id])}#{focus}")
    context = _context(view, timezone.now()) | extra
    with speaking(view.language):
        response = render(request, f"{PAGE}#update", context)
    return trigger_client_event(response, "attend", {"id": focus}, after="settle")


def _cells(request: HttpRequest) -> dict[str, str]:
    """Return what the form holds in its boxes, by the id of each cell."""
    boxes = (name for name in request.POST if name.startswith(FIELD_PREFIX))
    return {name.removeprefix(FIELD_PREFIX): request.POST.get(name, "") for name in boxes}


def _typed(request: HttpRequest) -> actions.Typed:
    return _cells(request) or request.POST.get("answer", "")


def _working(request: HttpRequest) -> str:
    return request.POST.get("working", "")


def _sent(request: HttpRequest) -> tuple[str | None, actions.Typed]:
    """Return the step that was answered, if any, and the answer.

    Without JavaScript the steps' fields belong to the answer's form, so that checking one loses
    nothing in the others. Enter then names no step, and checks the last that holds anything.
    """
    step_id = request.POST.get("step")
    if "enter" in request.POST:
        filled = [
            name for name in request.POST if name.startswith(_STEP_FIELD) and request.POST[name]
        ]
        step_id = filled[-1].removeprefix(_STEP_FIELD) if filled else None
    if step_id and "in_one_form" in request.POST and not request.htmx:  # type: ignore[attr-defined]
        return step_id, request.POST.get(_STEP_FIELD + step_id, "")
    return step_id, _typed(request)


def _hand_in_drafts(student: int, attempt_id: int, now: datetime) -> None:
    """Hand in every part that has closed, before any of their keys can be shown."""
    together = Q(attempt=attempt_id) | Q(attempt__first_part__parts=attempt_id)
    syncing.hand_in(Draft.objects.filter(together, attempt__student=student).distinct(), now)


def _keep_typing(request: HttpRequest, state: AttemptState, view: AttemptView) -> None:
    """Without JavaScript, asking for help draws the page afresh, so what was typed comes too."""
    if request.htmx or not (_cells(request) or "answer" in request.POST):  # type: ignore[attr-defined]
        return
    text = actions.as_text(state.attempt.question, _typed(request))
    working = actions.as_working(state.attempt.question, _working(request))
    before = view.typed, view.working.text if view.working else ""
    if view.draft is None:
        request.session.update({_TYPED: {str(view.id): text}, _WORKING: {str(view.id): working}})
    elif (text or working) and (text, working) != before:
        student = state.attempt.student_id
        actions.keep_draft(student, view.id, text, _arrival(request), working=working)


def _step_to_attend(view: AttemptView, step_id: str) -> str:
    """Stay on this step until it is settled, then move down to the next that is not."""
    steps = view.help.steps if view.help else []
    onward = dropwhile(lambda step: step.id != step_id, steps)
    last = view.help.lock.step_id if view.help and view.help.lock else step_id
    return f"step-{next((step.id for step in onward if step.can_answer), last)}"


@require_GET
@never_cache
@closing.closed_in_quizzes
def practice(request: HttpRequest) -> HttpResponse:
    pick = Pick(*(request.GET.get(field.name, "") for field in fields(Pick)))
    if (pick and not pick.scenarios()) or pick.lesson not in ("", *LESSONS):
        raise Http404
    resume = not pick and "choose" not in request.GET
    attempt = choosing.practise(ensure_student(request), pick, timezone.now(), resume=resume)
    return _page(request, AttemptState.load(attempt))


@require_GET
@never_cache
@_owner_only
def attempt(request: HttpRequest, student: int, attempt_id: int) -> HttpResponse:
    found = standing_attempt(student, attempt_id)
    if not found.is_set_work and (closure := closing.closure_of(request)):
        raise closing.ClosedError(closure)
    if found.keeps_drafts:
        _hand_in_drafts(student, attempt_id, timezone.now())
        found = standing_attempt(student, attempt_id)
    return _page(request, AttemptState.load(found))


@require_POST
@_owner_only
def answer(request: HttpRequest, student: int, attempt_id: int) -> HttpResponse:
    step_id, text = _sent(request)
    now = _arrival(request)
    try:
        with transaction.atomic():  # the answer and its score are stored together
            state = actions.take_answer(
                student, attempt_id, step_id or ANSWER, text, now, working=_working(request)
            )
            if state.bears_on_score:
                syncing.rescore(state.attempt)
    except actions.TooManyAnswersError:
        return errors.too_many_answers(request)
    is_step = step_id not in (None, ANSWER)
    if is_step:
        actions.note_steps_seen(state, now)
    view = _view(request, state, timezone.now())
    request.session.pop(_STEPS, None)
    if not is_step:
        request.session.pop(_TYPED, None)
        request.session.pop(_WORKING, None)
    elif "in_one_form" in request.POST:
        _keep_typing(request, state, view)
    if not step_id or not view.help:
        return _reply(
            request, view, "results" if view.finished else "your-answer", announce=view.latest
        )
    feedback = next((step.feedback for step in view.help.steps if step.id == step_id), None)
    return _reply(request, view, _step_to_attend(view, step_id), announce=feedback)


def _typed_at(request: HttpRequest) -> datetime | None:
    if "typed_at" not in request.POST:
        return None
    try:
        return datetime.fromisoformat(request.POST["typed_at"]).astimezone(UTC)
    except (ValueError, OverflowError) as error:
        raise BadRequest from error


@require_POST
@_owner_only
def draft(request: HttpRequest, student: int, attempt_id: int) -> HttpResponse:
    now, text = _arrival(request), _sent(request)[1]
    typed_at = _typed_at(request) or now
    state = actions.keep_draft(student, attempt_id, text, now, typed_at, _working(request))
    if not request.htmx:  # type: ignore[attr-defined]
        return redirect("attempt", attempt_id)
    if actions.last_typed_at(state) > typed_at:  # on another device, whose text the page now takes
        newer = _view(request, state, timezone.now())
        fields = {"answer": newer.typed}
        if blanks := state.attempt.question.blanks:
            fields = {FIELD_PREFIX + id: text for id, text in blanks.unpack(newer.typed).items()}
        if newer.working and newer.working.text:
            fields["working"] = newer.working.text
        return JsonResponse({"fields": fields})
    return HttpResponse(status=204)


@require_POST
@_owner_only
def hint(request: HttpRequest, student: int, attempt_id: int) -> HttpResponse:
    now, step_id = timezone.now(), request.POST.get("step", "")
    if "unlock" in request.POST:
        step_id = request.POST["unlock"]
        _hand_in_drafts(student, attempt_id, now)
        state = actions.unlock_step(student, attempt_id, step_id, now)
    elif step_id:
        state = actions.open_step(student, attempt_id, step_id, now)
    else:
        state = actions.open_hints(student, attempt_id, now)
    view = _view(request, state, now)
    _keep_typing(request, state, view)
    return _reply(request, view, _step_to_attend(view, step_id or _first_in_hand(view)))


def _first_in_hand(view: AttemptView) -> str:
    return next((step.id for step in view.help.in_hand), "") if view.help else ""


@require_POST
@_owner_only
def route(request: HttpRequest, student: int, attempt_id: int) -> HttpResponse:
    now = timezone.now()
    try:
        state = actions.switch_route(student, attempt_id, request.POST.get("approach", ""), now)
    except actions.TooManyAnswersError:
        return errors.too_many_answers(request)
    view = _view(request, state, now)
    _keep_typing(request, state, view)
    if state.solution_shown:
        return _reply(request, view, "solution")
    return _reply(request, view, _step_to_attend(view, _first_in_hand(view)))


@repeatable
@require_POST
@closing.closed_in_quizzes
@_owner_only
def twin(request: HttpRequest, student: int, attempt_id: int) -> HttpResponse:
    left, now = standing_attempt(student, attempt_id), timezone.now()
    found = twins.twin_for(left, _scenario_for_twin(left, now), now)
    return redirect("attempt", (found or left).pk)


def _scenario_for_twin(left: Attempt, now: datetime) -> Scenario | None:
    """A teacher's own story is not in practice, so it has no twin while its set needs it secret."""
    item = Item.objects.filter(item_attempts__attempt=left).select_related("assignment").first()
    if not (item and item.source):
        return bank.scenarios().get(left.scenario)
    draws_again = item.assignment.fresh_on_retry and not left.policy.is_closed(now)
    return scenario_of(item) if left.policy.shows_key(now) and not draws_again else None


@require_POST
@_owner_only
def reveal(request: HttpRequest, student: int, attempt_id: int) -> HttpResponse:
    now, step_id = timezone.now(), request.POST.get("step", "")
    state = actions.reveal_step(student, attempt_id, step_id, now)
    view = _view(request, state, now)
    _keep_typing(request, state, view)
    assert view.help
    step = next(step for step in view.help.steps if step.id == step_id)
    with speaking(view.language):
        working = str(step.working)
    announce = {"heading": _("Step {number}").format(number=step.number), "message": working}
    return _reply(request, view, _step_to_attend(view, step_id), announce=announce)


@require_POST
@_owner_only
def solution(request: HttpRequest, student: int, attempt_id: int) -> HttpResponse:
    now = timezone.now()
    if gives_up_parts := "gives_up_parts" in request.POST:
        _hand_in_drafts(student, attempt_id, now)
    state = actions.show_solution(student, attempt_id, now, gives_up_parts=gives_up_parts)
    return _reply(request, _view(request, state, now), "solution")


@require_POST
@_owner_only
def example(request: HttpRequest, student: int, attempt_id: int) -> HttpResponse:
    now = timezone.now()
    state = actions.show_example(student, attempt_id, now)
    view = _view(request, state, now)
    _keep_typing(request, state, view)
    return _reply(request, view, "example", example=example_of(state))


@require_POST
@_owner_only
def guess(request: HttpRequest, student: int, attempt_id: int) -> HttpResponse:
    try:
        value = read(f"{request.POST.get('guess', '').strip()}%").value
    except UnreadableError as error:  # the field itself admits only 0 to 100
        raise BadRequest from error
    now = timezone.now()
    view = _view(request, actions.take_guess(student, attempt_id, value, now), now)
    announce = {"heading": _("Guess kept"), "message": _("Now work it out.")}
    return _reply(request, view, "your-answer", announce=announce)


@repeatable
@require_POST
@_owner_only
def language(request: HttpRequest, student: int, attempt_id: int) -> HttpResponse:
    """Without JavaScript the switch sends the answer's form, so that nothing typed is lost."""
    state = AttemptState.load(standing_attempt(student, attempt_id))
    _keep_typing(request, state, view_of(state, timezone.now()))
    steps = {
        name.removeprefix(_STEP_FIELD): actions.as_text(state.attempt.question, text, name)
        for name, text in request.POST.dict().items()
        if name.startswith(_STEP_FIELD) and name.removeprefix(_STEP_FIELD) in state.open_steps()
    }
    request.session[_STEPS] = {str(attempt_id): steps}
    return switched(request, reverse("attempt", args=[attempt_id]))


@require_GET
def reading(request: HttpRequest, form: str) -> HttpResponse:
    """Say how text is being read. This is told of no attempt, so it cannot hint at a verdict."""
    if form not in _TYPED_FORMATS:
        raise Http404
    text = request.GET.get("answer", "")
    with speaking(nearest_language(request.GET.get("language", str(get_language()))) or ENGLISH):
        said = preview(text, AnswerFormat(form)) if text.strip() else ""
    return HttpResponse(said, content_type="text/plain; charset=utf-8")
