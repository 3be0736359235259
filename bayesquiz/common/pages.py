"""Pages that belong to the site as a whole."""

from functools import cache
from typing import Any

from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from problems import bank
from problems.curriculum import FAMILIES
from problems.diagrams.counts import count_table
from problems.hints.steps import ANSWER
from problems.notation import formatting
from problems.questions import question_for
from problems.questions.base import BayesQuestion
from problems.questions.statement import Statement
from problems.scenario.generation import generate


@cache
def _example(language: str) -> dict[str, Any]:
    """A real problem, with the engine's own reply to the commonest mistake.

    It holds words, so one is kept for each language.
    """
    question = question_for(generate(bank.scenarios()["clinic-test"], seed=3))
    assert isinstance(question, BayesQuestion)
    hint_steps, typed = question.hint_steps(), formatting.percent(question.model.likelihoods[0])
    return {
        "statement": Statement.of(question),
        "typed": typed,
        "grade": question.grade(typed),
        "table": count_table(hint_steps, hint_steps.steps),
        "ratio": hint_steps.working(hint_steps.steps[ANSWER]),
    }


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    return render(request, "home.html", {"example": _example(get_language()), "families": FAMILIES})


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    return HttpResponse("ok", content_type="text/plain")


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    return HttpResponse("User-agent: *\nDisallow: /practice/\n", content_type="text/plain")
