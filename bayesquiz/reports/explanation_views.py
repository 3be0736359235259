"""The queue of explanations to one question."""

from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from bayesquiz.accounts.signed_in import UserRequest, signed_in
from bayesquiz.assignments.access import find_set
from bayesquiz.assignments.models import Item
from bayesquiz.assignments.syncing import drafts_in, hand_in
from bayesquiz.attempts.actions import MAX_EXPLANATION
from bayesquiz.attempts.models import Attempt
from bayesquiz.attempts.state import AttemptState
from bayesquiz.common.points import points_shown, read_points
from bayesquiz.courses.access import staff_of
from bayesquiz.courses.models import Member
from bayesquiz.jobs.deferring import defer
from bayesquiz.jobs.models import Title
from bayesquiz.reports import explanations
from bayesquiz.reports.explanations import Answer
from bayesquiz.reports.gradebook import has_backlog
from problems.questions.statement import Statement

_COMMENTS_OFFERED = 30


class MarkForm(forms.Form):
    points = forms.CharField(required=False)
    tapped = forms.CharField(required=False)
    comment = forms.CharField(required=False, max_length=MAX_EXPLANATION)
    seen = forms.CharField(required=False)

    def __init__(self, item: Item, data: Any) -> None:
        super().__init__(data)
        self.item = item

    def clean(self) -> dict[str, Any]:
        typed = self.cleaned_data.get("tapped") or self.cleaned_data.get("points", "")
        if (points := read_points(typed, self.item.points)) is None:
            raise ValidationError(
                _("Give the points as a number from 0 to {most}.").format(
                    most=points_shown(self.item.points)
                )
            )
        return self.cleaned_data | {"points": points}


@signed_in("GET", "POST")
def queue(request: UserRequest, assignment_id: int, item_id: int) -> HttpResponse:
    """With `answer`, show that one to be marked. Without, list them all."""
    me, assignment = find_set(request, assignment_id, staff_of)
    item, now = get_object_or_404(assignment.items, pk=item_id), timezone.now()
    if "answer" not in request.GET:
        if later := defer(request, Title.GRADEBOOK, when=has_backlog(me.course, now)):
            return later
        hand_in(drafts_in([assignment]), now)
    answers = explanations.answers_to(me.course, item)
    by_id = {str(each.attempt_id): each for each in answers}
    context = {
        "me": me,
        "set": assignment,
        "item": item,
        "answers": answers,
        "waiting": sum(each.points is None for each in answers),
        "saved": by_id.get(request.GET.get("saved", "")),
    }
    if "answer" not in request.GET:
        others = explanations.queues(me.course, [assignment])
        context |= {
            "next": explanations.next_waiting(answers),
            "others": [other for other in others if other.waiting and other.item != item],
        }
        return render(request, "reports/explanations.html", context)
    if (answer := by_id.get(request.GET["answer"])) is None:
        for attempt, member in explanations.overruled(me.course, item).items():
            if str(attempt) == request.GET["answer"]:  # its mark is changed where it was given
                return redirect(
                    f"{reverse('student_work', args=[assignment.pk, member])}#item-{item.pk}"
                )
        raise Http404
    onward = explanations.next_waiting(answers, answer.attempt_id)
    form = MarkForm(item, request.POST or None)
    if form.is_valid():
        points, comment, seen = (form.cleaned_data[name] for name in ("points", "comment", "seen"))
        try:
            explanations.give_mark(item, answer, points, comment, seen, request.user, now)
            then = f"&answer={onward.attempt_id}" if onward else ""
            return redirect(f"{request.path}?saved={answer.attempt_id}{then}")
        except ValidationError as error:
            form.add_error(None, error)
    context |= {"form": form, "next": onward} | _to_mark(me, item, answers, answer)
    return render(request, "reports/explanation.html", context)


def _to_mark(me: Member, item: Item, answers: list[Answer], answer: Answer) -> dict[str, object]:
    state = AttemptState.load(Attempt.objects.get(pk=answer.attempt_id))
    question, index = state.attempt.question, answers.index(answer)
    comments = dict.fromkeys(each.comment for each in reversed(answers) if each.comment)
    with state.attempt.speaking():
        statement = Statement.of(question)
    return {
        "answer": answer,
        "number": index + 1,
        "previous": answers[index - 1] if index else None,
        "statement": statement,
        "question": question,
        "earlier_parts": question.parts[: question.position],
        "explanation": state.explanation,
        "seen": explanations.revision(state),
        "marks": explanations.usual_marks(item),
        "comments": list(comments)[:_COMMENTS_OFFERED],
        "may_mark": not me.course.archived_at,
    }
