"""The queue of questions, and the page on which staff reply to a student or comment."""

from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone

from bayesquiz.accounts.signed_in import UserRequest, signed_in
from bayesquiz.assignments.access import find_set
from bayesquiz.assignments.models import ItemAttempt
from bayesquiz.attempts.models import Submission
from bayesquiz.attempts.state import AttemptState
from bayesquiz.courses.access import staff_of
from bayesquiz.courses.models import Member
from bayesquiz.remarks import threads, writing
from bayesquiz.remarks.forms import id_in, text_in
from bayesquiz.remarks.models import Kind, Remark, questions_in
from bayesquiz.reports.work import tried
from problems.hints.steps import ANSWER

_MOST_WAITING, _MOST_DEALT_WITH = 200, 30
_LINK = "attempt__item_attempt"


@signed_in("GET")
def queue(request: UserRequest, course_id: int) -> HttpResponse:
    me = staff_of(request, course_id)
    questions = (
        questions_in(course_id)
        .select_related(f"{_LINK}__item__assignment", f"{_LINK}__participation__member")
        .defer("attempt__snapshot", "attempt__steps", f"{_LINK}__item__source")
        .annotate(has_reply=Exists(Remark.objects.filter(question=OuterRef("pk"))))
    )

    def lines(found: list[Remark]) -> list[tuple[Remark, ItemAttempt, str]]:
        links = ((each, each.attempt.item_attempt) for each in found)
        return [(each, link, me.course.label(link.participation.member)) for each, link in links]

    dealt_with = lines(list(questions.filter(waiting=False).reverse()[:_MOST_DEALT_WITH]))
    context = {
        "me": me,
        "unanswered": lines(list(questions.filter(waiting=True)[:_MOST_WAITING])),
        "most": _MOST_WAITING,
        "dealt_with": dealt_with,
        "done": _just_done(request, me),
    }
    with timezone.override(me.course.zone):
        return render(request, "remarks/queue.html", context)


def _just_done(request: UserRequest, me: Member) -> Remark | None:
    """Return the question that was dealt with on the way to this page."""
    done = request.GET.get("done", "")
    if not (done.isdecimal() and len(done) < 19):
        return None
    return questions_in(me.course_id).filter(pk=int(done), waiting=False).first()


class _Form(NamedTuple):
    """What the page's one text box is for, and holds."""

    question: Remark | None = None
    answer: Submission | None = None
    text: str = ""


def _form(request: UserRequest, state: AttemptState) -> _Form:
    """The address names an answer to comment on, or a question to reply to, or neither."""
    questions = state.attempt.remarks.filter(kind=Kind.QUESTION)
    question, answer = request.GET.get("question"), request.GET.get("answer")
    return _Form(
        next((each for each in questions if str(each.pk) == question), None),
        next((each for each in state.answers(ANSWER) if str(each.pk) == answer), None),
        request.POST.get("text", ""),
    )


@signed_in("GET", "POST")
def thread(request: UserRequest, assignment_id: int, attempt_id: int) -> HttpResponse:
    me, assignment = find_set(request, assignment_id, staff_of, with_items=False)
    links = ItemAttempt.objects.filter(
        item__assignment=assignment, participation__member__in=me.course.students
    )
    link = get_object_or_404(links.select_related("participation__member", "item"), pk=attempt_id)
    attempt, student = link.attempt, link.participation.member
    state, errors, gone = AttemptState.load(attempt), [], None
    form = _form(request, state)
    if request.method == "POST":
        try:
            if "take_back" not in request.POST:
                return redirect(_write(request, me, link, form))
            if gone := writing.take_back(me, attempt, id_in(request, "take_back")):
                form = _Form(gone.question, gone.answer, gone.text)
        except ValidationError as error:
            errors = error.messages
    context = {
        "me": me,
        "set": assignment,
        "item": link.item,
        "student": student,
        "name": me.course.label(student),
        "attempt": attempt,
        "work": tried(state, is_new_draw=True),
        "earlier_parts": attempt.question.parts[: attempt.part] if attempt.first_part_id else (),
        "thread": threads.for_staff(attempt),
        "form": form,
        "answer": form.answer and state.as_shown(ANSWER, form.answer.text),
        "errors": errors,
        "taken_back": gone,
        "is_held": not attempt.policy.shows_verdicts(timezone.now()),
        "done": _just_done(request, me),
    }
    with timezone.override(me.course.zone):
        return render(request, "remarks/thread.html", context)


def _write(request: UserRequest, me: Member, link: ItemAttempt, form: _Form) -> str:
    """Do what the form asks, and return where to go next."""
    attempt, now = link.attempt, timezone.now()
    if "reopen" in request.POST:
        writing.reopen(attempt, question := id_in(request, "reopen"))
        return f"{request.path}?question={question}"
    if "question" not in request.POST:
        writing.comment(me, attempt, form.answer, text_in(request), now)
        work = reverse("student_work", args=[link.item.assignment_id, link.participation.member_id])
        return f"{work}#remarks-{attempt.pk}"
    question = id_in(request, "question")
    if "close" in request.POST:
        writing.close(attempt, question)
    else:
        writing.reply(me, attempt, question, text_in(request), now)
    # Those that were skipped wait in the queue, so the last reply does not go round again.
    onward = questions_in(me.course_id).filter(waiting=True, pk__gt=question).first()
    if onward is None:
        return f"{reverse('questions', args=[me.course_id])}?done={question}"
    page = reverse("thread", args=[onward.attempt.assignment_id, onward.attempt_id])
    return f"{page}?question={onward.pk}&done={question}"
