from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import wraps
from itertools import dropwhile

from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import trigger_client_event

from bayesquiz.accounts.students import student_id
from bayesquiz.attempts import actions, closing
from bayesquiz.attempts.models import Attempt, Draft, own_attempt
from bayesquiz.attempts.state import AttemptState
from bayesquiz.attempts.view_model import AttemptView, example_of, view_of
from bayesquiz.common import errors
from bayesquiz.server.gateway import arrival
from problems.hints.steps import ANSWER
from problems.notation.expressions import UnreadableError
from problems.notation.parse import AnswerFormat, preview, read

PAGE = "attempts/attempt.html"
_TYPED = "typed"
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


def render_attempt(request: HttpRequest, work: AttemptState) -> HttpResponse:
    now = timezone.now()
    sheet = view_of(work, now)
    context = _context(sheet, now) | {
        "example": example_of(work),
        "typed": request.session.get(_TYPED, {}).get(str(sheet.id), sheet.typed),
        "typed_at": actions.last_typed_at(work).isoformat(),
    }
    return render(request, PAGE, context)


def _context(sheet: AttemptView, now: datetime) -> dict[str, object]:
    address = reverse("attempt", args=[sheet.id])
    return {"sheet": sheet, "address": address, "drawn_at": now.isoformat()}


def _reply(request: HttpRequest, sheet: AttemptView, focus: str, **extra: object) -> HttpResponse:
    """Update the page in place or, without JavaScript, go back to the part that changed."""
    if not request.htmx:  # type: ignore[attr-defined]
        return redirect(f"{reverse('attempt', args=[sheet.id])}#{focus}")
    response = render(request, f"{PAGE}#update", _context(sheet, timezone.now()) | extra)
    return trigger_client_event(response, "attend", {"id": focus}, after="settle")


def _keep_typing(request: HttpRequest, student: int, sheet: AttemptView) -> None:
    """Without JavaScript, asking for help draws the page afresh, so the answer field comes too."""
    text = request.POST.get("answer")
    if request.htmx or text is None:  # type: ignore[attr-defined]
        return
    if sheet.draft is None:
        request.session[_TYPED] = {str(sheet.id): text[: actions.MAX_STORED_TEXT]}
    elif text and text != sheet.typed:
        actions.keep_draft(student, sheet.id, text, arrival(request))


def _step_to_attend(sheet: AttemptView, step_id: str) -> str:
    """Stay on this step until it is settled, then move down to the next that is not."""
    steps = sheet.help.steps if sheet.help else []
    onward = dropwhile(lambda step: step.id != step_id, steps)
    return f"step-{next((step.id for step in onward if step.can_answer), step_id)}"


@require_GET
@never_cache
@_owner_only
def attempt(request: HttpRequest, student: int, attempt_id: int) -> HttpResponse:
    found = own_attempt(student, attempt_id)
    closing.check_attempt(found, timezone.now())
    if found.keeps_drafts:
        actions.hand_in_drafts(Draft.objects.filter(attempt=found), timezone.now())
        found.refresh_from_db()
    return render_attempt(request, AttemptState.load(found))


@require_POST
@_owner_only
def answer(request: HttpRequest, student: int, attempt_id: int) -> HttpResponse:
    step_id, text = request.POST.get("step"), request.POST.get("answer", "")
    try:
        work = actions.take_answer(student, attempt_id, step_id or ANSWER, text, arrival(request))
    except actions.TooManyAnswersError:
        return errors.too_many_answers(request)
    if step_id in (None, ANSWER):
        request.session.pop(_TYPED, None)
    sheet = view_of(work, timezone.now())
    if not step_id or not sheet.help:
        return _reply(
            request, sheet, "results" if sheet.finished else "your-answer", announce=sheet.latest
        )
    feedback = next((step.feedback for step in sheet.help.steps if step.id == step_id), None)
    return _reply(request, sheet, _step_to_attend(sheet, step_id), announce=feedback)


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
    now, text = arrival(request), request.POST.get("answer", "")
    typed_at = _typed_at(request) or now
    work = actions.keep_draft(student, attempt_id, text, now, typed_at)
    if not request.htmx:  # type: ignore[attr-defined]
        return redirect("attempt", attempt_id)
    if actions.last_typed_at(work) > typed_at:  # on another device, whose text the page now takes
        return JsonResponse({"text": view_of(work, timezone.now()).typed})
    return HttpResponse(status=204)


@require_POST
@_owner_only
def hint(request: HttpRequest, student: int, attempt_id: int) -> HttpResponse:
    now, step_id = timezone.now(), request.POST.get("step", "")
    sheet = view_of(actions.open_step(student, attempt_id, step_id, now), now)
    _keep_typing(request, student, sheet)
    return _reply(request, sheet, _step_to_attend(sheet, step_id))


@require_POST
@_owner_only
def reveal(request: HttpRequest, student: int, attempt_id: int) -> HttpResponse:
    now, step_id = timezone.now(), request.POST.get("step", "")
    sheet = view_of(actions.reveal_step(student, attempt_id, step_id, now), now)
    _keep_typing(request, student, sheet)
    assert sheet.help
    step = next(step for step in sheet.help.steps if step.id == step_id)
    announce = {"heading": f"Step {step.number}", "message": str(step.working)}
    return _reply(request, sheet, _step_to_attend(sheet, step_id), announce=announce)


@require_POST
@_owner_only
def solution(request: HttpRequest, student: int, attempt_id: int) -> HttpResponse:
    now = timezone.now()
    return _reply(
        request, view_of(actions.show_solution(student, attempt_id, now), now), "solution"
    )


@require_POST
@_owner_only
def example(request: HttpRequest, student: int, attempt_id: int) -> HttpResponse:
    now = timezone.now()
    work = actions.show_example(student, attempt_id, now)
    sheet = view_of(work, now)
    _keep_typing(request, student, sheet)
    return _reply(request, sheet, "example", example=example_of(work))


@require_POST
@_owner_only
def guess(request: HttpRequest, student: int, attempt_id: int) -> HttpResponse:
    try:
        value = read(f"{request.POST.get('guess', '')}%").value
    except UnreadableError as error:  # the field itself admits only 0 to 100
        raise BadRequest from error
    now = timezone.now()
    sheet = view_of(actions.take_guess(student, attempt_id, value, now), now)
    announce = {"heading": "Guess kept", "message": "Now work it out."}
    return _reply(request, sheet, "your-answer", announce=announce)


@require_GET
def reading(request: HttpRequest, form: str) -> HttpResponse:
    """Say how text is being read. This is told of no attempt, so it cannot hint at a verdict."""
    if form not in (AnswerFormat.PROBABILITY, AnswerFormat.ODDS, AnswerFormat.COUNT):
        raise Http404
    text = request.GET.get("answer", "")
    said = preview(text, AnswerFormat(form)) if text.strip() else ""
    return HttpResponse(said, content_type="text/plain; charset=utf-8")
